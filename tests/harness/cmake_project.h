// A CMake project that finds an installed kflags.
#pragma once

#include "harness.h"

namespace kflags {

struct CmakeProject : Sandbox {
  CmakeProject(const Files& files, const std::string& languages, const std::string& body)
      : Sandbox(files, "my project"), prefix(install()) {
    write("CMakeLists.txt", strf("cmake_minimum_required(VERSION 3.22)\nproject(p {})\n"
                                 "find_package(kflags 0.2 REQUIRED)\n{}",
                                 languages, body));
  }

  [[nodiscard]] Run configure(const std::string& words = "-G Ninja") const {
    return shell(strf("cmake -B build -DCMAKE_PREFIX_PATH={} {}", shellQuote(prefix), words));
  }
  void configureOk(const std::string& words = "-G Ninja") const {
    const Run run = configure(words);
    INFO(run.output << run.errors);
    REQUIRE(run.ok());
  }

  // Builds, and returns what the program prints.
  [[nodiscard]] std::string output(const std::string& type = "") const {
    return shellOk(strf("cmake --build build {} >&2 && build/{}/app",
                        type.empty() ? "" : "--config " + type, type));
  }

  // Builds, and returns the names of the sources that reached a compiler, but for the stamps.
  [[nodiscard]] std::string recompiled() const {
    return shellOk(R"(KFLAGS_EXPLAIN=1 cmake --build build >log 2>&1 || { cat log >&2; exit 1; }
        sed -n 's,^kflags: compiled [^:]*/\([^:/]*\):.*,\1,p' log | grep -v _stamp | sort | xargs)");
  }

  std::string prefix;
};

}  // namespace kflags
