// A report of layouts as text and as JSON.
#include "kflags/layout/layouts.h"
#include "kflags/support/listing.h"

namespace kflags {
namespace {

constexpr std::array kGapNouns = {"unit", "kernel", "type", "constant"};

void writeLayoutFindings(JsonWriter& json, const std::vector<LayoutFinding>& findings) {
  const auto textOrNull = [&](const std::string& text) {
    text.empty() ? json.raw("null") : json.string(text);
  };
  json.array();
  for (const auto& [finding, sides, through, cause] : findings) {
    writeFindingMembers(json.object(), finding, "name");
    json.key("through");
    textOrNull(through);
    json.key("cause");
    textOrNull(cause);
    json.key("sides").array();
    for (const SideSummary& side : sides) {
      json.object(JsonWriter::Layout::kOneLine)
          .key("unit")
          .string(side.unit)
          .key("pass")
          .string(side.pass);
      side.value.empty() ? json.key("size").number(static_cast<int64_t>(side.size))
                         : json.key("value").string(side.value);
      json.end();
    }
    json.end().key("table").strings(finding.diagnostic.table).key("details").array();
    for (const Diagnostic& note : finding.diagnostic.notes)
      json.object(JsonWriter::Layout::kOneLine)
          .key("file")
          .string(note.file)
          .key("line")
          .number(note.line)
          .key("message")
          .string(note.message)
          .end();
    json.end().end();
  }
  json.end();
}

}  // namespace

bool areAllRead(const std::vector<LayoutGap>& gaps) {
  return std::ranges::all_of(gaps, [](const LayoutGap& gap) { return gap.failure.empty(); });
}

void LayoutReport::write(JsonWriter& json) const {
  const auto count = [&](const char* key, size_t number) {
    json.key(key).number(static_cast<int64_t>(number));
  };
  json.key("units").object(JsonWriter::Layout::kOneLine);
  count("host", hostUnits);
  count("cuda", cudaUnits);
  count("compiled", compiledUnits);
  json.end();
  count("crossings", crossings);
  count("silenced", silenced);
  json.key("complete").boolean(isComplete());
  writeLayoutFindings(json.key("findings"), findings);
  writeLayoutFindings(json.key("notes"), notes);
  json.key("uncompared").array();
  for (const LayoutGap& gap : gaps) {
    json.object(JsonWriter::Layout::kOneLine)
        .key("kind")
        .string(kGapNouns.at(static_cast<size_t>(gap.kind)));
    json.key("name").string(gap.name).key("reason").string(gap.reason).end();
  }
  json.end();
}

std::string LayoutReport::summary() const {
  std::string text = strf("Compared {} and {}, which share {}.\n", counted(hostUnits, "host unit"),
                          counted(cudaUnits, "CUDA unit"),
                          crossings == 1 ? "1 kernel, function or variable"
                                         : strf("{} kernels, functions and variables", crossings));
  std::map<std::pair<LayoutGap::Kind, std::string>, Strings> groups;
  for (const LayoutGap& gap : gaps) groups[{gap.kind, gap.reason}].push_back(oneLine(gap.name));
  for (const auto& [key, names] : groups)
    text += strf("Not compared: {} ({}): {}\n",
                 counted(names.size(), kGapNouns.at(static_cast<size_t>(key.first))), key.second,
                 someOf(names, 5));
  if (silenced > 0) text += strf("Silenced: {}.\n", counted(silenced, "difference"));
  return text;
}

}  // namespace kflags
