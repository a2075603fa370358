// Random edits, flips and faults. After each, kflags's program must print what a plain compile's
// does.
#include <random>

#include "failing_calls.h"
#include "offload.h"

namespace kflags {
namespace {

// Each is a raw `host` list, and gives the macro RAW in its own way.
const std::vector<Strings> kRawOptions = {
    {"-DRAW=1"},
    {"-DRAW=N1", "-MMD", "-MP"},
    {"-Wp,-DRAW=N0,-MD,own.d"},
    {"@more.rsp"},
    {"-include", "forced.h"},
    {"-imacros", "forced.h"},
    {"-DRAW=2", "-g3"},
    {"-DRAW=VIA", "-freport-bug"},
    {"-DRAW=3", "-fstack-usage", "-O0"},
    {"-DRAW=4", "-finput-charset=ISO-8859-1"},
    {"-DRAW=5", "-trigraphs", "-w"},
};
constexpr size_t kRawOptionsForCuda = 5;  // nvcc's own headers come before any -imacros file.

// It reads a header that the host pass does not.
constexpr std::string_view kDeviceValue =
    "#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)\n#include <h{1}.h>\n"
    "#define UNSEEN (h{1}_a * 10 + h{1}_b)\n#else\n#define UNSEEN 0\n#endif\n"
    "__device__ int onDevice = UNSEEN * 1000 + OWN * 100 + h{0}_a * 10 + h{0}_b;\n";

class Walk {
 public:
  Walk(uint64_t seed, std::string extension, std::optional<Offload> gpu)
      : random_(seed), extension_(std::move(extension)), gpu_(std::move(gpu)) {
    for (const char* header : {"late/h0.h", "late/h1.h", "s0/sys.h", "s1/sys.h"})
      writeHeader(header);
    for (int unit = 0; unit < kUnits; ++unit) writeUnit(unit);
    writeRawFiles();
    box_.write("late/guarded.h", "#pragma once\nstruct Guarded {};\n");
    box_.shellOk("ln -s s0 system-headers");
    box_.write("main.c",
               "int printf(const char*, ...), u0(void), u1(void), u2(void);\n"
               "int main() { printf(\"%d %d %d\", u0(), u1(), u2()); }");
  }

  void step() {
    change();
    writeManifest();
    const std::string words = below(4) == 0 ? strf(" -D N0={}", below(3)) : "";
    box_.environment = {"KFLAGS_PRECOMPILE=" + pick({"1", "1", "always"})};
    if (below(6) == 0) {
      const std::string suffix = pick({".h", "/h0.h", "/sys.h", ".cpp", "/early", "/late", ".rsp"});
      // Whatever becomes of this build, the next must be right.
      static_cast<void>(
          box_.shell(failingCall(box_, suffix, 1 + below(6)) + "kflags build" + words));
    }
    const Json report = box_.kflags("build --json" + words).json();
    precompiled += report["variants"].items.at(0)["precompiled"].items.size();
    CHECK(box_.ok("run app" + words) == plainOutput(words));
    if (!gpu_) return;
    const std::string onDevice = deviceInts(box_ / "plain/app", "onDevice");
    REQUIRE(!onDevice.empty());
    CHECK(deviceInts(box_.artifact("app", words), "onDevice") == onDevice);
  }

  size_t precompiled = 0;  // The compiles that took a precompiled header.

 private:
  static constexpr int kUnits = 3;

  size_t below(size_t bound) { return random_() % bound; }
  std::string pick(const Strings& choices) { return choices[below(choices.size())]; }

