#include "describe/dwarf_posix.h"

#include "describe/debug_info.h"
#include "kflags/support/diagnostics.h"
#include "kflags/support/elf.h"
#include "kflags/support/library.h"

namespace kflags {
namespace {

const Library& libdw() {
  static const Library kLibrary = [] {
    const std::optional<Library> library = Library::open({"libdw.so.1"});
    if (!library)
      throw Error(
          "cannot load libdw.so.1, which reads the compilers' debug information",
          "install elfutils: the package libdw1 on Debian and Ubuntu, or elfutils-libs on Fedora");
    library->call<unsigned>("elf_version", unsigned{EV_CURRENT});
    return *library;
  }();
  return kLibrary;
}

// A function of libdw or of its libelf, which is looked up once.
#define KFLAGS_LIBDW(function)                                                                     \
  [] {                                                                                             \
    static const auto kAddress = reinterpret_cast<decltype(&(function))>(libdw().find(#function)); \
    return kAddress;                                                                               \
  }()

// In an object, the offsets into other debug sections are relocations. libdw applies them only for
// the processors that it knows, which no GPU is. Each is a symbol's value plus an addend, in 32
// bits. Addresses come out wrong this way, but nothing here reads one.
void applyDebugRelocations(std::string& bytes) {
  constexpr uint64_t kRelocationsWithAddends = 4;
  const ElfFile elf(bytes);
  const std::vector<ElfFile::Symbol> symbols = elf.symbols();
  const std::vector<ElfFile::Section>& sections = elf.sections();
  const auto isDebugSection = [&](uint64_t index) {
    return index < sections.size() && sections[index].name.starts_with(".debug_");
  };
  for (const ElfFile::Section& table : sections) {
    if (table.type != kRelocationsWithAddends || !isDebugSection(table.info)) continue;
    const std::string_view patched = sections[table.info].bytes;
    for (const ElfFile::Relocation& one : elf.relocationsIn(table)) {
      if (one.symbol < symbols.size() && isDebugSection(symbols[one.symbol].section) &&
          one.offset + 4 <= patched.size())
        setLittleEndianAt(bytes, patched.data() - bytes.data() + one.offset, 4,
                          symbols[one.symbol].value + one.addend);
    }
  }
}

}  // namespace

void requireDwarfLibrary() { libdw(); }

int DwarfEntry::tag() const { return KFLAGS_LIBDW(dwarf_tag)(&die_); }

bool DwarfEntry::has(unsigned attribute) const {
  return KFLAGS_LIBDW(dwarf_hasattr_integrate)(&die_, attribute) != 0;
}

bool DwarfEntry::isDeclaration() const {
  return KFLAGS_LIBDW(dwarf_hasattr)(&die_, DW_AT_declaration) != 0;
}

std::string_view DwarfEntry::text(unsigned attribute) const {
  Dwarf_Attribute found;
  const char* value =
      KFLAGS_LIBDW(dwarf_formstring)(KFLAGS_LIBDW(dwarf_attr_integrate)(&die_, attribute, &found));
  return value != nullptr ? value : "";
}

std::optional<uint64_t> DwarfEntry::number(unsigned attribute) const {
  Dwarf_Attribute found;
  Dwarf_Word value = 0;
  if (KFLAGS_LIBDW(dwarf_formudata)(KFLAGS_LIBDW(dwarf_attr_integrate)(&die_, attribute, &found),
                                    &value) != 0)
    return std::nullopt;
  return value;
}

std::optional<uint64_t> DwarfEntry::operand(unsigned attribute) const {
  Dwarf_Attribute found;
  if (KFLAGS_LIBDW(dwarf_attr_integrate)(&die_, attribute, &found) == nullptr) return std::nullopt;
  if (found.form != DW_FORM_block1 && found.form != DW_FORM_exprloc) return number(attribute);
  Dwarf_Op* steps = nullptr;
  size_t count = 0;
  if (KFLAGS_LIBDW(dwarf_getlocation)(&found, &steps, &count) != 0 || count != 1)
    return std::nullopt;
  return steps[0].number;
}

std::optional<DwarfEntry> DwarfEntry::reference(unsigned attribute) const {
  Dwarf_Attribute found;
  Dwarf_Die other;
  if (KFLAGS_LIBDW(dwarf_formref_die)(KFLAGS_LIBDW(dwarf_attr_integrate)(&die_, attribute, &found),
                                      &other) == nullptr)
    return std::nullopt;
  return DwarfEntry(other);
}

std::vector<DwarfEntry> DwarfEntry::children() const {
  std::vector<DwarfEntry> all;
  Dwarf_Die child;
  int status = KFLAGS_LIBDW(dwarf_child)(&die_, &child);
  for (; status == 0; status = KFLAGS_LIBDW(dwarf_siblingof)(&child, &child))
    all.emplace_back(child);
  if (status < 0)
    throw Error(
        strf("libdw cannot read the debug information: {}", KFLAGS_LIBDW(dwarf_errmsg)(-1)));
  return all;
}

uint64_t DwarfEntry::addressSize() const {
  Dwarf_Die unit;
  uint8_t size = 0;
  KFLAGS_LIBDW(dwarf_diecu)(&die_, &unit, &size, nullptr);
  return size;
}

Strings DwarfEntry::files() const {
  Dwarf_Files* table = nullptr;
  size_t count = 0;
  Strings paths;
  if (KFLAGS_LIBDW(dwarf_getsrcfiles)(&die_, &table, &count) != 0) return paths;
  for (size_t i = 0; i < count; ++i)
    paths.emplace_back(KFLAGS_LIBDW(dwarf_filesrc)(table, i, nullptr, nullptr));
  return paths;
}

void DwarfEntry::forEachLine(const std::function<void(const char*, int)>& visit) const {
  Dwarf_Lines* table = nullptr;
  size_t count = 0;
  if (KFLAGS_LIBDW(dwarf_getsrclines)(&die_, &table, &count) != 0) return;
  for (size_t i = 0; i < count; ++i) {
    Dwarf_Line* row = KFLAGS_LIBDW(dwarf_onesrcline)(table, i);
    const char* file = KFLAGS_LIBDW(dwarf_linesrc)(row, nullptr, nullptr);
    if (int line = 0; file != nullptr && KFLAGS_LIBDW(dwarf_lineno)(row, &line) == 0)
      visit(file, line);
  }
}

DwarfFile::DwarfFile(std::string elf) : bytes_(std::move(elf)) {
  const ElfFile file(bytes_);
  const std::vector<ElfFile::Section>& sections = file.sections();
  if (sections.empty()) throw Error("its compiler wrote no little-endian ELF file");
  const auto info = std::ranges::find(sections, ".debug_info", &ElfFile::Section::name);
  if (info == sections.end() || info->bytes.empty()) {
    if (std::ranges::any_of(file.symbols(), [](const ElfFile::Symbol& one) {
          return one.isDefined() && !one.isLocal() && !one.name.starts_with("__");
        }))
      throw Error("its compiler wrote no debug information, although it was given -g");
    return;
  }
  if ((info->flags & SHF_COMPRESSED) != 0) throw Error("its debug information is compressed");
  applyDebugRelocations(bytes_);
  elf_.reset(KFLAGS_LIBDW(elf_memory)(bytes_.data(), bytes_.size()), KFLAGS_LIBDW(elf_end));
  dwarf_.reset(KFLAGS_LIBDW(dwarf_begin_elf)(elf_.get(), DWARF_C_READ, nullptr),
               KFLAGS_LIBDW(dwarf_end));
  if (!dwarf_)
    throw Error(
        strf("libdw cannot read the debug information: {}", KFLAGS_LIBDW(dwarf_errmsg)(-1)));
}

std::vector<DwarfEntry> DwarfFile::units() const {
  std::vector<DwarfEntry> all;
  Dwarf_CU* unit = nullptr;
  Dwarf_Die entry;
  while (dwarf_ && KFLAGS_LIBDW(dwarf_get_units)(dwarf_.get(), unit, &unit, nullptr, nullptr,
                                                 &entry, nullptr) == 0)
    all.emplace_back(entry);
  return all;
}

}  // namespace kflags
