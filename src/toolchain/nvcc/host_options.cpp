#include "kflags/toolchain/host_options.h"

namespace kflags {

bool carriesPlainWords(const Argument& argument) {
  const auto isPlain = [](char c) { return isWordChar(c) || has(" ,=+-./:", {&c, 1}); };
  return argument.role() == Role::kToHost && !argument.isOnWindows &&
         std::ranges::all_of(argument.value, isPlain);
}

// That code is the stubs, the wrappers of lambdas, and the headers that those include. Most of its
// names have a small letter or a leading underscore, and its templates have parameters like T1.
bool mayBeInGeneratedCode(const std::string& name) {
  const auto starts = [&](std::string_view start) { return name.starts_with(start); };
  return name.empty() || std::ranges::any_of(name, isLower) ||
         std::all_of(name.begin() + 1, name.end(), isDigit) ||
         std::ranges::any_of(split("_ CUDA CU_ NV_ FATBIN", ' '), starts) ||
         isOneOf(name, "EXCLUDE_FROM_RTC NULL STD THROWBADALLOC");
}

}  // namespace kflags
