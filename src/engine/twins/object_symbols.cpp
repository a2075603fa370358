#include "twins/object_symbols.h"

#include "kflags/support/elf.h"
#include "kflags/support/record.h"

namespace kflags {
namespace {

// Reads the code of an object's symbols.
class ObjectReader {
 public:
  explicit ObjectReader(const ElfFile& elf) : sections_(elf.sections()), symbols_(elf.symbols()) {
    for (const ElfFile::Section& table : sections_)
      extend(relocations_[table.info], elf.relocationsIn(table));
  }

  DefinedSymbols read() {
    DefinedSymbols defined;
    for (const ElfFile::Symbol& symbol : symbols_) {
      if (!symbol.isLocal() && symbol.isDefined())
        defined[std::string(symbol.name)] = {symbol.isWeak(), symbol.isVisible(), codeOf(symbol)};
    }
    return defined;
  }

 private:
  // In a section that it shares, a function may call its neighbours without a relocation.
  std::optional<Digest> codeOf(const ElfFile::Symbol& symbol) {
    if (symbol.section >= sections_.size()) return std::nullopt;
    if (symbol.name.starts_with("_ZZ") && sections_[symbol.section].isMutable())
      return std::nullopt;
    const std::string_view bytes = sections_[symbol.section].bytes;
    if (!bytes.empty() && bytes.size() != symbol.size) return std::nullopt;
    std::string code = encode(symbol.size, std::string(bytes));
    for (const ElfFile::Relocation& relocation : relocations_[symbol.section]) {
      if (relocation.symbol >= symbols_.size()) return std::nullopt;
      const ElfFile::Symbol& target = symbols_[relocation.symbol];
      const std::optional<std::string_view> meaning =
          target.isLocal() ? literalAt(target) : target.name;
      if (!meaning) return std::nullopt;
      code += encode(relocation.offset, relocation.type, relocation.addend, std::string(*meaning));
    }
    return hashOf(code);
  }

  // The string or the number that a label such as .LC0 stands for.
  [[nodiscard]] std::optional<std::string_view> literalAt(const ElfFile::Symbol& label) const {
    if (label.name.empty() || label.section >= sections_.size()) return std::nullopt;
    const ElfFile::Section& section = sections_[label.section];
    if (label.value >= section.bytes.size()) return std::nullopt;
    const std::string_view rest = section.bytes.substr(label.value);
    if (has(section.name, ".str1.")) return rest.substr(0, rest.find('\0'));
    if (section.name.starts_with(".rodata.cst")) return rest.substr(0, section.entrySize);
    return std::nullopt;
  }

  const std::vector<ElfFile::Section>& sections_;
  std::vector<ElfFile::Symbol> symbols_;
  std::map<uint64_t, std::vector<ElfFile::Relocation>> relocations_;  // By the section they patch.
};

}  // namespace

std::optional<DefinedSymbols> symbolsOfObject(std::string_view bytes) {
  const ElfFile elf(bytes);
  const auto isForLto = [](const ElfFile::Section& section) {
    return section.name.starts_with(".gnu.lto_") || section.name == ".llvm.lto";
  };
  if (elf.sections().empty() || std::ranges::any_of(elf.sections(), isForLto)) return std::nullopt;
  return ObjectReader(elf).read();
}

LibrarySymbols::LibrarySymbols(std::string_view bytes) {
  const ElfFile elf(bytes);
  const std::vector<ElfFile::Symbol> symbols = elf.dynamicSymbols();
  for (const ElfFile::Symbol& symbol : symbols) {
    if (!symbol.isLocal() && symbol.isDefined()) exported.emplace(symbol.name);
  }
  for (const ElfFile::Section& table : elf.sections()) {
    if (table.address == 0) continue;
    for (const ElfFile::Relocation& relocation : elf.relocationsIn(table)) {
      if (relocation.symbol < symbols.size()) lookedUp.emplace(symbols[relocation.symbol].name);
    }
  }
}

}  // namespace kflags
