#include "kflags/emit/flags.h"

#include "kflags/emit/config_header.h"
#include "kflags/support/files.h"

namespace kflags {

HeaderOrder orderedOptions(Backend backend, const CompileSettings& settings) {
  Strings options = dialectOf(backend).options(settings);
  if (!hasRawArguments(settings.options)) return {std::move(options), {}};
  return separateForcedHeaders(parseCommand(factsOf(backend).tool, std::move(options),
                                            {{}, kWindows ? Tool::kMsvc : Tool::kGcc}));
}

Strings earlyFlags(const Definitions& definitions, Backend backend, const HeaderOrder& order) {
  using Which = Definitions::Which;
  return dialectOf(backend).defines(
      definitions.forBackend(backend, order.readsMacrosFirst ? Which::kAll : Which::kEarly));
}

void refuseOpenclKeywords(const Manifest& manifest) {
  for (const Switch& spec : manifest.switches) {
    if (const auto clash = openclKeywordClash(spec)) throw Error(*clash);
  }
}

void refuseOpenclFolders(const CompileSettings& settings) {
  const std::string_view key = specOf(Option::kIncludeDirs).key;
  const Strings omitted = dialectOf(Backend::kOpencl).omitted(settings);
  for (const OptionItem& folder : settings.options[Option::kIncludeDirs]) {
    const std::string path = settings.site.path(folder);
    if (!contains(omitted, joined(key, ' ', path))) continue;
    throw Error(folder.where,
                strf("OpenCL cannot take the include folder {}, as it has a space or quote", path),
                "make the path relative with --relative-to, go without the folders with --option "
                "include_dirs=null, or state them in the targets that need them");
  }
}

Strings selfContainedFlags(const Definitions& definitions, Backend backend,
                           const CompileSettings& settings) {
  if (backend == Backend::kOpencl) refuseOpenclKeywords(*definitions.variant.manifest);
  for (const Definition& one : definitions.aheadOfTime().switches) {
    if (isJit(backend) || !one.readsMemory) continue;
    throw Error(one.setting->boundWhere,
                strf("{} is a run-time switch, so no -D can stand for it", one.spec->name),
                strf("use the generated header, or --bind {}=compile", one.spec->name));
  }
  const Dialect& dialect = dialectOf(backend);
  Strings args = dialect.options(settings);
  extend(args, dialect.defines(definitions.forBackend(backend, Definitions::Which::kAll)));
  return args;
}

Strings flagsWithHeader(const Definitions& definitions, Backend backend,
                        const CompileSettings& settings, const std::string& folder,
                        std::string forced) {
  const Dialect& dialect = dialectOf(backend);
  const std::string place = settings.site.ownPath(folder);
  if (forced.empty()) {
    forced = dialect.forcedName(joinPath(place, configHeaderName(*definitions.variant.manifest)),
                                settings.site.relativeTo);
  }
  const Strings header = dialect.forceInclude(forced);
  const HeaderOrder order = orderedOptions(backend, settings);
  Strings args = order.options;
  extend(args, earlyFlags(definitions, backend, order));
  extend(args, dialect.includeFolder(place));
  args.insert(order.hasUnreadFile ? args.begin() : args.end(), header.begin(), header.end());
  extend(args, dialect.forceIncludes(order.forcedHeaders));
  return args;
}

std::string optionsFileWithHeader(const Definitions& definitions, Backend backend,
                                  CompileSettings settings, const std::string& folder,
                                  std::string forced) {
  settings.isForFile = true;
  return dialectOf(backend).optionsFile(
      flagsWithHeader(definitions, backend, settings, folder, std::move(forced)));
}

}  // namespace kflags
