// Option lists, and the files that hold them.
#include "headers.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

const Switch* findOpenclKeyword(const Manifest& manifest) {
  for (const Switch& spec : manifest.switches) {
    if (openclKeywordClash(spec)) return &spec;
  }
  return nullptr;
}

}  // namespace

Strings selfContainedFlags(const Definitions& definitions, Backend backend,
                           const CompileSettings& settings) {
  if (backend == Backend::kOpencl) {
    for (const Switch& spec : definitions.variant.manifest->switches) {
      if (const auto clash = openclKeywordClash(spec)) throw Error(*clash);
    }
  }
  const Dialect& dialect = dialectOf(backend);
  Strings args = dialect.options(settings);
  extend(args, dialect.defines(definitions.forBackend(backend, Definitions::Which::kAll)));
  return args;
}

Strings earlyFlags(const Definitions& definitions, Backend backend) {
  return dialectOf(backend).defines(definitions.forBackend(backend, Definitions::Which::kEarly));
}

Strings includeFlags(const Manifest& manifest, Backend backend, const std::string& folder) {
  Strings args = dialectOf(backend).includeFolder(folder);
  extend(args, dialectOf(backend).forceInclude(joinPath(folder, configHeaderName(manifest))));
  return args;
}

Strings flagsWithHeader(const Definitions& definitions, Backend backend,
                        const CompileSettings& settings, const std::string& folder) {
  Strings args = dialectOf(backend).options(settings);
  extend(args, earlyFlags(definitions, backend));
  extend(args, includeFlags(*definitions.variant.manifest, backend, settings.site.ownPath(folder)));
  return args;
}

void emitFiles(const Definitions& definitions, const CompileSettings& settings,
               const std::string& folder,
               const std::function<void(const std::string& name, const std::string& text)>& take) {
  // All that can fail comes before the first file, so that the files never disagree.
  const Manifest& manifest = *definitions.variant.manifest;
  const CompileSettings device{settings.options, settings.site, Language::kCuda, settings.product};
  const Strings nvcc = flagsWithHeader(definitions, Backend::kNvcc, device, folder);
  const Strings host = flagsWithHeader(definitions, Backend::kHost, settings, folder);
  const Strings nvrtc = selfContainedFlags(definitions, Backend::kNvrtc, device);
  // A keyword is no error until OpenCL is used. Then the driver refuses this option, and shows it.
  const Switch* keyword = findOpenclKeyword(manifest);
  const std::string opencl =
      keyword != nullptr ? strf("-kflags-error-{}-is-an-OpenCL-keyword", keyword->name)
                         : join(selfContainedFlags(definitions, Backend::kOpencl, device), " ");
  std::string header = portablePart(definitions);
  const size_t preambleSize = header.size();
  appendHostPart(header, definitions);

  take(configHeaderName(manifest), header);
  take(jitHeaderName(manifest),
       jitHeader(manifest, {std::string_view(header).substr(0, preambleSize), nvrtc, opencl,
                            keyword, settings.options.text(Option::kFmad) != "false"}));
  std::string().swap(header);  // Its memory can hold resolved.json.
  take("nvcc.rsp", responseFile(nvcc));
  take("host.rsp", responseFile(host));
  take("nvrtc.txt", join(nvrtc, "\n") + "\n");
  take("opencl.txt", opencl);
  take("resolved.json", resolvedJson(definitions, settings.options));
}

}  // namespace kflags
