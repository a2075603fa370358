// What parsed arguments say about macros, forced headers, and the options that a manifest has keys
// for. Nothing here does I/O.
#pragma once

#include <map>

#include "kflags/toolchain/command_parser.h"
#include "kflags/toolchain/dialect.h"

namespace kflags {

// One macro that a -D or -U names.
struct MacroOption {
  // How nvcc and its shell change the option's text on its way to the preprocessor.
  enum class Passage {
    kIntact,
    kEscaped,   // Changed, but only by escapes that look deliberate.
    kMangled,   // Cut at a comma, or short of backslashes.
    kExpanded,  // A shell expands or runs a part of it.
  };

  std::string name;
  std::string parameters = {};
  std::optional<std::string> body = {};  // As the compiler gets it. Nothing for a bare name.
  Passage passage = Passage::kIntact;
  std::string written = {};  // The option's value as written; empty if the passage is kIntact.

  [[nodiscard]] std::string value() const { return body.value_or("1"); }
};

// Empty unless the argument is a -D or -U.
std::vector<MacroOption> macrosOf(const Argument& argument);

// Every macro that a -D or -U may set, also by a comma that was meant as part of a value.
Strings macroNamesOf(const Argument& argument);

// The names of the macros that the compiler defines for an option such as -fopenmp.
Strings impliedMacrosOf(const Argument& argument);

// "17" for c++17, gnu++1z and the like.
std::string standardOf(const Argument& argument);

std::optional<Product> productOf(const Argument& argument);

// nvcc's -dc and -dw mean -c together with a value for -rdc. relocationOption gives the -rdc option
// alone.
bool isDeviceCompileOption(const Argument& argument);
std::string relocationOption(const Argument& deviceCompile);

// Whether a shell expands or runs a part of a -D or -U on its way to the preprocessor.
bool isExpandedByShell(const Argument& argument);

// Whether the option also takes the form NAME=VALUE, where it is written as two words.
bool takesJoinedValue(const Argument& argument);

// Whether the argument is for nvcc itself, or for a tool that nvcc runs on device code.
bool isForDeviceTools(const Argument& argument);

// Whether an option that names a language also holds for a source that comes before it.
bool languageMayFollowSource(Tool compiler);

// Whether the compiler takes only CUDA itself, and passes C and C++ on to a host compiler.
bool passesHostSourcesOn(Tool compiler);

// Values by manifest key, spelt as a manifest would spell them.
using OptionValues = std::map<Option, Strings>;

// The manifest key that expresses the argument, such as `optimize` for -O2; nothing if none does.
std::optional<Option> ownerOf(const Argument& argument);

// Adds what the argument says to `values`. False if no manifest key can express the argument.
bool addOwnedValue(const Argument& argument, OptionValues& values);

OptionValues ownedValues(const std::vector<Argument>& arguments);

bool hasRawArguments(const Options& options);

// The arguments of one of the manifest's raw lists, such as `host`. Empty for any other option.
// Where the list may be for either of two compilers, the list is parsed once for each.
std::vector<Argument> parseRawOption(Option list, const Strings& words);

// Whether the manifest key that owns the argument would reach a compiler that the raw list does not
// reach.
bool setsCompilersApart(Option list, const Argument& argument);

// Takes cl.exe's /MD, /MT and their debug forms out of the raw lists, and returns the last. Unless
// the host compiler is known to be cl.exe, -MD and -MT may be GCC's, and stay.
std::optional<OptionItem> takeCRuntime(Options& options, const Site& site, bool isForMsvc);

// Removes from a raw `link` list the arguments that describe that link's own output, such as a
// version script.
void dropOutputArguments(std::vector<OptionItem>& items, Backend host, const Site& site);

// A compiler's options, arranged so that the config header can come before all other headers.
struct HeaderOrder {
  Strings options;                // Without forced headers.
  Strings forcedHeaders;          // Paths, in their order.
  bool hasUnreadFile = false;     // An unread response file may force more headers.
  bool readsMacrosFirst = false;  // -imacros reads a file before any forced header.
};

HeaderOrder separateForcedHeaders(const ParsedCommand& command);

}  // namespace kflags
