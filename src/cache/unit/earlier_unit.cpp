#include "unit/earlier_unit.h"

#include "kflags/scan/beyond_text.h"
#include "kflags/scan/depfile.h"

namespace kflags {

// A folder that stands for the root of the file system, and has only the unit's own files.
class EarlierUnit::Tree {
 public:
  Tree(std::string rootFolder, std::string workingFolder)
      : root(std::move(rootFolder)), folder_(std::move(workingFolder)) {}

  // For a path in a command, which runs in the tree's copy of the working folder.
  [[nodiscard]] std::string argumentFor(const std::string& path) const {
    return isAbsolute(path) ? root + path : path;
  }

  // False if the path leaves the tree.
  [[nodiscard]] bool addFolder(std::string_view path) const {
    const std::string whole = joinPath(folder_, path);
    std::string place = root;
    for (const std::string_view part : split(whole, '/')) {
      if (part == ".." && place == root) return false;
      if (!part.empty())
        place = part == ".." ? std::string(parentOf(place)) : joinPath(place, part);
      if (!statusOf(place).isFolder()) makeFolders(place);
    }
    return true;
  }

  // Also false if the tree has other bytes there. With `..` after a link, two files may meet.
  [[nodiscard]] bool addFile(const std::string& path, const std::string& bytes) {
    const auto [entry, isNew] = files_.try_emplace(keyOf(path), hashOf(bytes));
    if (!addFolder(parentOf(path)) || entry->second != hashOf(bytes)) return false;
    if (isNew) appendToFile(root + entry->first, bytes);
    return true;
  }

  [[nodiscard]] bool hasFile(const std::string& path) const { return files_.contains(keyOf(path)); }
  [[nodiscard]] std::string keyOf(const std::string& path) const {
    return normalPath(joinPath(folder_, path));
  }

  const std::string root;