  void change() {
    const size_t action = below(20);
    const std::string early = strf("early/h{}.h", below(2));
    if (action == 0) writeUnit(static_cast<int>(below(kUnits)));
    if (action == 1) writeHeader(pick({"late/h0.h", "late/h1.h", "s0/sys.h", "s1/sys.h"}));
    if (action == 2) writeHeader(early);
    if (action == 3) removeEmpty(box_ / early);
    if (action == 4) {
      writeHeader(strf("far{}/{}", below(2), fileName(early)));
      box_.shellOk(
          strf("mkdir -p early; for f in far{}/{}; do test ! -e $f || ln -sf ../$f {}; done",
               below(2), fileName(early), early));
    }
    if (action == 5) box_.shellOk(strf("ln -sfn s{} system-headers", below(2)));
    if (action == 6) box_.shellOk("mv s0 swap && mv s1 s0 && mv swap s1");
    if (action == 7) box_.shellOk("rm late/optional.h 2>/dev/null || touch late/optional.h");
    if (action == 8) raw_ = below(extension_ == "cu" ? kRawOptionsForCuda : kRawOptions.size());
    if (gpu_ && raw_ == 2) raw_ = 0;  // clang takes no -MD by way of -Wp.
    if (action == 9) writeRawFiles();
    if (action == 10) std::swap(modes_[below(3)], modes_[below(3)]);
    if (action > 10) values_[below(values_.size())] = below(3);
  }

  void writeManifest() {
    Strings host = {jsonQuote("-isystem" + box_ / "system-headers")};
    for (const std::string& word : kRawOptions[raw_]) host.push_back(jsonQuote(word));
    box_.write(
        "flags.json",
        appManifest(
            strf(R"("N0": {}, "N1": {}, "F0": {}, "F1": {{"type": "bool", "default": {}}}, {}
                "MODE": {{"type": "enum", "values": ["{}"], "default": "{}"}},
                "VIA": {{"type": "token", "default": "{}"}})",
                 values_[0], values_[1], values_[2] == 1, values_[3] == 1,
                 values_[4] == 0 ? "" : strf(R"("EXTRA": {},)", values_[4]), join(modes_, "\", \""),
                 "ABC" [values_[5]], Strings { "N0", "N1", "7" }[values_[6]]),
            strf(R"("options": {{"include_dirs": ["early", "late"], "host": [{}]{}}})",
                 join(host, ", "), gpu_ ? ", " + gpu_->options : "")));
  }

  // By hand, with the header first and every macro of it read before any file that an option
  // forces.
  std::string plainOutput(const std::string& words) {
    box_.ok("generate --out plain" + words);
    const std::string host = strf("-std=c++17 -w -Iearly -Ilate -isystem system-headers {} {}",
                                  "-imacros plain/macros.h -include plain/kflags_config.h",
                                  shellJoin(kRawOptions[raw_]));
    const std::string last =
        gpu_ ? strf("{} -w @plain/{}.rsp -c u0.cu -o plain/u0.o && {} plain/*.o {}", gpu_->compiler,
                    gpu_->backend, gpu_->linker, gpu_->libraries)
        : extension_ == "cu" ? "nvcc -w --options-file plain/nvcc.rsp u0.cu plain/*.o"
                             : strf("g++ {} u0.cpp plain/*.o", host);
    return box_.shellOk(strf(
        "g++ -E -dM -undef -nostdinc -x c plain/kflags_config.h | grep -E ' (N.|F.|EXTRA|MODE.*) "
        "[0-9]$' "
        "> plain/macros.h && cc -c main.c -o plain/main.o && g++ {0} -c u1.cpp -o plain/u1.o && "
        "g++ {0} -c u2.cpp -o plain/u2.o && {1} -o plain/app && plain/app",
        host, last));
  }

  std::string term() {
    return pick({"N0", "kflags::kN1", "KFLAG(F0)", "F1", "MODE", "MODE_B", "int(kflags::kMode)",
                 "int(kflags::Mode::kC)", "VIA", "CAT(N, 1)", "CAT(MODE_, A)", "kflags::kF0", "5",
                 "APPLY(CAT, N, 0)", "JOIN(LETTER, 1)", "N\\\n1",
                 "int(sizeof(SPELL(VIA)) + *SPELL(VIA))"});
  }

