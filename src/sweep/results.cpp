#include "kflags/sweep/results.h"

namespace kflags {
namespace {

using Status = SweptVariant::Status;

// `signature` is like "void space::name<3>(float*)".
bool isCalled(std::string_view signature, std::string_view name) {
  const std::string whole = joined(' ', replaceAll(signature, "(anonymous namespace)", ""), '(');
  for (size_t at = 0; (at = whole.find(name, at + 1)) != std::string::npos;) {
    if (at < whole.find_first_of("<(") && has(" :", whole.substr(at - 1, 1)) &&
        whole.find_first_of("<(", at + name.size()) == at + name.size()) {
      return true;
    }
  }
  return false;
}

}  // namespace

double medianOf(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  return samples[samples.size() / 2] / 2 + samples[(samples.size() - 1) / 2] / 2;
}

double Measurement::median() const { return medianOf(samples); }

std::optional<double> Measurement::otherMedian(size_t metric) const {
  return metric < others.size() && !others[metric].empty() ? std::optional(medianOf(others[metric]))
                                                           : std::nullopt;
}

double Measurement::lowest() const { return *std::min_element(samples.begin(), samples.end()); }
double Measurement::highest() const { return *std::max_element(samples.begin(), samples.end()); }

Status SweptVariant::status() const {
  if (!build.ok) return Status::kFailed;
  if (!measurement.failure.empty()) return Status::kDisqualified;
  return measurement.samples.empty() ? Status::kBuilt : Status::kMeasured;
}

std::string_view SweptVariant::statusName() const {
  constexpr std::array kNames = {"failed", "built", "disqualified", "measured"};
  return kNames[static_cast<size_t>(status())];
}

std::string SweptVariant::problem() const {
  if (build.ok) return measurement.failure;
  std::string failed = build.problem();
  if (build.firstError.empty()) return failed;
  return build.firstError.starts_with(failed) ? build.firstError
                                              : strf("{}: {}", failed, build.firstError);
}

std::optional<KernelFigures> peakUsage(const std::vector<KernelFigures>& kernels,
                                       std::string_view name) {
  std::optional<KernelFigures> peak;
  for (const KernelFigures& kernel : kernels) {
    if (!name.empty() && !isCalled(kernel.name, name)) continue;
    if (!peak) peak.emplace();
    peak->registers = std::max(peak->registers, kernel.registers);
    peak->spillStores = std::max(peak->spillStores, kernel.spillStores);
    peak->shared = std::max(peak->shared, kernel.shared);
  }
  return peak;
}

std::string unitIn(std::string_view metric) {
  if (std::ranges::count(metric, '(') != 1) return {};
  std::string rest(metric.substr(metric.rfind(')') + 1));
  for (const char* blank : {"\\s*", "\\s+", "\\s", " *", " +", " ?", "\\b", "$"})
    rest = replaceAll(rest, blank, " ");
  const auto isOfUnit = [](char c) { return isWordChar(c) || !isAscii(c) || c == '/' || c == '%'; };
  return std::ranges::all_of(trim(rest), isOfUnit) ? std::string(trim(rest)) : "";
}

std::vector<std::pair<std::string, std::string>> circumstancesOf(const SweepResults& results) {
  std::vector<std::pair<std::string, std::string>> lines;
  for (const std::string& device : results.devices) lines.emplace_back("Device", device);
  if (results.devices.empty() && !results.measuring.command.empty())
    lines.emplace_back("Device", "none was found for this code");
  for (const std::string& compiler : results.compilers) lines.emplace_back("Compiler", compiler);
  lines.emplace_back("Date", results.date);
  if (!results.kernel.empty()) lines.emplace_back("Kernel", results.kernel);
  return lines;
}

std::vector<const SweptVariant*> SweepResults::ranked() const {
  std::vector<std::tuple<bool, double, const SweptVariant*>> order;
  for (const SweptVariant& variant : variants) {
    const bool measured = variant.status() == Status::kMeasured;
    const double figure = measured ? variant.measurement.median() : 0;
    order.emplace_back(!measured, measuring.maximize ? -figure : figure, &variant);
  }
  std::sort(order.begin(), order.end());
  std::vector<const SweptVariant*> sorted;
  for (const auto& entry : order) sorted.push_back(std::get<2>(entry));
  return sorted;
}

const SweptVariant* SweepResults::winner() const {
  const std::vector<const SweptVariant*> order = ranked();
  return !order.empty() && order[0]->status() == Status::kMeasured ? order[0] : nullptr;
}

}  // namespace kflags
