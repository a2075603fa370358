// Learns the commands that Kokkos's scripts would run. nvcc_wrapper turns GCC's options into
// nvcc's, and `kokkos_launch_compiler WRAPPER CXX COMPILER ARG...` chooses between the wrapper and
// the compiler. kflags knows how to ask the two scripts, but not how they reach their answers.
#include "remembered_answer.h"
#include "wrappers.h"

namespace kflags {
namespace {

// Other compilers refuse this option, and wrappers that do not know it pass it on.
constexpr const char* kShowOption = "--nvcc-wrapper-show";

struct AskedWrappers {
  ShownCommands shown;
  WrapperInputs inputs;

  static auto fields(auto& self) { return std::tie(self.shown, self.inputs); }
};

bool isNvccWrapper(std::string_view program) {
  return fileName(program).starts_with("nvcc_wrapper");
}

bool isCompilerChooser(const Strings& programs) {
  return programs.size() == 4 && fileName(programs[0]) == "kokkos_launch_compiler" &&
         programs[2] == programs[3];
}

// Whether the answer could differ from what the wrapper does, or could not be split into words.
bool spoilsAnswer(const std::string& argument) {
  const bool mayMatchFiles = argument.find_first_of("*?[") != std::string::npos;
  return (mayMatchFiles && !argument.starts_with("-D")) || has(argument, "&&") ||
         isOneOf(argument, "--show --nvcc-wrapper-show --host-version --replace-pragma-ident");
}

ProcessResult runWith(Strings words, const Strings& arguments) {
  extend(words, arguments);
  return runProcess(withStreamsApart({words}));
}

// With `echo` for its compiler, the chooser prints the arguments if it passes them on.
ShownCommands askChooser(const Strings& programs, const Strings& arguments) {
  const ProcessResult echoed =
      runWith({programs[0], programs[1], "echo", "echo", kShowOption}, arguments);
  if (!echoed.errors.empty() || echoed.output != strf("{} {}\n", kShowOption, join(arguments, " ")))
    return {};
  ShownCommands shown{"", {programs[3]}, {}};
  extend(shown.compile, arguments);
  return shown;
}

// The last line is "COMPILE" or "COMPILE && LISTING". The wrapper runs each as an unquoted
// variable, so no word has a space, and no quote or backslash means anything.
ShownCommands askNvccWrapper(Strings programs, const Strings& arguments) {
  programs.emplace_back(kShowOption);
  const ProcessResult result = runWith(programs, arguments);
  if (!result.ok() || !result.errors.empty() || !result.output.ends_with('\n') ||
      has(result.output, kShowOption))
    return {};
  const std::string_view text(result.output.data(), result.output.size() - 1);
  ShownCommands shown{std::string(text.substr(0, text.rfind('\n') + 1)), {}, {}};
  Strings* words = &shown.compile;
  for (const std::string_view word : split(text.substr(shown.notes.size()), ' ')) {
    if (word == "&&" && words == &shown.listing) return {};
    if (word == "&&") {
      words = &shown.listing;
    } else {
      words->emplace_back(word);
    }
  }
  return shown;
}

// False unless the script shows all that it does.
bool addNvccWrapper(const std::string& path, WrapperInputs& inputs) {
  // Only --replace-pragma-ident reaches these two commands.
  return isNvccWrapper(path) && inputs.addScript(path, {"grep pragma ${file}", "/#ident/"}) &&
         has(tryReadFile(path).value_or(""), kShowOption) &&
         environmentVariable("NVCC_WRAPPER_SHOW_COMMANDS_BEING_RUN") != "1";
}

}  // namespace

bool mayShowCommands(const Strings& programs) {
  if (kWindows || programs.size() > 1) return !kWindows && isCompilerChooser(programs);
  const auto namesNvccWrapper = [](const char* variable) {
    return isNvccWrapper(environmentVariable(variable).value_or(""));
  };
  return isNvccWrapper(programs[0]) ||
         (fileName(programs[0]).starts_with("mpi") &&
          std::ranges::any_of(std::array{"OMPI_CXX", "MPICH_CXX"}, namesNvccWrapper));
}

ShownCommands Toolchain::shownCommands(const Strings& programs, const Strings& arguments) {
  if (std::ranges::any_of(arguments, spoilsAnswer)) return {};
  const auto askWrappers = [&](WrapperInputs& inputs) -> ShownCommands {
    std::string wrapper = inputs.addProgram(programs[0]);
    if (isCompilerChooser(programs)) {
      if (!inputs.addScript(wrapper, {"exec \"$@\"", "-f \"${KOKKOS_COMPILER}\"",
                                      "export NVCC_WRAPPER_DEFAULT_COMPILER"}))
        return {};
      inputs.addProgram(programs[2]);
      const auto isMark = [](const std::string& word) { return has(word, "KOKKOS_DEPENDENCE"); };
      if (std::ranges::none_of(arguments, isMark)) return askChooser(programs, arguments);
      wrapper = inputs.addProgram(programs[1]);
    } else if (!isNvccWrapper(wrapper)) {
      const MpiWrapper mpi = mpiWrapper(wrapper);
      inputs.add(mpi.inputs);
      wrapper = mpi.compiler;
    }
    if (!addNvccWrapper(wrapper, inputs)) return {};
    const ShownCommands shown = askNvccWrapper(programs, arguments);
    // The wrapper may have asked that program for its version.
    return !shown.compile.empty() && !inputs.addProgram(shown.compile[0]).empty() ? shown
                                                                                  : ShownCommands();
  };
  const auto ask = [&] {
    AskedWrappers asked;
    asked.shown = askWrappers(asked.inputs);
    // A failure may have a cause that nothing watches.
    Strings files = asked.shown.compile.empty() ? Strings() : asked.inputs.files;
    return std::pair(asked, std::move(files));
  };
  return answer<AskedWrappers>(
             digestOf("shown commands", programs, arguments), ask,
             [](const AskedWrappers& kept) { return kept.inputs.hasSameValues(); })
      .shown;
}

}  // namespace kflags
