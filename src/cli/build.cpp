#include <chrono>

#include "kflags/build/report.h"
#include "shared_arguments.h"

namespace kflags {
namespace {

class Build : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.list("targets", request_.targets, "", "Default: every active target");
    arguments.flag("-n,--dry-run", request_.dryRun, "Show what would be compiled, and why");
    declareBuild(arguments, request_, outputRoot_);
  }

  int run(const Context& context) override {
    const auto start = std::chrono::steady_clock::now();
    const Project project = context.load(outputRoot_);
    const Variant variant = context.resolve(project);
    const BuildReport report = build(project, {&variant, 1}, request_, context.console)[0];
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    if (!request_.dryRun) context.console.print(buildSummary(report, took.count()));
    if (context.json) {
      JsonWriter json = jsonDocument();
      writeReport(json.key("variants").array().object(), report);
      print(json.finish());
    } else {
      print(request_.dryRun ? planList(report) : artifactList(report));
    }
    return report.ok ? kSuccess : kAnswerIsNo;
  }

 private:
  BuildRequest request_;
  std::string outputRoot_;
};

}  // namespace

SubcommandPtr buildCommand() { return std::make_unique<Build>(); }

}  // namespace kflags
