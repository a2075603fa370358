// The one parser of directives.
#include "kflags/scan/outline.h"

#include <array>
#include <utility>

#include "text/layout.h"

namespace kflags {
namespace {

using Line = Outline::Line;

Line::Kind kindOfDirective(const Token& name) {
  using enum Line::Kind;
  constexpr std::array<std::pair<std::string_view, Line::Kind>, 15> kKinds = {
      {{"if", kIf},
       {"ifdef", kIf},
       {"ifndef", kIf},
       {"elif", kElif},
       {"elifdef", kElif},
       {"elifndef", kElif},
       {"else", kElse},
       {"endif", kEndif},
       {"define", kDefine},
       {"undef", kUndefine},
       {"include", kInclude},
       {"pragma", kPragma},
       {"error", kMessage},
       {"warning", kMessage},
       {"line", kRenumber}}};
  for (const auto& [spelling, kind] : kKinds) {
    if (name.is(spelling)) return kind;
  }
  return name.endsLine() ? kMessage : name.kind == Token::Kind::kNumber ? kRenumber : kOther;
}

class Outliner {
 public:
  Outliner(std::string_view bytes, Layout layout)
      : keepsLayout_(layout == Layout::kKeep),
        source_(std::make_shared<Source>(withLineFeeds(std::string(bytes)))) {
    outline_.storage = source_;
    outline_.text = source_->text;
    outline_.content = hashOf(bytes);
    source_->tokens.reserve(bytes.size() / 4);
    if (keepsLayout_) outline_.masked = source_->text;
    if (outline_.text != bytes) outline_.doubt = Lexer(bytes).doubt();  // Of mixed line ends.
    if (isUtf16(bytes)) {
      outline_.doubt = Doubt::kAlways;
      refuse("is UTF-16 text");
    }
  }

  Outline read() {
    for (advance(); token_.kind != Token::Kind::kEnd; advance()) {
      if (!token_.endsLine()) readLine();
    }
    if (!open_.empty()) refuse("has an #if with no #endif");
    outline_.doubt = std::max(outline_.doubt, source_->lexer.doubt());
    outline_.tokens = source_->tokens;
    if (keepsLayout_) finishLayout(outline_);
    return std::move(outline_);
  }

 private:
  struct Source {
    explicit Source(std::string bytes) : text(std::move(bytes)) {}

    std::string text;
    Lexer lexer{text};
    std::vector<Token> tokens;
  };
  struct Conditional {
    uint32_t latestLine;
    uint32_t depthBefore;       // Of parentheses.
    uint32_t deepestAfter = 0;  // The most that one of its branches has left open.

    [[nodiscard]] bool holdsCall() const { return depthBefore > 0 || deepestAfter > 0; }
  };

  void refuse(std::string_view obstacle) {
    if (outline_.obstacle.empty()) outline_.obstacle = obstacle;
  }

  // Keeps the current token, and moves to the next one.
  void take(bool expectsHeaderName = false) {
    const bool isSpecialNumber =
        token_.kind == Token::Kind::kNumber &&
        token_.text.find_first_not_of("0123456789UL") != std::string_view::npos;
    const WordId word = token_.isWord() || isSpecialNumber ? hash64(token_.text) : 0;
    source_->tokens.emplace_back(token_).word = word;
    advance(expectsHeaderName);
  }

  void advance(bool expectsHeaderName = false) {
    Lexer& lexer = source_->lexer;
    gapStart_ = static_cast<uint32_t>(lexer.position());
    token_ = expectsHeaderName ? lexer.nextHeaderName() : lexer.next();
    if (!keepsLayout_) return;
    const std::string_view gap = outline_.text.substr(gapStart_, token_.offset - gapStart_);
    if (gap.find_first_not_of(" \t") == std::string_view::npos) return;
    maskGap(outline_, gapStart_, token_.offset);
    if (!fallThrough_ && marksFallThrough(gap)) fallThrough_ = gapStart_;
  }

  void readLine() {
    for (; physicalEnd_ < token_.offset; ++number_) {
      physicalStart_ = static_cast<uint32_t>(physicalEnd_ + 1);
      physicalEnd_ = outline_.text.find('\n', physicalStart_);
    }
    line_ = {.isInCall = isInCall(),
             .number = number_,
             .firstToken = static_cast<uint32_t>(source_->tokens.size()),
             .start = physicalStart_};
    if (token_.is("#")) {
      readDirective();
      fallThrough_.reset();  // GCC forgets such a comment at a directive.
    } else {
      readCode();
    }
    line_.endToken = static_cast<uint32_t>(source_->tokens.size());
    line_.endOfTokens = gapStart_;
    line_.end = static_cast<uint32_t>(source_->lexer.position());
    outline_.lines.push_back(line_);
  }

  [[nodiscard]] bool isInCall() const { return depth_ > 0 || holds_ > 0; }

  void readCode() {
    for (; !token_.endsLine(); take()) {
      if (const auto comment = std::exchange(fallThrough_, {}); !line_.fallThrough)
        line_.fallThrough = comment;
      token_.continuesCall = isInCall() || token_.is("(");
      if (token_.is("(")) ++depth_;
      if (token_.is(")") && depth_ == 0) outline_.hasStrayParenthesis = true;
      if (token_.is(")") && depth_ > 0) --depth_;
    }
  }

