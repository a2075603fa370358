#include "units/compiler_starts.h"

#include "kflags/support/record.h"
#include "kflags/toolchain/argument_meaning.h"

namespace kflags {
namespace {

std::string linesOfMacroOptions(const std::vector<Argument>& arguments) {
  std::string lines;
  for (const Argument& argument : arguments) {
    for (const MacroOption& macro : macrosOf(argument)) {
      lines += argument.role() == Role::kUndefine ? strf("#undef {}\n", macro.name)
                                                  : strf("#define {}{} {}\n", macro.name,
                                                         macro.parameters, oneLine(macro.value()));
    }
  }
  return lines;
}

// For a compiler that does not list its macros. The lists have spaces between their names.
std::string assumedLines(std::string_view defined, std::string_view undefined) {
  std::string lines;
  for (const std::string& name : wordsIn(defined))
    lines += strf("#define {} {}\n", name, Toolchain::kBuiltInBody);
  for (const std::string& name : wordsIn(undefined)) lines += strf("#undef {}\n", name);
  return lines;
}

Strings openclWords(const Options& options, const Project& project) {
  return dialectOf(Backend::kOpencl).options({options, project.site()});
}

CompilerStart openclStart(const Options& options, const Project& project) {
  const std::vector<Argument> arguments =
      parseCommand(Tool::kOpencl, project.site(project.folder).texts(options[Option::kOpencl]))
          .arguments;
  CompilerStart start{WalkStart::Knowledge::kBuiltIns};
  start.passes = {assumedLines("__OPENCL_VERSION__ __OPENCL_C_VERSION__",
                               "__cplusplus __CUDACC__ __CUDACC_RTC__ __CUDA_ARCH__ __HIPCC__") +
                  linesOfMacroOptions(arguments)};
  for (const std::string& folder : valuesOf(arguments, Role::kIncludeFolder))
    start.folders.push_back({folder});
  return start;
}

std::string nvrtcLines(const Options& options, const Project& project) {
  std::string lines = assumedLines("__cplusplus __CUDA_ARCH__",
                                   "__OPENCL_VERSION__ __OPENCL_C_VERSION__ __HIPCC__") +
                      "#define __CUDACC__ 1\n#define __CUDACC_RTC__ 1\n";
  if (options[Option::kArch].empty()) return lines;
  std::string number = Arch::of(options[Option::kArch][0], project.site()).number;
  std::erase_if(number, isLower);
  return number.empty() ? lines : strf("{}#define __CUDA_ARCH__ {}0\n", lines, number);
}

Strings msvcPasses(Language language) {
  const std::string common =
      assumedLines("_MSC_VER _WIN32",
                   "__GNUC__ __linux__ __APPLE__ __OPENCL_VERSION__ __CUDACC_RTC__") +
      (language == Language::kC ? assumedLines("", "__cplusplus")
                                : assumedLines("__cplusplus", ""));
  if (language != Language::kCuda) return {common + assumedLines("", "__CUDACC__ __CUDA_ARCH__")};
  return {common + assumedLines("__CUDACC__", "__CUDA_ARCH__"),
          common + assumedLines("__CUDACC__ __CUDA_ARCH__", "")};
}

CompilerStart startOf(const CompileProfile& profile, const Project& project, Toolchain& toolchain) {
  const CompileCommand command = toolchain.command(profile);
  CompilerStart start{.forcedHeaders = command.forcedHeaders()};
  for (std::string& header : start.forcedHeaders) {
    if (const std::string path = joinPath(project.folder, header); statusOf(path).isFile())
      header = path;
  }
  const IncludePath path = command.includePath();
  for (const Strings* list : {&path.quoted, &path.angled}) {
    for (const std::string& folder : *list)
      start.folders.push_back({folder, !contains(path.user, folder), list == &path.quoted});
  }
  if (command.library == nullptr && profile.host != &msvcDriver()) {
    start.knowledge = WalkStart::Knowledge::kFull;
    start.passes = toolchain.startingMacros(command);
    return start;
  }
  if (command.library == nullptr) {
    start.passes = msvcPasses(profile.language);
  } else if (command.backend == Backend::kNvrtc) {
    start.knowledge = WalkStart::Knowledge::kBuiltIns;
    start.passes = {nvrtcLines(profile.options, project)};
  }
  for (std::string& pass : start.passes) pass += linesOfMacroOptions(command.allArguments());
  for (const std::string& folder : valuesOf(command.allArguments(), Role::kIncludeFolder))
    addOnce(start.folders, {folder});
  return start;
}

}  // namespace

std::string CompilerQuery::key(const Project& project, const Toolchain& toolchain) const {
  try {
    return encode(
        isOpencl, profile.language, profile.product,
        isOpencl ? openclWords(profile.options, project) : toolchain.baseCommand(profile));
  } catch (const Error& failure) {
    return failure.what();
  }
}

CompilerStart askForStart(CompilerQuery query, const Project& project, Toolchain& toolchain) {
  Blocker::Kind trouble = Blocker::Kind::kMissingTool;
  try {
    if (query.isOpencl) return openclStart(query.profile.options, project);
    toolchain.resolveMachine(query.profile);
    static_cast<void>(toolchain.baseCommand(query.profile));
    if (!query.profile.usesNvrtc) trouble = Blocker::Kind::kRefusedOptions;
    return startOf(query.profile, project, toolchain);
  } catch (const Error& failure) {
    return {.failure = toolBlocker(trouble, failure.diagnostics()[0])};
  }
}

}  // namespace kflags
