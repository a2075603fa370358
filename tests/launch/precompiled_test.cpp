// Precompiled headers under the launcher, in the forms that build systems write.
#include "launcher.h"

namespace kflags {
namespace {

struct PrecompiledForm {
  std::string compiler;
  std::string making;
  std::string taking;
  std::string file;
};

const PrecompiledForm kPrecompiledForms[] = {
    // CMake's.
    {"g++ -Winvalid-pch", "-x c++-header -include inc/pre.h -c empty.cpp", "-include inc/pre.h",
     "inc/pre.h.gch"},
    {"clang++ -Winvalid-pch",
     "-fpch-instantiate-templates -Xclang -emit-pch -Xclang -include -Xclang $PWD/inc/pre.h "
     "-x c++-header -c empty.cpp",
     "-Xclang -include-pch -Xclang $PWD/inc/pre.h.pch -Xclang -include -Xclang $PWD/inc/pre.h",
     "inc/pre.h.pch"},
    // Meson's.
    {"g++ -Iout", "-x c++-header -c inc/pre.h", "-fpch-preprocess -include pre.h", "out/pre.h.gch"},
    {"clang++", "-x c++-header -c inc/pre.h", "-include-pch out/pre.h.pch", "out/pre.h.pch"},
    // A Makefile's.
    {"g++", "inc/pre.h", "", "inc/pre.h.gch"},
    {"clang++", "-x c++-header inc/pre.h", "-include inc/pre.h", "inc/pre.h.pch"}};

struct PrecompilingProject : Launcher {
  explicit PrecompilingProject(PrecompiledForm precompiledForm)
      : Launcher({{"inc/pre.h", "#ifndef PRE\n#define PRE\n#include \"inner.h\"\n#endif\n"},
                  {"inc/inner.h",
                   "// A comment.\n#define BASE 1\n#if WIDE\n#define SIZE 8\n#else\n"
                   "#define SIZE 4\n#endif\n"},
                  {"own.h", "// A comment.\n"},
                  {"empty.cpp", ""},
                  {"out/.keep", ""}}),
        form(std::move(precompiledForm)) {
    write("a.cpp", strf("{}#include \"own.h\"\nint a = BASE;\n",
                        form.taking.empty() ? "#include \"inc/pre.h\"\n" : ""));
    write("b.cpp", read("a.cpp") + "int b = SIZE;\n");
  }

  [[nodiscard]] std::string making(const std::string& options = "") const {
    return strf("{} {} {} -o {}", form.compiler, options, form.making, form.file);
  }
  std::string take(const std::string& source, const std::string& options = "") const {
    return matches(strf("{} {} {} -MD -c {} -o a.o", form.compiler, options, form.taking, source));
  }

  PrecompiledForm form;
};

TEST_CASE("launch: all tiers serve the users of a precompiled header that kflags made", "[slow]") {
  for (const PrecompiledForm& form : kPrecompiledForms) {
    INFO(form.compiler << " " << form.making);
    const PrecompilingProject box(form);
    CHECK(box.outcome(box.making("-DWIDE=0")) == "compiled");
    CHECK(box.take("a.cpp", "-DWIDE=0") == "compiled");
    CHECK(box.take("b.cpp", "-DWIDE=0") == "compiled");
    removeAll(box / form.file);
    CHECK(box.outcome(box.making("-DWIDE=0")) == "names");
    CHECK(box.take("a.cpp", "-DWIDE=0") == "names");

    CHECK(box.outcome(box.making("-DWIDE=1")) == "compiled");
    CHECK(box.take("a.cpp", "-DWIDE=1") == "directives");
    CHECK(box.take("b.cpp", "-DWIDE=1") == "compiled");

    // Until the header is made again, GCC takes the old one, and clang fails.
    box.edit("inc/inner.h", "BASE 1", "BASE 22");
    box.take("a.cpp", "-DWIDE=1");
    CHECK(box.outcome(box.making("-DWIDE=1")) == "compiled");
    CHECK(box.take("a.cpp", "-DWIDE=1") == "compiled");

    // The compiler turns the header down for another value.
    box.take("b.cpp", "-DWIDE=0");
  }
}

TEST_CASE("launch: any other precompiled header counts by its bytes", "[slow]") {
  for (const PrecompiledForm& form : std::span(kPrecompiledForms).subspan(1, 4)) {
    INFO(form.compiler << " " << form.making);
    const PrecompilingProject box(form);
    box.shellOk(box.making("-DWIDE=0"));
    CHECK(box.take("b.cpp", "-DWIDE=0") == "compiled");
    CHECK(box.take("b.cpp", "-DWIDE=0") == "text");
    // With other macros, GCC turns the file down, and clang fails.
    box.take("b.cpp", "-DWIDE=00");
    box.edit("inc/inner.h", "BASE 1", "BASE 22");
    box.shellOk(box.making("-DWIDE=0"));
    CHECK(box.take("b.cpp", "-DWIDE=0") == "compiled");
  }
}

TEST_CASE("launch: a precompiled header does not count where GCC's modules rule it out") {
  const PrecompilingProject box(kPrecompiledForms[0]);
  box.shellOk(box.making("-std=c++20"));
  box.edit("inc/inner.h", "BASE 1", "BASE 22");
  CHECK(box.take("a.cpp", "-std=c++20 -fmodules-ts") == "compiled");
  box.shellOk(box.making("-std=c++20"));
  CHECK(box.take("a.cpp", "-std=c++20 -fmodules-ts") == "names");
}

TEST_CASE("launch: clang's precompiled header is made again for a file with a new time") {
  const PrecompilingProject box(kPrecompiledForms[3]);
  const std::string timeless = "-Xclang -fno-pch-timestamp";
  CHECK(box.outcome(box.making(timeless)) == "compiled");
  CHECK(box.outcome(box.making()) == "compiled");
  box.shellOk("touch -d 2001-01-01 inc/inner.h");
  CHECK(box.checked(box.making(timeless), box.form.file) == "names");
  CHECK(box.checked(box.making(), box.form.file) == "compiled");
}

TEST_CASE(
    "precompiled: a header that means something else than its #include leaves no stale object") {
  const Files cases = {{"#undef NDEBUG\n", "#ifdef NDEBUG"},
                       {"#if __INCLUDE_LEVEL__ == 0\n#define MAIN\n#endif\n", "#ifdef MAIN"}};
  for (const auto& [header, condition] : cases) {
    const Launcher box({{"p.h", header}});
    CHECK(box.outcome("gcc -DNDEBUG -x c-header -c p.h -o p.h.gch") == "compiled");
    for (const int level : {1, 2}) {
      box.write("a.c", strf("#include \"p.h\"\n{}\nint level = {};\n#endif\n", condition, level));
      CHECK(box.matches("gcc -DNDEBUG -MD -c a.c") == "compiled");
    }
  }
}

}  // namespace
}  // namespace kflags
