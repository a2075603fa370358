// The words that mean something before any file of a unit is read: the compiler's macros, the
// switches' symbols, and a few keywords.
#pragma once

#include "kflags/scan/walker.h"
#include "walk/macro_state.h"

namespace kflags {

class StartingWords {
 public:
  struct Word {
    std::string spelling;
    MacroState macro;
    const Symbol* symbol = nullptr;
    unsigned traits = 0;  // Of a keyword.
    // A macro of the compiler such as __SIZE_TYPE__, which leads to no name of the project.
    bool isTypeOrNumber = false;

    [[nodiscard]] bool isMacro() const { return macro.isDefined != Truth::kFalse; }
    [[nodiscard]] bool isConstant() const {
      return symbol != nullptr && !symbol->declaration.empty();
    }
  };

  // The symbols must outlive this.
  StartingWords(const WalkSettings& settings, const SymbolTable& symbols);

  [[nodiscard]] const Word* find(WordId id) const;  // Null if it is none of them.
  [[nodiscard]] const std::unordered_map<WordId, Word>& all() const { return words_; }

  // Whether the compiler may define the name without listing it.
  [[nodiscard]] bool mayBePredefined(std::string_view name) const;
  [[nodiscard]] bool asksForCallersLine() const { return asksForCallersLine_; }

 private:
  Word& add(std::string_view spelling);
  void addMacros(const std::string& lines, Truth isDefined);
  [[nodiscard]] bool hasUnsurePrefix(std::string_view name) const;

  Strings unsurePrefixes_;
  bool asksForCallersLine_ = false;
  std::unordered_map<WordId, Word> words_;
};

// Whether `#pragma GCC target` or `optimize` may define or undefine the name.
bool dependsOnTarget(std::string_view name);

// Whether the header that is built into NVRTC may define the name.
bool mayBeInBuiltInHeader(std::string_view name);

}  // namespace kflags
