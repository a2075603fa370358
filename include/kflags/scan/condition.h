// The condition of an #if, as a tree that can be evaluated or kept symbolic.
#pragma once

#include <functional>

#include "kflags/scan/outline.h"

namespace kflags {

struct Condition {
  enum class Kind {
    kNumber,
    kName,
    kDefined,   // `text` is the name that is tested.
    kCall,      // Such as `__has_include(<a>)`. `text` is the name that is called.
    kOperator,  // `text` is the operator. That of `a ? b : c` is "?".
  };

  Kind kind;
  std::string text;
  std::vector<Condition> operands = {};

  // X if the condition is just `defined X`, or just `!defined X`. Otherwise empty.
  [[nodiscard]] std::string_view testedDefined() const;
  [[nodiscard]] std::string_view testedUndefined() const;
};

// `directive` is "if", "ifndef" or the like. Nothing if the operands are no expression as they
// stand, which may be because they still have macros.
std::optional<Condition> parseCondition(std::string_view directive, Tokens operands);

// Each member is empty where it is not known.
struct MacroFact {
  std::optional<bool> isDefined = {};
  std::optional<std::string> value = {};
};
using MacroFacts = std::function<MacroFact(const std::string& name)>;

struct Verdict {
  // Nothing if it is not known, if a compiler may complain, or if compilers may differ.
  std::optional<bool> truth = {};
  bool readsUndefined = false;  // A name that is no macro counted as 0.
};

// Only C++ is sure to have `true`, `and` and their kin.
enum class SourceLanguage { kAny, kCxx };

Verdict evaluate(const Condition& condition, const MacroFacts& facts, SourceLanguage language);

}  // namespace kflags
