#include "kflags/support/keywords.h"

#include "kflags/support/text.h"

namespace kflags {

bool isCxxKeyword(std::string_view name) {
  static const std::vector<std::string_view> kKeywords = split(
      "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t "
      "char32_t char8_t class co_await co_return co_yield compl concept const const_cast "
      "consteval constexpr constinit continue decltype default defined delete do double "
      "dynamic_cast else enum explicit export extern false float for friend goto if inline int "
      "long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected "
      "public register reinterpret_cast requires return short signed sizeof static static_assert "
      "static_cast struct switch template this thread_local throw true try typedef typeid "
      "typename union unsigned using virtual void volatile wchar_t while xor xor_eq",
      ' ');
  return !name.empty() && isLower(name[0]) &&
         std::binary_search(kKeywords.begin(), kKeywords.end(), name);
}

}  // namespace kflags
