// NVRTC's C interface, called by name so that kflags builds without its header.
#include "kflags/support/files.h"
#include "kflags/toolchain/jit.h"

namespace kflags {

std::optional<Nvrtc> Nvrtc::load(const Strings& folders) {
  const Strings names = kWindows ? Strings{"nvrtc64_130_0.dll", "nvrtc64_120_0.dll"}
                                 : Strings{"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12"};
  Strings candidates;
  Strings places = folders;
  places.emplace_back();
  for (const std::string& folder : places) {
    for (const std::string& name : names) {
      if (fileName(folder) != "stubs") candidates.push_back(joinPath(folder, name));
    }
  }
  const std::optional<Library> library = Library::open(candidates);
  return library ? std::optional(Nvrtc(*library)) : std::nullopt;
}

std::string Nvrtc::description() const {
  int major = 0;
  int minor = 0;
  library_.call("nvrtcVersion", &major, &minor);
  return strf("NVRTC {}.{}", major, minor);
}

JitResult Nvrtc::compile(const std::string& source, const Strings& options) const {
  void* program = nullptr;
  void* const none = nullptr;
  if (library_.call("nvrtcCreateProgram", &program, source.c_str(), "kernel.cu", 0, none, none) !=
      0) {
    return {false, "NVRTC cannot create a program", ""};
  }
  const auto fetch = [&](const char* sizeFunction, const char* textFunction) {
    size_t size = 0;
    library_.call(sizeFunction, program, &size);
    std::string text(size + 1, '\0');
    library_.call(textFunction, program, text.data());
    return text.erase(text.find('\0'));
  };
  std::vector<const char*> pointers;
  for (const std::string& option : options) pointers.push_back(option.c_str());
  JitResult result;
  result.ok = library_.call("nvrtcCompileProgram", program, static_cast<int>(pointers.size()),
                            pointers.data()) == 0;
  result.log = fetch("nvrtcGetProgramLogSize", "nvrtcGetProgramLog");
  if (result.ok) result.output = fetch("nvrtcGetPTXSize", "nvrtcGetPTX");
  library_.call("nvrtcDestroyProgram", &program);
  return result;
}

}  // namespace kflags