 private:
  std::string folder_;
  std::unordered_map<std::string, Digest> files_;
};

std::optional<EarlierUnit> EarlierUnit::load(const HeaderSet& set, const CompileRecord& record,
                                             const UnitState& present, const CompileSetup& setup,
                                             UnitServices& services) {
  std::optional<UnitSnapshot> snapshot = services.store.load(UnitSnapshot::keyOf(set.id, record));
  if (!snapshot || snapshot->command.empty()) return std::nullopt;
  std::optional<Inputs> inputs = snapshot->inputsUnder(set);
  if (inputs && inputs->files.size() != present.inputs.files.size()) return std::nullopt;
  // The folders that are not copied must give the answers that they gave.
  if (!inputs || !services.inputs.findsSameFiles(*inputs, set.id, setup.placeholders))
    return std::nullopt;
  EarlierUnit unit(setup, services, std::move(*snapshot), std::move(*inputs));
  for (size_t i = 0; i < unit.inputs_.files.size(); ++i) {
    const InputFile& file = unit.inputs_.files[i];
    if (file.content == present.inputs.files.at(i).content) continue;
    std::optional<std::string> bytes = keptSource(file.content, services.store);
    if (!bytes) return std::nullopt;
    Outline outline = kflags::outlineOf(*bytes);
    unit.edited_[file.path] = {std::move(*bytes), std::move(outline)};
  }
  return unit;
}

std::string EarlierUnit::pathOf(const InputFile& file) const {
  return setup_.placeholders.located(file.path);
}

const Outline& EarlierUnit::outlineOf(const InputFile& file) const {
  const auto edited = edited_.find(file.path);
  return edited != edited_.end() ? edited->second.outline : services_.walks.header(pathOf(file));
}

bool EarlierUnit::mayHaveTextOf(const UnitState& present) const {
  for (size_t i = 0; present.text && i < inputs_.files.size(); ++i) {
    const InputFile& file = inputs_.files[i];
    const std::vector<int>& lines = present.text->codeLines[i];
    if (edited_.contains(file.path) &&
        layoutOfCode(outlineOf(file), lines) !=
            layoutOfCode(services_.walks.header(pathOf(file)), lines))
      return false;
  }
  return true;
}

bool EarlierUnit::fill(Tree& tree) const {
  const std::string& folder = setup_.command.folder;
  if (!tree.addFolder(".")) return false;
  for (const InputFile& file : inputs_.files) {
    if (file.kind == InputFile::Kind::kInstalled) continue;
    const auto edited = edited_.find(file.path);
    const std::string bytes =
        edited != edited_.end() ? edited->second.bytes : readFile(joinPath(folder, pathOf(file)));
    if (hashOf(bytes) != file.content || !tree.addFile(pathOf(file), bytes)) return false;
  }
  if (const SwitchSet& switches = setup_.switches; !switches.header.empty()) {
    const std::optional<std::string> header = keptSource(snapshot_.configHeader, services_.store);
    if (!header || !tree.addFile(joinPath(switches.folder, switches.header), *header)) return false;
  }
  // The unit may have asked whether a file exists that it did not read.
  for (const FileLookup& lookup : inputs_.lookups) {
    for (const std::string& match : lookup.matches) {
      const std::string path = setup_.placeholders.located(match);
      if (setup_.folders.ownerOf(path) == Owner::kInstalled) continue;
      const bool isThere = services_.files.status(path).isFolder() ? tree.addFolder(path)
                           : tree.hasFile(path)                    ? tree.addFolder(parentOf(path))
                                                                   : tree.addFile(path, "");
      if (!isThere) return false;
    }
  }
  // A compiler may warn of a folder that is missing.
  return std::ranges::all_of(inputs_.searchPath.all(), [&](const std::string& portable) {
    const std::string path = setup_.placeholders.located(portable);
    return !services_.files.status(path).isFolder() || tree.addFolder(path);
  });
}

Strings EarlierUnit::commandIn(const Tree& tree, const std::string& scratch) const {
  const CompileCommand& command = setup_.command;
  const ParsedCommand options =
      parseCommand(Tool::kGcc, {snapshot_.command.begin() + 1, snapshot_.command.end()});
  Strings words = {command.words[0]};
  extend(words, withPathsChanged(options, [&](const std::string& then) {
           const std::string path =
               setup_.placeholders.located(snapshot_.placeholders.portable(then));
           const bool isInstalled = setup_.folders.ownerOf(path + "/.") == Owner::kInstalled;
           return isInstalled ? path : tree.argumentFor(path);
         }));
  const std::string source = pathOf(inputs_.files[0]);
  CompileJob job = command.completed({command.language, command.product, tree.argumentFor(source),
                                      "", scratch, Goal::kListDirectives});
  std::ranges::replace(job.sourceWords, source, job.source);
  extend(words, command.driver->arguments(job));
  return words;
}

// An edited file must have been read from the tree, and not through a path that only a variable or
// a source has.
bool EarlierUnit::wasReadWhole(const Strings& listed, const Tree& tree) const {
  std::unordered_map<std::string, const InputFile*> expected;
  for (const InputFile& file : inputs_.files) expected.emplace(tree.keyOf(pathOf(file)), &file);
  const std::string header = tree.keyOf(joinPath(setup_.switches.folder, setup_.switches.header));
  std::unordered_set<const InputFile*> read;
  for (const std::string& spelling : listed) {
    const bool isInTree = !isAbsolute(spelling) || pathWithin(spelling, tree.root);
    const std::string path = tree.keyOf(replaceAll(spelling, tree.root, ""));
    const auto file = expected.find(path);
    if (file != expected.end()) read.insert(file->second);
    const bool isRight = file != expected.end() ? isInTree || !edited_.contains(file->second->path)
                         : isInTree             ? path == header
                                    : setup_.folders.ownerOf(spelling) == Owner::kInstalled;
    if (!isRight) return false;
  }
  return std::ranges::all_of(expected, [&](const auto& entry) {
    const InputFile::Kind kind = entry.second->kind;
    return kind == InputFile::Kind::kProject
               ? read.contains(entry.second)
               : kind != InputFile::Kind::kSkipped || !read.contains(entry.second);
  });
}

std::optional<TextProof> EarlierUnit::preprocess(const Runner& runner) const {
  const CompileCommand& command = setup_.command;
  const TempFolder scratch{scratchParent()};
  Tree tree(realPath(scratch.path()) + "/tree", command.folder);
  bool isFilled = false;
  Problems().attempt([&] { isFilled = Placeholders::canReplace(tree.root) && fill(tree); });
  if (!isFilled) return std::nullopt;

  const ProcessResult result = runner(
      {commandIn(tree, scratch.path()), tree.root + command.folder, temporariesIn(scratch.path())},
      {});
  const std::string pass = scratch / "unit.ii";
  const std::optional<std::string> text = tryReadFile(pass);
  if (!result.ok() || !text ||
      !wasReadWhole(parseDepfile(tryReadFile(scratch / kDepfile).value_or("")), tree))
    return std::nullopt;
  writeFile(pass, replaceAll(*text, tree.root, ""));
  const std::string messages =
      tidyMessages(replaceAll(result.output, tree.root, ""), command.facts.messageEncoding,
                   {pathOf(inputs_.files[0])});
  return TextProof::of({{pass},
                        setup_.placeholders.portableMessages(messages),
                        inputs_.files,
                        snapshot_.symbols,
                        [&](const InputFile& file) -> const Outline& { return outlineOf(file); }},
                       setup_, services_.files);
}

}  // namespace kflags
