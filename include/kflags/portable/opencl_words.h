// OpenCL takes one string, which drivers split at spaces and strip of quotes, each in its own way:
// NVIDIA's turns 'a' into a. So no argument made here holds white space or a quote.
#pragma once

#include <charconv>
#include <cstdint>

#include "kflags/portable/compilers.h"

namespace kflags {

inline constexpr std::string_view kStringMacro = "KFLAGS_STRING";
inline constexpr std::string_view kNothingMacro = "KFLAGS_NOTHING";

// The value of the character or escape at the front of `text`, which it removes from there.
inline unsigned takeCharacter(std::string_view& text) {
  constexpr std::string_view kLetters = "abfnrtv";
  constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v";
  const bool escape = text[0] == '\\' && text.size() > 1;
  const char c = text[escape ? 1 : 0];
  text.remove_prefix(escape ? 2 : 1);
  unsigned value = static_cast<unsigned char>(c);
  if (!escape) return value;
  if (has(kLetters, asPiece(c))) return static_cast<unsigned>(kMeanings[kLetters.find(c)]);
  const char* const start = text.data();
  const char* end = start;
  if (c == 'x') end = std::from_chars(start, start + text.size(), value, 16).ptr;
  if (c >= '0' && c <= '7')
    end = std::from_chars(start - 1, start + text.substr(0, 2).size(), value, 8).ptr;
  text.remove_prefix(static_cast<size_t>(end - start));
  return value;
}

// Rewrites the literal at the front of `body` without quotes, and removes it from there. A string
// is made by the preprocessor from octal escapes, and a character becomes the int that it is in C.
inline std::string takeLiteral(std::string_view& body) {
  const char quote = body[0];
  body.remove_prefix(1);
  std::string bytes;
  while (!body.empty() && body[0] != quote) bytes += static_cast<char>(takeCharacter(body));
  body.remove_prefix(body.empty() ? 0 : 1);
  std::string inside;
  uint32_t number = 0;
  for (const char c : bytes) {
    isWordChar(c) ? inside.push_back(c) : appendOctal(inside, c);
    number = bytes.size() == 1 ? static_cast<uint32_t>(static_cast<int8_t>(c))
                               : number << 8 | static_cast<uint8_t>(c);
  }
  return quote == '"' ? joined(kStringMacro, '(', inside, ')')
                      : joined('(', std::to_string(static_cast<int32_t>(number)), ')');
}

inline std::string withoutSpaces(std::string_view body) {
  std::string out;
  while (!body.empty()) {
    if (body[0] == '"' || body[0] == '\'') {
      if (body[0] == '"' && !out.empty() && isWordChar(out.back())) out += "/**/";
      out += takeLiteral(body);
    } else if (!isSpace(body[0])) {
      out += body[0];
      body.remove_prefix(1);
    } else {
      body = trim(body);
      // After a slash, the comment that stands for a space would make `//`.
      if (out.empty() || out.back() != '/') {
        out += "/**/";
      } else if (!body.empty() && has("*/=", body.substr(0, 1))) {
        out += kNothingMacro;
      }
    }
  }
  return out;
}

inline Strings openclDefines(const std::vector<MacroDefinition>& definitions) {
  Strings args(definitions.size());
  bool strings = false;
  bool nothing = false;
  for (size_t i = 0; i < args.size(); ++i) {
    append(args[i], "-D", definitions[i].name, '=', withoutSpaces(definitions[i].body));
    strings = strings || has(args[i], kStringMacro);
    nothing = nothing || has(args[i], kNothingMacro);
  }
  if (nothing) args.insert(args.begin(), joined("-D", kNothingMacro, '='));
  if (strings) args.insert(args.begin(), joined("-D", kStringMacro, "(x)=#x"));
  return args;
}

}  // namespace kflags
