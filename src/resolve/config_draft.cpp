// Turns a variant's command-line choices into a configuration, and writes it as JSON.
#include "kflags/resolve/config_draft.h"

#include "steps.h"

namespace kflags {
namespace {

// Writes the option as a member of a manifest's "options".
void writeOption(JsonWriter& json, const OptionSpec& spec, const std::vector<OptionItem>& items) {
  using Shape = OptionSpec::Shape;
  json.key(spec.key);
  if (items.empty()) {
    json.raw("null");
  } else if (spec.shape >= Shape::kArch) {
    json.array();
    for (const OptionItem& item : items) json.string(item.text);
    json.end();
  } else if (items[0].isGnu) {
    json.string(joined(spec.id == Option::kStd ? "gnu++" : "gnu", items[0].text));
  } else {
    spec.shape == Shape::kText ? json.string(items[0].text) : json.raw(items[0].text);
  }
}

}  // namespace

std::string ConfigDraft::json(JsonWriter::Layout layout) const {
  JsonWriter json;
  json.object(layout);
  if (!extends.empty()) json.key("extends").strings(extends, JsonWriter::Layout::kOneLine);
  json.key("set").object();
  for (const auto& [spec, text] : values) json.key(spec->name).raw(jsonValue(spec->type, text));
  json.end();
  if (!options.empty()) {
    json.key("options").object();
    for (const auto& [option, items] : options) writeOption(json, specOf(option), items);
    json.end();
  }
  if (!binds.empty()) json.key("bind").object();
  for (const auto& [name, binding] : binds) json.key(name).string(binding);
  return std::string(trim(json.finish()));
}

ConfigDraft draftOf(const Variant& variant, size_t defines) {
  const Manifest& manifest = *variant.manifest;
  ConfigDraft draft;
  for (const size_t index : chosenConfigs(manifest, variant.selection))
    draft.extends.push_back(manifest.configs[index].name);
  std::map<const Switch*, std::string> values;
  for (const Assignment& set : std::span(variant.overrides).first(defines)) {
    const Switch& spec = manifest.switches[set.index];
    values[&spec] = valueText(spec.type, set.value);
  }
  draft.values.assign(values.begin(), values.end());
  for (const OptionEdit& edit : variant.optionOverrides) {
    std::vector<OptionItem>& items = draft.options[edit.option];
    if (edit.items.empty() || specOf(edit.option).shape != OptionSpec::Shape::kList) items.clear();
    extend(items, edit.items);
  }
  for (const Bind& bind : variant.bindOverrides) {
    draft.binds[manifest.switches[bind.index].name] =
        kBindingNames[static_cast<size_t>(bind.binding)];
  }
  return draft;
}

}  // namespace kflags
