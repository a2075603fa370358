// Tells which of a unit's known files an #include means. It does not know the order in which the
// compiler searches its folders, and goes by which of the candidates the compiler has read.
#pragma once

#include "kflags/cache/compile_setup.h"
#include "kflags/cache/input_store.h"

namespace kflags {

class HeaderFinder {
 public:
  HeaderFinder(const CompileSetup& setup, const Inputs& inputs, InputStore& store);

  void add(const std::string& path, const Digest& content, Owner owner);

  FoundHeader find(const std::string& includer, const std::string& header);

  // A project file, other than the first, that no answer has named; empty if there is none.
  [[nodiscard]] std::string missedFile() const;

 private:
  struct File {
    std::string path;
    FileStatus status;
    Digest content;
    Owner owner;
    bool wasFound = false;
  };

  FoundHeader choose(const Strings& candidates);

  const CompileSetup& setup_;
  InputStore& store_;
  Strings folders_;
  std::vector<File> files_;
  std::unordered_multimap<uint64_t, size_t> places_;  // By inode.
};

}  // namespace kflags
