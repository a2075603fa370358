#include "kflags/import/recorded_compiles.h"

#include "link_partners.h"

namespace kflags {

std::vector<RecordedCompile> readRecordedCompiles(const std::string& path, Console& console) {
  const Database database(buildsIn(path).at(0), console);
  DatabaseUnits units;
  for (const DatabaseUnit& unit : database.units) units.push_back(&unit);
  MacroReads reads(units);
  const LinkPartners partners(database, reads, console);
  std::vector<RecordedCompile> compiles;
  for (const DatabaseUnit* unit : units) {
    Strings words = {unit->compiler};
    extend(words, unit->words);
    const auto source = std::ranges::find_if(unit->words, [&](const std::string& word) {
      return pathFrom(unit->folder, word) == unit->path;
    });
    Strings variables = unit->before;
    std::erase_if(variables, [](const std::string& word) {
      return !has(word, "=") || !isIdentifier(word.substr(0, word.find('='))) ||
             word.starts_with("CCACHE_");
    });
    compiles.push_back({unit->path, source != unit->words.end() ? *source : unit->path,
                        unit->folder, std::move(words), std::move(variables), unit->backend,
                        unit->language, unit->isOnWindows, unit->target, partners.holdersOf(unit)});
  }
  return compiles;
}

}  // namespace kflags
