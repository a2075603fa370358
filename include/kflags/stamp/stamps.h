// Reads back what kflags stored: stamps in built files, and resolved.json.
#pragma once

#include "kflags/emit/redaction.h"
#include "kflags/support/console.h"
#include "kflags/support/json.h"

namespace kflags {

// A document in the form of resolved.json.
struct Snapshot {
  // Throws if the text is no such document, or one of a later version.
  Snapshot(const std::string& name, std::string text);

  std::unique_ptr<Document> document;
  Json json;
};

// The stamp of the file's own target comes first, then the stamps of linked or embedded targets. A
// resolved.json counts as its own stamp. Throws if the file has no stamp.
std::vector<Snapshot> readStamps(const std::string& path);
std::vector<Snapshot> stampsIn(const std::string& path, const std::string& bytes);

// In these functions, `setting` is one member of a snapshot's "switches".
std::string shownSetting(const Json& setting);
bool isRunTime(const Json& setting);
bool isMarked(const Json& setting, std::string_view key);
bool isHashed(const Json& setting);
SwitchHashes hashesOf(const Json& setting);  // Equal for a redacted and a full stamp.

// Replaces each hashed option, path and source in `redacted` by its text, if `other` has the text.
void revealWords(Snapshot& redacted, const Snapshot& other);

// What `kflags inspect` reports: the stamps of some files, and the switches on which they differ.
struct Inspection {
  struct File {
    std::string path;
    std::vector<Snapshot> stamps;
  };

  // A switch on which stamps of one manifest name differ. Volatile and unguarded switches are
  // left out.
  struct Disagreement {
    std::string name;
    std::vector<std::pair<std::string, std::string>> values;  // Pairs of file and shown value.
  };

  explicit Inspection(std::vector<File> read);

  [[nodiscard]] std::string text(Color color) const;
  [[nodiscard]] std::string json() const;

  std::vector<File> files;
  std::vector<Disagreement> disagreements;
};

}  // namespace kflags
