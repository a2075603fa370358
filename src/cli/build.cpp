// `kflags build`: builds one configuration or all of them, and prints the outcome.
#include "kflags/engine/report.h"
#include "kflags/support/stopwatch.h"
#include "shared_arguments.h"
#include "shared_reports.h"

namespace kflags {
namespace {

class Build : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.list("targets", request_.targets, "",
                   "The targets to build; default: every active one");
    arguments.flag("-n,--dry-run", request_.dryRun, "Show what would be compiled, and why");
    arguments.flag("--all", all_, "Build every configuration, sharing objects between them");
    declareShard(arguments, shard_);
    declareBuild(arguments, request_, outputRoot_);
  }

  int run(const Context& context) override {
    if (!all_ && !shard_.empty()) throw Error("--shard needs --all");
    const Project project = context.load(outputRoot_);
    const std::vector<BuildReport> reports =
        all_ ? buildAll(project, context.selection, Shard::parse(shard_), request_, context.console)
             : buildOne(context, project);
    reportErrors(reports, context.console);
    if (context.json) {
      JsonWriter json = jsonDocument();
      json.key("variants").array();
      for (const BuildReport& report : reports) {
        writeReport(json.object(), report);
        json.end();
      }
      print(json.finish());
    } else if (request_.dryRun) {
      for (const BuildReport& report : reports) print(planList(report));
    } else {
      print(all_ ? variantTable(reports, context.color) : artifactList(reports[0]));
    }
    int code = kSuccess;
    for (const BuildReport& report : reports) code = std::max(code, exitCodeOf(report));
    return code;
  }

 private:
  [[nodiscard]] std::vector<BuildReport> buildOne(const Context& context,
                                                  const Project& project) const {
    const Stopwatch watch;
    const Variant variant = context.resolve(project);
    std::vector<BuildReport> reports = build(project, {&variant, 1}, request_, context.console);
    if (!request_.dryRun) context.console.print(buildSummary(reports[0], watch.seconds()));
    return reports;
  }

  bool all_ = false;
  std::string shard_;
  BuildRequest request_;
  std::string outputRoot_;
};

}  // namespace

SubcommandPtr buildCommand() { return std::make_unique<Build>(); }

}  // namespace kflags
