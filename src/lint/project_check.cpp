// Finds a project's configurations and files, gathers the lints, and drops those that are silenced.
#include "branch_lint.h"
#include "file_lint.h"
#include "kflags/branches/formula.h"
#include "kflags/lint/findings.h"
#include "kflags/lint/project_sources.h"
#include "kflags/project/plan.h"
#include "kflags/project/variant_symbols.h"
#include "kflags/scan/frozen_reads.h"
#include "kflags/scan/source_lines.h"
#include "kflags/scan/symbols_read.h"
#include "kflags/support/glob.h"
#include "replaced_lint.h"
#include "variant_lint.h"

namespace kflags {
namespace {

class Checker {
 public:
  Checker(const Project& project, const Selection& selection, const CheckRequest& request)
      : project_(project),
        manifest_(*project.manifest),
        selection_(selection),
        request_(request),
        judgesOneVariant_(!request.only.empty() &&
                          !(selection.configs.empty() && selection.defines.empty() &&
                            selection.options.empty() && selection.binds.empty())) {}

  std::vector<Finding> run() {
    if (judgesOneVariant_) {
      variants_.push_back(project_.resolve(selection_));
    } else {
      for (const std::string& name : manifest_.allConfigs()) resolveOne(name);
    }
    if (!variants_.empty()) lintSources();
    if (!variants_.empty() && request_.sources.empty() &&
        (wants("dead-branch") || wants("reached-error")))
      lintConditions();
    std::stable_sort(findings_.begin(), findings_.end(), [](const Finding& a, const Finding& b) {
      return std::tie(a.file, a.diagnostic.line) < std::tie(b.file, b.diagnostic.line);
    });
    return std::move(findings_);
  }

 private:
  [[nodiscard]] bool wants(std::string_view code) const {
    return request_.only.empty() || contains(request_.only, code);
  }

  void resolveOne(const std::string& name) {
    Selection selection = selection_;
    selection.configs.push_back(name);
    try {
      const Variant& variant = variants_.emplace_back(project_.resolve(selection));
      shownFlags(optionsFor(variant));
      if (!manifest_.targets.empty()) makePlan(project_, variant, {});
    } catch (const Error& failure) {
      const Location declared =
          name == kDefaultConfig ? Location() : manifest_.configs[manifest_.findConfig(name)].where;
      for (Diagnostic diagnostic : failure.diagnostics()) {
        // An error in the command line is not a finding about the project.
        if (diagnostic.file.empty() || diagnostic.file.starts_with('<')) throw;
        diagnostic.code = "bad-config";
        diagnostic.message = strf("in the configuration {}: {}", name, diagnostic.message);
        add({diagnostic, "", labelOf(diagnostic.file)}, declared);
      }
    }
  }

  [[nodiscard]] std::string manifestFile() const {
    return std::string(fileName(manifest_.document->name()));
  }

  [[nodiscard]] std::string labelOf(const std::string& file) const {
    for (const auto& document : manifest_.included) {
      if (document->name() == file) return std::string(document->label());
    }
    return manifestFile();
  }

  // A switch is used if code reads it, or if it decides something other than a constraint.
  [[nodiscard]] std::vector<bool> usedSwitches(const Strings& files) const {
    std::vector<bool> used(manifest_.switches.size());
    Scanner scanner("");
    std::vector<const FileScan*> scans;
    for (const std::string& file : files) scans.push_back(&scanner.scan(file, Owner::kProject));
    for (const Variant& variant : variants_) {
      // Variants read the same switches unless a text value differs, since a token or an enum can
      // expand to another switch's macro.
      const auto sameTokens = [&](const Setting& one) {
        return one.spec->type < Type::kEnum ||
               one.value == variants_[0].settings[&one - variant.settings.data()].value;
      };
      if (&variant != variants_.data() &&
          std::all_of(variant.settings.begin(), variant.settings.end(), sameTokens))
        continue;
      const Definitions definitions(variant);
      for (const Backend backend : {Backend::kHost, Backend::kNvrtc, Backend::kOpencl}) {
        const SymbolTable table = symbolsOf(definitions, backend);
        for (const Symbol& symbol : table.select(symbolsRead(scans, table))) {
          const auto owner = manifest_.switchIndex.find(symbol.owner);
          if (owner != manifest_.switchIndex.end()) used[owner->second] = true;
        }
      }
    }
    std::set<const Expression*> constraints;
    for (const Constraint& one : manifest_.constraints)
      constraints.insert({one.require.get(), one.when.get()});
    forEachExpression(manifest_, [&](const Expression& expression, const std::string& /*user*/) {
      if (constraints.contains(&expression)) return;
      for (const size_t index : expression.reads) used[index] = true;
    });
    for (size_t i = 0; i < used.size(); ++i) {
      const Switch& spec = manifest_.switches[i];
      used[i] = used[i] || spec.external || spec.early;
    }
    return used;
  }

