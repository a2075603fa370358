// Tells which side's definition of a symbol a link would take.
#pragma once

#include "compare/build_sides.h"

namespace kflags {

struct SymbolOnSide {
  LayoutSide* side;
  const LinkedSymbol* symbol;
};

class SymbolDefiners {
 public:
  explicit SymbolDefiners(std::deque<LayoutSide>& sides);

  // The definitions that a link may give the user. There are several if the build does not tell
  // which.
  [[nodiscard]] std::vector<SymbolOnSide> of(const LayoutSide& user,
                                             const LinkedSymbol& symbol) const;

  // For an inline symbol, the first other copy that a link may put in its place; null if there is
  // none.
  [[nodiscard]] const SymbolOnSide* earlierCopyOf(const LayoutSide& side,
                                                  const LinkedSymbol& symbol) const;

 private:
  size_t mains_;
  std::unordered_map<uint64_t, std::vector<SymbolOnSide>> definers_;
};

}  // namespace kflags
