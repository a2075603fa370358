#include "walk/pragmas.h"

#include <array>

#include "walk/trace.h"

namespace kflags {
namespace {

struct PragmaEffects {
  bool pushes;
  bool pops;
  bool changesTarget;
};

PragmaEffects effectsOfPragma(const WordSet& words, const MacroTable& table) {
  // The walk cannot follow a pragma that has both words of a pair.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kPairs = {{
      {"once", "_Pragma"},
      {"once", "__pragma"},
      {"include_alias", "include_alias"},
      {"poison", "poison"},
      {"GCC", "dependency"},
      {"clang", "deprecated"},
      {"clang", "final"},
      {"clang", "restrict_expansion"},
  }};
  constexpr std::array kWarnings = {"Wundef",     "Wdocumentation", "Weverything",
                                    "macros",     "macro",          "Wtraditional",
                                    "whitespace", "Wreserved",      "compat"};
  const auto has = [&](std::string_view word) { return words.contains(hash64(word)); };
  const bool onlySilences = has("ignored") && !has("warning") && !has("error");
  for (const auto& [first, second] : kPairs) {
    if (has(first) && has(second) && !(first == "clang" && has("diagnostic")))
      throw Obstacle{strf("has a pragma with {}", first == "once" ? first : second)};
  }
  if (has("diagnostic") && !onlySilences && std::ranges::any_of(kWarnings, has))
    throw Obstacle{"turns on warnings about macros or comments"};
  const bool restoresTarget = table.mayHaveTarget() && (has("pop_options") || has("reset_options"));
  return {has("push_macro"), has("pop_macro"),
          has("GCC") && (has("target") || has("optimize") || restoresTarget)};
}

}  // namespace

void applyPragma(const WordSet& words, MacroTable& table) {
  const PragmaEffects effects = effectsOfPragma(words, table);
  if (effects.changesTarget) table.changeTarget();
  if (!effects.pushes && !effects.pops) return;
  std::vector<WordId> names(words.begin(), words.end());
  std::ranges::sort(names);
  for (const WordId name : names) {
    const MacroChange* change = table.find(name);
    // A name with a space is a note of the table's own, and no macro.
    if (change != nullptr && has(change->spelling, " ")) continue;
    // The order of a push and a pop is not known, so the push may save what the pop brings back.
    if (effects.pops) table.mayPop(name);
    if (effects.pushes) table.mayPush(name);
    if (effects.pushes && effects.pops) table.mayPop(name);
  }
}

void refuseOddPragma(const WordSet& words, const MacroTable& table) {
  const PragmaEffects effects = effectsOfPragma(words, table);
  if (effects.pushes || effects.pops || effects.changesTarget)
    throw Obstacle{"may have a pragma that changes macros"};
}

}  // namespace kflags
