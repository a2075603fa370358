// The files that kflags.targets reads. Their names are fixed, so that its XML can be constant.
#include "handover.h"
#include "kflags/emit/image_header.h"
#include "kflags/support/files.h"
#include "kflags/support/glob.h"
#include "kflags/support/json.h"

namespace kflags {
namespace {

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

bool includesByPattern(const Document& document) {
  const Json root = parseJson(document);
  const Json* patterns = root.find("include");
  const auto isPattern = [](const Json& one) { return hasWildcard(one.text); };
  return patterns != nullptr &&
         (isPattern(*patterns) || std::ranges::any_of(patterns->items, isPattern));
}

// For the IDE's up-to-date check. That sees neither a variable nor a new site file, but a file that
// is missing makes it run MSBuild every time.
Strings watchedFiles(const Manifest& manifest, const std::string& folder) {
  Strings files = includedFiles(manifest);
  if (!variablesReadBy(manifest).empty() || includesByPattern(*manifest.document) ||
      std::ranges::any_of(manifest.included,
                          [](const auto& document) { return includesByPattern(*document); }))
    files.push_back(joinPath(folder, "never-up-to-date"));
  return files;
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
                       const std::string& folder, const MsbuildRequest& request) {
  const Manifest& manifest = *definitions.variant.manifest;
  const Strings& owned = request.owned;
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
  const std::string nvcc =
      optionsFileWithHeader(definitions, Backend::kNvcc, {options, settings.site, Language::kCuda},
                            folder, kMsbuildForcedHeader);
  options[Option::kStd].clear();
  const std::string cl = windowsJoin(dialectOf(Backend::kMsvc).options({options, settings.site}));

  // An object from the launcher needs the object of the guard, so all are compiled again when the
  // launcher comes or goes.
  const auto including = [&](const std::string& header) {
    return strf("/* Generated by kflags{}. */\n#include \"{}\"\n",
                request.hasLauncher ? ", for its launcher" : "", header);
  };
  return {{{"msbuild-nvcc.rsp", nvcc},
           {"msbuild-cl.txt", withoutSemicolon(cl, "MSBuild") + "\n"},
           {"msbuild-included.txt", join(watchedFiles(manifest, folder), "\n")},
           {kMsbuildImageHeader, including(imageHeaderName(manifest))},
           {kMsbuildForcedHeader, including(configHeaderName(manifest))}},
          {}};
}

}  // namespace kflags
