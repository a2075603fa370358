// Writes compile_commands.json for tools, and a copy in clang's options for editors.
#include "compile_database.h"

#include <unordered_set>

namespace kflags {
namespace {

constexpr const char* kCompileDatabase = "compile_commands.json";
constexpr const char* kEditorDatabase = ".build/.editor.json";
constexpr const char* kEditorFolder = "kflags-out/.editor";

std::string databaseText(const PlannedVariant& planned, VariantSetups& setups,
                         const std::string& earlierText,
                         const std::function<Strings(const Unit&)>& commandOf) {
  const std::string& project = planned.project.folder;
  JsonWriter json;
  json.array();
  std::unordered_set<std::string> outputs;
  for (const Unit& unit : planned.plan.units) {
    if (setups.of(unit.profile).compiler->isLibrary()) continue;  // A library has no command line.
    const std::string& output = *outputs.insert(joinPath(planned.folder, unit.output)).first;
    json.object().key("directory").string(project);
    json.key("file").string(joinPath(project, unit.source)).key("output").string(output);
    json.key("arguments").strings(commandOf(unit), JsonWriter::Layout::kOneLine).end();
  }
  const Document earlier(kCompileDatabase, earlierText);
  Problems().attempt([&] {
    for (const Json& entry : parseJson(earlier).items) {
      if (!outputs.contains(entry["output"].text)) json.value(entry);
    }
  });
  return json.finish();
}

// With --out, the folder of the sources is left alone.
bool servesEditors(const Project& project) {
  return project.outputRoot == parentOf(joinPath(project.folder, kEditorFolder));
}

// clangd looks for its set-up only in the folders above a source.
bool hasSourcesInside(const Manifest& manifest) {
  const auto isInside = [](const Word& pattern) {
    return !isAbsolute(pattern.text) && !pattern.text.starts_with("../");
  };
  return std::ranges::any_of(manifest.targets, [&](const Target& target) {
    return target.sources.empty() || std::ranges::any_of(target.sources, isInside);
  });
}

}  // namespace

void writeCompileDatabases(const PlannedVariant& planned, VariantSetups& setups,
                           UnplannedEntries unplanned, Outputs& outputs) {
  const auto write = [&](const std::string& name,
                         const std::function<Strings(const Unit&)>& commandOf) {
    const std::string earlier = unplanned == UnplannedEntries::kKept
                                    ? tryReadFile(joinPath(planned.folder, name)).value_or("[]")
                                    : "[]";
    outputs.write(name, databaseText(planned, setups, earlier, commandOf));
  };
  const std::string folder = planned.forTools(planned.folder);
  write(kCompileDatabase, [&](const Unit& unit) {
    return setups.of(unit.profile).plainCommand(unit.source, joinPath(folder, unit.output));
  });
  std::map<size_t, Strings> starts;
  write(kEditorDatabase, [&](const Unit& unit) {
    const CompileSetup& setup = setups.of(unit.profile);
    const auto [start, added] = starts.try_emplace(unit.profile);
    if (added) start->second = setup.command.forEditors(setup.compiler->start(Goal::kCompile));
    Strings args = start->second;
    extend(args, {"-c", joinPath(planned.project.folder, unit.source)});
    return args;
  });
}

void leadEditorsToBuilds(const Project& project) {
  const auto isThere = [&](const char* name) {
    return linkStatusOf(joinPath(project.folder, name)).kind != FileStatus::Kind::kMissing;
  };
  constexpr std::array kSetUps = {".clangd", kCompileDatabase, "compile_flags.txt",
                                  "build/compile_commands.json"};
  if (!servesEditors(project) || !hasSourcesInside(*project.manifest) ||
      std::ranges::any_of(kSetUps, isThere))
    return;
  // The folder may be read-only, and no build needs the file.
  Problems().attempt([&] {
    writeFile(joinPath(project.folder, ".clangd"),
              strf("# Leads clangd to the variant that kflags built last. kflags never changes "
                   "this file.\n"
                   "CompileFlags:\n  CompilationDatabase: {}\n",
                   kEditorFolder));
  });
}

void showToEditors(const Project& project, const std::string& variantFolder) {
  const std::optional<std::string> text =
      servesEditors(project) ? tryReadFile(joinPath(variantFolder, kEditorDatabase)) : std::nullopt;
  if (text)
    writeFileIfChanged(strf("{}/{}/{}", project.folder, kEditorFolder, kCompileDatabase), *text);
}

}  // namespace kflags
