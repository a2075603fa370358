#include "unit/unit_snapshot.h"

#include "kflags/support/compression.h"

namespace kflags {
namespace {

LocalKey<std::string> sourceKey(const Digest& content) {
  return LocalKey<std::string>::of("source", content);
}

// nvcc leaves its text with every compile. A wrapper, or a file that an option names by a relative
// path, would not be the same from the folder in which the earlier files are put.
bool canPreprocessAgain(const CompileSetup& setup) {
  const CompileCommand& command = setup.command;
  return !kWindows && command.backend == Backend::kHost && setup.limits.textDecides &&
         !command.mayTreatSourcesDifferently() &&
         (!command.given || command.given->wrapper.empty()) &&
         std::ranges::all_of(setup.limits.namedFiles, isAbsolute);
}

}  // namespace

UnitSnapshot::UnitSnapshot(const UnitState& unit, const CompileSetup& setup) : setId(unit.setId) {
  for (const InputFile& file : unit.inputs.files) {
    if (file.isProjectFile()) contents.push_back(file.content);
  }
  if (unit.symbolsRead) symbols = setup.switches.symbols.select(unit.symbolsRead->symbols);
  if (unit.inputs.needsText || !canPreprocessAgain(setup)) return;
  command = setup.compiler->start(Goal::kPreprocess);
  placeholders = setup.placeholders;
  configHeader = setup.configHeader;
  if (std::ranges::none_of(command, [](const std::string& word) { return has(word, "@"); })) return;
  const ParsedCommand parsed = parseCommand(Tool::kGcc, {command.begin() + 1, command.end()},
                                            {filesIn(setup.command.folder)});
  command.resize(1);
  extend(command,
         parsed.without([](const Argument& one) { return one.role() == Role::kResponseFile; }));
}

std::optional<Inputs> UnitSnapshot::inputsUnder(const HeaderSet& set) const {
  std::optional<Inputs> inputs = set.inputs();
  if (!inputs ||
      std::ranges::count_if(inputs->files, &InputFile::isProjectFile) != std::ssize(contents))
    return std::nullopt;
  auto content = contents.begin();
  for (InputFile& file : inputs->files) {
    if (file.isProjectFile()) file.content = *content++;
  }
  return inputs;
}

void keepSources(const Inputs& inputs, const CompileSetup& setup, Store& store) {
  for (const InputFile& file : inputs.files) {
    if (!file.isProjectFile() || store.touch(sourceKey(file.content))) continue;
    viewFile(joinPath(setup.command.folder, setup.placeholders.located(file.path)),
             [&](std::string_view bytes) {
               if (hashOf(bytes) == file.content)
                 store.save(sourceKey(file.content), compressed(bytes));
             });
  }
}

void keepConfigHeader(const CompileSetup& setup, Store& store) {
  const LocalKey<std::string> key = sourceKey(setup.configHeader);
  if (!setup.switches.header.empty() && !store.touch(key))
    store.save(key, compressed(setup.switches.headerText));
}

std::optional<std::string> keptSource(const Digest& content, const Store& store) {
  const std::optional<std::string> packed = store.load(sourceKey(content));
  return packed ? decompressed(*packed) : std::nullopt;
}

}  // namespace kflags
