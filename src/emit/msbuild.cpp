// The files that kflags.targets reads. Their names are fixed, so that its XML can be constant.
#include "dependency_scan.h"
#include "handover.h"
#include "kflags/emit/image_header.h"
#include "kflags/support/platform.h"
#include "kflags/support/record.h"

namespace kflags {
namespace {

// It goes by this bare name, which no source's folder has, as nvcc.exe cannot take every path.
constexpr const char* kForcedHeader = "msbuild-forced.h";

// The value of the project's property that says what the manifest does; empty if that is silent.
std::string projectValue(const Options& options, Option option) {
  std::string text(options.text(option));
  if (text.empty()) return "";
  if (option == Option::kStd)
    return "stdcpp" + (text == "23" ? "latest" : text == "11" ? "14" : text);
  if (option == Option::kCudart) return toUpper(text[0]) + text.substr(1);
  if (option != Option::kArch) return text;
  Strings pairs;
  for (const OptionItem& item : options[option]) {
    const Arch arch = Arch::parse(item.text).value_or(Arch{});
    pairs.push_back(arch.number.empty() ? item.text
                                        : strf("compute_{0},{1}_{0}", arch.number,
                                               options.isOn(Option::kDeviceLto) ? "lto"
                                               : arch.machineCode               ? "sm"
                                                                                : "compute"));
  }
  return join(pairs, ";");
}

Strings elementsOf(std::string_view list) {
  Strings elements;
  for (const std::string_view element : split(list, ';')) {
    if (!trim(element).empty()) elements.push_back(lowered(trim(element)));
  }
  sortUnique(elements);
  return elements;
}

// Visual Studio passes these whatever the project says, and nvcc refuses some of them twice.
constexpr std::array<std::pair<Option, std::string_view>, 5> kOwned = {{
    {Option::kArch, "CodeGeneration"},
    {Option::kMaxRegisters, "MaxRegCount"},
    {Option::kRdc, "GenerateRelocatableDeviceCode"},
    {Option::kCudart, "CudaRuntime"},
    {Option::kStd, "LanguageStandard"},
}};

// `advice` makes the project agree with the manifest.
std::string orOmit(std::string_view advice, std::string_view key) {
  return strf("{}, or add {} to KFlagsOmit to go without it", advice, key);
}

// What a property means where the project does not set it.
std::string_view usedValue(Option option, std::string_view actual) {
  if (option == Option::kStd && (actual.empty() || actual == "Default")) return "stdcpp14";
  if (option == Option::kCudart && actual.empty()) return "Static";
  return option == Option::kRdc && actual.empty() ? "false" : actual;
}

void reportConflict(const Options& options, std::string_view pair, Problems& problems) {
  const std::string_view key = pair.substr(0, pair.find('='));
  const std::string_view actual = pair.substr(std::min(pair.size(), key.size() + 1));
  for (const auto& [option, property] : kOwned) {
    const std::string wanted = projectValue(options, option);
    if (specOf(option).key != key || wanted.empty() ||
        elementsOf(wanted) == elementsOf(usedValue(option, actual)))
      continue;
    problems.error(options[option][0].where,
                   strf("the project's {} is '{}', which would be used in place of this {}",
                        property, actual, key),
                   orOmit(strf("set {} to '{}'", property, wanted), key));
  }
}

// Each of the project's CUDA files has an architecture in `owned`.
void reportCudaOptions(const Options& options, const Strings& owned, Problems& problems) {
  const auto isArch = [](const std::string& pair) { return pair.starts_with("arch="); };
  const auto lacksLto = [&](const std::string& pair) { return isArch(pair) && !has(pair, "lto_"); };
  if (options.isOn(Option::kDeviceLto) && std::ranges::any_of(owned, lacksLto)) {
    problems.error(options[Option::kDeviceLto][0].where,
                   "under MSBuild, only the project can turn device_lto on",
                   orOmit("set CodeGeneration to compute_NN,lto_NN", "device_lto"));
  }
  if (gpuBackend(options) != Backend::kNvcc && std::ranges::any_of(owned, isArch)) {
    problems.error(options[Option::kGpuCompiler][0].where,
                   "under MSBuild, gpu_compiler does not apply, as the CUDA targets run nvcc",
                   orOmit("choose a configuration for nvcc", "gpu_compiler"));
  }
}

// For NVIDIA's scan, which reads no options file. One a line.
std::string scannedFolders(const CompileSettings& settings) {
  const std::vector<Argument> arguments =
      parseCommand(Tool::kNvcc, dialectOf(Backend::kNvcc).options(settings),
                   {{}, kWindows ? Tool::kMsvc : Tool::kGcc})
          .arguments;
  return join(valuesOf(arguments, Role::kIncludeFolder), "\n");
}

// Debug and Release each have their own, so only a static one in place of a DLL is a conflict.
void reportRuntime(const OptionItem& wanted, const Strings& owned, Problems& problems) {
  constexpr std::string_view kStart = "c_runtime=Multi";
  const bool wantsDll = has(wanted.text, "MD");
  for (const std::string& pair : owned) {
    if (!pair.starts_with(kStart) || pair.ends_with("DLL") == wantsDll) continue;
    const std::string actual = pair.substr(pair.find('=') + 1);
    problems.error(
        wanted.where,
        strf("the project's RuntimeLibrary is '{}', which would be used in place of this {}",
             actual, wanted.text),
        orOmit(strf("set RuntimeLibrary to '{}'",
                    wantsDll ? actual + "DLL" : replaceAll(actual, "DLL", "")),
               "c_runtime"));
  }
}

}  // namespace

Handover handToMsbuild(const Definitions& definitions, const CompileSettings& settings,
                       const std::string& folder, const Strings& owned) {
  Handover handover;
  Options options = statedOptions(settings.options);
  for (const OptionItem& item : options[Option::kArch]) Arch::of(item, settings.site);
  Problems problems;
  for (const std::string& pair : owned) reportConflict(options, pair, problems);
  reportCudaOptions(options, owned, problems);
  for (const Option option :
       {Option::kGpuCompiler, Option::kArch, Option::kMaxRegisters, Option::kRdc, Option::kCudart,
        Option::kDeviceLto, Option::kOptimize, Option::kDebug, Option::kCStd}) {
    options[option].clear();
  }
  if (const auto runtime = takeCRuntime(options, settings.site, true))
    reportRuntime(*runtime, owned, problems);
  problems.finish();

  // LanguageStandard does not reach nvcc.
  const DependencyScan scan(definitions, handover);
  const std::string folders = scannedFolders({options, settings.site, Language::kCuda});
  const std::string nvcc =
      dialectOf(Backend::kNvcc).optionsFile(scan.undoingOptions) +
      optionsFileWithHeader(definitions, Backend::kNvcc, {options, settings.site, Language::kCuda},
                            folder, kForcedHeader);
  options[Option::kStd].clear();
  const std::string cl = windowsJoin(dialectOf(Backend::kMsvc).options({options, settings.site}));

  const std::string fingerprint = fingerprintOf(definitions, encode(nvcc, cl));
  extend(handover.files,
         {
             {"msbuild-nvcc.rsp", nvcc},
             {"msbuild-cl.txt", withoutSemicolon(cl, "MSBuild") + "\n"},
             {"msbuild-defines.txt", strf("{}\n{}\n", fingerprint, join(scan.definitions, "\n"))},
             {"msbuild-include.txt", withoutSemicolon(folders, "MSBuild")},
             {"msbuild-included.txt", join(includedFiles(*definitions.variant.manifest), "\n")},
             {"msbuild-image.h", strf("/* Generated by kflags. */\n#include \"{}\"\n",
                                      imageHeaderName(*definitions.variant.manifest))},
             {kForcedHeader, strf("/* Generated by kflags. {} */\n#include \"{}\"\n", fingerprint,
                                  configHeaderName(*definitions.variant.manifest))},
         });
  return handover;
}

}  // namespace kflags
