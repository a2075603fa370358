#include <unordered_map>

#include "kflags/scan/precompilable.h"
#include "kflags/support/files.h"
#include "marked_lines.h"
#include "precompiled/lost_state.h"

namespace kflags {
namespace {

// Each macro's #define, by its name. It is empty after an #undef.
using MacroLines = std::unordered_map<std::string_view, std::string_view>;

// False for a line that is neither a #define nor an #undef.
bool applyDirective(std::string_view line, MacroLines& macros) {
  const bool defines = line.starts_with("#define ");
  if (!defines && !line.starts_with("#undef ")) return false;
  const std::string_view rest = line.substr(line.find(' ') + 1);
  macros[rest.substr(0, rest.find_first_of(" ("))] = defines ? line : std::string_view();
  return true;
}

}  // namespace

SplitListing::SplitListing(std::string_view text, const std::string& mainFile, uint32_t lastLine) {
  std::unordered_map<std::string, size_t> indices;
  std::vector<Line>* part = &before_;
  size_t file = 0;
  MarkedLines at(text, Encoding::kUtf8);
  const auto checkForSplit = [&](int number) {
    if (file == 0 && number > static_cast<int>(lastLine)) part = &after_;
  };
  at.onMarker = [&] {
    checkForSplit(at.number);  // The line of an #include, if the marker enters a header.
    if (at.file == withoutLeadingDots(mainFile)) {
      file = 0;
      return;
    }
    const auto [entry, isNew] = indices.try_emplace(at.spelling, files_.size());
    file = entry->second;
    if (!isNew) return;
    files_.push_back(at.spelling);
    part->push_back({"", file, 0, at.isSystemHeader});
  };
  while (at.advance()) {
    checkForSplit(at.number);
    part->push_back({at.line, file, file == 0 ? 0 : at.number, at.isSystemHeader});
  }
}

size_t SplitListing::codeBytes() const {
  size_t bytes = 0;
  for (const Line& line : before_) bytes += line.text.starts_with('#') ? 0 : line.text.size();
  return bytes;
}

bool SplitListing::startsLike(const SplitListing& other) const {
  return std::ranges::equal(before_, other.before_, [&](const Line& a, const Line& b) {
    return a.text == b.text && a.number == b.number && a.isSystemHeader == b.isSystemHeader &&
           withoutLeadingDots(files_[a.file]) == withoutLeadingDots(other.files_[b.file]);
  });
}

bool SplitListing::spellsHeadersLike(const SplitListing& other) const {
  return std::ranges::equal(before_, other.before_, [&](const Line& a, const Line& b) {
    return !a.text.empty() || files_[a.file] == other.files_[b.file];
  });
}

bool SplitListing::endsWithoutEffect() const {
  MacroLines atSplit;
  for (const Line& line : before_) applyDirective(line.text, atSplit);
  MacroLines atEnd = atSplit;
  const auto isHarmless = [&](const Line& line) {
    return line.text.empty() || applyDirective(line.text, atEnd);
  };
  if (!std::ranges::all_of(after_, isHarmless)) return false;
  for (MacroLines* macros : {&atSplit, &atEnd})
    std::erase_if(*macros, [](const auto& macro) { return macro.second.empty(); });
  return atEnd == atSplit;
}

Strings SplitListing::removedMacros() const {
  MacroLines macros;
  for (const Line& line : before_) applyDirective(line.text, macros);
  Strings names;
  for (const auto& [name, definition] : macros) {
    if (definition.empty()) names.emplace_back(name);
  }
  return names;
}

std::string SplitListing::lostState(PrivateFields privateFields) const {
  LostStateSearch search(privateFields);
  for (const Line& line : before_) {
    const std::string found = search.read(line.text, line.isSystemHeader);
    if (!found.empty()) return strf("{}:{} has {}", files_[line.file], line.number, found);
  }
  return search.unclosedPragma();
}

}  // namespace kflags
