// A profile's command line, and all that is known of the compiler that runs it.
#pragma once

#include <map>

#include "file_table.h"
#include "kflags/build/plan.h"
#include "kflags/toolchain/compilers.h"
#include "scan.h"

namespace kflags {

// The installed compilers. Each question is put to them once.
class Toolbox {
 public:
  Toolbox(const Project& project, const std::string& nvccFlag);

  [[nodiscard]] const std::optional<std::string>& nvcc() const { return nvcc_; }

  // Throws if there is no nvcc that works.
  const Toolkit& toolkit(const Options& options);

  // For host code, which needs no toolkit but may use one. Null if there is none.
  const Toolkit* optionalToolkit(const Options& options);

  // The compiler and the profile's options; neither the toolkit's folders nor the config header.
  [[nodiscard]] Strings baseCommand(const Profile& profile) const;

  // Safe on any thread, once the toolkit is known.
  const CompilerFacts& facts(const Strings& command, const Profile& profile);

 private:
  const Project& project_;
  Site site_;
  std::optional<std::string> nvcc_;
  std::optional<Toolkit> toolkit_;
  bool toolkitFailed_ = false;
  std::mutex mutex_;
  std::map<std::pair<Strings, Language>, CompilerFacts> facts_;
};

struct Recipe {
  Recipe(const Profile& settings, Toolbox& toolbox);

  // Asks the compiler about itself. Safe on any thread.
  void probe(Toolbox& toolbox);

  // Works out all the members after `facts`.
  void identify(const Manifest& manifest, FileTable& files, const Scanner& scanner);

  [[nodiscard]] bool isCuda() const { return profile->language == Language::kCuda; }
  [[nodiscard]] Owner ownerOf(const std::string& file) const;

  const Profile* profile;
  const Toolkit* toolkit;
  Strings command;
  Strings environment;
  Strings early;  // The -D options of early switches. They count as symbols do, so are in no key.
  const CompilerFacts* facts = nullptr;

  Digest compiler;
  Digest key;  // Covers all but the source, its headers and the switches.
  Strings searchFolders;
  Strings toolchainFolders;  // Those of the search folders that the user did not name.
  FileScan definitions;      // Of the -D options.

  // The compiler writes more files beside the object, so the object alone cannot be restored.
  bool hasSideOutputs = false;

  // Equal preprocessed text means an equal object.
  bool textDecides = true;
};

}  // namespace kflags
