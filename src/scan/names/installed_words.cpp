#include "kflags/scan/installed_words.h"

namespace kflags {

InstalledWords::InstalledWords(const FileScan& scan)
    : content(scan.content),
      doubt(scan.doubt),
      setsTarget(scan.setsTarget),
      warnsOfMacros(scan.warnsOfMacros),
      warnsOfText(scan.warnsOfText),
      words(scan.words),
      quotedWords(scan.quotedWords),
      poisonedWords(scan.poisonedWords),
      poppedMacros(scan.poppedMacros),
      headerMacros(scan.headerMacros),
      pastes(scan.pastes) {
  for (const FileScan::Change& change : scan.changes) changed.push_back(change.macro);
  sortUnique(changed);
  const auto sizeOf = [](const auto& list) { return static_cast<uint32_t>(list.size()); };
  for (const FileScan::MacroBody& macro : scan.macros) {
    macros.push_back({macro.name, sizeOf(bodies), sizeOf(macro.words), sizeOf(spellings),
                      static_cast<uint16_t>(macro.spelling.size()), macro.pastes});
    bodies.insert(bodies.end(), macro.words.begin(), macro.words.end());
    spellings += macro.spelling;
  }
  std::ranges::stable_sort(macros, {}, &Macro::name);
}

}  // namespace kflags
