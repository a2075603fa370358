// resolved.json, format version 1. Users keep these files, so keys are only ever added.
#include "kflags/emit/resolved_json.h"

#include "kflags/support/files.h"

namespace kflags {
namespace {

constexpr auto kOneLine = JsonWriter::Layout::kOneLine;

void writePlace(JsonWriter& json, Location where) {
  json.key("file").string(where.document != nullptr ? where.document->label() : "");
  json.key("line").number(where.line());
}

void writeSwitch(JsonWriter& json, const Variant& variant, const Definition& definition) {
  const Switch& spec = *definition.spec;
  json.key(spec.name).object(kOneLine);
  writeSetting(json, *definition.setting);
  if (const Expression* expression = definition.setting->origin.expression) {
    json.key("reads").array();
    for (const size_t index : expression->reads) json.string(variant.settings[index].spec->name);
    json.end();
  }
  json.key("macros").object();
  for (const Macro& macro : definition.macros) {
    if (macro.body) json.key(macro.name + spec.macroParameters).string(*macro.body);
  }
  json.end();
  if (!definition.constant.empty()) json.key("constant").string(spec.constant);
  if (spec.audience != Audience{}) {
    json.key("jit").array();
    for (const Backend backend : {Backend::kNvrtc, Backend::kOpencl}) {
      if (reaches(spec.audience, backend)) json.string(backendName(backend));
    }
    json.end();
  }
  if (definition.setting->isRunTime()) json.key("bind").string("runtime");
  if (spec.jitOnly) json.key("jit_only").boolean(true);
  if (!spec.choices.empty()) json.key("values").strings(spec.choices);
  if (spec.isVolatile) json.key("volatile").boolean(true);
  if (!spec.isGuarded) json.key("unguarded").boolean(true);
  if (spec.isPrivate) json.key("private").boolean(true);
  if (!spec.doc.empty()) json.key("doc").string(spec.doc);
  json.end();
}

void writeOptions(JsonWriter& json, const Options& options) {
  using Shape = OptionSpec::Shape;
  json.key("options").object();
  for (const OptionSpec& spec : optionTable()) {
    const std::vector<OptionItem>& items = options[spec.id];
    if (items.empty()) continue;
    json.key(spec.key).object(kOneLine).key("value");
    if (spec.shape >= Shape::kArch) {
      json.array();
      for (const OptionItem& item : items) json.string(item.text);
      json.end();
    } else {
      spec.shape == Shape::kText ? json.string(items[0].text) : json.raw(items[0].text);
    }
    writePlace(json.key("origin").object(), items.back().where);
    json.end().end();
  }
  json.end();
}

}  // namespace

void writeSetting(JsonWriter& json, const Setting& setting) {
  const Type type = setting.spec->type;
  const std::string text = setting.hasValue() ? valueText(type, setting.value) : "";
  json.key("type").string(typeName(type)).key("value");
  if (!setting.hasValue()) {
    json.raw("null");
  } else {
    isText(type) ? json.string(text) : json.raw(text);
  }
  json.key("text").string(text).key("active").boolean(setting.active);
  json.key("origin").object(kOneLine).key("kind").string(setting.origin.kindName());
  writePlace(json, setting.origin.where);
  json.key("cause").string(setting.origin.describe()).end();
}

std::vector<std::pair<std::string, Strings>> shownFlags(const Options& options) {
  const Site site;
  std::vector<std::pair<std::string, Strings>> flags;
  flags.reserve(kBackends.size() + 1);
  for (const Backend backend : backendsOf(options)) {
    flags.emplace_back(backendName(backend), dialectOf(backend).options({options, site}));
  }
  Strings link = linkArguments(options, site);
  extend(link, site.texts(options[Option::kDeviceLink]));
  flags.emplace_back("link", link);
  return flags;
}

void writeResolved(JsonWriter& json, const Definitions& definitions, const Options& options) {
  const Variant& variant = definitions.variant;
  json.reserve(2000 + 250 * definitions.switches.size());
  json.key("name").string(variant.manifest->name).key("config").string(variant.name);
  json.key("switches").object();
  for (const Definition& definition : definitions.switches) writeSwitch(json, variant, definition);
  json.end();
  writeOptions(json, options);
  json.key("flags").object();
  for (const auto& [name, args] : shownFlags(options)) json.key(name).strings(args, kOneLine);
  json.end().key("omitted").object();
  for (const Backend backend : backendsOf(options)) {
    json.key(backendName(backend)).strings(dialectOf(backend).omitted({options, Site()}), kOneLine);
  }
  json.end();
}

std::string resolvedJson(const Definitions& definitions, const Options& options) {
  JsonWriter json = jsonDocument(kResolvedVersion);
  writeResolved(json, definitions, options);
  return json.finish();
}

}  // namespace kflags
