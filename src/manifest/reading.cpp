// Reads typed members of a manifest's JSON objects.
#include "reading.h"

namespace kflags {

Fields::Fields(const Json& json, std::span<const std::string_view> keys, Problems& problems)
    : json_(json.expect(Json::Kind::kObject)), problems_(problems) {
  for (const Json& member : json.items) {
    if (contains(keys, member.key)) continue;
    problems.error(member.keyWhere, strf("unknown key '{}'", member.key),
                   didYouMeanOrList(member.key, Strings(keys.begin(), keys.end())));
  }
  if (contains(keys, "doc")) with("doc", [](const Json& doc) { doc.expect(Json::Kind::kString); });
}

std::string Fields::doc() const {
  const Json* member = json_.find("doc");
  return member != nullptr ? member->text : "";
}

void Fields::read(std::string_view key, std::string& out) const {
  with(key, [&](const Json& json) { out = json.expect(Json::Kind::kString).text; });
}

void Fields::read(std::string_view key, bool& out) const {
  with(key, [&](const Json& json) { out = json.expect(Json::Kind::kBool).isTrue(); });
}

void Fields::read(std::string_view key, ExpressionPtr& out) const {
  with(key, [&](const Json& json) { out = readExpression(json); });
}

void Fields::read(std::string_view key, std::vector<Word>& out) const {
  const auto add = [&](const Json& json) {
    const std::string& text = json.expect(Json::Kind::kString).text;
    if (text.empty() || contains(text, '\0')) {
      throw Error(json.where, strf("'{}' cannot hold {}", key, json.describe()));
    }
    out.push_back({text, json.where});
  };
  const Json* member = json_.find(key);
  if (member != nullptr && member->is(Json::Kind::kString)) {
    with(key, add);
  } else {
    each(key, Json::Kind::kArray, add);
  }
}

void Fields::read(std::string_view key, OptionEdits& out) const {
  each(key, Json::Kind::kObject,
       [&](const Json& member) { out.push_back(readOption(member, problems_)); });
}

ExpressionPtr readExpression(const Json& json) {
  return std::make_unique<Expression>(
      parseExpression(json.expect(Json::Kind::kString).text, json.where));
}

size_t readChoice(const Json& json, std::span<const std::string_view> names) {
  const auto found = std::find(names.begin(), names.end(), json.expect(Json::Kind::kString).text);
  if (found != names.end()) return found - names.begin();
  throw Error(json.where, strf("unknown {} '{}'", json.key.empty() ? "value" : json.key, json.text),
              didYouMeanOrList(json.text, Strings(names.begin(), names.end())));
}

Value readValue(const Switch& spec, const Json& json) {
  const Json::Kind other = isText(spec.type) ? Json::Kind::kString : Json::Kind::kNumber;
  const Json::Kind kind = isBoolean(spec.type) ? Json::Kind::kBool : other;
  if (!json.is(kind)) {
    std::string help;
    if (json.is(Json::Kind::kString)) help = "write it without quotes";
    if (isText(spec.type) && !json.text.empty()) help = "write it in quotes";
    if (isBoolean(spec.type)) help = "write true or false, without quotes";
    throw Error(
        json.where,
        strf("{} has type {}, so it cannot be {}", spec.name, typeName(spec.type), json.describe()),
        help);
  }
  return parseValue(spec.type, json.text, json.where, spec.name);
}

bool isPlainName(std::string_view name) {
  return !name.empty() && name[0] != '.' && std::all_of(name.begin(), name.end(), [](char c) {
    return isWordChar(c) || c == '.' || c == '-';
  });
}

}  // namespace kflags
