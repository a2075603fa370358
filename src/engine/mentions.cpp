#include "kflags/engine/mentions.h"

#include "reads.h"

namespace kflags {

std::vector<bool> switchesMentioned(const Definitions& definitions, const Strings& files) {
  const SymbolTable table(definitions);
  Scanner scanner(table, "");
  std::vector<const FileScan*> scans;
  for (const std::string& file : files) scans.push_back(&scanner.scanFile(file, Owner::kProject));
  const Manifest& manifest = *definitions.variant.manifest;
  std::vector<bool> mentioned(manifest.switches.size());
  for (const uint32_t symbol : symbolsRead(scans, table, scanner)) {
    const auto owner = manifest.switchIndex.find(table.symbols[symbol].owner);
    if (owner != manifest.switchIndex.end()) mentioned[owner->second] = true;
  }
  return mentioned;
}

}  // namespace kflags
