#include "kflags/engine/report.h"
#include "wording.h"

namespace kflags {
namespace {

constexpr int kResultsVersion = 1;
constexpr auto kOneLine = JsonWriter::Layout::kOneLine;

void writeKernels(JsonWriter& json, const SweptVariant& variant) {
  json.key("kernels").array();
  for (const KernelFigures& kernel : variant.build.kernels) {
    json.object(kOneLine).key("name").string(kernel.name).key("source").string(kernel.source);
    json.key("arch").string(kernel.arch).key("registers").number(kernel.registers);
    json.key("spill_stores")
        .number(kernel.spillStores)
        .key("spill_loads")
        .number(kernel.spillLoads);
    json.key("shared").number(kernel.shared).end();
  }
  json.end();
  if (const std::optional<KernelFigures> peak = variant.peak) {
    json.key("registers").number(peak->registers).key("spills").number(peak->spillStores);
    json.key("shared").number(peak->shared);
  }
}

void writeVariant(JsonWriter& json, const std::vector<Axis>& axes, const SweptVariant& variant) {
  writeReport(json.object(), variant.build);
  json.key("set").object(kOneLine);
  for (size_t i = 0; i < axes.size(); ++i) {
    if (const std::optional<uint32_t> value = variant.values[i])
      json.key(axes[i].spec->name).raw(jsonValue(axes[i].spec->type, axes[i].texts[*value]));
  }
  json.end().key("default").boolean(variant.isDefault);
  writeKernels(json, variant);
  json.key("status").string(variant.statusName()).key("problem").string(variant.problem());
  json.key("key").string(variant.key).key("samples").array(kOneLine);
  const Measurement& runs = variant.measurement;
  for (const double sample : runs.samples) json.raw(exactFigure(sample));
  json.end();
  if (!runs.samples.empty()) {
    json.key("median").raw(exactFigure(runs.median())).key("min").raw(exactFigure(runs.lowest()));
    json.key("max").raw(exactFigure(runs.highest()));
  }
  if (!runs.others.empty()) json.key("other_metrics").array();
  for (size_t i = 0; i < runs.others.size(); ++i) {
    json.object(kOneLine).key("samples").array();
    for (const double sample : runs.others[i]) json.raw(exactFigure(sample));
    const std::optional<double> median = runs.otherMedian(i);
    json.end().key("median").raw(median ? exactFigure(*median) : "null").end();
  }
  if (!runs.others.empty()) json.end();
  json.end();
}

std::vector<double> samplesIn(const Json& json) {
  std::vector<double> samples;
  for (const Json& sample : json["samples"].items)
    samples.push_back(parseValue(Type::kDouble, sample.text, sample.where, "a sample").real());
  return samples;
}

}  // namespace

std::string resultsJson(const SweepResults& results) {
  JsonWriter json = jsonDocument(kResultsVersion);
  json.key("name").string(results.project).key("complete").boolean(results.complete);
  json.key("folder").string(results.folder).key("switches").array(kOneLine);
  for (const Axis& axis : results.axes) json.string(axis.spec->name);
  results.census.write(json.end());
  json.key("date").string(results.date).key("devices").strings(results.devices, kOneLine);
  json.key("compilers").strings(results.compilers, kOneLine);
  if (!results.kernel.empty()) json.key("kernel").string(results.kernel);
  if (const Measuring& measuring = results.measuring; !measuring.command.empty()) {
    json.key("run").object().key("command").string(measuring.command);
    json.key("metric").string(measuring.metric).key("maximize").boolean(measuring.maximize);
    json.key("unit").string(measuring.metric.empty() ? "s" : measuring.unit);
    if (!measuring.otherMetrics.empty())
      json.key("other_metrics").strings(measuring.otherMetrics, kOneLine);
    json.key("warmups").number(measuring.warmups).key("repeats").number(measuring.repeats).end();
  }
  if (const SweptVariant* winner = results.winner()) {
    json.key("winner").object().key("name").string(winner->build.name);
    json.key("config").raw(winningConfig(results)).end();
  }
  json.key("variants").array();
  for (const SweptVariant* variant : results.ranked()) writeVariant(json, results.axes, *variant);
  return json.finish();
}

std::map<std::string, Measurement> readUnfinished(const Document& document) {
  const Json root = parseJson(document);
  if (root["version"].text != std::to_string(kResultsVersion)) {
    throw Error(root["version"].where,
                strf("this kflags reads sweep results of version {}", kResultsVersion),
                "upgrade kflags");
  }
  std::map<std::string, Measurement> saved;
  const Json& variants = root["variants"].expect(Json::Kind::kArray);
  if (root["complete"].isTrue()) return saved;
  for (const Json& variant : variants.items) {
    Measurement measurement;
    if (variant["status"].text == "disqualified") measurement.failure = variant["problem"].text;
    measurement.samples = samplesIn(variant);
    if (const Json* others = variant.find("other_metrics")) {
      for (const Json& other : others->items) measurement.others.push_back(samplesIn(other));
    }
    if (!measurement.samples.empty() || !measurement.failure.empty())
      saved[variant["key"].text] = measurement;
  }
  return saved;
}

}  // namespace kflags
