#include "kflags/remote/server_health.h"

#include "kflags/remote/helper_client.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

// A failure that comes this soon costs a build nothing, so the next try is soon too.
constexpr int64_t kQuickFailureMs = 50;
constexpr int64_t kShortPauseMs = 1'000;
constexpr int64_t kLongPauseMs = 600'000;

int64_t nowMs() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

}  // namespace

TimedRequest::TimedRequest(std::string askedKey, std::chrono::milliseconds allowed)
    : key(std::move(askedKey)), allowedMs(allowed.count()), startMs(nowMs()) {}

ServerHealth::State ServerHealth::load() {
  return unsaved_ ? *unsaved_ : decode<State>(tryReadFile(path_).value_or("")).value_or(State());
}

void ServerHealth::save(const State& state) {
  if (unsaved_ || !Problems().attempt([&] { writeFile(path_, encode(state)); })) unsaved_ = state;
}

std::optional<ServerHealth::Pause> ServerHealth::pause() {
  const std::lock_guard lock(mutex_);
  Pause pause = load().pause;
  return nowMs() < pause.endMs ? std::optional(std::move(pause)) : std::nullopt;
}

bool ServerHealth::noteAnswer(const TimedRequest& request) {
  const std::lock_guard lock(mutex_);
  const int64_t now = nowMs();
  const int64_t due = request.startMs + request.allowedMs;
  State state = load();
  const bool isOnTime = now <= due;
  if (now < state.pause.endMs || (isOnTime && state.lostMs == 0 && state.failedKey.empty()))
    return isOnTime;
  const int64_t lost = now - (isOnTime ? due : std::max(due, state.countedUntilMs));
  state = {std::max<int64_t>(state.lostMs + lost, 0), isOnTime ? state.countedUntilMs : now};
  if (state.lostMs >= kMostLostTime.count())
    state.pause = {"the server answers too slowly", request, now + kLongPauseMs, true};
  save(state);
  return isOnTime;
}

void ServerHealth::noteFailure(const TimedRequest& request, const std::string& reason) {
  const std::lock_guard lock(mutex_);
  const int64_t now = nowMs();
  const int64_t took = now - request.startMs;
  State state = load();
  if (now < state.pause.endMs) return;
  if (took > kMostLostTime.count() / 2) {
    state.pause = {reason, request, now + kLongPauseMs, true};
  } else if (!state.failedKey.empty() && state.failedKey != request.key) {
    // The first failure may have been that of one entry. Two in a row are the server's.
    const bool isQuick = took < kQuickFailureMs;
    state.pause = {reason, TimedRequest(unusedKey(), kUsualAnswerTime),
                   now + (isQuick ? kShortPauseMs : kLongPauseMs), !isQuick};
  }
  state.failedKey = request.key;
  save(state);
}

void ServerHealth::forget() {
  const std::lock_guard lock(mutex_);
  unsaved_.reset();
  removeEmpty(path_);
}

}  // namespace kflags
