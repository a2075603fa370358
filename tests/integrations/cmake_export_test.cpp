// The users of an installed library.
#include "cmake_project.h"

namespace kflags {
namespace {

struct InstalledLibrary : CmakeProject {
  explicit InstalledLibrary(const std::string& more)
      : CmakeProject(
            {{"flags.json", R"x({"name": "lib", "switches": {"SIZE": 3, "WIDE": true, "OFF": false,
                "TEXT": "a, \"b\"; [$<c> ${d}", "REAL": {"type": "token", "default": "long double"},
                "AT": {"type": "token", "macro": "AT(i,j)", "default": "(i * SIZE + j)"},
                "SECRET": {"type": "int", "default": 1, "private": true}},
                "configs": {"debug": {"set": {"SIZE": 5}}}})x"},
             {"lib.h", "struct Cell {\n#ifdef WIDE\nREAL x[SIZE];\n#endif\n};\nint cell();\n"},
             {"lib.cpp", "#include \"lib.h\"\nint cell() { return sizeof(Cell) * SECRET; }"},
             {"user/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
                project(user CXX ${MORE})
                include(../prefix/cmake/lib.cmake)
                add_executable(app main.cpp ${SOURCES})
                target_link_libraries(app lib::lib))"},
             {"user/k.cu",
              "#include <lib.h>\nstatic_assert(AT(1, 0) * 16 == sizeof(Cell) && "
              "sizeof TEXT == 19, \"\");"},
             {"user/main.cpp", R"(#include <cstdio>
                #include <lib.h>
                #if defined(SECRET) || defined(OFF)
                #error
                #endif
                int main() { printf("%d %d %d %s", cell(), (int)sizeof(Cell), AT(1, 1), TEXT); })"}},
            "CXX", R"(
            add_library(lib lib.cpp)
            kflags_target(lib PUBLIC MANIFEST flags.json)
            set_property(TARGET lib PROPERTY DEBUG_POSTFIX d)
            install(TARGETS lib EXPORT lib INCLUDES DESTINATION include)
            install(FILES lib.h DESTINATION include)
            install(EXPORT lib NAMESPACE lib:: DESTINATION cmake)
            )" + more) {}

  // The prefix moves, as a package does.
  void installType(const std::string& type) const {
    shellOk(
        strf("cmake --build build --config {0} && cmake --install build --config {0} "
             "--prefix staged && mkdir -p prefix && cp -a staged/. prefix && rm -r staged",
             type));
  }

  [[nodiscard]] std::string usersOutput(const std::string& words = "") const {
    return shellOk(
        strf("cmake -G Ninja -S user -B user/build {} >&2 && "
             "cmake --build user/build >&2 && user/build/app",
             words));
  }

