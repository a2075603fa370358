// OpenCL's C interface, called by name so that kflags builds without its headers.
#include <array>
#include <cstdint>
#include <mutex>

#include "kflags/support/parallel.h"
#include "kflags/support/process.h"
#include "kflags/toolchain/jit.h"

namespace kflags {
namespace {

constexpr uint64_t kAnyDevice = 0xffffffff;
constexpr uint64_t kCopyHostMemory = 1 << 5;
constexpr uint32_t kDeviceName = 0x102b;
constexpr uint32_t kBuildLog = 0x1183;
constexpr void* kNull = nullptr;

// Asks one of the clGet...Info functions for text.
template <typename... Subject>
std::string infoText(const Library& library, const char* function, Subject... subject) {
  size_t size = 0;
  library.call(function, subject..., size_t{0}, kNull, &size);
  std::string text(size + 1, '\0');
  library.call(function, subject..., size, text.data(), kNull);
  return text.erase(text.find('\0'));
}

// "k.cl:3", by the last #line before this line of the text. Empty if there is none.
std::string placeOfLine(std::string_view text, size_t wanted) {
  std::string place;
  for (size_t number = 1; number < wanted && !text.empty(); ++number) {
    const std::string_view line = takeLine(text);
    const Strings words = line.starts_with("#line ") ? shellSplit(line) : Strings();
    if (words.size() == 3)
      place = strf("{}:{}", words[2],
                   std::strtoul(words[1].c_str(), nullptr, 10) + wanted - number - 1);
  }
  return place;
}

}  // namespace

std::string tidyOpenclLog(std::string_view log, std::string_view source) {
  constexpr std::string_view kWholeText = "<kernel>:";
  std::string out;
  while (!log.empty()) {
    std::string line(takeLine(log));
    // NVIDIA's compiler counts the lines of the whole text, whatever #line says.
    if (line.starts_with(kWholeText)) {
      char* end = nullptr;
      const std::string place =
          placeOfLine(source, std::strtoul(&line[kWholeText.size()], &end, 10));
      if (!place.empty()) line = place + end;
    }
    // PoCL writes "error: k.cl:3:5: text", where editors look for "k.cl:3:5: error: text".
    for (const std::string_view kind : {"error: ", "warning: "}) {
      const size_t end = line.starts_with(kind) ? line.find(": ", kind.size()) : std::string::npos;
      if (end != std::string::npos && isDigit(line[end - 1]))
        line = joined(line.substr(kind.size(), end + 2 - kind.size()), kind, line.substr(end + 2));
    }
    if (!trim(line).empty()) append(out, line, '\n');
  }
  return out;
}

std::vector<OpenclDevice> OpenclDevice::all() {
  std::vector<OpenclDevice> devices;
  const std::optional<Library> library =
      Library::open(kWindows ? Strings{"OpenCL.dll"} : Strings{"libOpenCL.so.1", "libOpenCL.so"});
  if (!library) return devices;
  std::array<void*, 16> platforms{};
  library->call("clGetPlatformIDs", uint32_t{platforms.size()}, platforms.data(), kNull);
  for (void* platform : platforms) {
    void* device = nullptr;
    if (platform != nullptr &&
        library->call("clGetDeviceIDs", platform, kAnyDevice, 1U, &device, kNull) == 0) {
      devices.push_back({*library, device});
    }
  }
  return devices;
}

std::string OpenclDevice::description() const {
  return infoText(library_, "clGetDeviceInfo", device_, kDeviceName);
}

Strings OpenclDevice::surroundings() {
  Strings values;
  for (const char* name : {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "CUDA_VISIBLE_DEVICES"})
    values.push_back(environmentVariable(name).value_or(""));
  return values;
}

template <typename... Args>
OpenclDevice::Handle OpenclDevice::create(const char* function, const char* release,
                                          Args... args) const {
  return {library_.call<void*>(function, args..., kNull), [this, release](void* object) {
            if (object != nullptr) library_.call(release, object);
          }};
}

JitResult OpenclDevice::build(const std::string& source, const std::string& options,
                              Program& program) const {
  program.context =
      create("clCreateContext", "clReleaseContext", kNull, 1U, &device_, kNull, kNull);
  if (!program.context) return {false, "OpenCL cannot create a context", ""};
  const char* text = source.c_str();
  program.handle = create("clCreateProgramWithSource", "clReleaseProgram", program.context.get(),
                          1U, &text, kNull);
  void* const handle = program.handle.get();
  const int built =
      library_.call("clBuildProgram", handle, 1U, &device_, options.c_str(), kNull, kNull);
  JitResult result{built == 0,
                   infoText(library_, "clGetProgramBuildInfo", handle, device_, kBuildLog), ""};
  if (built != 0) result.log += strf("\nclBuildProgram returned {}", built);
  return result;
}

std::optional<JitResult> OpenclDevice::compileOnAll(const std::string& source,
                                                    const std::string& options) {
  constexpr unsigned kSeconds = 600;
  static std::mutex mutex;  // Not every driver can start twice at once.
  const std::lock_guard lock(mutex);
  const auto result = std::make_shared<std::optional<JitResult>>();
  const auto buildAll = [result, source, options] {
    for (const OpenclDevice& device : all()) {
      Program program;
      JitResult& own = result->emplace(device.build(source, options, program));
      own.log = tidyOpenclLog(own.log, source);
      if (!own.ok)
        return append(own.log, "note: the OpenCL device is ", device.description(), '\n');
    }
  };
  if (!finishesWithin(kSeconds, buildAll))
    throw Error(strf("OpenCL has not built a source after {} s", kSeconds),
                "its driver may be hung");
  return *result;
}

JitResult OpenclDevice::run(const std::string& source, const std::string& options,
                            size_t bytes) const {
  Program built;
  JitResult result = build(source, options, built);
  if (!result.ok) return result;
  result.output.assign(bytes, '\0');
  const auto& [context, program] = built;
  const auto kernel = create("clCreateKernel", "clReleaseKernel", program.get(), "probe");
  const auto buffer = create("clCreateBuffer", "clReleaseMemObject", context.get(), kCopyHostMemory,
                             bytes, result.output.data());
  const auto queue =
      create("clCreateCommandQueue", "clReleaseCommandQueue", context.get(), device_, uint64_t{0});
  void* argument = buffer.get();
  const size_t one = 1;
  result.ok = library_.call("clSetKernelArg", kernel.get(), 0U, sizeof argument, &argument) == 0 &&
              library_.call("clEnqueueNDRangeKernel", queue.get(), kernel.get(), 1U, kNull, &one,
                            &one, 0U, kNull, kNull) == 0 &&
              library_.call("clEnqueueReadBuffer", queue.get(), argument, 1U, size_t{0}, bytes,
                            result.output.data(), 0U, kNull, kNull) == 0;
  if (!result.ok) result.log += "\nthe kernel did not run";
  return result;
}

}  // namespace kflags
