// Definitions and headers from outside the manifest: each agrees with it, or is an error.
#include "harness.h"
#include "kflags/toolchain/compilers.h"
#include "kflags/toolchain/jit.h"

namespace kflags {
namespace {

const char* const kSpeltOut = R"x({"switches": {"S": 0.5, "TEXT": "a b,\"c\"",
  "TYPE": {"type": "token", "default": "unsigned int"}, "CHAR": {"type": "token", "default": "'a'"},
  "LOAD": {"type": "token", "macro": "LOAD(p, i)", "default": "p[i]"},
  "GLUE": {"type": "token", "macro": "GLUE(a)", "default": "a##="}, "OPEN": {"type": "token", "default": "f("}}})x";

const Strings kLater = {"S=0.25", "TYPE=float", "TEXT=1", "CHAR=98", "LOAD(p,i)=p[0]"};

std::string messageFor(const std::string& define) {
  return strf("kflags: {} is not as in the manifest", define.substr(0, define.find_first_of("(=")));
}

TEST_CASE("a later -D of a float, string or token is an error under OpenCL and NVRTC", "[slow]") {
  const Sandbox box({{"flags.json", kSpeltOut}});
  const Json opencl = box.kflags("flags opencl --json").json();
  const std::string kernel =
      opencl["preamble"].text + "kernel void probe(global uchar* out) { LOAD(out, 0) = S * 8; }";
  const std::vector<OpenclDevice> devices = OpenclDevice::all();
  REQUIRE(!devices.empty());
  for (const OpenclDevice& device : devices) {
    const JitResult own = device.run(kernel, opencl["string"].text + " -Werror", 1);
    INFO(own.log);
    CHECK(own.output == "\4");
    for (const std::string& define : kLater)
      CHECK_HAS(device.run(kernel, opencl["string"].text + " -w -D" + define, 1).log,
                messageFor(define));
  }

  const Json flags = box.kflags("flags nvrtc --json").json();
  const std::optional<Nvrtc> nvrtc =
      Nvrtc::load(probeToolkit(findNvcc("").value_or(""), "g++").libraryFolders, {});
  REQUIRE(nvrtc);
  const JitResult own = nvrtc->compile({flags["preamble"].text, flags["args"].strings()});
  CHECK((own.ok && own.log.empty()));
  for (const std::string& define : kLater) {
    Strings options = flags["args"].strings();
    extend(options, {"-w", "-D" + define});
    CHECK_HAS(nvrtc->compile({flags["preamble"].text, options}).log, messageFor(define));
  }
}

TEST_CASE("a later -D of a float, string or token is an error in C, C++ and CUDA", "[slow]") {
  const Sandbox box(
      {{"flags.json", kSpeltOut}, {"a.c", "#include \"gen/kflags_config.h\"\nint x;\n"}});
  box.ok("generate --out gen");
  for (const char* compiler :
       {"gcc -x c -std=c99", "clang -x c -std=c99", "g++ -x c++ -std=c++11", "clang++ -x c++"}) {
    INFO(compiler);
    const auto compile = [&](const std::string& more) {
      return box.shell(
          strf("eval {} $(kflags flags host --defines --omit std) {} -fsyntax-only a.c", compiler,
               shellQuote(more)));
    };
    CHECK(compile("-Wall -Wextra -Wpedantic -Wundef").errors.empty());
    for (const std::string& define : kLater)
      CHECK_HAS(compile("-w " + shellQuote("-D" + define)).errors, messageFor(define));
  }
  const std::string nvcc = "eval nvcc $(kflags flags nvcc --defines) -c -x cu a.c";
  box.shellOk(nvcc);
  CHECK_HAS(box.shell(nvcc + " -w -DS=0.25").errors, messageFor("S"));
}

