#include "wording.h"

namespace kflags {
namespace {

// A spreadsheet takes text for a formula by its first character, even between quotes.
std::string textField(std::string_view text) {
  const std::string_view start = trim(text).substr(0, 1);
  const bool formula = !start.empty() && has("=+-@", start);
  const std::string guarded = strf("{}{}", formula ? "'" : "", text);
  const bool plain = guarded.find_first_of("\",;\t\r\n") == std::string::npos;
  return plain ? guarded : strf("\"{}\"", replaceAll(guarded, "\"", "\"\""));
}

}  // namespace

std::string resultsCsv(const SweepResults& results) {
  Strings header = {"variant"};
  for (const Axis& axis : results.axes) header.push_back(textField(axis.spec->name));
  header.emplace_back("registers,spills,shared,median,min,max,status,problem");
  const size_t otherMetrics = results.measuring.otherMetrics.size();
  for (size_t i = 0; i < otherMetrics; ++i) header.push_back(strf("metric_{}", i + 2));
  std::string out = join(header, ",") + "\r\n";
  for (const SweptVariant* variant : results.ranked()) {
    Strings row = {textField(variant->build.name)};
    for (size_t i = 0; i < results.axes.size(); ++i) {
      const Axis& axis = results.axes[i];
      const std::string text = variant->values[i] ? axis.texts[*variant->values[i]] : "";
      row.push_back(isText(axis.spec->type) ? textField(text) : text);
    }
    const std::optional<KernelFigures> peak = variant->peak;
    extend(row, peak ? Strings{std::to_string(peak->registers), std::to_string(peak->spillStores),
                               std::to_string(peak->shared)}
                     : Strings(3));
    const Measurement& runs = variant->measurement;
    extend(row, runs.samples.empty()
                    ? Strings(3)
                    : Strings{exactFigure(runs.median()), exactFigure(runs.lowest()),
                              exactFigure(runs.highest())});
    extend(row, {std::string(variant->statusName()), textField(variant->problem())});
    for (size_t i = 0; i < otherMetrics; ++i) {
      const std::optional<double> median = runs.otherMedian(i);
      row.push_back(median ? exactFigure(*median) : "");
    }
    append(out, join(row, ","), "\r\n");
  }
  return out;
}

}  // namespace kflags
