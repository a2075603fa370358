#include "kflags/remote/remote_check.h"

#include "kflags/remote/remote_server.h"
#include "kflags/support/stopwatch.h"

namespace kflags {
namespace {

// Longer than the time-outs of kflags's helper, whose messages say more.
Deadline checkDeadline() { return deadlineIn(std::chrono::seconds(15)); }

int64_t timeMiss(HelperClient& helper) {
  const Stopwatch watch;
  if (helper.get(unusedKey(), checkDeadline())) {
    throw Error("the server has a page for a name that nobody has stored",
                "the URL may lead to a web site or a login page");
  }
  return watch.milliseconds();
}

void tryWriting(HelperClient& helper) {
  const std::string key = unusedKey();
  const std::string value = "Written by kflags cache check.\n";
  helper.put(key, value, checkDeadline());
  if (helper.get(key, checkDeadline()) != value)
    throw Error("the server does not give back what it has taken");
  // Nothing else needs the right to remove.
  Problems().attempt([&] { helper.remove(key, checkDeadline()); });
}

}  // namespace

RemoteCheck RemoteCheck::of(const RemoteSettings& settings) {
  RemoteCheck check;
  try {
    RemoteTally uncounted;
    RemoteServer server(settings, uncounted);
    check.helper = server.helper.program();
    timeMiss(server.helper);
    const int64_t took = check.readMs.emplace(timeMiss(server.helper));
    if (took > kUsualAnswerTime.count()) {
      throw Error(strf("the server answers too slowly, in {} ms", took),
                  strf("builds give up on one that keeps taking more than {} ms",
                       kUsualAnswerTime.count()));
    }
    server.health.forget();
    if (settings.writes) tryWriting(server.helper);
    check.hasWritten = settings.writes;
  } catch (const Error& failure) {
    check.problem = failure.diagnostics()[0];
  }
  return check;
}

}  // namespace kflags
