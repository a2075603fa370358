#include "kflags/support/elf.h"

#include <cxxabi.h>

#include <algorithm>
#include <memory>

#include "kflags/support/record.h"

namespace kflags {
namespace {

// Where ELF has each field, in its file header, in a section's header and in a symbol.
struct ElfLayout {
  size_t word;
  size_t sectionsAt, sectionSizeAt, sectionCountAt, sectionNamesAt;
  size_t addressAt, offsetAt, sizeAt, linkAt;
  size_t symbolSize, valueAt, symbolSizeAt, sectionAt;
};

constexpr ElfLayout kElf32{4, 32, 46, 48, 50, 12, 16, 20, 24, 16, 4, 8, 14};
constexpr ElfLayout kElf64{8, 40, 58, 60, 62, 16, 24, 32, 40, 24, 8, 16, 6};
constexpr uint64_t kSymbolTableType = 2;
constexpr uint64_t kZerosType = 8;
constexpr uint64_t kGroupType = 17;
constexpr uint64_t kDynamicSymbolsType = 11;
constexpr uint64_t kRelocationsType = 9;
constexpr uint64_t kRelocationsWithAddendsType = 4;

std::string_view sliceOf(std::string_view bytes, uint64_t at, uint64_t size) {
  return at <= bytes.size() && size <= bytes.size() - at ? bytes.substr(at, size)
                                                         : std::string_view();
}

std::string_view nameAt(std::string_view names, uint64_t at) {
  names.remove_prefix(std::min<uint64_t>(at, names.size()));
  return names.substr(0, names.find('\0'));
}

}  // namespace

std::string elfObject(uint16_t machine, std::vector<std::pair<std::string, std::string>> sections,
                      const std::vector<ElfFile::Symbol>& symbols) {
  constexpr uint16_t kHeaderSize = 64;  // Of the file, and of each section.
  constexpr uint32_t kBytesType = 1;
  constexpr uint32_t kStringsType = 3;
  std::string names(1, '\0');
  const auto addName = [&](std::string_view name) {
    names.append(name) += '\0';
    return static_cast<uint32_t>(names.size() - name.size() - 1);
  };
  std::string table(kElf64.symbolSize, '\0');
  for (const ElfFile::Symbol& symbol : symbols) {
    table += encode(addName(symbol.name), static_cast<uint16_t>(symbol.binding << 4),
                    static_cast<uint16_t>(symbol.section), symbol.value, symbol.size);
  }
  sections.emplace_back(".symtab", std::move(table));
  const auto namesIndex = static_cast<uint16_t>(sections.size() + 1);
  std::string body;
  std::string headers(kHeaderSize, '\0');
  const auto addSection = [&](uint32_t name, uint32_t type, std::string_view bytes) {
    headers += encode(name, type, uint64_t{0}, uint64_t{0}, kHeaderSize + body.size(), bytes.size(),
                      uint32_t{namesIndex}, uint32_t{0}, uint64_t{1}, uint64_t{0});
    body += bytes;
    body.resize((body.size() + 7) / 8 * 8);
  };
  for (const auto& [name, bytes] : sections)
    addSection(addName(name), name == ".symtab" ? kSymbolTableType : kBytesType, bytes);
  const uint32_t ownName = addName(".strtab");
  addSection(ownName, kStringsType, names);

  // Version 1 of a relocatable file, with no entry point and no segments.
  std::string file = "\177ELF\2\1\1";
  file.resize(16);
  file += encode(uint16_t{1}, machine, uint32_t{1}, uint64_t{0}, uint64_t{0},
                 kHeaderSize + body.size(), uint32_t{0}, kHeaderSize, uint32_t{0}, kHeaderSize,
                 static_cast<uint16_t>(namesIndex + 1), namesIndex);
  return file + body + headers;
}

std::string demangled(std::string_view symbol) {
  // nvcc puts a prefix before the name of a static kernel or variable in relocatable code.
  const std::string name(
      symbol.substr(symbol.starts_with("__nv_static") ? symbol.find("__Z") + 1 : 0));
  const std::unique_ptr<char, void (*)(void*)> text(
      name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      std::free);
  return text ? text.get() : std::string(symbol);
}

uint64_t littleEndianAt(std::string_view bytes, uint64_t at, size_t size) {
  const std::string_view field = sliceOf(bytes, at, size);
  uint64_t value = 0;
  for (size_t i = field.size(); i-- > 0;) value = value << 8 | static_cast<unsigned char>(field[i]);
  return value;
}

void setLittleEndianAt(std::string& bytes, uint64_t at, size_t size, uint64_t value) {
  for (size_t i = 0; i < size; ++i) bytes.at(at + i) = static_cast<char>(value >> (8 * i));
}

ElfFile::ElfFile(std::string_view bytes)
    : bytes_(bytes), isNarrow_(littleEndianAt(bytes, 4, 1) == 1) {
  if (!bytes.starts_with("\177ELF") || littleEndianAt(bytes, 5, 1) != 1) return;
  const ElfLayout& elf = isNarrow_ ? kElf32 : kElf64;
  const auto read = [&](uint64_t at, size_t size) { return littleEndianAt(bytes, at, size); };
  const uint64_t first = read(elf.sectionsAt, elf.word);
  const uint64_t step = read(elf.sectionSizeAt, 2);
  // With very many sections, the first one's header has these two numbers.
  uint64_t count = read(elf.sectionCountAt, 2);
  if (count == 0) count = read(first + elf.sizeAt, elf.word);
  uint64_t namesIndex = read(elf.sectionNamesAt, 2);
  if (namesIndex == 0xffff) namesIndex = read(first + elf.linkAt, 4);
  const auto contentAt = [&](uint64_t at) {
    return sliceOf(bytes, read(at + elf.offsetAt, elf.word), read(at + elf.sizeAt, elf.word));
  };
  const std::string_view names = contentAt(first + namesIndex * step);
  for (uint64_t index = 0; index < std::min<uint64_t>(count, bytes.size() / elf.linkAt); ++index) {
    const uint64_t at = first + index * step;
    const uint64_t type = read(at + 4, 4);
    sections_.push_back({nameAt(names, read(at, 4)), type, read(at + elf.addressAt, elf.word),
                         read(at + elf.linkAt, 4),
                         type == kZerosType ? std::string_view() : contentAt(at),
                         read(at + elf.linkAt + 4, 4),
                         read(at + elf.linkAt + 8 + elf.word, elf.word), read(at + 8, elf.word)});
  }
}

bool ElfFile::Section::isMutable() const {
  constexpr uint64_t kWritable = 1;
  return (flags & kWritable) != 0 && !name.starts_with(".data.rel.ro");
}

std::vector<uint64_t> ElfFile::Section::groupMembers() const {
  std::vector<uint64_t> members;
  for (size_t at = 4; type == kGroupType && at + 4 <= bytes.size(); at += 4)
    members.push_back(littleEndianAt(bytes, at, 4));
  return members;
}

// Names may share their bytes, so a longer copy of the string table goes to the end of the file.
std::string ElfFile::withSymbolNames(const std::map<size_t, std::string>& names) const {
  const ElfLayout& elf = isNarrow_ ? kElf32 : kElf64;
  std::string copy(bytes_);
  const auto table = std::ranges::find(sections_, kSymbolTableType, &Section::type);
  if (names.empty() || table == sections_.end() || table->link >= sections_.size()) return copy;
  std::string strings(sections_[table->link].bytes);
  for (const auto& [index, name] : names) {
    setLittleEndianAt(copy, table->bytes.data() - bytes_.data() + index * elf.symbolSize, 4,
                      strings.size());
    strings.append(name) += '\0';
  }
  const uint64_t header = littleEndianAt(bytes_, elf.sectionsAt, elf.word) +
                          table->link * littleEndianAt(bytes_, elf.sectionSizeAt, 2);
  setLittleEndianAt(copy, header + elf.offsetAt, elf.word, copy.size());
  setLittleEndianAt(copy, header + elf.sizeAt, elf.word, strings.size());
  return copy + strings;
}

std::vector<ElfFile::Symbol> ElfFile::symbols() const { return symbolsOfType(kSymbolTableType); }

std::vector<ElfFile::Symbol> ElfFile::dynamicSymbols() const {
  return symbolsOfType(kDynamicSymbolsType);
}

std::vector<ElfFile::Relocation> ElfFile::relocationsIn(const Section& table) const {
  const bool hasAddends = table.type == kRelocationsWithAddendsType;
  if (!hasAddends && table.type != kRelocationsType) return {};
  const size_t word = (isNarrow_ ? kElf32 : kElf64).word;
  const size_t step = word * (hasAddends ? 3 : 2);
  const size_t typeSize = isNarrow_ ? 1 : 4;
  std::vector<Relocation> all;
  for (std::string_view rest = table.bytes; rest.size() >= step; rest.remove_prefix(step)) {
    all.push_back({littleEndianAt(rest, 0, word),
                   littleEndianAt(rest, word + typeSize, word - typeSize),
                   littleEndianAt(rest, word, typeSize),
                   hasAddends ? littleEndianAt(rest, 2 * word, word) : 0});
  }
  return all;
}

std::vector<ElfFile::Symbol> ElfFile::symbolsOfType(uint64_t tableType) const {
  const ElfLayout& elf = isNarrow_ ? kElf32 : kElf64;
  std::vector<Symbol> all;
  for (const Section& table : sections_) {
    if (table.type != tableType || table.link >= sections_.size()) continue;
    for (std::string_view rest = table.bytes; rest.size() >= elf.symbolSize;
         rest.remove_prefix(elf.symbolSize)) {
      all.push_back(
          {nameAt(sections_[table.link].bytes, littleEndianAt(rest, 0, 4)),
           littleEndianAt(rest, elf.sectionAt, 2), littleEndianAt(rest, elf.valueAt, elf.word),
           littleEndianAt(rest, elf.symbolSizeAt, elf.word), rest.substr(elf.valueAt, elf.word),
           littleEndianAt(rest, elf.sectionAt - 2, 1) >> 4,
           littleEndianAt(rest, elf.sectionAt - 1, 1) & 3});
    }
  }
  return all;
}

}  // namespace kflags
