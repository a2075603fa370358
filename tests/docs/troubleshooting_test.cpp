// Provokes each symptom of docs/troubleshooting.md, compares the messages with those that the page
// quotes, and tries its remedies.
#include "launcher.h"

namespace kflags {
namespace {

// Checks that `printed` has each line of the page's block that holds `mark`. An ellipsis stands for
// text that the page leaves out.
void checkQuotedMessage(const std::string& printed, std::string_view mark) {
  const std::string quoted = replaceAll(docBlock("docs/troubleshooting.md", mark), "…", "\n");
  for (const std::string_view part : split(quoted, '\n')) CHECK_HAS(printed, trim(part));
}

// Checks that the page has these words, so that a test tries what the page really advises.
std::string advisedRemedy(const std::string& words) {
  CHECK_HAS(readFile(joinPath(KFLAGS_SOURCE_DIR, "docs/troubleshooting.md")), words);
  return words;
}

// main.o has ORDER=5, and solver.o has ORDER=3.
struct ObjectsOfTwoOrders : Launcher {
  ObjectsOfTwoOrders()
      : Launcher({{"flags.json",
                   R"({"name": "stencil", "switches": {"ORDER": {"type": "int", "default": 5}}})"},
                  {"main.cpp", printing("ORDER * 10 + order()", "int order();")},
                  {"solver.cpp", "int order() { return ORDER; }"}}) {
    compileWithSolverAt(3);
  }

  void compileWithSolverAt(int order) const {
    shellOk(
        strf("g++ $(kflags flags host) -c main.cpp && "
             "g++ $(kflags flags host -D ORDER={}) -fPIC -c solver.cpp",
             order));
  }
};

TEST_CASE("troubleshooting: objects of two variants do not link") {
  const ObjectsOfTwoOrders box;
  const std::string link = "g++ main.o solver.o -o app";
  const Run plain = box.shell("LC_ALL=C " + link);
  CHECK_FALSE(plain.ok());
  checkQuotedMessage(plain.errors, "relocation truncated");
  checkQuotedMessage(box.shell("kflags launch " + link).errors, "in main.o, but");

  box.compileWithSolverAt(5);
  CHECK(box.shellOk(link + " && ./app") == "55");

  box.edit("flags.json", R"("type")", advisedRemedy(R"("guard": false)") + R"(, "type")");
  box.compileWithSolverAt(3);
  CHECK(box.shellOk(link + " && ./app") == "53");
}

TEST_CASE("troubleshooting: a program does not start with a library of another variant") {
  const ObjectsOfTwoOrders box;
  box.shellOk("g++ -shared solver.o -o libsolver.so && g++ main.o -L. -lsolver -o app");
  CHECK(box.shellOk("LD_LIBRARY_PATH=. ./app 2>errors || echo $?") == "127\n");
  checkQuotedMessage(box.read("errors"), "in the program");

  box.compileWithSolverAt(5);
  box.shellOk("mkdir right && g++ -shared solver.o -o right/libsolver.so");
  CHECK(box.shellOk("LD_LIBRARY_PATH=right ./app") == "55");
  CHECK(box.shellOk("cp right/libsolver.so . && LD_LIBRARY_PATH=. ./app") == "55");
}

TEST_CASE("troubleshooting: a unit is compiled in every build") {
  const Files plain = {{"flags.json", appManifest(R"("N": 1)")}, {"main.cpp", "int main() {}"}};
  const std::string clock = "const char* built = __TIME__;\n";
  // __TIME__ counts seconds.
  const std::string later = "unset SOURCE_DATE_EPOCH; sleep 1; ";
  const auto secondBuild = [&](const Sandbox& box, const std::string& command) {
    return box.shellOk(strf("unset SOURCE_DATE_EPOCH; {0} && {1}{0} 2>&1", command, later));
  };

  const Launcher timed(plain);
  timed.write("main.cpp", clock + "int main() {}");
  const Launcher unknown(plain);
  unknown.write("flags.json", appManifest(R"("N": 1)", R"("options": {"host": ["-time"]})"));
  checkQuotedMessage(
      secondBuild(timed, "kflags build --explain") + secondBuild(unknown, "kflags build --explain"),
      "[1/2] compile");

  const std::string launch = "kflags launch g++ -c main.cpp";
  timed.shellOk(strf("unset SOURCE_DATE_EPOCH; {0} && kflags cache zero && {1}{2} {0}", launch,
                     later, advisedRemedy("KFLAGS_LOG=$PWD/build.log")));
  checkQuotedMessage(timed.ok("cache"), "Why commands missed");
  CHECK_HAS(timed.read("build.log"), R"("sources": ["main.cpp"])");
  CHECK_HAS(timed.read("build.log"), R"("reason": "it may read the date or the time)");

  CHECK_HAS(secondBuild(timed, advisedRemedy("SOURCE_DATE_EPOCH") + "=0 kflags build"),
            "up to date");
  timed.write("main.cpp", "int main() {}");
  timed.write("built.cpp", clock);
  CHECK_HAS(secondBuild(timed, "kflags build"), "compiled 1, reused 1");

  unknown.write("other.cpp", "int other;");
  unknown.edit("flags.json", R"("options": {"host": ["-time"]})",
               R"("rules": [{"files": "other.cpp", "options": {"host": ["-time"]}}])");
  unknown.ok("build");
  CHECK(unknown.compiled() == "other.cpp");
  unknown.write("flags.json", plain.at("flags.json"));
  unknown.ok("build");
  CHECK(unknown.compiled().empty());
}

TEST_CASE("troubleshooting: a switch clashes with a name in a library's header", "[slow]") {
  const std::string include = "#include <cub/util_type.cuh>\n";
  const Sandbox box(
      {{"flags.json", appManifest(R"("N": 8)")}, {"main.cu", printing("N", include)}});
  const Run clash = box.kflags("build");
  CHECK_FALSE(clash.ok());
  checkQuotedMessage(clash.errors, "error: expected");

  const auto printedWith = [&](const std::string& key, const std::string& name) {
    box.write("flags.json", appManifest(strf(R"("N": {{"type": "int", {}}})", advisedRemedy(key))));
    box.write("main.cu", printing(name, include));
    return box.ok("run app -D N=16");
  };
  CHECK(printedWith(R"("macro": "TILE_N")", "TILE_N") == "16");
  CHECK(printedWith(R"("macro": null)", "kflags::kN") == "16");
  CHECK(printedWith(R"("jit_only": true)", "kflags::kN") == "16");
  CHECK_HAS(box.ok("flags nvrtc -D N=16"), "-DN=16");
  CHECK_HAS(box.ok("flags opencl -D N=16"), "-DN=16");
}

}  // namespace
}  // namespace kflags
