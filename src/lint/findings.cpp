// Writes findings as JSON.
#include "kflags/lint/findings.h"

namespace kflags {

void writeFindingMembers(JsonWriter& json, const Finding& finding, std::string_view subjectKey) {
  const auto& [diagnostic, subject, file, configurations] = finding;
  json.key("code").string(diagnostic.code).key(subjectKey);
  subject.empty() ? json.raw("null") : json.string(subject);
  json.key("file")
      .string(file)
      .key("line")
      .number(diagnostic.line)
      .key("column")
      .number(diagnostic.column);
  json.key("message").string(diagnostic.message).key("help").string(diagnostic.help);
  if (configurations.empty()) return;
  json.key("project").string(diagnostic.file);
  json.key("configurations").strings(configurations, JsonWriter::Layout::kOneLine);
}

void writeFindings(JsonWriter& json, const std::vector<Finding>& findings,
                   std::string_view subjectKey) {
  json.array();
  for (const Finding& finding : findings) {
    writeFindingMembers(json.object(JsonWriter::Layout::kOneLine), finding, subjectKey);
    json.end();
  }
  json.end();
}

}  // namespace kflags
