// What one source or header could do with the switches, whatever its conditionals decide.
#pragma once

#include <mutex>

#include "symbols.h"

namespace kflags {

// A word or number, by its hash. A collision only makes a unit seem to read more.
using WordId = uint64_t;

// The headers of the compiler and the toolkit are scanned for less; see FileScan.
enum class Owner { kProject, kToolchain };

struct FileScan {
  struct MacroBody {
    WordId name;
    std::string spelling;
    bool pastes = false;
    std::vector<WordId> words;
  };

  // A #define or #undef of a symbol.
  struct Change {
    uint32_t symbol;
    bool onlyIfUndefined;  // It directly follows an #ifndef of the same name.
  };

  std::vector<uint32_t> mentions;  // Symbols, outside comments.
  std::vector<MacroBody> macros;
  Strings headerNames;  // Asked for by __has_include and, in a project file, by #include.

  // Only for a project file.
  std::vector<std::vector<WordId>> statements;  // Each macro call lies within one.
  std::vector<Change> changes;
  bool computesHeaderName = false;  // It has an #include of a macro.
};

// Scans each file once. Safe on any thread.
class Scanner {
 public:
  Scanner(const SymbolTable& table, std::string folder);

  const FileScan& scanFile(const std::string& path, Owner owner);
  [[nodiscard]] FileScan scanText(std::string_view text, Owner owner) const;

 private:
  struct Slot {
    std::once_flag once;
    FileScan scan;
  };

  std::string folder_;
  std::unordered_map<WordId, uint32_t> symbols_;
  std::mutex mutex_;
  std::unordered_map<std::string, Slot> slots_;
};

}  // namespace kflags
