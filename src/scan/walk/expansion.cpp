#include "expansion.h"

namespace kflags {
namespace {

using PieceSpan = std::span<const Piece>;

// It gives up on recursion, on strings made by `#`, and on whatever else preprocessors differ in.
// So no macro's name is ever left in what it has expanded.
class Expander {
 public:
  explicit Expander(const MacroTable& table) : table_(table) {}

  bool expand(PieceSpan in, std::vector<Piece>& out) {
    constexpr size_t kMostSteps = 20'000;
    constexpr size_t kDeepest = 64;
    if (++depth_ > kDeepest) return false;
    while (!in.empty()) {
      const Piece& piece = in[0];
      in = in.subspan(1);
      if (++steps_ > kMostSteps) return false;
      if (piece.is("defined")) {
        if (depth_ > 1 || !takeDefined(in, out)) return false;
      } else if (!piece.isWord() || table_.lookUp(piece.word, piece.text)->isSurelyUndefined()) {
        out.push_back(piece);
      } else if (!takeCall(table_.lookUp(piece.word, piece.text)->sureText(), in, out)) {
        return false;
      }
    }
    --depth_;
    return true;
  }

 private:
  bool takeDefined(PieceSpan& in, std::vector<Piece>& out) const {
    const bool isEnclosed = in.size() >= 3 && in[0].is("(") && in[2].is(")");
    if (in.empty() || !in[isEnclosed ? 1 : 0].isWord()) return false;
    const Piece& name = in[isEnclosed ? 1 : 0];
    in = in.subspan(isEnclosed ? 3 : 1);
    const Truth truth = table_.lookUp(name.word, name.text)->isDefined;
    out.push_back({Token::Kind::kNumber, truth == Truth::kUnknown ? std::string(kUnknownTruth)
                                         : truth == Truth::kTrue  ? "1"
                                                                  : "0"});
    return true;
  }

  static bool takeArguments(PieceSpan& in, std::vector<PieceSpan>& arguments) {
    if (in.empty() || !in[0].is("(")) return false;
    for (size_t at = 1, start = 1, depth = 1; at < in.size(); ++at) {
      if (in[at].is("(")) ++depth;
      if (in[at].is(")")) --depth;
      if (depth > 1 || (depth == 1 && !in[at].is(","))) continue;
      arguments.push_back(in.subspan(start, at - start));
      start = at + 1;
      if (depth > 0) continue;
      in = in.subspan(start);
      return true;
    }
    return false;
  }

  static bool paste(Piece& left, const Piece& right) {
    left.text += right.text;
    const bool wereNames = left.word != 0 && right.word != 0;
    left.word = hash64(left.text);
    return wereNames && std::ranges::all_of(left.text, isWordChar);
  }

  bool substitute(const MacroText& macro, const std::vector<PieceSpan>& arguments,
                  std::vector<Piece>& out) {
    const PieceSpan body = macro.body;
    for (size_t i = 0; i < body.size(); ++i) {
      if (body[i].is("#") || (body[i].is("##") && (i == 0 || i + 1 == body.size()))) return false;
      if (body[i].is("##")) continue;
      const auto parameter = static_cast<size_t>(
          std::find(macro.parameters.begin(), macro.parameters.end(), body[i].word) -
          macro.parameters.begin());
      const bool isParameter = parameter < macro.parameters.size();
      PieceSpan pieces = isParameter ? arguments[parameter] : body.subspan(i, 1);
      const bool joinsLeft = i > 0 && body[i - 1].is("##");
      const bool isPasted = joinsLeft || (i + 1 < body.size() && body[i + 1].is("##"));
      if (isPasted && pieces.empty()) return false;
      if (joinsLeft) {
        if (out.empty() || !paste(out.back(), pieces[0])) return false;
        pieces = pieces.subspan(1);
      }
      std::vector<Piece> expanded;
      if (isParameter && !isPasted) {
        // cl.exe's old preprocessor passes such a comma on as part of one argument.
        const auto isComma = [](const Piece& piece) { return piece.is(","); };
        if (!expand(pieces, expanded) || std::ranges::any_of(expanded, isComma)) return false;
        pieces = expanded;
      }
      out.insert(out.end(), pieces.begin(), pieces.end());
    }
    return true;
  }

  bool takeCall(const MacroText* macro, PieceSpan& in, std::vector<Piece>& out) {
    if (macro == nullptr || macro->isVariadic || contains(active_, macro->name)) return false;
    std::vector<PieceSpan> arguments;
    if (macro->takesArguments && !takeArguments(in, arguments)) return false;
    if (macro->parameters.empty() && arguments.size() == 1 && arguments[0].empty())
      arguments.clear();
    std::vector<Piece> replaced;
    if (arguments.size() != macro->parameters.size() || !substitute(*macro, arguments, replaced))
      return false;
    active_.push_back(macro->name);
    const bool isSure = expand(replaced, out);
    active_.pop_back();
    return isSure;
  }

  const MacroTable& table_;
  std::vector<WordId> active_;
  size_t depth_ = 0;
  size_t steps_ = 0;
};

}  // namespace

std::optional<std::vector<Piece>> expandOperands(std::span<const Piece> operands,
                                                 const MacroTable& table) {
  std::vector<Piece> out;
  return Expander(table).expand(operands, out) ? std::optional(std::move(out)) : std::nullopt;
}

}  // namespace kflags
