// The sources of any launched command, and how to run the preprocessor on each by itself.
#pragma once

#include "launched_command.h"

namespace kflags {

struct LaunchedSource {
  std::string path;
  std::string language;  // The value of -x, or else the extension.
  Strings words;         // The path, with the option that names its language.
  bool isStandardInput = false;
};

bool namesStandardInput(const ParsedCommand& parsed, const Argument& one);

// Only the sources that go through a preprocessor.
std::vector<LaunchedSource> launchedSources(const ParsedCommand& parsed);

bool onlyPreprocesses(const ParsedCommand& parsed);

// The command without its inputs and its outputs.
Strings preprocessorCommand(const LaunchedCommand& command);

}  // namespace kflags
