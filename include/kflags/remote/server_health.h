// Decides when a server that fails or is slow gets no more requests. The verdict lies in a file, so
// that all the launchers of a build pay for it once.
#pragma once

#include <chrono>
#include <mutex>
#include <optional>

#include "kflags/support/record.h"

namespace kflags {

// Any request may take this long, and an object as much longer as its compile took.
inline constexpr std::chrono::milliseconds kUsualAnswerTime{300};
// The time that a build may lose beyond that: to one answer, or to a run of late ones.
inline constexpr std::chrono::milliseconds kMostLostTime{2000};

struct TimedRequest {
  TimedRequest() = default;
  TimedRequest(std::string askedKey, std::chrono::milliseconds allowed);  // It starts now.

  std::string key;
  int64_t allowedMs = 0;
  int64_t startMs = 0;  // By the system's clock, which processes share.

  static auto fields(auto& self) { return std::tie(self.key, self.allowedMs, self.startMs); }
};

// Safe on any thread. Of two processes that report at once, one report is lost.
class ServerHealth {
 public:
  struct Pause {
    std::string reason;
    TimedRequest request;  // For the probe to repeat.
    int64_t endMs = 0;
    // Another try could cost a build much time, so a process in the background makes it.
    bool needsProbe = false;

    static auto fields(auto& self) {
      return std::tie(self.reason, self.request, self.endMs, self.needsProbe);
    }
  };

  explicit ServerHealth(std::string path) : path_(std::move(path)) {}

  std::optional<Pause> pause();  // Nothing if requests may be sent.

  // Returns whether the answer came within its allowed time.
  bool noteAnswer(const TimedRequest& request);
  void noteFailure(const TimedRequest& request, const std::string& reason);
  void forget();

 private:
  struct State {
    int64_t lostMs = 0;          // Late answers add to it, and early ones take from it.
    int64_t countedUntilMs = 0;  // Requests overlap, and a moment is lost only once.
    std::string failedKey = {};  // Of the last request, if that has failed.
    Pause pause = {};

    static auto fields(auto& self) {
      return std::tie(self.lostMs, self.countedUntilMs, self.failedKey, self.pause);
    }
  };

  State load();
  void save(const State& state);

  const std::string path_;
  std::mutex mutex_;
  std::optional<State> unsaved_;  // If the file cannot be written.
};

}  // namespace kflags
