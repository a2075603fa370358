#include "kflags/emit/files.h"

#include <map>

#include "kflags/support/platform.h"

namespace kflags {
namespace {

FlagsOrFault flagsFor(const Definitions& definitions, Backend backend, CompileSettings settings,
                      const std::string& folder, bool isNeeded) {
  // A keyword is no error until OpenCL is used.
  for (const Switch& spec : definitions.variant.manifest->switches) {
    if (backend != Backend::kOpencl || !openclKeywordClash(spec)) continue;
    return {{strf("-kflags-error-{}-is-an-OpenCL-keyword", spec.name)},
            strf("the_switch_{}_is_an_OpenCL_keyword_so_set_its_macro_or_its_jit",
                 camelCase(spec.name))};
  }
  if (backend != Backend::kHost) settings.language = Language::kCuda;
  try {
    if (isJit(backend)) return {selfContainedFlags(definitions, backend, settings), ""};
    settings.isForFile = true;
    Strings flags = flagsWithHeader(definitions, backend, settings, folder);
    static_cast<void>(dialectOf(backend).optionsFile(flags));
    return {std::move(flags), ""};
  } catch (const Error& failure) {
    if (isNeeded) throw;
    const std::string fault = withWordChars(failure.what());
    return {{"-kflags-error-" + fault}, "kflags_error_" + fault};
  }
}

}  // namespace

std::optional<Diagnostic> absolutePathWarning(const Definitions& definitions,
                                              const CompileSettings& settings,
                                              const std::string& folder) {
  if (!kWindows || !settings.site.relativeTo.empty()) return std::nullopt;
  try {
    flagsFor(definitions, Backend::kNvcc, settings, folder, true);
    return std::nullopt;
  } catch (const Error& failure) {
    Site site = settings.site;
    site.relativeTo = site.manifestFolder;
    if (!flagsFor(definitions, Backend::kNvcc, {settings.options, site}, folder, false)
             .fault.empty())
      return std::nullopt;
    return Diagnostic({}, strf("nvcc.rsp is of no use: {}", failure.what()),
                      "make the paths relative with --relative-to", Severity::kWarning);
  }
}

void emitFiles(const Definitions& definitions, const CompileSettings& settings,
               const std::string& folder, std::span<const Backend> needed,
               const std::function<void(const std::string& name, const std::string& text)>& take) {
  // All that can fail comes before the first file, so that the files never disagree.
  const Manifest& manifest = *definitions.variant.manifest;
  std::map<Backend, FlagsOrFault> flags;
  for (const Backend backend : kBackends) {
    if (!factsOf(backend).optionsFile.empty())
      flags[backend] = flagsFor(definitions, backend, settings, folder, contains(needed, backend));
  }
  {
    std::string header = portablePart(definitions);
    const std::string preamble = jitPreamble(header, settings.options);
    appendHostPart(header, definitions);
    take(configHeaderName(manifest), header);
    std::string().swap(header);  // The next file can have its memory.
    take(jitHeaderName(manifest),
         jitHeader(definitions, preamble, flags[Backend::kNvrtc], flags[Backend::kOpencl]));
  }
  for (const auto& [backend, own] : flags)
    take(std::string(factsOf(backend).optionsFile), dialectOf(backend).optionsFile(own.flags));
  take("resolved.json", resolvedJson(definitions, settings.options));
}

}  // namespace kflags
