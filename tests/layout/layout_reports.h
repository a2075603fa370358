// Reads what `audit --layouts` and `verify --layouts` report.
#pragma once

#include "harness.h"

namespace kflags {

// The names in one list of a report, sorted, with spaces between.
inline std::string namesIn(const Json& report, std::string_view list) {
  Strings names;
  for (const Json& one : report[list].items) names.push_back(one["name"].text);
  std::ranges::sort(names);
  return join(names, " ");
}

inline const Json& findingOn(const Json& report, std::string_view name) {
  const std::vector<Json>& findings = report["findings"].items;
  const auto found =
      std::ranges::find_if(findings, [&](const Json& one) { return one["name"].text == name; });
  REQUIRE(found != findings.end());
  return *found;
}

// Each command ends in its source.
inline Json auditedLayouts(const Sandbox& box, const Strings& commands) {
  box.writeDatabase("compile_commands.json", commands);
  const Run run = box.kflags("audit --layouts . --json");
  INFO(run.errors);
  Json report = run.json();
  CHECK(report["complete"].isTrue());
  CHECK(run.exitCode == (report["findings"].items.empty() ? 0 : 1));
  return report;
}

}  // namespace kflags
