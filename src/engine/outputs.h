// A variant's folder: what is in it, and what the last build there did.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "kflags/cache/unit_cache.h"

namespace kflags {

// Names are relative to the folder. Losing the records never makes a build wrong. Artifacts are
// staged, and then published together. A file is kflags's own if the records name it, or if it
// looks built, as one with a stamp does; write and stage throw rather than replace any other.
// Safe on any thread.
class Outputs {
 public:
  // An artifact, and the shared libraries, images and programs of the folder that it may load.
  struct Loader {
    std::string name;
    Digest values;  // Hash of the switches' values that the file was built with.
    Strings libraries;

    static auto fields(auto& self) { return std::tie(self.name, self.values, self.libraries); }
  };

  explicit Outputs(std::string folder);
  Outputs(const Outputs&) = delete;
  Outputs& operator=(const Outputs&) = delete;
  ~Outputs();  // Drops what is still staged.

  Digest contentOf(const std::string& name);  // Zero if there is no such file.

  // The file is part of this build, and has this content.
  void keep(const std::string& name, const Digest& content);
  void write(const std::string& name, std::string_view bytes);

  void stage(const std::string& name, std::string_view bytes, FileMode mode);
  std::string pathOf(const std::string& name);  // Absolute; the staged file if there is one.
  void record(Loader loader);
  [[nodiscard]] bool hasStaged() const { return !staged_.empty(); }

  // Puts the staged files in place. First it removes each artifact that loads a staged file, was
  // built with other values, and is no part of this build. Returns the names of the removed files.
  Strings publish(const Digest& values);

  std::optional<CompileTrace> traceOf(const std::string& name);
  void record(const std::string& name, CompileTrace trace);

  // Removes the files that earlier builds wrote and this build has not kept.
  void removeLeftovers();
  void save();
  std::vector<WatchedFile> currentFiles();

 private:
  struct Entry {
    HashedFile file;
    bool isCurrent = false;
  };

  // Call contentOf(name) first; it records a file that looks built.
  void refuseForeignFile(const std::string& name);
  void listIfUnstamped(const std::string& name, std::string_view bytes);
  [[nodiscard]] std::string stagedPath(const std::string& name) const;

  std::string folder_;
  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::map<std::string, CompileTrace> traces_;
  std::map<std::string, Loader> loaders_;
  std::set<std::string> unstamped_;
  std::map<std::string, Digest> staged_;
  std::vector<Loader> stagedLoaders_;
};

}  // namespace kflags
