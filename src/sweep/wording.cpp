#include "wording.h"

namespace kflags {
namespace {

Strings valueCells(const SweepResults& results, const SweptVariant& variant) {
  Strings cells;
  for (size_t axis = 0; axis < results.axes.size(); ++axis) {
    const std::optional<uint32_t> value = variant.values[axis];
    cells.push_back(value ? results.axes[axis].texts[*value] : "-");
  }
  return cells;
}

Strings figureCells(const SweptVariant& variant) {
  const std::optional<KernelFigures> peak = variant.peak;
  if (!peak) return {"-", "-", "-"};
  return {std::to_string(peak->registers), strf("{} B", peak->spillStores),
          strf("{} B", peak->shared)};
}

}  // namespace

std::string valuesText(const SweepResults& results, const SweptVariant& variant) {
  Strings values;
  for (size_t i = 0; i < results.axes.size(); ++i) {
    const Axis& axis = results.axes[i];
    if (const std::optional<uint32_t> value = variant.values[i])
      values.push_back(axis.spec->name + "=" + axis.texts[*value]);
  }
  return join(values, " ");
}

ResultTable::ResultTable(const SweepResults& results, Switches switches) {
  const Measuring& measuring = results.measuring;
  const bool ran = !measuring.command.empty();
  const bool hasFigures = std::any_of(results.variants.begin(), results.variants.end(),
                                      [](const SweptVariant& one) { return one.peak.has_value(); });
  if (ran) columns.emplace_back("rank");
  if (switches == Switches::kOneColumn) {
    proseColumns.push_back(columns.size());
    columns.emplace_back("values");
  } else {
    for (const Axis& axis : results.axes) columns.push_back(axis.spec->name);
  }
  if (hasFigures) extend(columns, {"registers", "spills", "shared"});
  if (ran) extend(columns, {measuring.metric.empty() ? "time" : "metric", "spread"});
  for (size_t i = 0; i < measuring.otherMetrics.size(); ++i)
    columns.push_back(strf("metric {}", i + 2));
  extend(columns, {"variant", "note"});
  proseColumns.push_back(columns.size() - 1);

  for (const SweptVariant* variant : results.ranked()) {
    const bool measured = variant->status() == SweptVariant::Status::kMeasured;
    Strings cells;
    if (ran) cells.push_back(measured ? std::to_string(rows.size() + 1) : "-");
    extend(cells, switches == Switches::kOneColumn ? Strings{valuesText(results, *variant)}
                                                   : valueCells(results, *variant));
    if (hasFigures) extend(cells, figureCells(*variant));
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
    if (!variant->isDefault || variant->status() != SweptVariant::Status::kMeasured) continue;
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
        return other->status() == SweptVariant::Status::kMeasured &&
               other->measurement.lowest() <= best.highest() &&
               other->measurement.highest() >= best.lowest();
      });
  return text +
         (close == 0 ? "." : strf(". Its spread overlaps that of {}.", counted(close, "other")));
}

std::string winningConfig(const SweepResults& results) {
  ConfigDraft config = results.common;
  const SweptVariant& winner = *results.winner();
  for (size_t i = 0; i < results.axes.size(); ++i) {
    const Axis& axis = results.axes[i];
    if (winner.values[i]) config.values.emplace_back(axis.spec, axis.texts[*winner.values[i]]);
  }
  return config.json(JsonWriter::Layout::kOneLine);
}

}  // namespace kflags