  // Returns true if a file is unreadable. Such a file may read any switch.
  bool reportUnreadable(const Strings& files) {
    bool found = false;
    for (const std::string& path : files) {
      std::optional<Diagnostic> warning = unreadableSource(path);
      if (!warning) continue;
      found = true;
      warning->code = "unreadable-source";
      add({*warning, "", relativePath(path, project_.folder)}, {});
    }
    return found;
  }

  void lintSources() {
    const ProjectSources sources(project_, index_, request_);
    Strings everything = sources.inFolder;
    LintContext context{manifest_, {}, {}, {}, variants_[0]};
    for (const SourceFile* file : sources.reached) {
      everything.push_back(file->path);
      for (const auto& [directive, isDefault] : file->changes()) {
        if (directive->name == "define") context.allMacros.insert(directive->words[0].text);
        // An include guard has the form of a default, but no value.
        if (!isDefault || directive->words.size() == 1)
          context.ownMacros.insert(directive->words[0].text);
      }
    }
    sortUnique(everything);
    context.used = wants("unused-switch") || wants("near-miss")
                       ? usedSwitches(everything)
                       : std::vector<bool>(manifest_.switches.size(), true);
    if (reportUnreadable(everything)) context.used.assign(context.used.size(), true);

    for (size_t i = 0; i < context.used.size(); ++i) {
      if (context.used[i]) continue;
      const Switch& spec = manifest_.switches[i];
      Diagnostic unused(spec.where, strf("no source reads {}", spec.name),
                        R"(remove it, or set "external": true if a third-party header reads it)",
                        Severity::kWarning);
      unused.code = "unused-switch";
      add({unused, spec.name, manifestFile()}, spec.where);
    }
    lintFiles(context, sources);
  }

  void lintFiles(const LintContext& context, const ProjectSources& sources) {
    std::map<const Document*, std::string> labels;
    std::vector<const SourceFile*> replaced;
    for (const Variant& variant : variants_)
      extend(replaced, replacedHeaders(project_, variant, index_));
    for (const SourceFile* file : sources.reached) {
      const std::string relative = relativePath(file->path, project_.folder);
      const auto isThirdParty = [&](const std::string& folder) {
        return file->path.starts_with(folder);
      };
      if (relative.starts_with("..") && !contains(request_.sources, file->path) &&
          std::ranges::any_of(sources.includeFolders, isThirdParty))
        continue;
      labels[&file->document] = relative;
      const bool goesByValues = judgesOneVariant_ || contains(replaced, file);
      for (const Lint& lint : lintFile(context, *file)) {
        if (!goesByValues || lint.diagnostic.code != "source-changes-switch")
          add({lint.diagnostic, lint.spec->name, relative}, lint.where, lint.group);
      }
    }
    std::set<std::tuple<std::string, int, std::string, std::string>> seen;
    for (const Variant& variant : variants_) {
      std::vector<Lint> lints = lintVariant(variant, sources);
      if (!judgesOneVariant_)
        extend(lints, lintReplacedHeaders(project_, variant, index_, Overruling::kPossible));
      for (const Lint& lint : lints) {
        const auto label = labels.find(lint.where.document);
        if (label != labels.end() &&
            seen.emplace(label->second, lint.where.line(), lint.diagnostic.code, lint.spec->name)
                .second)
          add({lint.diagnostic, lint.spec->name, label->second}, lint.where);
      }
    }
  }

