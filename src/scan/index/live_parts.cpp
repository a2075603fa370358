#include "kflags/scan/live_parts.h"

#include "text/condition.h"
#include "walk/expansion.h"

namespace kflags {
namespace {

Piece numberPiece(std::string text) { return {Token::Kind::kNumber, std::move(text)}; }

Piece truthPiece(std::optional<bool> truth) {
  return numberPiece(truth ? std::to_string(static_cast<int>(*truth)) : std::string(kUnknownTruth));
}

Piece valuePiece(std::string name, const MacroFacts& facts) {
  constexpr int kLongestChain = 8;
  for (int i = 0; i < kLongestChain; ++i) {
    if (name == "true" || name == "false") return truthPiece(name == "true");
    const MacroFact fact = facts(name);
    if (fact.isDefined == false) return truthPiece(false);
    name = fact.value.value_or("");
    if (!name.empty() && isDigit(name[0])) return numberPiece(name);
    if (!isIdentifier(name)) break;
  }
  return truthPiece({});
}

// The place of the parenthesis that closes the one at `at`.
size_t closingOf(const std::vector<SourceFile::Word>& words, size_t at) {
  for (int depth = 0; at < words.size(); ++at) {
    depth += words[at].text == "(" ? 1 : words[at].text == ")" ? -1 : 0;
    if (depth == 0) break;
  }
  return at;
}

}  // namespace

std::optional<bool> truthOf(const SourceFile::Directive& directive, const MacroFacts& facts) {
  const std::vector<SourceFile::Word>& words = directive.words;
  if (words.empty()) return std::nullopt;
  if (directive.name.ends_with("def")) {
    const std::optional<bool> isDefined = facts(words[0].text).isDefined;
    return isDefined ? std::optional(*isDefined != directive.name.ends_with("ndef")) : std::nullopt;
  }
  std::vector<Piece> pieces;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& text = words[i].text;
    const bool isCalled = i + 1 < words.size() && words[i + 1].text == "(";
    if (text == "defined" && i + (isCalled ? 2 : 1) < words.size()) {
      pieces.push_back(truthPiece(facts(words[i + (isCalled ? 2 : 1)].text).isDefined));
      i += isCalled ? 3 : 1;
    } else if (!isIdentifier(text) || text == "and" || text == "or" || text == "not") {
      pieces.push_back({isDigit(text[0]) ? Token::Kind::kNumber : Token::Kind::kPunctuation, text});
    } else if (isCalled) {
      pieces.push_back(truthPiece({}));
      i = closingOf(words, i + 1);
    } else {
      pieces.push_back(valuePiece(text, facts));
    }
  }
  const Truth truth = judgeExpanded(pieces, true).truth;
  return truth == Truth::kUnknown ? std::nullopt : std::optional(truth == Truth::kTrue);
}

LiveParts::LiveParts(const SourceFile& file, const MacroFacts& facts) : stretches{true} {
  struct Open {
    bool isReached;  // The test itself.
    bool goesOn;     // Its next branch.
  };
  std::vector<Open> open;
  bool isLive = true;
  for (const SourceFile::Directive& directive : file.directives) {
    if (directive.opens()) open.push_back({isLive, isLive});
    const bool branches = !open.empty() && (directive.tests() || directive.name == "else");
    directives.push_back(branches ? open.back().goesOn : isLive);
    if (branches) {
      const std::optional<bool> truth =
          open.back().goesOn && directive.tests() ? truthOf(directive, facts) : std::optional(true);
      isLive = open.back().goesOn && truth != false;
      open.back().goesOn = open.back().goesOn && truth != true;
    } else if (directive.name == "endif" && !open.empty()) {
      isLive = open.back().isReached;
      open.pop_back();
    }
    stretches.push_back(isLive);
  }
}

std::vector<std::pair<const SourceFile::Directive*, bool>> testsBefore(const SourceFile& file,
                                                                       size_t directive) {
  std::vector<std::pair<const SourceFile::Directive*, bool>> tests;
  std::vector<size_t> starts;
  for (size_t i = 0; i < directive; ++i) {
    const SourceFile::Directive& one = file.directives[i];
    if (one.opens()) starts.push_back(tests.size());
    if (starts.empty()) continue;
    if (one.name.starts_with("el")) tests.back().second = false;
    if (one.tests()) tests.emplace_back(&one, true);
    if (one.name != "endif") continue;
    tests.resize(starts.back());
    starts.pop_back();
  }
  return tests;
}

size_t endOfTest(const SourceFile& file, size_t directive) {
  for (int depth = 1; ++directive < file.directives.size();) {
    depth += file.directives[directive].opens()           ? 1
             : file.directives[directive].name == "endif" ? -1
                                                          : 0;
    if (depth == 0) break;
  }
  return directive;
}

}  // namespace kflags
