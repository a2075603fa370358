// A view of an Outline: what a file could do with macros, whatever its conditionals decide.
#pragma once

#include <mutex>
#include <unordered_map>

#include "kflags/scan/outline.h"

namespace kflags {

// Installed headers are those of the compiler, the toolkit and the system.
enum class Owner { kProject, kInstalled };

// A file that a source names, in any branch of its conditionals.
struct Include {
  enum class Kind : uint8_t {
    kInclude,  // #include or #import.
    kNext,     // #include_next.
    kQuery,    // __has_include, __has_include_next, or a library's wrapper of either.
    kEmbed,    // #embed or __has_embed.
  };

  std::string name;
  bool isQuoted = false;
  Kind kind = Kind::kInclude;
  bool isInMacro = false;  // The search then starts from whichever file uses the macro.

  static auto fields(auto& self) {
    return std::tie(self.name, self.isQuoted, self.kind, self.isInMacro);
  }
};

// What the macro calls in some installed headers may paste, or put into a pragma.
struct InstalledPastes {
  std::vector<WordId> pieces = {};      // All of the words below, sorted.
  std::vector<WordId> fromMacros = {};  // Sorted. These come out of macros, and may meet any word.
  std::vector<WordId> calls = {};       // The others, as in FileScan. They meet only within a call.

  static auto fields(auto& self) { return std::tie(self.pieces, self.fromMacros, self.calls); }
};

struct FileScan {
  struct MacroBody {
    WordId name;
    std::string spelling;
    bool pastes = false;
    std::vector<WordId> words = {};  // Without the parameters, but with the words in strings.
    bool takesArguments = false;
    std::string nameInBody = {};  // The body, if it is one word, or may be a "name" or a <name>.

    static auto fields(auto& self) {
      return std::tie(self.name, self.spelling, self.pastes, self.words, self.takesArguments,
                      self.nameInBody);
    }
  };
  // A #define or #undef.
  struct Change {
    WordId macro;
    bool onlyIfUndefined;  // It directly follows an #ifndef of the same name.

    static auto fields(auto& self) { return std::tie(self.macro, self.onlyIfUndefined); }
  };

  Owner owner = Owner::kProject;
  bool wasRead = true;
  Digest content = {};
  Doubt doubt = Doubt::kNone;
  bool mayHideQuery = false;  // There is doubt, and the text may have a __has_include.

  // Both are sorted. The words in a string count only because it may become a pragma, so those of
  // an installed header's strings are kept apart.
  std::vector<WordId> words = {};
  std::vector<WordId> quotedWords = {};
  std::vector<MacroBody> macros = {};
  std::vector<Change> changes = {};
  // The words outside #define lines, with a zero after each run. A macro call lies within one run.
  std::vector<WordId> calls = {};
  InstalledPastes pastes = {};  // A joined scan has these in place of `calls`.

  std::vector<Include> includes = {};  // Empty in a joined scan.
  bool asksComputedHeader = false;     // The name in some query is not known.
  bool includesComputedHeader = false;
  std::vector<WordId> headerMacros = {};  // The words of each computed #include.
  std::vector<WordId> queryWords = {};    // Those in the <name> of a query within a #define.
  // Each other operand of a query, a <name> or a word, whose macros are replaced.
  Strings expandedQueries = {};

  bool makesSystemHeader = false;  // It names `system_header`, or has a line marker.
  bool readsUnlistedFile = false;  // It spells `.incbin`, `.include` or `GCC dependency`.
  bool renamesFile = false;        // A #line or a line marker may name a file.
  bool setsTarget = false;         // By a `#pragma GCC target` or `optimize` that lasts.
  bool warnsOfMacros = false;      // A pragma turns on -Wundef or -Wunused-macros.
  bool warnsOfText = false;  // A pragma turns on a warning that judges comments or definitions.
  std::vector<WordId> poppedMacros = {};  // A pragma may bring back an earlier definition of these.
  std::vector<WordId> poisonedWords = {};  // After a pragma, naming one draws a message.

  static auto fields(auto& self) {
    return std::tie(self.owner, self.wasRead, self.content, self.doubt, self.mayHideQuery,
                    self.words, self.quotedWords, self.macros, self.changes, self.calls,
                    self.pastes, self.includes, self.asksComputedHeader,
                    self.includesComputedHeader, self.headerMacros, self.queryWords,
                    self.expandedQueries, self.makesSystemHeader, self.readsUnlistedFile,
                    self.renamesFile, self.setsTarget, self.warnsOfMacros, self.warnsOfText,
                    self.poppedMacros, self.poisonedWords);
  }
};

FileScan scanText(std::string_view text, Owner owner);

// Returns the union of the scans of installed headers.
FileScan joinInstalledScans(const std::vector<const FileScan*>& scans);

// For macros from a command line, each given as NAME or NAME=VALUE.
std::string definitionLines(const Strings& macros);
FileScan scanDefinitions(const Strings& macros);

// Scans each file once. Safe on any thread.
class Scanner {
 public:
  explicit Scanner(std::string folder) : folder_(std::move(folder)) {}
  const FileScan& scan(const std::string& path, Owner owner);

 private:
  struct Slot {
    std::once_flag once;
    FileScan scan;
  };

  std::string folder_;
  std::mutex mutex_;
  std::unordered_map<std::string, Slot> slots_;
};

}  // namespace kflags
