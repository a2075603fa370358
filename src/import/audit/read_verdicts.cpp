#include "read_verdicts.h"

namespace kflags {
namespace {

// Visual Studio's templates put these into nearly every project, and they are for Windows' headers.
bool isWindowsBoilerplate(const std::string& name) {
  return isOneOf(
             name,
             "WIN32 WIN64 _WINDOWS _CONSOLE _LIB _USRDLL _WINDLL _MBCS UNICODE _UNICODE "
             "NOMINMAX WIN32_LEAN_AND_MEAN VC_EXTRALEAN _USE_MATH_DEFINES _WIN32_WINNT WINVER") ||
         name.starts_with("_CRT_") || name.starts_with("_SCL_SECURE_") ||
         name.starts_with("_SILENCE_") || name.starts_with("_WINSOCK_");
}

std::string excuseOfRead(const DatabaseUnit& unit, const std::string& name, const MacroRead& read) {
  using Content = MacroRead::Content;
  if (read.weight == MacroRead::Weight::kExports)
    return "it only decides how symbols are exported where it was seen";
  const bool isForDebugging = isOneOf(name, "NDEBUG _DEBUG");
  if (!unit.isOnWindows || (!isForDebugging && !isWindowsBoilerplate(name))) return {};
  if (read.file == nullptr)
    return statusOf(unit.path).isFile() ? "" : "nearly every Visual Studio project defines it";
  if (read.weight == MacroRead::Weight::kLayout) return {};
  if (read.content == Content::kOtherDirectives)
    return "the test shown holds no code and no #define";
  if (read.file->path == unit.path) return {};
  if (!isForDebugging)
    return "it is meant for Windows' headers, and no test of it was seen around a member or a type "
           "alias";
  const bool mayReachDevice = read.content == Content::kDefinitions ||
                              read.file->mentions("__device__") ||
                              read.file->mentions("__global__");
  return unit.product == Product::kObject || mayReachDevice
             ? ""
             : "the header shows no device code, and the unit is compiled only for the device";
}

}  // namespace

ReadVerdict judgeReads(MacroReads& sources, const DatabaseUnit& unit, const std::string& name,
                       const std::string& wanted, const std::vector<MacroRead>& reads) {
  std::vector<ReadVerdict> verdicts;
  verdicts.reserve(reads.size());
  for (const MacroRead& read : reads) verdicts.push_back({read, excuseOfRead(unit, name, read)});
  ReadVerdict best = *std::ranges::max_element(verdicts, {}, [](const ReadVerdict& one) {
    return std::pair(one.excuse.empty(), one.read.weight);
  });
  if (best.read.file != nullptr && !sources.valuesOf(unit).contains(name) &&
      sources.definesItself(unit, name, wanted))
    best.excuse = "the sources have a #define with the same value";
  return best;
}

void showRead(Diagnostic& diagnostic, const DatabaseUnit& unit, const MacroRead& read) {
  diagnostic.note(read.where, read.file != nullptr ? "it is read in " + read.file->document.name()
                              : statusOf(unit.path).isFile()
                                  ? "it is read in the toolchain's headers"
                                  : "the source is not here, so it is taken to read the macro");
}

}  // namespace kflags
