#include "library_compiler.h"

#include <set>

#include "kflags/cache/unit_cache.h"
#include "kflags/scan/change_traps.h"

namespace kflags {
namespace {

// What an #include of a macro may mean: each "name" and <name> in a macro of these files, of the
// config header or of the command.
Strings headerNamesInMacros(const CompileSetup& setup, const Strings& paths) {
  std::string text = definitionLines(setup.command.facts.macros) + setup.switches.headerText;
  for (const std::string& path : paths)
    append(text, '\n', tryReadFile(joinPath(setup.command.folder, path)).value_or(""));
  const Outline outline = outlineOf(text, Layout::kDrop);
  Strings names;
  for (const Outline::Line& line : outline.lines) {
    if (line.kind != Outline::Line::Kind::kDefine || outline.operandsOf(line).empty()) continue;
    const std::string body = spellingOf(MacroParts(outline.operandsOf(line)).body);
    if (body.size() > 2 && (body[0] == '"' || body[0] == '<'))
      names.push_back(body.substr(1, body.size() - 2));
  }
  return names;
}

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
      mayChange = mayChange || mayChangeSwitch(scan, setup.switches.symbols);
      if (!scan.includesComputedHeader) continue;
      for (const std::string& name : headerNamesInMacros(setup, paths)) add(name, folder);
    }
    isComplete = isComplete && !trail.hasFault;
  }

  Strings paths;
  bool isComplete = true;
  bool mayChange = false;               // Some line would change a switch if it were compiled.
  std::set<std::string> changedMacros;  // The switches' macros that have a #define or #undef.
};

// A header whose name a macro puts together gets no traps. So the end of the source also checks
// that each switch is as it was.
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

// Compiles copies of the unit's files that have traps. The copies lie below the run's scratch
// folder as the files do below the root, so that they find each other in the same way.
std::vector<Diagnostic> activeSwitchChanges(const CompilerRun& run, const Strings& paths,
                                            Strings options) {
  const CompileSetup& setup = run.request.setup;
  const CompileCommand& command = setup.command;
  const auto copyOf = [&](const std::string& path) {
    const std::string whole = normalPath(joinPath(command.folder, path));
    return run.scratch / whole.substr(rootOf(whole).size());
  };
  ChangeTraps traps({setup.switches.symbols, {}, command.folder, [&](const std::string& file) {
                       return setup.folders.ownerOf(file);
                     }});
  for (const std::string& path : paths)
    writeFile(copyOf(path), traps.addTo(readFile(joinPath(command.folder, path)), path));
  if (traps.errors().empty()) return {};

  for (const std::string& header : command.forcedHeaders()) {
    const std::string copy = copyOf(absolutePath(header));
    for (std::string& option : options) {
      if (option.ends_with(header) && statusOf(copy).isFile())
        option.replace(option.size() - header.size(), header.size(), copy);
    }
  }
  const Dialect& dialect = dialectOf(command.backend);
  Strings all;
  for (const std::string& folder : valuesOf(command.allArguments(), Role::kIncludeFolder)) {
    makeFolders(copyOf(folder));
    extend(all, dialect.includeFolder(copyOf(folder)));
  }
  extend(all, std::move(options));
  extend(all, dialect.includeFolder(joinPath(command.folder, parentOf(paths[0]))));
  const std::string source = copyOf(paths[0]);
  return sprungTraps(traps.errors(), command.library->compile({readFile(source), all, source}).log);
}

}  // namespace

void LibraryCompiler::run(CompilerRun& run, const Sources& sources) const {
  const ReachableFiles reach(run.request, sources);
  const Strings args = start(run.goal);
  if (reach.mayChange)
    run.errors = activeSwitchChanges(run, reach.paths, {args.begin() + 1, args.end()});
  if (!run.errors.empty()) {
    run.exitCode = 1;
    return;
  }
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
