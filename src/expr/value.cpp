// Wraps the portable value reader, and turns its refusals into errors with a location.
#include "kflags/expr/value.h"

#include "kflags/portable/value_reader.h"
#include "kflags/support/json.h"

namespace kflags {

Value parseValue(Type type, std::string_view text, Location where, std::string_view subject) try {
  return ValueReader(type, text, subject).read();
} catch (const Refusal& refusal) {
  throw Error(where, refusal.message, refusal.help);
}

Value convertValue(Type type, Value value, Location where, std::string_view subject) try {
  return ValueReader::convert(type, std::move(value), subject);
} catch (const Refusal& refusal) {
  throw Error(where, refusal.message, refusal.help);
}

std::string shownValue(Type type, const Value& value) {
  return type == Type::kString ? jsonQuote(valueText(type, value)) : valueText(type, value);
}

}  // namespace kflags
