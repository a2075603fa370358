#include "macro_types.h"

#include "kflags/support/json.h"

namespace kflags {
namespace {

// The value's text for a switch of that type, if that gives the same macro.
std::optional<std::string> textAs(Type type, const MacroOption& macro) {
  const std::string body = macro.value();
  if (type != Type::kToken && (!macro.parameters.empty() || body.empty())) return std::nullopt;
  if (type == Type::kFlag) return body == "1" ? std::optional<std::string>("true") : std::nullopt;
  if (type == Type::kEnum) return isIdentifier(body) ? std::optional(body) : std::nullopt;
  std::optional<std::string> text;
  Problems().attempt([&] {
    if (type != Type::kString) text = valueText(type, parseValue(type, body, {}, ""));
    if (type == Type::kString && body[0] == '"') text = parseJson(Document("", body)).text;
  });
  if (type == Type::kInt) return text == body ? text : std::nullopt;
  if (isText(type) || !text) return text;
  const bool isOfType = body.find_first_of(".eE") != std::string::npos &&
                        (toLower(body.back()) == 'f') == (type == Type::kFloat);
  const bool keepsSpelling = macro.written.empty() || body == *text || body == *text + "f";
  return isOfType && keepsSpelling ? text : std::nullopt;
}

// Such as 3fa2c1d, v1.2-14-g3fa2c1d-dirty, or whatever a macro with a telling name has.
bool looksLikeRevision(const std::string& name, const std::string& body) {
  const auto isHash = [](std::string_view word) {
    if (word.starts_with('g')) word.remove_prefix(1);
    const auto isHex = [](char c) { return isDigit(c) || (c >= 'a' && c <= 'f'); };
    return word.size() >= 7 && word.size() <= 40 && std::ranges::all_of(word, isHex) &&
           std::ranges::any_of(word, isDigit) &&
           std::ranges::count_if(word, isLower) > (word.back() == 'f' || has(word, "e") ? 1 : 0);
  };
  const std::string words = strf("_{}_", lowered(name));
  const auto isInName = [&](const char* part) { return has(words, part); };
  const std::string parts = replaceAll(replaceAll(body, "\"", ""), "+", "-");
  return std::ranges::any_of(split(parts, '-'), isHash) ||
         (body.size() > 1 && std::ranges::any_of(std::array{"_git_", "_githash_", "_commit_",
                                                            "_build_date_", "_build_time_"},
                                                 isInName));
}

}  // namespace

MacroType::MacroType(const std::string& name, const std::vector<MacroOption>& definitions,
                     bool mayBeAbsent) {
  const auto fits = [&](Type tried) {
    return std::ranges::all_of(definitions, [&](const MacroOption& one) {
      return textAs(tried, one) && one.parameters == definitions[0].parameters;
    });
  };
  isVolatile = std::ranges::any_of(
      definitions, [&](const MacroOption& one) { return looksLikeRevision(name, one.value()); });
  for (const MacroOption& one : definitions) addOnce(choices, one.value());
  std::vector<Type> candidates = {Type::kInt, Type::kDouble, Type::kFloat, Type::kString,
                                  Type::kToken};
  if (isVolatile) candidates = {Type::kString, Type::kToken};
  if (choices.size() > 1 && !isVolatile) candidates.insert(candidates.end() - 1, Type::kEnum);
  if (mayBeAbsent || std::ranges::none_of(
                         definitions, [](const MacroOption& one) { return one.body.has_value(); }))
    candidates.insert(candidates.begin(), Type::kFlag);
  const auto found = std::ranges::find_if(candidates, fits);
  isValid = found != candidates.end() && isIdentifier(name);
  if (isValid) type = *found;
  if (type != Type::kEnum) choices.clear();
}

std::string MacroType::jsonOf(const MacroOption& definition) const {
  const std::string text = textAs(type, definition).value_or("");
  return isText(type) ? jsonQuote(text) : text;
}

}  // namespace kflags
