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

struct JitJob {
  std::string source;
  Strings options;
  std::string path = "kernel.cu";  // The source's name in messages; headers are found beside it.
  Product product = Product::kPtx;
  bool reportsFigures = false;  // The log gets kernel figures, in the format of `ptxas -v`.
  // Asks for ptxas's errors instead of figures: NVRTC's log cannot hold both.
  bool wantsErrors = false;
};

// NVRTC, or hiprtc, which has the same interface. Safe on any thread.
class JitLibrary {
 public:
  virtual ~JitLibrary() = default;

  [[nodiscard]] virtual std::string description() const = 0;
  [[nodiscard]] virtual JitResult compile(const JitJob& job) const = 0;

  // A pragma that makes a second, different #define of a macro an error.
  [[nodiscard]] virtual std::string_view refusingRedefinition() const = 0;

  [[nodiscard]] CompilerFacts facts() const;

 protected:
  // `prefix` starts the names of the library's functions: "nvrtc" or "hiprtc".
  JitLibrary(Library library, std::string prefix) : library_(library), prefix_(std::move(prefix)) {}

  [[nodiscard]] std::pair<int, int> version() const;

  // `output` ends the name of the function that gives the result: "PTX" for nvrtcGetPTX.
  [[nodiscard]] JitResult run(const JitJob& job, Strings options, const std::string& output) const;

 private:
  Library library_;
  std::string prefix_;
};

class Nvrtc : public JitLibrary {
 public:
  // Looks in `folders`, around `nvcc`, under CUDA_PATH and on the loader's path. Nothing if there
  // is no NVRTC.
  static std::optional<Nvrtc> load(Strings folders, const std::optional<std::string>& nvcc);

  [[nodiscard]] std::string description() const override;
  [[nodiscard]] JitResult compile(const JitJob& job) const override;
  [[nodiscard]] std::string_view refusingRedefinition() const override;

 private:
  explicit Nvrtc(Library library) : JitLibrary(library, "nvrtc") {}

  [[nodiscard]] Strings completedOptions(const JitJob& job) const;
};

// AMD's run-time compiler. It makes a code object, whatever the job's product. Each compile runs in
// a child process of kflags, since hiprtc aborts in a process that has loaded another LLVM, such as
// PoCL's.
class Hiprtc : public JitLibrary {
 public:
  // Looks in `folders` and on the loader's path. Nothing if there is no hiprtc.
  static std::optional<Hiprtc> load(const Strings& folders);

  // For main: if the arguments are those of a child process that compile() started, runs the
  // compile and returns the exit code.
  static std::optional<int> serve(const Strings& arguments);

  [[nodiscard]] std::string description() const override;
  [[nodiscard]] JitResult compile(const JitJob& job) const override;
  [[nodiscard]] std::string_view refusingRedefinition() const override;

 private:
  explicit Hiprtc(Library library) : JitLibrary(library, "hiprtc") {}
};

// Rewrites an OpenCL build log so that each message starts with its file and line, as the source's
// #line directives give them.
std::string tidyOpenclLog(std::string_view log, std::string_view source);

class OpenclDevice {
 public:
  // The first device of each platform; none if there is no OpenCL.
  static std::vector<OpenclDevice> all();

  // The values of the environment variables that select OpenCL drivers and devices.
  static Strings surroundings();

  // Builds the source on each device, and returns the result of the first failure, or else of the
  // last device. Nothing if there is no device. Safe on any thread.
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
