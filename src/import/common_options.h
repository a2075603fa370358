// Says once what imported units have in common.
#pragma once

#include "importing.h"
#include "kflags/support/json.h"

namespace kflags {

struct ImportedUnit {
  const DatabaseUnit* unit;
  size_t build;
  std::string target;
  OptionValues options;
};

// Moves out what the units agree on. For a list, that is the start that they have in common.
OptionValues takeCommon(const std::vector<ImportedUnit*>& units);

// The member "options", unless there are none.
void writeOptions(JsonWriter& json, const OptionValues& options,
                  JsonWriter::Layout layout = JsonWriter::Layout::kOneLine);

}  // namespace kflags
