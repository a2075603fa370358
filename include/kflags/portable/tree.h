// A node of an expression, as far as computing it goes.
#pragma once

#include "kflags/portable/types.h"

namespace kflags {

// `Whole` derives from this.
template <typename Whole>
struct TreeOf {
  enum class Kind { kLiteral, kName, kUnary, kBinary, kConditional, kIn, kCall };

  Kind kind = Kind::kLiteral;
  std::string word;  // The operator, the name of the switch or function, or a literal's spelling.
  std::vector<Whole> operands;
  Value value;  // Of a literal.

  // Checking sets these. The type is bool, int64, uint64, float, double or string.
  Type type = Type::kBool;
  size_t index = 0;  // Of the switch that a name stands for.
};

}  // namespace kflags
