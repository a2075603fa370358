// Lints the directives of one file: changed switches, tests that never vary, and misspelt names.
#include "file_lint.h"

#include "change_proof.h"

namespace kflags {
namespace {

// BLOCK_X and BLOCK_Y, PLMC and PLMP, or ORDER3 and ORDER5 are siblings rather than misspellings.
bool areSiblings(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  const size_t at = std::mismatch(a.begin(), a.end(), b.begin()).first - a.begin();
  if (at == a.size() || a.substr(at + 1) != b.substr(at + 1) || toLower(a[at]) == toLower(b[at]))
    return false;
  const bool alone = (at == 0 || a[at - 1] == '_') && (at + 1 == a.size() || a[at + 1] == '_');
  return alone || a.size() <= 4 || (isDigit(a[at]) && isDigit(b[at]));
}

bool isDebugMacro(std::string_view name) { return isOneOf(name, "DEBUG NDEBUG _DEBUG"); }

// Whether `word` looks like a misspelling of `macro`. A switch that nothing reads is more likely to
// be the one meant, so a larger edit distance is allowed.
bool isNearMiss(std::string_view word, std::string_view macro, bool macroIsUsed) {
  if (isDebugMacro(word) && isDebugMacro(macro)) return false;
  const auto [shorter, longer] = std::minmax({word.size(), macro.size()});
  if (!macroIsUsed && shorter >= 4 && shorter * 3 >= longer * 2 &&
      word.substr(0, shorter) == macro.substr(0, shorter))
    return true;
  const size_t allowed = shorter < 4 ? 0 : !macroIsUsed && shorter >= 8 ? 2 : 1;
  return longer - shorter <= allowed && editDistance(word, macro) <= allowed &&
         !areSiblings(word, macro);
}

bool isAlwaysDefined(const Switch& spec, const std::string& macro) {
  if (spec.jitOnly || spec.sourceMayChange) return false;
  if (spec.type != Type::kEnum) return spec.type != Type::kFlag && !spec.when;
  if (spec.style == EnumStyle::kIndex) return macro != spec.macro || !spec.when;
  return spec.style == EnumStyle::kToken && !spec.when && !contains(spec.choiceMacros, "");
}

class Linter {
 public:
  Linter(const LintContext& context, const SourceFile& file) : context_(context), file_(file) {}

  std::vector<Lint> run() {
    for (const SourceFile::Change& change : file_.changes()) {
      if (change.isDefault) defaults_.insert(change.directive->words[0].text);
      if (!change.isDefault) checkChange(*change.directive);
    }
    for (const SourceFile::Directive& directive : file_.directives) {
      if (!directive.tests()) continue;
      for (size_t i = 0; i < directive.words.size(); ++i) {
        const SourceFile::Word& word = directive.words[i];
        if (!isIdentifier(word.text) || word.text == "defined") continue;
        const Switch* spec = ownerOf(word.text);
        if (spec != nullptr) {
          checkDefinedTest(*spec, directive, i);
        } else if (const Switch* compared = tokenEnumBeside(directive.words, i)) {
          checkComparison(*compared, word);
        } else {
          checkSpelling(word);
        }
      }
    }
    return std::move(lints_);
  }

 private:
  [[nodiscard]] const Switch* ownerOf(const std::string& macro) const {
    const auto found = context_.manifest.macroIndex.find(macro);
    return found != context_.manifest.macroIndex.end() ? &context_.manifest.switches[found->second]
                                                       : nullptr;
  }

  Lint& add(const char* code, Severity severity, const Switch& spec, Location where,
            std::string message, std::string help) {
    lints_.push_back({&spec, where, {where, std::move(message), std::move(help), severity}});
    lints_.back().diagnostic.code = code;
    return lints_.back();
  }

  void checkChange(const SourceFile::Directive& directive) {
    const SourceFile::Word& name = directive.words[0];
    const Switch* spec = ownerOf(name.text);
    if (spec == nullptr || spec->sourceMayChange || (spec->jitOnly && !file_.path.ends_with(".cl")))
      return;
    if (changesNothing(context_.sample, file_, &directive - file_.directives.data())) return;
    add("source-changes-switch", Severity::kError, *spec, name.where,
        strf("this {} {}, which is the manifest's to set",
             directive.name == "undef" ? "undefines" : "defines", name.text),
        R"(remove the line, put it under #ifndef, or give the switch "source_may_change": true)");
  }

