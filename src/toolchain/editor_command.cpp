// Translates a compile command for clangd, which takes neither nvcc's options nor all of GCC's.
#include "kflags/toolchain/argument_meaning.h"
#include "kflags/toolchain/gpu_driver.h"

namespace kflags {
namespace {

Strings inClangsWords(const Argument& argument) {
  Strings words;
  const auto forEachValue = [&](const std::string& option) {
    for (const std::string& path : valuesOf({argument}, argument.role()))
      extend(words, {option, path});
  };
  switch (argument.role()) {
    case Role::kDefine:
      for (const MacroOption& macro : macrosOf(argument))
        words.push_back(strf("-D{}{}={}", macro.name, macro.parameters, macro.value()));
      break;
    case Role::kUndefine: forEachValue("-U"); break;
    case Role::kIncludeFolder:
      forEachValue(argument.name == "-iquote" ? argument.name : "-I");
      break;
    case Role::kSystemFolder: forEachValue("-isystem"); break;
    case Role::kForcedHeader: forEachValue("-include"); break;
    case Role::kForcedMacros: forEachValue("-imacros"); break;
    case Role::kStandard: words = {"-std=" + argument.value}; break;
    default:
      const bool setsMacros =
          isOneOf(argument.name, "-O -fopenmp -pthread -march= -ffast-math --sysroot") ||
          argument.shown().starts_with("-mavx") || argument.name == "-fno-exceptions";
      const bool warns = argument.name == "-W" && !argument.value.starts_with("error");
      if (argument.tool == Tool::kGcc && (setsMacros || warns)) words = argument.words;
  }
  return words;
}

}  // namespace

Strings CompileCommand::forEditors(const Strings& start) const {
  if (backend == Backend::kMsvc) return start;
  Strings args = {gpu != nullptr && backend != Backend::kClangCuda ? "clang++" : start[0],
                  "-Wno-unknown-warning-option"};
  std::vector<Argument> arguments =
      parseCommand(parsed.tool, {start.begin() + 1, start.end()},
                   {filesIn(folder), kWindows ? Tool::kMsvc : Tool::kGcc})
          .arguments;
  // What hipcc adds is for its own clang, and for one pass or another.
  if (backend != Backend::kHip) extend(arguments, hiddenArguments);
  extend(args, dialectOf(backend).ownHeader());
  for (const Argument& argument : arguments) {
    // nvcc tells its host compiler which pass it is in.
    if (!argument.isForOnePass() &&
        (!argument.value.starts_with("__") || argument.tool == parsed.tool))
      extend(args, inClangsWords(argument));
  }
  extend(args, gpu != nullptr ? gpu->editorOptions(*toolkit)
                              : Strings{"-x", language == Language::kC ? "c" : "c++"});
  return args;
}

}  // namespace kflags
