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
  std::string kind;  // What its value is called; empty for a flag or a positional argument.
  std::string help;
  bool repeats = false;
  bool required = false;

  [[nodiscard]] bool isPositional() const { return !names[0].starts_with('-'); }
};

std::vector<ArgumentEntry> argumentsOf(const CommandEntry& command);
std::vector<ArgumentEntry> commonArguments();

// The words that could end an unfinished command line. None if a file's name would.
Strings completions(std::string_view line);

std::string manPage();

}  // namespace kflags
