#include "variant_lint.h"

#include "kflags/project/variant_symbols.h"
#include "kflags/scan/live_parts.h"
#include "kflags/scan/switch_changes.h"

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

}  // namespace

std::vector<Lint> lintSwitchChanges(const Variant& variant, const LintedSources& sources) {
  const Definitions definitions(variant);
  std::vector<Lint> lints;
  for (const Backend backend : {Backend::kHost, Backend::kOpencl})
    addSwitchChanges(definitions, backend, sources, lints);
  return lints;
}

}  // namespace kflags
