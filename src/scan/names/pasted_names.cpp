#include "names/pasted_names.h"

namespace kflags {

PastedNames::PastedNames(const Scans& files, const SymbolTable& table)
    : graph_(withExpansions(files, table)) {
  const Scans scans = withExpansions(files, table);
  pools_.push_back(graph_.pastedFrom(graph_.pastingCalls(scans)));
  for (const FileScan* file : files) {
    if (file->owner == Owner::kProject) continue;
    std::vector<MacroName> own;
    bool callsOwnPaste = false;
    for (const FileScan* scan : scans) {
      for (size_t i = 0; scan->owner == Owner::kProject && i < scan->macros.size(); ++i) {
        const FileScan::MacroBody& macro = scan->macros[i];
        own.push_back({macro.name, macro.spelling});
        callsOwnPaste |= namesWord(*file, macro.name) &&
                         (macro.pastes || std::ranges::any_of(macro.words, [&](WordId word) {
                            return graph_.mayPaste(word);
                          }));
      }
    }
    if (callsOwnPaste) anyWords_.push_back(pastesOfAnyWord(file->words, file->quotedWords));
    pools_.emplace_back(
        callsOwnPaste ? anyWords_.back() : file->pastes, own, [&] { return graph_.names(); },
        graph_.expand());
  }
}

bool PastedNames::canForm(std::string_view name) const {
  return std::ranges::any_of(pools_, [&](const PastedWords& pool) { return pool.canForm(name); });
}

}  // namespace kflags
