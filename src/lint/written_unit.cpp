#include "written_unit.h"

namespace kflags {
namespace {

int bracketBalanceOf(Tokens tokens) {
  int balance = 0;
  for (const Token& token : tokens) {
    if (token.is("{") || token.is("(")) ++balance;
    if (token.is("}") || token.is(")")) --balance;
  }
  return balance;
}

}  // namespace

WrittenUnit::WrittenUnit(const SourceFile& source, const Settings& settings) : settings_(settings) {
  addFile(source);
}

// Every branch that may be compiled counts. But if one leaves a bracket open or closes one, its
// alternatives would do so again, and are skipped.
void WrittenUnit::addFile(const SourceFile& file) {
  if (!seen_.insert(&file).second) return;
  const LiveParts& live = settings_.livePartsOf(file);
  const SourceIndex::Headers& headers = settings_.index.headersOf(file, settings_.includeFolders);
  std::vector<int> balanceAtTests;
  int balance = 0;
  size_t skippedDepth = 0;  // The depth of the conditional whose rest is skipped, or 0.
  size_t directive = 0;
  Placed pending;
  for (const Outline::Line& line : file.outline.lines) {
    using Kind = Outline::Line::Kind;
    if (line.kind == Kind::kCode) {
      if (skippedDepth != 0 || !live.stretches[directive]) continue;
      balance += bracketBalanceOf(file.outline.tokensOf(line));
      for (const Token& token : file.outline.tokensOf(line))
        pending.push_back({token, file.document.at(token.offset, token.text.size())});
      continue;
    }
    const size_t index = directive++;
    if (line.kind == Kind::kIf) balanceAtTests.push_back(balance);
    if ((line.kind == Kind::kElif || line.kind == Kind::kElse) && skippedDepth == 0 &&
        !balanceAtTests.empty() && balanceAtTests.back() != balance)
      skippedDepth = balanceAtTests.size();
    if (line.kind == Kind::kEndif && !balanceAtTests.empty()) {
      if (skippedDepth == balanceAtTests.size()) skippedDepth = 0;
      balanceAtTests.pop_back();
    }
    const Tokens operands = file.outline.operandsOf(line);
    if (skippedDepth != 0 || !live.directives[index] || operands.empty()) continue;
    flush(pending);
    if (line.kind == Kind::kUndefine) macros_.erase(operands[0].text);
    if (line.kind == Kind::kDefine && !settings_.isSwitch(operands[0].text))
      macros_[operands[0].text] = operands;
    for (const auto& [includedBy, header] : headers) {
      if (includedBy == index) addFile(*header);
    }
  }
  flush(pending);
}

void WrittenUnit::flush(Placed& pending) {
  for (const auto& [token, where] : expanded(pending)) {
    tokens.push_back(token);
    places.push_back(where);
  }
  pending.clear();
}

WrittenUnit::Placed WrittenUnit::expanded(std::span<const PlacedToken> input) {
  constexpr size_t kDeepest = 64;
  Placed output;
  for (size_t at = 0; at < input.size(); ++at) {
    const auto& [name, where] = input[at];
    const auto found = name.isWord() ? macros_.find(name.text) : macros_.end();
    if (found == macros_.end() || contains(expanding_, name.text) || expansionsLeft_ == 0 ||
        expanding_.size() == kDeepest) {
      output.push_back(input[at]);
      continue;
    }
    const MacroParts macro(found->second);
    std::vector<Placed> arguments(1);
    if (macro.head.size() > 1) {
      if (at + 1 == input.size() || !input[at + 1].token.is("(")) {
        output.push_back(input[at]);
        continue;
      }
      int depth = 1;
      for (at += 2; at < input.size(); ++at) {
        const Token& token = input[at].token;
        if (token.is("(")) ++depth;
        if (token.is(")") && --depth == 0) break;
        if (token.is(",") && depth == 1) {
          arguments.emplace_back();
        } else {
          arguments.back().push_back(input[at]);
        }
      }
    }
    --expansionsLeft_;
    const Placed body = substituted(macro, arguments, where);
    expanding_.push_back(name.text);
    extend(output, expanded(body));
    expanding_.pop_back();
  }
  return output;
}

WrittenUnit::Placed WrittenUnit::substituted(const MacroParts& macro,
                                             const std::vector<Placed>& arguments, Location where) {
  std::vector<std::string_view> parameters;
  for (const Token& token : macro.head.subspan(1)) {
    if (token.isWord()) parameters.push_back(token.text);
  }
  parameters.emplace_back("__VA_ARGS__");
  Placed output;
  for (size_t at = 0; at < macro.body.size(); ++at) {
    const Token& token = macro.body[at];
    if (token.is("##")) continue;
    if (token.is("#")) {
      output.push_back({{"\"\"", Token::Kind::kString}, where});
      ++at;
      continue;
    }
    const auto index =
        static_cast<size_t>(std::ranges::find(parameters, token.text) - parameters.begin());
    Placed part = {{token, where}};
    if (index < parameters.size()) part = index < arguments.size() ? arguments[index] : Placed();
    for (size_t next = index + 1; index + 1 == parameters.size() && next < arguments.size();
         ++next) {
      part.push_back({{",", Token::Kind::kPunctuation}, where});
      extend(part, arguments[next]);
    }
    if (at > 0 && macro.body[at - 1].is("##") && !part.empty() && !output.empty() &&
        output.back().token.isWord() && isWordChar(part[0].token.text[0])) {
      Token& left = output.back().token;
      left.text = pasted_.emplace_back(joined(left.text, part[0].token.text));
      part.erase(part.begin());
    }
    extend(output, std::move(part));
  }
  return output;
}

}  // namespace kflags
