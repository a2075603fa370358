// Ranks the variants, and words the outcome.
#include "values.h"

namespace kflags {
namespace {

using Status = SweptVariant::Status;

Strings usageCells(const SweptVariant& variant) {
  const std::optional<KernelFigures> peak = variant.peak;
  if (!peak) return {"-", "-", "-"};
  return {std::to_string(peak->registers), strf("{} B", peak->spillStores),
          strf("{} B", peak->shared)};
}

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
    lines.emplace_back("Device", "none of CUDA or OpenCL");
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

ResultTable::ResultTable(const SweepResults& results) {
  const Measuring& measuring = results.measuring;
  const bool ran = !measuring.command.empty();
  const bool hasUsage = std::any_of(results.variants.begin(), results.variants.end(),
                                    [](const SweptVariant& one) { return one.peak.has_value(); });
  if (ran) columns.emplace_back("rank");
  for (const Axis& axis : results.axes) columns.push_back(axis.spec->name);
  if (hasUsage) extend(columns, {"registers", "spills", "shared"});
  if (ran) extend(columns, {measuring.metric.empty() ? "time" : "metric", "spread"});
  for (size_t i = 0; i < measuring.otherMetrics.size(); ++i)
    columns.push_back(strf("metric {}", i + 2));
  extend(columns, {"variant", "note"});

  for (const SweptVariant* variant : results.ranked()) {
    const bool measured = variant->status() == Status::kMeasured;
    Strings cells;
    if (ran) cells.push_back(measured ? std::to_string(rows.size() + 1) : "-");
    for (size_t axis = 0; axis < results.axes.size(); ++axis) {
      const std::optional<uint32_t> value = variant->values[axis];
      cells.push_back(value ? results.axes[axis].texts[*value] : "-");
    }
    if (hasUsage) extend(cells, usageCells(*variant));
    const Measurement& runs = variant->measurement;
    if (measured) {
      extend(cells, {shownFigure(measuring, runs.median()),
                     strf("{} to {}", shownFigure(measuring, runs.lowest()),
                          shownFigure(measuring, runs.highest()))});
    } else if (ran) {
      extend(cells, {"-", "-"});
    }
    for (size_t i = 0; i < measuring.otherMetrics.size(); ++i) {
      const std::optional<double> figure = runs.otherMedian(i);
      const std::string text =
          figure ? strf("{:.5g} {}", *figure, unitIn(measuring.otherMetrics[i])) : "-";
      cells.emplace_back(trim(text));
    }
    const std::string problem = variant->problem();
    extend(cells,
           {variant->build.name, !problem.empty() ? strf("{}: {}", variant->statusName(), problem)
                                 : variant->isDefault ? "the default"
                                                      : ""});
    rows.emplace_back(variant, std::move(cells));
  }
}

std::string verdictOf(const SweepResults& results) {
  const SweptVariant* winner = results.winner();
  if (winner == nullptr) return "No variant ran to its end, so there is no winner.";
  const Measurement& best = winner->measurement;
  const Measuring& measuring = results.measuring;
  std::string text = "The winner has " + shownFigure(measuring, best.median());
  const std::vector<const SweptVariant*> order = results.ranked();
  for (const SweptVariant* variant : order) {
    if (!variant->isDefault || variant->status() != Status::kMeasured) continue;
    const double usual = variant->measurement.median();
    if (variant == winner) {
      text += ", and is the default";
    } else if (usual > 0 && best.median() > 0) {
      text += strf(", {:.2f} times better than the default's {}",
                   measuring.maximize ? best.median() / usual : usual / best.median(),
                   shownFigure(measuring, usual));
    }
  }
  const size_t close =
      std::count_if(order.begin() + 1, order.end(), [&](const SweptVariant* other) {
        return other->status() == Status::kMeasured &&
               other->measurement.lowest() <= best.highest() &&
               other->measurement.highest() >= best.lowest();
      });
  return text +
         (close == 0 ? "." : strf(". Its spread overlaps that of {}.", counted(close, "other")));
}

std::string winningConfig(const SweepResults& results) {
  JsonWriter json;
  json.object(JsonWriter::Layout::kOneLine);
  if (!results.configs.empty()) json.key("extends").strings(results.configs);
  json.key("set").object();
  for (const auto& [spec, text] : results.fixed)
    json.key(spec->name).raw(jsonValue(spec->type, text));
  const SweptVariant& winner = *results.winner();
  for (size_t i = 0; i < results.axes.size(); ++i) {
    const Axis& axis = results.axes[i];
    if (winner.values[i])
      json.key(axis.spec->name).raw(jsonValue(axis.spec->type, axis.texts[*winner.values[i]]));
  }
  json.end();
  if (!results.binds.empty()) json.key("bind").object();
  for (const auto& [name, binding] : results.binds) json.key(name).string(binding);
  return std::string(trim(json.finish()));
}

std::string resultsText(const SweepResults& results, Color color) {
  const ResultTable content(results);
  Table table;
  std::vector<Table::Cell> header;
  for (const std::string& column : content.columns) header.emplace_back(column, Style::kBold);
  table.add(header);
  for (const auto& [variant, cells] : content.rows) {
    std::vector<Table::Cell> row(cells.begin(), cells.end());
    row.back().style = variant->problem().empty() ? Style::kDim : Style::kRed;
    table.add(row);
  }
  std::string out = table.render(color, "");
  if (results.measuring.command.empty()) return out;
  append(out, '\n', verdictOf(results), '\n');
  if (results.winner() != nullptr)
    append(out, "For the manifest's \"configs\":\n  \"best\": ", winningConfig(results), '\n');
  return out;
}

}  // namespace kflags
