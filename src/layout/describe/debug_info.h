// Reads the DWARF of one object or cubin.
#pragma once

#include <functional>
#include <set>

#include "describe/pass_files.h"

namespace kflags {

// A function or a variable.
struct DescribedEntity {
  std::string symbol;  // Its name where the compiler gives no symbol.
  std::string name;    // With its scope.
  bool isFunction;
  bool isExternal;
  bool isDefinition;
  TypeId type;
  CodePlace place;
};

struct DebugInfo {
  std::vector<DescribedEntity> entities;
  std::set<std::pair<uint32_t, uint32_t>> linesWithCode;  // By file and line, in own files.
};

// Throws if libdw is not installed. kflags loads it only here, so no other command needs it.
void requireDwarfLibrary();

// Adds to `pass` the types of the entities for which `isWanted` holds, which it gets without their
// type, and the classes of the pass's own files. For clang, which leaves the functions of other
// units out, it adds every class. Throws if the DWARF cannot be read.
DebugInfo readDebugInfo(const std::string& elf, PassLayouts& pass, PassFiles& files,
                        const std::function<bool(const DescribedEntity&)>& isWanted);

}  // namespace kflags
