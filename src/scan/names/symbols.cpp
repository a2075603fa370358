#include "kflags/scan/symbols.h"

#include <numeric>

namespace kflags {

Digest meaningOf(const std::vector<Symbol>& symbols) {
  // Sorted, as the order of the switches in the manifest means nothing.
  Strings meanings;
  for (const Symbol& symbol : symbols) {
    meanings.push_back(encode(symbol.name, symbol.definition, symbol.declaration));
  }
  std::sort(meanings.begin(), meanings.end());
  return digestOf(meanings);
}

SymbolTable::SymbolTable(std::vector<Symbol> symbols, const std::vector<Expansion>& expansions,
                         std::vector<FixedMacro> fixed)
    : symbols_(std::move(symbols)) {
  std::string key;
  for (uint32_t i = 0; i < symbols_.size(); ++i) {
    indices_.emplace(hash64(symbols_[i].name), i);
    encodeTo(key, symbols_[i].name);
  }
  for (const auto& [symbol, parameters, body] : expansions) {
    FileScan scan = scanDefinitions({strf("{}{}={}", symbols_[symbol].name, parameters, body)});
    SymbolIndices mentions = mentionedIn(scan);
    key += encode(symbol, mentions);
    for (const FileScan::MacroBody& macro : scan.macros) key += encode(macro.words, macro.pastes);
    expansions_.push_back({symbol, std::move(scan), std::move(mentions)});
  }
  for (FixedMacro& macro : fixed) {
    const WordId name = hash64(macro.name);
    fixed_.emplace(name, std::move(macro));
  }
  namesKey_ = hashOf(key);
}

SymbolIndices SymbolTable::all() const {
  SymbolIndices indices(symbols_.size());
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

SymbolIndices SymbolTable::mentionedIn(const FileScan& scan) const {
  SymbolIndices mentions;
  for (const WordId word : scan.words) {
    if (const auto found = indices_.find(word); found != indices_.end())
      mentions.push_back(found->second);
  }
  std::sort(mentions.begin(), mentions.end());
  return mentions;
}

std::vector<Symbol> SymbolTable::select(const SymbolIndices& indices) const {
  std::vector<Symbol> chosen;
  chosen.reserve(indices.size());
  for (const uint32_t index : indices) chosen.push_back(symbols_[index]);
  return chosen;
}

const FixedMacro* SymbolTable::fixedMacro(WordId name) const {
  const auto found = fixed_.find(name);
  return found != fixed_.end() ? &found->second : nullptr;
}

}  // namespace kflags
