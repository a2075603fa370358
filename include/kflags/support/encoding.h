// Text in other encodings than UTF-8.
#pragma once

#include <optional>

#include "kflags/support/text.h"

namespace kflags {

// kSystem and kConsole are code pages of Windows. On other systems they mean UTF-8.
enum class Encoding { kUtf8, kSystem, kConsole };

std::string decoded(std::string_view bytes, Encoding encoding);
// A character that the encoding lacks becomes `?`.
std::string encoded(std::string_view text, Encoding encoding);

// The text as it reads after a program has printed it in this encoding.
inline std::string afterRoundTrip(std::string_view text, Encoding encoding) {
  return decoded(encoded(text, encoding), encoding);
}

// Converts little-endian UTF-16 to UTF-8. Nothing if the bytes are not valid.
std::optional<std::string> fromUtf16(std::string_view bytes);

// Converts UTF-16 of either byte order to UTF-8. If the bytes are damaged, or only start like
// UTF-16, returns their ASCII characters.
std::string readableUtf16(std::string bytes);

}  // namespace kflags
