// The one model of a source file: its tokens, grouped into lines of code and directives. It expands
// nothing and decides no condition. FileScan and SourceFile are views of it.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>

#include "kflags/scan/lexer.h"
#include "kflags/support/hash.h"

namespace kflags {

using Tokens = std::span<const Token>;

// The parts of a #define.
struct MacroParts {
  explicit MacroParts(Tokens operands);  // They start with the macro's name.

  // Adds the body's words without the parameters, and the words within the body's strings.
  void addWords(std::vector<WordId>& words, std::vector<WordId>& quoted) const;
  [[nodiscard]] bool pastes() const;
  [[nodiscard]] bool mayBeHeaderName() const;  // The body is one string, or has the form <...>.

  Tokens head;  // The name, and any parameters with their parentheses.
  Tokens body;
  std::vector<WordId> parameters;
};

struct Outline {
  // A logical line that is not blank.
  struct Line {
    enum class Kind : uint8_t {
      kCode,
      kIf,
      kElif,
      kElse,
      kEndif,
      kDefine,
      kUndefine,
      kInclude,
      kPragma,
      kMessage,   // #error, #warning, or a lone `#`.
      kRenumber,  // #line, or a line marker.
      kOther,
    };

    Kind kind = Kind::kCode;
    bool isInCall = false;  // Some choice of branches leaves a parenthesis open before it.
    bool isOdd = false;     // With Layout::kKeep: a compiler may complain of this directive itself.
    uint32_t number = 0;
    uint32_t firstToken = 0;
    uint32_t endToken = 0;
    uint32_t branchEnd = 0;  // Of a conditional's line: the index of the line that ends its branch.

    // Offsets in `text`.
    uint32_t start = 0;  // Of the physical line that has its first token.
    uint32_t endOfTokens = 0;
    uint32_t end = 0;                          // After its newline.
    std::optional<uint32_t> fallThrough = {};  // Of a "fall through" comment before a token of it.
  };

  [[nodiscard]] Tokens tokensOf(const Line& line) const {
    return tokens.subspan(line.firstToken, line.endToken - line.firstToken);
  }
  // A directive's name, such as "ifdef", and the tokens after the name. Both are empty for code.
  [[nodiscard]] std::string_view nameOf(const Line& line) const;
  [[nodiscard]] Tokens operandsOf(const Line& line) const;

  // The text that decides the line and the column of each token, given the line's number.
  [[nodiscard]] std::string_view layoutOf(const Line& line) const {
    return std::string_view(masked).substr(line.start, line.endOfTokens - line.start);
  }

  // What lies between two lines, with comments masked.
  [[nodiscard]] std::string_view gapBetween(const Line& before, const Line& line) const {
    return std::string_view(masked).substr(before.end,
                                           line.start - std::min(line.start, before.end));
  }

  std::shared_ptr<const void> storage;  // Owns `text` and `tokens`.
  std::string_view text;                // With LF for each lone CR.
  Tokens tokens;
  std::vector<Line> lines;
  Digest content;
  Doubt doubt = Doubt::kNone;
  std::string obstacle;              // If not empty, why the conditionals cannot be followed.
  bool hasStrayParenthesis = false;  // A `)` that only a macro can have opened.
  bool renumbers = false;

  // The rest is set only with Layout::kKeep.
  std::string masked;    // Like `text`, but with one filler for each ASCII character of a comment.
  Digest layout;         // Covers every token and its place.
  std::string oddities;  // What a compiler may warn of even in a comment or in a skipped branch.
  bool asksForCallersLine = false;
};

enum class Layout { kKeep, kDrop };
Outline outlineOf(std::string_view bytes, Layout layout = Layout::kKeep);

// The tokens as text, with one space wherever the source has blanks.
std::string spellingOf(Tokens tokens);

void addWordsIn(std::string_view text, std::vector<WordId>& words);

// Adds the tokens' words to `words`, and the words within their strings to `quoted`.
void addWordsOf(Tokens tokens, std::vector<WordId>& words, std::vector<WordId>& quoted);

// __has_include, __has_embed, or a name like those of the macros in which libraries wrap them.
bool isHeaderQuery(const Token& token);

// `and`, `bitor` and the like, which no macro may be named in C++.
bool isOperatorName(std::string_view word);

// The words through which a function learns where it is called from.
inline constexpr std::array kCallersLineNames = {"source_location", "__builtin_LINE",
                                                 "__builtin_COLUMN", "__builtin_source_location"};
std::span<const WordId> callersLineWords();

}  // namespace kflags
