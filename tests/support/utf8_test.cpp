#include "harness.h"

namespace kflags {

TEST_CASE("isUtf8 takes every character, and no other bytes", "[quick]") {
  for (const char* text :
       {"", "plain", "Zo\xc3\xab", "\xef\xbf\xbd", "\xef\xbf\xbf", "\xf4\x8f\xbf\xbf"})
    CHECK(isUtf8(text));
  CHECK(isUtf8(std::string_view("\xc3\xab\0", 3)));
  // Cut short, a lone continuation, too long a form, a surrogate, and beyond U+10FFFF.
  for (const char* text : {"a\xc3", "\xc3\xab\x80", "\xc0\xaf", "\xed\xa0\x80", "\xf4\x90\x80\x80"})
    CHECK(!isUtf8(text));
}

}  // namespace kflags
