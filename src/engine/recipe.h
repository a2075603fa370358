// A profile's command line, and all that is known of the compiler that runs it.
#pragma once

#include "file_table.h"
#include "scan.h"
#include "toolbox.h"

namespace kflags {

struct Recipe {
  Recipe(const Profile& settings, Toolbox& toolbox);

  // Asks the compiler about itself. Safe on any thread.
  void probe(Toolbox& toolbox);

  // Works out all the members after `facts`.
  void identify(const Manifest& manifest, FileTable& files, const Scanner& scanner);

  [[nodiscard]] bool usesNvcc() const { return profile->backend() == Backend::kNvcc; }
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
