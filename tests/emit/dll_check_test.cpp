// The guard between a Windows program and its DLLs, under wine.
#include "harness.h"

namespace kflags {
namespace {

// Each defines `compile ARGUMENTS…` for a source and the folder $gen, and `dll` and `exe` that link
// their first argument from the others. They are as strict, and drop as much, as they can.
const char* const kMingw = R"(cc=x86_64-w64-mingw32-gcc-posix
    compile() { $cc -std=c89 -pedantic -Wall -Wextra -Werror -O2 -flto -fdata-sections -include $gen/kflags_config.h -c "$@"; }
    exe() { $cc -O2 -flto -Werror -Wl,--gc-sections -o "$@"; }
    dll() { exe "$@" -shared -Wl,--out-implib,${1%.dll}.lib; }
)";
const char* const kClangCl = R"(
    compile() { clang --driver-mode=cl /TP /W4 /WX /O2 /Gw /GS- /I$gen /FIkflags_config.h /c "$@" /Fo${1%.c}.o; }
    exe() { out=$1; shift; $TESTS/msvc/link.py /opt:ref /out:$out "$@"; }
    dll() { exe "$@" /dll /entry:DllMainCRTStartup /implib:${1%.dll}.lib; }
)";
// `with VALUES SOURCE` compiles with the config header of those values.
const char* const kWith =
    R"(with() { gen=gen; kflags generate --out gen $1 >/dev/null; shift; compile "$@"; }; set -e; )";

struct Dlls : Sandbox {
  explicit Dlls(std::string toolFunctions)
      : Sandbox(
            {{"flags.json",
              appManifest(R"("SIZE": 4, "REV": {"type": "int", "default": 1, "volatile": true})")},
             {"api.h", R"(#ifdef __cplusplus
                    #define API extern "C"
                    #else
                    #define API
                    #endif
                    )"},
             {"core.c",
              "#include \"api.h\"\nAPI __declspec(dllexport) int core(void) { return SIZE; }"},
             {"middle.c",
              "#include \"api.h\"\nAPI int core(void);\nAPI __declspec(dllexport) int middle(void) "
              "{ return core(); }"},
             {"main.c",
              "#include \"api.h\"\nAPI int middle(void);\nint main(void) { return middle(); }"},
             // It declares kernel32's functions with other types than Microsoft's headers do.
             {"host.c", R"(#include "api.h"
                    typedef int (*Function)(void);
                    API void* LoadLibraryA(const char*);
                    API void* GetModuleHandleA(const char*);
                    API Function GetProcAddress(void*, const char*);
                    int main(int count, char** words) {
                      int sum = 0;
                      while (--count && LoadLibraryA(*++words)) sum = 10 * sum + GetProcAddress(GetModuleHandleA(*words), "middle")();
                      return sum;
                    })"}}),
        tools(std::move(toolFunctions)) {
    environment = {"TESTS=" KFLAGS_SOURCE_DIR "/tests"};
  }

  void make(const std::string& commands) const { shellOk(joined(tools, kWith, commands)); }

  std::string tools;
};

TEST_CASE("a Windows program does not start with a DLL of other values", "[slow]") {
  for (const char* tools : {kMingw, kClangCl}) {
    INFO(tools);
    const Dlls box(tools);
    const auto withCore = [&](const std::string& values, const std::string& options = "") {
      box.make(strf("with '{}' core.c {}; dll core.dll core.o", values, options));
    };
    withCore("");
    box.make(
        "with '' middle.c -DKFLAGS_NO_GUARD; dll middle.dll middle.o core.lib; "
        "with '' main.c; exe app.exe main.o middle.lib");
    CHECK(box.wine("app.exe").exitCode == 4);
    withCore("-D REV=2");
    CHECK(box.wine("app.exe").exitCode == 4);
    withCore("-D SIZE=8");
    const Run run = box.wine("app.exe");
    CHECK(run.exitCode == 127);
    CHECK(run.errors == strf("kflags: SIZE is 8 in Z:{}\\core.dll, but 4 in the program; build "
                             "both with the same values\n",
                             replaceAll(box.folder, "/", "\\")));
    withCore("-D SIZE=8", "-DKFLAGS_NO_LOAD_CHECK");
    CHECK_HAS(box.wine("app.exe").errors, "kflags: SIZE is 4 in the program, but 8 in ");
  }
}

TEST_CASE("DLLs of two variants load side by side, unless they share one", "[slow]") {
  for (const char* tools : {kMingw, kClangCl}) {
    INFO(tools);
    const Dlls box(tools);
    box.make(R"(with '' host.c; exe host.exe host.o
        with '' core.c; with '' middle.c; dll four.dll middle.o core.o
        dll core.dll core.o; dll same.dll middle.o core.lib
        with '-D SIZE=8' core.c; with '-D SIZE=8' middle.c; dll eight.dll middle.o core.o
        dll other.dll middle.o core.lib)");
    CHECK(box.wine("host.exe four.dll eight.dll").exitCode == 48);
    CHECK(box.wine("host.exe eight.dll same.dll").exitCode == 84);
    CHECK_HAS(box.wine("host.exe same.dll other.dll").errors, "other.dll, but 4 in ");
  }
}

TEST_CASE("a program does not go on with a delay-loaded DLL of other values", "[slow]") {
  const Dlls box(kClangCl);
  box.make(R"(with '-D SIZE=8' core.c; dll core.dll core.o
      with '' main.c; with '' middle.c; exe app.exe main.o middle.o core.lib /delayload:core.dll)");
  CHECK_HAS(box.wine("app.exe").errors, "core.dll, but 4 in the program");
}

TEST_CASE("a program of MinGW objects that disagree does not start", "[slow]") {
  const Dlls box(kMingw);
  box.make(
      "with '' main.c; with '' middle.c; with '-D SIZE=8' core.c; "
      "exe app.exe main.o middle.o core.o");
  const Run run = box.wine("app.exe");
  CHECK(run.exitCode == 127);
  CHECK_HAS(run.errors, "kflags: SIZE is ");
}

}  // namespace
}  // namespace kflags
