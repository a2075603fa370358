// A project whose compiles go through `kflags launch`.
#pragma once

#include "compile_outcome.h"

namespace kflags {

struct Launcher : Sandbox {
  explicit Launcher(const Files& files) : Sandbox(files) {
    environment = {"KFLAGS_CACHE_DIR=" + root / "cache"};
  }

  explicit Launcher(std::initializer_list<Files::value_type> files) : Launcher(Files(files)) {}

  // What the launcher says that it did: "compiled", "names", "directives", "text" or "unchanged".
  [[nodiscard]] std::string outcome(const std::string& command) const {
    const Run run = shell("KFLAGS_EXPLAIN=1 kflags launch " + command);
    INFO(command << "\n" << run.errors);
    REQUIRE(run.ok());
    for (const char* tier : {"names", "directives", "text"}) {
      if (has(run.errors, strf(", by its {}\n", tier))) return tier;
    }
    return has(run.errors, "kflags: compiled ") ? "compiled" : "unchanged";
  }

  // Likewise, and checks that these files are those that the compiler makes by itself.
  [[nodiscard]] std::string checked(const std::string& command,
                                    const std::string& files = "a.o") const {
    std::string result = outcome(command);
    INFO(command << " was " << result);
    shellOk(
        strf("for f in {0}; do mv $f $f.launched || exit; done; {1} || exit; "
             "for f in {0}; do diff $f $f.launched >&2 || exit; done",
             files, command));
    return result;
  }

  // Runs a compile that writes a.o, and perhaps a.d, through the launcher and then plainly, in a
  // folder of the project. Checks that the exit code, the messages and both files are the same. The
  // compile may fail. Returns the `tier` of CompileOutcome.
  std::string matches(const std::string& command, const std::string& within = ".") const {
    const auto observe = [&](const std::string& line) {
      return observeCompile({{"bash", "-c", line}, *this / within, environment}, "a");
    };
    const CompileOutcome ours = observe(strf("{} launch {}", shellQuote(program), command));
    const std::string difference = differenceOf(ours, observe(command));
    INFO(command << " in " << within << " was " << ours.tier << "\n" << difference);
    CHECK(difference.empty());
    return ours.tier;
  }
};

}  // namespace kflags
