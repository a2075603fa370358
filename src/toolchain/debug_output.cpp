#include "kflags/toolchain/debug_output.h"

#include "kflags/support/files.h"
#include "kflags/toolchain/argument_meaning.h"
#include "nvcc/nvcc_debug_output.h"

namespace kflags {
namespace {

bool choosesPasses(const Argument& one) {
  return isOneOf(one.name,
                 "--cuda-device-only --offload-device-only --genco --cuda-host-only "
                 "--offload-host-only --gpu-bundle-output --no-gpu-bundle-output");
}

bool disturbsDescription(const Argument& one) {
  const bool isDebugOption = one.tool != Tool::kNvcc && one.name.starts_with("-g");
  return isDebugOption || (one.effects & (kWritesMore | kUsesProfile)) != 0 ||
         startsWithAny(one.name,
                       "-Werror --Werror -pedantic-errors -flto -foffload-lto -fprofile- "
                       "-fauto-profile -fdebug- "
                       "-femit-struct-debug -ffile-prefix-map -ffile-compilation-dir "
                       "-fopenmp-targets --compress-debug-sections") ||
         isOneOf(one.name,
                 "-include-pch -emit-llvm -dlto --dlink-time-opt -lto --lto -gen-opt-lto "
                 "--gen-opt-lto -lineinfo --generate-line-info -t --threads -v --verbose");
}

bool isOfOneJob(const Argument& one) {
  constexpr std::array kRoles = {Role::kInput,   Role::kOutput,        Role::kMode,
                                 Role::kProduct, Role::kLanguage,      Role::kDependencies,
                                 Role::kLibrary, Role::kLibraryFolder, Role::kToLinker};
  return contains(kRoles, one.role()) &&
         (one.tool <= Tool::kMsvc || one.tool == Tool::kPreprocessor);
}

// Without these, a class may be described only in the unit that has its constructor or its vtable.
// clang also leaves out a class that is only reached through a function's result. Some assemblers
// compress debug sections by default.
Strings completeTypes(const CompilerFacts& facts) {
  if (facts.clangVersion == 0)
    return {"-femit-class-debug-always", "-Xassembler", "--nocompress-debug-sections"};
  return {"-fstandalone-debug", "-fno-eliminate-unused-debug-types"};
}

// clang names the files of a pass STEM-cuda-TRIPLE-ARCH or STEM-hip-TRIPLE-ARCH.
std::vector<KeptPass> passesBeside(const std::string& output) {
  const std::string folder(parentOf(output));
  std::vector<KeptPass> passes = {{"", "", output}};
  for (const FolderEntry& entry : listFolder(folder)) {
    if (!isOneOf(extensionOf(entry.name), ".i .ii .cui .hipi")) continue;
    const std::string text = joinPath(folder, entry.name);
    const std::string_view stem = stemOf(entry.name);
    const size_t vendor = std::min(stem.rfind("-nvidia-cuda-"), stem.rfind("-amd-amdhsa-"));
    if (vendor == std::string_view::npos) {
      passes[0].text = text;
      continue;
    }
    const std::string cubin = joinPath(folder, joined(stem, ".cubin"));
    const size_t architecture = std::min(stem.find("sm_", vendor), stem.find("gfx", vendor));
    passes.push_back({std::string(stem.substr(std::min(architecture, stem.size()))), text,
                      statusOf(cubin).isFile() ? cubin : joinPath(folder, joined(stem, ".o"))});
  }
  return passes;
}

}  // namespace

Strings optionsForDescribing(const ParsedCommand& command, Language language) {
  Strings words = command.rewritten([](const Argument& one) -> std::optional<Strings> {
    if (isDeviceCompileOption(one)) return Strings{relocationOption(one)};
    const bool isDropped = isOfOneJob(one) || choosesPasses(one) ||
                           one.role() == Role::kResponseFile ||
                           (one.role() != Role::kUnknown && disturbsDescription(one));
    return isDropped && !one.isUnreadFile() ? std::optional(Strings()) : std::nullopt;
  });
  addOnce(words, std::string("-g"));
  // A precompiled header would hide its text. Compilers take one only as the first header.
  const auto hidesOwnHeaders = [](const Argument& one) {
    return isOneOf(one.name, "-nostdinc -nobuiltininc");
  };
  if (language != Language::kCuda && std::ranges::none_of(command.arguments, hidesOwnHeaders))
    words.insert(words.begin(), {"-include", kHeaderBeforePrecompiled});
  return words;
}

bool makesOnlyDeviceCode(const ParsedCommand& command) {
  return std::ranges::any_of(command.arguments, [](const Argument& one) {
    return one.role() == Role::kProduct ||
           isOneOf(one.name, "--cuda-device-only --offload-device-only --genco");
  });
}

Strings describingCommand(const CompileCommand& command, const Strings& start,
                          Optimisation optimisation) {
  const bool isNvcc = command.backend == Backend::kNvcc;
  const bool isRelocatableHip = command.backend == Backend::kHip && command.isRelocatable();
  const ParsedCommand parsed = parseCommand(command.parsed.tool, {start.begin() + 1, start.end()});
  Strings words = {start[0]};
  extend(words, parsed.rewritten([&](const Argument& one) -> std::optional<Strings> {
    const std::optional<Option> owner = ownerOf(one);
    const bool optimises = owner == Option::kOptimize || isOneOf(one.name, "-dopt --dopt") ||
                           (one.tool == Tool::kDeviceTool && one.name.starts_with("-O")) ||
                           one.name == "--opt-level";
    if (one.shown() == "-Ofast" && optimisation == Optimisation::kOff)
      return Strings{"-ffast-math"};
    // Debug information rules out ptxas's own optimisation in any case.
    if (optimises && (optimisation == Optimisation::kOff || owner != Option::kOptimize))
      return Strings();
    if (isRelocatableHip && owner == Option::kRdc) return Strings();
    return isNvcc && owner == Option::kArch ? std::optional(asPtxOnly(one)) : std::nullopt;
  }));
  words.emplace_back("-w");
  if (isNvcc) {
    extend(words, nvccDescribingOptions(command, completeTypes(command.facts)));
    return words;
  }
  extend(words, completeTypes(command.facts));
  words.emplace_back("-save-temps=obj");
  if (optimisation == Optimisation::kOff) words.emplace_back("-O0");  // hipcc's default is -O3.
  if (command.backend == Backend::kClangCuda) words.emplace_back("--cuda-noopt-device-debug");
  // Relocatable code would stay bitcode. As plain code it lacks the symbols of other units.
  if (isRelocatableHip) extend(words, {"-D__CLANG_RDC__", "-Xoffload-linker", "--noinhibit-exec"});
  return words;
}

std::vector<KeptPass> keptPasses(const CompileCommand& command, const std::string& scratch,
                                 const std::string& output) {
  const bool isNvccCuda = command.backend == Backend::kNvcc && command.language == Language::kCuda;
  std::vector<KeptPass> passes =
      isNvccCuda ? nvccKeptPasses(scratch, output) : passesBeside(output);
  const auto isWhole = [](const KeptPass& pass) {
    return statusOf(pass.text).isFile() && statusOf(pass.object).isFile();
  };
  if (!std::ranges::all_of(passes, isWhole) ||
      (command.language == Language::kCuda && passes.size() < 2))
    throw Error(strf("{} did not keep the files of each pass", fileName(command.words[0])));
  return passes;
}

}  // namespace kflags
