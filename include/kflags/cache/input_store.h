// The files that one run of a tool read, and whether it would read the same ones again.
#pragma once

#include "kflags/cache/file_search.h"

namespace kflags {

struct Inputs {
  Strings files;
  std::vector<Digest> digests;
  // The tool looked for `names` in `folders`. A new file among those could hide one that it found.
  Strings folders;
  Strings names;
  Digest found;
  Strings asked;      // The names that count even where the tool did not go on to read the file.
  Strings collapsed;  // The folders that FileTable::collapse dropped from `files` and `folders`.
  bool hasUnknownNames = false;  // It looked for more than `names`.

  static auto fields(auto& self) {
    return std::tie(self.files, self.digests, self.folders, self.names, self.found, self.asked,
                    self.collapsed, self.hasUnknownNames);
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

  InputStore(Store& store, FileTable& files) : store_(store), files_(files), search_(files) {}

  // In inputs, this stands for the folder of the generated files, which differs between variants.
  static constexpr std::string_view kGenerated = "<generated>";
  static std::string located(const std::string& path, const std::string& generated);

  static constexpr const char* kSearchChanged = "a file that it looks for has come or gone";

  // For a process that has one unit, whose listings of folders would serve no other.
  void keepSearches() { keepsSearches_ = true; }

  void addDigests(Inputs& inputs, const std::string& generated);

  // Fills in `digests` and `found`. False if a file could not be read, or is not settled.
  bool complete(Inputs& inputs, const std::string& generated);

  // Whether they have been as they are since the start of the build.
  bool areSettled(const Inputs& inputs, const std::string& generated);

  // Nothing if they are all as they were; otherwise the first difference, in words.
  std::optional<std::string> whatChanged(const Inputs& inputs, const std::string& generated);

  // Gives the files for which `mayDiffer` holds their present digests. False if anything else has
  // changed.
  bool refresh(Inputs& inputs, const std::string& generated,
               const std::function<bool(const std::string& file)>& mayDiffer);

  // The files that there are of these names in these folders.
  Strings existing(const Strings& folders, const Strings& names);

  [[nodiscard]] Index index(const Digest& key) const {
    return store_.load<Index>(key).value_or(Index());
  }
  [[nodiscard]] std::optional<Inputs> load(const Digest& id) const {
    return store_.load<Inputs>(id);
  }
  static Digest idOf(const Digest& key, const Inputs& inputs) { return digestOf(key, inputs); }

  // `milliseconds` is 0 if the step did not run.
  void remember(const Digest& key, const Inputs& inputs, uint64_t milliseconds);

  [[nodiscard]] Store& store() const { return store_; }
  [[nodiscard]] FileTable& files() const { return files_; }

 private:
  Digest search(const Inputs& inputs, const std::string& generated, Strings* found);

  Store& store_;
  FileTable& files_;
  FileSearch search_;
  bool keepsSearches_ = false;
};

}  // namespace kflags
