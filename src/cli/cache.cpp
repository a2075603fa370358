#include "command.h"
#include "kflags/cache/store.h"
#include "kflags/support/process.h"

namespace kflags {
namespace {

class CacheCommand : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.text("action", action_, "", "show (default), trim or clear");
    arguments.text("--max-size", maxSize_, "SIZE",
                   "What trim leaves; default: KFLAGS_CACHE_SIZE, or 5G");
    arguments.text("--out", outputRoot_, "DIR", "As given to build");
  }

  int run(const Context& context) override {
    const Strings actions = {"show", "trim", "clear"};
    if (!contains(actions, action_))
      throw Error(strf("unknown action '{}'", action_), didYouMeanOrList(action_, actions));
    const bool needsManifest =
        outputRoot_.empty() && environmentVariable("KFLAGS_CACHE_DIR").value_or("").empty();
    const std::string folder =
        cacheFolder(needsManifest ? context.load().outputRoot : absolutePath(outputRoot_));
    const uint64_t limit = maxSize_.empty() ? cacheLimit() : parseSize(maxSize_, "--max-size");
    Store cache(folder, Store::Access::kReadWrite, context.console);
    const Store::Size removed =
        action_ == "show" ? Store::Size() : cache.trim(action_ == "trim" ? limit : 0);
    const Store::Size size = cache.size();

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
      print(json.finish());
      return kSuccess;
    }
    Table table;
    table.add({"folder", shownPath(folder)});
    if (action_ != "show") table.add({"removed", shownSize(removed.bytes)});
    table.add({"size", strf("{} of {}", shownSize(size.bytes), shownSize(limit))});
    table.add({"entries", std::to_string(size.entries)});
    print(table.render(context.color, ""));
    return kSuccess;
  }

 private:
  std::string action_ = "show";
  std::string maxSize_;
  std::string outputRoot_;
};

}  // namespace

SubcommandPtr cacheCommand() { return std::make_unique<CacheCommand>(); }

}  // namespace kflags
