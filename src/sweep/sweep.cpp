#include "kflags/sweep/sweep.h"

#include <chrono>
#include <ctime>
#include <utility>

#include "devices.h"
#include "kflags/engine/report.h"
#include "kflags/project/source_files.h"
#include "kflags/support/process.h"
#include "kflags/support/record.h"
#include "measure.h"
#include "result_files.h"
#include "wording.h"

namespace kflags {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kMostVariants = 10'000;
constexpr size_t kBatchSize = 128;  // The rows that are built together, and then run.

std::string currentDate() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", std::gmtime(&now));
  return text.data();
}

// Hashes what a run may read though no artifact holds it: a kernel's source, or a script.
Digest runTimeInputs(const Project& project, const std::string& command) {
  Strings files = sourcesBelow(project);
  for (const std::string& word : shellSplit(command)) {
    const bool isScript =
        statusOf(word).isFile() && tryReadFile(word, 2).value_or("").starts_with("#!");
    if (isScript || contains(std::array{".py", ".sh", ".cl", ".cu", ".hip"}, extensionOf(word)))
      files.push_back(word);
  }
  std::string all;
  for (const std::string& file : files)
    viewFile(file, [&](std::string_view bytes) { all += encode(file, nameHash(bytes)); });
  return nameHash(all);
}

class Sweeper {
 public:
  Sweeper(const Project& project, Space& space, const SweepRequest& request, Console& console)
      : project_(project),
        space_(space),
        request_(request),
        console_(console),
        batcher_(project, space, request.selection),
        measurer_(request.measuring, console) {
    results_.project = project.manifest->name;
    results_.axes = space.axes();
    results_.measuring = request.measuring;
    results_.kernel = request.kernel;
    results_.date = currentDate();
    // Without the sweep's values there may be no valid variant, and so no default.
    Problems().attempt([&] { defaultRow_ = space.rowOf(project.resolve(request.selection)); });
  }

  SweepResults run() {
    chooseVariants();
    if (rows_.empty()) return std::move(results_);
    checkResultFiles(results_.folder);
    const FileLock lock(joinPath(results_.folder, ".lock"), [&] {
      console_.print("kflags: waiting for another sweep that uses " + shownPath(results_.folder));
    });
    loadUnfinished();
    if (!request_.measuring.command.empty())
      inputs_ = runTimeInputs(project_, request_.measuring.command);
    if (!request_.device.empty()) {
      results_.devices = {request_.device};
    } else if (!request_.measuring.command.empty()) {
      machine_ = deviceNames();
    }
    results_.variants.reserve(rows_.size());
    try {
      while (results_.variants.size() < rows_.size()) runBatch();
    } catch (const Interrupted&) {
      if (unsaved_) save();
      throw;
    }
    results_.complete = true;
    save();
    writeResultFile(results_.folder, kResultsCsv, resultsCsv(results_));
    writeResultFile(results_.folder, kResultsHtml, resultsHtml(results_));
    return std::move(results_);
  }

 private:
  void chooseVariants() {
    std::string identity = encode(request_.measuring.command, request_.build.targets);
    Choice choice = request_.choice;
    // The winner is compared with the default.
    if (!request_.measuring.command.empty()) choice.defaultRow = defaultRow_;
    results_.census = chooseRows(space_, choice, [&](const Row& row) {
      if (rows_.size() == kMostVariants) return;
      rows_.push_back(row);
      identity += space_.nameOf(row);
    });
    console_.print(results_.census.text());
    if (results_.census.taken > kMostVariants) {
      throw Error(strf("{} variants are too many to build; the limit is {}", results_.census.taken,
                       kMostVariants),
                  "take a part with --pairwise, --sample N or --shard I/N");
    }
    results_.folder = request_.folder.empty()
                          ? joinPath(project_.outputRoot, "sweeps/" + nameHash(identity).hex(8))
                          : absolutePath(request_.folder);
  }

  void loadUnfinished() {
    const std::string path = joinPath(results_.folder, kResultsJson);
    std::optional<std::string> text = tryReadFile(path);
    if (!text || request_.fresh) return;
    try {
      saved_ = readUnfinished(Document(shownPath(path), std::move(*text)));
    } catch (const Error& failure) {
      Diagnostic error = failure.diagnostics()[0];
      throw Error(error.note({}, "--fresh replaces this file, and --results DIR keeps it"));
    }
  }

  [[nodiscard]] Strings devicesOf(const Variant& variant) const {
    if (!request_.device.empty()) return {request_.device};
    return devicesFor(project_.manifest->targets.empty()
                          ? Plan()
                          : makePlan(project_, variant, request_.build.targets),
                      machine_);
  }

