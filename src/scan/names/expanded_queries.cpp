#include "kflags/scan/expanded_queries.h"

#include <set>

namespace kflags {
namespace {

using MacrosByName = std::unordered_map<WordId, std::vector<const FileScan::MacroBody*>>;

// Adds each text that replacing one macro in the operand gives. False if those are not known.
bool addReplacements(std::string_view operand, const MacrosByName& macros, Strings& results) {
  for (const char* at = operand.begin(); at != operand.end();) {
    const char* end = std::find_if_not(at, operand.end(), isWordChar);
    const auto found = end != at ? macros.find(hash64({at, end})) : macros.end();
    for (size_t i = 0; found != macros.end() && i < found->second.size(); ++i) {
      const std::string& body = found->second[i]->nameInBody;
      if (!isIdentifier(body) && (body.empty() || !isIdentifier(operand))) return false;
      results.push_back(joined(std::string_view(operand.begin(), at), body,
                               std::string_view(end, operand.end())));
    }
    at = end == at ? at + 1 : end;
  }
  return true;
}

}  // namespace

bool mayBeRespelled(std::string_view name) {
  std::vector<WordId> words;
  std::vector<WordId> predefined;
  addWordsIn(name, words);
  addWordsIn("linux unix i386 __VA_ARGS__", predefined);
  return name.find_first_of(" #(>") != std::string_view::npos ||
         std::ranges::find_first_of(words, predefined) != words.end();
}

std::optional<std::vector<Include>> expandQueries(const std::vector<const FileScan*>& scans,
                                                  const SymbolTable& table) {
  constexpr size_t kMostOperands = 500;
  Strings pending;
  for (const FileScan* scan : scans) extend(pending, scan->expandedQueries);
  std::vector<Include> queries;
  if (pending.empty()) return queries;
  const std::set<std::string> written(pending.begin(), pending.end());

  // No operand has a parenthesis, so a macro with parameters stays. A switch may have any value.
  static const FileScan::MacroBody kSwitch{};
  MacrosByName macros;
  for (const Symbol& symbol : table.symbols()) macros[hash64(symbol.name)].push_back(&kSwitch);
  for (const FileScan* scan : scans) {
    for (const FileScan::MacroBody& macro : scan->macros) {
      if (!macro.takesArguments) macros[macro.name].push_back(&macro);
    }
  }
  for (std::set<std::string> seen; !pending.empty();) {
    const std::string operand = std::move(pending.back());
    pending.pop_back();
    if (!seen.insert(operand).second) continue;
    const bool isWord = isIdentifier(operand);
    const bool isQuoted = operand.starts_with('"');
    const std::string name = isWord ? operand : operand.substr(1, operand.size() - 2);
    // A macro of the compiler, such as __FILE__, is in no scan.
    const bool isUnknown = isWord ? name.starts_with("__") : !isQuoted && mayBeRespelled(name);
    if (isUnknown || seen.size() > kMostOperands) return std::nullopt;
    if (!isQuoted && !addReplacements(operand, macros, pending)) return std::nullopt;
    if (!isWord && !written.contains(operand))
      queries.push_back({name, isQuoted, Include::Kind::kQuery});
  }
  return queries;
}

}  // namespace kflags
