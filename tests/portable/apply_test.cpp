// apply, as far as the host goes: across units, libraries, linkers and build systems.
#include "cmake_project.h"
#include "run_time_project.h"

namespace kflags {
namespace {

Files linkedReaders() {
  return {{"choose.cpp", kChooser},
          {"archive.cu", "__global__ void k(int* p) { *p = VALUE; }\n" + readingValue("inArchive")},
          {"shared.c", readingValue("inShared")},
          {"main.cpp", R"(#include <cstdio>
            extern "C" int inArchive(), inShared();
            extern "C" void choose(const char*);
            void show() { printf("%d %d %d ", kflags::kValue, inArchive(), inShared()); }
            int main() { show(); choose("5"); show(); })"}};
}

TEST_CASE("apply: reaches static and shared libraries, with and without rdc", "[slow]") {
  Sandbox box(linkedReaders());
  box.write("hide.map", "{ global: inShared; local: *; };");
  box.write("flags.json", strf(R"({{"switches": {{{}}}, "options": {{"optimize": 0}}, "targets": {{
      "archive": {{"kind": "static", "sources": ["archive.cu", "choose.cpp"]}},
      "shared": {{"kind": "shared", "sources": "shared.c"}},
      "app": {{"sources": "main.cpp", "deps": ["archive", "shared"]}}}}}})",
                               kRunTimeValue));
  CHECK(box.ok("run app") == "3 3 3 5 5 5 ");
  CHECK(box.ok("run app --option rdc=true --option link=-Wl,--version-script=hide.map") ==
        "3 3 3 5 5 5 ");
}

