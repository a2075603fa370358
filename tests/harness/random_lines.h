// Draws the lines of a random project: directives, and statements whose code depends on them. The
// lines belong in a function that has the variables `out` and `text`, and most of them compile
// without a warning, in C and in C++.
#pragma once

#include <optional>
#include <random>

#include "kflags/support/text.h"

namespace kflags {

class RandomLines {
 public:
  // Each project has many lines of one kind, as a mixture of all kinds would seldom be reused.
  enum class Theme {
    kMacros,    // Only plain macros and conditions.
    kOddities,  // Line numbers, pragmas, and macro calls that span directives.
    kPasting,   // Names that are pasted or quoted, also by installed headers.
    kSearch,    // Headers that come, go, hide others or have twins.
    kLayout,    // White space, comments and unused macros that warnings can see.
    kText,      // Directives that kflags cannot follow, so that it compares preprocessed text.
    kPasses,    // Conditions that differ between the passes of a CUDA compile.
    kIdioms,    // What libraries do: saved macros, computed includes, and a config.h.
  };

  // Defined in one pass only, as __CUDA_ARCH__ is.
  static constexpr const char* kPassMacro = "ONE_PASS";

  RandomLines(unsigned seed, Theme theme) : random_(seed), theme_(theme) {}

  size_t below(size_t count) { return random_() % count; }
  std::string pick(const Strings& choices) { return choices[below(choices.size())]; }
  [[nodiscard]] Theme theme() const { return theme_; }

  std::string condition(int depth = 0);
  std::string testedName();

  // One or several whole lines, which leave no conditional open.
  std::string line();
  std::string themedLine();

  // Another layout of the same code. Nothing unless `text` is one of a family of layouts.
  std::optional<std::string> otherLayout(const std::string& text);

 private:
  bool isOdd() { return theme_ == Theme::kOddities && below(8) == 0; }
  std::string macro() { return strf("M{}", below(7)); }
  std::string numberName();
  std::string term();
  std::string body();
  std::string oddLine();
  std::string pastingLine();
  std::string searchLine();
  std::string textLine();
  std::string idiomLine();

  std::mt19937 random_;
  Theme theme_;
};

}  // namespace kflags
