// The #define and #undef lines of a header, also those in comments, with the comments about them.
#pragma once

#include <set>

#include "kflags/scan/source_index.h"
#include "kflags/toolchain/argument_meaning.h"

namespace kflags {

// The macro of a #define or #undef that has a name. An #undef has no body.
MacroOption macroOfDirective(const SourceFile& file, size_t directive);

struct HeaderLine {
  MacroOption macro;
  bool undefines = false;
  bool isLive = false;         // It is neither in a comment nor under `#if 0`.
  bool isDefault = false;      // It is under an #ifndef of its own macro.
  bool isAloneInTest = false;  // An #if stands just before it, and an #endif just after it.
  bool isConditional = false;  // It is under any other test.

  Location where = {};   // Of the macro's name.
  Location span = {};    // From the `#` to the last token. Only if it is in no comment.
  size_t directive = 0;  // Its index among the file's directives, or that of the next one.

  size_t paragraph = 0;       // The same for lines that no blank line or code parts.
  std::string above = {};     // The comment just above it, with a newline after each of its lines.
  std::string trailing = {};  // The comment after it.

  [[nodiscard]] std::string help() const;  // A sentence or two; may be empty.
};

// The lines of one macro.
struct HeaderMacro {
  std::string name;
  std::vector<const HeaderLine*> own = {};  // Live, and under no condition.
  std::vector<const HeaderLine*> conditional = {};
  std::vector<const HeaderLine*> off = {};

  // The line that gives the macro its value; null if the header leaves it undefined.
  [[nodiscard]] const HeaderLine* on() const {
    return own.empty() || own.back()->undefines ? nullptr : own.back();
  }
  // That line, or else the first of the others.
  [[nodiscard]] const HeaderLine& chief() const {
    return *(!own.empty() ? own.back() : !off.empty() ? off[0] : conditional[0]);
  }
};

struct HeaderText {
  // `isDefined` tells whether anything in the project may define a macro.
  HeaderText(const SourceFile& header, const std::function<bool(const std::string&)>& isDefined);
  HeaderText(const HeaderText&) = delete;
  HeaderText& operator=(const HeaderText&) = delete;
  ~HeaderText() = default;

  [[nodiscard]] const HeaderMacro* find(const std::string& name) const;
  [[nodiscard]] std::set<std::string> names() const;  // Of the macros, without the guard.

  const SourceFile& file;
  std::optional<HeaderLine> guard;
  std::vector<HeaderLine> lines;    // Without the guard.
  std::vector<HeaderMacro> macros;  // In the order of their first lines.
  std::map<std::string, size_t> indices;
  bool holdsOnlyMacros = true;
};

}  // namespace kflags
