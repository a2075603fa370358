#include "library_run.h"

#include <set>
#include <unordered_set>

namespace kflags {
namespace {

// NVRTC does not say what it read. This follows each #include, whatever the conditionals decide, to
// every file that it could mean.
class Reach {
 public:
  Reach(const CompileSetup& setup, const std::string& source, Scanner& scanner, FileTable& table)
      : table_(table), folders_(setup.searchFolders) {
    const std::string header = joinPath(setup.switches.folder, setup.switches.header);
    extend(folders_, {std::string(parentOf(source)), setup.switches.folder});
    add(source);
    for (const std::string& name : setup.command.forcedHeaders()) find(name, currentFolder());
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (size_t i = 0; i < files.size(); ++i) {
      const std::string file = files[i];
      if (file == header) continue;
      const FileScan& scan = scanner.scan(file, Owner::kProject);
      isComplete = isComplete && !scan.includesComputedHeader && scan.doubt != Doubt::kAlways;
      for (const FileScan::Change& change : scan.changes) {
        if (const FixedMacro* macro = setup.switches.symbols.fixedMacro(change.macro))
          changed.insert(macro->name);
      }
      for (const std::string& name : scan.includedHeaders) find(name, std::string(parentOf(file)));
    }
  }

  Strings files;
  bool isComplete = true;
  std::set<std::string> changed;  // The fixed macros that have a #define or #undef.

 private:
  void find(const std::string& name, const std::string& beside) {
    add(joinPath(beside, name));
    for (const std::string& folder : folders_) add(joinPath(folder, name));
  }

  void add(const std::string& spelling) {
    Strings dropped;
    const std::string path = table_.collapse(spelling, dropped);
    if (!seen_.insert(path).second) return;
    const FileStatus status = table_.status(path);
    if (status.isFile()) files.push_back(spelling);
    isComplete = isComplete && status.isKnown();
  }

  FileTable& table_;
  Strings folders_;
  std::unordered_set<std::string> seen_;
};

// With no preprocessed text to read, the end of the source checks that each switch is as it was.
std::string finalChecks(const SymbolTable& table, const Reach& reach, const JitLibrary& library) {
  std::string text = "\n\n#line 1 \"<kflags>\"\n";
  for (const Symbol& symbol : table.symbols()) {
    const FixedMacro* macro = table.fixedMacro(hash64(symbol.name));
    if (macro == nullptr || (reach.isComplete && !reach.changed.contains(macro->name))) continue;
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

LibraryRun runLibrary(const CompileSetup& setup, const std::string& source, const Strings& options,
                      Scanner& scanner, FileTable& files) {
  const CompileCommand& command = setup.command;
  const Reach reach(setup, source, scanner, files);
  const std::string path = joinPath(command.folder, source);
  const JitJob job{readFile(path) + finalChecks(setup.switches.symbols, reach, *command.library),
                   options, path, command.product, command.reportsFigures};
  return {command.library->compile(job), reach.isComplete ? reach.files : Strings()};
}

}  // namespace kflags
