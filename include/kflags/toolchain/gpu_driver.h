// What a compiler of `.cu` files does beyond a Driver: nvcc, clang or hipcc.
#pragma once

#include "kflags/toolchain/compile_command.h"

namespace kflags {

class GpuDriver : public Driver {
 public:
  // The first words of a compile command: the compiler, and any arguments that were named with it.
  // Throws if there is no such compiler.
  [[nodiscard]] virtual Strings compiler(const Options& options, const Site& site,
                                         const std::optional<std::string>& nvcc) const = 0;

  // What a build adds to the manifest's options, for the profile and for the toolkit.
  [[nodiscard]] virtual Strings buildOptions(const CompileProfile& profile) const = 0;
  [[nodiscard]] virtual Strings toolkitOptions(const Toolkit& /*toolkit*/) const { return {}; }

  // The options with which clangd parses a source as the host pass does.
  [[nodiscard]] virtual Strings editorOptions(const Toolkit& toolkit) const = 0;

  [[nodiscard]] virtual bool makes(Product /*product*/) const { return true; }

  // Whether every object, even without rdc, exports a symbol that must be unique in a program.
  [[nodiscard]] virtual bool namesEachObject() const { return false; }

  // `command` is a compile with no source and no output. Throws if the compiler refuses it.
  [[nodiscard]] virtual CompilerFacts probe(const Command& command, Language language,
                                            const HostDriver& host) const = 0;

  // Whether a job can collect its kernel figures without changing the messages that the user sees.
  [[nodiscard]] virtual bool keepsFigures(const CompileCommand& command) const = 0;
  // The kernel figures of `output`, in the format of `ptxas -v`. Empty if the compile prints the
  // figures itself.
  [[nodiscard]] virtual std::string unprintedFigures(const CompileCommand& command,
                                                     const std::string& output) const = 0;

  // `job.inputs` are objects and static libraries in `inputFolder`, and `compiles` made the
  // relocatable ones. Throws if the tool cannot take a path.
  [[nodiscard]] virtual LinkCommand deviceLink(
      const LinkJob& job, const std::string& inputFolder,
      const std::vector<const CompileCommand*>& compiles) const = 0;

  // Whether a program can have only one device link, which takes the objects of all its archives.
  [[nodiscard]] virtual bool linksOnce() const { return false; }

  // The link arguments for the toolkit's runtime libraries, as GCC spells them.
  [[nodiscard]] virtual Strings runtime(const LinkJob& job) const = 0;
};

inline const GpuDriver& gpuDriver(Backend backend) { return factsOf(backend).driver(); }

// The link's options, with the choice of the CUDA runtime that a raw option of a compile has made.
Options withRawRuntime(Options link, const std::vector<const CompileCommand*>& compiles);

}  // namespace kflags
