// Finds the installed compilers, and asks them about themselves.
#pragma once

#include "kflags/support/files.h"
#include "kflags/support/process.h"
#include "kflags/toolchain/command_parser.h"
#include "kflags/toolchain/dialect.h"

namespace kflags {

// From `flag` (--nvcc), CUDACXX, CUDA_PATH or PATH. Throws if one of the first two names no
// program.
std::optional<std::string> findNvcc(const std::string& flag);
Error missingNvcc();

// The host compiler for a language; for CUDA, the one behind nvcc. Throws if there is none.
std::string findHostCompiler(Language language, const Options& options, const Site& site);

// The first words of a compile command: the compiler, and any arguments that were named with it, as
// in CXX="g++ -m32".
Strings compilerCommand(Language language, const Options& options, const Site& site,
                        const std::optional<std::string>& nvcc);

// The path of the launcher in a setting such as CXX="ccache g++"; empty if there is none.
std::string namedLauncher(Language language, const Options& options, const Site& site);

// Throws if there is no such program. `source` is the option or variable that names it.
std::string requiredProgram(const std::string& program, std::string_view source,
                            Location where = {});

// The path of the program that `variable` names or, if that is unset, of `name`. Throws if there is
// no such program.
std::string findTool(const std::string& variable, const std::string& name);

// An installation of CUDA or HIP.
struct Toolkit {
  Backend backend = Backend::kNvcc;
  std::string compiler;  // nvcc or hipcc.
  std::string programFolder;
  Strings includeFolders;
  Strings libraryFolders;  // The folder of link-time stubs comes last.
  Strings programs;        // The programs and files that affect the compiler's output.
  int majorVersion = 0;
  std::string programPath;  // PATH, as the tools that nvcc runs have it.

  [[nodiscard]] std::string program(std::string_view name) const;
  [[nodiscard]] Strings runtimeFolders() const;  // Where its shared libraries are.

  static auto fields(auto& self) {
    return std::tie(self.backend, self.compiler, self.programFolder, self.includeFolders,
                    self.libraryFolders, self.programs, self.majorVersion, self.programPath);
  }
};

// Throws if nvcc does not run. Without a host compiler, nvcc chooses one.
Toolkit probeToolkit(const std::string& nvcc, const std::string& hostCompiler,
                     const Strings& options = {});

// Finds the toolkit of a back end without choosing a host compiler. Throws if there is none.
Toolkit toolkitFor(Backend backend, const std::optional<std::string>& nvcc);

// The host compiler that nvcc runs for this value of -ccbin, which may be empty. Throws if there is
// none.
std::string hostCompilerOf(const Toolkit& toolkit, const std::string& named);

// Replaces `native` with the architectures of this machine's GPUs. Throws if it has none.
void resolveNativeArch(Options& options, const Toolkit& toolkit);

// Runs `ptxas -v` on a PTX file and returns the output. `nvcc -ptx` does not run ptxas.
std::string ptxFigures(const Toolkit& toolkit, const std::string& path, bool isRelocatable);

// Throws if this nvcc does not know one of the architectures.
void checkArchitectures(const Options& options, const Toolkit& toolkit);

// NAME=value for each variable that is set and that changes what the step produces.
Strings compileEnvironment(Language language);
Strings linkEnvironment();

// The arguments that a compiler takes from the environment, by variable.
std::vector<std::pair<std::string, std::vector<Argument>>> environmentArguments(
    Tool tool, const ParseContext& context);

// The parent for compilers' scratch folders: a path without characters that a tool would misread.
std::string scratchParent();

// The environment that keeps a tool's temporary files in `folder`.
Strings temporariesIn(const std::string& folder);

}  // namespace kflags
