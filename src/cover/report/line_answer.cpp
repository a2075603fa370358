// The answer of --at, for people and for programs.
#include "kflags/cover/cover.h"
#include "kflags/support/json.h"
#include "kflags/support/listing.h"
#include "kflags/support/process.h"
#include "report/wording.h"

namespace kflags {

std::string LineAnswer::text() const {
  std::string out = strf("{}:{}\n", file, line);
  const auto add = [&](std::string_view label, const std::string& value) {
    out += strf("  {:<11}{}\n", label, oneLine(value));
  };
  add("Condition:", conditionText(condition));
  if (coverage == Coverage::kCovered) add("Now:", "compiled");
  if (coverage == Coverage::kUncovered) add("Now:", "not compiled");
  if (!reason.empty()) add(coverage == Coverage::kUndecided ? "Undecided:" : "Never:", reason);
  if (!args.empty()) add("Add:", commandLine(args));
  if (!sources.empty()) add("Read by:", someOf(sources, 4));
  return out;
}

std::string LineAnswer::json() const {
  constexpr std::array kStatuses = {"compiled", "reachable", "undecided", "excluded", "dead"};
  JsonWriter writer = jsonDocument();
  writer.key("file").string(file).key("line").number(line).key("condition").string(condition);
  writer.key("status")
      .string(kStatuses[static_cast<size_t>(coverage)])
      .key("reason")
      .string(reason);
  writer.key("args").strings(args, JsonWriter::Layout::kOneLine).key("sources").strings(sources);
  return writer.finish();
}

}  // namespace kflags
