#include "given_switches.h"

#include <unordered_set>

#include "kflags/portable/landmarks.h"
#include "kflags/toolchain/dialect.h"

namespace kflags {
namespace {

// Stands for the folder of the generated files where there are none.
constexpr const char* kNoFolder = "/kflags-has-no-folder";

bool isMacroArgument(const Argument& one) {
  return one.role() == Role::kDefine || one.role() == Role::kUndefine;
}

// Whether no compiler will complain of it, or make anything of it, unless some code names it.
bool isInert(const MacroOption& macro) {
  const std::string line = strf("#define {}{} {}\n", macro.name, macro.parameters, macro.value());
  const auto isOdd = [](char c) { return !isAscii(c) || isControl(c); };
  if (!isIdentifier(macro.name) || isCxxKeyword(macro.name) || macro.name == "defined" ||
      mayBeBuiltIn(macro.name) || macro.passage == MacroOption::Passage::kMangled ||
      std::any_of(line.begin(), line.end() - 1, isOdd) || has(line, "__DATE") ||
      has(line, "__TIME") || has(line, "_has_") || has(line, ".inc")) {
    return false;
  }
  const std::string body = macro.value();
  if (macro.parameters.empty() && std::ranges::all_of(body, isWordChar) && !has(body, "__"))
    return true;
  const Outline outline = outlineOf(line + "last\n");
  const auto isPlain = [](const Piece& piece) {
    const bool isString = piece.text.size() > 1 && piece.text.front() == piece.text.back();
    return !piece.is("\\") && (piece.text.find_first_of("\"'") == std::string::npos || isString);
  };
  return outline.doubt == Doubt::kNone && outline.obstacle.empty() && outline.lines.size() == 2 &&
         !outline.lines[0].isOdd && outline.macros.size() == 1 && !has(body, "/*") &&
         !body.ends_with('\\') && std::ranges::all_of(outline.macros[0]->body, isPlain);
}

bool isPredefined(const std::string& name, const CompileCommand& command) {
  const auto startsName = [&](const std::string& prefix) { return name.starts_with(prefix); };
  return has(command.facts.predefined, strf("#define {} ", name)) ||
         has(command.facts.predefined, strf("#define {}(", name)) ||
         std::ranges::any_of(command.unsureMacroPrefixes(), startsName);
}

bool holdsOnlyGeneratedFiles(const std::string& folder) {
  constexpr std::array kEndings = {"_config.h", "_jit.h", "_runtime.h", ".rsp",
                                   ".txt",      ".json",  ".mk",        ".cmake"};
  return std::ranges::all_of(listFolder(folder), [&](const FolderEntry& entry) {
    return entry.name.starts_with("kflags") || std::ranges::any_of(kEndings, [&](const char* end) {
             return entry.name.ends_with(end);
           });
  });
}

// Link-time optimisation keeps the guard as text, and so does COFF.
bool canSetGuard(const CompileCommand& command) {
  return has(command.facts.predefined, "#define __ELF__ ") &&
         std::ranges::none_of(command.allArguments(),
                              [](const Argument& one) { return one.name == "-flto"; });
}

}  // namespace

GivenSwitches::GivenSwitches(const Invocation& invocation) : invocation_(invocation) {
  if (findEffect(invocation.parsed.arguments, kKeepsUnused | kJudgesMacros | kChangesLexing) !=
      nullptr) {
    return;
  }
  findMacros();
  findHeader();
}

void GivenSwitches::findMacros() {
  // The compiler would have to be asked twice for these, which it often has its own of.
  std::unordered_set<std::string> kept = {"_GNU_SOURCE", "_REENTRANT", "_FORTIFY_SOURCE"};
  for (const Argument& one : invocation_.parsed.arguments) {
    if (!isMacroArgument(one)) continue;
    const std::vector<MacroOption> macros = macrosOf(one);
    const bool defines = one.role() == Role::kDefine;
    bool isSwitch = one.tool == invocation_.parsed.tool && one.carriers.empty() &&
                    macros.size() == one.values.size();
    for (const MacroOption& macro : macros) {
      const auto [entry, added] = macros_.try_emplace(macro.name);
      std::optional<MacroOption>& known = entry->second;
      if (added && defines) known = macro;
      // A repeat that differs gives a warning, or depends on the compiler's order.
      const bool isAsBefore = defines ? known && known->parameters == macro.parameters &&
                                            known->value() == macro.value()
                                      : !known && !macro.body && macro.parameters.empty();
      isSwitch = isSwitch && isAsBefore && isInert(macro);
    }
    if (isSwitch) continue;
    for (std::string& name : macroNamesOf(one)) kept.insert(std::move(name));
    for (const MacroOption& macro : macros) kept.insert(macro.name);
  }
  keepAsOptions([&](const std::string& name) { return kept.contains(name); });
}

void GivenSwitches::keepAsOptions(const std::function<bool(const std::string&)>& isKept) {
  std::erase_if(macros_, [&](const auto& entry) { return isKept(entry.first); });
  // One of nvcc's arguments may have several, which then go together.
  for (size_t before = 0; before != macros_.size();) {
    before = macros_.size();
    for (const Argument& one : invocation_.parsed.arguments) {
      if (one.values.size() < 2 || !isMacroArgument(one) || covers(one)) continue;
      for (const std::string& name : macroNamesOf(one)) macros_.erase(name);
    }
  }
}

// The header compiles after such a -D whatever its other switches are.
bool GivenSwitches::agreesWithHeader(const MacroOption& macro, const ConfigText& config) const {
  const std::string body = macro.value();
  if (macro.name.starts_with("KFLAGS_DEFINES_") || macro.name.starts_with("KFLAGS_EARLY_"))
    return headerText_.find(strf("{} == {})", macro.name, body),
                            headerText_.rfind(kHeaderOpening)) != std::string::npos;
  const auto own = config.symbols.find(macro.name);
  return own != config.symbols.end() &&
         contains(own->second.macros, macro.parameters + (body.empty() ? "" : " ") + body);
}

void GivenSwitches::findHeader() {
  const std::vector<Argument>& arguments = invocation_.parsed.arguments;
  const auto isForced = [](const Argument& one) { return one.role() == Role::kForcedHeader; };
  const auto first = std::ranges::find_if(arguments, isForced);
  if (first == arguments.end() || first->values.size() != 1) return;
  const std::string path(withoutLeadingDots(slashedPath(first->values[0])));
  // cl.exe does not start from the current folder.
  const bool hasMsvc = invocation_.profile.host == &msvcDriver();
  if (!path.ends_with("_config.h") || (hasMsvc && !isAbsolute(path))) return;
  headerText_ = tryReadFile(path).value_or("");
  std::optional<ConfigText> config = readConfigHeader(headerText_);

  const std::vector<WordId> words = std::ranges::any_of(arguments, isMacroArgument)
                                        ? scanText(headerText_, Owner::kToolchain).words
                                        : std::vector<WordId>();
  const auto isNamed = [&](const std::string& name) { return contains(words, hash64(name)); };
  Strings steering;  // Such as KFLAGS_NO_GUARD.
  bool isSure = config && !has(headerText_, "__DATE") && !has(headerText_, "__TIME");
  for (const Argument& one : arguments) {
    const bool isCarried = one.tool != invocation_.parsed.tool || !one.carriers.empty();
    isSure = isSure && one.role() != Role::kForcedMacros && !(isForced(one) && isCarried);
    for (const MacroOption& macro : macrosOf(one)) {
      if (!isSure || one.role() == Role::kUndefine || !isNamed(macro.name) ||
          agreesWithHeader(macro, *config)) {
        continue;
      }
      isSure = !config->symbols.contains(macro.name) &&
               !macro.name.starts_with("KFLAGS_DEFINES_") &&
               !macro.name.starts_with("KFLAGS_EARLY_");
      steering.push_back(macro.name);
    }
  }
  // Otherwise it is a header like any other.
  if (!isSure) return headerText_.clear();
  keepAsOptions([&](const std::string& name) { return contains(steering, name); });
  config_ = std::move(*config);
  header_ = &*first;
  headerPath_ = path;
  const std::string folder(parentOf(path));
  const auto isPlain = [](char c) { return isWordChar(c) || has("/.+-", {&c, 1}); };
  isFolderFree_ = !hasMsvc && isAbsolute(folder) && std::ranges::all_of(folder, isPlain) &&
                  findEffect(arguments, kRecordsFolder | kRecordsLines) == nullptr &&
                  holdsOnlyGeneratedFiles(folder);
}

bool GivenSwitches::covers(const Argument& argument) const {
  if (isMacroArgument(argument)) {
    return std::ranges::all_of(macroNamesOf(argument),
                               [&](const std::string& name) { return macros_.contains(name); });
  }
  return &argument == header_ || (isFolderFree_ && argument.role() == Role::kIncludeFolder &&
                                  argument.value == parentOf(headerPath_));
}

bool GivenSwitches::yieldTo(const CompileCommand& command) {
  Strings hidden;
  for (const Argument& one : command.hiddenArguments) extend(hidden, macroNamesOf(one));
  const bool hasOwnUse =
      findEffect(command.hiddenArguments, kKeepsUnused | kJudgesMacros | kChangesLexing) != nullptr;
  const bool readsFileFirst = std::ranges::any_of(command.hiddenArguments, [](const Argument& one) {
    return one.role() == Role::kForcedHeader || one.role() == Role::kForcedMacros;
  });
  const size_t before = macros_.size();
  keepAsOptions([&](const std::string& name) {
    return hasOwnUse || contains(hidden, name) || isPredefined(name, command);
  });
  const auto isOfHeader = [&](const std::string& name) { return config_.symbols.contains(name); };
  if (header_ == nullptr ||
      !(hasOwnUse || readsFileFirst || std::ranges::any_of(hidden, isOfHeader))) {
    return macros_.size() != before;
  }
  header_ = nullptr;
  headerPath_ = headerText_ = "";
  config_ = {};
  isFolderFree_ = false;
  return true;
}

bool GivenSwitches::hasGuard(const CompileCommand& command) const {
  const auto turnsItOff = [&](const std::string& macro) {
    const std::string name = macro.substr(0, macro.find('='));
    return (name == "KFLAGS_NO_GUARD" || name.starts_with("KFLAGS_SHARED_OBJECT_") ||
            name.starts_with("KFLAGS_ANCHOR_")) &&
           has(config_.frame, strf("defined({})", name));
  };
  return command.product == Product::kObject &&
         std::ranges::none_of(command.facts.macros, turnsItOff);
}

GuardValues GivenSwitches::guard(const CompileCommand& command) const {
  return hasGuard(command) && canSetGuard(command) ? config_.guard : GuardValues();
}

SwitchSet GivenSwitches::switchSet(const CompileCommand& command) const {
  std::map<std::string, NamedSymbol, std::less<>> named = config_.symbols;
  std::string frame = encode(config_.frame, isFolderFree_ ? "" : headerPath_);
  for (const auto& [name, own] : named) {
    if (name.starts_with('_') || (isLower(name[0]) && !own.macros.empty()))
      encodeTo(frame, isPredefined(name, command) ? own.symbol.definition : "");
  }
  if (hasGuard(command) && !canSetGuard(command)) {
    uint64_t values = 0;
    for (const auto& [symbol, value] : config_.guard) values += hashPair(hash64(symbol), value);
    encodeTo(frame, values);
  }

  std::vector<MacroDefinition> early;
  for (const auto& [name, macro] : macros_) {
    if (!macro) continue;
    const std::string body = macro->value();
    early.push_back({name + macro->parameters, body});
    const auto [entry, added] = named.try_emplace(name);
    Symbol& symbol = entry->second.symbol;
    if (added) symbol = {name, "", "", name, body};
    symbol.definition += encode(macro->parameters, body);
    if (added && !std::ranges::all_of(body, isDigit))
      entry->second.expansions.emplace_back(macro->parameters, body);
  }
  std::vector<Symbol> symbols;
  std::vector<Expansion> expansions;
  for (auto& [name, one] : named) {
    for (auto& [parameters, body] : one.expansions)
      expansions.push_back({static_cast<uint32_t>(symbols.size()), parameters, body});
    symbols.push_back(std::move(one.symbol));
  }
  return {SymbolTable(std::move(symbols), expansions),
          header_ != nullptr ? std::string(parentOf(headerPath_)) : kNoFolder,
          std::string(fileName(headerPath_)),
          headerText_,
          hashOf(frame),
          early,
          early};
}

}  // namespace kflags
