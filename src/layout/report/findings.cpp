#include "report/findings.h"

#include "kflags/scan/lexer.h"
#include "kflags/scan/source_lines.h"
#include "kflags/support/listing.h"

namespace kflags {
namespace {

class FindingWriter {
 public:
  explicit FindingWriter(const Project* project) : project_(project) {}

  bool isSilenced(const LayoutDifference& difference) {
    const auto hasComment = [&](const AnnotatedLine& line) {
      const Location where = locate(line);
      return where.document != nullptr && hasIgnoreComment(where, difference.code);
    };
    const auto silences = [&](const Ignore& ignore) {
      for (const AnnotatedLine& line : difference.declarations) {
        for (const std::string& name : difference.names) {
          // A template's name stands for all its instances.
          for (const std::string& spelling : {name, name.substr(0, name.find('<'))}) {
            if (ignore.silences(difference.code, spelling, fileOf(line))) return true;
          }
        }
      }
      return false;
    };
    return std::ranges::any_of(difference.declarations, hasComment) ||
           (project_ != nullptr && std::ranges::any_of(project_->manifest->ignores, silences));
  }

  LayoutFinding findingOf(const LayoutDifference& difference) {
    Diagnostic diagnostic(locate(difference.message), difference.message.text, difference.help,
                          difference.crosses ? Severity::kError : Severity::kNote);
    diagnostic.code = difference.code;
    diagnostic.table = difference.table;
    for (const AnnotatedLine& note : difference.notes) diagnostic.note(locate(note), note.text);
    return {{std::move(diagnostic), difference.names[0], fileOf(difference.message)},
            difference.sides,
            difference.through,
            difference.cause};
  }

 private:
  [[nodiscard]] std::string fileOf(const AnnotatedLine& line) const {
    if (line.file.empty()) return "";
    return project_ != nullptr ? relativePath(line.file, project_->folder) : shownPath(line.file);
  }

  Location locate(const AnnotatedLine& line) {
    if (line.file.empty()) return {};
    auto source = sources_.find(line.file);
    if (source == sources_.end())
      source = sources_
                   .try_emplace(line.file, shownPath(line.file),
                                withLineFeeds(tryReadFile(line.file).value_or("")))
                   .first;
    return placeOnLine(source->second, static_cast<int>(line.line), {line.word});
  }

  const Project* project_;
  std::map<std::string, Document> sources_;
};

}  // namespace

void addFindings(const std::vector<LayoutDifference>& differences, const Project* project,
                 LayoutReport& report) {
  FindingWriter writer(project);
  std::vector<std::vector<const LayoutDifference*>> groups;
  std::map<std::string, size_t> groupOfOrigin;
  std::set<std::string> silenced;
  for (const LayoutDifference& difference : differences) {
    if (writer.isSilenced(difference)) {
      silenced.insert(difference.origin);
      continue;
    }
    const auto [group, isNew] = groupOfOrigin.try_emplace(difference.origin, groups.size());
    (isNew ? groups.emplace_back() : groups[group->second]).push_back(&difference);
  }
  report.silenced = silenced.size();
  for (const std::vector<const LayoutDifference*>& group : groups) {
    LayoutFinding finding = writer.findingOf(*group[0]);
    Strings others;
    for (const LayoutDifference* other : group) {
      if (!contains(group[0]->names, other->names[0])) addOnce(others, other->names[0]);
    }
    if (!others.empty())
      finding.finding.diagnostic.note(
          {}, strf("for the same reason, the two sides differ in {}", someOf(others, 4)));
    (group[0]->crosses ? report.findings : report.notes).push_back(std::move(finding));
  }
}

}  // namespace kflags
