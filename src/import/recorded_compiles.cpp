#include "kflags/import/recorded_compiles.h"

#include "build_folder.h"
#include "link_partners.h"

namespace kflags {
namespace {

// Kokkos can have CMake put a launcher before the C++ compiler, which hands Kokkos's users to
// nvcc_wrapper. The database does not show that launcher.
Strings compilerOf(const DatabaseUnit& unit, const std::string& kokkosWrapper) {
  const bool isRedirected = !kokkosWrapper.empty() && unit.backend == Backend::kHost &&
                            unit.macros.contains("KOKKOS_DEPENDENCE") &&
                            std::ranges::any_of(unit.words, [](const std::string& word) {
                              return word.starts_with("-arch=sm_");
                            });
  return isRedirected ? Strings{kokkosWrapper, "-ccbin", unit.compiler} : Strings{unit.compiler};
}

}  // namespace

std::vector<RecordedCompile> readRecordedCompiles(const std::string& path, Console& console) {
  const Database database(buildsIn(path).at(0), console);
  MacroReads reads({});  // With no units, it reads a source only when the links ask for one.
  const LinkPartners partners(database, reads, console);
  const std::string kokkosWrapper = cmakeCacheValue(database.folder, "Kokkos_NVCC_WRAPPER");
  std::vector<RecordedCompile> compiles;
  for (const DatabaseUnit& unit : database.units) {
    Strings words = compilerOf(unit, kokkosWrapper);
    extend(words, unit.words);
    const auto source = std::ranges::find_if(unit.words, [&](const std::string& word) {
      return pathFrom(unit.folder, word) == unit.path;
    });
    Strings variables = unit.before;
    std::erase_if(variables, [](const std::string& word) {
      return !has(word, "=") || !isIdentifier(word.substr(0, word.find('='))) ||
             word.starts_with("CCACHE_");
    });
    compiles.push_back({unit.path, source != unit.words.end() ? *source : unit.path, unit.folder,
                        std::move(words), std::move(variables), unit.backend, unit.language,
                        unit.isOnWindows, unit.target, partners.holdersOf(&unit)});
  }
  const auto isForGpu = [&](const RecordedCompile& one) {
    return one.language == Language::kCuda || one.words[0] == kokkosWrapper;
  };
  if (std::ranges::none_of(compiles, isForGpu))
    console.report({{},
                    "only host code is compared, as the database has no CUDA unit",
                    kHelpForMissingCuda,
                    Severity::kWarning});
  return compiles;
}

}  // namespace kflags
