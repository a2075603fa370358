#include "launched_macros.h"

#include <unordered_set>

#include "kflags/scan/outline.h"
#include "kflags/toolchain/dialect.h"

namespace kflags {
namespace {

// Whether the definition gives no message and has no effect unless some code names the macro.
bool isInert(const MacroOption& macro) {
  const std::string line = strf("#define {}{} {}\n", macro.name, macro.parameters, macro.value());
  const auto isOdd = [](char c) { return !isAscii(c) || isControl(c); };
  if (!isIdentifier(macro.name) || isCxxKeyword(macro.name) || macro.name == "defined" ||
      mayBeBuiltIn(macro.name) || macro.passage == MacroOption::Passage::kMangled ||
      std::any_of(line.begin(), line.end() - 1, isOdd) || has(line, "_has_")) {
    return false;
  }
  const std::string body = macro.value();
  if (macro.parameters.empty() && std::ranges::all_of(body, isWordChar) && !has(body, "__"))
    return true;
  const Outline outline = outlineOf(line + "last\n");
  const auto isPlain = [](const Token& token) {
    const bool isString = token.text.size() > 1 && token.text.front() == token.text.back();
    return !token.is("\\") && (token.text.find_first_of("\"'") == std::string::npos || isString);
  };
  return outline.doubt == Doubt::kNone && outline.obstacle.empty() && outline.lines.size() == 2 &&
         !outline.lines[0].isOdd && !has(body, "/*") && !body.ends_with('\\') &&
         std::ranges::all_of(MacroParts(outline.operandsOf(outline.lines[0])).body, isPlain);
}

}  // namespace

bool isMacroArgument(const Argument& argument) {
  return argument.role() == Role::kDefine || argument.role() == Role::kUndefine;
}

bool isPredefined(const std::string& name, const CompileCommand& command) {
  const auto startsName = [&](const std::string& prefix) { return name.starts_with(prefix); };
  return has(command.facts.predefined, strf("#define {} ", name)) ||
         has(command.facts.predefined, strf("#define {}(", name)) ||
         std::ranges::any_of(command.unsureMacroPrefixes(), startsName);
}

LaunchedMacros::LaunchedMacros(const ParsedCommand& command) : command_(command) {
  // Compilers often predefine these, and finding that out would take a second probe.
  std::unordered_set<std::string> options = {"_GNU_SOURCE", "_REENTRANT", "_FORTIFY_SOURCE"};
  for (const Argument& one : command.arguments) {
    if (!isMacroArgument(one)) continue;
    const std::vector<MacroOption> macros = macrosOf(one);
    const bool defines = one.role() == Role::kDefine;
    bool isSwitch = !command.isCarried(one) && macros.size() == one.values.size();
    for (const MacroOption& macro : macros) {
      const auto [entry, added] = switches_.try_emplace(macro.name);
      std::optional<MacroOption>& first = entry->second;
      if (added && defines) first = macro;
      // A repeat that differs gives a warning, or depends on the compiler's order.
      const bool equalsFirst = defines ? first && first->parameters == macro.parameters &&
                                             first->value() == macro.value()
                                       : !first && !macro.body && macro.parameters.empty();
      isSwitch = isSwitch && equalsFirst && isInert(macro);
    }
    if (isSwitch) continue;
    for (std::string& name : macroNamesOf(one)) options.insert(std::move(name));
    for (const MacroOption& macro : macros) options.insert(macro.name);
  }
  keepAsOptions([&](const std::string& name) { return options.contains(name); });
}

bool LaunchedMacros::covers(const Argument& argument) const {
  const auto isSwitch = [&](const std::string& name) { return switches_.contains(name); };
  return isMacroArgument(argument) && std::ranges::all_of(macroNamesOf(argument), isSwitch);
}

bool LaunchedMacros::keepAsOptions(const std::function<bool(const std::string&)>& isChosen) {
  const size_t chosen =
      std::erase_if(switches_, [&](const auto& entry) { return isChosen(entry.first); });
  // One argument of nvcc can define several macros, which are all switches or all options.
  for (size_t before = 0; before != switches_.size();) {
    before = switches_.size();
    for (const Argument& one : command_.arguments) {
      if (one.values.size() < 2 || !isMacroArgument(one) || covers(one)) continue;
      for (const std::string& name : macroNamesOf(one)) switches_.erase(name);
    }
  }
  return chosen > 0;
}

}  // namespace kflags
