// Expands the macros in a directive, where every pass of every compiler is sure to agree.
#pragma once

#include "macro_table.h"

namespace kflags {

// `defined X` becomes 0, 1, or this piece.
inline constexpr std::string_view kUnknownTruth = "<unknown>";

// Nothing if the outcome is not sure. The words that are left are no macros.
std::optional<std::vector<Piece>> expandOperands(std::span<const Piece> operands,
                                                 const MacroTable& table);

}  // namespace kflags
