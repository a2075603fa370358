#include "option_lookup.h"

#include <unordered_map>

namespace kflags {
namespace {

using OptionIndex = std::unordered_multimap<std::string_view, const OptionFacts*>;

template <OptionRows (*rows)()>
const OptionIndex& indexOf() {
  static const OptionIndex kIndex = [] {
    OptionIndex index;
    for (const OptionFacts& row : rows()) {
      for (const std::string_view name : split(row.names, ' ')) index.emplace(name, &row);
    }
    return index;
  }();
  return kIndex;
}

bool fits(Arity arity, std::string_view rest) {
  if (arity == Arity::kNone) return rest.empty();
  return arity != Arity::kNext || rest.empty() || rest[0] == '=';
}

bool isTrueFor(const OptionFacts& row, Family family) {
  return row.family == family || row.family == Family::kGccAndClang ||
         family == Family::kGccAndClang;
}

OptionMatch longestMatch(const OptionIndex& index, std::string_view word, Family family) {
  constexpr size_t kLongestName = 64;
  const auto rank = [](const OptionFacts* row) { return std::pair(row->arity, row->family); };
  for (size_t size = std::min(word.size(), kLongestName); size > 0; --size) {
    const OptionFacts* best = nullptr;
    for (auto [row, end] = index.equal_range(word.substr(0, size)); row != end; ++row) {
      const OptionFacts* facts = row->second;
      if (!isTrueFor(*facts, family) || !fits(facts->arity, word.substr(size))) continue;
      if (best == nullptr || rank(facts) < rank(best)) best = facts;
    }
    if (best != nullptr) return {best, size};
  }
  return {};
}

}  // namespace

OptionRows optionRows(Tool tool) {
  constexpr std::array kTables = {
      nvccOptions,         gccOptions,       msvcOptions,   nvrtcOptions,      openclOptions,
      preprocessorOptions, assemblerOptions, linkerOptions, msvcLinkerOptions, deviceToolOptions};
  return kTables[static_cast<size_t>(tool)]();
}

OptionMatch lookUpOption(Tool tool, std::string_view word, Family family) {
  constexpr std::array kIndices = {indexOf<nvccOptions>,       indexOf<gccOptions>,
                                   indexOf<msvcOptions>,       indexOf<nvrtcOptions>,
                                   indexOf<openclOptions>,     indexOf<preprocessorOptions>,
                                   indexOf<assemblerOptions>,  indexOf<linkerOptions>,
                                   indexOf<msvcLinkerOptions>, indexOf<deviceToolOptions>};
  const OptionIndex& index = kIndices[static_cast<size_t>(tool)]();
  const OptionMatch match = longestMatch(index, word, family);
  if (match.facts != nullptr || tool != Tool::kGcc) return match;
  // To turn a known feature off adds no input and no output.
  static constexpr OptionFacts kNegation{"-fno-"};
  const bool negates = word.starts_with(kNegation.names);
  const std::string feature =
      negates ? strf("-f{}", word.substr(kNegation.names.size())) : std::string(word);
  OptionMatch found = negates ? longestMatch(index, feature, family) : OptionMatch();
  if (found.facts == nullptr) found = longestMatch(indexOf<rareGccOptions>(), feature, family);
  return negates && found.facts != nullptr ? OptionMatch{&kNegation, word.size()} : found;
}

OptionMatch lookUpCarriedOption(std::string_view carrier, std::string_view word) {
  static constexpr OptionFacts kTuning{"-"};
  if (carrier == "-mllvm" && isLlvmTuningOption(word)) return {&kTuning, word.size()};
  if (carrier != "-Xclang") return {};
  // This option has the plugin's name joined to it, and its value in the next word.
  constexpr std::string_view kForPlugin = "-plugin-arg-";
  const bool isForPlugin = word.starts_with(kForPlugin);
  OptionMatch match =
      longestMatch(indexOf<frontEndOptions>(), isForPlugin ? kForPlugin : word, Family::kClang);
  if (isForPlugin) match.nameSize = word.size();
  return match;
}

}  // namespace kflags
