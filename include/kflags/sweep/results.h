// What a sweep has found, and each form in which it is written.
#pragma once

#include "kflags/engine/build.h"
#include "kflags/resolve/config_draft.h"
#include "kflags/sweep/choose.h"

namespace kflags {

struct Measuring {
  std::string command;   // For the shell. Empty if the variants are only built.
  std::string metric;    // A regular expression. Empty for the wall time.
  std::string unit;      // Of the metric, if it is known.
  Strings otherMetrics;  // These are recorded, but do not rank.
  bool maximize = false;
  unsigned warmups = 1;
  unsigned repeats = 3;
  double timeoutSeconds = 0;
};

double medianOf(std::vector<double> samples);

struct Measurement {
  std::vector<double> samples;
  std::string failure;  // Why the variant is disqualified; there are then no samples.
  // For each other metric, what the runs printed of it.
  std::vector<std::vector<double>> others = {};

  // How `failure` starts if the program did not use a run-time switch's value.
  static constexpr std::string_view kIgnoredValues = "it did not take the value of ";

  [[nodiscard]] std::optional<double> otherMedian(size_t metric) const;

  // These need samples.
  [[nodiscard]] double median() const;
  [[nodiscard]] double lowest() const;
  [[nodiscard]] double highest() const;
};

struct SweptVariant {
  enum class Status { kFailed, kBuilt, kDisqualified, kMeasured };

  std::vector<std::optional<uint32_t>> values;  // By axis; nothing if the switch is inactive.
  bool isDefault = false;  // Each swept switch has the value that it has with no sweep.
  BuildReport build;
  std::string key;  // Hash of all that a measurement is known to depend on.
  Measurement measurement;

  [[nodiscard]] Status status() const;
  [[nodiscard]] std::string_view statusName() const;
  [[nodiscard]] std::string problem() const;  // Empty unless it failed or is disqualified.

  // The most that any of its kernels takes, or of those that --kernel names. Nothing if there are
  // no figures.
  std::optional<KernelFigures> peak;
};

struct SweepResults {
  std::string project;
  ConfigDraft common;  // What the command line gives all variants.
  std::vector<Axis> axes;
  Census census;
  Measuring measuring;
  std::vector<SweptVariant> variants;
  std::string kernel;  // The kernel whose figures are shown; empty for all.
  Strings devices;     // These three say where and when it ran.
  Strings compilers;
  std::string date;
  bool complete = false;
  std::string folder;  // Where the results are saved.

  // The measured ones first, from the best; then the others in their order.
  [[nodiscard]] std::vector<const SweptVariant*> ranked() const;
  [[nodiscard]] const SweptVariant* winner() const;  // Null if none was measured.
};

// The most that the kernels of this name take: with or without namespace, template arguments and
// parameters. An empty name stands for all.
std::optional<KernelFigures> peakUsage(const std::vector<KernelFigures>& kernels,
                                       std::string_view name);

// The text that follows the number in a --metric, if that is plain.
std::string unitIn(std::string_view metric);

// A line for each of the devices, the compilers, the date and the kernel.
std::vector<std::pair<std::string, std::string>> circumstancesOf(const SweepResults& results);

// results.json, format version 1. Users keep these files, so keys are only ever added.
std::string resultsJson(const SweepResults& results);

// The measurements in the results.json of an unfinished sweep, by key; none for a finished one.
std::map<std::string, Measurement> readUnfinished(const Document& document);

std::string resultsText(const SweepResults& results, Color color);
std::string resultsCsv(const SweepResults& results);
std::string resultsHtml(const SweepResults& results);

}  // namespace kflags
