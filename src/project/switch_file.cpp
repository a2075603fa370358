// A switch file is a line with its version, a line with the hashes of the header and of the record,
// and the record.
#include "kflags/project/switch_file.h"

#include <unordered_set>

#include "kflags/support/files.h"

namespace kflags {
namespace {

// Raise the version whenever the record's fields, or the way in which they are encoded, change.
constexpr std::string_view kVersionLine = "kflags switches 5";

std::string hashLine(std::string_view headerText, std::string_view record) {
  return joined(hashOf(headerText).hex(), ' ', nameHash(record).hex());
}

}  // namespace

bool SwitchFile::clashesWith(const std::string& macro) const {
  constexpr std::array kPrefixes = {"KFLAGS_VALUE", "KFLAGS_BODY_", "KFLAGS_DEFINES_",
                                    "KFLAGS_EARLY_"};
  // The header shows other lines to a run-time compiler than the switch file describes.
  return has(joined(kIsNvrtc, kIsOpencl), strf("({})", macro)) ||
         std::ranges::any_of(kPrefixes,
                             [&](const char* start) { return macro.starts_with(start); }) ||
         std::ranges::any_of(symbols, [&](const Symbol& one) { return one.name == macro; });
}

SymbolTable SwitchFile::tableWith(const std::vector<MacroDefinition>& macros) const {
  std::vector<Symbol> all = symbols;
  std::vector<Expansion> expansions;
  for (const Body& body : bodies) expansions.push_back({body.symbol, body.parameters, body.text});
  std::unordered_map<std::string_view, size_t> indices;
  for (size_t i = 0; i < symbols.size(); ++i) indices.emplace(symbols[i].name, i);
  for (const auto& [head, body] : macros) {
    const std::string name = head.substr(0, head.find('('));
    const std::string parameters = head.substr(name.size());
    if (const auto own = indices.find(name); own != indices.end()) {
      all[own->second].definition += encode(parameters, body);
      continue;
    }
    if (!std::ranges::all_of(body, isDigit))
      expansions.push_back({static_cast<uint32_t>(all.size()), parameters, body});
    all.push_back({name, encode(parameters, body), "", name, body});
  }
  std::vector<FixedMacro> fixedMacros;
  fixedMacros.reserve(fixed.size());
  for (const Fixed& one : fixed) {
    fixedMacros.push_back({one.name, one.parameters,
                           one.isDefined ? std::optional(one.body) : std::nullopt, one.kind,
                           one.mayBeRaised, one.owner});
  }
  SymbolTable table(std::move(all), expansions, std::move(fixedMacros));
  table.runTime = runTime;
  return table;
}

void SwitchFile::addRulesOf(const SwitchFile& other) {
  extend(fixed, other.fixed);
  extend(runTime.all, other.runTime.all);
  // The cache knows a fixed macro only through a symbol, so one stands for all of these.
  fixedTextHash = digestOf(fixedTextHash, other.fixed);
  symbols.push_back(
      {"KFLAGS_FURTHER_HEADER", fixedTextHash.hex(), "", "another config header", ""});
}

std::vector<MacroDefinition> SwitchFile::definitions() const {
  std::vector<MacroDefinition> macros;
  for (const std::string& text : acceptedMacros)
    macros.push_back({text.substr(0, text.find('=')), text.substr(text.find('=') + 1)});
  // The checksums among those options make the header accept the other macros too.
  const std::unordered_set<std::string_view> listed(acceptedMacros.begin(), acceptedMacros.end());
  for (const Fixed& one : fixed) {
    if (one.isDefined && !listed.contains(joined(one.name, one.parameters, '=', one.body)))
      macros.push_back({one.name + one.parameters, one.body});
  }
  return macros;
}

std::string switchFileFor(std::string_view header) {
  header.remove_suffix(extensionOf(header).size());
  return joined(header, ".switches");
}

std::string encodeSwitchFile(const SwitchFile& file, std::string_view headerText) {
  std::string bytes = encode(file);
  bytes.insert(0, joined(kVersionLine, '\n', hashLine(headerText, bytes), '\n'));
  return bytes;
}

std::optional<SwitchFile> decodeSwitchFile(std::string_view bytes, std::string_view headerText) {
  if (takeLine(bytes) != kVersionLine) return std::nullopt;
  const std::string_view hashes = takeLine(bytes);
  if (hashes != hashLine(headerText, bytes)) return std::nullopt;
  std::optional<SwitchFile> file = decode<SwitchFile>(bytes);
  const auto isOutside = [&](const SwitchFile::Body& body) {
    return body.symbol >= file->symbols.size();
  };
  if (file && std::ranges::any_of(file->bodies, isOutside)) return std::nullopt;
  return file;
}

}  // namespace kflags
