#include "walk/macro_expander.h"

#include <charconv>

namespace kflags {
namespace {

using MeaningKind = MacroMeaning::Kind;

constexpr char kValueSign = '$';
// In place of a word's hash: the word was met within its own expansion, and is never replaced.
constexpr WordId kNeverExpanded = 0;

bool opensCall(const std::vector<Token>& pending) {
  const auto next = std::find_if(pending.rbegin(), pending.rend(),
                                 [](const Token& one) { return one.kind != Token::Kind::kEnd; });
  return next != pending.rend() && next->is("(");
}

bool isEnclosed(Tokens tokens) {
  int depth = 0;
  for (const Token& token : tokens) {
    depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    if (depth <= 0) return &token == &tokens.back() && token.is(")");
  }
  return false;
}

bool isVariadic(const MacroParts& macro) { return macro.head[macro.head.size() - 2].is("."); }

// `...` is three tokens, and counts as a parameter unless a name comes just before it.
std::vector<std::string_view> parametersOf(const MacroParts& macro) {
  std::vector<std::string_view> names;
  for (const Token& token : macro.head.subspan(1)) {
    if (token.isWord()) names.push_back(token.text);
  }
  if (macro.head.size() >= 6 && isVariadic(macro) && !macro.head[macro.head.size() - 5].isWord())
    names.emplace_back("__VA_ARGS__");
  return names;
}

}  // namespace

std::optional<std::vector<Token>> MacroExpander::expand(Tokens tokens) {
  std::vector<Token> expanded = expandAll(tokens);
  return hasFailed_ ? std::nullopt : std::optional(std::move(expanded));
}

const TermCases* MacroExpander::valueCalled(std::string_view word) const {
  size_t index = values_.size();
  if (word.starts_with(kValueSign)) std::from_chars(word.begin() + 1, word.end(), index);
  return index < values_.size() ? &values_[index] : nullptr;
}

Token MacroExpander::tokenOf(std::string text) {
  Lexer lexer(texts_.emplace_back(std::move(text)));
  Token token = lexer.next();
  hasFailed_ = hasFailed_ || token.text.size() != texts_.back().size();
  token.text = texts_.back();
  token.word = hash64(token.text);
  return token;
}

Token MacroExpander::tokenOf(TermCases value) {
  values_.push_back(std::move(value));
  return {texts_.emplace_back(kValueSign + std::to_string(values_.size() - 1)), Token::Kind::kWord};
}

// Gives a kEnd token if there is no more.
Token MacroExpander::take(Pending& pending) {
  for (; !pending.empty() && pending.back().kind == Token::Kind::kEnd; pending.pop_back())
    open_.pop_back();
  if (pending.empty()) return {};
  Token token = pending.back();
  pending.pop_back();
  if (token.isWord() && contains(open_, token.word)) token.word = kNeverExpanded;
  return token;
}

std::vector<Token> MacroExpander::expandAll(Tokens tokens) {
  constexpr size_t kMostSteps = 50'000;
  constexpr size_t kDeepest = 200;
  std::vector<Token> out;
  Pending pending(tokens.rbegin(), tokens.rend());
  hasFailed_ = ++depth_ + open_.size() > kDeepest || hasFailed_;
  for (Token token = take(pending); !token.endsLine() && !hasFailed_; token = take(pending)) {
    hasFailed_ = ++steps_ > kMostSteps;
    if (yieldsValues() && token.is("defined")) {
      out.push_back(readDefined(pending));
    } else if (token.isWord() && token.word != kNeverExpanded) {
      expandWord(token, pending, out);
    } else {
      out.push_back(token);
    }
  }
  --depth_;
  return out;
}

Token MacroExpander::readDefined(Pending& pending) {
  Token name = take(pending);
  if (name.is("(")) {
    name = take(pending);
    hasFailed_ = !take(pending).is(")") || hasFailed_;
  }
  hasFailed_ = hasFailed_ || !name.isWord();
  name.word = hash64(name.text);
  return tokenOf(scope_.valueOf(hasFailed_ ? Formula() : whereDefined(scope_.meaningsOf(name))));
}

const MacroMeaning& MacroExpander::choose(const Meanings& meanings) {
  const auto chosen =
      std::ranges::find_if(meanings, [&](const auto& one) { return one.when.meets(assumed); });
  assumed &= chosen->when;
  return *chosen->value;
}

bool MacroExpander::isOperand(const MacroMeaning& meaning, int depth) {
  constexpr int kLongestChain = 16;
  if (!meaning.parts) return true;
  const Tokens body = meaning.parts->body;
  if (meaning.takesArguments() || depth > kLongestChain) return false;
  if (body.size() != 1) return isEnclosed(body);
  if (!body[0].isWord()) return body[0].kind == Token::Kind::kNumber;
  return !body[0].is("defined") && !isOperatorName(body[0].text) &&
         std::ranges::all_of(scope_.meaningsOf(body[0]),
                             [&](const auto& one) { return isOperand(*one.value, depth + 1); });
}

// A macro that is one operand under all its meanings can be computed by itself. A sum of many such
// macros then takes one expansion, not one for each combination.
bool MacroExpander::tryAsOperand(const Token& word, const Meanings& meanings,
                                 std::vector<Token>& out) {
  if (meanings.size() < 2 ||
      !std::ranges::all_of(meanings, [&](const auto& one) { return isOperand(*one.value, 0); }))
    return false;
  std::vector<WordId> open = open_;
  open.push_back(word.word);
  TermCases value;
  for (const auto& [meaning, when] : meanings) {
    if (meaning->kind == MeaningKind::kNumber) {
      value.add(meaning->number, when);
    } else if (meaning->kind == MeaningKind::kOpaque) {
      value.add(scope_.valueOfOpaque({&word, 1}), when);
    } else {
      value.add(scope_.valueOf(meaning->parts ? meaning->parts->body : Tokens(&word, 1), open),
                when);
    }
  }
  out.push_back(tokenOf(std::move(value)));
  return true;
}

void MacroExpander::expandWord(Token word, Pending& pending, std::vector<Token>& out) {
  const Meanings meanings = scope_.meaningsOf(word);
  const bool isCall = opensCall(pending);
  if (yieldsValues() && !isCall && tryAsOperand(word, meanings, out)) return;
  const MacroMeaning& meaning = choose(meanings);
  if (!meaning.isDefined() || (meaning.takesArguments() && !isCall)) return out.push_back(word);
  if (!meaning.parts) {
    hasFailed_ = hasFailed_ || purpose_ == Purpose::kHeaderName;
    std::vector<Token> call = {word};
    if (meaning.kind == MeaningKind::kOpaque && isCall) extend(call, takeCall(pending));
    return out.push_back(tokenOf(meaning.kind == MeaningKind::kNumber
                                     ? TermCases(meaning.number)
                                     : scope_.valueOfOpaque(call)));
  }
  const MacroParts& macro = *meaning.parts;
  std::vector<Token> replacement = substitute(
      macro, meaning.takesArguments() ? argumentsIn(takeCall(pending), macro) : Arguments());
  if (!replacement.empty()) replacement[0].followsBlank = word.followsBlank;
  open_.push_back(word.word);
  pending.emplace_back();
  pending.insert(pending.end(), replacement.rbegin(), replacement.rend());
}

// From the opening parenthesis to the closing one.
std::vector<Token> MacroExpander::takeCall(Pending& pending) {
  std::vector<Token> call;
  int depth = 0;
  do {
    call.push_back(take(pending));
    hasFailed_ = hasFailed_ || call.back().endsLine();
    depth += call.back().is("(") ? 1 : call.back().is(")") ? -1 : 0;
  } while (depth > 0 && !hasFailed_);
  return call;
}

MacroExpander::Arguments MacroExpander::argumentsIn(Tokens call, const MacroParts& macro) {
  const size_t count = parametersOf(macro).size();
  Arguments arguments(1);
  int depth = 0;
  for (const Token& token : hasFailed_ ? Tokens() : call.subspan(1, call.size() - 2)) {
    depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
    if (depth == 0 && token.is(",") && !(isVariadic(macro) && arguments.size() == count)) {
      arguments.emplace_back();
    } else {
      arguments.back().push_back(token);
    }
  }
  if (count == 0 && arguments[0].empty()) arguments.pop_back();
  if (isVariadic(macro) && arguments.size() + 1 == count) arguments.emplace_back();
  hasFailed_ = hasFailed_ || arguments.size() != count;
  return arguments;
}

std::vector<Token> MacroExpander::substitute(const MacroParts& macro, const Arguments& arguments) {
  const std::vector<std::string_view> parameters = parametersOf(macro);
  const Tokens body = macro.body;
  std::vector<Token> out;
  bool hasLeftSide = false;  // For a `##`: the last piece was not empty.
  for (size_t i = 0; i < body.size() && !hasFailed_; ++i) {
    if (body[i].is("##")) continue;
    const bool followsBlank = body[i].followsBlank;
    const bool joinsLeft = i > 0 && body[i - 1].is("##");
    const bool isQuoted = !parameters.empty() && body[i].is("#") && i + 1 < body.size();
    if (isQuoted) ++i;
    const size_t place = std::ranges::find(parameters, body[i].text) - parameters.begin();
    std::vector<Token> piece = place < parameters.size() ? arguments[place] : std::vector{body[i]};
    if (isQuoted) {
      piece = {tokenOf('"' + backslashed(spellingOf(piece), "\\\"") + '"')};
    } else if (place < parameters.size() && !joinsLeft &&
               !(i + 1 < body.size() && body[i + 1].is("##"))) {
      piece = expandAll(piece);
    }
    // Compilers differ in what they make of `, ##`, and some lack __VA_OPT__.
    hasFailed_ =
        hasFailed_ || body[i].is("__VA_OPT__") || (joinsLeft && i > 1 && body[i - 2].is(","));
    if (!piece.empty()) piece[0].followsBlank = followsBlank;
    const bool isEmpty = piece.empty();
    if (joinsLeft && hasLeftSide && !isEmpty) {
      hasFailed_ = hasFailed_ || valueCalled(out.back().text) != nullptr ||
                   valueCalled(piece[0].text) != nullptr;
      const Token left = out.back();
      out.pop_back();
      piece[0] = tokenOf(joined(left.text, piece[0].text));
      piece[0].followsBlank = left.followsBlank;
    }
    hasLeftSide = !isEmpty || (joinsLeft && hasLeftSide);
    extend(out, std::move(piece));
  }
  return out;
}

}  // namespace kflags