  // Hashes all that a measurement depends on, so that a resumed sweep keeps no outdated one.
  [[nodiscard]] std::string keyOf(const Variant& variant, const BuildReport& report,
                                  const Strings& devices) const {
    const Measuring& how = request_.measuring;
    std::string all = encode(how.command, how.metric, how.otherMetrics, how.warmups, how.repeats,
                             exactFigure(how.timeoutSeconds), currentFolder());
    Strings files = {joinPath(report.folder, "gen/resolved.json")};
    all += encode(variant.name, Definitions(variant).text, devices, inputs_);
    for (const auto& [target, paths] : report.artifacts) extend(files, paths);
    for (const std::string& file : files)
      viewFile(file, [&](std::string_view bytes) { encodeTo(all, nameHash(bytes)); });
    return nameHash(all).hex();
  }

  void addResult(const Variant& variant, BuildReport report, const Strings& devices) {
    const Row& row = rows_[results_.variants.size()];
    SweptVariant& result = results_.variants.emplace_back();
    result.isDefault = row == defaultRow_;
    for (size_t axis = 0; axis < row.size(); ++axis)
      result.values.push_back(space_.isActive(axis, row) ? std::optional(row[axis]) : std::nullopt);
    if (report.ok && !request_.measuring.command.empty()) {
      result.key = keyOf(variant, report, devices);
      for (const std::string& device : devices) addOnce(results_.devices, device);
    }
    if (const auto found = saved_.find(result.key); found != saved_.end())
      result.measurement = found->second;
    result.peak = peakUsage(report.kernels, request_.kernel);
    for (const std::string& compiler : report.compilers) addOnce(results_.compilers, compiler);
    result.build = std::move(report);
    result.build.name = variant.name;
  }

  // Refuses a --kernel that names no kernel, before any time goes to measuring.
  void checkKernel(const std::vector<BuildReport>& reports) {
    Strings names;
    for (const BuildReport& report : reports) {
      hasKernel_ = hasKernel_ || peakUsage(report.kernels, request_.kernel);
      for (const KernelFigures& kernel : report.kernels) addOnce(names, kernel.name);
    }
    if (hasKernel_ || request_.kernel.empty() || std::ranges::none_of(reports, &BuildReport::ok))
      return;
    throw Error(
        strf("no kernel is called '{}'", request_.kernel),
        names.empty() ? "ptxas gave the figures of none" : "the kernels are: " + join(names, ", "));
  }

  void runBatch() {
    const size_t first = results_.variants.size();
    const Batch batch =
        batcher_.next(std::span(rows_).subspan(first, std::min(kBatchSize, rows_.size() - first)));
    if (first == 0)
      results_.common = draftOf(batch.members[0].variant, request_.selection.defines.size());
    BuildRequest request = request_.build;
    request.isOneOfMany = request.measures = true;
    std::vector<BuildReport> reports = build(project_, batch.builds, request, console_);
    reportErrors(reports, console_);
    checkKernel(reports);
    std::vector<Strings> devices(reports.size());
    for (size_t i = 0; i < reports.size() && !request_.measuring.command.empty(); ++i) {
      if (reports[i].ok) devices[i] = devicesOf(batch.builds[i]);
    }
    for (const Batch::Member& member : batch.members) {
      BuildReport& report = reports[member.build];
      addResult(member.variant, report, devices[member.build]);
      // Later rows with the same build report its units as reused.
      for (const BuildReport::Compile& one : std::exchange(report.compiled, {}))
        report.reused.push_back(one.source);
      report.linked.clear();
    }
    if (request_.measuring.command.empty()) return;

    for (size_t i = 0; i < batch.members.size(); ++i) {
      SweptVariant& result = results_.variants[first + i];
      if (!result.build.ok) continue;
      const bool resumed = result.status() != SweptVariant::Status::kBuilt;
      console_.progress(strf("[{}/{}] {} {}", first + i + 1, rows_.size(),
                             resumed ? "resume" : "run", join(batch.members[i].defines, " ")));
      if (resumed) continue;
      result.measurement = measurer_.measure(batch.members[i], result.build.folder,
                                             joinPath(results_.folder, ".kflags-receipt"));
      unsaved_ = true;
      if (Clock::now() >= nextSave_) save();
    }
    console_.endProgress();
  }

  // Once the file is large, saving it may take only a tenth of the time.
  void save() {
    const Clock::time_point start = Clock::now();
    writeResultFile(results_.folder, kResultsJson, resultsJson(results_));
    unsaved_ = false;
    if (results_.variants.size() > kBatchSize) nextSave_ = start + 10 * (Clock::now() - start);
  }

  const Project& project_;
  Space& space_;
  const SweepRequest& request_;
  Console& console_;
  Batcher batcher_;
  Measurer measurer_;
  std::optional<Row> defaultRow_;
  std::vector<Row> rows_;
  std::map<std::string, Measurement> saved_;
  SweepResults results_;
  DeviceNames machine_;
  Digest inputs_;
  bool hasKernel_ = false;
  bool unsaved_ = false;
  Clock::time_point nextSave_;
};

}  // namespace

SweepResults sweep(const Project& project, Space& space, const SweepRequest& request,
                   Console& console) {
  return Sweeper(project, space, request, console).run();
}

}  // namespace kflags
