#include "library_compiler.h"

#include <set>

#include "kflags/cache/unit_cache.h"

namespace kflags {
namespace {

// NVRTC does not say what it read. These are all the files that the unit's #include lines could
// mean, whatever the conditionals decide.
struct ReachableFiles {
  ReachableFiles(const CompileRequest& request, const Compiler::Sources& sources)
      : paths{request.source} {
    const CompileSetup& setup = request.setup;
    SearchPath searchPath{.unordered = setup.folders.all()};
    extend(searchPath.unordered, {std::string(parentOf(request.source)), setup.switches.folder});
    std::unordered_set<std::string> seen = {request.source,
                                            joinPath(setup.switches.folder, setup.switches.header)};
    HeaderSearch::Trail trail;
    const auto add = [&](const std::string& name, const std::string& includerFolder) {
      const HeaderQuery query{name, includerFolder, HeaderQuery::Extent::kEveryMatch};
      for (const HeaderMatch& match : sources.search.find(searchPath, query, trail)) {
        if (seen.insert(match.path).second &&
            !statusOf(joinPath(setup.command.folder, match.path)).isFolder())
          paths.push_back(match.path);
      }
    };
    for (const std::string& name : setup.command.forcedHeaders()) add(name, currentFolder());
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (size_t i = 0; i < paths.size(); ++i) {
      const std::string folder(parentOf(paths[i]));
      const FileScan& scan = sources.scanner.scan(paths[i], Owner::kProject);
      isComplete = isComplete && !scan.includesComputedHeader && scan.doubt != Doubt::kAlways;
      for (const FileScan::Change& change : scan.changes) {
        if (const FixedMacro* macro = setup.switches.symbols.fixedMacro(change.macro))
          changedMacros.insert(macro->name);
      }
      for (const Include& include : scan.includes) {
        if (include.kind != Include::Kind::kQuery) add(include.name, folder);
      }
    }
    isComplete = isComplete && !trail.hasFault;
  }

  Strings paths;
  bool isComplete = true;
  std::set<std::string> changedMacros;  // The switches' macros that have a #define or #undef.
};

// With no preprocessed text to read, the end of the source checks that each switch is as it was.
std::string finalChecks(const SymbolTable& table, const ReachableFiles& reach,
                        const JitLibrary& library) {
  std::string text = "\n\n#line 1 \"<kflags>\"\n";
  for (const Symbol& symbol : table.symbols()) {
    const FixedMacro* macro = table.fixedMacro(hash64(symbol.name));
    if (macro == nullptr || (reach.isComplete && !reach.changedMacros.contains(macro->name)))
      continue;
    const bool isInteger = macro->body && macro->kind == FixedMacro::Kind::kInteger;
    text += strf(
        "#if {1}defined({0}){2}\n#error \"kflags: a source changes {0}; remove that line, or give "
        "the switch source_may_change\"\n#endif\n",
        macro->name, macro->body ? "!" : "",
        isInteger ? strf(" || ({} + 0) != {}", macro->name, *macro->body) : "");
    if (macro->body && macro->kind > FixedMacro::Kind::kInteger) {
      text += strf("{}#define {}{} {}\n", library.refusingRedefinition(), macro->name,
                   macro->parameters, *macro->body);
    }
  }
  return text;
}

}  // namespace

void LibraryCompiler::run(CompilerRun& run, const Sources& sources) const {
  const ReachableFiles reach(run.request, sources);
  const Strings args = start(run.goal);
  const std::string path = pathForCommand(run.request.source);
  JitResult result = command.library->compile(
      {readFile(path) + finalChecks(switches.symbols, reach, *command.library),
       {args.begin() + 1, args.end()},
       path,
       command.product,
       command.reportsFigures});
  ProcessResult ending;
  ending.exitCode = run.exitCode = result.ok ? 0 : 1;
  ending.output = std::move(result.log);
  run.isOk = result.ok;
  run.messages = result.ok ? ending.output : failureMessages({args}, ending);
  run.output.bytes = std::move(result.output);
  if (reach.isComplete) run.dependencies = reach.paths;
}

}  // namespace kflags
