// Tells a walk which of a unit's known inputs an #include means.
#pragma once

#include "kflags/cache/compile_setup.h"
#include "kflags/cache/inputs.h"

namespace kflags {

class KnownHeaders {
 public:
  KnownHeaders(const CompileSetup& setup, const Inputs& inputs, FileTable& files,
               HeaderSearch& search);

  // As WalkedUnit::find.
  FoundHeader find(const std::string& includer, const std::string& header);

  // A header of the project that the compiler read, and that no answer has named; or else empty.
  [[nodiscard]] std::string missedFile() const;

 private:
  struct File {
    const InputFile* input;
    std::string path;
    FileStatus status;
    bool wasFound = false;
  };

  Strings matchesOf(const HeaderQuery& query);
  File* fileAt(const std::string& path);

  const CompileSetup& setup_;
  const Inputs& inputs_;
  FileTable& files_;
  HeaderSearch& search_;
  std::vector<File> projectFiles_;                     // The source comes first.
  std::unordered_multimap<uint64_t, size_t> byInode_;  // Indices of `projectFiles_`.
};

}  // namespace kflags
