#include "database.h"

#include "kflags/resolve/variant.h"
#include "kflags/support/files.h"
#include "kflags/support/json.h"
#include "kflags/toolchain/foreign_command.h"

namespace kflags {
namespace {

std::string slashed(std::string_view path) { return replaceAll(path, "\\", "/"); }

std::string targetOf(const std::string& object) {
  const std::string path = slashed(object);
  for (const std::string_view part : split(path, '/')) {
    for (const std::string_view mark : {".dir", ".p"}) {  // CMake's and Meson's.
      if (part.ends_with(mark)) return std::string(part.substr(0, part.size() - mark.size()));
    }
  }
  return "";
}

std::string pathFrom(const std::string& folder, std::string_view text) {
  return normalPath(joinPath(folder, slashed(replaceAll(text, "\"", ""))));
}

void addArgument(const Argument& argument, const std::string& folder, DatabaseUnit& unit) {
  const auto addPaths = [&](Strings& list) {
    for (const std::string& value : argument.values) addOnce(list, pathFrom(folder, value));
  };
  switch (argument.role()) {
    case Role::kDefine:
      for (const MacroOption& macro : macrosOf(argument)) unit.macros[macro.name] = macro;
      return;
    case Role::kUndefine:
      for (const std::string& name : macroNamesOf(argument)) unit.macros.erase(name);
      return;
    case Role::kIncludeFolder: return addPaths(unit.includeFolders);
    case Role::kSystemFolder: return addPaths(unit.systemFolders);
    case Role::kForcedHeader: return addPaths(unit.forcedIncludes);
    case Role::kStandard: unit.standard = standardOf(argument); return;
    case Role::kOutput: unit.target = targetOf(argument.value); return;
    case Role::kProduct: unit.product = productOf(argument).value_or(unit.product); return;
    case Role::kLanguage:
      if (argument.value.starts_with("cu")) unit.language = Language::kCuda;
      if (argument.value == "c++" && !isCudaCompiler(unit.backend)) unit.language = Language::kCxx;
      return;
    case Role::kMode:
    case Role::kDependencies:
    case Role::kForwardsUnknown:
    case Role::kResponseFile:
    case Role::kToHost:
    case Role::kToPreprocessor: return;
    default:
      // What goes on to a further tool stays in the argument that carries it.
      const bool isCarried =
          argument.tool > Tool::kPreprocessor || contains(argument.carriers, "-Xclang");
      const bool isSource =
          argument.role() == Role::kInput && pathFrom(folder, argument.value) == unit.path;
      if (!isCarried && !isSource) unit.others.push_back(argument);
  }
}

std::optional<DatabaseUnit> readEntry(const Json& entry, const std::string& base,
                                      const FileReader& reader, Console& console) {
  const Json* list = entry.find("arguments");
  const ForeignCommand command =
      list != nullptr ? ForeignCommand(list->strings())
                      : ForeignCommand::split(entry["command"].expect(Json::Kind::kString).text);
  if (command.compiler.empty()) throw Error(entry.where, "this entry has an empty command");

  DatabaseUnit unit;
  const std::string folder = joinPath(base, slashed(entry["directory"].text));
  unit.where = entry["file"].where;
  unit.file = entry["file"].text;
  unit.path = normalPath(joinPath(folder, slashed(unit.file)));
  unit.compiler = command.compiler;
  unit.backend = command.backend;
  unit.isOnWindows = command.isOnWindows;
  const std::optional<Language> language = languageOf(Options(), unit.path);
  unit.language = language.value_or(Language::kCxx);
  if (const Json* output = entry.find("output")) unit.target = targetOf(output->text);

  const auto readFromFolder = [&](const std::string& name) {
    return reader(pathFrom(folder, name));
  };
  for (const Argument& argument : command.parse(readFromFolder, unit.file).arguments) {
    addArgument(argument, folder, unit);
    // CMake writes its module maps only when it builds.
    if (!argument.isUnreadFile() || argument.value.ends_with(".modmap")) continue;
    console.report({unit.where,
                    strf("cannot read the options in {}, so the result may be wrong",
                         pathFrom(folder, argument.value)),
                    "it must be a file of UTF-8 or UTF-16 text", Severity::kWarning});
  }
  return language || unit.language == Language::kCuda ? std::optional(std::move(unit))
                                                      : std::nullopt;
}

}  // namespace

bool isToolkitFolder(const std::string& folder) {
  return statusOf(joinPath(folder, "cuda_runtime.h")).exists() || fileName(folder) == "cccl";
}

std::vector<DatabaseUnit> readUnits(const Document& document, const std::string& base,
                                    const FileReader& reader, Console& console) {
  std::vector<DatabaseUnit> units;
  const Json entries = parseJson(document);
  for (const Json& entry : entries.expect(Json::Kind::kArray).items) {
    if (std::optional<DatabaseUnit> unit = readEntry(entry, base, reader, console))
      units.push_back(std::move(*unit));
  }
  return units;
}

Database::Database(const std::string& path, Console& console) {
  const std::string file =
      statusOf(path).isFolder() ? joinPath(path, "compile_commands.json") : path;
  document = std::make_unique<Document>(file, readFile(file));
  units = readUnits(*document, absolutePath(parentOf(file)), filesIn("."), console);
  if (units.empty()) throw Error(file + " has no C, C++ or CUDA unit");
}

}  // namespace kflags
