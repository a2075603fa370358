// Inputs that no dependency file lists, and bytes that a scan could misread.
#include "kflags/toolchain/compilers.h"
#include "launcher.h"

namespace kflags {
namespace {

TEST_CASE("a link in a system include path is followed anew") {
  const Sandbox box({{"v1/x.h", "#define V 1"},
                     {"v2/x.h", "#define V 2"},
                     {"main.cpp", printing("V", "#include <sub/x.h>")}});
  const auto check = [&](const std::string& folder, const std::string& link) {
    INFO(link);
    box.write("flags.json",
              appManifest("", strf(R"("options": {{"host": ["-isystem", "{}"]}})", box / folder)));
    for (const char* version : {"1", "2", "1"}) {
      box.shellOk("ln -sfn " + replaceAll(link, "%", version));
      CHECK(box.ok("run app") == version);
    }
  };
  box.shellOk(
      "mkdir -p a-long-name another-name/sub r1/sub r2/sub && cp v1/* r1/sub && cp v2/* r2/sub");
  check("the-current-one", "r% the-current-one");
  check("a-long-name", "../v% a-long-name/sub");
  check("another-name", "../../v%/x.h another-name/sub/x.h");
}

TEST_CASE("a header that __has_include asks for by way of a macro is seen", "[slow]") {
  for (const char* extension : {"cpp", "cu"}) {
    for (const char* query :
         {"#if __has_include(NAME)", "#define HAVE(x) __has_include(x)\n#if HAVE(\"user.h\")"}) {
      INFO(query);
      const std::string source = strf("main.{}", extension);
      const Sandbox box(
          {{"flags.json", appManifest(R"("NAME": "user.h")")},
           {source, printing("V", strf("{}\n#define V 1\n#else\n#define V 0\n#endif", query))}});
      CHECK_HAS(box.kflags("build --explain").errors, "may ask for any header");
      CHECK(box.compiled().empty());
      box.write("user.h", "");
      CHECK(box.ok("run app") == "1");
      removeEmpty(box / "user.h");
      CHECK(box.compiled().empty());
      CHECK(box.ok("run app") == "0");
    }
  }
}

TEST_CASE("the toolkit's and the standard library's headers limit no reuse", "[slow]") {
  const std::string headers =
      "#include <bits/stdc++.h>\n#include <unistd.h>\n#include <cuda/std/atomic>\n"
      "#include <cuda_fp16.h>\n";
  const Sandbox box({{"flags.json", appManifest(R"("UNREAD_SWITCH": 1)")},
                     {"main.cpp", headers + "int main() {}"},
                     {"k.cu", "#include <cuda/std/atomic>\n#include <cuda_fp16.h>\n"}});
  CHECK(occurrences(box.kflags("build --explain").errors, "these options\n") == 2);
  CHECK_FALSE(has(box.kflags("build -v -D UNREAD_SWITCH=2").errors, "-MF"));
}

TEST_CASE("a user's header among the generated files is an input like any other") {
  const Sandbox box({{"kflags-out/default/gen/mine.h", "#define V N"},
                     {"flags.json", appManifest(R"("N": 1)")},
                     {"main.cpp", printing("V", "#include \"mine.h\"")}});
  CHECK(box.ok("run app") == "1");
  box.edit("flags.json", R"("N": 1)", R"("N": 2)");
  CHECK(box.ok("run app") == "2");
  box.write("kflags-out/default/gen/mine.h", "#define V N + 1");
  CHECK(box.ok("run app") == "3");
}

TEST_CASE("a file that the assembler reads is never stale") {
  const Sandbox box({{"flags.json", appManifest("")},
                     {"data", "A"},
                     {"main.cpp", printing("blob", R"(asm("blob: .incbin \"data\"\n");
                                                      extern const char blob;)")}});
  CHECK(box.ok("run app") == "65");
  box.write("data", "B");
  CHECK(box.ok("run app") == "66");
}

TEST_CASE("a wrapper is asked again by every build, and a compiler itself is not") {
  const Sandbox box({{"flags.json", appManifest("", R"("options": {"cxx": "./cxx"})")},
                     {"compile.txt", "-DV=1"},
                     {"link.txt", "-Wl,--defsym=w=main"},
                     {"main.cpp", printing("V * 10 + (&w != nullptr)",
                                           R"(extern "C" char w __attribute__((weak));)")}});
  box.script("cxx", R"(case " $* " in *" -E "* | *" -c "*) exec g++ $(cat compile.txt) "$@";; esac
                       exec g++ "$@" $(cat link.txt))");
  CHECK(box.ok("run app") == "11");
  CHECK(box.compiled().empty());
  box.write("compile.txt", "-DV=2");
  CHECK(box.ok("run app") == "21");
  box.write("link.txt", "");
  CHECK(box.ok("run app") == "20");

  // Each process that the next builds start leaves its name in a file.
  box.write("flags.json", appManifest(R"("V": 3)"));
  box.write("../spy.c", R"(#include <stdio.h>
      extern char* program_invocation_short_name;
      __attribute__((constructor)) static void note(void) {
        FILE* log = fopen("../started", "a");
        fprintf(log, "%s ", program_invocation_short_name);
        fclose(log);
      })");
  box.shellOk("cc -shared -fPIC ../spy.c -o ../spy.so");
  const auto startedWith = [&](const std::string& nvcc) {
    return box.shellOk(strf(
        "export CUDACXX={}; kflags build >&2 && rm -rf kflags-out/default ../started && "
        "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=../spy.so kflags build >&2 "
        "&& cat ../started",
        shellQuote(nvcc)));
  };
  // The nvcc on PATH may be a script itself.
  const std::string nvcc = realPath(probeToolkit(*findNvcc(""), "g++").program("nvcc"));
  box.script("../bin/plain", strf("\nexec {} \"$@\"", shellQuote(nvcc)));
  box.script("../bin/adding", strf("exec {} $MORE \"$@\"", shellQuote(nvcc)));
  CHECK(startedWith(nvcc) == "kflags ");
  CHECK(startedWith("../bin/plain") == "kflags ");
  CHECK_HAS(startedWith("../bin/adding"), " nvcc ");
}

TEST_CASE("a source that a wrapper treats unlike others is never reused") {
  const Sandbox box({{"flags.json", appManifest("", R"("options": {"cxx": "./cxx"})")},
                     {"value", "1"},
                     {"plain.cpp", ""},
                     {"main.cpp", printing("V")}});
  box.script("cxx", R"x(case "$*" in *main.cpp*) set -- "$@" -DV=$(cat value);; esac; g++ "$@")x");
  CHECK(box.ok("run app") == "1");
  box.write("value", "2");
  CHECK(box.compiled() == "main.cpp");
  CHECK(box.ok("run app") == "2");
}

TEST_CASE("an object that holds unused constants follows each of them") {
  const Sandbox box({{"flags.json", appManifest(R"("UNREAD": 1234567)",
                                                R"("options": {"std": 14, "optimize": 0})")},
                     {"main.cpp", "int main() {}"}});
  box.compiled();
  box.shellOk("KFLAGS_VERIFY_REUSE=1 kflags build -D UNREAD=7654321");
}

TEST_CASE("a compiler that lists no directives cannot hide a change of a switch") {
  const Sandbox box({{"flags.json", appManifest(R"("X": 1)", R"("options": {"cxx": "./cxx"})")},
                     {"main.cpp", printing("X", "#undef X\n#define X 2")}});
  box.script(
      "cxx",
      R"(for word; do shift; [ "$word" = -dD ] || set -- "$@" "$word"; done; exec g++ "$@")");
  const Run run = box.kflags("build");
  CHECK(!run.ok());
  CHECK_HAS(run.errors, "the compiler does not list directives");
}

TEST_CASE("what a wrapper adds only to a compile, or only for the device, is seen", "[slow]") {
  const Sandbox box({{"flags.json", R"({"switches": {}, "options": {"cxx": "./cxx"}, "targets": {
                          "app": {"sources": ["main.cpp"]}, "k": {"kind": "ptx", "sources": ["k.cu"]}}})"},
                     {"host.txt", "-fsigned-char"},
                     {"device.txt", "--fmad=true"},
                     {"k.cu", "__global__ void k(float* p) { *p = p[0] * p[1] + p[2]; }"},
                     {"main.cpp", printing("char(255) < 0")}});
  box.script("cxx",
             R"(case " $* " in *" -c "*) exec g++ $(cat host.txt) "$@";; esac; exec g++ "$@")");
  box.script("wrapped", R"(exec nvcc $(cat device.txt) "$@")");
  const auto fuses = [&] { return has(readFile(box.artifact("k", "--nvcc ./wrapped")), "fma."); };
  CHECK(box.ok("run app") == "1");
  box.write("host.txt", "-funsigned-char");
  CHECK(box.ok("run app") == "0");
  CHECK(fuses());
  CHECK(box.compiled("k --nvcc ./wrapped").empty());
  box.write("device.txt", "--fmad=false");
  CHECK_FALSE(fuses());
}

TEST_CASE("a switch is seen in every line end, charset and literal") {
  struct Case {
    std::string file;
    std::string options;
    std::string text;
  };
  const std::string program = "int printf(const char*, ...);\nint main() { printf(\"%d\", V); }\n";
  for (const auto& [file, options, text] : std::vector<Case>{
           {"a.c", "", replaceAll("// a comment\n#define V N\n" + program, "\n", "\r")},
           {"a.c", "", "/* *\\\n/\n#define V N /* */\n" + program},
           {"a.c", R"("c_std": 11)", "char s[] = \"?\?/\" /*\";\n#define V N /* */\n" + program},
           {"a.c", R"("c_std": 11)", "#define V N?\?/\n\n" + program},
           {"a.c", R"("c_std": 11)",
            "#define R\nchar s[] = R\"(\";\n#define V N\n// )\"\n" + program},
           {"a.c", R"("host": ["-finput-charset=CP932"])", "// \x95\x5c\n#define V N\n" + program},
           {"a.cpp", R"("cxx": "clang++")", printing("V", "#warning src/*.h\n#define V N /* */")},
           {"a.cpp", R"("std": 11)", printing("V", "#define D(x)\nD(1'0 /*')\n#define V N /* */")},
           {"a.cpp", "", printing("V", "auto s = R\"(\" /*)\";\n#define V N /* */")},
           {"a.cpp", "",
            printing("sizeof(V) - 2",
                     "#if N == 1\n#line 9\nconst char V[] = R\"(\n\n)\";\n#else\n#line 9\nconst "
                     "char V[] = R\"(\n \n)\";\n#endif")},
           {"a.cpp", "", printing("kflags::kN", "auto s = R\"(\n# 1 \"x\"\n/*)\";")}}) {
    INFO(text);
    const Sandbox box(
        {{file, text},
         {"flags.json", appManifest(R"("N": 1)", strf(R"("options": {{{}}})", options))}});
    CHECK(box.ok("run app") == "1");
    CHECK(box.ok("run app -D N=2") == "2");
  }
}

TEST_CASE("check and audit name a source that is UTF-16") {
  const Sandbox box({{"flags.json", appManifest(R"("NX": 1)")}});
  box.shellOk("echo 'int main() { return NX; }' | iconv -t UTF-16 > main.cpp");
  const Run check = box.kflags("check");
  CHECK_HAS(check.output + check.errors, "main.cpp:1:1: warning: this file is UTF-16 text");
  CHECK_FALSE(has(check.output + check.errors, "no source reads"));
  box.write("k.cu", "int x = NX;");
  box.write("compile_commands.json", strf(R"([
      {{"directory": "{0}", "file": "main.cpp", "command": "g++ -DNX=1 -c main.cpp"}},
      {{"directory": "{0}", "file": "k.cu", "command": "nvcc -DNX=2 -c k.cu"}}])",
                                          box.folder));
  const Run audit = box.kflags("audit compile_commands.json");
  CHECK_HAS(audit.errors, "this file is UTF-16 text");
  CHECK(audit.exitCode == 1);
}

TEST_CASE("a wrapper that goes by a -D or by the output's name gets what it expects") {
  const Launcher box({{"a.c", "int f(int a) { return a * 3; }\n"}, {"hot/old", ""}});
  for (const std::string compiler : {"gcc", "clang -g"}) {
    box.script("cc", strf(R"(case " $* " in *" -DNDEBUG "* | *"hot/"*) set -- -O2 "$@";; esac
                             exec {} "$@")",
                          compiler));
    for (const std::string arguments : {"", "-DNDEBUG"}) box.matches("./cc -c a.c " + arguments);
    CHECK(box.checked("./cc -c a.c -o hot/a.o", "hot/a.o") == "unchanged");
    CHECK(box.outcome("./cc -DOTHER=2 -U MORE -c a.c -o b.o") == "directives");
  }
}

}  // namespace
}  // namespace kflags
