#include "describe/type_names.h"

#include "kflags/scan/lexer.h"
#include "kflags/support/hash.h"

namespace kflags {
namespace {

bool isIntegerWord(std::string_view word) {
  return isOneOf(word, "signed unsigned short long int char __int128");
}

// Takes the last name, with its template arguments, off the tokens.
void dropLastName(std::vector<std::string_view>& tokens) {
  for (int depth = 0; !tokens.empty();) {
    const std::string_view last = tokens.back();
    depth += last == ">" ? 1 : last == "<" ? -1 : 0;
    tokens.pop_back();
    if (depth <= 0 && last != "<") return;
  }
}

std::string withoutTemplateArguments(std::string_view name, std::string_view replacement) {
  std::string outline;
  int depth = 0;
  for (const char c : name) {
    if (c == '<' && !outline.ends_with("operator") && !outline.ends_with("operator<")) ++depth;
    if (depth == 0) outline += c;
    if (c == '>' && depth > 0 && --depth == 0) outline += replacement;
  }
  return outline;
}

}  // namespace

uint64_t typeKey(std::string_view name, Scopes scopes) {
  const std::string plain = withoutHiddenScopes(std::string(name));
  std::vector<std::string_view> tokens;
  Lexer lexer(plain);
  for (Token token = lexer.next(); token.kind != Token::Kind::kEnd; token = lexer.next()) {
    if (token.kind == Token::Kind::kNumber) {
      tokens.push_back(token.text.substr(0, token.text.find_first_of("uUlL")));
    } else if (token.is(">>")) {
      extend(tokens, {">", ">"});
    } else if (token.is(":") && scopes == Scopes::kDrop && !tokens.empty() &&
               tokens.back() == ":") {
      tokens.pop_back();
      dropLastName(tokens);
    } else {
      tokens.push_back(token.text);
    }
  }
  // The words of an integer type come in any order, and `int` may be left out.
  uint64_t key = 1;
  for (size_t at = 0; at < tokens.size();) {
    uint64_t part = 0;
    if (!isIntegerWord(tokens[at]))
      part = hash64(tokens[at++]);
    else
      for (; at < tokens.size() && isIntegerWord(tokens[at]); ++at)
        part += tokens[at] == "int" ? 0 : hash64(tokens[at]);
    key = hashPair(key, part);
  }
  return key;
}

std::string withoutHiddenScopes(std::string name) {
  for (const std::string_view start :
       {"(anonymous namespace)", "{anonymous}", "_GLOBAL__N_", "_INTERNAL_"}) {
    for (size_t at = 0; (at = name.find(start, at)) != std::string::npos;) {
      const size_t end = name.find_first_of(":<>,", at);
      const bool isScope = (at == 0 || contains(std::string_view(":<, ("), name[at - 1])) &&
                           end != std::string::npos && name[end] == ':';
      if (isScope)
        name.erase(at, end + 2 - at);
      else
        ++at;
    }
  }
  return name;
}

std::string lastWordOf(std::string_view name) {
  const std::string outline = withoutTemplateArguments(name, "");
  const std::string_view path = std::string_view(outline).substr(0, outline.find('('));
  return std::string(path.substr(path.find_last_of(": ") + 1));
}

std::string shownName(std::string_view name, size_t longest) {
  std::string shown = withoutHiddenScopes(std::string(name));
  if (shown.size() <= longest) return shown;
  // The arguments of templates go first, as the name's end says most.
  std::string outline = withoutTemplateArguments(shown, "<...>");
  if (outline.size() <= longest) return outline;
  while (continuesCharacter(outline[longest])) --longest;
  return outline.substr(0, longest) + "...";
}

}  // namespace kflags
