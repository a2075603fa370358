// Takes the commands of a build's entries apart, into units and other commands. It sees through
// launchers, nvcc_wrapper, options files, and chains with `cd`, `&&` and redirections. It skips the
// commands that a compiler has started itself, which a recorder such as bear also lists.
#include "database.h"
#include "kflags/resolve/variant.h"

namespace kflags {
namespace {

// By the innermost of the folders that CMake and Meson make for each target.
std::string targetOf(const std::string& object) {
  std::string target;
  for (const std::string_view part : split(parentOf(object), '/')) {
    for (const std::string_view mark : {".dir", ".p"}) {
      if (part.ends_with(mark)) target = part.substr(0, part.size() - mark.size());
    }
  }
  return target;
}

std::optional<Language> languageOptionOfCl(const Argument& argument) {
  if (argument.tool != Tool::kMsvc || !isOneOf(argument.name, "/TP -TP /TC -TC"))
    return std::nullopt;
  return argument.name.ends_with('P') ? Language::kCxx : Language::kC;
}

// Wherever they stand, the macros and folders of -Xcompiler reach the preprocessor before the plain
// ones, and those of -Wp after them.
std::vector<Argument> inPreprocessorsOrder(std::vector<Argument> arguments) {
  std::ranges::stable_sort(arguments, {}, [](const Argument& one) {
    const bool isForPreprocessor = one.role() == Role::kDefine || one.role() == Role::kUndefine ||
                                   one.role() == Role::kIncludeFolder;
    if (!isForPreprocessor || one.carriers.empty()) return 0;
    return isOneOf(one.carriers.back(), "-Xcompiler --compiler-options") ? -1 : 1;
  });
  return arguments;
}

void addArgument(const Argument& argument, DatabaseUnit& unit) {
  const auto addPaths = [&](Strings& list) {
    for (const std::string& value : argument.values) addOnce(list, pathFrom(unit.folder, value));
  };
  if (const std::optional<Language> language = languageOptionOfCl(argument)) {
    if (!unit.isCuda()) unit.language = *language;
    return;
  }
  if (argument.isForOnePass()) return;  // It stays in the argument that carries it.
  for (const std::string& name : impliedMacrosOf(argument)) unit.impliedMacros.insert(name);
  switch (argument.role()) {
    case Role::kDefine:
      for (const MacroOption& macro : macrosOf(argument)) {
        unit.macros[macro.name] = macro;
        unit.undefined.erase(macro.name);
      }
      return;
    case Role::kUndefine:
      for (const std::string& name : macroNamesOf(argument)) {
        (unit.macros.erase(name) == 0 ? unit.undefined : unit.withdrawn).insert(name);
      }
      return;
    case Role::kIncludeFolder: addPaths(unit.includeFolders); break;
    case Role::kSystemFolder: addPaths(unit.systemFolders); break;
    case Role::kForcedMacros:
    case Role::kForcedHeader: addPaths(unit.forcedIncludes); break;
    case Role::kStandard: unit.standard = standardOf(argument); break;
    case Role::kOutput: unit.output = pathFrom(unit.folder, argument.value); return;
    case Role::kProduct: unit.product = productOf(argument).value_or(unit.product); [[fallthrough]];
    case Role::kMode: unit.links = false; return;
    case Role::kLanguage:
      if (argument.value.starts_with("cu") || argument.value == "hip")
        unit.language = Language::kCuda;
      if (argument.value == "c++") unit.language = Language::kCxx;
      if (argument.value == "c") unit.language = Language::kC;
      return;
    case Role::kDependencies:
    case Role::kForwardsUnknown:
    case Role::kResponseFile:
    case Role::kToHost:
    case Role::kToPreprocessor: return;
    default: break;
  }
  if (isDeviceCompileOption(argument)) unit.links = false;
  // What goes on to a further tool stays in the argument that carries it.
  const bool isCarried =
      argument.tool > Tool::kPreprocessor || contains(argument.carriers, "-Xclang");
  const bool isSource = argument.role() == Role::kInput && languageOf(Options(), argument.value);
  const bool isOwnSource =
      argument.role() == Role::kInput && pathFrom(unit.folder, argument.value) == unit.path;
  if (!isCarried && !isSource && !isOwnSource) unit.others.push_back(argument);
}

class EntryReader {
 public:
  EntryReader(const FileReader& reader, Console& console) : reader_(reader), console_(console) {}

  DatabaseEntries read(const std::vector<BuildEntry>& entries) {
    for (const BuildEntry& entry : entries) readEntry(entry);
    return std::move(found_);
  }

