// The files that one run of a tool read, and whether it would read the same ones again.
#pragma once

#include "file_table.h"

namespace kflags {

struct Inputs {
  Strings files;
  std::vector<Digest> digests;

  // The tool looked for `names` in `folders`. A new file among those could hide one that it found.
  Strings folders;
  Strings names;
  Digest found;

  Strings collapsed;  // The folders that FileTable::collapse dropped from `files` and `folders`.

  static auto fields(auto& self) {
    return std::tie(self.files, self.digests, self.folders, self.names, self.found, self.collapsed);
  }
};

// Keeps, for each step's key, the sets of inputs that the step has had. Safe on any thread.
class InputStore {
 public:
  struct Index {
    std::vector<Digest> ids;    // The latest first.
    uint64_t milliseconds = 0;  // That the step last took.

    static auto fields(auto& self) { return std::tie(self.ids, self.milliseconds); }
  };

  InputStore(Cache& cache, FileTable& files) : cache_(cache), files_(files) {}

  // In `files`, this stands for the folder of the generated files, which differs between variants.
  static constexpr std::string_view kGenerated = "<generated>";

  static constexpr const char* kSearchChanged = "a file that it looks for has come or gone";

  // Fills in `digests` and `found`. False if a file changed during the build.
  bool complete(Inputs& inputs, const std::string& generated);

  bool changedDuringBuild(const Inputs& inputs, const std::string& generated);

  // Nothing if they are all as they were; otherwise the first difference, in words.
  std::optional<std::string> whatChanged(const Inputs& inputs, const std::string& generated);

  [[nodiscard]] Index index(const Digest& key) const {
    return cache_.load<Index>(key).value_or(Index());
  }
  [[nodiscard]] std::optional<Inputs> load(const Digest& id) const {
    return cache_.load<Inputs>(id);
  }
  static Digest idOf(const Digest& key, const Inputs& inputs) { return digestOf(key, inputs); }

  // `milliseconds` is 0 if the step did not run.
  void remember(const Digest& key, const Inputs& inputs, uint64_t milliseconds);

 private:
  // A place in `located_`, or one of these.
  using Presence = uint32_t;
  static constexpr Presence kUnknown = 0;
  static constexpr Presence kAbsent = 1;

  Digest search(const Inputs& inputs, Strings* paths);
  std::string locate(std::string folder, std::string_view name);

  Cache& cache_;
  FileTable& files_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::vector<FolderEntry>> listings_;
  Strings located_ = Strings(2);
  std::unordered_map<std::string, uint32_t> nameNumbers_;
  std::unordered_map<std::string, std::vector<Presence>> presence_;  // By folder, then name number.
};

// What `files` are called from each of the `folders` that they lie in.
Strings namesWithin(const Strings& files, const Strings& folders);

// The existing files that arguments name, as in `@more.rsp` or `-Wl,--version-script=x.map`.
Strings filesNamedBy(const Strings& args, const std::string& folder);

// The arguments cut at each comma, space and equals sign, to see those that one tool passes to
// another.
Strings piecesOf(const Strings& args);

}  // namespace kflags
