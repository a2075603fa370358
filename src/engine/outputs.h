// A variant's folder: what is in it, and what the last build there did.
#pragma once

#include <map>

#include "file_table.h"

namespace kflags {

// Enough about a unit's last build to say what is different now.
struct UnitHistory {
  std::string output;
  Digest compiler;
  Strings command;
  Strings environment;
  Digest outcome;

  static auto fields(auto& self) {
    return std::tie(self.output, self.compiler, self.command, self.environment, self.outcome);
  }
};

// Whether the last build in `folder` had this signature, and nothing that it saw has changed.
bool isUpToDate(const std::string& folder, const Digest& signature);

// Names are relative to the folder. Losing its records costs time, but never makes a build wrong.
// Safe on any thread.
class Outputs {
 public:
  explicit Outputs(std::string folder);

  bool holds(const std::string& name, const Digest& digest);
  void write(const std::string& name, std::string_view bytes, FileMode mode = FileMode::kData);

  std::optional<UnitHistory> historyOf(const std::string& output);
  void record(UnitHistory history);

  // Removes what earlier builds wrote and this one has neither written nor found in place.
  void removeLeftovers();

  void save();

  // Lets isUpToDate say yes, for as long as `inputs` and the outputs stay as they are.
  void certify(const Digest& signature, std::vector<WatchedFile> inputs);

 private:
  struct Entry {
    HashedFile file;
    bool current = false;
  };

  std::string folder_;
  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, UnitHistory> units_;
};

}  // namespace kflags
