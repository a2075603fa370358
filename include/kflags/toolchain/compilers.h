// Finds the installed compilers, and asks them about themselves.
#pragma once

#include "kflags/support/process.h"
#include "kflags/toolchain/dialect.h"

namespace kflags {

// From `flag` (--nvcc), CUDACXX, CUDA_PATH or PATH. Throws if one of the first two names no
// program.
std::optional<std::string> findNvcc(const std::string& flag);
Error missingNvcc();

// The host compiler for a language; for CUDA, the one behind nvcc. Throws if there is none.
std::string findHostCompiler(Language language, const Options& options, const Site& site);

// From an environment variable, or else by name. Throws if there is none.
std::string findTool(const std::string& variable, const std::string& name);

struct Toolkit {
  std::string nvcc;
  std::string programFolder;
  Strings includeFolders;
  Strings libraryFolders;  // The folder of link-time stubs comes last.
  Strings programs;        // All that decides what nvcc makes of a source.
  int majorVersion = 0;
};

// Throws if nvcc does not run.
Toolkit probeToolkit(const std::string& nvcc, const std::string& hostCompiler);

// Replaces `native` with the architectures of this machine's GPUs. Throws if it has none.
void resolveNativeArch(Options& options, const Toolkit& toolkit);

// Throws if this nvcc does not know one of the architectures.
void checkArchitectures(const Options& options, const Toolkit& toolkit);

// What a compiler does with one set of options, once every wrapper has had its say.
struct CompilerFacts {
  Strings programs;
  std::string description;  // Its version, and the command line of the compiler proper.
  Strings searchFolders;    // For headers, including those that do not exist yet.
  Strings macros;           // NAME=VALUE, for each -D.
};

// `command` is a compile with no source and no output. Throws if the compiler refuses it.
CompilerFacts probeCompiler(const Command& command, Language language);

// Completes such a command to preprocess an empty source, with one more option for the host
// compiler.
Command preprocessNothing(Command command, Language language, const std::string& hostOption);

// NAME=value for each variable that is set and that changes what the step produces.
Strings compileEnvironment(Language language);
Strings linkEnvironment();

// The arguments that nvcc takes from the environment, by variable.
std::vector<std::pair<std::string, Strings>> nvccEnvironmentArguments();

// The arguments that name a source and its language, and ask for the product.
Strings sourceArguments(Language language, const std::string& source);
std::string productArgument(Product product);
std::string_view productExtension(Product product);

}  // namespace kflags
