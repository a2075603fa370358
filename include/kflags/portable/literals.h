// Users' text inside generated C and C++. All of it is ASCII, as cl.exe reads a source in the
// system's code page.
#pragma once

#include "kflags/portable/types.h"
#include "kflags/portable/unicode.h"

namespace kflags {

inline std::string withUniversalNames(std::string_view text) {
  if (std::all_of(text.begin(), text.end(), isAscii)) return std::string(text);
  std::string out;
  for (const char32_t point : codePoints(text).value_or(U"")) {
    out += point < 0x80      ? std::string(1, static_cast<char>(point))
           : point <= 0xffff ? "\\u" + hexDigits(point, 4)
                             : "\\U" + hexDigits(point, 8);
  }
  return out;
}

// Has no trigraph.
inline std::string stringLiteral(std::string_view text) {
  // MSVC limits the length of one literal, but not that of adjacent ones.
  constexpr size_t kLongestPiece = 4000;
  const auto isPlain = [](char c) {
    return c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
  };
  std::string out;
  out.reserve(text.size() + text.size() / 8 + 2);
  do {
    const std::string_view piece = text.substr(0, kLongestPiece);
    text.remove_prefix(piece.size());
    out += '"';
    const char* const end = piece.data() + piece.size();
    for (const char* at = piece.data(); at != end; ++at) {
      const char* special = std::find_if_not(at, end, isPlain);
      out.append(at, special);
      at = special;
      if (at == end) break;
      if (*at == '?') {
        out += out.back() == '?' ? "\\?" : "?";
      } else if (*at == '\n') {
        out += "\\n";
      } else if (*at == '"' || *at == '\\') {
        append(out, '\\', *at);
      } else {
        appendOctal(out, *at);
      }
    }
    out += '"';
  } while (!text.empty());
  return out;
}

// With the same meaning. `tokens` is one line, in which every quote is closed.
// A narrow literal keeps its bytes. Elsewhere, characters go by their numbers.
inline std::string asciiTokens(std::string_view tokens) {
  std::string out;
  char quote = 0;
  bool isWide = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const char c = tokens[i];
    if (quote != 0 && !isWide && !isAscii(c)) {
      appendOctal(out, c);
      continue;
    }
    out += c;
    if (quote == 0 && (c == '"' || c == '\'')) {
      quote = c;
      isWide = i > 0 && has("LuU", tokens.substr(i - 1, 1));
    } else if (c == quote) {
      quote = 0;
    } else if (c == '\\' && i + 1 < tokens.size()) {
      // Compilers ignore a backslash before a character that it cannot escape.
      isAscii(tokens[i + 1]) ? out.push_back(tokens[++i]) : out.pop_back();
    }
  }
  return withUniversalNames(out);
}

// Keeps the text from ending its comment, opening another, or forming a trigraph.
inline std::string commentText(std::string_view text) {
  std::string out;
  for (const char c : withUniversalNames(oneLine(text))) {
    const char before = out.empty() ? ' ' : out.back();
    if ((before == '*' && c == '/') || (before == '/' && c == '*') || (before == '?' && c == '?')) {
      out += ' ';
    }
    out += c;
  }
  return out;
}

inline std::string_view cxxType(Type type) {
  constexpr std::array kNames = {"bool",         "bool",      "int",
                                 "unsigned int", "long long", "unsigned long long",
                                 "float",        "double",    "const char*"};
  return kNames[static_cast<size_t>(type)];
}

// The text of a macro. None but a token or a string has a space in it.
inline std::string literalOf(Type type, const Value& value) {
  if (isBoolean(type)) return value.truth() ? "1" : "0";
  std::string text = valueText(type, value);
  if (type == Type::kString) return stringLiteral(text);
  if (type == Type::kToken) return asciiTokens(text);
  // There are no negative literals, and the magnitude of the lowest value needs a wider type.
  if (type == Type::kInt && value == Value(Integer{INT32_MIN})) return "(-2147483647-1)";
  if (type == Type::kInt64 && value == Value(kInt64Min)) return "(-9223372036854775807LL-1)";
  constexpr std::array kSuffixes = {"", "", "", "U", "LL", "ULL", "f", ""};
  text += kSuffixes[static_cast<size_t>(type)];
  return text[0] == '-' ? "(" + text + ")" : text;
}

// A macro's body as OpenCL C needs it, where `LL` would be 128 bits wide.
inline std::string openclBody(Type type, const std::string& body) {
  const bool wide =
      (type == Type::kInt64 || type == Type::kUint64) && !isIdentifier(body) && !has(body, ".");
  return wide ? replaceAll(body, "LL", "L") : body;
}

// Up to 16 hexadecimal digits, by FNV-1a: a program that computes one too has no other hash.
inline std::string checksumOf(std::string_view text, int digits) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hexDigits(hash ^ hash >> 32, digits);
}

}  // namespace kflags
