// The commands and their arguments as data, for the parser, completions and the man page.
#pragma once

#include <span>

#include "command.h"

namespace kflags {

inline constexpr const char* kTagline =
    "one manifest of compile-time switches for host and device code";

struct CommandEntry {
  const char* name;
  SubcommandPtr (*make)();
  const char* help;
};

std::span<const CommandEntry> allCommands();
void declareCommon(Arguments& arguments, Common& common);

struct ArgumentEntry {
  Strings names;
  std::string kind;  // The value's placeholder in the help, such as DIR. Empty for a flag.
  std::string help;
  bool repeats = false;
  bool required = false;

  [[nodiscard]] bool isPositional() const { return !names[0].starts_with('-'); }
};

std::vector<ArgumentEntry> argumentsOf(const CommandEntry& command);
std::vector<ArgumentEntry> commonArguments();

// The words that could end an unfinished command line. Empty where a file name is expected.
Strings completions(std::string_view line);

std::string manPage();

}  // namespace kflags
