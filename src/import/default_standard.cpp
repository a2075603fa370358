#include "default_standard.h"

#include "unit_compiler.h"

namespace kflags {
namespace {

struct StandardFacts {
  std::string_view name;
  std::string_view cplusplus;  // Its value of __cplusplus. A draft has a lower one.
};

constexpr StandardFacts kCxxStandards[] = {{"98", "199711"}, {"03", "199711"}, {"11", "201103"},
                                           {"14", "201402"}, {"17", "201703"}, {"20", "202002"},
                                           {"23", "202302"}};
constexpr StandardFacts kDraftStandard = {"26", "202400"};

std::string_view standardWith(std::string_view cplusplus) {
  for (const auto& [name, last] : kCxxStandards) {
    if (cplusplus.substr(0, last.size()) <= last) return name;
  }
  return kDraftStandard.name;
}

}  // namespace

std::string cplusplusOf(std::string_view standard) {
  const auto* found = std::ranges::find(kCxxStandards, standard, &StandardFacts::name);
  return std::string((found != std::end(kCxxStandards) ? *found : kDraftStandard).cplusplus);
}

std::optional<std::string> defaultStandardOf(const DatabaseUnit& unit) {
  constexpr std::string_view kMark = "kflags_standard ";
  const std::string source = unit.isCuda() && unit.backend == Backend::kNvcc ? "a.cu" : "a.cpp";
  const std::string output =
      preprocessedBy(unit, {}, source, strf("{}__cplusplus __STRICT_ANSI__\n", kMark)).value_or("");
  const size_t start = output.rfind(kMark);
  if (start == std::string::npos) return std::nullopt;
  // A line marker may come between the words.
  Strings words;
  for (const std::string_view line : split(std::string_view(output).substr(start), '\n')) {
    if (!line.starts_with('#')) extend(words, wordsIn(line));
  }
  if (words.size() != 3 || !isDigit(words[1][0])) return std::nullopt;
  const std::string_view name = standardWith(words[1]);
  // A manifest's "std" lacks these two, so init passes the name to -std=, which takes no bare
  // number.
  const bool isPlain = words[2] == "1" && !isOneOf(name, "98 26");
  return strf("{}{}", isPlain ? "" : "gnu++", name);
}

}  // namespace kflags
