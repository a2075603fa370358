// OpenCL's C interface, called by name so that kflags builds without its headers.
#include <array>
#include <cstdint>
#include <memory>

#include "kflags/support/platform.h"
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

}  // namespace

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

JitResult OpenclDevice::run(const std::string& source, const std::string& options,
                            size_t bytes) const {
  const auto create = [&](const char* function, const char* release, auto... args) {
    return std::shared_ptr<void>(library_.call<void*>(function, args..., kNull),
                                 [this, release](void* object) {
                                   if (object != nullptr) library_.call(release, object);
                                 });
  };
  const auto context =
      create("clCreateContext", "clReleaseContext", kNull, 1U, &device_, kNull, kNull);
  if (!context) return {false, "OpenCL cannot create a context", ""};
  const char* text = source.c_str();
  const auto program =
      create("clCreateProgramWithSource", "clReleaseProgram", context.get(), 1U, &text, kNull);
  const int built =
      library_.call("clBuildProgram", program.get(), 1U, &device_, options.c_str(), kNull, kNull);
  JitResult result{false,
                   infoText(library_, "clGetProgramBuildInfo", program.get(), device_, kBuildLog),
                   std::string(bytes, '\0')};
  if (built != 0) {
    result.log += strf("\nclBuildProgram returned {}", built);
    return result;
  }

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