  void checkDefinedTest(const Switch& spec, const SourceFile::Directive& directive, size_t index) {
    const std::vector<SourceFile::Word>& words = directive.words;
    const std::string& name = words[index].text;
    const bool testsDefined =
        directive.name.ends_with("def") || (index >= 1 && words[index - 1].text == "defined") ||
        (index >= 2 && words[index - 2].text == "defined" && words[index - 1].text == "(");
    if (!testsDefined || !isAlwaysDefined(spec, name)) return;
    // Three uses are sound: `defined(X) && X`, a default, and an #error for builds without kflags.
    const bool testsValueToo = std::count_if(words.begin(), words.end(), [&](const auto& word) {
                                 return word.text == name;
                               }) > 1;
    const bool isLast = &directive == &file_.directives.back();
    const bool guardsError = !isLast && (&directive + 1)->name == "error" &&
                             (directive.name == "ifndef" || words[0].text == "!");
    if (testsValueToo || guardsError ||
        (defaults_.contains(name) &&
         (testedUndefined(directive) == name || spec.type != Type::kBool)))
      return;
    const bool namesValue = spec.type == Type::kEnum && name != spec.macro;
    add("always-defined", Severity::kWarning, spec, words[index].where,
        strf("{} is defined whatever the value of {}, so this test never changes", name,
             name == spec.name ? "the switch" : spec.name),
        namesValue ? strf(R"(write #if {} == {}, or set "emit": "flags")", spec.macro, name)
                   : strf("test its value with #if{}",
                          spec.type == Type::kBool ? ", or make it a flag" : ""));
  }

  // If words[index] is compared by == or != with an enum that emits a token, that enum; else null.
  [[nodiscard]] const Switch* tokenEnumBeside(const std::vector<SourceFile::Word>& words,
                                              size_t index) const {
    for (const size_t other : {index - 2, index + 2}) {
      if (other >= words.size() ||
          !contains(std::array{"==", "!="}, words[(index + other) / 2].text))
        continue;
      const Switch* spec = ownerOf(words[other].text);
      if (spec != nullptr && spec->type == Type::kEnum && spec->style == EnumStyle::kToken)
        return spec;
    }
    return nullptr;
  }

  // In an #if, each name that is no macro is 0, so all such names are equal.
  void checkComparison(const Switch& spec, const SourceFile::Word& word) {
    const auto isUndefined = [&](const std::string& name) {
      return !name.empty() && !context_.allMacros.contains(name) && ownerOf(name) == nullptr;
    };
    if (spec.external) return;
    if (isUndefined(word.text) && !contains(spec.choiceMacros, word.text)) {
      add("near-miss", Severity::kWarning, spec, word.where,
          strf("{} is no value of {}, and nothing defines it, so it counts as 0", word.text,
               spec.name),
          didYouMeanOrList(word.text, spec.choiceMacros))
          .group = word.text;
    }
    for (const std::string& value : spec.choiceMacros) {
      if (!isUndefined(value) || !reportedValues_.insert(value).second) continue;
      add("undefined-value", Severity::kWarning, spec, word.where,
          strf("{} may be {}, which nothing defines, so here it counts as 0", spec.name, value),
          R"(define it as a number, or set "emit": "index")")
          .group = spec.name + "=" + value;
    }
  }

  void checkSpelling(const SourceFile::Word& word) {
    const Manifest& manifest = context_.manifest;
    if (word.text.starts_with('_') || context_.ownMacros.contains(word.text) ||
        manifest.switchIndex.contains(word.text))
      return;
    const std::string* nearest = nullptr;
    for (const auto& [macro, index] : manifest.macroIndex) {
      if (!isNearMiss(word.text, macro, context_.used[index])) continue;
      if (nearest == nullptr || std::pair(editDistance(word.text, macro), macro) <
                                    std::pair(editDistance(word.text, *nearest), *nearest)) {
        nearest = &macro;
      }
    }
    if (nearest == nullptr) return;
    add("near-miss", Severity::kWarning, *ownerOf(*nearest), word.where,
        strf("{} is no switch, but the manifest has {}", word.text, *nearest),
        "spell the two alike")
        .group = word.text;
  }

  const LintContext& context_;
  const SourceFile& file_;
  std::set<std::string> defaults_;
  std::set<std::string> reportedValues_;
  std::vector<Lint> lints_;
};

}  // namespace

std::vector<Lint> lintFile(const LintContext& context, const SourceFile& file) {
  return Linter(context, file).run();
}

}  // namespace kflags
