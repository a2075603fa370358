#include "config_reader.h"

#include <array>
#include <charconv>

#include "kflags/portable/landmarks.h"
#include "kflags/support/record.h"

namespace kflags {
namespace {

bool takePrefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

std::string_view leadingWord(std::string_view text) {
  return {text.begin(), std::find_if_not(text.begin(), text.end(), isWordChar)};
}

// With the lines that continue it.
std::string_view takeLogicalLine(std::string_view& text) {
  const char* const start = text.data();
  std::string_view last = takeLine(text);
  while (last.ends_with('\\') && !text.empty()) last = takeLine(text);
  return {start, last.data() + last.size()};
}

class ConfigReader {
 public:
  ConfigText read(std::string_view text) {
    while (!text.empty()) {
      const std::string_view line = takeLogicalLine(text);
      // With run-time switches the header starts anew, after a part for run-time compilers.
      if (line.starts_with(kHeaderOpening)) {
        for (auto& [name, named] : config_.symbols) named.macros.clear();
      }
      if (line == kChecksHeading) part_ = Part::kChecks;
      if (line == kTextHeading) part_ = Part::kText;
      if (line == kGuardHeading || (part_ == Part::kChecks && line.empty())) part_ = Part::kOther;
      if (!line.empty() && !followCondition(line) && !assign(line))
        append(config_.frame, conditions(), line, '\n');
    }
    return std::move(config_);
  }

 private:
  enum class Part { kOther, kChecks, kText };

  [[nodiscard]] std::string conditions() const { return join(conditions_, ""); }

  bool followCondition(std::string_view line) {
    if (line.starts_with("#if")) conditions_.emplace_back();
    if (conditions_.empty()) return false;
    if (line == "#endif") conditions_.pop_back();
    const bool tests = line.starts_with("#if") || line.starts_with("#el");
    if (tests) append(conditions_.back(), line, '\n');
    return tests || line == "#endif";
  }

  NamedSymbol& symbolNamed(std::string_view name) {
    const auto [entry, added] = config_.symbols.try_emplace(std::string(name));
    if (added) entry->second.symbol = {entry->first, "", "", entry->first, "undefined"};
    return entry->second;
  }

  // False if the line is the frame's.
  bool assign(std::string_view line) {
    if (part_ == Part::kChecks) return isCheck(line);
    if (line.starts_with("/* ") && line.find("*/") == line.size() - 2) {
      const std::string_view name = leadingWord(line.substr(3));
      if (line.substr(3 + name.size()) == kUndefinedEnding) symbolNamed(name);
      return true;
    }
    std::string_view rest = line;
    if (takePrefix(rest, "#define ")) return assignMacro(rest);
    if (part_ == Part::kText) return assignText(line);
    if (takePrefix(rest, "KFLAGS_GUARD(\"")) return assignGuard(rest);
    if (takePrefix(rest, "enum class ")) {
      enumName_ = leadingWord(rest);
      symbolNamed(enumName_).symbol.declaration += conditions() + std::string(line);
      return true;
    }
    if ((line.starts_with("KFLAGS_CONSTANT ") || line.starts_with(kValueNamespace)) &&
        has(line, " = "))
      return assignConstant(line);
    // Only a unit that reads a second header gets to this #error, and that names the macro.
    return line.starts_with("#undef KFLAGS_BODY_") ||
           (line.starts_with("#error ") && has(conditions(), "KFLAGS_VALUES_"));
  }

  // They fail only after a definition from outside, and whatever makes that names the macro.
  static bool isCheck(std::string_view line) {
    constexpr std::array kStarts = {"#error ", "#undef ", "#define KFLAGS_WANTED",
                                    "KFLAGS_COMPARE"};
    return line == kChecksHeading ||
           std::ranges::any_of(kStarts, [&](const char* start) { return line.starts_with(start); });
  }

  bool assignMacro(std::string_view text) {
    const std::string_view name = leadingWord(text);
    const std::string_view rest = text.substr(name.size());
    const size_t start = rest.starts_with('(') ? rest.find(')') + 1 : 0;
    const std::string body(trim(rest.substr(start)));
    const auto define = [&](NamedSymbol& named) {
      append(named.symbol.definition, conditions(), text, '\n');
      const bool isNumber = std::ranges::all_of(body, isDigit);
      if (!isNumber && !body.starts_with("0x") && part_ != Part::kText)
        named.expansions.emplace_back(rest.substr(0, start), body);
      if (named.macros.empty()) named.symbol.shown = body;
    };
    std::string_view inKflag = name;
    if (takePrefix(inKflag, "KFLAGS_VALUE_")) {
      define(symbolNamed(inKflag));
      define(symbolNamed(name));
      symbolNamed(name).symbol.owner = inKflag;
    } else if (name.starts_with("KFLAGS_BODY_") || name.starts_with("KFLAGS_VALUES_") ||
               part_ == Part::kText) {
      define(symbolNamed(name));
      if (part_ == Part::kText) assignText(text);
    } else if (name.starts_with("KFLAG")) {
      return false;
    } else {
      define(symbolNamed(name));
      symbolNamed(name).macros.emplace_back(rest);
    }
    return true;
  }

  bool assignText(std::string_view line) {
    for (const char* name : {"configText", "kflags_config_text"}) {
      Symbol& symbol = symbolNamed(name).symbol;
      symbol.declaration = digestOf(symbol.declaration, line).hex();
      symbol.owner = "the configuration's text";
      symbol.shown = symbol.declaration.substr(0, 6);
    }
    return true;
  }

  bool assignConstant(std::string_view line) {
    const size_t equals = line.find(" = ");
    const std::string_view head = line.substr(0, equals);
    Symbol& symbol = symbolNamed(leadingWord(head.substr(head.rfind(' ') + 1))).symbol;
    append(symbol.declaration, conditions(), line);
    if (!enumName_.empty() && has(head, strf(" {} ", enumName_)))
      symbol.declaration += symbolNamed(enumName_).symbol.declaration;
    symbol.shown = line.substr(equals + 3, line.rfind(';') - equals - 3);
    return line.ends_with(line.starts_with(kValueNamespace) ? "; }" : ";");
  }

  // Of `symbol", "value")`.
  bool assignGuard(std::string_view text) {
    const std::string name(leadingWord(text));
    text.remove_prefix(name.size());
    if (!takePrefix(text, "\", \"")) return false;
    std::from_chars(text.data(), text.data() + text.size(), config_.guard[name]);
    append(config_.frame, name, '\n');
    return true;
  }

  ConfigText config_;
  Part part_ = Part::kOther;
  Strings conditions_;
  std::string enumName_;  // The latest, which its constant follows.
};

}  // namespace

std::optional<ConfigText> readConfigHeader(std::string_view text) {
  if (!text.starts_with(kHeaderOpening) || has(text, "\r")) return std::nullopt;
  return ConfigReader().read(text);
}

}  // namespace kflags
