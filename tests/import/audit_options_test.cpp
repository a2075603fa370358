// What audit makes of definitions that change nothing, and of options that have to agree.
#include "harness.h"

namespace kflags {
namespace {

// main.cpp and k.cu, which both include api.h.
struct AuditedPair : Sandbox {
  explicit AuditedPair(const std::string& header = "#include <vector>\nstruct S { int n; };\n")
      : Sandbox({{"api.h", header},
                 {"main.cpp", "#include \"api.h\"\n"},
                 {"k.cu", "#include \"api.h\"\n"}}) {}

  // The messages of the findings.
  [[nodiscard]] std::string audit(const std::string& host, const std::string& cuda) const {
    writeDatabase("compile_commands.json", {host + " -c main.cpp", cuda + " -c k.cu"});
    const Run run = kflags("audit . --json");
    const Json report = run.json();
    Strings messages;
    for (const Json& one : report["findings"].items) messages.push_back(one["message"].text);
    CHECK(run.exitCode == (messages.empty() ? 0 : 1));
    return join(messages, "\n");
  }
};

TEST_CASE("audit minds the width of off_t and time_t only on a 32-bit target", "[quick]") {
  const AuditedPair box;
  CHECK(
      box.audit("g++ -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64 -D_LARGEFILE_SOURCE", "nvcc").empty());
  CHECK(box.audit("aarch64-linux-gnu-g++ -D_FILE_OFFSET_BITS=64", "nvcc").empty());
  CHECK(box.audit("cl.exe /D_FILE_OFFSET_BITS=64", "nvcc.exe -m32").empty());
  CHECK(box.audit("g++ -m32 -D_FILE_OFFSET_BITS=32", "nvcc -m32").empty());
  for (const char* cuda : {"nvcc -m32", "nvcc --machine 32", "nvcc -Xcompiler=-m32",
                           "nvcc -ccbin /opt/arm-linux-gnueabihf-g++"}) {
    CHECK(box.audit("g++ -m32 -D_FILE_OFFSET_BITS=64", cuda) ==
          "_FILE_OFFSET_BITS is not defined for CUDA code (k.cu), but 64 for host code (main.cpp)");
  }
  CHECK_HAS(box.audit("g++ -m32", "nvcc"), "the size of pointers differs");
  CHECK_HAS(box.audit("g++ -m32 -D_TIME_BITS=64", "nvcc -m32"), "_TIME_BITS is not defined");
  const AuditedPair reader("#if _FILE_OFFSET_BITS == 64\nusing Offset = long;\n#endif\n");
  CHECK_HAS(reader.audit("g++ -D_FILE_OFFSET_BITS=64", "nvcc"), "_FILE_OFFSET_BITS is not defined");
}

TEST_CASE("audit minds a macro of the C++ library only if it changes that library", "[quick]") {
  const AuditedPair box;
  CHECK(box.audit("g++ -D_GLIBCXX_ASSERTIONS=1 -D_GLIBCXX_USE_CXX11_ABI=1", "nvcc").empty());
  CHECK(box.audit("g++ -D_ITERATOR_DEBUG_LEVEL=1 -D_DEBUG", "nvcc").empty());
  CHECK_HAS(box.audit("g++ -D_GLIBCXX_USE_CXX11_ABI=0", "nvcc"), "_GLIBCXX_USE_CXX11_ABI is not");
  CHECK_HAS(box.audit("g++ -D_GLIBCXX_DEBUG", "nvcc"), "_GLIBCXX_DEBUG is not");
  CHECK(box.audit("g++ -D_GLIBCXX_DEBUG", "nvcc -ptx").empty());

  CHECK(box.audit("cl.exe /D_GLIBCXX_DEBUG /D_ITERATOR_DEBUG_LEVEL=0", "nvcc.exe").empty());
  CHECK(box.audit("cl.exe /MDd /D_DEBUG /D_ITERATOR_DEBUG_LEVEL=2", "nvcc.exe -Xcompiler /MDd")
            .empty());
  CHECK(box.audit("cl.exe /MDd /D_ITERATOR_DEBUG_LEVEL=0",
                  "nvcc.exe -Xcompiler /MDd -D_HAS_ITERATOR_DEBUGGING=0")
            .empty());
  CHECK_HAS(box.audit("cl.exe /MDd /D_ITERATOR_DEBUG_LEVEL=0", "nvcc.exe -Xcompiler /MDd"),
            "_ITERATOR_DEBUG_LEVEL is not defined for CUDA code");
  CHECK_HAS(box.audit("cl.exe /MD /D_DEBUG", "nvcc.exe -Xcompiler /MD"), "_DEBUG is not defined");
  CHECK(AuditedPair("#include <stdio.h>").audit("cl.exe /D_DEBUG", "nvcc.exe").empty());
}

TEST_CASE("audit passes over a definition with which each test comes out the same", "[quick]") {
  const auto audit = [](const char* header, const char* host, const char* cuda = "") {
    return AuditedPair(header).audit(strf("g++ {}", host), strf("nvcc {}", cuda));
  };
  CHECK(audit("#if N\nint n;\n#endif", "-DN=0").empty());
  CHECK(audit("#ifdef N\nint n;\n#endif", "-DN=1", "-DN=2").empty());
  CHECK(audit("#if defined(A) || defined(B)\nint n;\n#endif", "-DA", "-DB").empty());
  CHECK(audit("#ifndef N\n#define N 4\n#endif\nint n[N];", "-DN=4").empty());
  CHECK_HAS(audit("#ifdef N\nint n;\n#endif", "-DN=0"), "N is not defined");
  CHECK_HAS(audit("#if defined(A) && defined(B)\nint n;\n#endif", "-DA -DB"), "B is not defined");
  CHECK_HAS(audit("#ifndef N\n#define N 4\n#endif\nint n[N];", "-DN=8"), "N is not defined");
  CHECK_HAS(audit("#ifndef N\n#define N 4\nint usual;\n#endif", "-DN=4"), "N is not defined");
  CHECK_HAS(audit("#if CUDART_VERSION > 1\n#define N 4\n#endif\nint n[N];", "-DN=4"), "N is not");
}

TEST_CASE("audit says what it has not checked, and which command checks it", "[quick]") {
  const AuditedPair box("struct S {\n#ifdef __CUDACC__\nvoid* stream;\n#endif\n};");
  const std::string unchecked =
      "This audit covers definitions and options, so a type may still have two layouts. ";
  box.writeDatabase("my build.json", {"g++ -c main.cpp", "nvcc -c k.cu"});
  const std::string help =
      unchecked + "To compare layouts, run `kflags audit --layouts 'my build.json'`.";
  CHECK(box.kflags("audit 'my build.json'").errors ==
        strf("Read 1 host unit and 1 CUDA unit.\nNo findings.\n{}\n", help));
  CHECK(box.kflags("audit 'my build.json' --json").json()["help"].text == help);
  CHECK(box.audit("cl.exe", "nvcc.exe").empty());
  CHECK_HAS(box.kflags("audit .").errors, unchecked + "kflags cannot read the layouts of cl.exe.");

  box.write("api.h",
            "#ifdef _OPENMP\n#define N 8\n#else\n#define N 1\n#endif\nstruct S { int n[N]; };");
  CHECK(box.audit("g++ -fopenmp", "nvcc").empty());
  CHECK_HAS(box.kflags("audit .").errors,
            "help: this is only a note, as no header of both was seen to test it around a member "
            "or a type alias; its effect was not checked\n");
}

TEST_CASE("audit compares the options of cl.exe that have to agree", "[quick]") {
  const AuditedPair box;
  CHECK(box.audit("cl.exe /MDd", "nvcc.exe -Xcompiler=-MD") ==
        "the C runtime library differs: CUDA code (k.cu) has -MD, but host code (main.cpp) has "
        "/MDd");
  CHECK(box.audit("clang-cl -MD", "nvcc.exe -MD -MT k.obj") ==
        "the C runtime library differs: CUDA code (k.cu) has the default, /MT, but host code "
        "(main.cpp) has -MD");
  CHECK(box.audit("cl.exe /MT /Zp8 /Zc:wchar_t /Gz /EHsc /GR- /arch:AVX2", "nvcc.exe").empty());
  CHECK(box.audit("cl.exe /MT /MD", "nvcc.exe -Xcompiler /EHsc,/MD").empty());
  for (const char* option : {"/MTd", "/Zp4", "/Zp", "/J", "/Zc:wchar_t-", "/Gv", "/vmg"}) {
    INFO(option);
    CHECK_HAS(box.audit(strf("cl.exe {}", option), "nvcc.exe"), strf("(main.cpp) has {}", option));
    CHECK_HAS(box.audit("cl.exe", strf("nvcc.exe -Xcompiler {}", option)), "(k.cu) has /");
    CHECK(box.audit(strf("cl.exe {}", option), strf("nvcc.exe -Xcompiler {}", option)).empty());
  }
  CHECK_HAS(box.audit("cl.exe /Gz", "nvcc.exe -m32"), "the calling convention differs");
  CHECK_HAS(box.audit("g++ -fshort-enums", "nvcc"), "the size of enums differs");

  // PTX is never linked, but it shares structs with the program that loads it.
  CHECK(box.audit("cl.exe /MDd", "nvcc.exe -ptx").empty());
  CHECK_HAS(box.audit("cl.exe /Zp2", "nvcc.exe -ptx"), "the packing of structs differs");
}

TEST_CASE("audit compares the sign of char with the target's default", "[quick]") {
  const AuditedPair box;
  CHECK(box.audit("x86_64-linux-gnu-g++ -funsigned-char", "nvcc") ==
        "the sign of char differs: CUDA code (k.cu) has the default, -fsigned-char, but host code "
        "(main.cpp) has -funsigned-char");
  CHECK_HAS(box.kflags("audit .").output, "and for device code -Xcicc --unsigned_chars");
  CHECK(box.audit("x86_64-linux-gnu-g++ -fsigned-char", "nvcc").empty());
  CHECK(box.audit("g++ -funsigned-char", "nvcc -Xcompiler=-fno-signed-char").empty());
  CHECK_HAS(box.audit("g++ -funsigned-char", "nvcc -Xcompiler=-fsigned-char"), "the sign of char");
  CHECK(box.audit("aarch64-linux-gnu-g++ -funsigned-char", "nvcc").empty());
  CHECK_HAS(box.audit("aarch64-linux-gnu-g++ -fsigned-char", "nvcc"), "the sign of char differs");
}

TEST_CASE("audit knows the macros that the options of cl.exe define", "[quick]") {
  const AuditedPair box("struct S {\n#if defined(__AVX2__) || defined(_DEBUG)\nint n;\n#endif\n};");
  CHECK_HAS(box.audit("cl.exe /arch:AVX2", "nvcc.exe"), "__AVX2__ is not defined for CUDA code");
  CHECK_HAS(box.audit("cl.exe /MDd", "nvcc.exe -ptx"), "_DEBUG is not defined for CUDA code");
  CHECK(box.audit("cl.exe /MDd", "nvcc.exe -ptx -D_DEBUG").empty());
}

TEST_CASE("audit minds a macro of Visual Studio's templates that chooses a source's #include",
          "[quick]") {
  const std::string choice = "#ifndef WIN64\n#include <unistd.h>\n#endif\n";
  const AuditedPair box(choice);
  CHECK(box.audit("cl.exe /DWIN64", "nvcc.exe").empty());
  box.write("k.cu", choice);
  CHECK_HAS(box.audit("cl.exe /DWIN64", "nvcc.exe"), "WIN64 is not defined for CUDA code");
}

TEST_CASE("audit asks a compiler for its standard where only the other side states one") {
  const AuditedPair box("#if __cplusplus >= 201703L\nusing N = long;\n#endif\n");
  box.script("old/g++", "touch \"$0.asked\"; exec g++ -std=gnu++14 \"$@\"");
  CHECK(box.audit("old/g++", "nvcc").empty());
  CHECK_FALSE(statusOf(box / "old/g++.asked").exists());
  CHECK(box.audit("old/g++", "nvcc -std=c++17") ==
        "CUDA code (k.cu) is C++17, but host code (main.cpp) is C++14");
  CHECK(box.audit("old/g++", "nvcc -std=c++14").empty());
  CHECK(box.audit("gone/g++", "nvcc -std=c++17").empty());
}

TEST_CASE("audit finds a macro that only one side has from a forced header", "[quick]") {
  const AuditedPair box(
      "#ifndef N\n#define N 4\n#endif\nstruct S {\n#ifdef WIDE\nint n[N];\n#endif\n};\n");
  box.write("forced.h",
            "#ifndef FORCED_H\n#define FORCED_H\n#define S2 1\n#include \"wide.h\"\n#endif\n");
  box.write("wide.h", "#define WIDE\n");
  CHECK(box.audit("g++ -include forced.h", "nvcc") ==
        "WIDE is not defined for CUDA code (k.cu), but 1 for host code (main.cpp)");
  CHECK_HAS(box.audit("cl.exe /FIforced.h", "nvcc.exe"), "WIDE is not defined for CUDA code");
  CHECK_HAS(box.audit("g++", "nvcc -include forced.h"), "WIDE is not defined for host code");
  CHECK(box.audit("g++ -include forced.h", "nvcc -DWIDE").empty());
  CHECK(box.audit("g++ -include forced.h", "nvcc -include wide.h").empty());
  box.write("wide.h", "#define N 8\n");
  CHECK_HAS(box.audit("g++ -include forced.h", "nvcc"), "N is not defined for CUDA code");
  for (const char* unchanging :
       {"#define N 4", "#if 0\n#define WIDE\n#endif", "#define WIDE\n#undef WIDE"}) {
    box.write("wide.h", unchanging);
    CHECK(box.audit("g++ -include forced.h", "nvcc").empty());
  }
  box.write("wide.h", "#define WIDE\n");
  box.write("k.cu", "#include \"wide.h\"\n#include \"api.h\"\n");
  CHECK(box.audit("g++ -include forced.h", "nvcc").empty());
}

TEST_CASE("audit lets a DLL have a C runtime library of its own", "[quick]") {
  const AuditedPair box;
  const auto exitCode = [&](const char* more) {
    box.writeDatabase("compile_commands.json",
                      {"cl.exe /MD /Foapp.dir/main.obj /c main.cpp",
                       strf("nvcc.exe {} -o gpu.dir/k.obj -c k.cu", more)});
    return box.kflags("audit .").exitCode;
  };
  CHECK(exitCode("") == 1);
  CHECK(exitCode("-Dgpu_EXPORTS") == 0);
}

TEST_CASE("audit minds one host file's option only if a shared header depends on it", "[quick]") {
  const auto exitCode = [](const char* header, const char* option) {
    const AuditedPair box(header);
    box.write("other.cpp", "");
    box.writeDatabase("compile_commands.json", {strf("cl.exe {} /c main.cpp", option),
                                                "cl.exe /c other.cpp", "nvcc.exe -c k.cu"});
    return box.kflags("audit .").exitCode;
  };
  CHECK(exitCode("void f(char*);", "/Zc:wchar_t- /Zp1") == 0);
  CHECK(exitCode("void f(wchar_t*);", "/Zc:wchar_t-") == 1);
  CHECK(exitCode("struct S { char c; int n; };", "/Zp1") == 1);
  CHECK(exitCode("void f(char*);", "/MD") == 1);
}

TEST_CASE("audit reads the sources of a Windows build as Windows does", "[quick]") {
  const AuditedPair box("#include \"Sub\\\\DEEP.h\"\n#include \"resource.h\"\n");
  box.write("sub/deep.H", "#include \"forms.h\"\n");
  box.write("forms.h", "#ifdef _WIN32\nint n = N;\n#else\nint m = M;\n#endif\n");
  box.shellOk("echo '#include <big.h>' | iconv -t UTF-16 > resource.h");
  box.shellOk("echo '#define ICON R' | iconv -t UTF-16BE > big.h");
  CHECK(box.audit("cl.exe /DM /DN /DR /DUNREAD", "nvcc.exe") ==
        "N is not defined for CUDA code (k.cu), but 1 for host code (main.cpp)\n"
        "R is not defined for CUDA code (k.cu), but 1 for host code (main.cpp)");
}

}  // namespace
}  // namespace kflags