TEST_CASE("apply: reaches plugins that are loaded before and after it, under each linker",
          "[slow]") {
  const Sandbox box({{"flags.json", appManifest(strf(R"({}, "MORE": 1)", kRunTimeValue))},
                     {"choose.cpp", kChooser},
                     {"plugin.c", readingValue("plugged")},
                     {"main.c", R"(#include <dlfcn.h>
                        #include <stdio.h>
                        void choose(const char*);
                        int load(const char* path) { return ((int (*)(void))dlsym(dlopen(path, RTLD_NOW), "plugged"))(); }
                        int main(int count, char** words) {
                          printf("%d ", load(words[1]));
                          choose("5");
                          printf("%d %d %d ", VALUE, load(words[1]), load("./late.so"));
                          dlclose(dlopen("./gone.so", RTLD_NOW));
                          choose("6");
                          printf("%d", load("./late.so"));
                        })"}});
  box.shellOk("kflags generate --out gen && c++ @gen/host.rsp -O0 -fPIC -c choose.cpp");
  const std::string header = " -O2 -include gen/kflags_config.h ";
  for (const std::string tools : {"gcc -fuse-ld=bfd", "gcc -fuse-ld=gold", "gcc -flto",
                                  "clang -fuse-ld=lld", "clang -fuse-ld=lld -flto=thin"}) {
    INFO(tools);
    const std::string start =
        tools + header + "-ffunction-sections -fdata-sections -Wl,--gc-sections -s ";
    box.shellOk(start +
                "-shared -fPIC -fvisibility=hidden -Wl,-Bsymbolic plugin.c -o early.so && "
                "cp early.so late.so && cp early.so gone.so && " +
                start + "main.c choose.o -lstdc++ -lm");
    CHECK(box.shellOk("./a.out ./early.so") == "3 5 5 5 6");
  }
  box.shellOk(
      "cc $(kflags flags host --file plugin.c --bind MORE=runtime) -shared -fPIC plugin.c -o "
      "other.so");
  CHECK_HAS(
      box.shellOk("./a.out ./other.so"),
      "has other run-time switches of 'kflags'; compare the files with `kflags inspect`] 3 3 3");
}

TEST_CASE("apply: modules of other variants or manifests keep their own values", "[slow]") {
  const Sandbox box(
      {{"flags.json",
        appManifest(
            strf(R"({}, "DIM": 1, "TILE": {{"type": "int", "expr": "DIM * VALUE"}}, "OTHER": 1)",
                 kRunTimeValue))},
       {"choose.cpp", kChooser},
       {"show.cpp",
        "#include <cstdio>\nextern \"C\" void show() { printf(\"%d %.7s, \", TILE, "
        "kflags::configText()); }"},
       {"main.c", R"(#include <dlfcn.h>
          void* load(const char* path, const char* name) { return dlsym(dlopen(path, RTLD_NOW), name); }
          int main(int count, char** words) {
            void* first = dlopen("./first.so", RTLD_NOW);
            load(words[1], "show");
            ((void (*)(const char*))dlsym(first, "choose"))("5");
            dlclose(first);
            while (*++words) ((void (*)(void))load(*words, "show"))();
          })"}});
  box.shellOk(
      "plugin() { c++ $(kflags flags host $2) -O0 -shared -fPIC show.cpp $3 -o $1.so; }; cc main.c "
      "&& "
      "plugin first '' choose.cpp && plugin same && plugin derived '-D DIM=2' && "
      "plugin other '-D OTHER=2' && plugin layout '--bind OTHER=runtime'");
  CHECK(box.shellOk("./a.out ./derived.so ./same.so ./other.so ./layout.so") ==
        "6 VALUE=3, 5 VALUE=5, 3 VALUE=3, 3 VALUE=3, ");
}

TEST_CASE("apply: reaches DLLs of MinGW and of clang-cl", "[slow]") {
  const Sandbox box({{"flags.json", appManifest(kRunTimeValue)},
                     {"choose.cpp", kChooser},
                     {"plugin.c", readingValue("plugged")},
                     {"second.c", readingValue("second")},
                     {"main.cpp", R"(#include <windows.h>
                        #include <psapi.h>
                        #include <cstdio>
                        extern "C" void choose(const char*);
                        int load(const char* path) { return (int)GetProcAddress(LoadLibraryA(path), "plugged")(); }
                        int main() {
                          printf("%d ", load("early.dll") + load("cl.dll"));
                          choose("5");
                          printf("%d %d %d %d", VALUE, load("early.dll"), load("late.dll"), load("cl.dll"));
                        })"}});
  box.shellOk(R"(set -e; kflags generate --out gen
      x86_64-w64-mingw32-gcc-posix -O2 -include gen/kflags_config.h -shared plugin.c second.c -o early.dll
      cp early.dll late.dll
      clang --driver-mode=cl /O2 /Zl /GS- /Igen /FIkflags_config.h /Gs99999 /c plugin.c
      lld-link /dll /noentry /opt:ref /out:cl.dll plugin.obj /usr/x86_64-w64-mingw32/lib/libkernel32.a
      x86_64-w64-mingw32-g++-posix @gen/host.rsp -O0 -static main.cpp choose.cpp -o app.exe)");
  CHECK(box.wine("app.exe").output == "6 5 5 5 5");
}

TEST_CASE("CMake: BIND, and the user of an installed library follows what that applies", "[slow]") {
  Files files = linkedReaders();
  files["flags.json"] =
      R"({"switches": {"SECRET": {"type": "double", "default": 1, "private": true}, "VALUE": 3}})";
  files["user/CMakeLists.txt"] = R"(cmake_minimum_required(VERSION 3.22)
      project(user C CXX)
      include(../prefix/cmake/lib.cmake)
      add_executable(app ../main.cpp stub.c)
      target_link_libraries(app shared))";
  files["user/stub.c"] = readingValue("inArchive");
  const CmakeProject box(files, "C CXX CUDA", R"(
      add_library(shared SHARED shared.c choose.cpp)
      kflags_target(shared MANIFEST flags.json BIND VALUE=runtime SECRET=runtime)
      add_executable(app main.cpp archive.cu)
      target_link_libraries(app shared)
      install(TARGETS shared EXPORT lib)
      install(EXPORT lib DESTINATION cmake)
      if(NOT MACROS_ONLY)
        kflags_install(shared DESTINATION include)
      endif())");
  box.configureOk("-G Ninja -DCMAKE_CUDA_ARCHITECTURES=80");
  CHECK(box.output() == "3 3 3 5 5 5 ");
  const std::string use =
      "cmake --install build --prefix prefix >&2 && cmake -G Ninja -S user -B "
      "user/build >&2 && cmake --build user/build -- -k0 >&2 && user/build/app";
  CHECK(box.shellOk(use) == "3 3 3 5 5 5 ");
  CHECK(!has(box.read("prefix/include/kflags_config.h"), "SECRET"));
  box.configureOk("-DMACROS_ONLY=ON");
  box.shellOk("rm -r prefix user/build");
  CHECK_HAS(box.shell(use).errors, "VALUE_is_a_run_time_switch_so_use_kflags_install");
}

}  // namespace
}  // namespace kflags
