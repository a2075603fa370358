// Two compiles with the same preprocessed text may still differ in their messages or their objects.
#include "launcher.h"

namespace kflags {
namespace {

// The computed #include keeps the directives from deciding, so that the text is compared.
Files behindComputedInclude(const std::string& source, const std::string& lines) {
  return {{"empty.h", ""},
          {"quiet.h",
           "#if QUIET\n#pragma GCC system_header\n#endif\n#if LEVEL\n#endif\n"
           "static inline int zero(int ignored) { return 0; }\n"},
          {source, "#define QUOTE(...) #__VA_ARGS__\n#include QUOTE(empty.h)\n" + lines}};
}

TEST_CASE("a hit by text has the messages of the present preprocessor") {
  for (const std::string compiler : {"gcc", "clang"}) {
    const Launcher box(behindComputedInclude(
        "a.c", "#define SIZE 8\n#if LEFT + RIGHT\n#endif\nint size = SIZE;\n"));
    for (const char* defines :
         {"-DSIZE=1 -DLEFT=0 -DRIGHT=0", "-DSIZE=2 -DLEFT=0 -DRIGHT=0", "-DLEFT=0 -DRIGHT=0",
          "-DLEFT=0", "-DRIGHT=0", "-DLEFT=1 -DRIGHT=1"})
      box.matches(strf("{} -Wundef -c a.c {}", compiler, defines));
  }
}

TEST_CASE("a hit by text hides no error of a header that stops being a system header") {
  const Launcher box(behindComputedInclude("a.c", "#include \"quiet.h\"\n"));
  for (const char* defines :
       {"-DQUIET=1 -DLEVEL=0", "-DQUIET=1 -DLEVEL=1", "-DQUIET=0 -DLEVEL=1"}) {
    for (const char* compiler : {"gcc", "clang"})
      box.matches(strf("{} -Wall -Wextra -Werror -c a.c {}", compiler, defines));
  }
}

TEST_CASE("a build prints the warnings of the present values after a hit by text") {
  Launcher box(behindComputedInclude("a.cpp", printing("1", "#if LEFT || RIGHT\n#endif")));
  box.write("flags.json",
            appManifest(R"("LEFT": {"type": "flag"}, "RIGHT": {"type": "flag"}, "UNUSED": 1)",
                        R"("options": {"host": ["-Wundef"]})"));
  box.edit("a.cpp", "LEFT || RIGHT", "LEFT + RIGHT + UNUSED");
  const auto warnedOf = [&](const std::string& values) {
    const std::string errors = box.kflags("build " + values).errors;
    return joined(has(errors, "\"LEFT\" is not") ? "left" : "",
                  has(errors, "\"RIGHT\" is not") ? "right" : "");
  };
  CHECK(warnedOf("-D LEFT=true") == "right");
  CHECK(warnedOf("-D LEFT=true -D UNUSED=2") == "right");
  CHECK(warnedOf("-D RIGHT=true") == "left");
  CHECK(warnedOf("-D LEFT=true -D RIGHT=true").empty());
}

TEST_CASE("a hit by text has the messages of each of nvcc's passes", "[slow]") {
  const Launcher box(behindComputedInclude(
      "a.cu", "#ifdef __CUDA_ARCH__\n#define ON_DEVICE 1\n#else\n#define ON_HOST 1\n#endif\n"));
  const auto warnedOf = [&](const std::string& defines) {
    const Run run = box.shell("kflags launch nvcc -arch=compute_80 -c a.cu " + defines);
    CHECK(run.ok());
    return joined(has(run.errors, "\"ON_DEVICE\" redefined") ? "device" : "",
                  has(run.errors, "\"ON_HOST\" redefined") ? "host" : "");
  };
  CHECK(warnedOf("-DON_DEVICE=2") == "device");
  CHECK(warnedOf("-DON_HOST=2") == "host");
  CHECK(warnedOf("-DON_HOST=1").empty());
}

// In C, GCC defines the macros of these pragmas in a compile, but not when it only preprocesses.
TEST_CASE("code behind the macros of a pragma follows its switch") {
  Strings openings = {"#pragma GCC optimize(\"fast-math\")\n#ifdef __FAST_MATH__",
                      "_Pragma(\"GCC optimize(\\\"fast-math\\\")\")\n#ifdef __FAST_MATH__"};
#ifdef __x86_64__
  openings.emplace_back("#pragma GCC target(\"sse4.2\")\n#ifdef __SSE4_2__");
#endif
  for (const std::string& opening : openings) {
    INFO(opening);
    const Launcher box({{"flags.json", appManifest(R"("CODE": 0)")},
                        {"a.c", opening + "\nint main(void) { return CODE; }\n#endif\n"}});
    for (const int code : {3, 4, 5}) {
      box.matches(strf("gcc -DCODE={} -c a.c", code));
      CHECK(box.kflags(strf("run app -D CODE={}", code)).exitCode == code);
    }
  }
}

}  // namespace
}  // namespace kflags
