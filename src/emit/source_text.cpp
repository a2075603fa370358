#include "kflags/emit/source_text.h"

#include <array>

namespace kflags {

void appendCharacterList(std::string& out, std::string_view text) {
  constexpr size_t kLine = 64;
  struct Digits {
    std::array<char, 8> text;
    size_t size;
  };
  std::array<Digits, 256> spellings{};
  for (size_t byte = 0; byte < spellings.size(); ++byte) {
    const std::string one = byte < 0x80 ? strf("{},", byte) : strf("'\\{:o}',", byte);
    spellings[byte].size = one.copy(spellings[byte].text.data(), one.size());
  }
  out += '{';
  std::array<char, 8 * kLine> line{};
  for (; !text.empty(); text.remove_prefix(std::min(kLine, text.size()))) {
    char* end = line.data();
    for (const char c : text.substr(0, kLine)) {
      const Digits& spelling = spellings[static_cast<unsigned char>(c)];
      std::copy(spelling.text.begin(), spelling.text.end(), end);  // A fixed size is quicker.
      end += spelling.size;
    }
    append(out, '\n', std::string_view(line.data(), end));
  }
  out += "0};\n";
}

std::string arrayInitialiser(std::string_view text) {
  if (text.size() <= kLongestLiteral) return stringLiteral(text);
  std::string list;
  appendCharacterList(list, text);
  return list.erase(list.rfind(';'));
}

void appendCharacterArray(std::string& out, std::string_view name, std::string_view text) {
  append(out, "static constexpr char ", name, "[] = ");
  appendCharacterList(out, text);
}

}  // namespace kflags
