// A unit's functions and variables, read from the assembly that its compiler wrote. It knows no
// instruction set, only labels and the directives around them.
#pragma once

#include <map>
#include <set>

#include "twins/object_symbols.h"

namespace kflags {

class CodeListing {
 public:
  // The names of device code get this prefix, as one function may be compiled for both sides.
  static constexpr std::string_view kDevice = "device.";

  void addHostCode(std::string_view assembly);
  // PTX, or the assembly of another GPU. Add it after the host's code.
  void addDeviceCode(std::string_view text);

  [[nodiscard]] const DefinedSymbols& symbols() const { return globals_; }

  [[nodiscard]] bool isKernel(const std::string& symbol) const;  // Or the stub of one.

  // Whether both units define the symbol, and it or anything that it refers to differs.
  [[nodiscard]] bool differsFrom(const CodeListing& other, const std::string& symbol) const;

 private:
  struct Block {
    std::string prefix;  // Of the names that its lines refer to.
    Strings lines;
    Strings further;  // Blocks that belong to it, such as the kernel behind a host's stub.
  };

  void readAssembly(std::string_view text, const std::string& prefix);
  void readDirective(std::string_view line, const std::string& prefix);
  void readPtx(std::string_view text);
  void attachKernels();
  void attachInitialisers();
  void attachOwnersOfStatics();
  // Its text and that of the local blocks that it reaches. Adds the global names in there.
  std::string textOf(const std::string& symbol, Strings& referred) const;

  std::map<std::string, Block> blocks_;
  std::set<std::string> labels_;  // With those inside functions, which have no block.
  DefinedSymbols globals_;
  std::set<std::string> functions_;
  std::set<std::string> hidden_;
  std::set<std::string> kernels_;  // Without the prefix.
};

}  // namespace kflags
