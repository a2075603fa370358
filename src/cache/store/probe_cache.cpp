#include "kflags/cache/probe_cache.h"

#include "kflags/cache/file_table.h"

namespace kflags {
namespace {

struct KeptAnswer {
  std::string answer;
  std::vector<WatchedFile> files;

  static auto fields(auto& self) { return std::tie(self.answer, self.files); }
};

}  // namespace

std::optional<std::string> ProbeCache::recall(const Digest& question) {
  std::optional<KeptAnswer> kept = store_.load(LocalKey<KeptAnswer>::of("probe", question));
  if (!kept || !std::ranges::all_of(kept->files, &WatchedFile::isUnchanged)) return std::nullopt;
  return std::move(kept->answer);
}

void ProbeCache::keep(const Digest& question, const std::string& answer, const Strings& files,
                      int64_t asked) {
  KeptAnswer kept{answer, {}};
  for (const std::string& path : files) {
    kept.files.push_back({path, statusOf(path)});
    if (kept.files.back().status.changedSince(asked)) return;
  }
  store_.save(LocalKey<KeptAnswer>::of("probe", question), kept);
}

}  // namespace kflags
