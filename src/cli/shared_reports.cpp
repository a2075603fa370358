// Prints findings and layout reports, and turns results into exit codes.
#include "shared_reports.h"

#include <set>

namespace kflags {

int exitCodeOf(const BuildReport& report) {
  return report.ok ? kSuccess : (report.errors.empty() ? kAnswerIsNo : kCannotDoIt);
}

int reportFindings(const Context& context, const std::vector<Finding>& findings,
                   std::string_view subjectKey, JsonWriter json) {
  if (context.json) {
    writeFindings(json.key("findings"), findings, subjectKey);
    print(json.finish());
  } else {
    for (const Finding& finding : findings)
      print(render(finding.diagnostic, context.console.format(), context.color));
    context.console.print(findings.empty() ? "No findings."
                                           : counted(findings.size(), "finding") + ".");
  }
  return findings.empty() ? kSuccess : kAnswerIsNo;
}

int reportLayouts(const Context& context, const LayoutReport& report) {
  Console& console = context.console;
  std::set<std::string> failures;
  for (const LayoutGap& gap : report.gaps) {
    if (gap.failure.empty() || !failures.insert(gap.failure).second) continue;
    console.report({{}, strf("the layouts of {} are not known, as {}", gap.name, gap.reason)});
    console.print(gap.failure);
  }
  std::vector<Finding> findings;
  for (const LayoutFinding& one : report.findings) findings.push_back(one.finding);
  if (context.json) {
    JsonWriter json = jsonDocument();
    report.write(json);
    print(json.finish());
  } else {
    for (const LayoutFinding& note : report.notes) console.report(note.finding.diagnostic);
    console.print(report.summary());
    if (report.isComplete() || !findings.empty()) reportFindings(context, findings, "name");
  }
  return !findings.empty() ? kAnswerIsNo : report.isComplete() ? kSuccess : kCannotDoIt;
}

}  // namespace kflags
