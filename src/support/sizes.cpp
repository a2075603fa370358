// Parses and prints sizes in powers of 1024.
#include "kflags/support/sizes.h"

#include <cmath>

#include "kflags/support/diagnostics.h"
#include "kflags/support/text.h"

namespace kflags {
namespace {

constexpr std::string_view kUnits = "BKMGT";

}  // namespace

uint64_t parseSize(const std::string& text, std::string_view source) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  const std::string unit = lowered(trim(end));
  const size_t power = unit.empty() ? 0 : kUnits.find(toUpper(unit[0]));
  const bool validUnit = power != std::string_view::npos &&
                         (unit.size() <= 1 || unit.substr(1) == "b" || unit.substr(1) == "ib");
  const double bytes = validUnit ? std::ldexp(number, 10 * static_cast<int>(power)) : -1;
  if (text.empty() || !isDigit(text[0]) || bytes < 0 || bytes > 1e18) {
    throw Error(strf("{} is '{}', which is no size", source, text), "write it like 500M or 5G");
  }
  return static_cast<uint64_t>(bytes);
}

std::string shownSize(uint64_t bytes) {
  size_t power = 0;
  while (power + 1 < kUnits.size() && bytes >> (10 * (power + 1)) != 0) ++power;
  if (power == 0) return counted(bytes, "byte");
  return strf("{:.1f} {}iB", std::ldexp(static_cast<double>(bytes), -10 * static_cast<int>(power)),
              kUnits[power]);
}

}  // namespace kflags
