#include "kflags/cache/compile_setup.h"

#include "kflags/support/glob.h"

namespace kflags {
namespace {

// Whether some file is read before the config header, whatever the order of kflags's own options.
bool readsFileFirst(const CompileCommand& command) {
  const auto isFirst = [](const Argument& one) {
    return one.role() == Role::kForcedMacros || one.isUnreadFile();
  };
  return std::ranges::any_of(command.allArguments(), isFirst) ||
         !valuesOf(command.hiddenArguments, Role::kForcedHeader).empty();
}

bool holdsToolkitHeaders(const std::string& folder) {
  const std::string_view top = fileName(folder) == "cccl" ? parentOf(folder) : folder;
  return isAbsolute(top) && (statusOf(joinPath(top, "crt/host_config.h")).isFile() ||
                             statusOf(joinPath(top, "hip/hip_version.h")).isFile());
}

std::string directivesFor(const std::vector<MacroDefinition>& macros) {
  std::string lines;
  for (const MacroDefinition& macro : macros)
    append(lines, "#define ", macro.name, ' ', macro.body, '\n');
  return lines;
}

}  // namespace

CompileSetup::CompileSetup(CompileCommand compiler, const SwitchSet& switchSet,
                           const std::vector<MacroDefinition>& fixedMacros, FileTable& files)
    : command(std::move(compiler)),
      switches(switchSet),
      limits(command.parsed.arguments, command.hiddenArguments, files),
      switchOptions(command.given
                        ? Strings()
                        : dialectOf(command.backend)
                              .defines(readsFileFirst(command) ? switches.all : switches.early)),
      fixedOptions(dialectOf(command.backend).defines(fixedMacros)),
      definitionScan(scanDefinitions(command.facts.macros)),
      fixedMacros_(fixedMacros),
      isOldDialect_(command.isOldDialect()) {
  // A compiler in a library has no step that only preprocesses.
  limits.textDecides = limits.textDecides && command.library == nullptr;
  limits.directivesDecide =
      limits.directivesDecide && !readsFileFirst(command) && !isInDoubt(definitionScan.doubt);
  findSearchFolders();
  if (contains(searchFolders, "-")) limits.directivesDecide = false;  // -I- changes the search.
  for (const std::string& folder : searchFolders) files.pin(folder);
  files.pin(switches.folder);
  describe(files);
  key = description.key();
}

void CompileSetup::findSearchFolders() {
  const std::vector<Argument> arguments = command.allArguments();
  Strings named = valuesOf(arguments, Role::kIncludeFolder);
  extend(named, valuesOf(command.parsed.arguments, Role::kSystemFolder));
  for (const std::string& variable : command.environment) {
    for (const std::string_view path :
         split(std::string_view(variable).substr(variable.find('=') + 1), kPathListSeparator))
      named.emplace_back(path);
  }
  for (std::string& path : named) path = tidyPattern(path);

  for (const std::string& folder : command.facts.searchFolders) {
    // GCC reports a system header by its real path where that is shorter.
    const std::string tidy = tidyPattern(folder);
    const std::string real = isAbsolute(tidy) ? realPath(tidy) : tidy;
    const bool ofToolkit = command.toolkit != nullptr
                               ? contains(command.toolkit->includeFolders, real)
                               : contains(named, tidy) && holdsToolkitHeaders(real);
    const bool ofToolchain = isAbsolute(tidy) && (ofToolkit || !contains(named, tidy));
    for (const std::string& spelling : {tidy, real}) {
      if (contains(searchFolders, spelling)) continue;
      searchFolders.push_back(spelling);
      owners_.emplace_back(spelling, ofToolchain ? Owner::kToolchain : Owner::kProject);
    }
  }
  std::sort(searchFolders.begin(), searchFolders.end());
  std::sort(owners_.begin(), owners_.end(),
            [](const auto& a, const auto& b) { return a.first.size() > b.first.size(); });
}

void CompileSetup::describe(FileTable& files) {
  const auto contentOf = [&](const std::string& path) {
    const Digest digest = files.digest(path);
    const FileStatus status = files.status(path);
    if (digest == Digest() && (status.isFile() || !status.isKnown()))
      limits.forbid(path + " could not be read");
    if (status.isFile()) describedFiles.push_back(path);
    return digest;
  };
  std::string programs;
  for (const std::string& program : command.facts.programs) encodeTo(programs, contentOf(program));
  description.addDigest("the compiler", hashOf(programs));
  description.addWords("options", command.words);
  description.addWords("environment", command.environment);
  for (const std::string& file : limits.namedFiles) description.addDigest(file, contentOf(file));
  description.addDigest("what the compiler makes of its options",
                        digestOf(command.facts.description, searchFolders,
                                 command.facts.driverWords, command.facts.predefined));
  description.addDigest("the kind of output",
                        digestOf(command.language, command.product, command.reportsFigures));
  description.addDigest("the manifest's name, namespace or guard",
                        digestOf(switches.header, switches.frame, fixedOptions));
  description.addDigest("the layout or the values of run-time switches", switches.storage);
  // cl.exe and NVRTC know headers by their full paths.
  const bool holdsFolder = limits.recordsFolder || kWindows || command.library != nullptr;
  description.addDigest(kFolderSubject, holdsFolder ? hashOf(command.folder) : Digest());
}

std::string CompileSetup::forcedName() const {
  return dialectOf(command.backend)
      .forcedName(joinPath(switches.folder, switches.header), command.folder);
}

void CompileSetup::refuseHiddenHeader(const std::string& source) const {
  if (command.given || forcedName() != switches.header) return;
  Strings folders = searchFolders;
  folders.emplace_back(parentOf(source));
  const FileStatus own =
      statusOf(joinPath(joinPath(command.folder, switches.folder), switches.header));
  for (const std::string& folder : folders) {
    const std::string path = joinPath(folder, switches.header);
    const FileStatus status = statusOf(joinPath(command.folder, path));
    if (!status.isFile() || status == own) continue;
    throw Error(strf("{} would be read in place of the config header", path),
                "rename it, or move the project to a path of ASCII letters, digits and spaces");
  }
}

Strings CompileSetup::start(Goal goal) const {
  if (command.given) {
    Strings args = command.given->wrapper;
    extend(args, command.given->start);
    return args;
  }
  const Dialect& dialect = dialectOf(command.backend);
  const auto placed = [&](const std::string& path) {
    return command.library != nullptr ? joinPath(command.folder, path) : path;
  };
  Strings args = command.start(goal);
  extend(args, switchOptions);
  extend(args, fixedOptions);
  extend(args, dialect.includeFolder(placed(switches.folder)));
  extend(args, dialect.forceInclude(placed(forcedName())));
  extend(args, dialect.forceIncludes(command.forcedHeaders()));
  return args;
}

Strings CompileSetup::plainCommand(const std::string& source, const std::string& output) const {
  Strings args = start(Goal::kCompile);
  if (command.driver != nullptr) {
    extend(args, command.driver->arguments(
                     command.completed({command.language, command.product, source, output})));
  }
  return args;
}

bool CompileSetup::isInDoubt(Doubt doubt) const {
  return doubt == Doubt::kAlways || (doubt == Doubt::kInOldDialects && isOldDialect_);
}

Detail CompileSetup::detail() const {
  const bool hidesLines = command.hidesLinesInObjects();
  if (limits.readsComments || (limits.recordsFolder && hidesLines)) return Detail::kBytes;
  return limits.recordsLines || hidesLines ? Detail::kPlaces : Detail::kTokens;
}

WalkSettings CompileSetup::walkSettings() const {
  WalkSettings settings{.sureMacros = command.facts.predefined,
                        .unsureMacros = "",
                        .unsurePrefixes = command.unsureMacroPrefixes(),
                        .earlyMacros = directivesFor(switches.early) + directivesFor(fixedMacros_),
                        .header = switches.headerText,
                        .forcedHeaders = command.forcedHeaders(),
                        .detail = detail(),
                        .warnsOfUndefined = limits.warnsOfUndefined,
                        .hasBuiltInHeaders = command.library != nullptr};
  Strings unsure = settings.sureMacros.empty() ? command.facts.macros : Strings();
  for (const std::string& word : command.facts.plannedWords) {
    if (word.starts_with("-D")) unsure.push_back(word.substr(2));
  }
  settings.unsureMacros = definitionLines(unsure);
  return settings;
}

const Walker* CompileSetup::walker() const {
  if (!limits.directivesDecide || limits.isForbidden) return nullptr;
  std::call_once(walkerOnce_, [&] { walker_.emplace(walkSettings(), switches.symbols); });
  return walker_ ? &*walker_ : nullptr;
}

Owner CompileSetup::ownerOf(const std::string& file) const {
  for (const auto& [folder, owner] : owners_) {
    if (pathWithin(file, folder)) return owner;
  }
  return Owner::kProject;
}

}  // namespace kflags
