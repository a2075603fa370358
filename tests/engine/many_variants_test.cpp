// build --all, shards and launchers.
#include "harness.h"

namespace kflags {
namespace {

struct Configs : Sandbox {
  explicit Configs(const std::string& more = "")
      : Sandbox(
            {{"flags.json", appManifest(R"("X": {"type": "int", "default": 1, "max": 9}, "Y": 1)",
                                        strf(R"("configs": {{"a": {{"set": {{"X": 2}}}},
                                              "b": {{"set": {{"X": 2, "Y": 2}}}}{}}})",
                                             more))},
             {"main.cpp", "int x(), y();\nint main() { return 10 * x() + y(); }"},
             {"x.cpp", "static_assert(X != 3, \"not three\");\nint x() { return X; }"},
             {"y.cpp", "int y() { return Y; }"}}) {}
};

std::map<std::string, Json> variantsOf(const Run& run) {
  std::map<std::string, Json> variants;
  const Json report = run.json();
  for (const Json& variant : report["variants"].items) variants[variant["name"].text] = variant;
  return variants;
}

TEST_CASE("build --all compiles each shared object once, on a cold cache", "[threads]") {
  Configs box;
  box.script(
      "../cxx",
      R"(case "$*" in *" -c "*" -x c++ "*) echo "$*" | sed 's/.* //' >>../log; esac; exec g++ "$@")");
  box.environment = {"CXX=../cxx"};
  const std::string table = box.ok("build --all -j 8");
  CHECK(box.shellOk("sort ../log | xargs") == "main.cpp x.cpp x.cpp y.cpp y.cpp\n");
  CHECK(occurrences(table, " ok ") == 3);
  CHECK(box.shellOk("for v in default a b; do kflags-out/$v/app; echo $?; done | xargs") ==
        "11 21 22\n");
  CHECK(variantsOf(box.kflags("build --all --json -c b")).contains("a+b"));
}

TEST_CASE("build --all: no kind of failure hides the other variants", "[threads]") {
  const Configs box(R"(, "code": {"set": {"X": 3}}, "again": {"set": {"X": 3, "Y": 3}},
      "option": {"options": {"host": ["-fno-such-option"]}}, "compiler": {"options": {"cxx": "absent"}})");
  const Run run = box.kflags("build --all --json");
  CHECK(run.exitCode == 2);
  auto variants = variantsOf(run);
  for (const char* name : {"default", "a", "b"}) CHECK(variants.at(name)["ok"].isTrue());
  CHECK(variants.at("code")["failed"].strings() == Strings{"x.cpp"});
  CHECK_HAS(variants.at("compiler")["errors"].items.at(0).text, "absent");
  CHECK_HAS(run.errors, "-fno-such-option");
  CHECK(occurrences(run.errors, "static assertion failed") == 1);
  CHECK(occurrences(box.kflags("build --all").output, "FAILED") == 4);

  const Configs broken(R"(, "code": {"set": {"X": 3}})");
  CHECK(broken.kflags("build --all").exitCode == 1);
  broken.edit("flags.json", R"("configs")", R"("constraints": ["X + Y != 4"], "configs")");
  variants = variantsOf(broken.kflags("build --all --json"));
  CHECK((variants.at("a")["ok"].isTrue() && !variants.at("b")["ok"].isTrue()));
}

TEST_CASE("build --all: a host compiler that nvcc refuses costs no other variant the toolkit",
          "[threads]") {
  const Configs box(R"(, "aa": {"options": {"cuda_host": "false"}})");
  box.edit("flags.json", R"("a": {"set": {"X": 2}},)", "");
  box.write("y.cpp", "#include <cuda_runtime_api.h>\nint y() { return cudaSuccess; }");
  CHECK(variantsOf(box.kflags("build --all --json")).at("b")["ok"].isTrue());
}

TEST_CASE("build --all --shard splits the configurations", "[threads]") {
  const Configs box;
  CHECK(variantsOf(box.kflags("build --all -n --json --shard 1/2")).size() == 2);
  CHECK(variantsOf(box.kflags("build --all -n --json --shard 2/2")).contains("a"));
  for (const char* shard : {"0/2", "3/2", "1", "1/x", "1/2/3"})
    CHECK_HAS(box.refused(strf("build --all --shard {}", shard)), "write I/N");
}

const Files kHostPassOnly = {
    {"flags.json", appManifest(R"("X": 1)", R"("options": {"include_dirs": ["first", "second"]})")},
    {"second/a.h", "#define MORE 0\n"},
    {"plain.cpp", "int plain() { return 0; }"},
    {"k.cu", "#include <a.h>\n#ifndef __CUDA_ARCH__\nint main() { return X + MORE; }\n#endif\n"}};

TEST_CASE("as a launcher, ccache is never stale, and gets hits", "[slow]") {
  Sandbox box(kHostPassOnly);
  box.environment = {"CCACHE_DIR=" + box.root / "ccache",
                     "CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime"};
  const auto result = [&] { return box.kflags("run app --launcher ccache").exitCode; };
  CHECK(result() == 1);
  box.edit("flags.json", R"("X": 1)", R"("X": 2)");
  CHECK(result() == 2);
  removeAll(box / "kflags-out");
  CHECK(result() == 2);
  CHECK_HAS(box.shellOk("ccache --print-stats"), "direct_cache_hit\t1\n");
  box.write("first/a.h", "#define MORE 10\n");
  CHECK(result() == 12);
  CHECK_HAS(box.refused("build --launcher absent"), "--launcher");
}

TEST_CASE("as a launcher, sccache shares objects through Redis with a second checkout") {
  const Sandbox first(kHostPassOnly);
  const Sandbox second(kHostPassOnly, "elsewhere");
  first.write("../run.sh", strf(R"(
      port=$({0} -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
      redis-server --bind 127.0.0.1 --port $port --save '' >/dev/null & redis=$!
      trap 'sccache --stop-server >/dev/null 2>&1; kill $redis' EXIT
      until redis-cli -p $port ping >/dev/null 2>&1; do kill -0 $redis || exit 1; sleep 0.05; done
      export SCCACHE_REDIS_ENDPOINT=redis://127.0.0.1:$port SCCACHE_SERVER_UDS=$PWD/../socket
      export SCCACHE_CONF=$PWD/../none
      for checkout in {1} {2}; do
        cd $checkout
        SCCACHE_DIR=$checkout/../local sccache --start-server >/dev/null
        kflags run app --launcher sccache; echo "exit $?"
        sccache --stop-server | tr -s ' ' | grep -E '^Cache (hits|misses|location)'
      done)",
                                KFLAGS_PYTHON, first.folder, second.folder));
  const std::string output = first.shellOk("bash ../run.sh");
  CHECK(occurrences(output, "exit 1") == 2);
  const std::string again = output.substr(output.rfind("exit 1"));
  CHECK_HAS(again, "Cache location redis");
  CHECK_HAS(again, "Cache hits (C/C++) 1");
  CHECK_HAS(again, "Cache hits (CUDA) 1");
}

}  // namespace
}  // namespace kflags