  static constexpr const char* kWithCuda =
      "-DMORE=CUDA -DSOURCES=k.cu -DCMAKE_CUDA_ARCHITECTURES=80";
  static std::string expected(int size) {
    return strf("{0} {0} {1} {2}", 16 * size, size + 1, "a, \"b\"; [$<c> ${d}");
  }
};

TEST_CASE("CMake: an export has the macros of the build type that its user links", "[slow]") {
  const InstalledLibrary box("");
  box.configureOk("-G 'Ninja Multi-Config'");
  box.installType("Debug");
  CHECK(box.usersOutput("-DCMAKE_BUILD_TYPE=Release") == box.expected(5));
  box.installType("Release");
  CHECK(box.usersOutput() == box.expected(3));
  CHECK(box.usersOutput("-DCMAKE_MAP_IMPORTED_CONFIG_RELEASE=Debug") == box.expected(5));
  CHECK(box.usersOutput(strf("-DCMAKE_BUILD_TYPE=Debug {}", box.kWithCuda)) == box.expected(5));
  CHECK(!has(box.read("prefix/cmake/lib.cmake"), box.folder));
}

TEST_CASE("CMake: kflags_install gives users the header, the constants and the guard", "[slow]") {
  const InstalledLibrary box("kflags_install(lib DESTINATION include/lib)");
  box.write("user/main.cpp", box.read("user/main.cpp") + "\nstatic_assert(kflags::kWide, \"\");");
  box.configureOk("-G Ninja -DCMAKE_BUILD_TYPE=Release");
  box.installType("Release");
  CHECK(box.usersOutput(box.kWithCuda) == box.expected(3));
  CHECK(!has(box.read("prefix/include/lib/lib_config.h"), "SECRET"));
  box.shellOk("cp user/build/CMakeFiles/app.dir/main.cpp.o old.o");

  box.edit("flags.json", R"("SIZE": 3)", R"("SIZE": 4)");
  box.installType("Release");
  box.shellOk("touch -d yesterday prefix/include/lib/lib_config.h");
  CHECK(box.usersOutput("-DMORE= -DSOURCES=") == box.expected(4));
  CHECK_HAS(box.shell("g++ old.o prefix/lib/liblib.a").errors, "kflags_mismatch_in_lib_of_SIZE");

  box.edit("flags.json", "i * SIZE", "i * SECRET");
  CHECK_HAS(box.configure("").errors, "AT is exported, but names the private SECRET");
  box.edit("flags.json", "i * SECRET", "i * SIZE");
  box.edit("CMakeLists.txt", "PUBLIC", "PRIVATE");
  CHECK_HAS(box.configure("").errors, "its switches are PRIVATE");
}

TEST_CASE("CMake: a user does not start with a library that was installed again", "[slow]") {
  const CmakeProject box({{"flags.json", R"({"name": "lib", "switches": {"SIZE": 4, "SAME": 1}})"},
                          {"lib.c", "int size(void) { return SIZE; }"},
                          {"user/main.c", R"(#include <dlfcn.h>
            int size(void);
            int main(int count, char** words) { return count > 1 && !dlopen(words[1], RTLD_NOW) ? 1 : size() + SIZE; })"},
                          {"user/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
      project(user C)
      include(../prefix/cmake/lib.cmake)
      foreach(linker bfd gold lld mold)
        add_executable(${linker} main.c)
        target_link_libraries(${linker} lib -fuse-ld=${linker} -Wl,--gc-sections)
      endforeach())"}},
                         "C", R"(
      add_library(lib SHARED lib.c)
      kflags_target(lib MANIFEST flags.json SET SIZE=${SIZE})
      add_library(plugin MODULE lib.c)
      kflags_target(plugin MANIFEST flags.json SET SIZE=6)
      install(TARGETS lib EXPORT lib)
      install(EXPORT lib DESTINATION cmake)
      if(WITH_HEADER)
        kflags_install(lib DESTINATION include)
      endif())");
  const auto install = [&](const std::string& words) {
    box.configureOk("-G Ninja " + words);
    box.shellOk("cmake --build build && rm -rf prefix && cmake --install build --prefix prefix");
  };
  for (const char* header : {"OFF", "ON"}) {
    install(strf("-DSIZE=4 -DWITH_HEADER={}", header));
    box.shellOk("cmake -G Ninja -S user -B user/build && cmake --build user/build");
    const Strings programs = {"bfd", "gold", "lld", "mold"};
    for (const std::string& name : programs)
      CHECK(box.shell(strf("user/build/{} build/libplugin.so", name)).exitCode == 8);
    install("-DSIZE=5");
    for (const std::string& name : programs) {
      INFO(header << " " << name);
      const Run run = box.shell("user/build/" + name);
      CHECK(run.exitCode == 127);
      CHECK_HAS(run.errors, "SIZE");
    }
  }
}

TEST_CASE("CMake: a user that is up to date does not hide a stale one", "[slow]") {
  const CmakeProject box({{"flags.json", R"({"name": "lib", "switches": {"SIZE": 4}})"},
                          {"lib.c", "int size(void) { return SIZE; }"},
                          {"user/mid.c", "int size(void); int mid(void) { return size() + SIZE; }"},
                          {"user/main.c", "int mid(void); int main(void) { return mid(); }"},
                          {"user/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
      project(user C)
      include(../prefix/cmake/lib.cmake)
      foreach(style gnu sysv)
        add_library(${style} SHARED mid.c)
        target_link_libraries(${style} lib -Wl,--hash-style=${style})
        add_executable(app_${style} main.c)
        target_link_libraries(app_${style} ${style})
      endforeach())"}},
                         "C", R"(
      add_library(lib SHARED lib.c)
      kflags_target(lib MANIFEST flags.json)
      install(TARGETS lib EXPORT lib)
      install(EXPORT lib DESTINATION cmake))");
  box.configureOk();
  const std::string buildBoth =
      "cmake --build build && rm -rf prefix && cmake --install build --prefix prefix && "
      "cmake -G Ninja -S user -B user/build && cmake --build user/build";
  box.shellOk(buildBoth + " && mkdir old && cp user/build/*.so old");
  box.edit("flags.json", "4", "5");
  box.shellOk(buildBoth);
  for (const char* style : {"gnu", "sysv"}) {
    CHECK(box.shell(strf("user/build/app_{}", style)).exitCode == 10);
    const Run run = box.shell(strf("cp old/lib{0}.so user/build && user/build/app_{0}", style));
    CHECK(run.exitCode == 127);
    CHECK_HAS(run.errors, strf("lib{}.so was built with", style));
  }
}

}  // namespace
}  // namespace kflags
