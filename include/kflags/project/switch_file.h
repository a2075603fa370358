// The switch file, which lies beside a config header and tells `kflags launch` what that header
// defines. The launcher has no manifest, so this is all that it knows of the header's switches.
#pragma once

#include "kflags/emit/guard.h"
#include "kflags/portable/compilers.h"
#include "kflags/scan/symbols.h"

namespace kflags {

struct SwitchFile {
  // A symbol's macro whose body may name further symbols.
  struct Body {
    uint32_t symbol = 0;  // Its index in `symbols`.
    std::string parameters;
    std::string text;

    static auto fields(auto& self) { return std::tie(self.symbol, self.parameters, self.text); }
  };

  // A FixedMacro without its place in the manifest, as this file is the same in every folder.
  struct Fixed {
    std::string name;
    std::string parameters;
    std::string body;
    bool isDefined = false;
    FixedMacro::Kind kind = FixedMacro::Kind::kTokens;
    bool mayBeRaised = false;
    std::string owner;

    static auto fields(auto& self) {
      return std::tie(self.name, self.parameters, self.body, self.isDefined, self.kind,
                      self.mayBeRaised, self.owner);
    }
  };

  [[nodiscard]] bool forbidsChanges() const { return !fixed.empty() || !runTime.all.empty(); }

  // Takes on what another header of the same command forbids its sources. That header's values do
  // not become symbols.
  void addRulesOf(const SwitchFile& other);

  // The header's macros as -D options that it accepts, for a file that is read before it.
  [[nodiscard]] std::vector<MacroDefinition> definitions() const;

  // Whether the header may refuse a -D of this name, or act otherwise than this file says.
  [[nodiscard]] bool clashesWith(const std::string& macro) const;

  // The header's symbols, and one more for each of these -D options that is not among them.
  [[nodiscard]] SymbolTable tableWith(const std::vector<MacroDefinition>& macros) const;

  std::vector<Symbol> symbols;
  std::vector<Body> bodies;
  Strings acceptedMacros;  // Each `NAME(PARAMETERS)=BODY` that the header accepts from a -D.
  Guard guard;             // Empty if the manifest turns it off.
  Strings guardOffMacros;  // An object has no guard if one of these macros is defined.
  Digest fixedTextHash;    // Hash of what the header has besides symbols and the guard's values.
  Digest storage;          // Hash of the layout and the first values of the run-time switches.
  std::vector<Fixed> fixed;
  RunTimeSwitches runTime;

  static auto fields(auto& self) {
    return std::tie(self.symbols, self.bodies, self.acceptedMacros, self.guard, self.guardOffMacros,
                    self.fixedTextHash, self.storage, self.fixed, self.runTime);
  }
};

// The name or path of a config header's switch file, from the header's name or path.
std::string switchFileFor(std::string_view header);

// The bytes of the switch file for the config header that has this text.
std::string encodeSwitchFile(const SwitchFile& file, std::string_view headerText);

// Nothing if the bytes are damaged, have another version, or were written for another header text.
std::optional<SwitchFile> decodeSwitchFile(std::string_view bytes, std::string_view headerText);

}  // namespace kflags
