#include "kflags/emit/files.h"

#include <map>

#include "kflags/emit/image_header.h"
#include "kflags/emit/runtime_header.h"
#include "kflags/support/platform.h"

namespace kflags {
namespace {

// A compiler that gets one of these shows it in its error, so each says how to go on.
constexpr std::string_view kFolderFault =
    "OpenCL_takes_no_include_folder_with_a_space_or_quote_so_generate_with_relative_to_or_move_"
    "include_dirs_to_the_targets";
constexpr const char* kFileRulesFault =
    "-kflags-error-this-file-lacks-the-rules-for-single-files-so-generate-with--file=SOURCE-or"
    "--omit=file_rules";
constexpr const char* kFmadFault =
    "-kflags-error-only-the-preamble-turns-fmad-off-so-use-the-JIT-header-or-put-the-FP_CONTRACT-"
    "pragma-in-the-kernel-and-generate-with--omit=fmad";

struct Spelt {
  FlagsOrFault options;  // Only a run-time compiler's are kept, for the JIT header.
  std::string file;
};

Spelt withFile(Backend backend, FlagsOrFault options) {
  std::string file = dialectOf(backend).optionsFile(options.flags);
  return {std::move(options), std::move(file)};
}

Spelt speltFor(const Definitions& definitions, Backend backend, CompileSettings settings,
               const std::string& folder, bool isNeeded) {
  // A keyword is no error until OpenCL is used.
  for (const Switch& spec : definitions.variant.manifest->switches) {
    if (backend != Backend::kOpencl || !openclKeywordClash(spec)) continue;
    return withFile(backend, {{strf("-kflags-error-{}-is-an-OpenCL-keyword", spec.name)},
                              strf("the_switch_{}_is_an_OpenCL_keyword_so_set_its_macro_or_its_jit",
                                   camelCase(spec.name))});
  }
  if (backend == Backend::kOpencl && !Problems().attempt([&] { refuseOpenclFolders(settings); }) &&
      Problems().attempt([&] { static_cast<void>(dialectOf(backend).options(settings)); })) {
    const std::string fault(kFolderFault);
    return withFile(backend, {{"-kflags-error-" + fault}, "kflags_error_" + fault});
  }
  if (backend != Backend::kHost) settings.language = Language::kCuda;
  try {
    if (isJit(backend))
      return withFile(backend, {selfContainedFlags(definitions, backend, settings), ""});
    return {{}, optionsFileWithHeader(definitions, backend, settings, folder)};
  } catch (const Error& failure) {
    if (isNeeded) throw;
    const std::string fault = withWordChars(failure.what());
    return withFile(backend, {{"-kflags-error-" + fault}, "kflags_error_" + fault});
  }
}

}  // namespace

std::optional<Diagnostic> absolutePathWarning(const Definitions& definitions,
                                              const CompileSettings& settings,
                                              const std::string& folder) {
  if (!kWindows || !settings.site.relativeTo.empty()) return std::nullopt;
  try {
    speltFor(definitions, Backend::kNvcc, settings, folder, true);
    return std::nullopt;
  } catch (const Error& failure) {
    Site site = settings.site;
    site.relativeTo = site.manifestFolder;
    if (!speltFor(definitions, Backend::kNvcc, {settings.options, site}, folder, false)
             .options.fault.empty())
      return std::nullopt;
    return Diagnostic({}, strf("nvcc.rsp is of no use: {}", failure.what()),
                      "make the paths relative with --relative-to", Severity::kWarning);
  }
}

NamedTexts emitFiles(const Definitions& definitions, const CompileSettings& settings,
                     const std::string& folder, std::span<const Backend> needed,
                     std::span<const Backend> lackingFileRules) {
  NamedTexts files;
  const auto take = [&](std::string name, std::string text) {
    files.emplace_back(std::move(name), std::move(text));
  };
  const Manifest& manifest = *definitions.variant.manifest;
  std::map<Backend, Spelt> spelt;
  for (const Backend backend : backendsOf(settings.options)) {
    const BackendFacts& facts = factsOf(backend);
    // Of the compilers of `.cu` files, only the chosen one has to take the options.
    const bool isNeeded = contains(needed, backend) &&
                          (facts.driver == nullptr || backend == gpuBackend(settings.options));
    if (facts.optionsFile.empty()) continue;
    Spelt& own = spelt[backend] = speltFor(definitions, backend, settings, folder, isNeeded);
    // Only the options file gets these errors. The JIT header is for sources that have no names,
    // which no rule can match, and it has the preamble.
    if (contains(lackingFileRules, backend)) {
      own.file = dialectOf(backend).optionsFile({kFileRulesFault});
    } else if (needsPreamble(backend, settings.options)) {
      own.file = dialectOf(backend).optionsFile({kFmadFault});
    }
  }
  {
    std::string literals = literalPart(definitions);
    const std::string preamble = jitPreamble(literals, settings.options);
    take(configHeaderName(manifest), configHeader(definitions, std::move(literals)));
    std::map<Backend, FlagsOrFault> options;
    for (auto& [backend, own] : spelt) {
      if (isJit(backend)) options[backend] = std::move(own.options);
    }
    take(jitHeaderName(manifest), jitHeader(definitions, preamble, options));
  }
  take(imageHeaderName(manifest), imageHeader(definitions));
  take(runtimeHeaderName(manifest), runtimeHeader(definitions, settings));
  for (const auto& [backend, own] : spelt)
    take(std::string(factsOf(backend).optionsFile), own.file);
  take("resolved.json", resolvedJson(definitions, settings.options));
  return files;
}

}  // namespace kflags