  void readDirective() {
    take();
    const Token name = token_;
    line_.kind = kindOfDirective(name);
    if (name.endsLine()) return;
    source_->lexer.startDirective(name);
    take(name.text.starts_with("include") || name.is("import") || name.is("embed"));
    while (!token_.endsLine()) {
      const bool opensQuery = token_.is("(") && isHeaderQuery(source_->tokens.back());
      take(opensQuery);
      // In a macro's body or argument, a compiler reads the name as ordinary tokens.
      if (opensQuery && token_.kind == Token::Kind::kHeaderName &&
          (has(token_.text, "/*") || has(token_.text, "//") || has(token_.text, "\\\"")))
        outline_.doubt = Doubt::kAlways;
    }
    outline_.renumbers = outline_.renumbers || line_.kind == Line::Kind::kRenumber;
    if (name.is("elifdef") || name.is("elifndef")) refuse("has an #elifdef or #elifndef");
    if (line_.kind >= Line::Kind::kIf && line_.kind <= Line::Kind::kEndif) linkBranch();
  }

  // Each branch starts with the parentheses that were open at the #if. A call that is open at the
  // start or at the end of a branch takes in the later branches too.
  void linkBranch() {
    const auto here = static_cast<uint32_t>(outline_.lines.size());
    if (line_.kind == Line::Kind::kIf) {
      open_.push_back({here, depth_});
      holds_ += open_.back().holdsCall() ? 1 : 0;
      return;
    }
    const bool followsElse =
        !open_.empty() && outline_.lines[open_.back().latestLine].kind == Line::Kind::kElse;
    if (open_.empty() || (followsElse && line_.kind != Line::Kind::kEndif))
      return refuse("has a branch that belongs to no #if");
    Conditional& conditional = open_.back();
    outline_.lines[std::exchange(conditional.latestLine, here)].branchEnd = here;
    if (!conditional.holdsCall() && depth_ > 0) ++holds_;
    conditional.deepestAfter =
        std::max(conditional.deepestAfter, std::exchange(depth_, conditional.depthBefore));
    if (line_.kind != Line::Kind::kEndif) return;
    depth_ = std::max(conditional.deepestAfter, followsElse ? 0 : depth_);
    holds_ -= conditional.holdsCall() ? 1 : 0;
    open_.pop_back();
  }

  bool keepsLayout_;
  std::shared_ptr<Source> source_;
  Outline outline_;
  Line line_;
  Token token_;
  uint32_t gapStart_ = 0;  // The end of the token before `token_`.
  std::optional<uint32_t> fallThrough_;

  // Of the physical line on which `line_` starts.
  uint32_t number_ = 1;
  uint32_t physicalStart_ = 0;
  size_t physicalEnd_ = source_->text.find('\n');

  std::vector<Conditional> open_;
  uint32_t depth_ = 0;  // Of parentheses.
  uint32_t holds_ = 0;  // The open conditionals for which holdsCall() is true.
};

}  // namespace

Outline outlineOf(std::string_view bytes, Layout layout) { return Outliner(bytes, layout).read(); }

std::string_view Outline::nameOf(const Line& line) const {
  const Tokens all = tokensOf(line);
  return line.kind != Line::Kind::kCode && all.size() > 1 ? all[1].text : std::string_view();
}

Tokens Outline::operandsOf(const Line& line) const {
  return nameOf(line).empty() ? Tokens() : tokensOf(line).subspan(2);
}

std::string spellingOf(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.followsBlank && !text.empty()) text += ' ';
    text += !token.isDigraph ? token.text : token.is("#") ? "%:" : "%:%:";
  }
  return text;
}

void addWordsIn(std::string_view text, std::vector<WordId>& words) {
  for (const char* at = text.begin(); at != text.end();) {
    const char* end = std::find_if_not(at, text.end(), isWordChar);
    if (end != at) words.push_back(hash64({at, end}));
    at = end == at ? at + 1 : end;
  }
}

void addWordsOf(Tokens tokens, std::vector<WordId>& words, std::vector<WordId>& quoted) {
  for (const Token& token : tokens) {
    if (token.word != 0) words.push_back(token.word);
    if (token.isString()) addWordsIn(token.text, quoted);
    // The wrapper of a query expands the macros in a header's name.
    if (token.kind == Token::Kind::kHeaderName) addWordsIn(token.text, words);
  }
}

bool isHeaderQuery(const Token& token) {
  return token.isWord() && token.text.size() >= std::string_view("has_include").size() &&
         (has(token.text, "has_include") || has(token.text, "HAS_INCLUDE") ||
          token.is("__has_embed"));
}

bool isOperatorName(std::string_view word) {
  constexpr std::array<std::string_view, 11> kNames = {
      "and", "or", "not", "xor", "bitand", "bitor", "compl", "and_eq", "or_eq", "xor_eq", "not_eq"};
  return contains(kNames, word);
}

std::span<const WordId> callersLineWords() {
  static const auto kWords =
      std::apply([](auto... names) { return std::array{hash64(names)...}; }, kCallersLineNames);
  return kWords;
}

}  // namespace kflags
