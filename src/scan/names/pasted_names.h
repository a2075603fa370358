// The names that a unit may read though no file spells them, whatever its conditionals decide.
#pragma once

#include <deque>

#include "names/macro_graph.h"

namespace kflags {

class PastedNames {
 public:
  // `files` are as for symbolsRead, and must outlive this.
  PastedNames(const Scans& files, const SymbolTable& table);

  [[nodiscard]] bool canForm(std::string_view name) const;
  [[nodiscard]] const MacroGraph& graph() const { return graph_; }

 private:
  MacroGraph graph_;
  std::deque<InstalledPastes> anyWords_;  // `pools_` points into these.
  std::vector<PastedWords> pools_;
};

SymbolIndices symbolsRead(const Scans& files, const SymbolTable& table, const PastedNames& pasted);

}  // namespace kflags
