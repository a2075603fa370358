// Sources and headers as they are written: every branch of every conditional counts.
#pragma once

#include <map>

#include "kflags/scan/condition.h"
#include "kflags/scan/header_search.h"
#include "kflags/support/diagnostics.h"

namespace kflags {

// How files are named and encoded. Windows takes backslashes, any letter case, and UTF-16 text.
enum class FileRules { kNative, kOfWindows };

// A view of an Outline for findings, with locations that a diagnostic can show.
struct SourceFile {
  struct Word {
    std::string text;
    Location where;
  };

  // The code between two directives.
  struct Stretch {
    std::vector<uint64_t> wordHashes = {};  // Sorted.
    bool shapesTypes = false;  // It has a data member, a virtual function or a type's alias.
  };

  struct Directive {
    std::string name;         // "ifdef"
    std::vector<Word> words;  // The tokens after the name.
    std::string header = {};  // Of an #include.
    uint32_t line = 0;
    std::optional<Condition> condition = {};

    [[nodiscard]] bool opens() const { return name.starts_with("if"); }
    [[nodiscard]] bool tests() const { return opens() || name.starts_with("elif"); }
  };

  // A #define or #undef.
  struct Change {
    const Directive* directive;
    bool isDefault;  // Compiled only where that macro is undefined.
  };

  // The path is absolute. A missing file is empty.
  explicit SourceFile(const std::string& file, FileRules rules = FileRules::kNative);

  [[nodiscard]] bool mentions(std::string_view word) const;
  [[nodiscard]] std::vector<Change> changes() const;
  [[nodiscard]] Location placeOf(std::string_view word, size_t stretch) const;  // Its first there.

  std::string path;
  Document document;
  Outline outline;                    // Has the offsets of `document`.
  std::optional<Diagnostic> warning;  // From unreadableSource. The file then mentions every word.
  std::vector<Directive> directives;
  std::vector<Stretch> stretches;    // One before each directive, and one at the end.
  std::vector<uint64_t> wordHashes;  // Sorted.
  bool definesMain = false;
};

// A warning if the file is there, but its text cannot be scanned.
std::optional<Diagnostic> unreadableSource(const std::string& path);

// The macro that the directive tests to be undefined, as `#ifndef X` and `#if !defined(X)` do.
// `#if !defined(X) || defined(__DOXYGEN__)` counts too, as no compiler defines Doxygen's macros.
std::string_view testedUndefined(const SourceFile::Directive& directive);

// A normal path in the letter case that it has on disk. A part that no folder has in any letter
// case stays as it is.
std::string spellingOnDisk(const std::string& path, HeaderSearch& listings);

// Reads each file once.
class SourceIndex {
 public:
  SourceIndex() = default;
  explicit SourceIndex(FileRules rules) : rules_(rules) {}

  const SourceFile& file(const std::string& path);

  // The header of this name in the first folder that has one; null if none has.
  const SourceFile* find(const std::string& name, const Strings& folders);

  // The files, and each header that they could include from beside them or from `folders`.
  // `follows` may refuse an #include, given its file and its index among the directives.
  std::vector<const SourceFile*> withHeaders(
      const Strings& paths, const Strings& folders,
      const std::function<bool(const SourceFile&, size_t)>& follows = {});
  [[nodiscard]] std::vector<Diagnostic> warnings() const;  // Of the files so far.

  // The headers that a file's #include lines could mean, each with the index of its directive.
  using Headers = std::vector<std::pair<size_t, const SourceFile*>>;
  const Headers& headersOf(const SourceFile& includer, const Strings& folders);

 private:
  FileRules rules_ = FileRules::kNative;
  std::map<std::string, SourceFile> files_;
  HeaderSearch search_{"."};
  std::map<Strings, std::map<const SourceFile*, Headers>> headers_;  // By the folders.
};

}  // namespace kflags
