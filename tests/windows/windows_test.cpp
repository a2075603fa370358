// Processes, paths and files on Win32, and what `build` says to cl.exe.
#include <chrono>
#include <thread>

#include "harness.h"
#include "kflags/support/glob.h"

namespace kflags {
namespace {

const char* const kFolder = "プロジェクト é (x86)";

bool eventually(const std::function<bool()>& condition) {
  for (int attempt = 0; attempt < 1000 && !condition(); ++attempt)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return condition();
}

TEST_CASE("every argument reaches a child as it was") {
  const Sandbox box({}, kFolder);
  const Strings args = {"",           "a b",    "\"",        "\\",     "a\\\"b",
                        "end with\\", "\\\\\"", "tab\there", "%PATH%", "^&|<>",
                        "日本語 😀",   "'",      "a\\\\b c"};
  Strings command = {RECORDER};
  extend(command, args);
  REQUIRE(box.run(command).ok());
  CHECK(box.read("record.txt") == join(args, "\n") + "\n");
}

TEST_CASE("a child gets variables, and its exit code comes back") {
  Sandbox box;
  box.environment = {"recorded=é😀=1"};
  CHECK(box.run({RECORDER, "--variable"}).output == "é😀=1");
  CHECK(box.run({RECORDER, "--fail"}).exitCode == 42);
  CHECK_THROWS_AS(box.run({"no-such-program"}), Error);
  CHECK(trim(runProcess({{"echo \"%X%\" && exit 3"}, box.folder, {"X=a b"}, true}).output) ==
        "\"a b\"");
}

TEST_CASE("stopping a child ends its own children") {
  const Sandbox box;
  const auto isHeld = [&] {
    return statusOf(box / "held.txt").exists() && !tryReadFile(box / "held.txt");
  };
  const ProcessResult result = runProcess({{RECORDER, "--start-holder"}, box.folder},
                                          [&](const std::string& /*output*/) { return isHeld(); });
  CHECK(result.stopped);
  CHECK(eventually([&] { return !isHeld(); }));
}

TEST_CASE("paths have drives, shares, backslashes and no letter case") {
  CHECK((isAbsolute("C:\\a") && isAbsolute("//host/share/a") && !isAbsolute("C:a")));
  CHECK(normalPath("C:\\a\\..\\..\\b\\") == "C:/b");
  CHECK(normalPath("\\\\host\\share\\a\\..\\b") == "//host/share/b");
  CHECK(parentOf("C:/a") == "C:/");
  CHECK(parentOf("C:/") == "C:/");
  CHECK(fileName("a\\b.cu") == "b.cu");
  CHECK(joinPath("a", "D:/b") == "D:/b");
  CHECK(relativePath("c:/A/b/x", "C:/a") == "b/x");
  CHECK(relativePath("C:/a/x", "C:/a/b") == "../x");
  CHECK(relativePath("D:/x", "C:/a") == "D:/x");
  CHECK(tidyPattern("C:\\src\\.\\*.cu") == "C:/src/*.cu");
}

TEST_CASE("a file is replaced whole, or not at all") {
  const Sandbox box({{"é/😀.txt", "old\n"}}, kFolder);
  const FileStatus before = statusOf(box / "é/😀.txt");
  box.write("é/😀.txt", "new\n");
  CHECK(box.read("é/😀.txt") == "new\n");
  CHECK(statusOf(box / "é/😀.txt") != before);
  CHECK(Globber(box.folder, "").expand("**/*.txt") == Strings{"é/😀.txt"});
  CHECK_THROWS_AS(box.write("é", "a folder is in the way"), Error);
  CHECK_THROWS_AS(box.write("Aux/x.h", ""), Error);
  CHECK_THROWS_AS(box.write("nul.exe", ""), Error);
  CHECK(listFolder(box.folder).size() == 1);
}

TEST_CASE("a lock keeps a second owner waiting") {
  const Sandbox box;
  auto first = std::make_unique<FileLock>(box / "lock", [] {});
  const FileLock second(box / "lock", [&] { first.reset(); });
  CHECK(first == nullptr);
}

TEST_CASE("build speaks to cl.exe and link.exe, and follows the headers that cl.exe names") {
  Sandbox box({{"flags.json", R"({"switches": {"X": 1, "Y": 1},
      "options": {"include_dirs": ["inc é"], "libs": ["user32"], "debug": true},
      "targets": {"lib": {"kind": "static", "sources": "lib.cpp"},
                  "app": {"sources": "main é.cpp", "deps": "lib"}}})"},
               {"main é.cpp", "#include \"X.H\"\n"},
               {"x.h", "int x = X;\n"},
               {"lib.cpp", "int y = Y;\n"}},
              "José (x86)");
  for (const char* name : {"../bin/cl.exe", "../bin/link.exe"}) box.write(name, readFile(RECORDER));
  box.environment = {"PATH=" + box.root / "bin", "CXX=", "CUDA_PATH=", "CUDACXX="};
  CHECK(box.compiled("-j1") == "lib.cpp main é.cpp");
  const std::string record = box.read("record.txt");
  for (const char* part :
       {"\n/std:c++17\n/O2\n/Z7\n/Iinc é\n", "(x86)/kflags-out/default/gen/kflags_config.h\n",
        "\n/showIncludes\n/Tpmain é.cpp\n", "\n/lib\n@", "/lib.lib kflags-out/default/.build/lib/",
        " \"kflags-out/default/.build/app/main é.cpp-",
        ".obj kflags-out/default/.build/.staged/lib.lib /debug", " user32.lib\n"}) {
    CHECK_HAS(record, part);
  }
  CHECK(box.compiled().empty());
  // Debug information may hold a constant that the unit does not read.
  CHECK(box.compiled("-j1 -D X=2") == "lib.cpp main é.cpp");
  CHECK(box.compiled("-j1 --option debug=false") == "lib.cpp main é.cpp");
  CHECK(box.compiled("--option debug=false -D X=2") == "main é.cpp");
  box.write("x.h", "int x = 0;\n");
  CHECK(box.compiled() == "main é.cpp");
  CHECK(box.kflags("run app -- --fail").exitCode == 42);
}

}  // namespace
}  // namespace kflags
