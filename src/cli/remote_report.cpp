#include "remote_report.h"

#include "kflags/cache/remote_cache.h"
#include "kflags/remote/remote_check.h"
#include "kflags/support/sizes.h"

namespace kflags {

RemoteReport::RemoteReport(const std::string& cacheFolder, Counts counts)
    : queued_(finishUploads(cacheFolder)) {
  Problems().attempt([&] {
    if (const auto settings = RemoteSettings::fromEnvironment()) url_ = settings->shownUrl();
  });
  if (counts == Counts::kZeroed) RemoteTally::clear(cacheFolder);
  tally_.addCountsOf(cacheFolder);
}

void RemoteReport::write(JsonWriter& json) const {
  json.object().key("url").string(url_);
  for (size_t i = 0; i < kRemoteCountKeys.size(); ++i)
    json.key(kRemoteCountKeys[i]).number(static_cast<int64_t>(tally_[static_cast<RemoteCount>(i)]));
  json.key("queued").number(static_cast<int64_t>(queued_)).key("reasons").array();
  for (const CounterFile::Count& error : tally_.errors()) {
    json.object(JsonWriter::Layout::kOneLine).key("reason").string(error.reason);
    json.key("count").number(static_cast<int64_t>(error.count)).end();
  }
  json.end().end();
}

std::string RemoteReport::text(Color color) const {
  using enum RemoteCount;
  if (url_.empty() && tally_[kRequests] + tally_[kErrors] == 0) return {};
  Table table;
  if (!url_.empty()) table.add({"url", url_});
  for (const RemoteCount kind : {kHits, kMisses, kUploads, kErrors})
    table.add({kRemoteCountKeys.at(static_cast<size_t>(kind)), std::to_string(tally_[kind])});
  if (queued_ > 0) table.add({"queued", counted(queued_, "upload")});
  if (tally_[kSkipped] > 0)
    table.add(
        {"skipped", counted(tally_[kSkipped], "request") + ", as the server had just failed"});
  table.add({"traffic", strf("{}, {} received, {} sent", counted(tally_[kRequests], "request"),
                             shownSize(tally_[kBytesReceived]), shownSize(tally_[kBytesSent]))});
  Table errors;
  for (const CounterFile::Count& error : tally_.errors())
    errors.add({std::to_string(error.count), error.reason});
  return table.titled("The remote cache", color) + errors.titled("What went wrong with it", color);
}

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
