#include "command.h"
#include "kflags/cache/store.h"
#include "kflags/launch/tally.h"
#include "kflags/support/process.h"
#include "kflags/support/sizes.h"

namespace kflags {
namespace {

constexpr std::array kCountGroups = {"hits", "misses", "uncacheable"};

uint64_t totalOf(const std::vector<LaunchCount>& counts, std::string_view group) {
  uint64_t total = 0;
  for (const LaunchCount& one : counts) total += one.group == group ? one.count : 0;
  return total;
}

void writeCounts(JsonWriter& json, const std::vector<LaunchCount>& counts) {
  for (const char* group : kCountGroups) {
    json.key(group).object(JsonWriter::Layout::kOneLine);
    json.key("total").number(static_cast<int64_t>(totalOf(counts, group)));
    for (const LaunchCount& one : counts) {
      if (one.group == group) json.key(one.key).number(static_cast<int64_t>(one.count));
    }
    json.end();
  }
}

// Nothing for a cache that `launch` has not used.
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
    arguments.text("action", action_, "", "show (default), trim or clear");
    arguments.text("--max-size", maxSize_, "SIZE",
                   "The size to trim to; default: KFLAGS_CACHE_SIZE, or 5G");
    arguments.text("--out", outputRoot_, "DIR",
                   "Use the cache that build or launch keeps in this folder");
    arguments.flag("--user", isUsers_, "Use the cache that launch keeps for this user");
  }

  int run(const Context& context) override {
    const Strings actions = {"show", "trim", "clear"};
    if (!contains(actions, action_))
      throw Error(strf("unknown action '{}'", action_), didYouMeanOrList(action_, actions));
    const std::string folder = chooseFolder(context);
    const uint64_t limit = maxSize_.empty() ? cacheLimit() : parseSize(maxSize_, "--max-size");
    Store cache(folder, Store::Access::kReadWrite, context.console);
    const Store::Size removed =
        action_ == "show" ? Store::Size() : cache.trim(action_ == "trim" ? limit : 0);
    const Store::Size size = cache.size();
    if (action_ == "clear") clearLaunchCounts(folder);
    const std::vector<LaunchCount> counts = launchCounts(folder);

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
      writeCounts(json, counts);
      print(json.finish());
      return kSuccess;
    }
    Table table;
    table.add({"folder", shownPath(folder)});
    if (action_ != "show") table.add({"removed", shownSize(removed.bytes)});
    table.add({"size", strf("{} of {}", shownSize(size.bytes), shownSize(limit))});
    table.add({"entries", std::to_string(size.entries)});
    addCounts(table, counts);
    print(table.render(context.color, ""));
    return kSuccess;
  }

 private:
  [[nodiscard]] std::string chooseFolder(const Context& context) const {
    if (!outputRoot_.empty()) return cacheFolder(absolutePath(outputRoot_));
    std::string users = userCacheFolder();
    if (!isUsers_ && environmentVariable("KFLAGS_CACHE_DIR").value_or("").empty()) {
      if (context.manifest.empty() && statusOf("CMakeCache.txt").isFile() &&
          statusOf("kflags").isFolder()) {
        return cacheFolder(absolutePath("kflags"));
      }
      if (users.empty() || findManifest(context.manifest)) {
        std::string own = context.load().cacheFolder;
        // A project may use its manifest only for `generate`.
        if (action_ != "show" || statusOf(own).exists() || !statusOf(users).exists()) return own;
      }
    }
    if (users.empty()) throw Error("there is no folder for a cache", "set KFLAGS_CACHE_DIR");
    return users;
  }

  std::string action_ = "show";
  std::string maxSize_;
  std::string outputRoot_;
  bool isUsers_ = false;
};

}  // namespace

SubcommandPtr cacheCommand() { return std::make_unique<CacheCommand>(); }

}  // namespace kflags
