// Text to syntax tree, by precedence climbing. Knows nothing of switches or their types.
#include "kflags/expr/expression.h"

namespace kflags {
namespace {

// These limits bound the recursion of parsing, type checking and evaluation.
constexpr int kDeepestNesting = 100;
constexpr int kTallestTree = 1000;

struct Operator {
  std::string_view spelling;
  int precedence;
};

// The first match wins, so an operator comes before any operator that is its prefix.
constexpr std::array<Operator, 19> kOperators = {{
    {"||", 1}, {"&&", 2}, {"==", 6}, {"!=", 6}, {"<<", 8}, {">>", 8}, {"<=", 7},
    {">=", 7}, {"in", 7}, {"|", 3},  {"^", 4},  {"&", 5},  {"<", 7},  {">", 7},
    {"+", 9},  {"-", 9},  {"*", 10}, {"/", 10}, {"%", 10},
}};

class Parser {
 public:
  Parser(std::string_view text, Location where) : text_(text), where_(where) { advance(); }

  Node parse() {
    Node root = conditional();
    if (!token_.empty()) throw unexpected("an operator");
    return root;
  }

 private:
  // The location of the current token. If the JSON string has escapes, offsets in the text differ
  // from offsets in the file, so the location is the whole string.
  [[nodiscard]] Location here() const {
    if (where_.length != text_.size() + 2) return where_;
    return where_.document->at(where_.offset + 1 + end_ - token_.size(), token_.size());
  }

  [[nodiscard]] Error unexpected(std::string_view wanted) const {
    std::string help;
    if (token_ == "=") help = "compare with ==";
    if (token_ == "\"") help = "text goes in single quotes: 'text'";
    if (token_ == "and" || token_ == "or") help = "write && and ||";
    return {here(),
            strf("expected {}, found {}", wanted,
                 token_.empty() ? "the end of the expression" : strf("'{}'", token_)),
            help};
  }

  // Greater than `rest.size()` for a quote that is never closed.
  [[nodiscard]] static size_t tokenLength(std::string_view rest) {
    if (rest.empty()) return 0;
    size_t n = 1;
    const bool number = isDigit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && isDigit(rest[1]));
    if (number || isWordChar(rest[0])) {
      const bool decimal = number && lowered(rest.substr(0, 2)) != "0x";
      const auto continues = [&] {
        const bool sign = (rest[n] == '+' || rest[n] == '-') && toLower(rest[n - 1]) == 'e';
        return isWordChar(rest[n]) || (decimal && (rest[n] == '.' || sign));
      };
      while (n < rest.size() && continues()) ++n;
      return n;
    }
    if (rest[0] == '\'') {
      while (n < rest.size() && rest[n] != '\'') n += rest[n] == '\\' ? 2 : 1;
      return n + 1;
    }
    for (const Operator& op : kOperators) {
      if (rest.starts_with(op.spelling)) return op.spelling.size();
    }
    while (n < rest.size() && continuesCharacter(rest[n])) ++n;
    return n;
  }

  void advance() {
    while (end_ < text_.size() && isSpace(text_[end_])) ++end_;
    const size_t length = tokenLength(text_.substr(end_));
    token_ = text_.substr(end_, length);
    end_ += token_.size();
    if (length > token_.size()) throw Error(here(), "this quote is never closed");
  }

  bool accept(std::string_view spelling) {
    if (token_ != spelling) return false;
    advance();
    return true;
  }

  void expect(std::string_view spelling) {
    if (!accept(spelling)) throw unexpected(strf("'{}'", spelling));
  }

  Node take(Node::Kind kind) {
    Node node;
    node.kind = kind;
    node.word = token_;
    node.where = here();
    advance();
    return node;
  }

  static void adopt(Node& parent, Node child) {
    parent.height = std::max(parent.height, child.height + 1);
    if (parent.height > kTallestTree) {
      throw Error(parent.where, strf("more than {} operators in a chain", kTallestTree),
                  "split the expression into derived switches");
    }
    parent.operands.push_back(std::move(child));
  }

  Node nested(Node (Parser::*rule)()) {
    if (++depth_ > kDeepestNesting) {
      throw Error(here(), strf("the expression is nested more than {} deep", kDeepestNesting),
                  "split it into derived switches");
    }
    Node node = (this->*rule)();
    --depth_;
    return node;
  }

  void list(Node& parent, std::string_view closer) {
    do {
      adopt(parent, nested(&Parser::conditional));
    } while (accept(","));
    expect(closer);
  }

  Node conditional() {
    Node condition = binary(1);
    if (token_ != "?") return condition;
    Node node = take(Node::Kind::kConditional);
    adopt(node, std::move(condition));
    adopt(node, nested(&Parser::conditional));
    expect(":");
    adopt(node, nested(&Parser::conditional));
    return node;
  }

  Node binary(int minPrecedence) {
    Node left = unary();
    while (true) {
      const auto* op = std::find_if(kOperators.begin(), kOperators.end(),
                                    [&](const Operator& o) { return o.spelling == token_; });
      if (op == kOperators.end() || op->precedence < minPrecedence) return left;
      Node node = take(token_ == "in" ? Node::Kind::kIn : Node::Kind::kBinary);
      adopt(node, std::move(left));
      if (node.kind == Node::Kind::kIn) {
        expect("[");
        list(node, "]");
      } else {
        adopt(node, binary(op->precedence + 1));
      }
      left = std::move(node);
    }
  }

  Node unary() {
    if (token_.size() != 1 || !has("!-+~", token_)) return primary();
    Node node = take(Node::Kind::kUnary);
    adopt(node, nested(&Parser::unary));
    return node;
  }

  Node primary() {
    if (accept("(")) {
      Node inner = nested(&Parser::conditional);
      expect(")");
      return inner;
    }
    if (isIdentifier(token_) && token_ != "true" && token_ != "false") {
      Node node = take(Node::Kind::kName);
      if (accept("(")) {
        node.kind = Node::Kind::kCall;
        list(node, ")");
      }
      return node;
    }
    if (token_.empty() || !(isWordChar(token_[0]) || token_[0] == '\'' || token_[0] == '.')) {
      throw unexpected("a value");
    }
    Node node = take(Node::Kind::kLiteral);
    readLiteral(node);
    return node;
  }

  static void readLiteral(Node& node) {
    const std::string lower = lowered(node.word);
    if (lower[0] == '\'') {
      std::string text;
      for (size_t i = 1; i + 1 < node.word.size(); ++i) {
        if (node.word[i] == '\\' && has("\\'", node.word.substr(i + 1, 1))) ++i;
        text += node.word[i];
      }
      node.type = Type::kString;
      node.value = std::move(text);
    } else if (isLower(lower[0])) {
      node.value = lower == "true";
    } else if (!lower.starts_with("0x") && lower.find_first_of(".ef") != std::string::npos) {
      node.type = lower.ends_with('f') ? Type::kFloat : Type::kDouble;
      node.value = parseValue(node.type, node.word, node.where, "a number");
    } else {
      node.value = parseValue(Type::kUint64, node.word, node.where, "a number");
      const bool wide = node.value.integer() > kInt64Max || has(lower, "u");
      node.type = wide ? Type::kUint64 : Type::kInt64;
    }
  }

  std::string_view text_;
  Location where_;
  std::string_view token_;
  size_t end_ = 0;  // The offset in `text_` just past `token_`.
  int depth_ = 0;
};

}  // namespace

Expression parseExpression(const std::string& text, Location where) {
  return {text, where, Parser(text, where).parse(), {}};
}

}  // namespace kflags
