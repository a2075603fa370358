#include "kflags/emit/source_text.h"

#include <array>

#include "kflags/portable/unicode.h"

namespace kflags {
namespace {

std::string withUniversalNames(std::string_view text) {
  if (std::ranges::all_of(text, isAscii)) return std::string(text);
  std::string out;
  for (const uint32_t point : codePoints(text).value_or(U"")) {
    out += point < 0x80      ? std::string(1, static_cast<char>(point))
           : point <= 0xffff ? strf("\\u{:04x}", point)
                             : strf("\\U{:08x}", point);
  }
  return out;
}

}  // namespace

std::string stringLiteral(std::string_view text) {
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
    for (const char* at = piece.begin(); at != piece.end(); ++at) {
      const char* special = std::find_if_not(at, piece.end(), isPlain);
      out.append(at, special);
      at = special;
      if (at == piece.end()) break;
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

void appendCharacterList(std::string& out, std::string_view text) {
  constexpr size_t kLine = 64;
  struct Spelling {
    std::array<char, 8> text;
    size_t size;
  };
  std::array<Spelling, 256> spellings{};
  for (size_t byte = 0; byte < spellings.size(); ++byte) {
    const std::string one = byte < 0x80 ? strf("{},", byte) : strf("'\\{:o}',", byte);
    spellings[byte].size = one.copy(spellings[byte].text.data(), one.size());
  }
  out += '{';
  std::array<char, 8 * kLine> line{};
  for (; !text.empty(); text.remove_prefix(std::min(kLine, text.size()))) {
    char* end = line.data();
    for (const char c : text.substr(0, kLine)) {
      const Spelling& spelling = spellings[static_cast<unsigned char>(c)];
      std::copy(spelling.text.begin(), spelling.text.end(), end);  // A fixed size is quicker.
      end += spelling.size;
    }
    append(out, '\n', std::string_view(line.data(), end));
  }
  out += "0};\n";
}

void appendCharacterArray(std::string& out, std::string_view name, std::string_view text) {
  append(out, "static constexpr char ", name, "[] = ");
  appendCharacterList(out, text);
}

// A narrow literal keeps its bytes. Elsewhere, characters go by their numbers.
std::string asciiTokens(std::string_view tokens) {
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
      isWide = i > 0 && contains(std::string_view("LuU"), tokens[i - 1]);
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
std::string commentText(std::string_view text) {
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

}  // namespace kflags
