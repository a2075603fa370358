// Formats build reports as summaries, tables and JSON.
#include "kflags/engine/report.h"

namespace kflags {

std::string buildSummary(const BuildReport& report, double seconds) {
  if (!report.ok) return strf("{}: failed: {}", report.name, report.problem());
  if (report.compiled.empty() && report.linked.empty()) {
    return strf("{}: up to date, reused {}", report.name, report.reused.size());
  }
  return strf("{}: compiled {}, reused {}, linked {} in {:.1f} s", report.name,
              report.compiled.size(), report.reused.size(), report.linked.size(), seconds);
}

std::string artifactList(const BuildReport& report) {
  std::string out;
  for (const auto& [target, paths] : report.artifacts) {
    for (const std::string& path : paths) append(out, shownPath(path), '\n');
  }
  return out;
}

std::string variantTable(std::span<const BuildReport> reports, Color color) {
  Table table;
  std::vector<Table::Cell> header;
  for (const char* column : {"variant", "result", "compiled", "reused", "linked", ""})
    header.emplace_back(column, Style::kBold);
  table.add(header);
  for (const BuildReport& report : reports) {
    table.add({report.name,
               {report.ok ? "ok" : "FAILED", report.ok ? Style::kGreen : Style::kRed},
               std::to_string(report.compiled.size()),
               std::to_string(report.reused.size()),
               std::to_string(report.linked.size()),
               report.ok ? shownPath(report.folder) : report.problem()});
  }
  return table.render(color, "");
}

void reportErrors(std::span<const BuildReport> reports, Console& console) {
  Strings shown;
  for (const BuildReport& report : reports) {
    for (Diagnostic error : report.errors) {
      const std::string text = render(error, ErrorFormat::kGcc, Color::kOff);
      if (contains(shown, text)) continue;
      shown.push_back(text);
      console.report(error.note({}, "in the variant " + report.name));
    }
  }
}

std::string planList(const BuildReport& report) {
  std::string out;
  for (const auto& [source, reason] : report.compiled)
    append(out, oneLine(strf("compile {}: {}", source, reason)), '\n');
  for (const std::string& target : report.linked) append(out, "link ", target, '\n');
  return out + strf("{}: would compile {} and reuse {}\n", report.name, report.compiled.size(),
                    report.reused.size());
}

void writeReport(JsonWriter& json, const BuildReport& report) {
  json.key("name")
      .string(report.name)
      .key("ok")
      .boolean(report.ok)
      .key("folder")
      .string(report.folder);
  json.key("artifacts").object();
  for (const auto& [target, paths] : report.artifacts) json.key(target).strings(paths);
  json.end().key("compiled").array();
  for (const BuildReport::Compile& compile : report.compiled) json.string(compile.source);
  json.end().key("precompiled").strings(report.precompiled);
  json.key("reused").strings(report.reused).key("linked").strings(report.linked);
  json.key("failed").strings(report.failed).key("errors").array();
  for (const Diagnostic& error : report.errors) json.string(error.message);
  json.end().key("reasons").array();
  for (const auto& [source, reason] : report.compiled) {
    json.object(JsonWriter::Layout::kOneLine)
        .key("source")
        .string(source)
        .key("reason")
        .string(reason)
        .end();
  }
  json.end();
}

}  // namespace kflags
