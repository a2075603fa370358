// The options on which all code of a program must agree, and the macros that they define.
#pragma once

#include "kflags/toolchain/command_parser.h"

namespace kflags {

// What a command has chosen for one setting, such as the C runtime library.
struct AbiChoice {
  // What goes wrong if two units choose differently.
  enum class Harm { kOnlyMacros, kLink, kLayout };

  std::string_view subject;  // "the C runtime library"
  Harm harm;
  size_t index;        // Equal for options that mean the same.
  std::string option;  // As written, or the default's spelling. Empty if that has none.
  bool isDefault;      // No option has chosen.
  Strings macros;      // The compiler defines each as 1.
  bool isOnlyForWideCharacters = false;  // It does no harm to code that has no wchar_t.

  [[nodiscard]] bool isRuntime() const { return contains(macros, "_MT"); }
};

// For GCC and clang: whether the option changes types, with no macro that a source would test.
bool changesTypes(const Argument& argument);

// Likewise: whether it chooses the processor's instructions, as -mavx and -march= do.
bool choosesInstructions(std::string_view option);

enum class WordSize { k32, k64 };

// By options such as -m32 and --target, by a cross compiler's name, or else by this machine.
WordSize wordSizeOf(const std::string& compiler, const std::vector<Argument>& arguments);

// Whether a plain char is unsigned without an option, as on ARM's Linux. Nothing unless --target or
// a cross compiler's name tells.
std::optional<bool> hasUnsignedChar(const std::string& compiler,
                                    const std::vector<Argument>& arguments);

// What decides the defaults, and which options have an effect.
struct AbiTarget {
  WordSize size = WordSize::k64;
  bool hasUnsignedChar = std::is_unsigned_v<char>;
};

// One choice for each setting, always in the same order. `host` is kGcc or kMsvc.
std::vector<AbiChoice> abiChoicesOf(Tool host, AbiTarget target,
                                    const std::vector<Argument>& arguments);

}  // namespace kflags
