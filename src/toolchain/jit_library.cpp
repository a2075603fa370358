// The C interface of NVRTC and hiprtc, called by name so that kflags builds without their headers.
#include "kflags/toolchain/jit.h"

namespace kflags {

std::pair<int, int> JitLibrary::version() const {
  std::pair<int, int> numbers;
  library_.call((prefix_ + "Version").c_str(), &numbers.first, &numbers.second);
  return numbers;
}

CompilerFacts JitLibrary::facts() const { return {{library_.path()}, description(), {}, {}, ""}; }

JitResult JitLibrary::run(const JitJob& job, Strings options, const std::string& output) const {
  const auto call = [&](const std::string& function, auto... arguments) {
    return library_.call((prefix_ + function).c_str(), arguments...) == 0;
  };
  void* program = nullptr;
  void* const none = nullptr;
  const std::string path = encoded(job.path, Encoding::kSystem);
  if (!call("CreateProgram", &program, job.source.c_str(), path.c_str(), 0, none, none))
    return {false, description() + " cannot create a program", ""};
  const auto fetch = [&](const std::string& function, bool isText) {
    size_t size = 0;
    call(function + "Size", program, &size);
    std::string bytes(size, '\0');
    if (size > 0) call(function, program, bytes.data());
    return isText ? bytes.substr(0, bytes.find('\0')) : bytes;
  };
  std::vector<const char*> pointers;
  for (std::string& option : options) {
    option = encoded(option, Encoding::kSystem);
    pointers.push_back(option.c_str());
  }
  JitResult result;
  result.ok = call("CompileProgram", program, static_cast<int>(pointers.size()), pointers.data());
  result.log = fetch("GetProgramLog", true);
  if (result.ok) result.output = fetch("Get" + output, output == "PTX");
  call("DestroyProgram", &program);
  return result;
}

}  // namespace kflags
