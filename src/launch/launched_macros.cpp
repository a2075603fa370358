#include "launched_macros.h"

#include <unordered_set>

#include "kflags/scan/outline.h"
#include "kflags/scan/walker.h"
#include "kflags/toolchain/dialect.h"
#include "kflags/toolchain/host_options.h"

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

// Whether GCC or clang gets the argument as kflags has read it, and whether the arguments that
// share its words mean the same once they are spelt without it.
bool isCarriedPlainly(const Argument& argument, const ParsedCommand& command) {
  const auto mayDistort = [&](const Argument& one) {
    const bool sharesWords = one.first <= argument.last && argument.first <= one.last;
    return sharesWords && one.role() == Role::kToHost && !carriesPlainWords(one);
  };
  return !argument.isOnWindows && !argument.carriers.empty() &&
         std::ranges::none_of(command.arguments, mayDistort);
}

// For a macro that the host compiler gets again: whether it then matters only if the preprocessed
// text still has its name, and only by its own definition.
bool actsLikeConstant(const MacroOption& macro, const Strings& carried) {
  const auto isInBody = [&](const std::string& other) { return has(macro.value(), other); };
  return !mayBeInGeneratedCode(macro.name) && macro.parameters.empty() &&
         std::ranges::none_of(carried, isInBody);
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
  std::unordered_set<std::string> options;
  for (const Argument& one : command.arguments) {
    if (isMacroArgument(one) && command.isCarried(one)) extend(carried_, macroNamesOf(one));
  }
  for (const Argument& one : command.arguments) {
    if (!isMacroArgument(one)) continue;
    const std::vector<MacroOption> macros = macrosOf(one);
    const bool defines = one.role() == Role::kDefine;
    bool isSwitch = macros.size() == one.values.size() &&
                    (!command.isCarried(one) || isCarriedPlainly(one, command));
    for (const MacroOption& macro : macros) {
      const auto [entry, added] = switches_.try_emplace(macro.name);
      std::optional<MacroOption>& latest = entry->second;
      // Only GCC and clang take -D and -U in their order, and only those that no option carries.
      const bool isInOrder = command.tool == Tool::kGcc && !isCarried(macro.name);
      if (!defines && (added || isInOrder)) latest.reset();
      if (defines && (added || (isInOrder && !latest))) latest = macro;
      // A second definition that differs gives a warning.
      const bool agrees = defines ? latest && latest->parameters == macro.parameters &&
                                        latest->value() == macro.value()
                                  : !latest && !macro.body && macro.parameters.empty();
      isSwitch = isSwitch && agrees && isInert(macro) &&
                 (!isDefinedAgain(macro.name) || actsLikeConstant(macro, carried_));
    }
    if (isSwitch) continue;
    for (std::string& name : macroNamesOf(one)) options.insert(std::move(name));
    for (const MacroOption& macro : macros) options.insert(macro.name);
  }
  keepAsOptions([&](const std::string& name) { return options.contains(name); });
}

bool LaunchedMacros::onlyRestates(const std::string& name, const CompileCommand& command) const {
  // A compiler warns of some other macros of its own even if they get the same value.
  if (!isOneOf(name, "_GNU_SOURCE _REENTRANT")) return false;
  const std::optional<MacroOption>& macro = switches_.at(name);
  return macro && has(command.facts.predefined,
                      strf("#define {}{} {}\n", name, macro->parameters, macro->value()));
}

bool LaunchedMacros::isCarried(const std::string& name) const { return contains(carried_, name); }

bool LaunchedMacros::isDefinedAgain(const std::string& name) const {
  return command_.tool == Tool::kNvcc && isCarried(name);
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
