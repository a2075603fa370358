// What only the driver's rehearsal of a compile shows, and the parts of a compiler that may change.
#include <cstdlib>

#include "launcher.h"
#include "probed_commands.h"

namespace kflags {
namespace {

// Compiles after each change, and compares the object with that of the compiler alone.
void checkAfterEach(const Launcher& project, const std::string& command, const Strings& changes) {
  for (const std::string& change : changes) {
    INFO(change);
    project.shellOk(change);
    awaitFileClock();
    CHECK(project.checked(command) == "compiled");
    CHECK(project.outcome(command) == "names");
  }
}

// A command that writes an assembler whose objects have this version.
std::string newAssembler(int version) {
  return strf(
      "printf '#!/bin/sh\\nexec {} --defsym version={} \"$@\"\\n' > tools/as; chmod +x tools/as",
      findProgram("as").value_or(""), version);
}

TEST_CASE("the assembler that the driver chooses is part of the compiler") {
  for (const char* compiler : {"g++", "g++ -Btools/", "clang++ -fno-integrated-as"}) {
    Launcher project{{"a.cpp", "int a;\n"}, {"tools/other", ""}};
    if (!has(compiler, "-B")) project.environment.push_back("COMPILER_PATH=" + project / "tools");
    checkAfterEach(project, strf("{} -c a.cpp", compiler),
                   {"true", newAssembler(1), newAssembler(2)});
  }
}

TEST_CASE("the assembler of nvcc's host compiler is part of the compiler") {
  const Sandbox sandbox{{"tools/other", ""}};
  sandbox.shellOk(newAssembler(1));
  for (const char* source : {"a.cu", "a.cpp"}) {
    CHECK(contains(probedCommand(sandbox, "nvcc -Xcompiler=-Btools/", source).facts.programs,
                   sandbox / "tools/as"));
  }
}

TEST_CASE("a library that the compiler loads is part of the compiler") {
  Launcher project{{"a.cpp", "int a;\n"},
                   {"tools/as.c",
                    "#include <unistd.h>\nextern char* version;\n"
                    "int main(int n, char** a) { char* b[99] = {\"as\", \"--defsym\", version};\n"
                    "for (int i = 1; i < n; ++i) b[i + 2] = a[i]; return execvp(\"as\", b); }\n"}};
  const auto newLibrary = [](int version) {
    return strf("echo 'char* version = \"v={}\";' | gcc -xc -shared -fPIC - -o lib/libv.so",
                version);
  };
  project.shellOk("mkdir lib && " + newLibrary(1) +
                  " && gcc tools/as.c -o tools/as -Llib -lv -Wl,-rpath,\"$PWD/lib\"");
  project.environment.push_back("COMPILER_PATH=" + project / "tools");
  checkAfterEach(project, "g++ -c a.cpp", {"true", newLibrary(2)});
}

TEST_CASE("an option that a specs file adds only to a compile counts") {
  const Launcher project{{"outer.specs", "%include <./inner.specs>\n"}};
  const auto newSource = [](int value) {
    return strf("printf '#ifdef __SSP_STRONG__\\nint v = {};\\n#endif\\n' > a.c", value);
  };
  const auto newSpecs = [](const char* option) {
    return strf("printf '*cc1_options:\\n+ {}\\n\\n' > inner.specs", option);
  };
  checkAfterEach(project, "gcc -specs=outer.specs -c a.c",
                 {newSpecs("-fstack-protector-strong") + ";" + newSource(1), newSource(2),
                  newSpecs("-fno-stack-protector")});
}

TEST_CASE("clang's choice of the newest C++ library is followed") {
  const Launcher project{{"a.cpp", "#include <ver>\nint v = V;\n"}};
  const auto newGcc = [](int version) {
    return strf(
        "d=t/lib/gcc/$(gcc -dumpmachine)/{0}; mkdir -p $d t/include/c++/{0}; touch $d/crtbegin.o;"
        "echo '#define V {0}' > t/include/c++/{0}/ver",
        version);
  };
  checkAfterEach(project, strf("clang++ --gcc-toolchain={} -c a.cpp", project / "t"),
                 {newGcc(12), newGcc(13)});
}

TEST_CASE("clang's configuration files count, also those that are included or come later",
          "[.clang]") {
  const Launcher project{{"a.cpp", "int v = (char)200;\n"}};
  const std::string clang = realPath(environmentVariable("CUDACXX").value_or(""));
  project.shellOk(strf("mkdir bin site; cp {0} bin/clang++; ln -s {1}/../lib lib",
                       shellQuote(clang), shellQuote(parentOf(clang))));
  checkAfterEach(
      project, "bin/clang++ -c a.cpp",
      {"true", "echo -funsigned-char > site/a.cfg; echo @../site/a.cfg > bin/clang++.cfg",
       "echo -fsigned-char -fPIC > site/a.cfg"});
  project.write("site/a.cfg", "-frecord-command-line\n");
  CHECK(project.checked("bin/clang++ -DS=1 -c a.cpp") == "compiled");
  CHECK(project.checked("bin/clang++ -DS=2 -c a.cpp") == "compiled");
}

TEST_CASE("the driver decides the language of a .c file, whatever it is called") {
  const Sandbox sandbox;
  sandbox.shellOk("ln -s \"$(command -v g++)\" CC; ln -s \"$(command -v gcc)\" cc++");
  sandbox.script("wrapped", "exec clang++ \"$@\"");
  for (const char* compiler : {"./CC", "./wrapped"}) {
    const CompileCommand command = probedCommand(sandbox, compiler, "a.c");
    CHECK(command.language == Language::kCxx);
    CHECK_HAS(command.facts.predefined, "#define __cplusplus ");
  }
  for (const char* compiler : {"./cc++", "clang", "nvcc"}) {
    const CompileCommand command = probedCommand(sandbox, compiler, "a.c");
    CHECK(command.language == Language::kC);
    CHECK_HAS(command.facts.predefined, "#define __STDC_VERSION__ ");
    CHECK(command.textIsComparable() == (command.backend != Backend::kNvcc));
  }
}

TEST_CASE("a wrapper that treats some sources in another way is found out") {
  const Sandbox sandbox{{"a.cpp", ""}, {"hot.cpp", ""}};
  for (const char* compiler : {"g++", "clang++ -g"}) {
    INFO(compiler);
    CHECK(!probedCommand(sandbox, compiler).mayTreatSourcesDifferently());
    sandbox.script(
        "wrapped",
        strf("case \"$*\" in *hot.cpp*) set -- -O3 \"$@\";; esac\nexec {} \"$@\"", compiler));
    const CompileCommand usual = probedCommand(sandbox, "./wrapped", "a.cpp");
    CHECK(usual.mayTreatSourcesDifferently());
    CHECK(treatsSourceLikeOthers(usual, "a.cpp"));
    CHECK(!treatsSourceLikeOthers(probedCommand(sandbox, "./wrapped", "hot.cpp"), "hot.cpp"));
  }
}

TEST_CASE("ccache under a compiler's name goes by options alone") {
  const std::optional<std::string> ccache = findProgram("ccache");
  REQUIRE(ccache);
  const Sandbox sandbox;
  sandbox.shellOk(strf("ln -s {} g++", shellQuote(*ccache)));
  setenv("CCACHE_DIR", (sandbox / "ccache").c_str(), 1);
  CHECK(!probedCommand(sandbox, "./g++").mayTreatSourcesDifferently());
  unsetenv("CCACHE_DIR");
}

TEST_CASE("nvcc with a wrapped host compiler plans the same steps for every source") {
  const Sandbox sandbox{{"src/a.cu", ""}, {"a.cpp", ""}};
  sandbox.script("wrapped", "exec g++ -DWRAPPED \"$@\"");
  for (const char* source : {"src/a.cu", "a.cpp"}) {
    const CompileCommand command =
        probedCommand(sandbox, "nvcc -G -rdc=true -ccbin " + sandbox / "wrapped", source);
    CHECK(command.mayTreatSourcesDifferently());
    CHECK(treatsSourceLikeOthers(command, source));
  }
}

TEST_CASE("hipcc plans the same steps for every source", "[.hip]") {
  const Sandbox sandbox{{"src/a.hip", ""}, {"a.cpp", ""}};
  CompileProfile profile;
  profile.host = &gccDriver();
  profile.language = Language::kCuda;
  profile.options[Option::kGpuCompiler] = {{"hip", {}}};
  const Strings words = {findProgram("hipcc").value_or(""), "-g", "--offload-arch=gfx90a"};
  CountingMemory memory;
  for (const char* source : {"src/a.hip", "a.cpp"}) {
    const CompileCommand command =
        Toolchain(sandbox.folder, memory).givenCommand(profile, words, {{}, words, {source}});
    CHECK(treatsSourceLikeOthers(command, source));
  }
}

TEST_CASE("a command knows whether its object holds constants that no code reads") {
  const Sandbox sandbox{
      {"a.cpp",
       "#if __cplusplus >= 201703L\ninline\n#endif\nconstexpr int kUnread = V;\nint a;\n"}};
  for (const char* compiler : {"g++", "clang++"}) {
    for (const char* options : {"-std=c++14", "-std=c++14 -O2", "-std=c++14 -O2 -g",
                                "-std=c++14 -Og -g1", "-std=c++17 -g"}) {
      const std::string line = strf("{} {}", compiler, options);
      INFO(line);
      sandbox.shellOk(strf("{0} -DV=1 -c a.cpp -o 1.o && {0} -DV=2 -c a.cpp -o 2.o", line));
      CHECK(probedCommand(sandbox, line).keepsUnusedConstants() ==
            (sandbox.read("1.o") != sandbox.read("2.o")));
    }
  }
}

TEST_CASE("an option that records the command makes each macro count under clang, but not GCC") {
  const Launcher project{{"a.cpp", "int a;\n"}};
  for (const char* option : {"-g -grecord-gcc-switches", "-frecord-gcc-switches"}) {
    CHECK(project.checked(strf("clang++ {} -DS=1 -c a.cpp", option)) == "compiled");
    CHECK(project.checked(strf("clang++ {} -DS=2 -c a.cpp", option)) == "compiled");
    CHECK(project.checked(strf("g++ {} -DS=1 -c a.cpp", option)) == "compiled");
    CHECK(project.checked(strf("g++ {} -DS=2 -c a.cpp", option)) == "names");
  }
}

TEST_CASE("a message with an absolute path is not replayed in another checkout") {
  const Launcher project{{"one/a.cpp", "#warning x\n"}, {"two/a.cpp", "#warning x\n"}};
  for (const char* checkout : {"one", "two"}) {
    CHECK_HAS(project
                  .shell(strf("cd {}; kflags launch clang++ -fdiagnostics-absolute-paths -c a.cpp",
                              checkout))
                  .errors,
              strf("/{}/a.cpp:1", checkout));
  }
}

TEST_CASE("nvcc's -ltoir is no library") {
  const Launcher project{{"k.cu", "__device__ int f() { return 1; }\n"}};
  CHECK(project.outcome("nvcc -ltoir -dlto -arch=sm_80 -dc k.cu") == "unchanged");
  CHECK(statusOf(project / "k.ltoir").isFile());
}

}  // namespace
}  // namespace kflags