  std::vector<Lint> lintVariant(const Variant& variant, const ProjectSources& sources) {
    std::vector<Lint> lints;
    const auto lint = [&](const Variant& values, const Strings& paths) {
      const LintedSources linted{index_, paths, sources.searchedFolders};
      if (judgesOneVariant_ && wants("source-changes-switch"))
        extend(lints, lintSwitchChanges(values, linted));
      if (wants(kFrozenSwitchCode)) extend(lints, lintFrozenSwitches(values, linted));
    };
    if (!judgesOneVariant_ || !request_.sources.empty() || manifest_.targets.empty()) {
      lint(variant, sources.roots);
      return lints;
    }
    // Only the sources that the variant builds count, each with the values of its target.
    const Plan plan = makePlan(project_, variant, {});
    std::map<size_t, Strings> byValues;
    for (const Unit& unit : plan.units)
      byValues[plan.profiles[unit.profile].values].push_back(
          joinPath(project_.folder, unit.source));
    for (const OpenclUnit& unit : plan.openclUnits)
      byValues[unit.values].push_back(joinPath(project_.folder, unit.source));
    for (const auto& [values, paths] : byValues) lint(plan.variantOf(values), paths);
    return lints;
  }

  void lintConditions() {
    std::vector<BranchLint> lints;
    std::string obstacle;
    try {
      lints = lintBranches(project_, selection_, request_.includeFolders, variants_);
    } catch (const TooHard&) {
      obstacle = "the switches decide values in too many ways";
    } catch (const Error& failure) {
      obstacle = failure.what();
    }
    if (!obstacle.empty() && request_.console != nullptr) {
      request_.console->report(
          {{}, "dead-branch and reached-error are left out: " + obstacle, "", Severity::kNote});
    }
    std::map<std::string, Document> sources;
    for (const BranchLint& lint : lints) {
      const std::string file = relativePath(lint.path, realPath(project_.folder));
      // Skip a branch whose condition already has a finding, which is more specific.
      const auto other = conditionsWithFindings_.lower_bound({file, lint.conditionalLine});
      if (other != conditionsWithFindings_.end() && *other <= std::pair(file, lint.line)) continue;
      if (!sources.contains(lint.path))
        sources.try_emplace(lint.path, shownPath(lint.path), withLineFeeds(readFile(lint.path)));
      const Location where = placeOnLine(sources.at(lint.path), lint.line, {});
      Diagnostic diagnostic(where, lint.message, lint.help, Severity::kWarning);
      diagnostic.code = lint.code;
      add({diagnostic, lint.subject, file}, where);
    }
  }

  void add(Finding finding, Location where, const std::string& group = {}) {
    if (isOneOf(finding.diagnostic.code, "always-defined undefined-value near-miss"))
      conditionsWithFindings_.emplace(finding.file, finding.diagnostic.line);
    const auto silences = [&](const Ignore& ignore) {
      return ignore.silences(finding.diagnostic.code, finding.subject, finding.file);
    };
    if (!wants(finding.diagnostic.code) || hasIgnoreComment(where, finding.diagnostic.code) ||
        std::any_of(manifest_.ignores.begin(), manifest_.ignores.end(), silences))
      return;
    if (!group.empty()) {
      const auto [first, added] = groups_.try_emplace(group, findings_.size());
      if (!added) {
        findings_[first->second].diagnostic.note(
            {}, strf("also at {}:{}", finding.diagnostic.file, finding.diagnostic.line));
        return;
      }
    }
    findings_.push_back(std::move(finding));
  }

  const Project& project_;
  const Manifest& manifest_;
  const Selection& selection_;
  const CheckRequest& request_;
  const bool judgesOneVariant_;
  std::vector<Variant> variants_;
  SourceIndex index_;
  std::map<std::string, size_t> groups_;  // For each Lint::group, the index of its finding.
  // The file and line of each condition that has a finding, even a silenced one.
  std::set<std::pair<std::string, int>> conditionsWithFindings_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> checkProject(const Project& project, const Selection& selection,
                                  const CheckRequest& request) {
  return Checker(project, selection, request).run();
}

}  // namespace kflags
