#include "nvrtc_compile.h"

namespace kflags {
namespace {

// NVRTC does not say what it read. This follows each #include, whatever the conditionals decide, to
// every file that it could mean.
class Reach {
 public:
  Reach(Workspace& workspace, const Recipe& recipe, const std::string& source)
      : session_(workspace.session), folders_(recipe.searchFolders) {
    extend(folders_, {std::string(parentOf(source)), workspace.generated});
    add(source);
    for (const std::string& name : nvrtcForcedHeaders(recipe.command)) find(name, currentFolder());
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (size_t i = 0; i < files.size(); ++i) {
      const std::string file = files[i];
      if (pathWithin(file, workspace.generated)) continue;
      const FileScan& scan = session_.scanner.scanFile(file, Owner::kProject);
      isComplete = isComplete && !scan.computesHeaderName;
      for (const FileScan::Change& change : scan.changes)
        changed.insert(workspace.symbols.symbols[change.symbol].name);
      for (const std::string& name : scan.headerNames) find(name, std::string(parentOf(file)));
    }
  }

  Strings files;
  bool isComplete = true;
  std::unordered_set<std::string> changed;  // Symbols that have a #define or #undef.

 private:
  void find(const std::string& name, const std::string& beside) {
    add(joinPath(beside, name));
    for (const std::string& folder : folders_) add(joinPath(folder, name));
  }

  void add(const std::string& spelling) {
    Strings dropped;
    const std::string path = session_.files.collapse(spelling, dropped);
    if (seen_.insert(path).second && session_.files.status(path).isFile())
      files.push_back(spelling);
  }

  Session& session_;
  Strings folders_;
  std::unordered_set<std::string> seen_;
};

// With no preprocessed text to read, the end of the source checks that each switch is as it was.
std::string finalChecks(const Definitions& definitions,
                        const std::unordered_set<std::string>& changed) {
  std::string text = "\n\n#line 1 \"<kflags>\"\n";
  for (const Definition& emitted : definitions.switches) {
    const Switch& spec = *emitted.spec;
    for (const Macro& macro : emitted.macros) {
      if (!spec.audience.nvrtc || spec.sourceMayChange || !changed.contains(macro.name)) continue;
      const bool compares = macro.number && spec.type != Type::kFlag;
      text += strf(
          "#if {}defined({}){}\n#error \"kflags: a source changes {}; remove that line, or give "
          "the "
          "switch source_may_change\"\n#endif\n",
          macro.body ? "!" : "", macro.name,
          compares ? strf(" || ({} + 0) != {}", macro.name, *macro.body) : "", macro.name);
      if (macro.body && !macro.number) {
        text +=
            strf("#pragma nv_diag_error 47\n#define {}{} {}\n", macro.name, spec.macroParameters,
                 *macro.body);  // 47 is "incompatible redefinition".
      }
    }
  }
  return text;
}

}  // namespace

NvrtcRun compileWithNvrtc(Workspace& workspace, const Unit& unit, const Strings& options) {
  const Recipe& recipe = workspace.recipes[unit.profile];
  const Reach reach(workspace, recipe, unit.source);
  const std::string path = joinPath(workspace.session.project.folder, unit.source);
  const NvrtcJob job{readFile(path) + finalChecks(workspace.definitions, reach.changed), options,
                     path, recipe.profile->product, recipe.profile->reportsUsage};
  return {workspace.session.toolbox.nvrtc(recipe.toolkit).compile(job),
          reach.isComplete ? reach.files : Strings()};
}

}  // namespace kflags
