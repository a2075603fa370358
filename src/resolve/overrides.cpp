// Reads the command line's -D, --option and --bind, and names a variant after them.
#include "kflags/manifest/raw_options.h"
#include "kflags/support/record.h"
#include "steps.h"

namespace kflags {
namespace {

constexpr std::string_view kDefineFlag = "-D ";
constexpr std::string_view kOptionFlag = "--option ";
constexpr std::string_view kBindFlag = "--bind ";

// KEY=VALUE or a bare KEY, which starts at `offset` in the document of the command line.
struct KeyValueArgument {
  KeyValueArgument(const Document& document, size_t offset, const std::string& text)
      : key(text.substr(0, text.find('='))),
        keyWhere(document.at(offset, key.size())),
        valueWhere(keyWhere) {
    if (key.size() == text.size()) return;
    value = text.substr(key.size() + 1);
    valueWhere = document.at(offset + key.size() + 1, value->size());
  }

  std::string key;
  std::optional<std::string> value;
  Location keyWhere;
  Location valueWhere;
};

Assignment readDefine(const Manifest& manifest, const KeyValueArgument& pair) {
  const size_t index = manifest.findSwitch(pair.key, pair.keyWhere);
  const Switch& spec = manifest.switches[index];
  spec.checkSettable(pair.keyWhere);
  if (!pair.value && !isBoolean(spec.type)) {
    throw Error(pair.keyWhere,
                strf("{} has type {}, so it needs a value", spec.name, typeName(spec.type)),
                strf("write -D {}=VALUE", spec.name));
  }
  Value value = parseValue(spec.type, pair.value.value_or("true"), pair.valueWhere, spec.name);
  spec.checkAllowed(value, pair.valueWhere);
  return {index, std::move(value), pair.valueWhere};
}

OptionEdit readOption(const KeyValueArgument& pair) {
  using Shape = OptionSpec::Shape;
  const OptionSpec& spec = findOption(pair.key, pair.keyWhere);
  if (pair.value == "null") return {spec.id, OptionEdit::Action::kReset};
  if (!pair.value && spec.shape != Shape::kBool) {
    throw Error(pair.keyWhere, strf("{} needs a value", spec.key),
                strf("write --option {}=VALUE", spec.key));
  }
  std::string text = pair.value.value_or("true");
  if (spec.shape == Shape::kBool) {
    text = valueText(Type::kBool, parseValue(Type::kBool, text, pair.valueWhere, spec.key));
  }
  return {spec.id, OptionEdit::Action::kSet, checkedItems(spec, {text, pair.valueWhere})};
}

Binding readBinding(const KeyValueArgument& pair) {
  for (const Binding binding : {Binding::kCompile, Binding::kRunTime}) {
    if (pair.value == kBindingNames[static_cast<size_t>(binding)]) return binding;
  }
  throw Error(pair.valueWhere, strf("{} is bound at 'compile' or at 'runtime'", pair.key),
              strf("write --bind {}=runtime", pair.key));
}

}  // namespace

OverrideTexts readOverrides(const Selection& selection, Variant& variant, Problems& problems) {
  std::string lines;
  for (const std::string& text : selection.defines) append(lines, kDefineFlag, oneLine(text), '\n');
  for (const std::string& text : selection.options) append(lines, kOptionFlag, oneLine(text), '\n');
  for (const std::string& text : selection.binds) append(lines, kBindFlag, oneLine(text), '\n');
  variant.commandLine = std::make_unique<Document>("<command line>", std::move(lines));
  const Document& document = *variant.commandLine;
  const Manifest& manifest = *variant.manifest;

  int line = 0;
  OverrideTexts canonical;
  for (const std::string& text : selection.defines) {
    const KeyValueArgument pair(document, document.lineStart(++line) + kDefineFlag.size(), text);
    problems.attempt([&] {
      const Assignment& added = variant.overrides.emplace_back(readDefine(manifest, pair));
      canonical[pair.key] = valueText(manifest.switches[added.index].type, added.value);
    });
  }
  for (const std::string& text : selection.options) {
    const KeyValueArgument pair(document, document.lineStart(++line) + kOptionFlag.size(), text);
    problems.attempt([&] {
      const OptionEdit& added = variant.optionOverrides.emplace_back(readOption(pair));
      checkRawOptions(manifest, added, problems);
      std::string& entry = canonical["=" + pair.key];
      encodeTo(entry, uint64_t{added.items.size()});
      for (const OptionItem& item : added.items)
        encodeTo(entry, item.isGnu ? "gnu" + item.text : item.text);
    });
  }
  for (const std::string& text : selection.binds) {
    const KeyValueArgument pair(document, document.lineStart(++line) + kBindFlag.size(), text);
    problems.attempt([&] {
      for (const size_t index : manifest.findSwitches(pair.key, pair.keyWhere)) {
        variant.bindOverrides.push_back({index, readBinding(pair), pair.valueWhere});
        canonical["@" + manifest.switches[index].name] = pair.value.value_or("");
      }
    });
  }
  return canonical;
}

std::string namePiece(const std::string& key, const std::string& text) { return encode(key, text); }

std::string variantName(const std::string& configs, std::string_view pieces) {
  return pieces.empty() ? configs : configs + "-" + nameHash(pieces).hex(8);
}

}  // namespace kflags
