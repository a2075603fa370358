// Source that makes a compiler give back the bytes of each switch, and the reading of its answer.
#pragma once

#include "kflags/emit/definitions.h"
#include "kflags/verify/verify.h"

namespace kflags {

class Readback {
 public:
  // A run-time compiler gets its options alone. The others read the header, and so have constants.
  Readback(const Definitions& definitions, Backend backend);

  // As host code, a program that prints the values. As device code, they are global variables.
  [[nodiscard]] std::string cxxSource() const;
  [[nodiscard]] std::string openclSource() const;
  [[nodiscard]] size_t openclBufferSize() const;

  // Each of these merges one compiler's answer into `readings`, in which a wrong value stays.
  using Readings = std::vector<Verification::Reading>;
  void readOutput(std::string_view hex, Readings& readings) const;
  void readBuffer(std::string_view bytes, Readings& readings) const;
  void readPtx(std::string_view ptx, Readings& readings) const;
  void readElf(std::string_view image, Readings& readings) const;
  void markUnread(Readings& readings) const;

 private:
  struct Item {
    size_t owner;       // The switch.
    std::string name;   // For messages.
    std::string macro;  // If not empty, the item is "undefined" unless this is defined.
    std::string expression;
    Type type;  // kToken for the spelling of a macro.
    std::string expected;
    bool isReference = false;  // Its own value is what the next item must have.
    // For a run-time switch: the value that constant memory starts with, as a constant expression.
    std::string onDevice = {};
  };

  void addMacro(size_t owner, const Definition& definition, const Macro& macro, Backend backend);
  [[nodiscard]] std::string declarations(
      const std::function<std::string(size_t, const Item&)>& declare) const;
  void compare(const Strings& seen, Readings& readings) const;

  std::vector<Item> items_;
  std::string references_;  // #define lines that repeat each token, for the compiler to spell too.
  std::string start_;       // Declares those first values.
};

}  // namespace kflags
