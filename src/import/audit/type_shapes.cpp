#include "type_shapes.h"

#include "machines.h"

namespace kflags {
namespace {

using Directive = SourceFile::Directive;

// Goes through a file from its first line, as a preprocessor that may not know a test's result.
class ShapeWalk {
 public:
  ShapeWalk(const SourceFile& file, const MacroReads& reads, const DatabaseUnit& unit,
            const MacroValues& predefined)
      : file_(file), reads_(reads), unit_(unit), predefined_(predefined) {}

  TypeShapes run() {
    size_t stretch = 0;
    for (const Outline::Line& line : file_.outline.lines) {
      if (line.kind != Outline::Line::Kind::kCode) {
        follow(file_.directives[stretch++]);
      } else if (reach_ != Reach::kNever) {
        shapes_.compiled.insert(stretch);
        if (file_.stretches[stretch].shapesTypes)
          shapes_.declaring.try_emplace(stretch, braces_.empty() ? std::nullopt : braces_.back());
        followBraces(file_.outline.tokensOf(line), stretch);
        addAlignments(file_.outline.tokensOf(line));
      }
    }
    return std::move(shapes_);
  }

 private:
  enum class Reach { kNever, kMaybe, kSurely };
  struct Conditional {
    Reach outside;
    Reach nextBranch;
  };

  [[nodiscard]] MacroFact factOf(const std::string& name) const {
    if (const auto own = defined_.find(name); own != defined_.end()) return own->second;
    if (const auto given = unit_.macros.find(name); given != unit_.macros.end())
      return {true, given->second.value()};
    if (const std::optional<std::string> value = valueAmong(predefined_, name))
      return {true, value};
    if (isTabledMachineMacro(name)) return {false};
    if (MacroFact known = reads_.factOf(unit_, name); known.isDefined) return known;
    const auto isInFile = [&](const Directive* line) {
      return line->words[0].where.document == &file_.document;
    };
    const std::vector<const Directive*> lines = reads_.changesOf(name, nullptr);
    const bool isUndefined =
        lines.empty() ? name.starts_with("__") : std::ranges::all_of(lines, isInFile);
    return isUndefined ? MacroFact{false} : MacroFact();
  }

  void follow(const Directive& directive) {
    if (directive.opens()) open_.push_back({reach_, reach_});
    if (!open_.empty() && (directive.tests() || directive.name == "else")) {
      enterBranch(directive);
    } else if (!open_.empty() && directive.name == "endif") {
      reach_ = open_.back().outside;
      open_.pop_back();
    } else if (reach_ != Reach::kNever && isOneOf(directive.name, "define undef") &&
               !directive.words.empty()) {
      MacroFact fact{directive.name == "define"};
      if (directive.words.size() == 2) fact.value = directive.words[1].text;
      defined_[directive.words[0].text] = reach_ == Reach::kSurely ? fact : MacroFact();
    }
  }

  void enterBranch(const Directive& directive) {
    const std::optional<bool> truth =
        directive.tests()
            ? truthOf(directive, [this](const std::string& name) { return factOf(name); })
            : std::optional(true);
    Reach& next = open_.back().nextBranch;
    if (!truth) next = std::min(next, Reach::kMaybe);
    reach_ = truth == false ? Reach::kNever : next;
    if (truth == true) next = Reach::kNever;
  }

  void followBraces(Tokens tokens, size_t stretch) {
    for (const Token& token : tokens) {
      if (token.is("{")) braces_.push_back(namesType_ ? std::optional(stretch) : std::nullopt);
      if (token.is("}") && !braces_.empty()) braces_.pop_back();
      if (isOneOf(token.text, "struct class union")) namesType_ = true;
      if (isOneOf(token.text, "; { }")) namesType_ = false;
    }
  }

  void addAlignments(Tokens tokens) {
    for (size_t i = 0; i + 4 < tokens.size(); ++i) {
      if (!isOneOf(tokens[i].text, "struct class union") ||
          !isOneOf(tokens[i + 1].text, "alignas __align__") || !tokens[i + 4].is(")"))
        continue;
      const std::string value = factOf(std::string(tokens[i + 3].text)).value.value_or("");
      if (!value.empty() && std::ranges::all_of(value, isDigit))
        shapes_.alignments[tokens[i].offset] = value;
    }
  }

  const SourceFile& file_;
  const MacroReads& reads_;
  const DatabaseUnit& unit_;
  const MacroValues& predefined_;
  std::map<std::string, MacroFact> defined_;  // By the lines so far.
  std::vector<Conditional> open_;
  Reach reach_ = Reach::kSurely;
  std::vector<std::optional<size_t>> braces_;  // For the open brace of a type, its stretch.
  bool namesType_ = false;                     // The statement so far has `struct` or its kin.
  TypeShapes shapes_;
};

}  // namespace

bool TypeShapes::differsFrom(const TypeShapes& other) const {
  size_t sidesWithMore = 0;
  for (const auto& [one, opposite] : {std::pair(this, &other), std::pair(&other, this)}) {
    bool hasMore = false;
    for (const auto& [stretch, opening] : one->declaring) {
      if (opposite->compiled.contains(stretch)) continue;
      if (opening && opposite->compiled.contains(*opening)) return true;
      hasMore = true;
    }
    sidesWithMore += hasMore ? 1 : 0;
  }
  return sidesWithMore == 2 || std::ranges::any_of(alignments, [&](const auto& own) {
           const auto theirs = other.alignments.find(own.first);
           return theirs != other.alignments.end() && theirs->second != own.second;
         });
}

TypeShapes typeShapesOf(const SourceFile& file, const MacroReads& reads, const DatabaseUnit& unit,
                        const MacroValues& predefined) {
  return ShapeWalk(file, reads, unit, predefined).run();
}

}  // namespace kflags
