// What audit makes of the options that choose a processor. The real compilers say what they define.
#include "harness.h"

#if defined(__x86_64__)

namespace kflags {
namespace {

constexpr const char* kMemberUnderAvx = "struct S {\n#ifdef __AVX__\nint n;\n#endif\n};\n";

struct MachinePair : Sandbox {
  explicit MachinePair(const std::string& header = kMemberUnderAvx)
      : Sandbox({{"api.h", header},
                 {"main.cpp", "#include \"api.h\"\n"},
                 {"k.cu", "#include \"api.h\"\n"}}) {}

  // "finding MACRO" or "note MACRO" for each, with "unknown" for a note that names no macro.
  [[nodiscard]] std::string audit(const std::string& host, const std::string& cuda,
                                  Strings more = {}) const {
    more.insert(more.begin(), {cuda + " -c k.cu", host + " -c main.cpp"});
    writeDatabase("compile_commands.json", more);
    const Run run = kflags("audit . --json");
    const Json report = run.json();
    Strings lines;
    for (const char* kind : {"finding", "note"}) {
      for (const Json& one : report[strf("{}s", kind)].items)
        lines.push_back(strf(
            "{} {}", kind, has(one["message"].text, "not known") ? "unknown" : one["macro"].text));
    }
    CHECK(run.exitCode == (report["findings"].items.empty() ? 0 : 1));
    return join(lines, "; ");
  }
};

TEST_CASE("audit knows what the options for a processor define") {
  const MachinePair box;
  for (const char* options :
       {"-march=native", "-march=haswell", "-march=x86-64-v3", "-mfma", "-mavx512vl",
        "-march=x86-64-v2", "-march=haswell -mno-avx", "-mavx2 -mno-avx", "-mavx2 -U__AVX__"}) {
    INFO(options);
    const bool hasAvx =
        has(box.shellOk(strf("g++ {} -dM -E main.cpp", options)), "#define __AVX__ ");
    CHECK((box.audit(strf("g++ {}", options), "nvcc") == "finding __AVX__") == hasAvx);
    CHECK(box.kflags("audit .").exitCode == (hasAvx ? 1 : 0));
  }
  CHECK(box.audit("g++", "nvcc -Xcompiler -O2,-march=haswell") == "finding __AVX__");
  CHECK(box.audit("g++", "nvcc -forward-unknown-to-host-compiler -march=haswell") ==
        "finding __AVX__");
  CHECK(box.audit("g++", "nvcc -forward-unknown-to-host-compiler -mavx") == "finding __AVX__");
  CHECK(box.audit("g++", "clang++ -Xarch_host -march=haswell") == "finding __AVX__");
  CHECK(box.audit("g++ -march=native", "nvcc -Xcompiler=-march=native").empty());
  CHECK(box.audit("g++ -mavx2 -mavx -mtune=native", "nvcc -Xcompiler=-mavx2").empty());
  CHECK(box.audit("g++ -march=haswell", "nvcc -Xcompiler=-mavx") == "note __AVX2__");
  CHECK(box.audit("g++ -D__AVX__", "nvcc -Xcompiler=-march=haswell") == "note __AVX2__");
  CHECK(box.audit("g++ -m64 -mno-red-zone", "nvcc").empty());
}

TEST_CASE("audit reports all macros of one option together") {
  const MachinePair box(
      "#ifdef __SSE3__\nvoid f();\n#endif\nstruct A {\n#ifdef __AVX__\nint a;\n#endif\n"
      "#ifdef __SSE4_1__\nint b;\n#endif\n};");
  CHECK(box.audit("g++ -march=haswell", "nvcc") == "finding __AVX__");
  CHECK(box.audit("g++ -msse4.1", "nvcc") == "finding __SSE4_1__");
  const std::string text = box.kflags("audit .").output;
  CHECK_HAS(text, "__SSE4_1__ is not defined for CUDA code (k.cu), but 1 for host code (main.cpp)");
  CHECK_HAS(
      text,
      "CUDA code (k.cu) has no option for the processor, but host code (main.cpp) has -msse4.1, "
      "so they differ in __SSE3__, __SSE4_1__, __SSSE3__");
  CHECK(box.audit("g++ -msse3", "nvcc") == "note __SSE3__");
}

TEST_CASE("audit has a finding only where a processor's macro is seen to change a shared type") {
  const auto audit = [](const std::string& header) {
    return MachinePair(header).audit("g++ -march=haswell", "nvcc");
  };
  const std::string width =
      "#ifndef API_H\n#define API_H\n#ifndef W\n#ifdef __AVX__\n#define W 32\n#else\n#define W "
      "16\n#endif\n#endif\n";
  CHECK(audit(width + "struct alignas(W) V { double v[4]; };\n#endif") == "finding __AVX__");
  CHECK(audit(width + "#if W == 32\nusing V = double;\n#else\nusing V = float;\n#endif\n#endif") ==
        "finding __AVX__");
  CHECK(audit(width + "#if W == 64\nusing V = double;\n#else\nusing V = float;\n#endif\n#endif") ==
        "note __AVX__");
  CHECK(audit(width + "inline void f() { alignas(W) float local[8]; }\n#endif") == "note __AVX__");
  CHECK(audit("#if defined(__AVX__) || defined(__ARM_NEON)\nusing V = int;\n#else\nusing V = "
              "char;\n#endif") == "finding __AVX__");
  CHECK(audit("struct S {\n#ifndef __k8__\nint n;\n#endif\n};") == "finding __k8__");
  CHECK(audit("#ifdef __AVX__\nvoid f();\n#elif __ARM_NEON\nusing V = int;\n#endif") ==
        "note __AVX__");
  CHECK(audit("#if defined(__AVX__) && !defined(__CUDACC__)\nusing V = int;\n#endif") ==
        "note __AVX__");
  CHECK(audit("extern \"C\" {\n#ifdef __AVX__\nstruct V {\n#ifdef __FMA__\nint "
              "n;\n#endif\n};\n#endif\n}") == "note __AVX__");
  CHECK(audit("#include <vector>") == "note __AVX__");

  const MachinePair box;
  CHECK(box.audit("g++", "nvcc", {"g++ -march=haswell -o avx.o -c main.cpp"}) == "note __AVX__");
  box.write("main.cpp", "");
  CHECK(box.audit("g++ -march=haswell", "nvcc") == "note __AVX__");
}

TEST_CASE("audit says so where no compiler tells what an option defines") {
  const MachinePair box;
  CHECK(box.audit("gone/g++ -march=native", "nvcc") == "note unknown");
  CHECK_HAS(box.kflags("audit .").errors,
            "gone/g++ is not on this machine, or did not list its macros");
  CHECK(box.audit("g++ -march=armv8.2-a+sve", "nvcc") == "note unknown");
  CHECK(box.audit("clang-cl -march=haswell", "nvcc.exe") == "note unknown");
  CHECK(box.audit("gone/g++ -mavx", "gone/nvcc -Xcompiler=-march=haswell") == "note unknown");
  CHECK(box.audit("gone/g++ -mavx -mno-avx", "nvcc") == "note unknown");
  CHECK(box.audit("gone/g++ -mavx", "nvcc -Xcompiler=-march=haswell") == "note unknown");
  CHECK(box.audit("gone/g++ -mavx", "nvcc") == "finding __AVX__; note unknown");
  CHECK(box.audit("g++ -march=haswell", "gone/nvcc") == "finding __AVX__");
  CHECK(box.audit("gone/g++ -march=native", "gone/nvcc -Xcompiler=-march=native").empty());
}

TEST_CASE("audit asks a compiler once for each set of options for the processor") {
  const MachinePair box;
  box.script("bin/g++", "echo \"$@\" >> \"$0.log\"; exec g++ \"$@\"");
  CHECK(box.audit("bin/g++ -O2", "nvcc").empty());
  CHECK_FALSE(statusOf(box / "bin/g++.log").exists());
  CHECK(box.audit("bin/g++ -O2 -mavx", "nvcc", {"bin/g++ -O3 -mavx -o other.o -c main.cpp"}) ==
        "finding __AVX__");
  CHECK(box.read("bin/g++.log") == "-mavx -dM -x c++ -E a.cpp\n-dM -x c++ -E a.cpp\n");
}

TEST_CASE("verify has one warning for all instruction sets of one option") {
  const Sandbox box(
      {{"flags.json",
        appManifest("",
                    R"("rules": [{"files": "*.cpp", "options": {"host": ["-march=haswell"]}}])")},
       {"a.cpp", ""},
       {"b.cu", ""}});
  const std::string errors = box.kflags("verify").errors;
  CHECK_HAS(
      errors,
      "__AVX__ is 1 in a.cpp, but not defined in b.cu; the two sides also differ in __AVX2__, ");
  CHECK_HAS(errors, "kflags verify --layouts");
  CHECK(errors.find("predefined-differs") == errors.rfind("predefined-differs"));
}

}  // namespace
}  // namespace kflags

#endif
