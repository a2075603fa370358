// `kflags cache check`: tests whether the remote cache can be read and written.
#include "command.h"
#include "kflags/remote/remote_check.h"

namespace kflags {

int checkRemoteCache(const Context& context) {
  const std::optional<RemoteSettings> settings = RemoteSettings::fromEnvironment();
  if (!settings) throw Error("there is no remote cache", "set KFLAGS_REMOTE_CACHE to its URL");
  const RemoteCheck check = RemoteCheck::of(*settings);
  if (context.json) {
    JsonWriter json = jsonDocument();
    json.key("ok").boolean(!check.problem).key("url").string(settings->shownUrl());
    json.key("helper").string(check.helper).key("read").boolean(check.readMs.has_value());
    json.key("written").boolean(check.hasWritten);
    json.key("problem").string(check.problem ? check.problem->message : "");
    print(json.finish());
  } else {
    Table table;
    table.add({"url", settings->shownUrl()});
    if (!check.helper.empty()) table.add({"helper", check.helper});
    if (check.readMs) table.add({"reading", strf("works, in {} ms", *check.readMs)});
    if (!check.problem)
      table.add({"writing", check.hasWritten ? "works" : "off, as KFLAGS_REMOTE_WRITE is not 1"});
    print(table.render(context.color, ""));
  }
  if (check.problem) context.console.report(*check.problem);
  return check.problem ? kAnswerIsNo : kSuccess;
}

}  // namespace kflags
