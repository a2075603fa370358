// Prints a verification as a table of switches by back ends, and as JSON.
#include "kflags/verify/verify.h"

namespace kflags {
namespace {

using State = Verification::Reading::State;

constexpr std::array<std::string_view, 3> kStatusNames = {"ok", "mismatch", "unavailable"};
constexpr std::array kStatusStyles = {Style::kGreen, Style::kRed, Style::kYellow};

Table::Cell cellOf(const Verification::Reading& reading) {
  switch (reading.state) {
    case State::kOk: return {"ok", Style::kGreen};
    case State::kWrong: return {reading.seen, Style::kRed};
    case State::kNotRead: return {"?", Style::kYellow};
    case State::kNotSent: break;
  }
  return {"-", Style::kDim};
}

}  // namespace

std::string Verification::text(Color color) const {
  Table switches;
  std::vector<Table::Cell> header = {"", ""};
  for (const Result& result : backends) header.emplace_back(result.name, Style::kBold);
  switches.add(header);
  for (size_t i = 0; i < variant.settings.size(); ++i) {
    std::vector<Table::Cell> row = {variant.settings[i].spec->name, variant.settings[i].shown()};
    for (const Result& result : backends) row.push_back(cellOf(result.readings[i]));
    switches.add(row);
  }
  Table statuses;
  std::string logs;
  for (const Result& result : backends) {
    const auto status = static_cast<size_t>(result.status);
    const bool isLog = has(result.detail, "\n");
    statuses.add({result.name,
                  {kStatusNames[status], kStatusStyles[status]},
                  result.compiler,
                  isLog ? "" : result.detail});
    if (isLog && !has(logs, result.detail))
      append(logs, '\n', result.name, ":\n", trim(result.detail), '\n');
  }
  return strf("{}, configuration {}\n\n{}{}{}", variant.manifest->name, variant.name,
              switches.render(color), statuses.titled("Back ends", color), logs);
}

std::string Verification::json() const {
  JsonWriter json = jsonDocument();
  json.key("config").string(variant.name).key("backends").object();
  for (const Result& result : backends) {
    json.key(result.name)
        .object()
        .key("status")
        .string(kStatusNames[static_cast<size_t>(result.status)]);
    json.key("compiler").string(result.compiler).key("detail").string(result.detail);
    json.key("read").number(
        std::count_if(result.readings.begin(), result.readings.end(),
                      [](const Reading& one) { return one.state >= State::kOk; }));
    json.key("mismatches").array();
    for (size_t index = 0; index < result.readings.size(); ++index) {
      if (result.readings[index].state != State::kWrong) continue;
      json.object(JsonWriter::Layout::kOneLine)
          .key("switch")
          .string(variant.settings[index].spec->name);
      json.key("expected")
          .string(variant.settings[index].shown())
          .key("seen")
          .string(result.readings[index].seen)
          .end();
    }
    json.end().end();
  }
  json.end().key("warnings").array();
  for (const Diagnostic& warning : warnings) json.string(warning.message);
  return json.finish();
}

}  // namespace kflags
