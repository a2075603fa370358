// The commands that need no compiler.
#include "harness.h"

namespace kflags {
namespace {

const char* const kCommandsManifest = R"({
  "name": "demo",
  "switches": {
    "BLOCK": {"type": "int", "default": 64, "doc": "Threads."},
    "MHD": false,
    "TILE": {"type": "int64", "expr": "BLOCK * 2"},
    "REV": {"type": "string", "default": "a b", "volatile": true, "jit": []}
  },
  "options": {"arch": ["80-real", 90], "include_dirs": ["inc"]},
  "rules": [{"files": "k.cu", "options": {"max_registers": 32}}],
  "configs": {"fast": {"set": {"BLOCK": 128}, "options": {"fast_math": true}}},
  "targets": {"image": {"kind": "ptx", "sources": ["k.cu"]}}
})";

struct Demo : Sandbox {
  Demo() : Sandbox({{"flags.json", kCommandsManifest}, {"k.cu", ""}, {"sub/file", ""}}) {
    environment = {"PATH=/nowhere"};
  }
};

TEST_CASE("show prints each value with its origin") {
  const Demo box;
  CHECK(box.ok("show -c fast") == R"(demo, configuration fast

Switches
  BLOCK  128    int     flags.json:11  set by fast         Threads.
  MHD    false  flag    flags.json:5   default
  TILE   256    int64   flags.json:6   derived: BLOCK * 2
  REV    "a b"  string  flags.json:7   default

Options
  nvcc    -std=c++17 -O2 --use_fast_math -gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90 -gencode=arch=compute_90,code=compute_90 -Iinc
  host    -std=c++17 -O2 -Iinc
  msvc    /std:c++17 /O2 /Iinc
  nvrtc   -std=c++17 --use_fast_math -arch=sm_80 -Iinc
  opencl  -cl-fast-relaxed-math -Iinc

Left out, as the compiler has no such option
  host    fast_math, arch
  msvc    fast_math, arch
  opencl  arch

Configurations
  fast
)");
  const std::string one = box.ok("show BLOCK -c fast -DBLOCK=32");
  CHECK_HAS(one,
            "  64   flags.json:4   default\n  128  flags.json:11  set by fast\n  32                "
            "  set on the command line\n");
  CHECK_HAS(one, "Read by\n  TILE  flags.json:6  BLOCK * 2\n");

  const Json tile = box.kflags("show TILE --json -D BLOCK=-3").json()["switches"]["TILE"];
  CHECK(tile["text"].text == "-6");
  CHECK(tile["type"].text == "int64");
  CHECK(tile["active"].isTrue());
  CHECK(tile["origin"]["file"].text == "flags.json");
  CHECK(tile["origin"]["line"].text == "6");
}

TEST_CASE("flags speaks to each compiler") {
  const Demo box;
  const std::string common = " --relative-to . --omit arch,std,file_rules";
  CHECK(box.ok("flags nvcc" + common) ==
        "-O2 -Iinc -Ikflags-out/default/gen -include kflags-out/default/gen/demo_config.h\n");
  CHECK_HAS(box.read("kflags-out/default/gen/demo_config.h"), "#define BLOCK 64\n");
  CHECK(box.ok("flags msvc" + common) == strf("/O2 /Iinc /Ikflags-out/default/gen /FI{}\n",
                                              box / "kflags-out/default/gen/demo_config.h"));
  CHECK(box.ok("flags host --defines -D MHD" + common)
            .starts_with(R"(-O2 -Iinc -DBLOCK=64 -DMHD=1 -DTILE=128LL '-DREV="a b"')"));
  CHECK(box.ok("flags nvrtc" + common) == "-Iinc\n-DBLOCK=64\n-DTILE=128LL\n");
  CHECK(box.kflags("flags opencl --json" + common).json()["string"].text ==
        "-Iinc -DBLOCK=64 -DTILE=128L");
  CHECK(box.ok("flags nvcc --target image --file k.cu")
            .starts_with("-std=c++17 -O2 -maxrregcount=32 -arch=compute_80 -I" + box / "inc"));
  CHECK_HAS(box.refused("flags nvc"), "did you mean 'nvcc'?");
}

TEST_CASE("environment references expand only where they are used") {
  Sandbox box({{"flags.json",
                R"({"switches": {}, "options": {"host": ["-m${env:BITS:-64}", "${env:EXTRA:-}"],
      "nvrtc": ["${env:NEEDED}"], "link": ["${env:UNUSED}"]}})"}});
  CHECK(box.ok("flags host --defines") == "-std=c++17 -O2 -m64\n");
  CHECK_HAS(box.refused("flags nvrtc"),
            "flags.json:2:17: error: the environment variable NEEDED is not set");
  box.environment = {"BITS=32"};
  CHECK(box.ok("flags host --defines") == "-std=c++17 -O2 -m32\n");
  CHECK_HAS(box.ok("show --json"), "${env:BITS:-64}");
}

