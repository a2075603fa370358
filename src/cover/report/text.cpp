// The results for a terminal, and as annotations.
#include "kflags/scan/source_lines.h"
#include "kflags/support/files.h"
#include "report/wording.h"

namespace kflags {
namespace {

constexpr size_t kMostListedBranches = 10;

// With the text of the line, if the file has that line.
Diagnostic diagnosticAt(const CoverResults& results, const CoverFailure::Place& place,
                        Severity severity) {
  const std::string path = normalPath(joinPath(results.folder, place.file));
  const Document source(shownPath(path), place.file.empty() ? "" : tryReadFile(path).value_or(""));
  const std::string& text = source.text();
  if (text.empty() || place.line < 1 || place.line > source.lineOf(text.size() - 1))
    return {{}, place.message, "", severity};
  // Compilers count columns in different ways, so the whole line is meant.
  return {placeOnLine(source, place.line, {}), place.message, "", severity};
}

Diagnostic failureDiagnostic(const CoverResults& results, const CoverFailure& failure) {
  Diagnostic error = diagnosticAt(results, failure.places[0], Severity::kError);
  for (const CoverFailure::Place& other : std::span(failure.places).subspan(1)) {
    const std::string place = other.file.empty() ? "" : " at " + placeText(other.file, other.line);
    error.note({}, strf("also{}: {}", place, other.message));
  }
  error.note({}, strf("{} fails with {}", failure.source, variantText(failure.args)));
  error.note({}, "to repeat it: " + failure.command);
  if (!failure.constraint.empty())
    error.help = R"(mend it, or add to "constraints": )" + failure.constraint;
  return error;
}

// Only the outermost: a branch within another of the same kind says nothing new.
std::string branchTable(const CoverResults& results, Coverage coverage, std::string_view title,
                        Color color) {
  std::vector<ListedBranch> branches = branchesWith(results, coverage);
  std::erase_if(branches, [&](const ListedBranch& one) {
    const CoveredRegion& parent = one.file->regions[one.region->parent];
    return parent.isBranch() && parent.coverage == coverage;
  });
  Table table;
  for (const auto& [file, region] :
       std::span(branches).first(std::min(branches.size(), kMostListedBranches))) {
    constexpr size_t kLongestDirective = 48;
    const std::string& text = region->directive;
    const bool isLong =
        text.size() > kLongestDirective && !continuesCharacter(text[kLongestDirective - 3]);
    table.add({placeText(file->name, region->line),
               isLong ? text.substr(0, kLongestDirective - 3) + "..." : text,
               {region->reason, Style::kDim}});
  }
  if (branches.size() > kMostListedBranches)
    table.add({strf("and {} more", branches.size() - kMostListedBranches)});
  return table.titled(title, color);
}

std::string variantsTable(const CoverResults& results, Color color) {
  const bool isForConfigs = results.kind == CoverResults::Kind::kConfigs;
  const size_t reachable = results.counts().reachable();
  Table table;
  size_t number = 0;
  for (const CoveringVariant& variant : results.variants) {
    const std::string branches = counted(variant.branches, "branch", "es");
    if (isForConfigs) {
      table.add({variant.name, branches, percentOf(variant.branches, reachable)});
    } else {
      table.add({std::to_string(++number), "+" + branches,
                 counted(variant.sources.size(), "compile"), variantText(variant.args)});
    }
  }
  return table.titled(isForConfigs ? "Configurations" : "Variants", color);
}

}  // namespace

std::vector<Diagnostic> coverWarnings(const CoverResults& results) {
  std::vector<Diagnostic> warnings;
  for (const RuledOut& missing : results.missing) {
    warnings.push_back(diagnosticAt(results, {missing.file, missing.line, missingText(missing)},
                                    Severity::kWarning));
  }
  for (const CoverFailure::Place& place : results.warnings)
    warnings.push_back(diagnosticAt(results, place, Severity::kWarning));
  for (const ChangedLines& changed : results.changed) {
    if (changed.coverage == Coverage::kCovered || changed.reason == kLeftToOtherShard) continue;
    const std::string message = strf(
        "{} {}: {}",
        changed.lines.size() == 1 ? "this changed line is"
                                  : strf("{} changed lines are", changed.lines.size()),
        changed.coverage == Coverage::kUndecided ? "undecided" : "not compiled", changed.reason);
    warnings.push_back(
        diagnosticAt(results, {changed.file, changed.lines[0], message}, Severity::kWarning));
  }
  return warnings;
}

std::vector<Diagnostic> coverErrors(const CoverResults& results) {
  std::vector<Diagnostic> errors;
  for (const CoverFailure& failure : results.failures)
    errors.push_back(failureDiagnostic(results, failure));
  return errors;
}

std::string coverText(const CoverResults& results, ErrorFormat format, Color color) {
  std::string out;
  if (results.kind != CoverResults::Kind::kCompiled) out += variantsTable(results, color);
  if (results.revision.empty()) {
    out += branchTable(results, Coverage::kDead, "Dead", color);
    out += branchTable(results, Coverage::kUndecided, "Undecided", color);
  }
  for (const Diagnostic& error : coverErrors(results))
    append(out, '\n', render(error, format, color));
  append(out, '\n', join(summaryOf(results), "\n"), '\n');
  return out.substr(1);
}

}  // namespace kflags
