// The examples in the README and the manual, read from their pages. Those for other build systems
// are with the tests of those systems.
#include <regex>

#include "kflags/support/glob.h"
#include "launcher.h"

namespace kflags {
namespace {

struct Readme : Sandbox {
  Readme()
      : Sandbox({{"flags.json", docBlock("README.md", "\"switches\"")},
                 {"main.cpp", "int main() { return kflags::kTileBytes % BLOCK; }"},
                 {"kernel.cu", "__global__ void k(int* p) {\n#ifdef MHD\n*p = 1;\n#endif\n}"}}) {}
};

void checkTranscript(const Sandbox& box, const std::string& page) {
  const std::string transcript = docBlock(page, "$ kflags");
  std::string printed;
  for (const std::string_view line : split(transcript, '\n')) {
    if (line.starts_with("$ "))
      append(printed, line, '\n', box.shell(strf("{} 2>&1", line.substr(2))).output);
  }
  CHECK(printed == transcript);
}

TEST_CASE("the README's commands run", "[slow]") {
  const Readme box;
  for (const char* words : {"build --all", "generate", "diff default mhd"}) {
    CHECK_HAS(readFile(KFLAGS_SOURCE_DIR "/README.md"), strf("`kflags {}`", words));
    box.ok(words);
  }
  box.shellOk("cp kernel.cu k.cu; " + docBlock("docs/commands.md", "nvcc $("));
  CHECK(statusOf(box / "k.o").isFile());
}

TEST_CASE("the manual's manifest builds its sample of the header, and takes its ignore list") {
  const std::string manifest = docBlock("docs/manifest.md", "\"switches\"");
  const Sandbox box(
      {{"flags.json", replaceAll(manifest, "\"switches\": {",
                                 docBlock("docs/proof.md", "\"ignore\"") +
                                     R"(, "switches": {"FAST": {"type": "bool"},)")},
       {"main.cpp", "int main() {}"},
       {"src/flux_x.cu",
        strf("__global__ void k(int* p) {{\n{}for (int i = 0; i < 64; ++i) p[i] = 7;\n"
             "#endif\n#endif\n}}",
             replaceAll(docBlock("docs/generated-files.md", "KFLAG("), "...", "*p = 1;"))}});
  CHECK(box.compiled("-c mhd,debug") == "main.cpp src/flux_x.cu");
}

TEST_CASE("the guide to adopting kflags takes a CMake project to a build", "[slow]") {
  const Launcher box(threeLanguages());
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
      project(p C CXX CUDA)
      add_executable(app main.cpp kernel.cu plain.c)
      target_compile_definitions(app PRIVATE VALUE=4))");
  box.edit("main.cpp", "kflags::kValue", "VALUE");
  // CMake must find the toolkit behind a link, and a launcher before a link must count only once.
  box.shellOk(
      "kflags launch --links links && PATH=$PWD/links:$PATH && "
      "cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DCMAKE_CUDA_ARCHITECTURES=80 && "
      "kflags cache zero && " +
      docBlock("docs/launch.md", "cmake -B"));
  CHECK(box.kflags("cache --json").json()["misses"]["total"].text == "3");
  for (const char* mark : {"kflags;launch", "kflags audit", "kflags check", "kflags build"})
    box.shellOk("set -e\n" + docBlock("docs/adopting.md", mark));
  CHECK(box.ok("run app -D VALUE=5") == "5 5 5");
}

TEST_CASE("the sweeps in the manual run", "[slow]") {
  const Sandbox box;
  box.copyExample("convolution");
  CHECK_HAS(box.shellOk("set -e\n" + docBlock("docs/sweeps.md", "BLOCK_X=16,32")), "\"best\": {");
}

TEST_CASE("the manual's recipe compares two bindings on a GPU") {
  if (!hasGpuOrSkip()) return;
  const Sandbox box;
  box.copyExample("stencil");
  const std::string tables = box.shellOk("set -e\n" + docBlock("docs/sweeps.md", "for when in"));
  CHECK(occurrences(tables, "\"best\": {") == 2);
}

// A page's manifest and program. Without optimisation the runtime header compiles sooner.
Files projectOn(const std::string& page) {
  return {{"flags.json", replaceAll(docBlock(page, "\"switches\""), "\"targets\"",
                                    R"("options": {"optimize": 0}, "targets")")},
          {"main.cpp", docBlock(page, "int main")}};
}

TEST_CASE("run time: the manual's programs print what it says", "[slow]") {
  const Sandbox blur(projectOn("docs/run-time.md"));
  blur.write("blur.cu", "__global__ void k(double* p) { *p = TAPS * GAIN; }");
  blur.ok("build --all");
  checkTranscript(blur, "docs/run-time.md");

  const Sandbox fill(projectOn("docs/jit.md"));
  fill.write("fill.cl", "kernel void fill(global REAL* p) { p[WIDTH] = 1; }");
  CHECK_HAS(fill.ok("run app"), " -DREAL=double -DWIDTH=8 ");
}

TEST_CASE("the manual's targets with values of their own build") {
  const Sandbox two({{"flags.json", docBlock("docs/targets.md", "\"cpu\"")},
                     {"core.cpp", "int f() { return kflags::kGpu; }"},
                     {"main.cpp", printing("f()", "int f();")}});
  CHECK_HAS(two.ok("build"), "libcore+gpu.a");
  CHECK(two.ok("run gpu") + two.ok("run cpu") == "10");
  const Sandbox one({{"flags.json", docBlock("docs/targets.md", "\"single\"")},
                     {"solver.cpp", "int f(REAL) { return sizeof(REAL); }"},
                     {"main.cpp", printing("f(1.f) * 10 + f(1.)", "int f(float), f(double);")}});
  CHECK(one.ok("run app") == "48");
}

Strings anchorsIn(const std::string& page) {
  Strings anchors = {""};
  for (const std::string_view line : split(page, '\n')) {
    if (!line.starts_with('#')) continue;
    std::string& anchor =
        anchors.emplace_back(replaceAll(lowered(line.substr(line.find(' ') + 1)), " ", "-"));
    std::erase_if(anchor, [](char c) { return !isWordChar(c) && c != '-'; });
  }
  return anchors;
}

TEST_CASE("the manual's links lead somewhere, and it names every option") {
  Strings pages = Globber(KFLAGS_SOURCE_DIR, "").expand("docs/*.md");
  extend(pages, {"README.md", "CONTRIBUTING.md", "CHANGELOG.md"});
  std::string all;
  for (const std::string& page : pages) {
    const std::string path = joinPath(KFLAGS_SOURCE_DIR, page);
    const std::string text = readFile(path);
    all += text;
    for (size_t at = 0; (at = text.find("](", at)) != std::string::npos;) {
      at += 2;
      const std::string link = text.substr(at, text.find(')', at) - at);
      if (link.starts_with("https:")) continue;
      INFO(page << ": " << link);
      const size_t mark = std::min(link.find('#'), link.size());
      const std::string target = mark == 0 ? path : joinPath(parentOf(path), link.substr(0, mark));
      CHECK(statusOf(target).exists());
      if (mark < link.size()) CHECK(contains(anchorsIn(readFile(target)), link.substr(mark + 1)));
    }
  }
  // Of an option with two names, the first will do.
  const Strings options = shellSplit(Sandbox().shellOk(
      R"(kflags completion man | sed -n 's/\\-/-/g; s/^\\fB\\&\(-[-a-zA-Z]*\).*/\1/p' | sort -u)"));
  for (const char* known : {"-D", "-j", "--explain", "--pairwise", "--error-format"})
    REQUIRE(contains(options, known));
  REQUIRE(options.size() >= 40);
  for (const std::string& option : options) {
    INFO(option);
    CHECK(std::regex_search(all, std::regex("[^-\\w]" + option + "[^-\\w]")));
  }
}

}  // namespace
}  // namespace kflags
