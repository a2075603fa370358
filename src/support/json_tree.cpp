// Looks up values in a parsed JSON tree, and reports a missing key or a wrong kind at its place.
#include <array>

#include "kflags/support/json.h"

namespace kflags {
namespace {

constexpr std::array kKindNames = {"null",     "true or false", "a number",
                                   "a string", "a list",        "an object"};

}  // namespace

const Json* Json::find(std::string_view name) const {
  if (!is(Kind::kObject)) return nullptr;
  for (const Json& member : items) {
    if (member.key == name) return &member;
  }
  return nullptr;
}

const Json& Json::operator[](std::string_view name) const {
  const Json* member = expect(Kind::kObject).find(name);
  if (member == nullptr) throw Error(where, strf("the key '{}' is missing", name));
  return *member;
}

Strings Json::strings() const {
  Strings texts;
  for (const Json& item : expect(Kind::kArray).items) texts.push_back(item.text);
  return texts;
}

const Json& Json::expect(Kind wanted) const {
  if (is(wanted)) return *this;
  const bool quoted = is(Kind::kString) && (wanted == Kind::kNumber || wanted == Kind::kBool);
  throw Error(where,
              strf("expected {}{}, found {}", kKindNames[static_cast<size_t>(wanted)],
                   key.empty() ? "" : " for '" + key + "'", describe()),
              quoted ? "write it without quotes" : "");
}

std::string Json::describe() const {
  if (is(Kind::kString)) return "the string " + jsonQuote(text);
  return text.empty() ? kKindNames[static_cast<size_t>(kind)] : text;
}

}  // namespace kflags
