#include "variant_lint.h"

#include "kflags/project/run_time_names.h"
#include "kflags/project/variant_symbols.h"
#include "kflags/scan/frozen_reads.h"
#include "kflags/scan/live_parts.h"
#include "kflags/scan/switch_changes.h"
#include "written_unit.h"

namespace kflags {
namespace {

// Which parts of each file a variant may compile.
class LiveFiles {
 public:
  explicit LiveFiles(const SymbolTable& table) : table_(table) {}

  const LiveParts& of(const SourceFile& file) {
    const MacroFacts facts = [&](const std::string& name) -> MacroFact {
      const FixedMacro* macro = table_.fixedMacro(hash64(name));
      if (macro == nullptr) return {};
      return {macro->body.has_value(), macro->parameters.empty() ? macro->body : std::nullopt};
    };
    return parts_.try_emplace(&file, file, facts).first->second;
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
  for (const SourceFile* file : sources.index.withHeaders(paths, sources.includeFolders, isLive)) {
    std::vector<Directive> directives;
    size_t index = 0;
    for (const Outline::Line& line : file->outline.lines) {
      if (line.kind == Outline::Line::Kind::kCode || !isLive(*file, index++)) continue;
      if (std::optional<Directive> one = switchDirective(file->outline, line, file->path, table))
        directives.push_back(std::move(*one));
    }
    for (std::span rest = directives; !rest.empty(); rest = rest.subspan(1)) {
      std::optional<Diagnostic> error = judgeDirective(rest, {table});
      if (!error) continue;
      error->code = "source-changes-switch";
      lints.push_back({&manifest.switches[manifest.macroIndex.at(rest[0].name)],
                       file->document.at(file->document.lineStart(rest[0].line)),
                       std::move(*error)});
    }
  }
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
