// Asks nm what a file defines.
#include "kflags/toolchain/driver.h"

namespace kflags {

Strings strongSymbols(const std::string& path, Binary kind) {
  const std::optional<std::string> nm = findProgram("nm");
  if (!nm) return {};
  const std::string listing =
      runProcess(withStreamsApart(
                     {{*nm, kind == Binary::kShared ? "-D" : "-g", "-C", "--defined-only", path}}))
          .output;
  Strings symbols;
  for (const std::string_view line : split(listing, '\n')) {
    const size_t type = line.find(' ') + 1;  // After the address.
    if (type > 0 && type + 2 < line.size() && has("TDBR", line.substr(type, 1)) &&
        !line.substr(type + 2).starts_with("__"))
      symbols.emplace_back(line.substr(type + 2));
  }
  sortUnique(symbols);
  return symbols;
}

}  // namespace kflags
