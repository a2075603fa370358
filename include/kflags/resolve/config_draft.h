// What a command line has chosen, in the form of a manifest's configuration.
#pragma once

#include <map>

#include "kflags/resolve/variant.h"
#include "kflags/support/json.h"

namespace kflags {

// A value as a manifest spells it. `text` is from valueText.
inline std::string jsonValue(Type type, const std::string& text) {
  return isText(type) ? jsonQuote(text) : text;
}

struct ConfigDraft {
  Strings extends;
  std::vector<std::pair<const Switch*, std::string>> values;  // Each text is from valueText.
  std::map<Option, std::vector<OptionItem>> options;          // An empty list resets the option.
  std::map<std::string, std::string> binds;

  // The configuration as a JSON object, with no trailing newline.
  [[nodiscard]] std::string json(JsonWriter::Layout layout) const;
};

// Takes the variant's -c, --option and --bind, and its first `defines` values of -D.
ConfigDraft draftOf(const Variant& variant, size_t defines);

}  // namespace kflags
