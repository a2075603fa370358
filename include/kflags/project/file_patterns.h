// Decides which files the patterns of a rule's `files` mean, however either spells its path.
#pragma once

#include <unordered_set>

#include "kflags/project/project.h"
#include "kflags/support/glob.h"

namespace kflags {

// A pattern or a path may be absolute, have `..` in it, or lead through a link to a folder. A link
// to a file counts under its own name, so that one text can be compiled under several rules.
// Relative paths start at the manifest's folder. A file need not exist yet.
class FilePatterns {
 public:
  explicit FilePatterns(const Project& project)
      : folder_(project.folder), globber_(project.folder, project.outputRoot) {}

  // For rulesFor: accepts a pattern that matches any of these files. It refers to this object.
  PatternTest matching(Strings files);

  // The real path of the file's folder, with the file's own name.
  std::string locationOf(const std::string& path);

  // The pattern as an absolute one, with the links before its first wildcard resolved.
  std::string resolved(const std::string& pattern);

  // Shared, so that each folder is listed once.
  Globber& globber() { return globber_; }

 private:
  struct Pattern {
    std::string folder;  // The real path of the folders before the first wildcard.
    std::string rest;
    // Where the existing matches lie, if a wildcard for a folder may have led through a link.
    std::unordered_set<std::string> matchedLocations;
  };

  bool matches(const std::string& pattern, const std::string& path);
  const Pattern& parsed(const std::string& pattern);
  const Strings& spellingsOf(const std::string& folder);

  std::string folder_;
  Globber globber_;
  RealPaths realPaths_;
  std::unordered_map<std::string, Pattern> patterns_;
  std::unordered_map<std::string, Strings> spellings_;
};

}  // namespace kflags
