// Random edits and flips. After each, kflags's program must print what a plain compile's does.
#include <random>

#include "harness.h"

namespace kflags {
namespace {

class Walk {
 public:
  Walk(uint64_t seed, std::string extension) : random_(seed), extension_(std::move(extension)) {
    for (const char* header : {"late/h0.h", "late/h1.h"}) writeHeader(header);
    for (int unit = 0; unit < kUnits; ++unit) writeUnit(unit);
    box_.write("main.c",
               "int printf(const char*, ...), u0(void), u1(void), u2(void);\n"
               "int main() { printf(\"%d %d %d\", u0(), u1(), u2()); }");
  }

  void step() {
    const size_t action = below(10);
    if (action == 0) writeUnit(static_cast<int>(below(kUnits)));
    if (action == 1) writeHeader(strf("{}/h{}.h", below(2) == 0 ? "early" : "late", below(2)));
    if (action == 2) removeEmpty(box_ / strf("early/h{}.h", below(2)));
    if (action == 3) std::swap(modes_[below(3)], modes_[below(3)]);
    if (action > 3) values_[below(values_.size())] = below(3);
    box_.write(
        "flags.json",
        appManifest(
            strf(R"("N0": {}, "N1": {}, "F0": {}, "F1": {{"type": "bool", "default": {}}}, {}
                "MODE": {{"type": "enum", "values": ["{}"], "default": "{}"}}, "VIA": {{"type": "token", "default": "{}"}})",
                 values_[0], values_[1], values_[2] == 1, values_[3] == 1,
                 values_[4] == 0 ? "" : strf(R"("EXTRA": {},)", values_[4]), join(modes_, "\", \""),
                 "ABC" [values_[5]], Strings { "N0", "N1", "7" }[values_[6]]),
            R"("options": {"include_dirs": ["early", "late"]})"));

    const std::string words = below(4) == 0 ? strf(" -D N0={}", below(3)) : "";
    const std::string incremental = box_.ok("run app" + words);
    box_.ok("generate --out plain" + words);
    const std::string compiler =
        extension_ == "cu" ? "nvcc --options-file plain/nvcc.rsp" : "g++ @plain/host.rsp";
    const std::string unit = strf("u0.{}", extension_);
    CHECK(incremental ==
          box_.shellOk(
              strf("cc -c main.c -o plain/main.o && g++ @plain/host.rsp -c u1.cpp -o plain/u1.o && "
                   "g++ @plain/host.rsp -c u2.cpp -o plain/u2.o && {} {} plain/*.o -o plain/app && "
                   "plain/app",
                   compiler, unit)));
  }

 private:
  static constexpr int kUnits = 3;

  size_t below(size_t bound) { return random_() % bound; }

  std::string term() {
    const Strings terms = {"N0",   "kflags::kN1", "KFLAG(F0)",          "F1",
                           "MODE", "MODE_B",      "int(kflags::kMode)", "int(kflags::Mode::kC)",
                           "VIA",  "CAT(N, 1)",   "CAT(MODE_, A)",      "kflags::kF0",
                           "5"};
    return terms[below(terms.size())];
  }

  std::string definition(const std::string& name) {
    const Strings conditions = {"defined(F0)",
                                "F1",
                                "N0 > 1",
                                "EXTRA == 1",
                                "MODE == MODE_A",
                                "defined(__CUDA_ARCH__)",
                                "1"};
    const std::string& condition = conditions[below(conditions.size())];
    const std::string first = term();
    return strf("#if {1}\n#define {0} {2}\n#else\n#define {0} {3}\n#endif\n", name, condition,
                first, term());
  }

  void writeHeader(const std::string& path) {
    const std::string name(fileName(path).substr(0, 2));
    const std::string first = definition(name + "_a");
    box_.write(path, first + definition(name + "_b"));
  }

  void writeUnit(int unit) {
    const size_t header = below(2);
    const std::string own = definition("OWN");
    box_.write(strf("u{}.{}", unit, unit == 0 ? extension_ : "cpp"),
               strf("#define CAT(a, b) a##b\n#include <h{0}.h>\n{1}extern \"C\" int u{2}() {{ "
                    "return OWN * 10 + h{0}_{3}; }}\n",
                    header, own, unit, "ab"[below(2)]));
  }

  std::mt19937_64 random_;
  std::string extension_;  // Of the first unit.
  Sandbox box_;
  std::vector<size_t> values_ = std::vector<size_t>(7);
  Strings modes_ = {"A", "B", "C"};
};

void walk(const std::string& extension, int steps) {
  const std::string seed = splitList(environmentVariable("KFLAGS_TEST_SEED").value_or("1"))[0];
  Walk walker(std::stoull(seed), extension);
  for (int i = 0; i < steps; ++i) {
    INFO("KFLAGS_TEST_SEED=" << seed << ", step " << i);
    walker.step();
  }
}

TEST_CASE("a random walk of host code equals plain compiles") { walk("cpp", 120); }

TEST_CASE("a random walk with CUDA equals plain compiles") { walk("cu", 20); }

}  // namespace
}  // namespace kflags
