// The probe: source that makes a compiler output each switch's bytes, and parsers of that output.
#pragma once

#include "kflags/emit/definitions.h"
#include "kflags/verify/verify.h"

namespace kflags {

class Readback {
 public:
  // A run-time compiler gets only options, so only its macros are probed. Other compilers read the
  // generated header, so their constants are probed too.
  Readback(const Definitions& definitions, Backend backend);

  // As host code, a program that prints the values. As device code, global variables.
  [[nodiscard]] std::string cxxSource() const;
  [[nodiscard]] std::string openclSource() const;
  [[nodiscard]] size_t openclBufferSize() const;

  // Each of these merges one compiler's answer into `readings`. A reading that is wrong or
  // unread is never overwritten.
  using Readings = std::vector<Verification::Reading>;
  void readOutput(std::string_view hex, Readings& readings) const;
  void readBuffer(std::string_view bytes, Readings& readings) const;
  void readPtx(std::string_view ptx, Readings& readings) const;
  void readElf(std::string_view image, Readings& readings) const;
  void markUnread(Readings& readings) const;

 private:
  // One macro or constant that the probe outputs.
  struct Item {
    size_t owner;       // The index of the switch.
    std::string name;   // For messages.
    std::string macro;  // If not empty, the item is "undefined" unless this macro is defined.
    std::string expression;
    Type type;                 // kToken for the spelling of a macro.
    std::string expected;      // The bytes that the compiler should output.
    bool isReference = false;  // Not checked: the next item is compared with this item's value.
    // For a run-time switch: the value that constant memory starts with, as a constant expression.
    std::string onDevice = {};
  };

  void addMacro(size_t owner, const Definition& definition, const Macro& macro, Backend backend);
  [[nodiscard]] std::string declarations(
      const std::function<std::string(size_t, const Item&)>& declare) const;
  void compare(const Strings& seen, Readings& readings) const;

  std::vector<Item> items_;
  std::string references_;  // #define lines that repeat each token, for the compiler to spell too.
  std::string initialValues_;  // Declares kflags_start, the initial values of run-time switches.
};

}  // namespace kflags
