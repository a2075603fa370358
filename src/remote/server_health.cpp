#include "kflags/remote/server_health.h"

#include "kflags/support/diagnostics.h"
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
  if (now < state.pause.endMs || (now <= due && state.lostMs == 0)) return now <= due;
  state.lostMs = now <= due ? 0 : state.lostMs + now - std::max(due, state.countedUntilMs);
  state.countedUntilMs = now;
  if (state.lostMs >= kPatience.count())
    state.pause = {"the server answers too slowly", request, now + kLongPauseMs, true};
  save(state);
  return now <= due;
}

void ServerHealth::noteFailure(const TimedRequest& request, const std::string& reason) {
  const std::lock_guard lock(mutex_);
  const int64_t now = nowMs();
  if (now < load().pause.endMs) return;
  const bool wasQuick = now - request.startMs < kQuickFailureMs;
  save({.pause = {reason, request, now + (wasQuick ? kShortPauseMs : kLongPauseMs), !wasQuick}});
}

void ServerHealth::forget() {
  const std::lock_guard lock(mutex_);
  unsaved_.reset();
  removeEmpty(path_);
}

}  // namespace kflags
