#include "analysis.h"

#include <unordered_set>

#include "kflags/scan/switch_changes.h"
#include "kflags/scan/symbols_read.h"

namespace kflags {
namespace {

// A host compiler expands macros in some pragmas only as it compiles, as clang does in
// `#pragma unroll N`, so their meaning is not in the text.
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

// What the file is called from each of the folders that it lies in.
void addNamesOf(const std::string& file, const Strings& folders, Strings& names) {
  for (const std::string& folder : folders) {
    if (folder == "." && !isAbsolute(file)) names.push_back(file);
    if (const auto name = pathWithin(file, folder)) names.emplace_back(*name);
  }
}

}  // namespace

Inputs Analyser::filesOf(const CompilerRun& run) {
  const GeneratedPaths generated = run.generatedPaths();
  Inputs inputs;
  inputs.folders = setup_.searchFolders;
  addOnce(inputs.folders, std::string("."));  // Where a forced header is looked for first.
  inputs.folders.emplace_back(InputStore::kGenerated);
  inputs.names = setup_.command.forcedHeaders();
  extend(inputs.names, valuesOf(setup_.command.allArguments(), Role::kForcedMacros));
  std::unordered_set<std::string> seen;
  for (const std::string& file : run.dependencies()) {
    if (generated.isHeader(file)) continue;
    std::string path = file;
    if (const std::optional<std::string_view> name = pathWithinAny(file, generated.folders)) {
      path = joinPath(InputStore::kGenerated, *name);
      inputs.names.emplace_back(*name);
    } else {
      addNamesOf(file, setup_.searchFolders, inputs.names);
      if (setup_.ownerOf(file) == Owner::kToolchain) {
        inputs.files.push_back(file);
        continue;
      }
      path = inputs_.files().collapse(file, inputs.collapsed);
    }
    if (seen.insert(path).second) inputs.files.push_back(path);
    addOnce(inputs.folders, std::string(parentOf(path)));  // Where its #include "name" looks first.
  }
  return inputs;
}

std::vector<ToolchainScans::Header> Analyser::toolchainHeaders(const Inputs& inputs) const {
  std::vector<ToolchainScans::Header> headers;
  for (size_t i = 1; i < inputs.files.size(); ++i) {
    if (setup_.ownerOf(inputs.files[i]) == Owner::kToolchain)
      headers.push_back({inputs.files[i], inputs.digests[i]});
  }
  return headers;
}

Analyser::Scans Analyser::scansOf(const Inputs& inputs) {
  Scans scans{toolchainScans_.of(toolchainHeaders(inputs))};
  scans.areOfInputs = scans.toolchain->scan().wasRead;
  for (size_t i = 0; i < inputs.files.size(); ++i) {
    const std::string& file = inputs.files[i];
    if (i > 0 && setup_.ownerOf(file) == Owner::kToolchain) continue;
    scans.all.push_back(
        &scanner_.scan(InputStore::located(file, setup_.switches.folder), Owner::kProject));
    scans.subjects.push_back(file);
    scans.areOfInputs = scans.areOfInputs && scans.all.back()->content == inputs.digests[i];
  }
  extend(scans.all, {&scans.toolchain->scan(), &setup_.definitionScan});
  extend(scans.subjects, {scans.toolchain->culprit(), "a -D option"});
  return scans;
}

SymbolIndices Analyser::findReads(const std::vector<const FileScan*>& scans) const {
  const bool readsAll = setup_.limits.showsUnusedSwitches || setup_.limits.hidesNames ||
                        std::any_of(scans.begin(), scans.end(),
                                    [&](const FileScan* scan) { return isInDoubt(*scan); });
  return readsAll ? setup_.switches.symbols.all() : symbolsRead(scans, setup_.switches.symbols);
}

void Analyser::judge(const std::string& file, const FileScan& scan, Analysis& analysis) const {
  Inputs& inputs = analysis.inputs;
  if (scan.owner == Owner::kProject) extend(inputs.names, scan.includedHeaders);
  extend(inputs.names, scan.askedHeaders);
  if (scan.owner == Owner::kProject) extend(inputs.asked, scan.askedHeaders);
  const bool inDoubt = isInDoubt(scan);
  if (!scan.wasRead || scan.assemblesFile) {
    analysis.isProven = false;
    analysis.note = file + (scan.wasRead ? " has the assembler read a file, so it is never reused"
                                         : " could not be read, so it was not cached");
  } else if (setup_.command.given && scan.owner == Owner::kProject && readsClock(scan)) {
    analysis.isProven = false;
    analysis.note = file + " may read the date or the time, so it is never reused";
  } else if (scan.asksComputedHeader || (inDoubt && scan.mayHideQuery)) {
    inputs.hasUnknownNames = true;
    if (analysis.isProven)
      analysis.note = file + " may ask for any header, so every build preprocesses it";
  } else if (inDoubt && analysis.note.empty()) {
    analysis.note = "compilers may read " + file + " in different ways, so every switch counts";
  }
}

// GCC and clang take one in place of the first header, without being told to.
std::string Analyser::precompiledHeader(const Inputs& inputs, const FileScan& source) const {
  if (setup_.command.backend != Backend::kHost) return {};
  Strings names;
  for (const std::string& header : setup_.command.forcedHeaders())
    extend(names, {header + ".gch", header + ".pch"});
  for (const std::string& header : source.includedHeaders) names.push_back(header + ".gch");
  Strings folders = setup_.searchFolders;
  extend(folders, {".", std::string(parentOf(inputs.files.empty() ? "" : inputs.files[0]))});
  for (const std::string& folder : folders) {
    for (const std::string& name : names) {
      std::string path = joinPath(InputStore::located(folder, setup_.switches.folder), name);
      if (statusOf(joinPath(setup_.command.folder, path)).exists()) return path;
    }
  }
  return {};
}

Analysis Analyser::analyse(const Digest& unitKey, const CompilerRun& run) {
  Analysis analysis;
  Inputs& inputs = analysis.inputs = filesOf(run);
  inputs_.addDigests(inputs, setup_.switches.folder);
  const Scans named = scansOf(inputs);
  const std::vector<const FileScan*>& scans = named.all;
  // Of the names that `..` multiplies, the scans have those that were really asked for.
  if (std::none_of(scans.begin(), scans.end(), [&](const FileScan* scan) {
        return (scan->owner == Owner::kProject && scan->includesComputedHeader) || isInDoubt(*scan);
      })) {
    std::erase_if(inputs.names, [&](const std::string& name) { return has(name, "/../"); });
  }
  analysis.isProven = !inputs.files.empty() && !setup_.limits.isForbidden;
  if (inputs.files.empty()) analysis.note = "what it read is not known, so it was not cached";
  inputs.hasUnknownNames = setup_.limits.hidesNames;
  for (size_t i = 0; i < scans.size(); ++i) judge(named.subjects[i], *scans[i], analysis);
  if (const std::string header = precompiledHeader(inputs, *scans[0]); !header.empty()) {
    analysis.isProven = false;
    analysis.note = header + " may stand for headers that nothing lists, so it is never reused";
  }
  sortUnique(inputs.names);
  sortUnique(inputs.asked);

  const bool isSettled = inputs_.complete(inputs, setup_.switches.folder) &&
                         inputs_.files().areSettled(setup_.describedFiles);
  if (analysis.isProven && !isSettled)
    analysis.note = "a file changed or could not be read during the build, so it was not cached";
  analysis.isProven = analysis.isProven && isSettled;
  analysis.id = InputStore::idOf(unitKey, inputs);
  analysis.reads = findReads(scans);
  if (analysis.isProven) inputs_.store().put(readsKey(analysis.id), encode(analysis.reads));
  if (analysis.isProven) analysis.fingerprint = walk(inputs);
  analysis.mayChangeSwitch = mayChangeSwitch(inputs, analysis.fingerprint);
  analysis.isQuiet = run.messages().empty();
  if (setup_.limits.textDecides)
    analysis.text = digestText(run, setup_.switches.symbols.select(analysis.reads), scans);
  return analysis;
}

bool Analyser::isStillSettled(const Inputs& inputs) {
  return inputs_.areSettled(inputs, setup_.switches.folder) &&
         inputs_.files().areSettled(setup_.describedFiles);
}

bool Analyser::refresh(Inputs& inputs) {
  return inputs_.refresh(inputs, setup_.switches.folder, [&](const std::string& file) {
    return setup_.ownerOf(file) == Owner::kProject;
  });
}

Digest Analyser::shapeOf(const Digest& unitKey, Inputs inputs) const {
  for (size_t i = 0; i < inputs.digests.size(); ++i) {
    if (setup_.ownerOf(inputs.files[i]) == Owner::kProject) inputs.digests[i] = {};
  }
  return InputStore::idOf(unitKey, inputs);
}

std::optional<Fingerprint> Analyser::walk(const Inputs& inputs) {
  if (inputs.hasUnknownNames || setup_.walker() == nullptr) return std::nullopt;
  const std::vector<ToolchainScans::Header> headers = toolchainHeaders(inputs);
  const std::optional<ToolchainWords> kept =
      setup_.command.given ? toolchainScans_.keptWords(headers) : std::nullopt;
  if (kept && !setup_.isInDoubt(kept->doubt()))
    return directives_.fingerprint(setup_, inputs, *kept);
  const std::shared_ptr<const ToolchainScan> toolchain = toolchainScans_.of(headers);
  if (!toolchain->scan().wasRead)
    return Fingerprint{.obstacle = toolchain->culprit() + " changed during the build"};
  if (isInDoubt(toolchain->scan()))
    return Fingerprint{.obstacle = toolchain->culprit() + " may be read in different ways"};
  if (setup_.command.given) toolchainScans_.keepWords(headers, toolchain->words());
  return directives_.fingerprint(setup_, inputs, toolchain->words());
}

Digest Analyser::appearance(const Inputs& inputs, const std::string& messages) {
  return setup_.walker() != nullptr ? directives_.appearance(setup_, inputs, messages) : Digest();
}

bool Analyser::mayChangeSwitch(const Inputs& inputs,
                               const std::optional<Fingerprint>& fingerprint) {
  if (setup_.command.given) return false;  // Its sources may do all that the compiler lets them.
  const bool wasWalked = fingerprint && fingerprint->obstacle.empty();
  const auto mayChange = [&](const FileScan* scan) {
    return isInDoubt(*scan) || ((!wasWalked || scan->owner == Owner::kToolchain) &&
                                kflags::mayChangeSwitch(*scan, setup_.switches.symbols));
  };
  return inputs.files.empty() || setup_.limits.hidesNames ||
         (wasWalked && fingerprint->mayChangeSwitch) ||
         std::ranges::any_of(scansOf(inputs).all, mayChange);
}

Digest Analyser::readsKey(const Digest& id) const {
  return digestOf("reads", id, setup_.switches.symbols.namesKey());
}

SymbolIndices Analyser::readsOf(const Inputs& inputs, const Digest& id) {
  if (auto known = inputs_.store().load<SymbolIndices>(readsKey(id))) return *known;
  hasAvoidedScan = avoidsScans;
  if (avoidsScans) return setup_.switches.symbols.all();
  const Scans scans = scansOf(inputs);
  if (!scans.areOfInputs) return setup_.switches.symbols.all();
  SymbolIndices reads = findReads(scans.all);
  inputs_.store().put(readsKey(id), encode(reads));
  return reads;
}

std::optional<Digest> Analyser::digestText(const CompilerRun& run,
                                           const std::vector<Symbol>& symbols,
                                           const std::vector<const FileScan*>& scans) const {
  std::string passes;
  for (const std::string& path : run.passes()) {
    std::optional<Digest> pass;
    viewFile(path, [&](std::string_view text) {
      if (setup_.command.compilesItsText() || !hasMacroInPragma(text, scans, symbols))
        pass = digestPass(text, run.generatedPaths(), symbols);
    });
    if (!pass) return std::nullopt;
    encodeTo(passes, *pass);
  }
  if (passes.empty()) return std::nullopt;
  // A #warning leaves no trace in the text, but is among the messages that a reuse replays.
  for (std::string_view rest = run.messages(); !rest.empty();) {
    const std::string_view line = takeLine(rest);
    if (has(line, "-Wcpp") || has(line, "-W#")) encodeTo(passes, line);
  }
  return hashOf(passes);
}

std::vector<Diagnostic> Analyser::switchChanges(const CompilerRun& listing) const {
  const ChangeSearch search{setup_.switches.symbols, listing.generatedPaths(),
                            setup_.command.folder,
                            [&](const std::string& file) { return setup_.ownerOf(file); }};
  std::vector<Diagnostic> errors;
  for (const std::string& pass : listing.passes()) {
    const std::string text = readFile(pass);
    // The config header has some. cl.exe lists them by an option that its manual does not promise.
    if (!has(text, "#define ")) {
      throw Error(
          "the compiler does not list directives, so kflags cannot tell whether a source changes a "
          "switch",
          R"(remove the source's #define or #undef, or give the switch "source_may_change": true)");
    }
    extend(errors, findSwitchChanges(text, search));
  }
  return errors;
}

}  // namespace kflags
