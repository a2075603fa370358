// How a Toolchain keeps an answer: in this process, and in its ProbeMemory.
#pragma once

#include "kflags/support/record.h"
#include "kflags/toolchain/toolchain.h"

namespace kflags {

template <typename T>
T Toolchain::answer(const Digest& question, const std::function<std::pair<T, Strings>()>& ask,
                    const std::function<bool(const T&)>& stillHolds) {
  std::unique_lock lock(answersMutex_);
  Answer& slot = answers_[question.hex()];
  lock = std::unique_lock(slot.mutex, std::defer_lock);
  lock.lock();
  const Digest key = digestOf(question, surroundings());
  if (!slot.bytes) slot.bytes = memory_.recall(key);
  std::optional<T> known = slot.bytes ? decode<T>(*slot.bytes) : std::nullopt;
  if (known && (!stillHolds || stillHolds(*known))) return std::move(*known);
  const int64_t asked = fileClock();
  auto [value, files] = ask();
  slot.bytes = encode(value);
  if (files.empty()) {
    answersLast_ = false;
  } else {
    memory_.keep(key, *slot.bytes, files, asked);
  }
  return value;
}

}  // namespace kflags
