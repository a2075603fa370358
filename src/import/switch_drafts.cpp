// Each -D becomes a switch, of the type that its spelling suggests.
#include <set>

#include "importing.h"
#include "kflags/manifest/manifest.h"

namespace kflags {
namespace {

struct Guess {
  Type type;
  std::string text;
};

bool isValid(Type type, const std::string& text) {
  return Problems().attempt([&] { parseValue(type, text, {}, ""); });
}

// A type is chosen only if its macro then means just what the -D did.
Guess guessType(const MacroOption& macro) {
  if (!macro.body) return {Type::kFlag, "true"};
  const std::string& body = *macro.body;
  if (macro.parameters.empty() && !body.empty()) {
    if (isValid(Type::kInt, body) &&
        valueText(Type::kInt, parseValue(Type::kInt, body, {}, "")) == body)
      return {Type::kInt, body};
    const Type real = toLower(body.back()) == 'f' ? Type::kFloat : Type::kDouble;
    if (body.find_first_of(".eE") != std::string::npos && isValid(real, body))
      return {real, valueText(real, parseValue(real, body, {}, ""))};
    std::optional<std::string> text;
    if (body[0] == '"') Problems().attempt([&] { text = parseJson(Document("", body)).text; });
    if (text) return {Type::kString, *text};
  }
  return {Type::kToken, body};
}

// The definition that most units have.
const MacroOption& commonest(const Import& import, const std::string& name,
                             const std::vector<const DatabaseUnit*>& units) {
  std::map<std::string, size_t> counts;
  const DatabaseUnit* best = units[0];
  for (const DatabaseUnit* unit : units) ++counts[unit->macros.at(name).value()];
  const auto rank = [&](const DatabaseUnit* unit) {
    return std::pair(unit->macros.at(name).written.empty(), counts[unit->macros.at(name).value()]);
  };
  for (const DatabaseUnit* unit : units) best = rank(unit) > rank(best) ? unit : best;
  const size_t total = import.database.units.size();
  if (counts.size() > 1 || units.size() < total) {
    import.warn(best->where, strf("{} was {} in {} of {} units; as a switch, it is that in all",
                                  name, best->macros.at(name).value(), rank(best).second, total));
  }
  return best->macros.at(name);
}

}  // namespace

void importSwitches(const Import& import, JsonWriter& json) {
  std::map<std::string, std::vector<const DatabaseUnit*>> definers;
  for (const DatabaseUnit& unit : import.database.units) {
    for (const auto& [name, macro] : unit.macros) {
      if (!isExportMacro(name) && !name.starts_with("KFLAGS_")) definers[name].push_back(&unit);
    }
  }
  std::set<std::string> changed;
  for (const SourceFile* file : import.files) {
    for (const auto& [directive, isDefault] : file->changes()) {
      if (!isDefault) changed.insert(directive->words[0].text);
    }
  }
  std::set<std::string> constants;
  for (const auto& [name, units] : definers) {
    const MacroOption& macro = commonest(import, name, units);
    const auto [type, text] = guessType(macro);
    if (!isIdentifier(name) || isCxxKeyword(name) || !isValid(type, text)) {
      import.warn(units[0]->where,
                  strf("-D{}={} cannot be a switch, and is left out", name, macro.value()));
      continue;
    }
    const bool constantIsTaken = type != Type::kToken && !constants.insert(camelCase(name)).second;
    const bool isShorthand =
        type != Type::kFloat && type != Type::kToken && !changed.contains(name) && !constantIsTaken;
    json.key(name);
    if (!isShorthand)
      json.object(JsonWriter::Layout::kOneLine).key("type").string(typeName(type)).key("default");
    isText(type) ? json.string(text) : json.raw(text);
    if (isShorthand) continue;
    if (!macro.parameters.empty()) json.key("macro").string(name + macro.parameters);
    if (constantIsTaken) json.key("constant").raw("null");
    if (changed.contains(name)) json.key("source_may_change").boolean(true);
    json.end();
  }
}

}  // namespace kflags