 private:
  void readEntry(const BuildEntry& entry) {
    const auto& [where, folder, file, chain, output, target, item] = entry;
    const bool isSource = languageOf(Options(), file).has_value();
    if (chain.empty() && isSource) throw Error(where, "this entry has an empty command");

    bool isFound = false;
    for (const ForeignCommand& command : chain) {
      DatabaseUnit unit;
      unit.where = where;
      unit.file = file;
      unit.path = pathFrom(folder, file);
      unit.folder = pathFrom(folder, command.folder.empty() ? "." : command.folder);
      if (!output.empty()) unit.output = pathFrom(folder, output);
      unit.target = target;
      unit.item = item;
      if (command.isChild()) {
        omit(where, command.compiler, "another compiler started it");
      } else if (!isFound && (chain.size() == 1 || command.isCompiler()) &&
                 readCommand(command, unit)) {
        isFound = true;
        if (unit.links) found_.others.push_back({command, unit.folder, where});
        add(std::move(unit));
      } else {
        found_.others.push_back({command, unit.folder, where});
        if (isSource && chain.size() > 1)
          omit(where, command.compiler + " in a chain", "it compiles nothing more");
      }
    }
    constexpr std::array kLinked = {"", ".o", ".obj", ".a", ".lib", ".so"};
    if (!isFound && !isSource && !contains(kLinked, extensionOf(file)) && !chain.empty())
      omit(where, strf("each {} file", extensionOf(file)), "kflags compiles only C, C++ and CUDA");
  }

  // False if it compiles no C, C++ or CUDA.
  bool readCommand(const ForeignCommand& command, DatabaseUnit& unit) {
    const auto readFromFolder = [&](const std::string& name) {
      return reader_(pathFrom(unit.folder, name));
    };
    const std::vector<Argument> arguments = command.parse(readFromFolder, unit.file).arguments;
    const std::optional<Language> usual = languageOf(Options(), unit.path);
    const Strings stated = valuesOf(arguments, Role::kLanguage);
    const bool isStated =
        !stated.empty() && contains(std::array{"c", "c++", "cu", "cuda", "hip"}, stated.back());
    if (!stated.empty() && stated.back().ends_with("-header")) {
      found_.omissions.push_back({unit.where, "a precompiled header", "its text is read instead"});
      return false;
    }
    const bool isStatedToCl = std::ranges::any_of(arguments, [](const Argument& one) {
      return one.carriers.empty() && languageOptionOfCl(one).has_value();
    });
    if ((!usual && !isStated && !isStatedToCl) || std::ranges::any_of(arguments, makesNoCode))
      return false;
    unit.language =
        isStatedToCl ? Language::kCxx : command.languageOf(usual.value_or(Language::kCxx));
    unit.compiler = command.compiler;
    unit.before = command.before;
    unit.words = command.words;
    unit.isOnWindows = command.isOnWindows;
    unit.isWrapped = command.isWrapper();
    for (const Argument& argument : inPreprocessorsOrder(arguments)) {
      addArgument(argument, unit);
      // CMake writes its module maps only when it builds.
      if (!argument.isUnreadFile() || argument.value.ends_with(".modmap")) continue;
      warnOfOptionsFile(unit.where, pathFrom(unit.folder, argument.value));
    }
    const std::string_view name = fileName(unit.path);
    unit.backend = command.backendFor(unit.language, isStated ? stated.back() : extensionOf(name));
    if (unit.output.empty())
      unit.output = joinPath(unit.folder,
                             unit.links ? "a.out" : strf("{}.o", name.substr(0, name.rfind('.'))));
    if (unit.target.empty()) unit.target = targetOf(unit.output);
    return true;
  }

  void warnOfOptionsFile(Location where, const std::string& path) {
    if (!unreadFiles_.insert(path).second) return;
    console_.report(
        {where, strf("cannot read the options in {}, so the result may be wrong", path),
         statusOf(path).exists()
             ? "it must be a file of UTF-8 or UTF-16 text"
             : "that file does not exist; if the build writes it, build the project first",
         Severity::kWarning});
  }

  // A recorder sees a wrapper's command, and then that of the compiler behind it.
  void add(DatabaseUnit unit) {
    const auto [entry, added] = places_.try_emplace({unit.path, unit.output}, found_.units.size());
    if (added) return found_.units.push_back(std::move(unit));
    DatabaseUnit& earlier = found_.units[entry->second];
    if (earlier.isWrapped == unit.isWrapped) return found_.units.push_back(std::move(unit));
    if (unit.isWrapped) std::swap(earlier, unit);
    found_.omissions.push_back({unit.where, unit.compiler, "another compiler started it"});
  }

  void omit(Location where, std::string what, const char* why) {
    found_.omissions.push_back({where, std::move(what), why});
  }

  const FileReader& reader_;
  Console& console_;
  DatabaseEntries found_;
  std::map<std::pair<std::string, std::string>, size_t> places_;
  std::set<std::string> unreadFiles_;
};

}  // namespace

bool makesNoCode(const Argument& argument) {
  constexpr std::array kModes = {"-E",
                                 "--preprocess",
                                 "-fsyntax-only",
                                 "-M",
                                 "-MM",
                                 "--generate-dependencies",
                                 "--generate-nonsystem-dependencies"};
  return argument.carriers.empty() && contains(kModes, argument.name);
}

DatabaseEntries readEntries(const std::vector<BuildEntry>& entries, const FileReader& reader,
                            Console& console) {
  return EntryReader(reader, console).read(entries);
}

}  // namespace kflags
