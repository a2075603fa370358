// What a compiler of `.cu` files does beyond a Driver: nvcc, clang or hipcc.
#pragma once

#include "kflags/toolchain/compile_command.h"

namespace kflags {

class GpuDriver : public Driver {
 public:
  // The start of a compile, with any arguments that were named with the program. Throws if there
  // is no such compiler.
  [[nodiscard]] virtual Strings compiler(const Options& options, const Site& site,
                                         const std::optional<std::string>& nvcc) const = 0;

  // What a build adds to the manifest's options, for the profile and for the toolkit.
  [[nodiscard]] virtual Strings buildOptions(const CompileProfile& profile) const = 0;
  [[nodiscard]] virtual Strings toolkitOptions(const Toolkit& /*toolkit*/) const { return {}; }

  // What makes clangd read a source as the host pass does.
  [[nodiscard]] virtual Strings editorOptions(const Toolkit& toolkit) const = 0;

  [[nodiscard]] virtual bool makes(Product /*product*/) const { return true; }

  // Whether even an object without rdc exports a name that no other of a program may have.
  [[nodiscard]] virtual bool namesEachObject() const { return false; }

  // `command` is a compile with no source and no output. Throws if the compiler refuses it.
  [[nodiscard]] virtual CompilerFacts probe(const Command& command, Language language,
                                            const HostDriver& host) const = 0;

  // Whether a job can give the figures of its kernels at no cost to the user's own messages.
  [[nodiscard]] virtual bool keepsFigures(const CompileCommand& command) const = 0;
  // In the words of `ptxas -v`, for an output whose compile does not print them; else empty.
  [[nodiscard]] virtual std::string unprintedFigures(const CompileCommand& command,
                                                     const std::string& output) const = 0;

  // `job.inputs` are objects and static libraries in `inputFolder`, and `compiles` made the
  // relocatable ones. Throws if the tool cannot take a path.
  [[nodiscard]] virtual LinkCommand deviceLink(
      const LinkJob& job, const std::string& inputFolder,
      const std::vector<const CompileCommand*>& compiles) const = 0;

  // Whether a program can have only one device link, which takes the objects of all its archives.
  [[nodiscard]] virtual bool linksOnce() const { return false; }

  // The libraries of its runtime, in GCC's words.
  [[nodiscard]] virtual Strings runtime(const LinkJob& job) const = 0;
};

inline const GpuDriver& gpuDriver(Backend backend) { return factsOf(backend).driver(); }

// The link's options, with the choice of the CUDA runtime that a raw option of a compile has made.
Options withRawRuntime(Options link, const std::vector<const CompileCommand*>& compiles);

}  // namespace kflags
