#include "kflags/scan/source_lines.h"

#include "kflags/scan/lexer.h"

namespace kflags {

Location placeOnLine(const Document& source, int line, const Strings& names) {
  if (line < 1 || line > source.lineOf(source.text().size())) return {};
  const size_t start = source.lineStart(line);
  std::string_view rest = std::string_view(source.text()).substr(start);
  Lexer lexer(takeLine(rest));
  const Token first = lexer.next();
  Token token = first;
  while (!token.endsLine() && !contains(names, token.text)) token = lexer.next();
  if (token.endsLine()) token = first;
  return source.at(start + token.offset, token.text.size());
}

bool hasIgnoreComment(Location where, std::string_view code) {
  for (int line = std::max(1, where.line() - 1); line <= where.line(); ++line) {
    std::string_view rest =
        std::string_view(where.document->text()).substr(where.document->lineStart(line));
    const std::string_view text = trim(takeLine(rest));
    const size_t at = text.find("kflags-ignore:");
    if (at != std::string_view::npos && has(text.substr(at), code) &&
        (line == where.line() || text.starts_with('/')))
      return true;
  }
  return false;
}

}  // namespace kflags
