// Where nvcc reads its arguments unlike other compilers.
#include "kflags/toolchain/argument_meaning.h"

namespace kflags {

bool isDeviceCompileOption(const Argument& argument) {
  return argument.tool == Tool::kNvcc && argument.facts->key.starts_with("rdc=");
}

std::string relocationOption(const Argument& deviceCompile) {
  return strf("-{}", deviceCompile.facts->key);
}

bool isExpandedByShell(const Argument& argument) {
  // A comma may have cut an expansion in two, which nvcc's shell then sees as one again.
  const bool isCut =
      argument.tool == Tool::kNvcc && argument.values.size() > 1 && has(argument.value, "$");
  return std::ranges::any_of(macrosOf(argument), [&](const MacroOption& macro) {
    return isCut || macro.passage == MacroOption::Passage::kExpanded;
  });
}

bool takesJoinedValue(const Argument& argument) {
  return argument.facts->arity == Arity::kNext &&
         (argument.tool == Tool::kNvcc || argument.name.starts_with("--"));
}

bool isForDeviceTools(const Argument& argument) {
  return argument.tool == Tool::kNvcc || argument.tool == Tool::kDeviceTool;
}

bool languageMayFollowSource(Tool compiler) { return compiler == Tool::kNvcc; }

bool passesHostSourcesOn(Tool compiler) { return compiler == Tool::kNvcc; }

}  // namespace kflags
