// The launcher refuses the sources that `kflags build` refuses, whether it can cache them or not.
#include "launcher.h"

namespace kflags {
namespace {

struct RuledProject : Launcher {
  RuledProject()
      : Launcher({{"flags.json", R"({"name": "p", "switches": {"BLOCK": 64, "FREE": 1}})"},
                  {"other/flags.json", R"({"name": "q", "switches": {"DEEP": 1}})"},
                  {"a.cpp", "#undef BLOCK\n#define BLOCK 64\nint main() { return BLOCK; }\n"},
                  {"b.cpp", "int b;\n"}}) {
    shellOk("kflags generate --out gen && cd other && kflags generate --out ../gen2");
  }

  void checkRefused(const std::string& command, const std::string& message) const {
    INFO(command);
    write("a.o", "stale");
    const Run run = shell("kflags launch " + command);
    CHECK(run.exitCode == 1);
    CHECK(occurrences(run.errors, message) == 1);
    CHECK(!statusOf(*this / "a.o").exists());
  }
};

TEST_CASE("launch: no source may change a switch") {
  const RuledProject box;
  Strings commands;
  for (const std::string start : {"g++ ", "clang++ -Werror "}) {
    for (const char* rest :
         {"-c a.cpp", "-include gen2/q_config.h -g3 -c a.cpp", "-save-temps -c a.cpp",
          "-c b.cpp a.cpp", "a.cpp -lm -o a.o", "-x c++-header -w a.cpp -o a.o"})
      commands.push_back(start + "-include gen/p_config.h " + rest);
  }
  commands.emplace_back("g++ -include gen2/q_config.h -include gen/p_config.h -c a.cpp");
  for (const std::string& command : commands) box.shellOk("kflags launch " + command);
  box.ok("generate --out gen -D BLOCK=32");
  for (const std::string& command : commands)
    box.checkRefused(command, "this defines BLOCK, which the manifest sets to 32");
  box.shellOk("kflags launch g++ -include gen/p_config.h -E a.cpp");
  box.shellOk("kflags launch g++ -DBLOCK=32 -c a.cpp");
}

TEST_CASE("launch: a command whose check cannot run does not pass") {
  const RuledProject box;
  box.write("cxx",
            "#!/bin/sh\ncase \" $* \" in *' -E '*) echo no >&2; exit 1;; esac\ng++ \"$@\"\n");
  box.shellOk("mkdir bin && mv cxx bin/c++ && chmod +x bin/c++");
  box.checkRefused("bin/c++ -include gen/p_config.h -fdump-tree-original -c a.cpp",
                   "could not check");
  box.write("b.cpp", "#error mine\n");
  const Run run =
      box.shell("kflags launch g++ -include gen/p_config.h -fdump-tree-original -c b.cpp");
  CHECK((!run.ok() && has(run.errors, "mine") && !has(run.errors, "could not check")));
}

TEST_CASE("launch: a config header that is included by hand has its rules too") {
  const RuledProject box;
  box.edit("a.cpp", "#undef", "#include <p_config.h>\n#undef");
  box.shellOk("kflags launch g++ -Igen -c a.cpp");
  box.ok("generate --out gen -D BLOCK=32");
  for (const char* command :
       {"g++ -Igen -c a.cpp", "g++ -Igen -c a.cpp", "g++ -include gen2/q_config.h -Igen -c a.cpp"})
    box.checkRefused(command, "this defines BLOCK, which the manifest sets to 32");
}

TEST_CASE("launch: a hit from another variant's folder does not bring that variant's rules") {
  const RuledProject box;
  box.write("a.cpp", "int a;");
  for (const char* values : {"", "-D BLOCK=32"}) {
    const Run run = box.shell(
        strf("KFLAGS_EXPLAIN=1 kflags launch g++ $(kflags flags host {}) -c a.cpp", values));
    CHECK(run.ok());
    CHECK_HAS(run.errors, *values != 0 ? "kflags: reused" : "kflags: compiled");
  }
}

TEST_CASE("launch: a config header that an uncached source includes has its rules") {
  const RuledProject box;
  box.edit("a.cpp", "#undef", "#include <p_config.h>\n#undef");
  Strings commands = {"g++ -Igen -MD -fdump-tree-original -c a.cpp",
                      "g++ -Igen -x c++ - -c -o a.o <a.cpp", "g++ -Igen -MMD a.cpp b.cpp -o a.o",
                      "g++ -Igen -MMD -MT a:b -fdump-tree-original -c a.cpp",
                      "g++ -Igen -MD -MF /dev/null a.cpp -o a.o"};
  for (const std::string compiler : {"g++ ", "clang++ "})
    commands.push_back(compiler + "-isystem gen b.cpp a.cpp -o a.o");
  for (const std::string& command : commands) box.shellOk("kflags launch " + command);
  box.ok("generate --out gen -D BLOCK=32");
  for (const std::string& command : commands) box.checkRefused(command, " defines BLOCK");
}

TEST_CASE("launch: asking for an uncached command's headers leaves its own options alone") {
  const Sandbox box({{"a.c", "#include <stdio.h>\nint main(void) { return 0; }"}});
  box.shellOk("kflags launch --out out clang -ftime-trace -MMD -c a.c");
  CHECK(box.read("a.d") == "a.o: a.c\n");
  CHECK(box.shell("kflags launch --out out gcc a.c -MP").exitCode == 1);
}

TEST_CASE("launch: a source on standard input may not change a switch") {
  const RuledProject box;
  const std::string start = "g++ -include gen/p_config.h -o a.o -x c++ ";
  CHECK(box.shell("cat a.cpp | kflags launch " + start + "- && ./a.o").exitCode == 64);
  box.ok("generate --out gen -D BLOCK=32");
  for (const char* rest : {"- < <(cat a.cpp)", "-c /dev/stdin <a.cpp"})
    box.checkRefused(start + rest, "standard input:2 defines BLOCK");
}

TEST_CASE("launch: a link to a config header has that header's rules") {
  const RuledProject box;
  box.write("b.cpp", "#include \"config.h\"\n#undef BLOCK\n");
  box.shellOk("ln -s gen/p_config.h config.h && ln -s gen/p_config.h p_config.h");
  box.shellOk("kflags launch g++ -include config.h -c a.cpp");
  box.ok("generate --out gen -D BLOCK=32");
  for (const std::string name : {"config.h", "p_config.h"})
    box.checkRefused("g++ -c a.cpp -include " + name, "this defines BLOCK");
  box.checkRefused("g++ -fdump-tree-original -c a.cpp -include config.h", "this defines BLOCK");
  box.checkRefused("g++ -c b.cpp -o a.o", "this undefines BLOCK");
}

TEST_CASE("launch: a command may not undefine a switch") {
  const RuledProject box;
  const std::string start = "g++ -include gen/p_config.h -c a.cpp ";
  for (const char* rest : {"-UBLOCK", "-DBLOCK=64 -U BLOCK", "-fdump-tree-original -Wp,-UBLOCK"})
    box.checkRefused(start + rest, "the command undefines BLOCK");
  box.shellOk("kflags launch " + start + "-UOTHER -UBLOCK -DBLOCK=64");
  box.write("a.cpp", "#include \"gen/p_config.h\"\n");
  box.checkRefused("g++ -UBLOCK -c a.cpp", "the command undefines BLOCK");

  box.write("flags.json", R"({"name": "p", "switches": {"OFF": false, "linux": 2}})");
  box.shellOk("kflags generate --out gen && kflags launch " + start + "-UOFF -Ulinux");

  box.write("flags.json", R"({"name": "p", "switches": {"_GNU_SOURCE": true}})");
  box.write("a.c", "");
  box.shellOk("kflags generate --out gen && kflags launch " + start + "-U_GNU_SOURCE");
  box.checkRefused("gcc -include gen/p_config.h -U_GNU_SOURCE -c a.c", "undefines _GNU_SOURCE");
}

TEST_CASE("launch: a hit does not outlive source_may_change") {
  const RuledProject box;
  box.write("a.cpp", "#undef FREE\n");
  const std::string allowed = R"({"type": "int", "default": 1, "source_may_change": true}})";
  for (const std::string command :
       {"g++ -include gen/p_config.h -c a.cpp",
        "g++ -include gen2/q_config.h -include gen/p_config.h -c a.cpp"}) {
    box.edit("flags.json", "1}", allowed);
    box.ok("generate --out gen");
    CHECK(box.outcome(command) == "compiled");
    box.edit("flags.json", allowed, "1}");
    box.ok("generate --out gen");
    box.checkRefused(command, "this undefines FREE");
  }
}

TEST_CASE("launch: no pass of nvcc may change a switch", "[slow]") {
  const RuledProject box;
  box.write("a.cu", "#ifdef __CUDA_ARCH__\n#undef BLOCK\n#endif\n");
  box.write("a.cpp", "#undef BLOCK\n");
  for (const char* rest : {"-c a.cu", "--keep -dc a.cu", "-c a.cpp"})
    box.checkRefused(std::string("nvcc -include gen/p_config.h ") + rest, "this undefines BLOCK");
  box.checkRefused("nvcc -include gen/p_config.h -x cu -c - -o a.o <a.cu",
                   "input:2 undefines BLOCK");
}

TEST_CASE("launch: no static variable may keep a run-time switch") {
  const RuledProject box;
  box.write("a.cpp", "int kept = BLOCK;\n");
  box.ok("generate --out gen --bind BLOCK=runtime");
  for (const char* rest : {"", "-fdump-tree-original"})
    box.checkRefused(std::string("g++ -include gen/p_config.h -c a.cpp ") + rest, "a.cpp:1:");
}

TEST_CASE("launch: a link that the guard refuses names the switch, the values and the files") {
  const RuledProject box;
  box.shellOk("g++ -include gen/p_config.h -c a.cpp && kflags launch g++ a.o -o app");
  box.ok("generate --out gen -D BLOCK=32");
  const Run link = box.shell("g++ -include gen/p_config.h -c b.cpp && kflags launch g++ a.o b.o");
  CHECK(link.exitCode == 1);
  CHECK_HAS(link.errors, "BLOCK is 64 in a.o, but 32 in b.o");
}

}  // namespace
}  // namespace kflags
