#include "kflags/scan/live_parts.h"

namespace kflags {

std::optional<bool> truthOf(const SourceFile::Directive& directive, const MacroFacts& facts) {
  return directive.condition ? evaluate(*directive.condition, facts, SourceLanguage::kCxx).truth
                             : std::nullopt;
}

LiveParts::LiveParts(const SourceFile& file, const MacroFacts& facts) : stretches{true} {
  struct Open {
    bool isReached;  // The #if itself may be compiled.
    bool goesOn;     // Its next branch may be tried.
  };
  std::vector<Open> open;
  bool isLive = true;
  for (const SourceFile::Directive& directive : file.directives) {
    if (directive.opens()) open.push_back({isLive, isLive});
    const bool branches = !open.empty() && (directive.tests() || directive.name == "else");
    directives.push_back(branches ? open.back().goesOn : isLive);
    if (branches) {
      const std::optional<bool> truth =
          open.back().goesOn && directive.tests() ? truthOf(directive, facts) : std::optional(true);
      isLive = open.back().goesOn && truth != false;
      open.back().goesOn = open.back().goesOn && truth != true;
    } else if (directive.name == "endif" && !open.empty()) {
      isLive = open.back().isReached;
      open.pop_back();
    }
    stretches.push_back(isLive);
  }
}

std::vector<std::pair<const SourceFile::Directive*, bool>> testsBefore(const SourceFile& file,
                                                                       size_t directive) {
  std::vector<std::pair<const SourceFile::Directive*, bool>> tests;
  std::vector<size_t> starts;
  for (size_t i = 0; i < directive; ++i) {
    const SourceFile::Directive& one = file.directives[i];
    if (one.opens()) starts.push_back(tests.size());
    if (starts.empty()) continue;
    if (one.name.starts_with("el")) tests.back().second = false;
    if (one.tests()) tests.emplace_back(&one, true);
    if (one.name != "endif") continue;
    tests.resize(starts.back());
    starts.pop_back();
  }
  return tests;
}

size_t endOfTest(const SourceFile& file, size_t directive) {
  for (int depth = 1; ++directive < file.directives.size();) {
    depth += file.directives[directive].opens()           ? 1
             : file.directives[directive].name == "endif" ? -1
                                                          : 0;
    if (depth == 0) break;
  }
  return directive;
}

}  // namespace kflags
