#include "link_guard.h"

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace kflags {
namespace {

// Where ELF has each field, in its file header, in a section's header and in a symbol.
struct ElfLayout {
  size_t word;
  size_t sectionsAt, sectionSizeAt, sectionCountAt;
  size_t offsetAt, sizeAt, linkAt;
  size_t symbolSize, valueAt, sectionAt;
};

constexpr ElfLayout kElf32{4, 32, 46, 48, 16, 20, 24, 16, 4, 14};
constexpr ElfLayout kElf64{8, 40, 58, 60, 24, 32, 40, 24, 8, 6};
constexpr uint64_t kSymbolTableType = 2;
constexpr uint64_t kAbsoluteSection = 0xfff1;

}  // namespace

bool setGuard(std::string& object, const GuardValues& values) {
  if (values.empty()) return true;
  if (object.size() < 64 || !object.starts_with("\177ELF") || object[5] != 1) return false;
  const ElfLayout& elf = object[4] == 1 ? kElf32 : kElf64;
  const auto read = [&](uint64_t at, size_t size) {
    uint64_t value = 0;
    for (size_t i = at <= object.size() - size ? size : 0; i-- > 0;)
      value = value << 8 | static_cast<unsigned char>(object[at + i]);
    return value;
  };
  const uint64_t sections = read(elf.sectionsAt, elf.word);
  const auto section = [&](uint64_t index) {
    return sections + index * read(elf.sectionSizeAt, 2);
  };
  // With very many sections, the first one's header has their number.
  uint64_t count = read(elf.sectionCountAt, 2);
  if (count == 0) count = read(sections + elf.sizeAt, elf.word);

  size_t found = 0;
  for (uint64_t index = 0; index < std::min<uint64_t>(count, object.size()); ++index) {
    const uint64_t table = section(index);
    if (read(table + 4, 4) != kSymbolTableType) continue;
    const uint64_t names = read(section(read(table + elf.linkAt, 4)) + elf.offsetAt, elf.word);
    const uint64_t first = read(table + elf.offsetAt, elf.word);
    const uint64_t size = read(table + elf.sizeAt, elf.word);
    if (first > object.size() || size > object.size() - first || names > object.size())
      return false;
    for (uint64_t at = first; at + elf.symbolSize <= first + size; at += elf.symbolSize) {
      const uint64_t name = names + read(at, 4);
      if (read(at + elf.sectionAt, 2) != kAbsoluteSection || name >= object.size()) continue;
      const auto guard = values.find(&object[name]);
      if (guard == values.end()) continue;
      for (size_t i = 0; i < elf.word; ++i)
        object[at + elf.valueAt + i] = static_cast<char>(guard->second >> 8 * i);
      ++found;
    }
  }
  return found == values.size();
}

}  // namespace kflags
