#include "variant_lint.h"

#include "kflags/project/run_time_names.h"
#include "kflags/project/variant_symbols.h"
#include "kflags/scan/frozen_reads.h"
#include "kflags/scan/live_parts.h"
#include "kflags/scan/source_lines.h"
#include "kflags/scan/switch_changes.h"
#include "written_unit.h"

namespace kflags {
namespace {

// Which parts of each file a variant may compile.
class LiveFiles {
 public:
  explicit LiveFiles(const SymbolTable& table) : table_(table) {}

  const LiveParts& of(const SourceFile& file) {
    return parts_.try_emplace(&file, file, factsOfSwitches(table_)).first->second;
  }

 private:
  const SymbolTable& table_;
  std::map<const SourceFile*, LiveParts> parts_;
};

void addSwitchChanges(const Definitions& definitions, Backend backend, const LintedSources& sources,
                      std::vector<Lint>& lints) {
  Strings paths = sources.paths;
  std::erase_if(paths, [&](const std::string& path) {
    return path.ends_with(".cl") != (backend == Backend::kOpencl);
  });
  if (paths.empty()) return;
  const Manifest& manifest = *definitions.variant.manifest;
  const SymbolTable table = symbolsOf(definitions, backend);
  LiveFiles live(table);
  const auto isLive = [&](const SourceFile& file, size_t index) {
    return static_cast<bool>(live.of(file).directives[index]);
  };
  for (const SourceFile* file : sources.index.withHeaders(paths, sources.includeFolders, isLive))
    extend(lints, switchChangesIn(*file, live.of(*file), table, manifest));
}

// A file that another includes may be a part of a function or a class, so it is not read alone.
std::vector<const SourceFile*> unitsAmong(const LintedSources& sources) {
  std::set<const SourceFile*> included;
  for (const SourceFile* file : sources.index.withHeaders(sources.paths, sources.includeFolders)) {
    for (const auto& [directive, header] : sources.index.headersOf(*file, sources.includeFolders))
      included.insert(header);
  }
  std::vector<const SourceFile*> units;
  for (const std::string& path : sources.paths) {
    const SourceFile& file = sources.index.file(normalPath(path));
    if (!included.contains(&file) && !path.ends_with(".cl")) units.push_back(&file);
  }
  return units;
}

}  // namespace

MacroFacts factsOfSwitches(const SymbolTable& table) {
  return [&table](const std::string& name) -> MacroFact {
    const FixedMacro* macro = table.fixedMacro(hash64(name));
    if (macro == nullptr) return {};
    return {macro->body.has_value(), macro->parameters.empty() ? macro->body : std::nullopt};
  };
}

std::vector<Lint> switchChangesIn(const SourceFile& file, const LiveParts& parts,
                                  const SymbolTable& table, const Manifest& manifest,
                                  const std::function<bool(size_t)>& counts) {
  std::vector<Directive> directives;
  std::vector<size_t> indices;
  size_t index = 0;
  for (const Outline::Line& line : file.outline.lines) {
    if (line.kind == Outline::Line::Kind::kCode || !parts.directives[index++]) continue;
    if (std::optional<Directive> one = switchDirective(file.outline, line, file.path, table)) {
      directives.push_back(std::move(*one));
      indices.push_back(index - 1);
    }
  }
  std::vector<Lint> lints;
  for (size_t i = 0; i < directives.size(); ++i) {
    std::optional<Diagnostic> error = judgeDirective(std::span(directives).subspan(i), {table});
    if (!error || (counts && !counts(indices[i]))) continue;
    error->code = "source-changes-switch";
    lints.push_back({&manifest.switches[manifest.macroIndex.at(directives[i].name)],
                     file.document.at(file.document.lineStart(directives[i].line)),
                     std::move(*error)});
  }
  return lints;
}

std::vector<Lint> lintFrozenSwitches(const Variant& variant, const LintedSources& sources) {
  if (std::ranges::none_of(variant.settings, &Setting::isRunTime)) return {};
  const Manifest& manifest = *variant.manifest;
  const Definitions definitions(variant);
  const RunTimeSwitches switches = runTimeSwitchesOf(definitions);
  const SymbolTable table = symbolsOf(definitions, Backend::kHost);
  LiveFiles live(table);
  const WrittenUnit::Settings settings{
      sources.index, sources.includeFolders,
      [&](const SourceFile& file) -> const LiveParts& { return live.of(file); },
      [&](std::string_view macro) {
        return macro == "KFLAG" || table.fixedMacro(hash64(macro)) != nullptr;
      }};
  std::vector<Lint> lints;
  for (const SourceFile* source : unitsAmong(sources)) {
    const WrittenUnit unit(*source, settings);
    for (const FrozenRead& read : findFrozenReads(unit.tokens, switches)) {
      if (hasIgnoreComment(unit.places[read.nameToken], kFrozenSwitchCode)) continue;
      const Location where = unit.places[read.token];
      lints.push_back({&manifest.switches[manifest.switchIndex.at(read.subject->name)], where,
                       frozenSwitchError(read, where)});
    }
  }
  return lints;
}

std::vector<Lint> lintSwitchChanges(const Variant& variant, const LintedSources& sources) {
  const Definitions definitions(variant);
  std::vector<Lint> lints;
  for (const Backend backend : {Backend::kHost, Backend::kOpencl})
    addSwitchChanges(definitions, backend, sources, lints);
  return lints;
}

}  // namespace kflags
