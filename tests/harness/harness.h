// Runs the real executable on projects in temporary folders.
#pragma once

#if CATCH2_MAJOR >= 3
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <map>

#include "kflags/support/files.h"
#include "kflags/support/json.h"
#include "kflags/support/process.h"
#include "skip.h"

namespace kflags {

// Fails, and shows the text, unless it holds `part`.
#define CHECK_HAS(text, part) CHECK(partOf(text, part) == std::string(part))
std::string partOf(const std::string& text, std::string_view part);

// True if there is a GPU. Otherwise says that the test is skipped, and why.
bool hasGpuOrSkip();

struct Run : ProcessResult {
  // Standard output, which must be JSON. Its locations are not valid.
  [[nodiscard]] Json json() const;
};

using Files = std::map<std::string, std::string>;

class Sandbox {
 public:
  explicit Sandbox(const Files& files = {}, const std::string& name = "project");
  explicit Sandbox(std::initializer_list<Files::value_type> files) : Sandbox(Files(files)) {}

  std::string operator/(std::string_view path) const { return joinPath(folder, path); }
  void write(const std::string& path, std::string_view text) const {
    writeFile(*this / path, text);
  }
  void script(const std::string& path, const std::string& body) const;
  void edit(const std::string& path, std::string_view from, std::string_view to) const;
  // A compile database of commands that run in the project's folder, and end in their source.
  void writeDatabase(const std::string& path, const Strings& commands) const;
  void copyExample(const std::string& name) const;
  [[nodiscard]] std::string read(const std::string& path) const { return readFile(*this / path); }

  // `words` are split as a shell would, but nothing is expanded.
  [[nodiscard]] Run kflags(const std::string& words) const;
  [[nodiscard]] Run run(const Strings& args) const;

  // Runs a shell command, in which `kflags` is the executable under test.
  [[nodiscard]] Run shell(const std::string& command) const;

  // Runs a Windows program. `words` are as for a shell.
  [[nodiscard]] Run wine(const std::string& words) const;

  // These require success. The first two return standard output.
  std::string ok(const std::string& words) const;
  std::string shellOk(const std::string& command) const;

  // Requires exit code 2, and returns standard error.
  [[nodiscard]] std::string refused(const std::string& words) const;

  // Builds, and returns the sources that were compiled: sorted, with spaces between.
  std::string compiled(const std::string& words = "") const;

  // Builds, and returns the path of the target's first artifact.
  [[nodiscard]] std::string artifact(const std::string& target,
                                     const std::string& words = "") const;

  // Runs `cmake --install`, and returns the prefix.
  [[nodiscard]] std::string install() const;

  TempFolder root;
  std::string folder;
  Strings environment;
  std::string program = KFLAGS_EXECUTABLE;
};

// A manifest with these switches and one executable, `app`, made of every source in its folder.
std::string appManifest(const std::string& switches, const std::string& more = "");

// C++ that prints the expression as an integer, after these lines.
std::string printing(const std::string& expression, const std::string& lines = "");

// The one fenced block of a page of the manual that holds `mark`.
std::string docBlock(const std::string& page, std::string_view mark);

// A program that prints VALUE as a .cpp, a .cu and a .c file see it, such as "7 7 7".
Files threeLanguages();

size_t occurrences(std::string_view text, std::string_view part);

}  // namespace kflags
