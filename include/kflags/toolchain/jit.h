// The run-time compilers. Their libraries are loaded when they are first needed, never linked.
#pragma once

#include <memory>

#include "kflags/support/library.h"
#include "kflags/toolchain/driver.h"

namespace kflags {

struct JitResult {
  bool ok = false;
  std::string log;
  std::string output;
};

struct NvrtcJob {
  std::string source;
  Strings options;
  std::string path = "kernel.cu";  // Names the source, and tells where its own headers are.
  Product product = Product::kPtx;
  bool reportsFigures = false;  // The log gets ptxas's figures.
  bool wantsErrors = false;  // In their place: where it has figures, the log lacks ptxas's errors.
};

// Safe on any thread.
class Nvrtc {
 public:
  // Looks in `folders`, around `nvcc`, under CUDA_PATH and on the loader's path. Nothing if there
  // is no NVRTC.
  static std::optional<Nvrtc> load(Strings folders, const std::optional<std::string>& nvcc);

  [[nodiscard]] std::string description() const;

  [[nodiscard]] CompilerFacts facts() const;
  [[nodiscard]] JitResult compile(const NvrtcJob& job) const;

 private:
  explicit Nvrtc(Library library) : library_(library) {}

  [[nodiscard]] std::pair<int, int> version() const;
  [[nodiscard]] Strings completedOptions(const NvrtcJob& job) const;

  Library library_;
};

// Each message starts with its place, as the source's #line directives name that.
std::string tidyOpenclLog(std::string_view log, std::string_view source);

class OpenclDevice {
 public:
  // The first device of each platform; none if there is no OpenCL.
  static std::vector<OpenclDevice> all();

  // The variables that choose drivers.
  static Strings surroundings();

  // Builds the source on each, and has the messages of the first that fails. Nothing if there is no
  // device. Safe on any thread.
  static std::optional<JitResult> compileOnAll(const std::string& source,
                                               const std::string& options);

  [[nodiscard]] std::string description() const;

  // Runs one work item of `kernel void probe(global uchar*)`. The output is that buffer.
  [[nodiscard]] JitResult run(const std::string& source, const std::string& options,
                              size_t bytes) const;

 private:
  OpenclDevice(Library library, void* device) : library_(library), device_(device) {}

  using Handle = std::shared_ptr<void>;
  struct Program {
    Handle context;
    Handle handle;
  };

  template <typename... Args>
  Handle create(const char* function, const char* release, Args... args) const;
  JitResult build(const std::string& source, const std::string& options, Program& program) const;

  Library library_;
  void* device_;
};

}  // namespace kflags
