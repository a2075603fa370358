// The parts of a manifest that is made from a compile database.
#pragma once

#include "database.h"
#include "kflags/scan/source_index.h"
#include "kflags/support/json.h"

namespace kflags {

struct Import {
  // Relative to the manifest, unless it is far from there.
  [[nodiscard]] std::string pathFor(const std::string& absolute) const;
  void warn(Location where, std::string message) const {
    console.report({where, std::move(message), "", Severity::kWarning});
  }

  const Database& database;
  const std::string& folder;
  Console& console;
  std::vector<const SourceFile*> files;  // The units, and the headers in their include folders.
};

// With each character that a name cannot have replaced.
std::string plainName(std::string_view text);

// Writes the members of "switches".
void importSwitches(const Import& import, JsonWriter& json);

// A unit's options, in the manifest's words.
OptionValues importOptions(const Import& import, const DatabaseUnit& unit);

// A database does not say what is linked. This guesses it from the headers that sources include.
OptionValues guessLibraries(const Import& import);

}  // namespace kflags
