#include "link_guard.h"

#include "kflags/support/elf.h"

namespace kflags {

// Link-time optimisation keeps the guard as text, and so does COFF.
bool canSetGuard(const CompileCommand& command) {
  return has(command.facts.predefined, "#define __ELF__ ") &&
         std::ranges::none_of(command.allArguments(),
                              [](const Argument& one) { return one.name == "-flto"; });
}

bool setGuard(std::string& object, const GuardValues& values) {
  if (values.empty()) return true;
  size_t found = 0;
  for (const ElfFile::Symbol& symbol : ElfFile(object).symbols()) {
    const auto guard =
        symbol.section == ElfFile::kAbsolute ? values.find(std::string(symbol.name)) : values.end();
    if (guard == values.end()) continue;
    const size_t at = symbol.valueBytes.data() - object.data();
    for (size_t i = 0; i < symbol.valueBytes.size(); ++i)
      object[at + i] = static_cast<char>(guard->second >> 8 * i);
    ++found;
  }
  return found == values.size();
}

}  // namespace kflags
