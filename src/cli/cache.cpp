// `kflags cache`: shows, trims or clears the object cache, and prints its counters.
#include "command.h"
#include "kflags/cache/remote_cache.h"
#include "kflags/launch/tally.h"
#include "kflags/support/process.h"
#include "kflags/support/sizes.h"
#include "remote_report.h"

namespace kflags {
namespace {

constexpr std::array kCountGroups = {"hits", "misses", "uncacheable"};

uint64_t totalOf(const std::vector<LaunchCount>& counts, std::string_view group) {
  uint64_t total = 0;
  for (const LaunchCount& one : counts) total += one.group == group ? one.count : 0;
  return total;
}

void writeCounts(JsonWriter& json, const Tally& tally) {
  const std::vector<LaunchCount>& counts = tally.outcomes;
  for (const char* group : kCountGroups) {
    json.key(group).object(JsonWriter::Layout::kOneLine);
    json.key("total").number(static_cast<int64_t>(totalOf(counts, group)));
    for (const LaunchCount& one : counts) {
      if (one.group == group) json.key(one.key).number(static_cast<int64_t>(one.count));
    }
    json.end();
  }
  json.key("reasons").object();
  for (const char* group : {"misses", "uncacheable"}) {
    json.key(group).array();
    for (const ReasonCount& one : tally.reasons) {
      if (one.group != group) continue;
      json.object(JsonWriter::Layout::kOneLine).key("reason").string(one.reason);
      json.key("count").number(static_cast<int64_t>(one.count)).end();
    }
    json.end();
  }
  json.end();
}

Table rankedReasons(const Tally& tally, std::string_view group) {
  constexpr size_t kMostShown = 10;
  Table table;
  size_t rank = 0;
  uint64_t rest = 0;
  for (const ReasonCount& one : tally.reasons) {
    if (one.group != group) continue;
    if (++rank <= kMostShown) {
      table.add({std::to_string(one.count), one.reason});
    } else {
      rest += one.count;
    }
  }
  if (rest > 0) table.add({std::to_string(rest), "further reasons, which --json lists"});
  return table;
}

// Adds no rows for a cache that `launch` has not used.
void addCounts(Table& table, const std::vector<LaunchCount>& counts) {
  if (std::ranges::all_of(counts, [](const LaunchCount& one) { return one.count == 0; })) return;
  for (const char* group : kCountGroups) {
    table.add({group, std::to_string(totalOf(counts, group))});
    for (const LaunchCount& one : counts) {
      if (one.group == group && (one.count > 0 || one.group == "hits"))
        table.add({strf("  {}", one.label), std::to_string(one.count)});
    }
  }
}

class CacheCommand : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.text(
        "action", action_, "",
        "show (default), trim, clear, zero for the counters alone, or check for the remote cache");
    arguments.text("--max-size", maxSize_, "SIZE",
                   "The size to trim to; default: KFLAGS_CACHE_SIZE, or 5G");
    arguments.text("--out", outputRoot_, "DIR",
                   "Use the cache that build or launch keeps in this folder");
    arguments.flag("--user", wantsUserCache_, "Use the cache that launch keeps for this user");
  }

  int run(const Context& context) override {
    const Strings actions = {"show", "trim", "clear", "zero", "check"};
    if (!contains(actions, action_))
      throw Error(strf("unknown action '{}'", action_), didYouMeanOrList(action_, actions));
    if (action_ == "check") return checkRemoteCache(context);
    const std::string folder = chooseFolder(context);
    const size_t queuedUploads = action_ == "clear" ? 0 : finishUploads(folder);
    const uint64_t limit = maxSize_.empty() ? cacheLimit() : parseSize(maxSize_, "--max-size");
    Store cache(folder, Store::Access::kReadWrite, context.console);
    const Store::Size removed =
        removes() ? cache.trim(action_ == "trim" ? limit : 0) : Store::Size();
    const Store::Size size = cache.size();
    if (action_ == "clear" || action_ == "zero") {
      clearTally(folder);
      RemoteTally::clear(folder);
    }
    const RemoteReport remote(folder, queuedUploads);
    const Tally tally = readTally(folder);

    if (context.json) {
      JsonWriter json = jsonDocument();
      json.key("folder").string(folder);
      for (const auto& [key, value] : {std::pair{"entries", size.entries},
                                       {"bytes", size.bytes},
                                       {"limit", limit},
                                       {"removed_entries", removed.entries},
                                       {"removed_bytes", removed.bytes}}) {
        json.key(key).number(static_cast<int64_t>(value));
      }
      writeCounts(json, tally);
      remote.write(json.key("remote"));
      print(json.finish());
      return kSuccess;
    }
    Table table;
    table.add({"folder", shownPath(folder)});
    if (removes()) table.add({"removed", shownSize(removed.bytes)});
    table.add({"size", strf("{} of {}", shownSize(size.bytes), shownSize(limit))});
    table.add({"entries", std::to_string(size.entries)});
    addCounts(table, tally.outcomes);
    print(table.render(context.color, "") +
          rankedReasons(tally, "misses").titled("Why commands missed", context.color) +
          rankedReasons(tally, "uncacheable")
              .titled("Why commands could not be cached", context.color) +
          remote.text(context.color));
    return kSuccess;
  }

 private:
  [[nodiscard]] bool removes() const { return action_ == "trim" || action_ == "clear"; }

  [[nodiscard]] std::string chooseFolder(const Context& context) const {
    if (!outputRoot_.empty()) return cacheFolder(absolutePath(outputRoot_));
    std::string userCache = userCacheFolder();
    if (!wantsUserCache_ && environmentVariable("KFLAGS_CACHE_DIR").value_or("").empty()) {
      if (context.manifest.empty() && statusOf("CMakeCache.txt").isFile() &&
          statusOf("kflags").isFolder()) {
        return cacheFolder(absolutePath("kflags"));
      }
      if (userCache.empty() || findManifest(context.manifest)) {
        std::string projectCache = context.load().cacheFolder;
        // A project may use its manifest only for `generate`.
        if (removes() || statusOf(projectCache).exists() || !statusOf(userCache).exists())
          return projectCache;
      }
    }
    if (userCache.empty()) throw Error("there is no folder for a cache", "set KFLAGS_CACHE_DIR");
    return userCache;
  }

  std::string action_ = "show";
  std::string maxSize_;
  std::string outputRoot_;
  bool wantsUserCache_ = false;
};

}  // namespace

SubcommandPtr cacheCommand() { return std::make_unique<CacheCommand>(); }

}  // namespace kflags
