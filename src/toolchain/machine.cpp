// Asks this machine for its GPUs, its processor and its compilers' versions.
#include "kflags/toolchain/machine.h"

#include "kflags/support/files.h"
#include "kflags/support/parallel.h"
#include "kflags/support/process.h"
#include "kflags/toolchain/jit.h"

namespace kflags {
namespace {

void addCudaDevices(Strings& names) {
  const std::optional<Library> driver = Library::open({kWindows ? "nvcuda.dll" : "libcuda.so.1"});
  int count = 0;
  if (!driver || driver->call("cuInit", 0U) != 0) return;
  driver->call("cuDeviceGetCount", &count);
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    std::array<char, 256> name{};
    int device = 0;
    driver->call("cuDeviceGet", &device, ordinal);
    if (driver->call("cuDeviceGetName", name.data(), int{name.size() - 1}, device) == 0)
      addOnce(names, std::string(name.data()));
  }
}

}  // namespace

DeviceNames deviceNames() {
  constexpr unsigned kSeconds = 30;
  const auto names = std::make_shared<DeviceNames>();
  const auto ask = [names] {
    addCudaDevices(names->cuda);
    for (const OpenclDevice& device : OpenclDevice::all())
      addOnce(names->opencl, device.description());
  };
  return finishesWithin(kSeconds, ask) ? *names : DeviceNames();
}

// Reads only the first processor of /proc/cpuinfo. The others cannot change without a reboot, and a
// virtual machine that resumes on other hardware shows the change in the first too.
std::string processorIdentity() {
  constexpr size_t kFirstProcessor = 4096;
  std::string identity = tryReadFile("/proc/sys/kernel/random/boot_id").value_or("");
  const std::string list = tryReadFile("/proc/cpuinfo", kFirstProcessor).value_or("");
  if (identity.empty() || list.empty()) return "";
  for (const std::string_view line : split(list, '\n')) {
    if (line.empty()) break;
    if (!has(line, "MHz") && !line.starts_with("clock")) identity += line;
  }
  return identity;
}

std::string compilerVersion(const std::string& program) {
  const std::string answer = runProcess({{program, "--version"}, "", {"LC_ALL=C"}}).output;
  // nvcc starts with a copyright, and has its version later.
  std::string_view rest = answer;
  // hipcc first looks for a GPU, which may print anything.
  if (has(rest, "HIP version")) rest.remove_prefix(rest.find("HIP version"));
  const size_t release = rest.find(", release ");
  if (release == std::string_view::npos) return oneLine(trim(takeLine(rest)));
  rest.remove_prefix(release + 1);
  return strf("{} {}", fileName(program), oneLine(trim(takeLine(rest))));
}

}  // namespace kflags
