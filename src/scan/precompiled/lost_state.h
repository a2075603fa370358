// Looks in preprocessed text for what acts through a part of the compiler's
// state that a precompiled header does not keep.
#pragma once

#include <map>

#include "kflags/scan/lexer.h"
#include "kflags/scan/precompilable.h"

namespace kflags {

class LostStateSearch {
 public:
  // clang forgets which private fields are unused so far, so a class matters if it warns of those.
  explicit LostStateSearch(PrivateFields privateFields) : privateFields_(privateFields) {}

  // Takes each line in turn. Returns what the line has, or nothing if it is harmless.
  std::string read(std::string_view line, bool isSystemHeader);

  // After the last line: describes a pragma that is still in force, if there is one.
  [[nodiscard]] std::string unclosedPragma() const;

 private:
  bool readPragma(std::string_view pragma);
  std::string readAttribute(const Token& token);
  std::string readKeyword(const Token& token, bool isSystemHeader);

  PrivateFields privateFields_;
  std::map<std::string, int> pushes_;  // Those that are not popped yet, by the pragma's name.
  bool changesPacking_ = false;        // Outside any push.
  std::string previous_;               // The last token.
  bool declaresRegister_ = false;
  int attributeDepth_ = 0;  // Of the parentheses and brackets of a list of attributes.
};

}  // namespace kflags
