#include "walk/expansion.h"

namespace kflags {
namespace {

// The tokens as the name of a file. Empty if they have a blank, which preprocessors treat in
// different ways, or any character that is unusual there.
std::string pathFrom(Tokens tokens) {
  const auto isPlain = [](char c) { return isWordChar(c) || has("/.-+", {&c, 1}); };
  std::string path = spellingOf(tokens);
  return std::ranges::all_of(path, isPlain) ? path : "";
}

// Gives up on recursion, and on whatever else preprocessors differ in. So the only macros that it
// leaves are operands of `defined`. A token follows a blank if it does for any preprocessor.
class Expander {
 public:
  enum class Purpose { kCondition, kHeaderName };

  Expander(const MacroTable& table, Purpose purpose)
      : table_(table), isForName_(purpose == Purpose::kHeaderName) {}

  // The tokens in `out` are valid while the expander lives.
  bool expand(Tokens in, std::vector<Token>& out) {
    constexpr size_t kMostSteps = 20'000;
    constexpr size_t kDeepest = 64;
    if (++depth_ > kDeepest) return false;
    // To a preprocessor `1.h` is one number, so it would not replace a macro called `h`.
    const auto continuesNumber = [](const Token& a, const Token& b) {
      return a.kind == Token::Kind::kNumber && b.is(".");
    };
    if (isForName_ && std::ranges::adjacent_find(in, continuesNumber) != in.end()) return false;
    while (!in.empty()) {
      const Token& token = in[0];
      in = in.subspan(1);
      if (++steps_ > kMostSteps) return false;
      if (token.is("defined")) {
        const size_t length = !in.empty() && in[0].is("(") ? 3 : 1;
        if (depth_ > 1 || in.size() < length) return false;
        out.insert(out.end(), &token, in.data() + length);
        in = in.subspan(length);
      } else if (!token.isWord() || table_.lookUp(token.text).isDefined == Truth::kFalse) {
        out.push_back(token);
      } else if (!takeCall(token, in, out)) {
        return false;
      }
    }
    --depth_;
    return true;
  }

 private:
  static bool takeArguments(Tokens& in, std::vector<Tokens>& arguments) {
    if (in.empty() || !in[0].is("(")) return false;
    for (size_t at = 1, start = 1, depth = 1; at < in.size(); ++at) {
      if (in[at].is("(")) ++depth;
      if (in[at].is(")")) --depth;
      if (depth > 1 || (depth == 1 && !in[at].is(","))) continue;
      // -pedantic warns of an empty argument in old dialects.
      if (at == start && (at > 1 || depth > 0)) return false;
      if (at > start) arguments.push_back(in.subspan(start, at - start));
      start = at + 1;
      if (depth > 0) continue;
      in = in.subspan(start);
      return true;
    }
    return false;
  }

  bool paste(Token& left, const Token& right) {
    left.text = pastedTexts_.emplace_back(strf("{}{}", left.text, right.text));
    return std::ranges::all_of(left.text, isWordChar);
  }

  bool substitute(const MacroParts& macro, const std::vector<Tokens>& arguments,
                  std::vector<Token>& out) {
    const Tokens body = macro.body;
    for (size_t i = 0; i < body.size(); ++i) {
      if (body[i].is("##") && (i == 0 || i + 1 == body.size())) return false;
      if (body[i].is("##")) continue;
      const bool followsBlank = i > 0 && body[i].followsBlank;
      const bool joinsLeft = i > 0 && body[i - 1].is("##");
      const bool isQuoted = body[i].is("#");
      if (isQuoted && ++i == body.size()) return false;
      const auto parameter = std::ranges::find(macro.parameters, body[i].word);
      const bool isParameter = parameter != macro.parameters.end();
      Tokens tokens =
          isParameter ? arguments[parameter - macro.parameters.begin()] : body.subspan(i, 1);
      const bool isPasted = joinsLeft || (i + 1 < body.size() && body[i + 1].is("##"));
      if (isQuoted) {
        if (!isForName_ || !isParameter || isPasted || pathFrom(tokens).empty()) return false;
        out.push_back(
            {pastedTexts_.emplace_back(strf("\"{}\"", pathFrom(tokens))), Token::Kind::kString});
        continue;
      }
      if (joinsLeft) {
        if (out.empty() || !paste(out.back(), tokens[0])) return false;
        tokens = tokens.subspan(1);
      }
      std::vector<Token> expanded;
      if (isParameter && !isPasted) {
        // cl.exe's old preprocessor passes such a comma on as part of one argument.
        if (!expand(tokens, expanded) || std::ranges::count(expanded, ",", &Token::text) > 0)
          return false;
        tokens = expanded;
      }
      const auto first = out.insert(out.end(), tokens.begin(), tokens.end());
      if (!joinsLeft && first != out.end())
        first->followsBlank = followsBlank || (isParameter && first->followsBlank);
    }
    return true;
  }

