#include "twins/own_copies.h"

#include "kflags/support/elf.h"
#include "twins/object_symbols.h"

namespace kflags {
namespace {

// Which sections of an object lead to a renamed symbol.
class SectionGraph {
 public:
  explicit SectionGraph(std::string_view object) : elf_(object), symbols_(elf_.symbols()) {
    for (const ElfFile::Section& table : elf_.sections()) {
      for (const ElfFile::Relocation& relocation : elf_.relocationsIn(table)) {
        if (relocation.symbol < symbols_.size()) uses_.emplace(table.info, relocation.symbol);
      }
      const std::vector<uint64_t> members = table.groupMembers();
      for (const uint64_t member : members) groups_[member] = members[0];
    }
  }

  // False if a symbol that cannot be renamed would have to be.
  bool addDependents(SymbolNames& names, const std::function<bool(std::string_view)>& hasTwin) {
    const std::set<uint64_t> dependent = sectionsThatReach(names);
    std::set<uint64_t> renamedGroups;
    for (const ElfFile::Symbol& symbol : symbols_) {
      if (symbol.isLocal() || !symbol.isDefined()) continue;
      if (names.contains(symbol.name) ||
          (dependent.contains(symbol.section) && symbol.isWeak() && hasTwin(symbol.name)))
        renamedGroups.insert(groupOf(symbol.section));
    }
    for (const ElfFile::Symbol& symbol : symbols_) {
      if (symbol.isLocal() || !renamedGroups.contains(groupOf(symbol.section))) continue;
      if (!symbol.isWeak() || !groups_.contains(symbol.section) ||
          symbol.section >= elf_.sections().size() || elf_.sections()[symbol.section].isMutable())
        return false;
      names.emplace(symbol.name);
    }
    return true;
  }

 private:
  [[nodiscard]] uint64_t groupOf(uint64_t section) const {
    const auto found = groups_.find(section);
    return found != groups_.end() ? found->second : section;
  }

  [[nodiscard]] std::set<uint64_t> sectionsThatReach(const SymbolNames& names) const {
    std::set<uint64_t> found;
    for (size_t before = SIZE_MAX; before != found.size();) {
      before = found.size();
      for (const auto& [section, index] : uses_) {
        const ElfFile::Symbol& target = symbols_[index];
        if (target.isLocal() ? found.contains(target.section) : names.contains(target.name))
          found.insert(section);
      }
    }
    return found;
  }

  ElfFile elf_;
  std::vector<ElfFile::Symbol> symbols_;
  std::set<std::pair<uint64_t, uint64_t>> uses_;  // A section, and a symbol that it refers to.
  std::map<uint64_t, uint64_t> groups_;  // The first section of each section's COMDAT group.
};

}  // namespace

bool completeRenaming(std::span<const std::string> objects, SymbolNames& names,
                      const std::function<bool(std::string_view name)>& hasTwin) {
  std::vector<SectionGraph> graphs;
  for (const std::string& object : objects) {
    if (!symbolsOfObject(object)) return false;
    graphs.emplace_back(object);
  }
  for (size_t before = 0; before != names.size();) {
    before = names.size();
    for (SectionGraph& graph : graphs) {
      if (!graph.addDependents(names, hasTwin)) return false;
    }
  }
  return true;
}

std::string withOwnCopies(std::string_view object, const SymbolNames& names,
                          std::string_view suffix) {
  const ElfFile elf(object);
  const std::vector<ElfFile::Symbol> symbols = elf.symbols();
  std::map<size_t, std::string> renamed;
  std::set<uint64_t> sections;
  for (size_t index = 0; index < symbols.size(); ++index) {
    if (symbols[index].isLocal() || !names.contains(symbols[index].name)) continue;
    renamed[index] = joined(symbols[index].name, suffix);
    sections.insert(symbols[index].section);
  }
  // The linker keeps one group of each name. That of a constructor is named by a further symbol.
  for (const ElfFile::Section& group : elf.sections()) {
    const auto isRenamed = [&](uint64_t member) { return sections.contains(member); };
    if (std::ranges::any_of(group.groupMembers(), isRenamed) && group.info < symbols.size())
      renamed[group.info] = joined(symbols[group.info].name, suffix);
  }
  return elf.withSymbolNames(renamed);
}

bool needsSymbol(std::string_view object, std::string_view name) {
  return std::ranges::any_of(ElfFile(object).symbols(), [&](const ElfFile::Symbol& symbol) {
    return !symbol.isDefined() && symbol.name == name;
  });
}

}  // namespace kflags
