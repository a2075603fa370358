#include "precompiled/lost_state.h"

namespace kflags {
namespace {

// GCC forgets the priority of a constructor, and what `optimize` and `target` do to the options of
// the whole unit. clang forgets what a section holds.
bool isLostAttribute(std::string_view name) {
  if (name.size() > 4 && name.starts_with("__") && name.ends_with("__"))
    name = name.substr(2, name.size() - 4);
  return isOneOf(name,
                 "constructor destructor init_priority optimize target target_clones section");
}

// Such a pragma becomes a part of the statement or the declaration that follows it.
bool belongsToCode(std::string_view first, std::string_view second, std::string_view third) {
  if (first == "GCC" || first == "clang") return isOneOf(second, "unroll ivdep novector loop");
  if (first != "omp") return isOneOf(first, "unroll nounroll");
  return (second == "declare" && third == "simd") ||
         isOneOf(second,
                 "parallel for simd atomic critical barrier master single section sections task "
                 "taskwait taskloop taskgroup ordered flush scan");
}

}  // namespace

std::string LostStateSearch::read(std::string_view line, bool isSystemHeader) {
  if (line.starts_with("#define ") || line.starts_with("#undef ")) return {};
  line = trim(line);
  if (line.starts_with('#')) return readPragma(line) ? "" : std::string(line);
  Lexer lexer(line);
  for (Token token = lexer.next(); !token.endsLine(); token = lexer.next()) {
    std::string found = readAttribute(token) + readKeyword(token, isSystemHeader);
    if (!found.empty()) return found;
    previous_ = token.text;
  }
  return {};
}

// False unless the pragma is known to be harmless, or to be so once it is undone.
bool LostStateSearch::readPragma(std::string_view pragma) {
  Strings words = wordsIn(pragma);
  words.resize(std::max<size_t>(words.size(), 4));
  if (words[0] != "pragma") return false;
  const std::string& name = words[1];
  const auto count = [&](const std::string& stack, std::string_view action) {
    pushes_[stack] += action == "push" ? 1 : action == "pop" ? -1 : 0;
    return pushes_[stack] >= 0;
  };
  if (name == "pack") {
    if (!isOneOf(words[2], "push pop") && pushes_[name] == 0)
      changesPacking_ = !has(replaceAll(pragma, " ", ""), "pack()");
    return count(name, words[2]);
  }
  // GCC forgets which warnings are off. The unit then warns, and so is compiled again.
  if (isOneOf(name, "GCC clang") && isOneOf(words[2], "diagnostic visibility"))
    return isOneOf(words[3], "push pop ignored") && count(joined(name, ' ', words[2]), words[3]);
  return isOneOf(name, "once region endregion") || belongsToCode(name, words[2], words[3]);
}

std::string LostStateSearch::readAttribute(const Token& token) {
  if (attributeDepth_ == 0) {
    if (token.is("(") && previous_.starts_with("__attribute")) attributeDepth_ = 1;
    if (token.is("[") && previous_ == "[") attributeDepth_ = 2;
    return {};
  }
  attributeDepth_ += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
  return token.isWord() && isLostAttribute(token.text) ? joined("the attribute ", token.text) : "";
}

std::string LostStateSearch::readKeyword(const Token& token, bool isSystemHeader) {
  declaresRegister_ = token.is("register") || (declaresRegister_ && !token.is(";"));
  // GCC forgets that a global variable has taken the register.
  if (declaresRegister_ && isOneOf(token.text, "asm __asm __asm__"))
    return "a variable in a named register";
  if (isSystemHeader || !token.isWord()) return {};
  // Both compilers forget whether a constraint was satisfied, and may find otherwise later.
  if (token.is("concept") || token.is("requires")) return "a constraint";
  const bool mayHavePrivateField =
      token.is("private") || (token.is("class") && !isOneOf(previous_, "enum < ,"));
  return mayHavePrivateField && privateFields_ == PrivateFields::kWarnedOf
             ? "a class, whose unused private fields clang would not warn of"
             : "";
}

std::string LostStateSearch::unclosedPragma() const {
  if (changesPacking_) return "a #pragma pack stays in force";
  for (const auto& [name, depth] : pushes_) {
    if (depth > 0) return strf("a #pragma {} has a push with no pop", name);
  }
  return {};
}

}  // namespace kflags
