// A compiler process whose command `kflags build` puts together.
#include "kflags/cache/unit_cache.h"
#include "library_compiler.h"

namespace kflags {
namespace {

class BuildCompiler : public ProcessCompiler {
 public:
  using ProcessCompiler::ProcessCompiler;

  [[nodiscard]] bool needsSwitchCheck() const override { return true; }

 protected:
  void prepare(const CompilerRun& run, Command& process, CompileJob& job) const override {
    refuseHiddenHeader(run.request);
    extend(process.environment, command.driver->variables());
    job.owner = join(dialectOf(command.backend).defines(fixedMacros), " ");
  }

 private:
  // If the config header has to go by its bare name, the compiler must find no other file by that.
  void refuseHiddenHeader(const CompileRequest& request) const {
    if (forcedHeaderName() != switches.header) return;
    const FileStatus own =
        statusOf(joinPath(command.folder, joinPath(switches.folder, switches.header)));
    const HeaderQuery query{switches.header, std::string(parentOf(request.source)),
                            HeaderQuery::Extent::kEveryMatch};
    for (const HeaderMatch& match :
         HeaderSearch(command.folder).find({.unordered = request.setup.folders.all()}, query)) {
      const FileStatus status = statusOf(joinPath(command.folder, match.path));
      if (!status.isFile() || status == own) continue;
      throw Error(strf("{} would be read in place of the config header", match.path),
                  "rename it, or move the project to a path of ASCII letters, digits and spaces");
    }
  }
};

}  // namespace

std::unique_ptr<Compiler> compilerForBuild(CompileCommand command, const SwitchSet& switches,
                                           std::vector<MacroDefinition> fixedMacros) {
  if (command.library != nullptr)
    return std::make_unique<LibraryCompiler>(std::move(command), switches, std::move(fixedMacros));
  return std::make_unique<BuildCompiler>(std::move(command), switches, std::move(fixedMacros));
}

}  // namespace kflags
