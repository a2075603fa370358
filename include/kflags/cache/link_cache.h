// One run of a linker or an archiver, by way of the cache.
#pragma once

#include "kflags/cache/claims.h"
#include "kflags/cache/input_checker.h"
#include "kflags/toolchain/driver.h"

namespace kflags {

class RemoteCache;

struct LinkRequest {
  // In the command, this stands for the folder that the tool writes to.
  static constexpr std::string_view kScratch = "<scratch>";

  // A file that the build has made. Its path is no part of the key.
  struct Input {
    std::string standIn;  // A whole argument of the command, or its end.
    std::string path;
    Digest content;
  };

  LinkCommand command;
  std::string output;  // The output's name in the scratch folder.
  std::vector<Input> inputs = {};
  // The hash of the output or companion of this name that the caller has; zero if it has none.
  std::function<Digest(const std::string& name)> present = {};
  bool isDryRun = false;
};

struct LinkResult {
  enum class State { kReused, kLinked, kFailed };

  struct File {
    std::string name;
    Digest content;
    std::optional<std::string> bytes;  // Nothing if the caller has the file.
  };

  State state = State::kFailed;
  std::vector<File> files = {};  // The output comes first. None if a dry run cannot know them.
  std::string messages = {};
  std::string reason = {};
  // The output stays right for as long as the files that were looked at stay as they are.
  bool isProven = false;
};

// Reuses an earlier output if the arguments and all that the tool read are the same. Safe on any
// thread.
class LinkCache {
 public:
  // `remote` may be null.
  LinkCache(Store& store, RemoteCache* remote, FileTable& files, InputChecker& inputs)
      : store_(store), remote_(remote), files_(files), inputs_(inputs) {}
  LinkResult link(const LinkRequest& request, const Runner& runner);

 private:
  Store& store_;
  RemoteCache* remote_;
  FileTable& files_;
  InputChecker& inputs_;
  Claims claims_;
};

}  // namespace kflags
