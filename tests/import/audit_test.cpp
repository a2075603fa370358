// audit and init, on projects that have never heard of kflags.
#include "harness.h"

namespace kflags {
namespace {

struct Foreign : Sandbox {
  Foreign()
      : Sandbox({{"inc/shared.h",
                  "#ifdef WIDE\n#endif\nint size = SIZE; // HOST_ONLY\n#ifdef lib_EXPORTS\n#endif\n"
                  "#if __cplusplus >= 201703L\n#endif\n#if __cplusplus > 201703L\n#endif\n"},
                 {"a.cpp", "#include <shared.h>\nint only = HOST_ONLY;"},
                 {"k.cu", "#include \"inc/shared.h\"\n"}}) {}

  // "code macro" for each finding.
  [[nodiscard]] std::string audit(const std::string& host, const std::string& cuda) const {
    JsonWriter json;
    json.array()
        .object()
        .key("directory")
        .string(folder)
        .key("file")
        .string("a.cpp")
        .key("command")
        .string(host + " a.cpp")
        .end();
    json.object()
        .key("directory")
        .string(folder)
        .key("file")
        .string("k.cu")
        .key("arguments")
        .strings(shellSplit(cuda + " k.cu"));
    write("compile_commands.json", json.finish());
    const Run run = kflags("audit compile_commands.json --json");
    const Json report = run.json();
    Strings lines;
    for (const Json& one : report["findings"].items)
      lines.push_back(strf("{} {}", one["code"].text, one["macro"].text));
    CHECK(run.exitCode == (lines.empty() ? 0 : 1));
    return join(lines, "; ");
  }
};

TEST_CASE("audit finds a macro that one side lacks and reads") {
  const Foreign box;
  CHECK(box.audit("g++ -Iinc -DWIDE", "nvcc") == "macro-differs WIDE");
  CHECK(box.audit("g++ -I inc", "nvcc -D WIDE") == "macro-differs WIDE");
  CHECK(box.audit("g++ -Iinc -DSIZE=1", "nvcc -DSIZE=2") == "macro-differs SIZE");
  CHECK(box.audit("g++ -Iinc -DWIDE", "nvcc -DWIDE -UWIDE") == "macro-differs WIDE");
  CHECK(box.audit("g++ -Iinc -DWIDE=1 -DHOST_ONLY -Dlib_EXPORTS", "nvcc -DWIDE -DUNREAD").empty());
}

TEST_CASE("audit reads launchers, response files and MSVC's spellings") {
  const Foreign box;
  box.write("host.rsp", "-Iinc \"-DSIZE=4\" @more.rsp");
  box.write("more.rsp", "-DWIDE");
  box.write("nvcc.rsp", "--define-macro SIZE=4");
  CHECK(box.audit("ccache g++ @host.rsp",
                  "env A=1 sccache /opt/nvcc --options-file nvcc.rsp -Xcompiler=-fPIC,-DWIDE")
            .empty());
  CHECK(box.audit("ccache g++ @host.rsp", "ccache nvcc -optf=nvcc.rsp") == "macro-differs WIDE");
  CHECK(box.audit("g++ -Iinc -Wp,-DSIZE=4 -DWIDE", "nvcc -DSIZE=4,WIDE=1").empty());
  const std::string cl =
      R"("C:\Program Files\VC\cl.exe" /nologo /I.\inc /DWIDE /D SIZE=4 /std:c++17 /c)";
  CHECK(box.audit(cl, "nvcc.exe -DSIZE=4 -Xcompiler '\"/EHsc /DWIDE\"'").empty());
  CHECK(box.audit(cl, "nvcc.exe -DSIZE=4 -std=c++14") ==
        "macro-differs WIDE; std-differs __cplusplus");
}

TEST_CASE("audit reads commands by the rules of Windows") {
  const Foreign box;
  CHECK(box.audit(R"(cl.exe "-IC:\a b\\" /Iinc /DWIDE)", "nvcc.exe") == "macro-differs WIDE");
  CHECK(box.audit(R"(cl.exe /Iinc "/DSIZE=""a""")", R"(nvcc.exe '-DSIZE=\"a\"')").empty());
  CHECK(box.audit("clang --driver-mode=cl /Iinc /DWIDE", "nvcc.exe") == "macro-differs WIDE");
  CHECK(box.audit("cl.exe /Iinc /DWIDE /DSIZE=4", "nvcc.exe -DSIZE=4,WIDE=1").empty());
  CHECK(box.audit("cl.exe /Iinc /DSIZE=f(a,b)", "nvcc.exe '-DSIZE=f(a,b)'") ==
        "mangled-value SIZE");
  CHECK(box.audit("cl.exe /Iinc /DSIZE=$a", "nvcc.exe '-DSIZE=$a'").empty());

  box.write("nvcc.rsp", R"(-I"C:\a b" "-DSIZE=\"a\,b\"" -Xcompiler /DWIDE)");
  for (const char* encode :
       {"iconv -t UTF-16", "iconv -t UTF-16LE", "sed '1s/^/\\xef\\xbb\\xbf/'"}) {
    INFO(encode);
    box.shellOk(strf(R"(printf '%s\r\n' /DWIDE /Iinc '/DSIZE=\"a,b\"' | {} > cl.rsp)", encode));
    CHECK(box.audit("cl.exe @cl.rsp", "nvcc.exe -optf nvcc.rsp").empty());
    CHECK(box.audit("cl.exe @cl.rsp", "nvcc.exe -DWIDE") == "macro-differs SIZE");
  }
}

TEST_CASE("audit finds exactly the values that nvcc really mangles") {
  const Foreign box;
  box.write("v.cu", "V");
  for (const char* value : {"a,b", "f(a,b)", "\"a,b\"", "\"a b\"", "\"a\\nb\"", "\"$HOME\"",
                            "\"C:\\\\dir\"", "1.5f", "\"5$\""}) {
    INFO(value);
    const std::string define = shellQuote(strf("-DV={}", value));
    const bool survives = box.shellOk(strf("nvcc -E -D__CUDA_RUNTIME_H__ {} v.cu | tail -1",
                                           define)) == strf("{}\n", value);
    CHECK(box.audit("g++ " + define, "nvcc " + define) == (survives ? "" : "mangled-value V"));
  }
  CHECK(box.audit("g++ -DV=a,b", "nvcc '-DV=a\\,b'").empty());
}

TEST_CASE("audit compares standards, not their spellings") {
  const Foreign box;
  CHECK(box.audit("g++ -Iinc -std=c++20", "nvcc --std c++17") == "std-differs __cplusplus");
  CHECK(box.audit("g++ -Iinc -std=gnu++2a", "nvcc -std=c++20").empty());
  box.write("inc/shared.h", "#ifdef __cplusplus\n#endif\n#if __cplusplus >= 201103L\n#endif\n");
  CHECK(box.audit("g++ -Iinc -std=c++20", "nvcc --std c++17").empty());
  box.write("compile_commands.json", R"([{"directory": ".", "file": "a.cpp"}])");
  CHECK_HAS(box.refused("audit ."),
            "compile_commands.json:1:2: error: the key 'command' is missing");
}

TEST_CASE("audit minds a macro only where it decides something") {
  const Foreign box;
  const auto auditWith = [&](const char* header, const char* option) {
    box.write("inc/shared.h", header);
    return box.audit(strf("g++ -Iinc {}", option), "nvcc");
  };
  CHECK(auditWith("#ifdef _WIN32\n#ifdef W\nint w;\n#endif\n#endif", "-DW").empty());
  CHECK(auditWith("#if defined(_WIN32) && W > 1\nint w;\n#endif", "-DW").empty());
  CHECK(auditWith("#if defined(W) || defined(__CUDACC__)\nint w;\n#endif", "-DW").empty());
  CHECK(auditWith("#ifdef _WIN32\n#elif W\nint w;\n#endif", "-DW") == "macro-differs W");
  CHECK(auditWith("#if CUDART_VERSION > 1 && W\nint w;\n#endif", "-DW") == "macro-differs W");
  CHECK(auditWith("#ifdef W\n#define API __attribute__((visibility(\"default\")))\n#else\n#define "
                  "API\n#endif",
                  "-DW")
            .empty());
  CHECK_HAS(box.kflags("audit .").errors, "it only decides how symbols are exported");
  CHECK(auditWith("struct S {\n#ifdef _OPENMP\nint lock;\n#endif\n};", "-fopenmp") ==
        "macro-differs _OPENMP");
  CHECK(box.audit("g++ -Iinc -fopenmp", "nvcc -Xcompiler=-fopenmp").empty());
  CHECK(auditWith("#ifdef _OPENMP\n#include <omp.h>\n#endif\nstruct S { void f() {\n#ifdef "
                  "_OPENMP\nint n;\n#endif\n} };",
                  "-fopenmp")
            .empty());
}

TEST_CASE("audit finds a difference in one target, though each unit has a partner that agrees") {
  const std::string reader = "#include \"w.h\"";
  const Sandbox box({{"w.h", "#ifdef WIDE\nusing Real = double;\n#endif"},
                     {"h.cpp", reader},
                     {"g.cpp", reader},
                     {"a.cu", reader},
                     {"b.cu", reader}});
  box.writeDatabase("all.json",
                    {"g++ -DWIDE -c h.cpp", "g++ -c g.cpp", "nvcc -c a.cu", "nvcc -DWIDE -c b.cu"});
  CHECK(box.kflags("audit all.json").exitCode == 1);
  box.writeDatabase("host.json", {"g++ -DWIDE -c h.cpp", "g++ -c g.cpp"});
  const Run run = box.kflags("audit host.json");
  CHECK(run.ok());
  CHECK_HAS(run.errors, "nothing was compared, as the database has no CUDA unit");
}

TEST_CASE("a CMake project is audited, and becomes a manifest that builds the same program",
          "[slow]") {
  const Sandbox box(
      {{"CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(demo CXX CUDA)
set(CMAKE_CUDA_ARCHITECTURES 80 90-real)
add_compile_definitions(SIZE=8 RATE=0.5f "TEXT=\"a b\"" REAL=double OWN=1)
include_directories(inc)
add_library(lib SHARED src/k.cu)
target_compile_options(lib PRIVATE --use_fast_math --extended-lambda -Xcompiler=-Wall)
add_executable(app src/main.cpp)
target_compile_definitions(app PRIVATE ${DRIFT})
target_link_libraries(app lib)
)"},
       {"inc/lib.h", "#if defined(lib_EXPORTS) || defined(WIDE)\n#endif\nREAL value();\n"},
       {"src/k.cu", "#include <lib.h>\nREAL value() { return SIZE * RATE; }"},
       {"src/main.cpp",
        "#include <cstdio>\n#include <lib.h>\n#undef OWN\nint main() { printf(\"%s %g\", TEXT, "
        "value()); }"}},
      "demo");
  box.shellOk(
      "cmake -S . -B build -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "
      "-DDRIFT=WIDE");
  CHECK_HAS(box.kflags("audit build").output,
            "WIDE is not defined for CUDA code (src/k.cu), but 1 for host code (src/main.cpp)");
  box.shellOk("cmake build -DDRIFT=");
  box.ok("audit build/compile_commands.json");

  box.ok("init --from build/compile_commands.json");
  INFO(box.read("flags.json"));
  CHECK(box.ok("run app") == "a b 4");
  const Json shown = box.kflags("show --json").json();
  Strings types;
  for (const Json& one : shown["switches"].items) types.push_back(one.key + ":" + one["type"].text);
  CHECK(join(types, " ") == "NDEBUG:flag OWN:int RATE:float REAL:token SIZE:int TEXT:string");
  CHECK(shown["options"]["arch"]["value"].strings() == Strings{"80", "90-real"});
  CHECK(shown["options"]["optimize"]["value"].text == "3");
  CHECK(shown["options"]["fast_math"]["value"].isTrue());
}

TEST_CASE("init writes a starter that builds, and overwrites nothing") {
  const Sandbox box({{"main.cu", "mine"}}, "my project");
  box.ok("init");
  CHECK(box.ok("run app -c debug").starts_with("BLOCK_SIZE=256\nCHECKS=true\n"));
  CHECK(box.read("main.cu") == "mine");
  box.ok("check");
  const std::string manifest = box.read("flags.json");
  CHECK_HAS(box.refused("init"), "exists already");
  CHECK(box.read("flags.json") == manifest);
}

TEST_CASE("audit blames no difference between units that are never linked together") {
  const Sandbox box({{"data.h", "struct Data {\n#ifdef USE_CUDA\nvoid* device;\n#endif\nint n; };"},
                     {"cpu.cpp", "#include \"data.h\""},
                     {"gpu.cu", "#include \"data.h\""},
                     {"main.cpp", "int main() {}"}});
  const Strings compiles = {"g++ -c -o cpu.dir/cpu.o cpu.cpp",
                            "nvcc -DUSE_CUDA -c -o gpu.dir/gpu.o gpu.cu",
                            "g++ -c -o app.dir/main.o main.cpp"};
  const auto audited = [&](const Strings& more) {
    Strings commands = compiles;
    extend(commands, more);
    box.writeDatabase("compile_commands.json", commands);
    return box.kflags("audit .");
  };
  CHECK(audited({}).exitCode == 1);
  CHECK(audited({"g++ -DUSE_CUDA -c -o twin.dir/cpu.o cpu.cpp"}).exitCode == 0);
  CHECK(audited({"g++ -o app app.dir/main.o cpu.dir/cpu.o gpu.dir/gpu.o"}).exitCode == 1);
  const Run apart = audited(
      {"g++ -o app app.dir/main.o cpu.dir/cpu.o", "g++ -o other app.dir/main.o gpu.dir/gpu.o"});
  CHECK(apart.exitCode == 0);
  CHECK_HAS(apart.errors, "no link of this build brings the two together");
}

}  // namespace
}  // namespace kflags
