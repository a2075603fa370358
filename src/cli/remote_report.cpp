// Prints the counters and errors of the remote cache, as a table or as JSON.
#include "remote_report.h"

#include "kflags/remote/remote_settings.h"
#include "kflags/support/sizes.h"

namespace kflags {

RemoteReport::RemoteReport(const std::string& cacheFolder, size_t queuedUploads)
    : queued_(queuedUploads) {
  Problems().attempt([&] {
    if (const auto settings = RemoteSettings::fromEnvironment()) url_ = settings->shownUrl();
  });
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

}  // namespace kflags
