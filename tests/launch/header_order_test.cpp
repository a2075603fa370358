// No file of a launched command is read without the switches.
#include "kflags/toolchain/module_unit.h"
#include "launcher.h"

namespace kflags {
namespace {

struct OrderedProject : Launcher {
  OrderedProject()
      : Launcher({{"flags.json", R"({"name": "p", "switches": {"WIDE": true, "TEXT": "a"}})"},
                  {"other/flags.json", R"({"name": "q", "switches": {"DEEP": true}})"},
                  {"first.h",
                   "#if !defined(WIDE) || !defined(TEXT) || !defined(DEEP)\n#error no switch\n"
                   "#endif\n#define HAS_FIRST 1\n"},
                  {"a.cpp", "static_assert(HAS_FIRST && kflags::kWide, \"\");\n"}}) {
    shellOk("kflags generate --out gen && cd other && kflags generate --out ../gen2");
  }
};

TEST_CASE("launch: the config headers come before every other forced header") {
  const OrderedProject box;
  const std::string configs = " -include gen/p_config.h -include gen2/q_config.h -c a.cpp";
  box.write("args", "-include first.h");
  for (const std::string compiler : {"g++ ", "clang++ "}) {
    for (const char* forcing : {"-include first.h", "@args"}) {
      CHECK(box.outcome(compiler + forcing + configs) != "unchanged");
      CHECK(box.outcome(compiler + forcing + configs) == "names");
    }
    box.shellOk("kflags launch " + compiler + "-imacros first.h" + configs);
    box.shellOk("kflags launch " + compiler + "-save-temps -include first.h" + configs);
    box.shellOk("kflags launch " + compiler +
                "-Igen -Wp,-include,p_config.h -include gen2/q_config.h -include first.h -c a.cpp");
  }
}

TEST_CASE("launch: a header that a wrapper forces sees the switches") {
  const OrderedProject box;
  box.write("first.h", "#ifdef WIDE\n#define HAS_FIRST 1\n#endif\n");
  box.script("wrapper", "exec g++ -include first.h \"$@\"");
  box.shellOk("kflags launch ./wrapper -include gen/p_config.h -c a.cpp");
}

TEST_CASE("launch: a precompiled header has seen the switches, or reads none") {
  const OrderedProject box;
  box.write("reads.h", "#ifdef WIDE\n#define HAS_FIRST 1\n#endif\n");
  box.write("plain.h", "#include <stddef.h>\n#define HAS_FIRST 1\n");
  box.shellOk("mkdir out");
  // GCC's form is Meson's, in which only the precompiled header is on the search path.
  for (const auto& [compiler, taking] :
       {std::pair{"g++", "-Iout -include pre.h"}, {"clang++", "-include-pch out/pre.h.gch"}}) {
    const auto compileAfter = [&, compiler = compiler, taking = taking](const char* making,
                                                                        const char* shared = "") {
      box.shellOk(strf("{} {} -x c++-header {} -o out/pre.h.gch", compiler, shared, making));
      return box.shell(strf("kflags launch {} {} {} -include gen/p_config.h -c a.cpp", compiler,
                            shared, taking));
    };
    INFO(compiler);
    CHECK(compileAfter("-include gen/p_config.h reads.h").ok());
    CHECK(compileAfter("reads.h", "-DWIDE=1").ok());
    CHECK(compileAfter("plain.h").ok());
    CHECK_HAS(compileAfter("reads.h").errors, "reads WIDE, but was built without the switches");
  }
}

TEST_CASE("launch: nvcc reads the config headers first", "[slow]") {
  const OrderedProject box;
  const std::string configs = " -include gen/p_config.h,gen2/q_config.h -x cu -M a.cpp";
  for (const char* forcing :
       {"--pre-include first.h", "-Xcompiler -include,first.h", "-Xcompiler -imacros,first.h"})
    box.shellOk(std::string("kflags launch nvcc ") + forcing + configs);
  box.shellOk("NVCC_PREPEND_FLAGS='-include first.h' kflags launch nvcc" + configs);
}

TEST_CASE("launch: a module unit gets the macros, and the rest by an #include") {
  const OrderedProject box;
  box.write("m.cpp", "// A module.\nexport module m;\nstatic_assert(WIDE && sizeof TEXT == 2);\n");
  box.write("n.cpp",
            "module;\n#include \"gen/p_config.h\"\nexport module n;\n"
            "static_assert(kflags::kWide && KFLAG(WIDE));\n");
  for (const std::string source : {"m.cpp", "n.cpp"}) {
    const std::string rest = " -std=c++20 -DTEXT='\"a\"' -include gen/p_config.h -c " + source;
    box.shellOk("kflags launch g++ -fmodules-ts" + rest);
    box.shellOk("g++ -fmodules-ts -DKFLAGS_MACROS_ONLY" + rest);
  }
}

TEST_CASE("a module unit is known by its first words", "[quick]") {
  for (const char* text : {"module;", "export module a.b:c;", "/* a */ // b\n module m;",
                           "#if A \\\n && B\nmodule;\n#endif"})
    CHECK(isModuleUnit(text));
  for (const char* text :
       {"", "modules m;", "#include <a>\nmodule m;", "/* module;", "export {", "module::Thing x;"})
    CHECK(!isModuleUnit(text));
}

}  // namespace
}  // namespace kflags