  // Lines that do nothing, but that a careless scan would take to hide what follows.
  std::string noise() {
    const std::string name = strf("s{}", serial_++);
    return replaceAll(
        pick({"", "", "", "// a comment\n", "/* \xe9 *\\\n/\n", "// goes on \\\nhere /*\n",
              "static auto % = R\"x()\" /*)x\";\n", "static auto % = \"\\\" /*\";\n",
              "static auto % = R\"(\n#undef N0\n# 1 \"a\"\n/*)\";\n",
              "static int % = 1'0 + '\"' + sizeof \"/*\";\n", "#if 0\ndon't /*\n#endif\n"}),
        "%", name);
  }

  std::string definition(const std::string& name) {
    const std::string condition =
        pick({"defined(F0)", "F1", "N0 > 1", "EXTRA == 1", "MODE == MODE_A",
              "defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)", "1", "RAW > 1",
              "__has_include(<optional.h>)", "__has_include(OPTIONAL)"});
    const std::string before = noise();
    const std::string first = term();
    return strf("{4}#if {1}\n#define {0} {2}\n#else\n#define {0} {3}\n#endif /* */\n", name,
                condition, first, term(), before);
  }

  void writeText(const std::string& path, const std::string& text) {
    box_.write(path, replaceAll(text, "\n", pick({"\n", "\n", "\r\n", "\r"})));
  }

  void writeHeader(const std::string& path) {
    const std::string name(fileName(path).substr(0, 2));
    const std::string first = definition(name + "_a");
    writeText(path, first + definition(name + "_b"));
  }

  void writeRawFiles() {
    box_.write("more.rsp", "-DRAW=" + pick({"1", "2", "N0", "VIA"}));
    const std::string condition = pick({"defined(F0)", "N1 > 0", "MODE == MODE_B"});
    writeText("forced.h", strf("#if {}\n#define RAW 2\n#else\n#define RAW {}\n#endif\n", condition,
                               pick({"0", "N0"})));
  }

  void writeUnit(int unit) {
    const size_t header = below(2);
    const std::string own = definition("OWN");
    const std::string more = pick({"0", "RAW", "sy_a"});
    writeText(
        strf("u{}.{}", unit, unit == 0 ? extension_ : "cpp"),
        strf("#define CAT(a, b) a##b\n#define JOIN(a, b) CAT(a, b)\n#define LETTER N\n"
             "#define APPLY(f, a, b) f(a, b)\n#define SPELL(a) SPELL_(a)\n#define SPELL_(a) #a\n"
             "#define OPTIONAL <optional.h>\n#include <guarded.h>\n#include <h{0}.h>\n{5}{1}extern "
             "\"C\" int u{2}() {{ "
             "return OWN * 100 + h{0}_{3} * 10 + {4}; }}\n",
             header, own, unit, "ab"[below(2)], more, more == "sy_a" ? "#include <sys.h>\n" : "") +
            (gpu_ && unit == 0 ? strf(kDeviceValue, header, 1 - header) : ""));
  }

  std::mt19937_64 random_;
  std::string extension_;       // Of the first unit.
  std::optional<Offload> gpu_;  // Compiles that in place of nvcc.
  Sandbox box_;
  std::vector<size_t> values_ = std::vector<size_t>(7);
  Strings modes_ = {"A", "B", "C"};
  size_t raw_ = 0;
  size_t serial_ = 0;
};

size_t walk(const std::string& extension, int steps, const std::optional<Offload>& gpu = {}) {
  const std::string seed = splitList(environmentVariable("KFLAGS_TEST_SEED").value_or("1"))[0];
  Walk walker(std::stoull(seed), extension, gpu);
  for (int i = 0; i < steps; ++i) {
    INFO("KFLAGS_TEST_SEED=" << seed << ", step " << i);
    walker.step();
  }
  return walker.precompiled;
}

TEST_CASE("a random walk of host code equals plain compiles", "[slow]") {
  CHECK(walk("cpp", 80) > 0);
}

TEST_CASE("a random walk with CUDA equals plain compiles", "[slow]") { walk("cu", 10); }

TEST_CASE("a random walk equals plain compiles in both passes", "[.offload]") {
  walk("cu", std::stoi(environmentVariable("KFLAGS_TEST_STEPS").value_or("8")), Offload());
}

}  // namespace
}  // namespace kflags
