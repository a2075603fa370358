// Checkouts that share a cache share an object only if the compiler would make the same in each.
#include "launcher.h"

namespace kflags {
namespace {

TEST_CASE("each checkout gets the object of its own relative -isystem folder") {
  const Launcher box(Files{});
  // GCC lists a system header by its real path where that is the shorter one.
  std::string detour;
  while (detour.size() < box.folder.size()) detour += "../inner/";
  for (const std::string version : {"1", "2"}) {
    box.write(version + "/vendor/inner/api.h", strf("#include \"{}../release.h\"\n", detour));
    box.write(version + "/vendor/release.h", strf("#define RELEASE {}\n", version));
    box.write(version + "/a.cpp", printing("RELEASE", "#include <inner/api.h>"));
    box.write(version + "/flags.json",
              appManifest("", R"("options": {"host": ["-isystem", "vendor"]})"));
  }
  for (const std::string version : {"1", "2", "1"}) {
    for (const std::string options : {"-isystem vendor", "-idirafter vendor", "-isystem ./vendor/"})
      box.matches("g++ -MD -c a.cpp " + options, version);
    box.matches("clang++ -MD -c a.cpp -isystem vendor", version);
    CHECK(box.ok("run app -m " + version) == version);
  }
}

TEST_CASE("a dependency file from the cache names the headers of this checkout") {
  const Launcher box(Files{});
  std::string detour;
  while (detour.size() < box.folder.size() + 8) detour += "../inner/";
  // The real path is the shorter spelling in the first two checkouts, but not in the third.
  for (const std::string& checkout : Strings{"1", "2", std::string(60, 'x')}) {
    box.write(checkout + "/vendor/inner/api.h", strf("#include \"{}../release.h\"\n", detour));
    box.write(checkout + "/vendor/release.h", "int release = 1;\n");
    box.write(checkout + "/a.c", "#include <inner/api.h>\n");
    box.matches("gcc -MD -c a.c -isystem vendor", checkout);
  }
}

TEST_CASE("headers that are twins for #pragma once in one checkout need not be in another") {
  const Launcher box(Files{});
  for (const auto& [checkout, time] : Files{{"1", "1000"}, {"2", "2000"}, {"3", "1000"}}) {
    box.write(checkout + "/left.h", "#pragma once\n+ 1\n");
    box.write(checkout + "/right.h", "#pragma once\n+ 1\n");
    box.write(checkout + "/a.cpp",
              printing("sum", "int sum = 0\n#include \"left.h\"\n#include \"right.h\"\n;"));
    box.write(checkout + "/flags.json", appManifest(""));
    box.shellOk(strf("cd {} && touch -d @1000 left.h && touch -d @{} right.h", checkout, time));
    box.matches("g++ -MD -c a.cpp", checkout);
    CHECK(box.ok("run app -m " + checkout) == (time == "1000" ? "1" : "2"));
  }
}

TEST_CASE("equal relocatable CUDA sources in two folders can be linked together", "[slow]") {
  const std::string source =
      "static __global__ void step() {}\nint enlist(void (*)());\n"
      "static int listed = enlist([] { step<<<1, 1>>>(); });\n";
  const Launcher box({{"north/part.cu", source},
                      {"south/part.cu", source},
                      {"main.cpp", "int enlist(void (*)()) { return 0; }\nint main() {}\n"}});
  box.shellOk("for d in north south; do (cd $d && kflags launch nvcc -dc part.cu) || exit; done");
  const Run link = box.shell("nvcc main.cpp north/part.o south/part.o");
  INFO(link.errors);
  CHECK(link.ok());
}

}  // namespace
}  // namespace kflags
