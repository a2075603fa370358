// Reads the sections and symbols of a little-endian ELF file. A damaged one has fewer, or none.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace kflags {

// It refers to the bytes that it is given.
class ElfFile {
 public:
  struct Section {
    std::string_view name;
    uint64_t type;
    uint64_t address;
    uint64_t link;
    std::string_view bytes;  // Empty for one that only reserves zeros.
  };

  struct Symbol {
    std::string_view name;
    uint64_t section;  // An index, or kAbsolute.
    uint64_t value;
    uint64_t size;
    std::string_view valueBytes;  // Where the file has `value`.
  };

  static constexpr uint64_t kAbsolute = 0xfff1;

  explicit ElfFile(std::string_view bytes);

  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }
  [[nodiscard]] std::vector<Symbol> symbols() const;

 private:
  bool isNarrow_;
  std::vector<Section> sections_;
};

// The number in up to eight bytes; 0 if they lie past the end.
uint64_t littleEndianAt(std::string_view bytes, uint64_t at, size_t size);

}  // namespace kflags
