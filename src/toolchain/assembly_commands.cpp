#include "kflags/toolchain/assembly_commands.h"

#include "kflags/support/files.h"

namespace kflags {
namespace {

// They are the same for every unit, so that -fPIC or -g in just one of two makes no difference.
Strings hostAssemblyOptions(Optimiser optimiser) {
  Strings options = {"-S", "-w", "-g0", "-fno-lto", "-fno-verbose-asm"};
  if (!kWindows) options.emplace_back("-fPIC");
  if (optimiser == Optimiser::kOff) options.emplace_back("-O0");
  return options;
}

// clang writes device code to one file only if there is one architecture.
Strings forOneArchitecture(Strings args) {
  int count = 0;
  std::erase_if(args, [&](const std::string& arg) {
    return (arg.starts_with("--offload-arch=") || arg.starts_with("--cuda-gpu-arch=")) &&
           ++count > 1;
  });
  return args;
}

}  // namespace

std::vector<Command> assemblyCommands(const CompileCommand& command, Strings args,
                                      const std::string& folder, Optimiser optimiser) {
  if (command.driver == nullptr || command.outputExtension == ".obj") return {};
  const auto commandOf = [&](Strings words) {
    Command process{std::move(words), command.folder, temporariesIn(folder)};
    extend(process.environment, command.driver->variables());
    return process;
  };
  if (command.backend == Backend::kNvcc) {
    // nvcc gives its own -O and -g to the host compiler last. With LTO it makes no PTX.
    for (std::string& arg : args) {
      if (arg == "-g" || arg == "-dlto") arg = "-w";
      if (optimiser == Optimiser::kOff && arg.size() == 3 && arg.starts_with("-O")) arg = "-O0";
      if (has(arg, "arch=")) arg = replaceAll(arg, "lto_", "compute_");
    }
    extend(args, {"-w", "--keep", "--keep-dir", folder,
                  "-Xcompiler=" + join(hostAssemblyOptions(optimiser), ",")});
    return {commandOf(std::move(args))};
  }
  extend(args, hostAssemblyOptions(optimiser));
  if (command.gpu == nullptr) return {commandOf(std::move(args))};
  Strings device = forOneArchitecture(args);
  extend(device, {"--cuda-device-only", "-fno-gpu-rdc", "-o",
                  joinPath(folder, joined("device", kDeviceAssembly))});
  args.emplace_back("--cuda-host-only");
  return {commandOf(std::move(args)), commandOf(std::move(device))};
}

}  // namespace kflags
