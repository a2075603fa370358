// The directives of a file that decide what is compiled, without its code.
#pragma once

#include "kflags/branches/region.h"
#include "kflags/scan/outline.h"

namespace kflags {

struct MacroHistory;

struct DirectiveStep {
  enum class Kind : uint8_t {
    kIf,
    kElif,
    kElse,
    kEndif,
    kDefine,
    kUndefine,
    kInclude,
    kOnce,
    kPushMacro,
    kPopMacro,
    kLoseMacro,  // A macro is defined whose uses may push or pop another.
    kError,
  };

  Kind kind;
  int line;
  std::string_view name = {};  // "ifdef"
  Tokens operands = {};
  size_t next = 0;    // For an arm of a conditional: the step that ends it.
  size_t region = 0;  // Likewise: its index among the file's regions.
  mutable const MacroHistory* definition = nullptr;  // For a #define, once it has been taken.
};

// It cannot be moved, as its steps point into it.
struct DirectiveFile {
  explicit DirectiveFile(std::string_view bytes);
  DirectiveFile(const DirectiveFile&) = delete;
  DirectiveFile& operator=(const DirectiveFile&) = delete;

  std::vector<DirectiveStep> steps;  // None if the conditionals do not match up.
  std::vector<Region> regions;  // The whole file comes first. `parent` is an index of this list.
  bool isDoubtful = false;      // A compiler may see other directives than these.

 private:
  void keepOperands();
  void findGuard(const Outline& outline);

  std::string text_;
  std::vector<Token> tokens_;
};

}  // namespace kflags
