// The numbers in an #if: constants, and what depends on unlisted switches or on unknown macros.
#pragma once

#include "space/slots.h"

namespace kflags {

// As the preprocessor computes: in 64 bits, with or without a sign.
struct Number {
  uint64_t bits = 0;
  bool isUnsigned = false;

  static Number of(int64_t value) { return {static_cast<uint64_t>(value), false}; }
  [[nodiscard]] int64_t asSigned() const { return static_cast<int64_t>(bits); }
};

// Nothing if the text is no integer literal.
std::optional<Number> readNumber(std::string_view literal);

// For a binary operator other than `&&` and `||`. Nothing if compilers refuse it, or may differ.
std::optional<Number> calculate(std::string_view operation, Number a, Number b);

inline bool isComparison(std::string_view operation) {
  return isOneOf(operation, "== != < > <= >=");
}

struct Term {
  enum class Kind { kConstant, kLinear, kOperation, kUnknown };

  Kind kind;
  std::string text;
  Number number = {};  // A constant's value. For any other term, only the sign counts.

  const Slot* slot = nullptr;  // A linear term is scale * slot + offset.
  int64_t scale = 1;
  int64_t offset = 0;

  std::string operation = {};
  const Term* left = nullptr;
  const Term* right = nullptr;

  std::string subject = {};  // The macro that makes an unknown term unknown.
  std::string key = {};      // Equal for equal terms.

  [[nodiscard]] std::vector<const Slot*> slots() const;

  // For a term that is not unknown. Nothing where calculate() gives nothing.
  [[nodiscard]] std::optional<Number> valueFor(
      const std::function<Integer(const Slot&)>& valueOf) const;
};

// Owns the terms. Equal terms have the same address.
class Terms {
 public:
  const Term* constant(Number number);
  const Term* ofSwitch(const Slot& slot);
  // Unknown terms with the same text are equal, unless they are for different places.
  const Term* unknown(const std::string& text, const std::string& subject,
                      const std::string& place = {});
  // For a comparison of anything but constants, see Comparisons.
  const Term* combine(const std::string& operation, const Term* a, const Term* b);

 private:
  const Term* keep(const Term& term);
  const Term* linear(const Slot& slot, int64_t scale, int64_t offset, bool isUnsigned);
  const Term* tryLinear(const std::string& operation, const Term& a, const Term& b);

  std::unordered_map<std::string, Term> terms_;
  std::map<std::pair<uint64_t, bool>, const Term*> constants_;
};

// Whether sums and products of such numbers with a 32-bit switch stay within 64 bits.
inline bool isSmall(int64_t number) { return number > -(1 << 30) && number < 1 << 30; }

}  // namespace kflags
