#include "marked_lines.h"

#include <charconv>

#include "kflags/scan/lexer.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

std::string markedFile(std::string_view marker) {
  const size_t open = marker.find('"');
  if (open == std::string_view::npos) return {};
  std::string file;
  for (size_t i = open + 1; i < marker.size() && marker[i] != '"'; ++i) {
    if (marker[i] == '\\' && i + 3 < marker.size() && isDigit(marker[i + 1])) {
      int byte = 0;
      std::from_chars(&marker[i + 1], &marker[i + 3] + 1, byte, 8);
      file += static_cast<char>(byte);
      i += 3;
    } else {
      file += marker[marker[i] == '\\' && i + 1 < marker.size() ? ++i : i];
    }
  }
  return slashedPath(file);
}

bool startsWithMarker(std::string_view text) {
  return text.size() > 2 && text[0] == '#' &&
         ((text[1] == ' ' && isDigit(text[2])) || text.starts_with("#line "));
}

}  // namespace

bool MarkedLines::advance() {
  startsFile = false;
  while (position_ < text_.size()) {
    number = nextNumber_++;
    line = take();
    if (startsWithMarker(line)) {
      const std::string_view marker = line.substr(line.find(' ') + 1);
      std::from_chars(marker.begin(), marker.end(), nextNumber_);
      spelling = markedFile(decoded(marker, encoding_));
      file = withoutLeadingDots(spelling);  // clang writes a relative path with "./" before it.
      isSystemHeader = has(marker.substr(marker.rfind('"') + 1), " 3");
      startsFile = true;
      if (onMarker) onMarker();
    } else if (line.find_first_not_of(" \r") != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

std::string_view MarkedLines::take() {
  const std::string_view rest = text_.substr(position_);
  size_t size = std::min(rest.find('\n'), rest.size());
  if (nextRaw_ < position_ + size) {
    Lexer lexer(rest);
    Token token = lexer.next();
    while (!token.endsLine()) token = lexer.next();
    size = std::min(rest.find('\n', token.offset), rest.size());
    nextNumber_ += static_cast<int>(std::count(rest.begin(), rest.begin() + size, '\n'));
    nextRaw_ = text_.find("R\"", position_ + size);
  }
  position_ += size + 1;
  return rest.substr(0, size);
}

}  // namespace kflags
