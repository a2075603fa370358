#include "kflags/remote/remote_server.h"

#include "kflags/support/slots.h"

namespace kflags {
namespace {

Deadline backgroundDeadline(size_t bytes) {
  constexpr std::chrono::seconds kForAnyRequest{10};
  constexpr size_t kLeastBytesPerMs = 20;
  return deadlineIn(kForAnyRequest + std::chrono::milliseconds(bytes / kLeastBytesPerMs));
}

Deadline deadlineOf(const TimedRequest& request) {
  return deadlineIn(std::chrono::milliseconds(request.allowedMs) + kMostLostTime);
}

}  // namespace

RemoteServer::RemoteServer(const RemoteSettings& settings, RemoteTally& tally)
    : helper(settings), health(helper.endpoint() + ".health"), tally_(tally) {}

RemoteServer::Answer RemoteServer::fetch(const std::string& key,
                                         std::chrono::milliseconds savedTime) {
  const IdleWait idle;
  // Until the server has answered, one request at a time finds out whether it will.
  std::unique_lock turn(firstRequest_);
  if (hasAnswered_) turn.unlock();
  if (const std::optional<ServerHealth::Pause> pause = health.pause()) {
    tally_.add(RemoteCount::kSkipped);
    return {};
  }
  const TimedRequest request(key, kUsualAnswerTime + savedTime);
  try {
    Answer answer{true, getBy(key, deadlineOf(request))};
    hasAnswered_ = true;
    const bool isLate = !health.noteAnswer(request);
    if (const auto pause = isLate ? health.pause() : std::nullopt) tally_.addError(pause->reason);
    return answer;
  } catch (const Error& failure) {
    hasAnswered_ = false;
    tally_.addError(failure.what());
    health.noteFailure(request, failure.what());
    return {};
  }
}

std::optional<std::string> RemoteServer::getBy(const std::string& key, Deadline deadline) {
  tally_.add(RemoteCount::kRequests);
  std::optional<std::string> value = helper.get(key, deadline);
  tally_.add(RemoteCount::kBytesReceived, value ? value->size() : 0);
  return value;
}

std::optional<std::string> RemoteServer::get(const std::string& key, size_t expectedBytes) {
  return getBy(key, backgroundDeadline(expectedBytes));
}

void RemoteServer::put(const std::string& key, std::string_view value) {
  tally_.add(RemoteCount::kRequests);
  helper.put(key, value, backgroundDeadline(value.size()));
  tally_.add(RemoteCount::kBytesSent, value.size());
}

void RemoteServer::probe() {
  const std::optional<ServerHealth::Pause> pause = health.pause();
  if (!pause || !pause->needsProbe) return;
  const TimedRequest request(pause->request.key,
                             std::chrono::milliseconds(pause->request.allowedMs));
  if (Problems().attempt([&] { getBy(request.key, deadlineOf(request)); }) &&
      health.noteAnswer(request))
    health.forget();
}

}  // namespace kflags
