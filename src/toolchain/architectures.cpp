// Parses GPU architectures, as CMake, PyTorch, nvcc and hipcc spell them.
#include <map>

#include "kflags/toolchain/options.h"

namespace kflags {
namespace {

// PyTorch writes "8.6" for machine code alone, and "8.6+PTX" for both.
std::string fromDotted(std::string_view word) {
  const bool hasPtx = word.ends_with("+PTX");
  if (hasPtx) word.remove_suffix(4);
  const size_t dot = word.find('.');
  if (dot == std::string_view::npos) return std::string(word);
  const std::string_view minor = word.substr(dot + 1);
  if (minor.empty() || (minor.size() > 1 && isDigit(minor[1]))) return {};
  return strf("{}{}{}", word.substr(0, dot), minor, hasPtx ? "" : "-real");
}

// Expands a generation's name, such as "Ampere"; any other word stays. The table has only the names
// that mean the same in all releases of PyTorch.
std::string_view numbersOf(std::string_view word) {
  static const std::map<std::string_view, std::string_view> kGenerations = {
      {"Pascal", "6.0 6.1+PTX"}, {"Volta", "7.0+PTX"}, {"Turing", "7.5+PTX"},
      {"Ampere", "8.0 8.6+PTX"}, {"Ada", "8.9+PTX"},   {"Hopper", "9.0+PTX"}};
  const auto found = kGenerations.find(word);
  return found != kGenerations.end() ? found->second : word;
}

// A processor, and after colons its features, each with a sign.
bool isHipArch(std::string_view word) {
  const std::vector<std::string_view> parts = split(word, ':');
  const auto isPlain = [](std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return isWordChar(c) || c == '-'; });
  };
  const auto isFeature = [&](std::string_view part) {
    return part.size() > 1 && has("+-", part.substr(part.size() - 1)) &&
           isPlain(part.substr(0, part.size() - 1));
  };
  return word == "native" || word == "amdgcnspirv" ||
         (word.size() > 4 && word.starts_with("gfx") && isDigit(word[3]) && isPlain(parts[0]) &&
          std::all_of(parts.begin() + 1, parts.end(), isFeature));
}

Strings wordsOfList(const std::string& text) {
  const std::string spaced = replaceAll(replaceAll(text, ";", " "), ",", " ");
  Strings words;
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty() && word != "OFF") words.emplace_back(word);
  }
  return words;
}

}  // namespace

std::optional<Arch> Arch::parse(std::string_view text) {
  Arch arch;
  if (text == "native" || text == "all" || text == "all-major") return arch;
  if (text.starts_with("sm_")) {
    text.remove_prefix(3);
  } else if (text.starts_with("compute_")) {
    text.remove_prefix(8);
    arch.machineCode = false;
  } else if (text.ends_with("-real")) {
    text.remove_suffix(5);
    arch.ptx = false;
  } else if (text.ends_with("-virtual")) {
    text.remove_suffix(8);
    arch.machineCode = false;
  }
  arch.number = text;
  if (text.ends_with('a') || text.ends_with('f')) text.remove_suffix(1);
  const bool valid = (text.size() == 2 || text.size() == 3) && text[0] != '0' &&
                     std::all_of(text.begin(), text.end(), isDigit);
  return valid ? std::optional(arch) : std::nullopt;
}

Arch Arch::of(const OptionItem& item, const Site& site) {
  const std::optional<Arch> arch = parse(item.text);
  if (!arch && site.environment) list({site.text(item), item.where});
  return arch.value_or(Arch{});
}

std::vector<OptionItem> Arch::list(const OptionItem& item) {
  std::vector<OptionItem> items;
  for (const std::string& written : wordsOfList(item.text)) {
    for (const std::string_view word : split(numbersOf(written), ' ')) {
      if (parse(items.emplace_back(OptionItem{fromDotted(word), item.where}).text)) continue;
      throw Error(
          item.where, strf("arch cannot be {}", written),
          isHipArch(written)
              ? "AMD's architectures go in hip_arch"
              : "expected a form like 90, 90a, 80-real, 90-virtual, sm_90, 8.6+PTX, native or "
                "all-major");
    }
  }
  return items;
}

std::vector<OptionItem> hipArchList(const OptionItem& item) {
  std::vector<OptionItem> items;
  for (const std::string& word : wordsOfList(item.text)) {
    if (!isHipArch(word)) {
      throw Error(item.where, strf("hip_arch cannot be {}", word),
                  "expected a form like gfx90a, gfx942:xnack- or native");
    }
    items.push_back({word, item.where});
  }
  return items;
}

Strings hipArchitectures(const Options& options, const Site& site) {
  Strings names;
  for (const OptionItem& item : options[Option::kHipArch]) {
    for (const OptionItem& one :
         site.environment ? hipArchList({site.text(item), item.where}) : std::vector{item})
      addOnce(names, one.text);
  }
  return names;
}

}  // namespace kflags
