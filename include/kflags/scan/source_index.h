// Sources and headers as they are written: every branch of every conditional counts.
#pragma once

#include <map>
#include <optional>

#include "kflags/support/diagnostics.h"

namespace kflags {

struct SourceFile {
  struct Word {
    std::string text;
    Location where;
  };

  struct Directive {
    std::string name;         // "ifdef"
    std::vector<Word> words;  // Its other tokens.
  };

  // A #define or #undef.
  struct Change {
    const Directive* directive;
    bool isDefault;  // Compiled only where that macro is undefined.
  };

  // The path is absolute. A missing file is empty.
  explicit SourceFile(const std::string& file);

  [[nodiscard]] bool mentions(std::string_view word) const;
  [[nodiscard]] std::vector<Change> changes() const;

  std::string path;
  Document document;
  std::optional<Diagnostic> warning;  // From unreadableSource. The file then mentions every word.
  std::vector<Directive> directives;
  Strings includes;
  std::vector<uint64_t> wordHashes;  // Sorted.
  bool definesMain = false;
};

// A warning if the file is there, but its text cannot be scanned.
std::optional<Diagnostic> unreadableSource(const std::string& path);

// The macro that the directive tests to be undefined, as `#ifndef X` and `#if !defined(X)` do.
std::string_view testedUndefined(const SourceFile::Directive& directive);

// Reads each file once.
class SourceIndex {
 public:
  const SourceFile& file(const std::string& path);

  // The files, and each header that they could include from beside them or from `folders`.
  std::vector<const SourceFile*> withHeaders(const Strings& paths, const Strings& folders);
  [[nodiscard]] std::vector<Diagnostic> warnings() const;  // Of the files so far.

 private:
  bool exists(const std::string& path);

  std::map<std::string, SourceFile> files_;
  std::map<std::string, bool> exists_;
};

}  // namespace kflags
