// A project for kflags.exe and NVIDIA's own nvcc.exe under wine, with the stand-ins in tests/msvc
// for Microsoft's tools. scripts/test-windows sets the variables that say where those are.
#pragma once

#include "harness.h"

namespace kflags {

inline std::string requiredVariable(const std::string& name) {
  const std::optional<std::string> value = environmentVariable(name);
  INFO(name);
  REQUIRE(value.has_value());
  return *value;
}

struct WineBox : Sandbox {
  explicit WineBox(const Files& files = {}, const std::string& name = "José O'Müller")
      : Sandbox(files, name) {
    script("../bin/win",
           strf("exec {} \"$@\"", shellQuote(KFLAGS_SOURCE_DIR "/tests/wine/run.sh")));
    script("../bin/kflags", strf("exec {} {} \"$@\"", shellQuote(root / "bin/win"),
                                 shellQuote(build + "/kflags.exe")));
    script("../bin/nvcc", strf("exec win {} \"$@\"", shellQuote(cuda + "/bin/nvcc.exe")));
    program = root / "bin/kflags";
    setPath({requiredVariable("WINDOWS_MSVC"), cuda + "/bin"});
  }

  explicit WineBox(std::initializer_list<Files::value_type> files) : WineBox(Files(files)) {}

  void setPath(const Strings& folders) {
    // nvcc.exe runs no vcvars64.bat in what looks like a Developer Command Prompt.
    environment = {"WINEDEBUG=-all", "WINEPREFIX=" + build + "/wine",
                   "LC_ALL=C.UTF-8", "VSCMD_VER=16.11",
                   "CXX=",           "CUDACXX=",
                   "CUDA_PATH=",     "WINEPATH=Z:" + replaceAll(join(folders, ";Z:"), "/", "\\")};
  }

  // Runs a program that needs the CUDA runtime's DLL, and returns what it prints.
  [[nodiscard]] std::string output(const std::string& path) const {
    return replaceAll(shellOk(strf("WINEPATH={} win {}", shellQuote("Z:" + cuda + "/bin/x86_64"),
                                   shellQuote(path))),
                      "\r", "");
  }

  // Builds, and returns the path of the target's first artifact, without its drive.
  [[nodiscard]] std::string built(const std::string& target, const std::string& words = "") const {
    return artifact(target, words).substr(2);
  }

  std::string build = requiredVariable("WINDOWS_BUILD");
  std::string cuda = requiredVariable("WINDOWS_CUDA");
};

}  // namespace kflags