TEST_CASE("generate writes only what changes") {
  const Demo box;
  CHECK(box.kflags("generate --json --out gen").json()["files"].items.size() == 11);
  CHECK(box.read("gen/resolved.json") == box.ok("show --json"));
  const FileStatus before = statusOf(box / "gen/demo_config.h");
  CHECK(box.kflags("generate --json --out gen").json()["changed"].items.empty());
  CHECK(box.kflags("generate --json --out gen --option debug").json()["changed"].strings() ==
        Strings{box / "gen/host.rsp", box / "gen/resolved.json", box / "gen/kflags.mk"});
  CHECK(statusOf(box / "gen/demo_config.h") == before);
  CHECK_HAS(box.refused("generate --out gen -D BLOCK=x"), "<command line>:1:10: error");
  CHECK(statusOf(box / "gen/demo_config.h") == before);
}

TEST_CASE("the header and resolved.json are the same in any folder and locale") {
  const std::string manifest =
      R"({"switches": {"X": 0.5, "BIG": 1234567}, "options": {"include_dirs": ["inc"]}})";
  const Sandbox plain({{"flags.json", manifest}});
  Sandbox german({{"flags.json", manifest}, {"sub/file", ""}}, "ein Ordner");
  german.shellOk("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8");
  german.environment = {"LOCPATH=" + german.folder, "LC_ALL=de_DE.UTF-8"};
  REQUIRE(german.shellOk("locale decimal_point") == ",\n");
  plain.ok("generate");
  german.shellOk("cd sub && kflags generate");
  for (const std::string file : {"kflags_config.h", "kflags_config.switches", "resolved.json"}) {
    CHECK(german.read("kflags-out/default/gen/" + file) ==
          plain.read("kflags-out/default/gen/" + file));
  }
  CHECK_HAS(german.refused("show -D X=0,5"), "comma");
}

TEST_CASE("an OpenCL keyword is an error only once OpenCL is used") {
  const Sandbox box(
      {{"flags.json", R"({"switches": {"read_only": 1}})"},
       {"use.cpp", "#include <kflags_jit.h>\nconst char* options = kflags::jit::OPTIONS;"}});
  box.ok("generate");
  CHECK_HAS(box.refused("flags opencl"),
            R"(rename it with "macro", or keep it from OpenCL with "jit")");
  box.shellOk("g++ -c use.cpp $(kflags flags host) '-DOPTIONS=kNvrtcOptions[0]'");
  CHECK_HAS(box.shell("g++ -c use.cpp $(kflags flags host) -DOPTIONS=kOpenclOptions").errors,
            "is_an_OpenCL_keyword");
}

TEST_CASE("diff compares switches and each back end's options") {
  const Demo box;
  const Json diff = box.kflags("diff default fast,MHD=on --json").json();
  REQUIRE(diff["switches"].items.size() == 3);
  CHECK(diff["switches"].items[0]["name"].text == "BLOCK");
  CHECK(diff["switches"].items[0]["a"]["value"].text == "64");
  CHECK(diff["switches"].items[0]["b"]["origin"]["line"].text == "11");
  CHECK(diff["flags"]["nvcc"]["added"].strings() ==
        Strings{"--use_fast_math", "-DBLOCK=128", "-DMHD=1", "-DTILE=256LL"});
  CHECK(diff["flags"]["opencl"]["removed"].strings() == Strings{"-DBLOCK=64", "-DTILE=128L"});

  CHECK(box.kflags("diff default fast").exitCode == 0);
  CHECK(box.kflags("diff default fast --exit-code").exitCode == 1);
  CHECK(box.ok("diff fast FAST --exit-code") == "fast -> FAST\nNo difference.\n");
  CHECK_HAS(box.ok(R"(diff default 'REV="x,y"' --exit-code)"), R"(REV  "a b"  ->  "x,y")");
}

TEST_CASE("usage errors exit with 2, and colour follows the user's wish") {
  const Demo box;
  CHECK_HAS(box.refused("shwo"), "did you mean 'show'?");
  CHECK_HAS(box.refused("show --nonsense"), "--nonsense");
  CHECK_HAS(box.refused("show -m missing.json"), "cannot read missing.json");
  CHECK_HAS(box.refused("build"), "cannot find");
  CHECK_HAS(box.refused("show -c nope --error-format msvc"),
            "kflags : error KF1001: unknown configuration");
  CHECK_HAS(Sandbox().refused("show"), "there is no flags.json");
  CHECK_HAS(box.ok("diff --color default fast"), "\033[31m");
  CHECK(!has(box.ok("diff default fast"), "\033"));
  CHECK(box.ok("-c fast show") == box.ok("show -c fast"));
  CHECK(box.ok("--version").starts_with("kflags "));
  CHECK_HAS(Sandbox({{"flags.json", kCommandsManifest}}).shell("kflags show >/dev/full").errors,
            "cannot write to standard output");
}

}  // namespace
}  // namespace kflags
