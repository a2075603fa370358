// Reads and writes the sections and symbols of a little-endian ELF file. A damaged file yields
// fewer of them, or none.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kflags {

// A view: the bytes must outlive the ElfFile and its sections and symbols.
class ElfFile {
 public:
  struct Section {
    std::string_view name;
    uint64_t type;
    uint64_t address;
    uint64_t link;
    std::string_view bytes;  // Empty for a section that only reserves zeros.
    uint64_t info = 0;       // Of a table of relocations: the index of the section that it patches.
    uint64_t entrySize = 0;
    uint64_t flags = 0;

    [[nodiscard]] bool isMutable() const;  // Once the program has been loaded.
    // The sections of a COMDAT group, whose `info` is the symbol that names it. Otherwise none.
    [[nodiscard]] std::vector<uint64_t> groupMembers() const;
  };

  struct Symbol {
    std::string_view name;
    uint64_t section;  // An index.
    uint64_t value;
    uint64_t size;
    std::string_view valueBytes;  // The bytes of the file that hold `value`.
    uint64_t binding = 0;
    uint64_t visibility = 0;

    [[nodiscard]] bool isDefined() const { return section != 0; }
    [[nodiscard]] bool isLocal() const { return binding == 0; }
    [[nodiscard]] bool isWeak() const { return binding > 1; }  // Or "unique", as GNU has it.
    // Neither internal nor hidden.
    [[nodiscard]] bool isVisible() const { return visibility != 1 && visibility != 2; }
  };

  struct Relocation {
    uint64_t offset;
    uint64_t symbol;  // An index of symbols(), or in a loaded section of dynamicSymbols().
    uint64_t type;
    uint64_t addend;
  };

  explicit ElfFile(std::string_view bytes);

  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }
  [[nodiscard]] std::vector<Symbol> symbols() const;
  [[nodiscard]] std::vector<Symbol> dynamicSymbols() const;
  // None if the section is no table of relocations.
  [[nodiscard]] std::vector<Relocation> relocationsIn(const Section& table) const;

  // A copy of the object in which the symbols with these indices have new names.
  [[nodiscard]] std::string withSymbolNames(const std::map<size_t, std::string>& names) const;

 private:
  [[nodiscard]] std::vector<Symbol> symbolsOfType(uint64_t tableType) const;

  std::string_view bytes_;
  bool isNarrow_;
  std::vector<Section> sections_;
};

inline constexpr uint16_t kCudaMachine = 190;  // As an ELF header's e_machine.

// A 64-bit object with these sections, by name, which get the indices from 1.
std::string elfObject(uint16_t machine, std::vector<std::pair<std::string, std::string>> sections,
                      const std::vector<ElfFile::Symbol>& symbols);

// The C++ name that a symbol stands for. Any other symbol stays as it is.
std::string demangled(std::string_view symbol);

// The number in up to eight bytes; 0 if they lie past the end.
uint64_t littleEndianAt(std::string_view bytes, uint64_t at, size_t size);
void setLittleEndianAt(std::string& bytes, uint64_t at, size_t size, uint64_t value);

}  // namespace kflags