  bool takeCall(const Token& name, Tokens& in, std::vector<Token>& out) {
    const std::string& text = table_.lookUp(name.text).text;
    if (text.empty() || contains(active_, name.text)) return false;
    const auto [outline, isNew] = definitions_.try_emplace(&text);
    if (isNew) outline->second = outlineOf(text, Layout::kDrop);
    const MacroParts macro(outline->second.tokens);
    const bool isVariadic = std::ranges::count(macro.head, ".", &Token::text) > 0;
    std::vector<Tokens> arguments;
    if (isVariadic || (macro.head.size() > 1 && !takeArguments(in, arguments))) return false;
    std::vector<Token> replaced;
    if (arguments.size() != macro.parameters.size() || !substitute(macro, arguments, replaced))
      return false;
    active_.push_back(name.text);
    const size_t first = out.size();
    const bool isSure = expand(replaced, out);
    active_.pop_back();
    // The blank before a macro that leaves nothing would be lost.
    if (first == out.size()) return isSure && !isForName_;
    out[first].followsBlank |= name.followsBlank;
    return isSure;
  }

  const MacroTable& table_;
  bool isForName_;
  std::unordered_map<const std::string*, Outline> definitions_;
  std::deque<std::string> pastedTexts_;
  std::vector<std::string_view> active_;  // The macros that are being expanded.
  size_t depth_ = 0;
  size_t steps_ = 0;
};

}  // namespace

Verdict judgeCondition(std::string_view directive, Tokens operands, const MacroTable& table) {
  Expander expander(table, Expander::Purpose::kCondition);
  std::vector<Token> expanded;
  if (!directive.ends_with("def")) {
    if (!expander.expand(operands, expanded)) return {};
    operands = expanded;
  }
  // A call that is left is one of no macro, and so an error even where `&&` skips it.
  const auto isCall = [](const Token& a, const Token& b) {
    return a.isWord() && b.is("(") && !a.is("defined") && !isOperatorName(a.text);
  };
  const std::optional<Condition> condition = parseCondition(directive, operands);
  if (!condition || std::ranges::adjacent_find(operands, isCall) != operands.end()) return {};
  const auto factOf = [&](const std::string& name) {
    const Truth isDefined = table.lookUp(name).isDefined;
    return isDefined == Truth::kUnknown ? MacroFact() : MacroFact{isDefined == Truth::kTrue};
  };
  return evaluate(
      *condition, factOf,
      factOf("__cplusplus").isDefined == true ? SourceLanguage::kCxx : SourceLanguage::kAny);
}

std::string expandHeaderName(Tokens operands, const MacroTable& table) {
  Expander expander(table, Expander::Purpose::kHeaderName);
  std::vector<Token> tokens;
  if (!expander.expand(operands, tokens)) return {};
  if (tokens.size() > 2 && tokens[0].is("<") && tokens.back().is(">")) {
    const std::string path = pathFrom(Tokens(tokens).subspan(1, tokens.size() - 2));
    return path.empty() || tokens[1].followsBlank || tokens.back().followsBlank
               ? ""
               : strf("<{}>", path);
  }
  if (tokens.size() != 1) return {};
  const std::string_view name = tokens[0].text;
  const bool isName =
      tokens[0].kind == Token::Kind::kHeaderName || (name.starts_with('"') && name.ends_with('"'));
  return isName && name.size() > 2 ? std::string(name) : "";
}

Strings possibleHeaderNames(Tokens operands, const MacroTable& table) {
  if (operands.size() != 1 || !operands[0].isWord()) return {};
  const MacroState& state = table.lookUp(operands[0].text);
  if (state.mayComeFromOutside) return {};
  Strings names;
  for (const std::string& body : state.headerNames) {
    names.push_back(expandHeaderName(outlineOf(body, Layout::kDrop).tokens, table));
    if (names.back().empty()) return {};
  }
  return names;
}

}  // namespace kflags
