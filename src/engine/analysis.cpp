#include "analysis.h"

#include "preprocessed.h"
#include "reads.h"

namespace kflags {
namespace {

std::vector<const FileScan*> scansOf(Workspace& workspace, const Recipe& recipe,
                                     const Strings& files) {
  std::vector<const FileScan*> scans = {&recipe.definitions};
  for (const std::string& file : files) {
    if (file.starts_with(InputStore::kGenerated)) continue;
    scans.push_back(&workspace.session.scanner.scanFile(file, recipe.ownerOf(file)));
  }
  return scans;
}

Digest readsKey(const Workspace& workspace, const Digest& id) {
  return digestOf("reads", id, workspace.symbols.scanKey);
}

// A host compiler expands macros in some pragmas only as it compiles, as clang does in
// `#pragma unroll N`, so their meaning is not in the text. nvcc compiles that very text.
bool hasMacroInPragma(std::string_view text, const std::vector<const FileScan*>& scans,
                      const std::vector<Symbol>& symbols) {
  const Strings words = pragmaWords(text);
  std::unordered_set<WordId> ids;
  for (const std::string& word : words) ids.insert(hash64(word));
  const auto definesOne = [&](const FileScan* scan) {
    return std::any_of(scan->macros.begin(), scan->macros.end(),
                       [&](const FileScan::MacroBody& macro) { return ids.contains(macro.name); });
  };
  return contains(words, "KFLAG") || std::any_of(scans.begin(), scans.end(), definesOne) ||
         std::any_of(symbols.begin(), symbols.end(),
                     [&](const Symbol& symbol) { return contains(words, symbol.name); });
}

bool isAllowed(const Directive& directive, const Switch& spec, const Macro& macro) {
  if (!directive.body || !macro.body) return !directive.body && !macro.body;
  if (spec.type == Type::kFlag && directive.body->empty()) return true;
  return *directive.body == replaceAll(spec.macroParameters + *macro.body, " ", "");
}

Diagnostic changeError(const Workspace& workspace, const Directive& directive, const Switch& spec,
                       const Macro& macro) {
  const std::string path = normalPath(joinPath(workspace.session.project.folder, directive.file));
  const Document source(shownPath(path), tryReadFile(path).value_or(""));
  Location where;
  if (directive.line >= 1 && directive.line <= source.lineOf(source.text().size())) {
    const size_t start = source.lineStart(directive.line);
    const size_t name = source.text().find(directive.name, start);
    where = source.at(source.lineOf(name) == directive.line ? name : start, directive.name.size());
  }
  Diagnostic error(
      where,
      strf("this {} {}, which the manifest {}", directive.body ? "defines" : "undefines",
           directive.name, macro.body ? "sets to " + *macro.body : "leaves undefined"),
      R"(remove the line, or give the switch "source_may_change": true)");
  return error.note(spec.where, "other units see the manifest's value of " + spec.name);
}

}  // namespace

Analysis analyse(Workspace& workspace, const Unit& unit, const Digest& unitKey,
                 const Invocation& run) {
  const Recipe& recipe = workspace.recipes[unit.profile];
  const Strings generated = run.generatedSpellings();
  const std::string header = pathKey(configHeaderName(*workspace.definitions.variant.manifest));
  Analysis analysis;
  Inputs& inputs = analysis.inputs;
  inputs.folders = recipe.searchFolders;
  addOnce(inputs.folders, std::string("."));  // Where a raw -include looks first.
  Strings outsideGenerated;
  std::unordered_set<std::string> seen;
  for (const std::string& file : run.dependencies()) {
    if (const std::optional<std::string_view> name = pathWithinAny(file, generated)) {
      if (pathKey(*name) != header) inputs.files.push_back(joinPath(InputStore::kGenerated, *name));
      continue;
    }
    outsideGenerated.push_back(file);
    if (recipe.ownerOf(file) == Owner::kToolchain) {
      inputs.files.push_back(file);
      continue;
    }
    const std::string path = workspace.session.files.collapse(file, inputs.collapsed);
    if (seen.insert(path).second) inputs.files.push_back(path);
    addOnce(inputs.folders, std::string(parentOf(path)));  // Where its #include "name" looks first.
  }

  const std::vector<const FileScan*> scans = scansOf(workspace, recipe, inputs.files);
  inputs.names = namesWithin(outsideGenerated, recipe.searchFolders);
  // Of the names that `..` multiplies, the scans have those that were really asked for.
  std::erase_if(inputs.names, [&](const std::string& name) { return has(name, "/../"); });
  for (const FileScan* scan : scans) {
    extend(inputs.names, scan->headerNames);
    for (const FileScan::Change& change : scan->changes) {
      const Macro* macro = workspace.symbols.protectedMacros[change.symbol];
      // A compile by NVRTC checks that itself.
      if (macro != nullptr && !recipe.profile->usesNvrtc &&
          !(change.onlyIfUndefined && macro->body))
        analysis.mayChangeSwitch = true;
    }
  }
  sortUnique(inputs.names);

  analysis.settled =
      workspace.session.inputs.complete(inputs, workspace.generated) && !inputs.files.empty();
  analysis.id = InputStore::idOf(unitKey, inputs);
  analysis.reads = symbolsRead(scans, workspace.symbols, workspace.session.scanner);
  if (analysis.settled)
    workspace.session.cache.put(readsKey(workspace, analysis.id), encode(analysis.reads));
  if (recipe.textDecides)
    analysis.text = digestText(run, workspace.symbols.select(analysis.reads), scans);
  return analysis;
}

std::vector<uint32_t> readsOf(Workspace& workspace, const Recipe& recipe, const Inputs& inputs,
                              const Digest& id) {
  Session& session = workspace.session;
  if (auto known = session.cache.load<std::vector<uint32_t>>(readsKey(workspace, id)))
    return *known;
  std::vector<uint32_t> reads =
      symbolsRead(scansOf(workspace, recipe, inputs.files), workspace.symbols, session.scanner);
  if (!session.inputs.changedDuringBuild(inputs, workspace.generated)) {
    session.cache.put(readsKey(workspace, id), encode(reads));
  }
  return reads;
}

std::optional<Digest> digestText(const Invocation& run, const std::vector<Symbol>& symbols,
                                 const std::vector<const FileScan*>& scans) {
  std::string passes;
  for (const std::string& path : run.passes()) {
    viewFile(path, [&](std::string_view text) {
      if (run.usesNvcc() || !hasMacroInPragma(text, scans, symbols))
        encodeTo(passes, digestPass(text, run.generatedSpellings(), symbols));
    });
  }
  if (passes.empty()) return std::nullopt;
  // A #warning leaves no trace in the text, but is among the messages that a reuse replays.
  for (std::string_view rest = run.messages(); !rest.empty();) {
    const std::string_view line = takeLine(rest);
    if (has(line, "[-Wcpp]") || has(line, "[-W#")) encodeTo(passes, line);
  }
  return hashOf(passes);
}

std::vector<Diagnostic> findSwitchChanges(Workspace& workspace, const Unit& unit) {
  const Manifest& manifest = *workspace.definitions.variant.manifest;
  const Recipe& recipe = workspace.recipes[unit.profile];
  std::unordered_map<std::string_view, const Macro*> macros;
  for (const Macro* macro : workspace.symbols.protectedMacros) {
    if (macro != nullptr) macros.emplace(macro->name, macro);
  }
  Invocation listing(workspace, unit, Goal::kListDirectives);
  if (!listing.run().ok())
    throw Error(strf("cannot preprocess {}: {}", unit.source, listing.failure()));

  std::vector<Diagnostic> errors;
  Strings places;
  for (const std::string& pass : listing.passes()) {
    for (const Directive& directive :
         findDirectives(readFile(pass), listing.generatedSpellings(),
                        [&](std::string_view name) { return macros.contains(name); })) {
      const Switch& spec = manifest.switches[manifest.macroIndex.at(directive.name)];
      const Macro& macro = *macros.at(directive.name);
      const std::string place = encode(directive.file, directive.line);
      if (directive.file.starts_with('<') || recipe.ownerOf(directive.file) != Owner::kProject ||
          isAllowed(directive, spec, macro) || contains(places, place)) {
        continue;
      }
      places.push_back(place);
      errors.push_back(changeError(workspace, directive, spec, macro));
    }
  }
  return errors;
}

}  // namespace kflags
