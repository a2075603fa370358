// The results for programs.
#include "kflags/support/json.h"

#include "report/wording.h"

namespace kflags {
namespace {

constexpr auto kInOneLine = JsonWriter::Layout::kOneLine;

JsonWriter& writeCount(JsonWriter& json, std::string_view key, size_t count) {
  return json.key(key).number(static_cast<int64_t>(count));
}

JsonWriter& writePlace(JsonWriter& json, const std::string& file, int line) {
  file.empty() ? json.key("file").raw("null") : json.key("file").string(file);
  return json.key("line").number(line);
}

void writeConstraint(JsonWriter& json, const std::string& constraint) {
  json.key("constraint").raw(constraint.empty() ? "null" : constraint);
}

void writeVariants(JsonWriter& json, const CoverResults& results) {
  json.key("variants").array();
  for (const CoveringVariant& variant : results.variants) {
    json.object().key("name").string(variant.name).key("args").strings(variant.args, kInOneLine);
    writeCount(json, "branches", variant.branches)
        .key("sources")
        .strings(variant.sources, kInOneLine);
    if (results.kind == CoverResults::Kind::kCompiled) json.key("ok").boolean(!variant.hasFailed);
    json.end();
  }
  json.end();
}

void writeFailures(JsonWriter& json, const CoverResults& results) {
  json.key("failures").array();
  for (const CoverFailure& failure : results.failures) {
    const CoverFailure::Place& first = failure.places[0];
    writePlace(json.object(), first.file, first.line).key("message").string(first.message);
    json.key("args").strings(failure.args, kInOneLine).key("source").string(failure.source);
    writeConstraint(json.key("command").string(failure.command), failure.constraint);
    writeCount(json, "compiles", failure.compiles).key("also").array();
    for (const CoverFailure::Place& other : std::span(failure.places).subspan(1))
      writePlace(json.object(kInOneLine), other.file, other.line)
          .key("message")
          .string(other.message)
          .end();
    json.end().key("output").string(failure.messages).end();
  }
  json.end();
}

void writeRuledOut(JsonWriter& json, const CoverResults& results) {
  json.key("missing").array();
  for (const RuledOut& one : results.missing) {
    writePlace(json.object(kInOneLine), one.file, one.line).key("header");
    one.isHeader ? json.string(one.subject) : json.raw("null");
    json.key("condition").string(one.condition).key("message").string(missingText(one)).end();
  }
  json.end().key("warnings").array();
  for (const CoverFailure::Place& one : results.warnings)
    writePlace(json.object(kInOneLine), one.file, one.line)
        .key("message")
        .string(one.message)
        .end();
  json.end().key("error_lines").array();
  for (const RuledOut& one : results.errorLines) {
    writePlace(json.object(kInOneLine), one.file, one.line).key("message").string(one.subject);
    writeConstraint(json.key("condition").string(one.condition), one.constraint);
    json.end();
  }
  json.end();
}

void writeChanged(JsonWriter& json, const CoverResults& results) {
  json.key("changed").object().key("revision").string(results.revision);
  writeCount(json, "total", results.changedLineCount());
  writeCount(json, "covered", results.changedLineCount(Coverage::kCovered)).key("ranges").array();
  for (const ChangedLines& one : results.changed) {
    writePlace(json.object(kInOneLine), one.file, one.lines[0])
        .key("end_line")
        .number(one.lines.back());
    writeCount(json, "lines", one.lines.size());
    json.key("status").string(kCoverageNames[static_cast<size_t>(one.coverage)]);
    json.key("reason").string(one.reason).end();
  }
  json.end().end();
}

}  // namespace

std::string coverJson(const CoverResults& results) {
  JsonWriter json = jsonDocument();
  json.key("compiled").boolean(results.kind == CoverResults::Kind::kCompiled);
  const BranchCounts counts = results.counts();
  writeCount(json.key("branches").object(kInOneLine), "total", counts.total);
  writeCount(json, "reachable", counts.reachable());
  for (size_t i = 0; i < kCoverageNames.size(); ++i)
    writeCount(json, kCoverageNames[i], counts.each[i]);
  writeCount(json.end(), "compiles", results.compileCount());
  writeCount(json, "reused", results.reused);
  writeVariants(json, results);
  writeFailures(json, results);
  if (!results.revision.empty()) writeChanged(json, results);
  writeRuledOut(json, results);
  for (const Coverage coverage :
       {Coverage::kUncovered, Coverage::kUndecided, Coverage::kExcluded, Coverage::kDead}) {
    json.key(kCoverageNames[static_cast<size_t>(coverage)]).array();
    for (const auto& [file, region] : branchesWith(results, coverage)) {
      writePlace(json.object(kInOneLine), file->name, region->line)
          .key("end_line")
          .number(region->endLine);
      json.key("directive").string(region->directive).key("condition").string(region->condition);
      json.key("reason").string(region->reason).end();
    }
    json.end();
  }
  return json.finish();
}

}  // namespace kflags
