#include "kflags/scan/outline.h"

namespace kflags {

MacroParts::MacroParts(Tokens operands) {
  size_t end = operands.empty() ? 0 : 1;
  if (operands.size() > 1 && operands[1].is("(") && !operands[1].followsBlank) {
    for (; end < operands.size() && !operands[end - 1].is(")"); ++end) {
      if (operands[end].isWord()) parameters.push_back(operands[end].word);
    }
  }
  head = operands.first(end);
  body = operands.subspan(end);
}

void MacroParts::addWords(std::vector<WordId>& words, std::vector<WordId>& quoted) const {
  for (const Token& token : body) {
    if (!contains(parameters, token.word)) addWordsOf({&token, 1}, words, quoted);
  }
}

bool MacroParts::mayBeHeaderName() const {
  if (body.size() == 1) return body[0].text.size() > 2 && body[0].text.starts_with('"');
  return body.size() > 2 && body[0].is("<") && body.back().is(">");
}

bool MacroParts::pastes() const {
  // `, ## __VA_ARGS__` only drops a comma.
  for (size_t i = 1; i < body.size(); ++i) {
    if (body[i].is("##") && !body[i - 1].is(",")) return true;
  }
  return false;
}

}  // namespace kflags
