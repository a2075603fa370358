// Compilers' messages without their colours.
#pragma once

#include <string>

namespace kflags {

inline std::string withoutColors(std::string_view messages) {
  std::string plain;
  for (size_t at = 0; (at = messages.find("\x1b[")) != std::string_view::npos;) {
    plain += messages.substr(0, at);
    const size_t letter = messages.find_first_not_of("0123456789;", at + 2);
    messages.remove_prefix(letter != std::string_view::npos ? letter + 1 : messages.size());
  }
  return plain.append(messages);
}

}  // namespace kflags
