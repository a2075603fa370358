// The macros at one place of a walk. It can take changes back, and tells what a header has read and
// changed, so that the header's walk can serve again.
#pragma once

#include "walk/macro_histories.h"

namespace kflags {

using MacroId = uint32_t;

struct MacroEntry {
  MacroId macro;
  const MacroHistory* history;
};
using MacroEntries = std::vector<MacroEntry>;

class MacroJournal {
 public:
  explicit MacroJournal(const MacroHistory* untouched) : untouched_(untouched) {}

  MacroId idOf(WordId name);
  MacroId idOf(std::string_view name) { return idOf(hash64(name)); }

  const MacroHistory* read(MacroId macro);
  void write(MacroId macro, const MacroHistory* history);

  [[nodiscard]] size_t mark() const { return writes_.size(); }
  [[nodiscard]] MacroEntries changesSince(size_t mark) const;
  void undoTo(size_t mark);

  // Whether a recording's reads would be the same now.
  [[nodiscard]] bool has(const MacroEntries& reads) const;

  // A recording lists each macro that is read with a value from before its start. Recordings nest.
  void startRecording() { recordings_.push_back({writes_.size(), reads_.size()}); }
  MacroEntries finishRecording();

 private:
  static constexpr size_t kNever = 0;

  struct Macro {
    const MacroHistory* history;
    size_t writtenAt = kNever;  // The number of writes, just after the one that counts.
    size_t readAt = 0;          // An index of `reads_`; it may be out of date.
  };
  struct Change {
    MacroId macro;
    const MacroHistory* history;
    size_t writtenAt;
  };
  struct Recording {
    size_t writes;
    size_t reads;
  };

  void note(const Change& read);

  const MacroHistory* untouched_;
  std::unordered_map<WordId, MacroId> ids_;
  std::vector<Macro> macros_;
  std::vector<Change> writes_;  // Each has what the macro was before.
  std::vector<Change> reads_;
  std::vector<Recording> recordings_;
};

}  // namespace kflags
