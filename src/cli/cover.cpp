// `kflags cover`: compiles every #if branch with few variants, or explains one line's condition.
#include "kflags/cover/cover.h"

#include "shared_arguments.h"

namespace kflags {
namespace {

class Cover : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.flag("--list", request_.onlyLists, "Only show the plan");
    arguments.text("--changed", request_.revision, "REV",
                   "Cover only the lines that differ from this git revision");
    arguments.text("--at", place_, "FILE:LINE", "Only say which values compile this line");
    arguments.flag("--configs", configs_, "Only say what the manifest's configurations compile");
    arguments.flag("--link", request_.links, "Also build the chosen variants whole");
    declareShard(arguments, shard_);
    arguments.flag("--markdown", markdown_, "Print a summary for a pull request");
    arguments.text("--lcov", files_.lcov, "FILE", "Write the covered lines for lcov");
    arguments.text("--results", files_.folder, "DIR",
                   "Write the results here; default: kflags-out/branch-coverage");
    declareCompiles(arguments, request_.build, outputRoot_);
  }

  int run(const Context& context) override {
    completeRequest(context);
    const Project project = context.load(outputRoot_);
    if (!place_.empty()) {
      const LineAnswer answer = conditionOfLine(project, request_, place_, context.console);
      print(context.json ? answer.json() : answer.text());
      return answer.coverage <= Coverage::kUncovered ? kSuccess : kAnswerIsNo;
    }
    if (files_.folder.empty() && !request_.onlyLists && !configs_)
      files_.folder = joinPath(project.outputRoot, "branch-coverage");
    files_.check();
    request_.wantsAllConditions = !files_.folder.empty();
    const CoverResults results = configs_ ? coverOfConfigs(project, request_, context.console)
                                          : cover(project, request_, context.console);
    show(context, results);
    files_.write(results);
    if (!files_.folder.empty())
      context.console.print("report.html and results.json are in " + shownPath(files_.folder));
    return results.failures.empty() ? kSuccess : kAnswerIsNo;
  }

 private:
  void completeRequest(const Context& context) {
    const int questions = (request_.onlyLists ? 1 : 0) + (place_.empty() ? 0 : 1) +
                          (configs_ ? 1 : 0) + (request_.links ? 1 : 0);
    if (questions > 1) throw Error("choose one of --list, --at, --configs and --link");
    if (markdown_ && context.json) throw Error("choose one of --json and --markdown");
    if ((configs_ || !place_.empty()) && !(request_.revision.empty() && shard_.empty()))
      throw Error("--changed and --shard go with neither --at nor --configs");
    if (!place_.empty() && (markdown_ || !files_.lcov.empty() || !files_.folder.empty()))
      throw Error("--at goes with none of --markdown, --lcov and --results");
    for (std::string* path : {&files_.lcov, &files_.folder}) {
      if (!path->empty()) *path = absolutePath(slashedPath(*path));
    }
    request_.selection = context.selection;
    request_.manifest = context.manifest;
    request_.shard = Shard::parse(shard_);
  }

  // Beside JSON or Markdown, the failures go to standard error, where they can be annotations.
  void show(const Context& context, const CoverResults& results) const {
    for (const Diagnostic& warning : coverWarnings(results)) context.console.report(warning);
    if (!context.json && !markdown_)
      return print(coverText(results, context.console.format(), context.color));
    for (const Diagnostic& error : coverErrors(results)) context.console.report(error);
    print(markdown_ ? coverMarkdown(results) : coverJson(results));
  }

  CoverRequest request_;
  CoverFiles files_;
  std::string place_;
  bool configs_ = false;
  bool markdown_ = false;
  std::string shard_;
  std::string outputRoot_;
};

}  // namespace

SubcommandPtr coverCommand() { return std::make_unique<Cover>(); }

}  // namespace kflags
