#include "measure.h"

#include "kflags/portable/runtime/receipt.h"
#include "kflags/support/compiler_links.h"
#include "kflags/support/process.h"
#include "kflags/support/stopwatch.h"

namespace kflags {
namespace {

constexpr size_t kMostOutput = size_t{256} << 20;
constexpr size_t kShownOutput = 1000;

Strings variablesOf(const Variant& variant, const std::string& folder) {
  Strings variables = {"KFLAGS_VARIANT=" + variant.name, "KFLAGS_VARIANT_DIR=" + folder};
  for (const Setting& setting : variant.settings) {
    variables.push_back(
        strf("KFLAGS_VALUE_{}={}", withWordChars(setting.spec->name),
             setting.hasValue() ? valueText(setting.spec->type, setting.value) : ""));
  }
  return variables;
}

std::string failureOf(const ProcessResult& result, double timeoutSeconds) {
  if (result.output.size() > kMostOutput) return "it printed more than 256 MiB";
  if (result.stopped) return strf("it timed out after {:g} s", timeoutSeconds);
  if (result.signal != 0) return strf("it was ended by signal {}", result.signal);
  return result.ok() ? "" : strf("it exited with code {}", result.exitCode);
}

// The receipt lists the run-time values that the program applied. Returns a failure unless the last
// are the row's, since the sweep would otherwise measure one variant under many names.
std::string ignoredValue(const Batch::Member& row, const std::string& receipt) {
  const std::string text = tryReadFile(receipt).value_or("");
  std::string_view last;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with(row.variant.manifest->name + ' ')) last = line;
  }
  for (const size_t index : row.runTime) {
    const Setting& one = row.variant.settings[index];
    if (!has(last, runtime::receiptWord(one.spec->name, one.spec->type, one.active, one.value)))
      return joined(Measurement::kIgnoredValues, one.spec->name);
  }
  return "";
}

}  // namespace

Measurer::Measurer(const Measuring& measuring, Console& console)
    : measuring_(measuring), console_(console) {
  metrics_.emplace_back(measuring.metric);
  for (const std::string& other : measuring.otherMetrics) metrics_.emplace_back(other);
}

Measurement Measurer::measure(const Batch::Member& row, const std::string& folder,
                              const std::string& receipt) const {
  const Variant& variant = row.variant;
  Command command{{measuring_.command}, "", variablesOf(variant, folder), true};
  extend(command.environment, variablesBeforeBypass());
  if (!row.runTime.empty())
    command.environment.push_back(joined(runtime::kReceiptVariable, '=', receipt));
  Measurement measurement;
  measurement.others.resize(measuring_.otherMetrics.size());
  for (uint64_t run = 0; run < uint64_t{measuring_.warmups} + measuring_.repeats; ++run) {
    removeEmpty(receipt);
    const Stopwatch watch;
    const ProcessResult result = runProcess(command, [&](const std::string& output) {
      return watch.seconds() > measuring_.timeoutSeconds || output.size() > kMostOutput;
    });
    const double took = watch.seconds();
    const std::optional<double> figure =
        measuring_.metric.empty() ? took : metrics_[0].findIn(result.output);
    std::string failure = failureOf(result, measuring_.timeoutSeconds);
    if (failure.empty()) failure = ignoredValue(row, receipt);
    removeEmpty(receipt);
    if (failure.empty() && !figure) failure = "it printed no number that --metric matches";
    if (!failure.empty()) {
      const size_t shown = std::min(result.output.size(), kShownOutput);
      console_.print(strf("{} is disqualified, as {}\n{}", variant.name, failure,
                          result.output.substr(result.output.size() - shown)));
      return {{}, failure};
    }
    if (run < measuring_.warmups) continue;
    measurement.samples.push_back(*figure);
    for (size_t i = 1; i < metrics_.size(); ++i) {
      if (const auto other = metrics_[i].findIn(result.output))
        measurement.others[i - 1].push_back(*other);
    }
  }
  return measurement;
}

}  // namespace kflags
