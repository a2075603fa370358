// Asks the system's loader which libraries a program gets, as ldd does.
#include "compiler_answers.h"
#include "installation.h"
#include "kflags/support/elf.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

bool hasLoader(const std::string& program) {
  bool found = false;
  viewFile(program, [&](std::string_view bytes) {
    const ElfFile file(bytes);
    found = std::ranges::count(file.sections(), ".interp", &ElfFile::Section::name) > 0;
  });
  return found && findProgram(program);
}

}  // namespace

Strings loadedLibraries(const Strings& programs) {
  Strings libraries;
  Strings asked;
  for (const std::string& program : programs) {
    if (kWindows || contains(asked, realPath(program)) || !hasLoader(program)) continue;
    asked.push_back(realPath(program));
    // A loader that does not know the variable starts the program, which then has to be harmless.
    const std::string listing =
        runProcess({{program, "--version"}, "", {"LD_TRACE_LOADED_OBJECTS=1", "LD_PRELOAD="}})
            .output;
    // Each line is "\tNAME => PATH (ADDRESS)".
    for (const std::string_view line : split(listing, '\n')) {
      const size_t start = line.find(" => /");
      const size_t end = line.rfind(" (0x");
      if (start != std::string_view::npos && end != std::string_view::npos && start < end)
        addOnce(libraries, std::string(line.substr(start + 4, end - start - 4)));
    }
  }
  return libraries;
}

Strings loaderPaths() {
  if (kWindows) return {};
  Strings paths = foldersInVariable("LD_LIBRARY_PATH");
  paths.emplace_back("/etc/ld.so.cache");
  return paths;
}

}  // namespace kflags
