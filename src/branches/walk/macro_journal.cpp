#include "walk/macro_journal.h"

namespace kflags {

MacroId MacroJournal::idOf(WordId name) {
  const auto [entry, isNew] = ids_.try_emplace(name, static_cast<MacroId>(macros_.size()));
  if (isNew) macros_.push_back({untouched_});
  return entry->second;
}

void MacroJournal::note(const Change& read) {
  if (recordings_.empty() || read.writtenAt > recordings_.back().writes) return;
  size_t& latest = macros_[read.macro].readAt;
  if (latest >= recordings_.back().reads && latest < reads_.size() &&
      reads_[latest].macro == read.macro)
    return;
  latest = reads_.size();
  reads_.push_back(read);
}

const MacroHistory* MacroJournal::read(MacroId macro) {
  const Macro& entry = macros_[macro];
  note({macro, entry.history, entry.writtenAt});
  return entry.history;
}

void MacroJournal::write(MacroId macro, const MacroHistory* history) {
  Macro& entry = macros_[macro];
  writes_.push_back({macro, entry.history, entry.writtenAt});
  entry.history = history;
  entry.writtenAt = writes_.size();
}

MacroEntries MacroJournal::changesSince(size_t mark) const {
  MacroEntries changes;
  for (const Change& write : std::span(writes_).subspan(mark)) {
    if (write.writtenAt <= mark) changes.push_back({write.macro, macros_[write.macro].history});
  }
  return changes;
}

void MacroJournal::undoTo(size_t mark) {
  for (; writes_.size() > mark; writes_.pop_back()) {
    Macro& entry = macros_[writes_.back().macro];
    entry.history = writes_.back().history;
    entry.writtenAt = writes_.back().writtenAt;
  }
}

bool MacroJournal::has(const MacroEntries& reads) const {
  return std::ranges::all_of(
      reads, [&](const MacroEntry& read) { return macros_[read.macro].history == read.history; });
}

MacroEntries MacroJournal::finishRecording() {
  const auto first = reads_.begin() + static_cast<ptrdiff_t>(recordings_.back().reads);
  const std::vector<Change> own(first, reads_.end());
  reads_.erase(first, reads_.end());
  recordings_.pop_back();
  MacroEntries reads;
  reads.reserve(own.size());
  for (const Change& read : own) {
    reads.push_back({read.macro, read.history});
    note(read);
  }
  return reads;
}

}  // namespace kflags
