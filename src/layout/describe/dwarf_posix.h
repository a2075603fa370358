// A thin view of libdw, which is loaded when it is first needed.
#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <functional>
#include <memory>
#include <optional>

#include "kflags/support/text.h"

namespace kflags {

// One entry of the debug information. It is valid while its DwarfFile lives. An attribute is also
// looked for in the declaration that the entry completes.
class DwarfEntry {
 public:
  explicit DwarfEntry(const Dwarf_Die& die) : die_(die) {}

  [[nodiscard]] const void* id() const { return die_.addr; }
  [[nodiscard]] int tag() const;
  [[nodiscard]] bool has(unsigned attribute) const;
  [[nodiscard]] bool isDeclaration() const;
  [[nodiscard]] std::string_view text(unsigned attribute) const;  // Empty if it has none.
  [[nodiscard]] std::optional<uint64_t> number(unsigned attribute) const;
  // A number, or the one operand of an expression, as DWARF 2 gives offsets.
  [[nodiscard]] std::optional<uint64_t> operand(unsigned attribute) const;
  [[nodiscard]] std::optional<DwarfEntry> reference(unsigned attribute) const;
  [[nodiscard]] std::vector<DwarfEntry> children() const;

  // The rest is for the entry of a compilation unit.
  [[nodiscard]] uint64_t addressSize() const;
  [[nodiscard]] Strings files() const;  // DW_AT_decl_file is an index of these.
  void forEachLine(const std::function<void(const char* file, int line)>& visit) const;

 private:
  mutable Dwarf_Die die_;
};

class DwarfFile {
 public:
  // Throws if the bytes are no ELF file, or if it has code but no readable DWARF.
  explicit DwarfFile(std::string elf);

  // None if it has no debug information, as is the case for an empty unit.
  [[nodiscard]] std::vector<DwarfEntry> units() const;

 private:
  std::string bytes_;
  std::shared_ptr<Elf> elf_;
  std::shared_ptr<Dwarf> dwarf_;
};

}  // namespace kflags
