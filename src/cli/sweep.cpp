// `kflags sweep`: lists, builds and ranks combinations of values.
#include "kflags/sweep/sweep.h"

#include "kflags/support/process.h"
#include "shared_arguments.h"
#include "shared_reports.h"

namespace kflags {
namespace {

class Sweep : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    Choice& choice = request_.choice;
    Measuring& measuring = request_.measuring;
    arguments.list("switches", axes_, "",
                   "NAME, NAME=32,64 or NAME=1..8; default: all that list their values");
    arguments.flag("--list", list_, "Only list the valid combinations");
    arguments.flag("--pairwise", choice.pairwise,
                   "Take just enough combinations to cover every valid pair of values");
    arguments.number("--sample", choice.sample, "Take this many combinations at random");
    arguments.number("--seed", choice.seed, "The seed for --sample and --pairwise; default: 1");
    declareShard(arguments, shard_);
    arguments.list("--target", request_.build.targets, "NAME",
                   "The targets to build; default: every active one");
    arguments.text("--run", measuring.command, "CMD",
                   "Rank the variants by this shell command, which gets $KFLAGS_VARIANT_DIR");
    arguments.list(
        "--metric", metrics_, "REGEX",
        "Rank by the number that it prints, not by wall time; further ones are recorded");
    arguments.text("--unit", measuring.unit, "TEXT",
                   "The unit of the metric; default: the text after its number in --metric");
    arguments.flag("--maximize", measuring.maximize, "Rank the highest figure first");
    arguments.number("--warmup", measuring.warmups,
                     "Run each variant this often before measuring; default: 1");
    arguments.number("--repeats", measuring.repeats, "Measure each variant this often; default: 3");
    arguments.text("--timeout", timeout_, "SECONDS", "The time limit of each run; default: 300");
    arguments.text("--kernel", request_.kernel, "NAME",
                   "Show this kernel's registers; default: the most of any");
    arguments.text("--device", request_.device, "TEXT",
                   "What the report calls the device; default: those here that fit the targets");
    arguments.text("--results", request_.folder, "DIR",
                   "Write the results here; default: a folder in kflags-out/sweeps");
    arguments.flag("--fresh", request_.fresh, "Do not resume an unfinished sweep");
    declareBuild(arguments, request_.build, outputRoot_);
  }

  int run(const Context& context) override {
    completeRequest(context);
    const Project project = context.load(outputRoot_);
    Space space(project.manifest, context.selection, environmentVariable,
                readAxes(*project.manifest, axes_));
    if (list_) {
      const Census census = listRows(space, request_.choice,
                                     context.json ? ListFormat::kJson : ListFormat::kText, print);
      context.console.print(census.text());
      return census.chosen > 0 ? kSuccess : kAnswerIsNo;
    }
    const SweepResults results = sweep(project, space, request_, context.console);
    if (context.json) print(resultsJson(results));
    if (results.variants.empty()) return results.census.chosen > 0 ? kSuccess : kAnswerIsNo;
    for (const auto& [subject, text] : circumstancesOf(results))
      context.console.print(strf("{}: {}", subject, oneLine(text)));
    if (!context.json) print(resultsText(results, context.color));
    context.console.print(
        strf("report.html, results.csv and results.json are in {}", shownPath(results.folder)));

    const bool lacksWinner = !request_.measuring.command.empty() && results.winner() == nullptr;
    const bool ignoresValues = std::ranges::any_of(results.variants, [](const SweptVariant& one) {
      return one.measurement.failure.starts_with(Measurement::kIgnoredValues);
    });
    if (ignoresValues) {
      context.console.report({{},
                              "the program did not take the values of the run-time switches",
                              "call readEnvironment(), resolve(), and then apply() or a function "
                              "that gives options; or sweep with --bind NAME=compile"});
    }
    int code = lacksWinner || ignoresValues ? kAnswerIsNo : kSuccess;
    for (const SweptVariant& variant : results.variants)
      code = std::max(code, exitCodeOf(variant.build));
    return code;
  }

 private:
  void completeRequest(const Context& context) {
    Measuring& measuring = request_.measuring;
    if (!metrics_.empty()) {
      measuring.metric = metrics_[0];
      measuring.otherMetrics.assign(metrics_.begin() + 1, metrics_.end());
    }
    request_.selection = context.selection;
    request_.choice.shard = Shard::parse(shard_);
    measuring.timeoutSeconds = parseValue(Type::kDouble, timeout_, {}, "--timeout").real();
    if (measuring.timeoutSeconds <= 0) throw Error("--timeout must be more than 0");
    if (measuring.repeats == 0) throw Error("--repeats must be at least 1");
    if (measuring.command.empty() && (!measuring.metric.empty() || measuring.maximize))
      throw Error("--metric and --maximize need --run");
    if (measuring.metric.empty() && !measuring.unit.empty()) throw Error("--unit needs --metric");
    if (measuring.unit.empty()) measuring.unit = unitIn(measuring.metric);
    if (list_ && !measuring.command.empty()) throw Error("choose one of --list and --run");
  }

  Strings axes_;
  Strings metrics_;
  bool list_ = false;
  std::string shard_;
  std::string timeout_ = "300";
  std::string outputRoot_;
  SweepRequest request_;
};

}  // namespace

SubcommandPtr sweepCommand() { return std::make_unique<Sweep>(); }

}  // namespace kflags