TEST_CASE("a -D that a project keeps is accepted if it agrees, whatever its type") {
  const Sandbox box({{"flags.json", R"x({"switches": {"STEP": 0.001, "TEXT": "a b",
    "HALF": {"type": "float", "default": -0.1}, "REAL": {"type": "token", "default": "long double"},
    "PAIR": {"type": "token", "default": "pair<REAL>"},
    "SOLVER": {"type": "enum", "values": ["HLLC", "ROE"], "default": "ROE", "emit": "token"}}})x"},
                     {"a.c", "int x;\n"}});
  box.ok("generate --out gen");
  const Strings kept = {"STEP=1e-3",        "HALF=-0.1f",      "TEXT=\"a b\"",
                        "REAL=long double", "PAIR=pair<REAL>", "SOLVER=ROE"};
  for (const std::string compiler : {"gcc -std=c99", "clang -std=c99", "g++ -x c++ -std=c++11",
                                     "clang++ -x c++", "nvcc -x cu"}) {
    INFO(compiler);
    const bool isNvcc = compiler[0] == 'n';
    const auto compile = [&](const Strings& defines) {
      Strings args = shellSplit(compiler + " -include gen/kflags_config.h -c a.c");
      if (!isNvcc) extend(args, {"-Wall", "-Wextra", "-Wpedantic", "-Wundef", "-Wfloat-equal"});
      for (const std::string& define : defines) args.push_back("-D" + define);
      return box.run(args);
    };
    const Run agreeing = compile(kept);
    CHECK(agreeing.ok());
    CHECK(agreeing.errors.empty());
    const Strings others = {"STEP=1e-4", "HALF=0.1f", "TEXT=\"a\"", "PAIR=pair<int>",
                            "SOLVER=HLLC"};
    const Run disagreeing = compile(others);
    CHECK(!disagreeing.ok());
    for (const std::string& define : others) CHECK_HAS(disagreeing.errors, messageFor(define));
  }
}

TEST_CASE("the headers of two variants never meet") {
  const Sandbox box({{"flags.json", R"({"switches": {"N": 1}})"}, {"a.cpp", ""}});
  box.shellOk(
      "kflags generate --out a && kflags generate --out b -D N=2 && kflags generate --out c "
      "--option ftz");
  const auto compile = [&](const char* first, const char* second) {
    return box.shell(strf("g++ -fsyntax-only -include {} -include {} a.cpp", first, second));
  };
  CHECK(compile("a/kflags_config.h", "a/kflags_jit.h").errors.empty());
  CHECK_HAS(compile("a/kflags_config.h", "b/kflags_jit.h").errors,
            "two headers for 'kflags' differ");
  CHECK_HAS(compile("b/kflags_jit.h", "a/kflags_config.h").errors,
            "two headers for 'kflags' differ");
  CHECK_HAS(compile("a/kflags_jit.h", "b/kflags_jit.h").errors, "two headers for 'kflags' differ");
  CHECK_HAS(compile("a/kflags_jit.h", "c/kflags_jit.h").errors, "differ in their options");
}

TEST_CASE("flags and generate put the config header before every forced header", "[slow]") {
  const Sandbox box({{"flags.json", R"({"switches": {"WIDE": true}})"},
                     {"real.h", "#ifdef WIDE\n#define SIZE 8\n#else\n#define SIZE 4\n#endif\n"},
                     {"more.rsp", "-include real.h"},
                     {"a.cu", "static_assert(SIZE == 8, \"\");"}});
  for (const std::string raw : {"-includereal.h", "--include=real.h", "-Wp,-include,real.h",
                                "-imacrosreal.h", "@more.rsp"}) {
    INFO(raw);
    box.ok("generate --out gen --option host=" + raw);
    box.shellOk("g++ @gen/host.rsp -fsyntax-only -x c++ a.cu");
    if (raw[0] != '@') box.shellOk("nvcc --options-file gen/nvcc.rsp -ptx a.cu");
  }
}

TEST_CASE("a variable that only another compiler needs may be unset") {
  const Sandbox box(
      {{"flags.json",
        appManifest("",
                    R"("options": {"opencl": ["${env:KF_UNSET}"], "nvcc": ["${env:KF_UNSET}"]})")},
       {"main.cpp",
        "#include <kflags_jit.h>\nint main() { return *kflags::jit::kNvrtcOptions[0] != '-'; }"}});
  box.ok("flags host");
  box.ok("run app");
  for (const char* command : {"flags opencl", "flags nvcc", "generate"})
    CHECK_HAS(box.refused(command), "KF_UNSET is not set");
  // What was generated for those compilers fails where it is used.
  CHECK_HAS(box.shell("nvcc --options-file kflags-out/default/gen/nvcc.rsp -c main.cpp").errors,
            "KF_UNSET");
  box.edit("main.cpp", "kNvrtcOptions[0]", "kOpenclOptions");
  CHECK_HAS(box.kflags("build").errors, "KF_UNSET_is_not_set");
}

TEST_CASE("UTF-16 in an --arguments file is named as the cause") {
  const Sandbox box(
      {{"flags.json", appManifest(R"("NX": 1)")}, {"args.txt", std::string("\xff\xfe-\0D\0", 6)}});
  CHECK_HAS(box.refused("flags nvrtc --arguments args.txt"), "args.txt is UTF-16 text");
}

}  // namespace
}  // namespace kflags
