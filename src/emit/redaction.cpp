#include "kflags/emit/redaction.h"

#include "kflags/support/hash.h"

namespace kflags {
namespace {

bool isSeparator(char c) { return c == '/' || c == '\\'; }

// In the form of any system, and anywhere in the text: /a, ~/a, C:\a, \\host, -I/a, X=/a.
bool holdsAbsolutePath(std::string_view text) {
  size_t start = 0;  // Of the word that the scan is in.
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    if (has(" \t\n=,:;\"'([{<>|@", text.substr(i, 1))) start = i + 1;
    if (!isSeparator(text[i])) continue;
    const std::string_view before = text.substr(start, i - start);
    const bool startsName = isWordChar(text[i + 1]) || text[i + 1] == '.' ||
                            static_cast<unsigned char>(text[i + 1]) >= 0x80;
    const bool followsDrive = i >= 2 && text[i - 1] == ':' && (i == 2 || !isWordChar(text[i - 3]));
    const bool isRoot = text[i] == '/'
                            ? before.empty() || before == "~" || before[0] == '-' || before == "//"
                            : followsDrive || before == "\\";
    if (isRoot && startsName) return true;
  }
  return false;
}

bool leavesProject(std::string_view path) {
  const std::string slashed = replaceAll(path, "\\", "/");
  return slashed.starts_with('/') || slashed.starts_with('~') || has(slashed, ":/") ||
         contains(split(slashed, '/'), "..");
}

// Only the compiler knows which arguments are paths, so any with a separator counts. One of
// cl.exe's, such as /W4, does not.
bool mayHoldPath(std::string_view argument) {
  const bool isClOption =
      argument.size() > 1 && argument[0] == '/' && argument[1] >= 'A' && argument[1] <= 'Z';
  return std::ranges::any_of(argument.substr(isClOption ? 1 : 0), isSeparator);
}

// An architecture has lost its reference by now, but the place where it is written still has it.
bool comesFromVariable(const OptionItem& item) {
  const Location& where = item.where;
  return item.isLiteral || has(item.text, "${") ||
         (where.document != nullptr &&
          has(std::string_view(where.document->text()).substr(where.offset, where.length), "${"));
}

}  // namespace

std::string hashedText(std::string_view text) { return strf("<hash {}>", hashOf(text).hex(16)); }

SwitchHashes::SwitchHashes(std::string_view name, std::string_view text, const Strings& macroLines,
                           const Strings& choices)
    : value(hashedText(joined(name, '=', text))),
      macros(hashedText(joined(name, " macros\n", join(macroLines, "\n")))),
      values(hashedText(joined(name, " values\n", join(choices, "\n")))) {}

Redactor::Redactor(const Variant& variant, StampDetail detail)
    : variant_(variant), isOn_(detail == StampDetail::kRedacted) {
  if (!isOn_) return;
  const auto isHidden = [&](size_t index) { return hidesValue(variant.settings[index]); };
  forEachOptionEdit(*variant.manifest, [&](const OptionEdit& edit) {
    if (edit.expression && std::ranges::any_of(edit.expression->reads, isHidden))
      hiddenExpressions_.push_back(edit.expression->where);
  });
}

bool Redactor::hidesValue(const Setting& setting) const {
  const Value& value = setting.value;
  return isOn_ && (setting.isSecret || (value.holdsText() && holdsAbsolutePath(value.text())));
}

bool Redactor::hidesExpression(const Setting& setting) const {
  const Expression* expression = setting.origin.expression;
  if (!isOn_ || expression == nullptr) return false;
  const auto isHidden = [&](size_t index) { return hidesValue(variant_.settings[index]); };
  return hidesValue(setting) || holdsAbsolutePath(expression->text) ||
         std::ranges::any_of(expression->reads, isHidden);
}

bool Redactor::hides(Option option, const OptionItem& item) const {
  if (!isOn_) return false;
  if (comesFromVariable(item) || contains(hiddenExpressions_, item.where)) return true;
  const bool isFolder = option == Option::kIncludeDirs || option == Option::kLibDirs;
  return isFolder ? leavesProject(item.text) : mayHoldPath(item.text);
}

std::string Redactor::path(std::string_view path) const {
  return isOn_ && leavesProject(path) ? hashedText(path) : std::string(path);
}

Strings Redactor::words(const Options& options, const Speller& spell) const {
  Strings all = spell(options);
  if (!isOn_) return all;
  Options shown = options;
  size_t hidden = 0;
  for (const OptionSpec& spec : optionTable()) {
    hidden +=
        std::erase_if(shown[spec.id], [&](const OptionItem& item) { return hides(spec.id, item); });
  }
  if (hidden == 0) return all;
  // A compiler may join or respell arguments, so a word is shown only if it is there without the
  // hidden items too.
  Strings harmless;
  Problems().attempt([&] { harmless = spell(shown); });
  for (std::string& word : all) {
    if (!contains(harmless, word)) word = hashedText(word);
  }
  return all;
}

}  // namespace kflags
