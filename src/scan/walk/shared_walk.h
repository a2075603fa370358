// The walk of one #include, which other units may replay, in this process or in a later one.
#pragma once

#include "macro_table.h"

namespace kflags {

// All that the walk did, and the answers that it rested on.
struct SharedWalk {
  struct Question {
    std::string includer;
    std::string header;
    FoundHeader answer;

    static auto fields(auto& self) { return std::tie(self.includer, self.header, self.answer); }
  };

  std::vector<Question> questions;
  std::vector<MacroTable::Change> changes;
  uint64_t changesHash = 0;
  uint32_t moment = 0;
  Fingerprint result;
};

// For a walk that met no obstacle. States that were one object are so again after decoding.
std::string encodeWalk(const SharedWalk& walk);
std::shared_ptr<const SharedWalk> decodeWalk(std::string_view bytes);  // Null if they are no walk.

}  // namespace kflags
