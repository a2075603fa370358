// `kflags run`: builds an executable, and then runs it.
#include "kflags/engine/report.h"
#include "kflags/support/compiler_links.h"
#include "kflags/support/process.h"
#include "shared_arguments.h"

namespace kflags {
namespace {

class Run : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("target", target_, "An executable; its own arguments follow --");
    declareBuild(arguments, request_, outputRoot_);
  }

  int run(const Context& context) override {
    const Project project = context.load(outputRoot_);
    const Target& target = project.manifest->targets[project.manifest->findTarget(target_)];
    if (target.kind != TargetKind::kExecutable) {
      throw Error(target.where, strf("{} is no executable, so it cannot be run", target_),
                  "use `kflags build`");
    }
    const Variant variant = context.resolve(project);
    request_.targets = {target_};
    const BuildReport report = build(project, {&variant, 1}, request_, context.console)[0];
    if (!report.ok) {
      context.console.print(buildSummary(report, 0));
      return kAnswerIsNo;
    }
    Strings command = report.artifacts.back().second;  // The target comes after its deps.
    extend(command, context.afterDashes);
    restoreCompilerLinks();
    becomeProcess(command);
  }

 private:
  std::string target_;
  BuildRequest request_;
  std::string outputRoot_;
};

}  // namespace

SubcommandPtr runCommand() { return std::make_unique<Run>(); }

}  // namespace kflags
