// One page with no script and no outside file: the summary, the failures, and each file's text.
#include "kflags/scan/lexer.h"
#include "kflags/support/files.h"
#include "report/file_reports.h"
#include "report/wording.h"

namespace kflags {
namespace {

constexpr std::string_view kPageStyle = R"(
:root { color-scheme: light dark; --rule: #8884; }
body { font: 15px/1.45 system-ui, sans-serif; margin: 2rem auto; padding: 0 1rem; max-width: 76rem; }
pre, code { font: 13px/1.4 ui-monospace, monospace; overflow-wrap: anywhere; }
pre { margin: 0; white-space: pre-wrap; } details > pre, li > pre { background: #8881; padding: .5rem; }
li { margin-bottom: .6rem; } summary { cursor: pointer; }
.file { border-bottom: 1px solid var(--rule); } .file > summary { padding: .15rem 0; overflow-wrap: anywhere; }
.file > summary span { float: right; margin-left: 1rem; font-variant-numeric: tabular-nums; }
.text { overflow-x: auto; margin-bottom: 1rem; } .text > div { display: grid; grid-template-columns: 4rem 1fr; }
.text pre { white-space: pre; tab-size: 4; } .numbers { grid-column: 1; text-align: right; padding-right: .7rem; opacity: .55; user-select: none; }
.condition { grid-column: 2; font: italic 13px/1.4 system-ui, sans-serif; overflow-wrap: anywhere; max-width: 68rem; }
.covered { background: #2da44e26; } .uncovered { background: #e5484d40; } .undecided { background: #e3a00840; }
.excluded { background: #3b76c433; } .dead { background: #88888840; } .legend span { padding: .1rem .5rem; }
.failure { font-weight: 600; color: #e5484d; grid-column: 2; }
)";

// A source may be in any encoding, and the page must be valid UTF-8.
std::string pageText(std::string_view text) {
  std::string valid(text);
  if (!isUtf8(valid)) std::ranges::replace_if(valid, std::not_fn(isAscii), '?');
  std::erase(valid, '\r');
  return escapedMarkup(valid);
}

std::string inCode(std::string_view text) { return strf("<code>{}</code>", pageText(text)); }

std::string_view classOf(Coverage coverage) {
  return kCoverageNames[static_cast<size_t>(coverage)];
}

class PageWriter {
 public:
  explicit PageWriter(const CoverResults& results) : results_(results) {
    for (const CoverFailure& failure : results.failures) {
      for (const CoverFailure::Place& place : failure.places)
        errors_[place.file].try_emplace(place.line, &place);
    }
  }

  std::string write() {
    out_ = strf(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width\">\n<title>Branches of {0}</title>\n"
        "<style>{1}</style>\n<h1>Branches of {0}</h1>\n<p id=\"summary\">{2}</p>\n",
        pageText(results_.project), kPageStyle, pageText(join(summaryOf(results_), " ")));
    for (const RuledOut& missing : results_.missing)
      out_ += strf("<p>Warning: {}.</p>\n", pageText(missingText(missing)));
    writeFailures();
    writeVariants();
    out_ += "<h2>Files</h2>\n<p class=\"legend\">";
    for (const std::string_view name : kCoverageNames)
      out_ += strf("<span class=\"{0}\">{0}</span> ", name);
    out_ += "</p>\n";
    for (const CoveredFile& file : results_.files) writeFile(file);
    return std::move(out_);
  }

 private:
  [[nodiscard]] std::string anchorOf(const CoverFailure::Place& place) const {
    const auto file = std::ranges::find(results_.files, place.file, &CoveredFile::name);
    return file == results_.files.end() ? ""
                                        : strf("f{}-{}", file - results_.files.begin(), place.line);
  }

  void writeFailures() {
    if (results_.failures.empty()) return;
    out_ += "<h2>Failures</h2>\n<ol id=\"failures\">\n";
    for (const CoverFailure& failure : results_.failures) {
      out_ += "<li>";
      for (const CoverFailure::Place& place : failure.places) {
        const std::string name = inCode(failure.nameOf(place));
        const std::string anchor = anchorOf(place);
        out_ +=
            strf("{}: {}<br>", anchor.empty() ? name : strf("<a href=\"#{}\">{}</a>", anchor, name),
                 pageText(place.message));
      }
      out_ += "To repeat it: " + inCode(failure.command);
      if (!failure.constraint.empty()) out_ += "<br>To rule it out: " + inCode(failure.constraint);
      out_ += strf("<details><summary>All messages</summary><pre>{}</pre></details></li>\n",
                   pageText(failure.messages));
    }
    out_ += "</ol>\n";
  }

  void writeVariants() {
    const bool isForConfigs = results_.kind == CoverResults::Kind::kConfigs;
    out_ += strf("<details><summary>{}</summary>\n<ol>\n",
                 counted(results_.variants.size(), isForConfigs ? "configuration" : "variant"));
    for (const CoveringVariant& variant : results_.variants) {
      out_ +=
          strf("<li>{}: {}</li>\n", inCode(isForConfigs ? variant.name : variantText(variant.args)),
               counted(variant.branches, isForConfigs ? "branch" : "further branch", "es"));
    }
    out_ += "</ol></details>\n";
  }

  void writeFile(const CoveredFile& file) {
    if (std::ranges::none_of(file.regions, &CoveredRegion::isAsked) && !errors_.contains(file.name))
      return;
    BranchCounts counts;
    counts.add(file);
    out_ += strf("<details class=\"file\"><summary>{}<span>{} of {}</span>", pageText(file.name),
                 counts.of(Coverage::kCovered), counts.reachable());
    for (const Coverage other :
         {Coverage::kUncovered, Coverage::kUndecided, Coverage::kExcluded, Coverage::kDead}) {
      if (counts.of(other) > 0)
        out_ += strf("<span class=\"{0}\">{1} {0}</span>", classOf(other), counts.of(other));
    }
    out_ += "</summary><div class=\"text\">\n";
    const std::string text = withLineFeeds(std::string(withoutByteOrderMark(readFile(file.path))));
    std::vector<std::string_view> lines = split(text, '\n');
    if (lines.back().empty()) lines.pop_back();
    const std::vector<size_t> owners = regionsByLine(file, lines.size());
    const Errors& errors = errors_[file.name];
    for (size_t first = 1, last = 1; last <= lines.size(); ++last) {
      const auto error = errors.find(static_cast<int>(last));
      if (last < lines.size() && owners[last + 1] == owners[last] && error == errors.end())
        continue;
      writeStretch(file.regions[owners[last]], first,
                   std::span(lines).subspan(first - 1, last - first + 1));
      if (error != errors.end()) {
        out_ += strf("<div id=\"{}\"><div class=\"failure\">{}</div></div>\n",
                     anchorOf(*error->second), pageText(error->second->message));
      }
      first = last + 1;
    }
    out_ += "</div></details>\n";
  }

  void writeStretch(const CoveredRegion& region, size_t first,
                    std::span<const std::string_view> lines) {
    const bool isColoured = region.hasContent && region.isAsked;
    out_ += isColoured ? strf("<div class=\"{}\">", classOf(region.coverage)) : "<div>";
    const bool startsRegion = static_cast<int>(first) == std::max(region.line, 1);
    if (startsRegion && region.hasContent && (region.isBranch() || region.condition != "true")) {
      out_ += strf("<div class=\"condition\">{}{}</div>", pageText(conditionText(region.condition)),
                   region.reason.empty()
                       ? ""
                       : strf(" ({}: {})", classOf(region.coverage), pageText(region.reason)));
    }
    std::string numbers;
    std::string code;
    for (const std::string_view line : lines) {
      append(numbers, std::to_string(first++), '\n');
      append(code, pageText(line), '\n');
    }
    // A browser drops the first newline of a <pre>.
    out_ += strf("<pre class=\"numbers\">{}</pre><pre>\n{}</pre></div>\n", numbers, code);
  }

  using Errors = std::map<int, const CoverFailure::Place*>;  // By line.

  const CoverResults& results_;
  std::map<std::string, Errors> errors_;
  std::string out_;
};

}  // namespace

std::string coverHtml(const CoverResults& results) { return PageWriter(results).write(); }

}  // namespace kflags
