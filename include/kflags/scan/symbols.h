// The names through which code can read a switch, and what each means to one compiler.
#pragma once

#include <optional>

#include "kflags/scan/file_scan.h"
#include "kflags/scan/run_time_switches.h"
#include "kflags/support/diagnostics.h"
#include "kflags/support/record.h"

namespace kflags {

struct Symbol {
  std::string name;
  std::string definition;   // What the preprocessor makes of the name.
  std::string declaration;  // What the compiler makes of the name, if it survives preprocessing.
  std::string owner;        // The switch and its value, only to explain a rebuild.
  std::string shown;

  static auto fields(auto& self) {
    return std::tie(self.name, self.definition, self.declaration, self.owner, self.shown);
  }
};

// Equal if and only if a unit that reads just these symbols cannot tell them apart.
Digest meaningOf(const std::vector<Symbol>& symbols);

// A symbol that expands to further tokens, which may be symbols too.
struct Expansion {
  uint32_t symbol;
  std::string parameters;
  std::string body;
};

// A switch's macro that no source may change.
struct FixedMacro {
  enum class Kind { kFlag, kInteger, kFloat, kTokens };

  std::string name;
  std::string parameters = {};
  std::optional<std::string> body = {};  // Nothing if it must stay undefined.
  Kind kind = Kind::kTokens;
  bool mayBeRaised = false;  // By the C library, as a feature-test macro.
  std::string owner = {};    // The switch, and where it is declared.
  Location where = {};

  // All that decides whether a source's #define or #undef changes the macro.
  [[nodiscard]] std::string meaning() const {
    return encode(name, parameters, body.has_value(), body.value_or(""), kind);
  }
};

// A set of symbols, by their indices in a table, in order.
using SymbolIndices = std::vector<uint32_t>;

class SymbolTable {
 public:
  struct ScannedExpansion {
    uint32_t symbol;
    FileScan scan;
    SymbolIndices mentions;
  };

  explicit SymbolTable(std::vector<Symbol> symbols, const std::vector<Expansion>& expansions = {},
                       std::vector<FixedMacro> fixed = {});

  [[nodiscard]] const std::vector<Symbol>& symbols() const { return symbols_; }
  [[nodiscard]] const std::vector<ScannedExpansion>& expansions() const { return expansions_; }
  [[nodiscard]] SymbolIndices all() const;
  [[nodiscard]] SymbolIndices mentionedIn(const FileScan& scan) const;
  [[nodiscard]] std::vector<Symbol> select(const SymbolIndices& indices) const;
  [[nodiscard]] const FixedMacro* fixedMacro(WordId name) const;  // Null if there is none.

  // Covers all that decides which of the symbols a set of files may read.
  [[nodiscard]] const Digest& namesKey() const { return namesKey_; }

  // No variable with static storage may be initialised from one of these.
  RunTimeSwitches runTime;

 private:
  std::vector<Symbol> symbols_;
  std::unordered_map<WordId, uint32_t> indices_;
  std::vector<ScannedExpansion> expansions_;
  std::unordered_map<WordId, FixedMacro> fixed_;
  Digest namesKey_;
};

}  // namespace kflags
