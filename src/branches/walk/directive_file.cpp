#include "walk/directive_file.h"

#include "kflags/scan/condition.h"

namespace kflags {
namespace {

using StepKind = DirectiveStep::Kind;

std::optional<StepKind> stepKindOf(const Outline& outline, const Outline::Line& line) {
  using enum Outline::Line::Kind;
  switch (line.kind) {
    case kCode: return std::nullopt;
    case kIf: return StepKind::kIf;
    case kElif: return StepKind::kElif;
    case kElse: return StepKind::kElse;
    case kEndif: return StepKind::kEndif;
    case kDefine: return StepKind::kDefine;
    case kUndefine: return StepKind::kUndefine;
    default: break;
  }
  const std::string_view name = outline.nameOf(line);
  if (isOneOf(name, "include include_next import")) return StepKind::kInclude;
  if (name == "error") return StepKind::kError;
  const Tokens operands = outline.operandsOf(line);
  if (line.kind != kPragma || operands.empty()) return std::nullopt;
  if (operands[0].is("once")) return StepKind::kOnce;
  if (operands.size() < 3 || !operands[2].isString()) return std::nullopt;
  if (operands[0].is("push_macro")) return StepKind::kPushMacro;
  return operands[0].is("pop_macro") ? std::optional(StepKind::kPopMacro) : std::nullopt;
}

// For _Pragma("push_macro(\"X\")"), and for push_macro("X") as a macro's argument.
void addPragmaSteps(Tokens tokens, int line, bool isInMacro, std::vector<DirectiveStep>& steps) {
  for (size_t i = 0; i + 2 < tokens.size(); ++i) {
    if (!tokens[i + 2].isString() || !tokens[i + 1].is("(")) continue;
    const std::string_view pragma = tokens[i].is("_Pragma") ? tokens[i + 2].text : tokens[i].text;
    if (!has(pragma, "push_macro") && !has(pragma, "pop_macro")) continue;
    const StepKind kind = has(pragma, "push_macro") ? StepKind::kPushMacro : StepKind::kPopMacro;
    steps.push_back({isInMacro ? StepKind::kLoseMacro : kind, line, {}, tokens.subspan(i, 3)});
  }
}

}  // namespace

DirectiveFile::DirectiveFile(std::string_view bytes) : regions(1) {
  const Outline outline = outlineOf(bytes, Layout::kDrop);
  isDoubtful = outline.doubt == Doubt::kAlways;
  std::vector<size_t> arms;  // The latest step of each open conditional.
  bool isBalanced = true;
  for (const Outline::Line& line : outline.lines) {
    const std::optional<StepKind> kind = stepKindOf(outline, line);
    const auto number = static_cast<int>(line.number);
    const bool isConditional = kind && *kind <= StepKind::kEndif;
    if (isConditional && kind != StepKind::kIf) {
      isBalanced = isBalanced && !arms.empty();
      if (arms.empty()) break;
      steps[arms.back()].next = steps.size();
      regions[steps[arms.back()].region].endLine = number;
      arms.pop_back();
    }
    const size_t around = arms.empty() ? 0 : steps[arms.back()].region;
    if (!isConditional && line.kind != Outline::Line::Kind::kMessage && kind != StepKind::kOnce)
      regions[around].hasContent = true;
    if (line.kind == Outline::Line::Kind::kCode || kind == StepKind::kDefine)
      addPragmaSteps(outline.tokensOf(line), number, kind.has_value(), steps);
    if (!kind) continue;
    steps.push_back({*kind, number, outline.nameOf(line), outline.operandsOf(line)});
    if (!isConditional || kind == StepKind::kEndif) continue;
    arms.push_back(steps.size() - 1);
    steps.back().region = regions.size();
    regions.push_back({.parent = around,
                       .line = number,
                       .directive = "#" + spellingOf(outline.tokensOf(line).subspan(1))});
  }
  if (!isBalanced || !arms.empty()) {
    steps.clear();
    regions = {{.hasContent = true}};
    isDoubtful = true;
  }
  findGuard(outline);
  keepOperands();
}

void DirectiveFile::findGuard(const Outline& outline) {
  for (size_t i = 0; i + 1 < steps.size(); ++i) {
    const DirectiveStep& test = steps[i];
    if (test.kind != StepKind::kIf) continue;
    const std::optional<Condition> condition = parseCondition(test.name, test.operands);
    const std::string_view macro = condition ? condition->testedUndefined() : std::string_view();
    const auto definesIt = [&](const DirectiveStep& step) {
      return step.kind == StepKind::kDefine && !step.operands.empty() && step.operands[0].is(macro);
    };
    if (macro.empty()) continue;
    const auto within = std::span(steps).subspan(i + 1, test.next - i - 1);
    const auto definition = std::ranges::find_if(within, definesIt);
    if (definition == within.end()) continue;
    Region& region = regions[test.region];
    region.isDefault = true;
    // `#ifndef N`, `#define N 8` and nothing more is a default, also where it is all of a file.
    const bool hasValue = definition->operands.size() > 1;
    region.isGuard = test.region == 1 && !regions[0].hasContent && test.next + 1 == steps.size() &&
                     (!hasValue || outline.lines.size() > 3);
  }
}

// The outline, with all the tokens of the code, is many times larger than the directives.
void DirectiveFile::keepOperands() {
  size_t bytes = 0;
  size_t count = 0;
  for (const DirectiveStep& step : steps) {
    bytes += step.name.size();
    count += step.operands.size();
    for (const Token& token : step.operands) bytes += token.text.size();
  }
  text_.reserve(bytes);
  tokens_.reserve(count);
  const auto keep = [&](std::string_view text) {
    text_ += text;
    return std::string_view(text_).substr(text_.size() - text.size());
  };
  for (DirectiveStep& step : steps) {
    step.name = keep(step.name);
    for (const Token& token : step.operands) tokens_.emplace_back(token).text = keep(token.text);
    step.operands = Tokens(tokens_).last(step.operands.size());
  }
}

}  // namespace kflags
