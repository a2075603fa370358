// What one source or header could do with macros, whatever its conditionals decide.
#pragma once

#include <mutex>
#include <unordered_map>

#include "kflags/scan/lexer.h"
#include "kflags/support/hash.h"

namespace kflags {

// A word or number, by its hash. A collision only makes a unit seem to read more.
using WordId = uint64_t;

void addWordsIn(std::string_view text, std::vector<WordId>& words);

// The headers of the compiler and the toolkit are scanned for less; see FileScan.
enum class Owner { kProject, kToolchain };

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

struct FileScan {
  struct MacroBody {
    WordId name;
    std::string spelling;
    bool pastes = false;
    std::vector<WordId> words;

    static auto fields(auto& self) {
      return std::tie(self.name, self.spelling, self.pastes, self.words);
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
  bool mayHideQuery = false;       // There is doubt, and the text may have a __has_include.
  std::vector<WordId> words = {};  // Outside comments, once each.
  std::vector<MacroBody> macros = {};
  std::vector<Change> changes = {};
  Strings askedHeaders = {};        // By __has_include.
  bool asksComputedHeader = false;  // It has a __has_include of a macro.
  Strings includedHeaders = {};
  bool includesComputedHeader = false;
  std::vector<WordId> headerMacros = {};  // The words of each such #include.

  std::vector<Include> includes = {};  // Empty in a joined scan.
  bool makesSystemHeader = false;      // It names `system_header`, or has a line marker.
  bool assemblesFile = false;          // It spells `.incbin` or `.include`.

  // Only for a project file.
  std::vector<std::vector<WordId>> statements = {};  // Each macro call lies within one.

  static auto fields(auto& self) {
    return std::tie(self.owner, self.wasRead, self.content, self.doubt, self.mayHideQuery,
                    self.words, self.macros, self.changes, self.askedHeaders,
                    self.asksComputedHeader, self.includedHeaders, self.includesComputedHeader,
                    self.headerMacros, self.includes, self.makesSystemHeader, self.statements,
                    self.assemblesFile);
  }
};

FileScan scanText(std::string_view text, Owner owner);

bool readsClock(const FileScan& scan);  // By __DATE__, __TIME__ or __TIMESTAMP__.

// Whether a unit may read the clock, or have the assembler read a file. The scans are those of its
// project files, its joined toolchain headers and its -D options.
bool readsClock(const std::vector<const FileScan*>& scans);
bool assemblesFile(const std::vector<const FileScan*>& scans);

// As of one file that could do all that these can.
FileScan joinToolchainScans(const std::vector<const FileScan*>& scans);

// Of macros from a command line, each as NAME or NAME=VALUE.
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
