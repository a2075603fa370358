// What earlier releases stored still opens whole. data/v1 has the first file of each format, and
// data/0.3.0 has that release's files, which use later keys.
#include "harness.h"
#include "kflags/sweep/results.h"

namespace kflags {
namespace {

struct Frozen : Sandbox {
  explicit Frozen(const std::string& release) : Sandbox({{"k.cu", ""}, {"host.cpp", ""}}) {
    shellOk(strf("cp {}/* .", shellQuote(KFLAGS_SOURCE_DIR "/tests/data/" + release)));
  }
};

// Later versions may only add keys.
void checkHolds(const Json& now, const Json& then) {
  INFO(then.key);
  CHECK(now.text == then.text);
  if (then.is(Json::Kind::kArray)) REQUIRE(now.items.size() == then.items.size());
  for (size_t i = 0; i < then.items.size(); ++i)
    checkHolds(then.is(Json::Kind::kObject) ? now[then.items[i].key] : now.items[i], then.items[i]);
}

TEST_CASE("version 1: the manifest resolves to what it did") {
  const Frozen box(GENERATE("v1", "0.3.0"));
  checkHolds(box.kflags("show -c mhd --json").json(),
             parseJson(Document("", box.read("resolved.json"))));
}

// The file has the stored resolved.json, which is that of the configuration mhd.
void checkOpensAsMhd(const Frozen& box, const char* file) {
  INFO(file);
  checkHolds(box.kflags(strf("inspect --json {}", file)).json()["files"].items.at(0),
             parseJson(Document("", box.read("resolved.json"))));
  CHECK(box.kflags(strf("diff {} mhd --json", file)).json()["switches"].items.empty());
  CHECK_HAS(box.ok(strf("diff {} default", file)), "SOLVER");
}

TEST_CASE("version 1: resolved.json and stamps open in inspect and diff") {
  const Frozen box("v1");
  for (const char* file : {"./resolved.json", "./k.ptx", "./libhost.a"}) checkOpensAsMhd(box, file);
}

TEST_CASE("release 0.3.0: resolved.json and stamps open in inspect and diff") {
  const Frozen box("0.3.0");
  for (const char* file : {"./resolved.json", "./k.ptx", "./image.cubin"})
    checkOpensAsMhd(box, file);
  // The library's target has a value of its own.
  const Json library = box.kflags("inspect --json libhost.a").json()["files"].items.at(0);
  CHECK(library["switches"]["REAL"]["value"].text == "double");
  CHECK(library["switches"]["STEPS"]["value"].text == "4");
  CHECK_HAS(box.ok("diff ./libhost.a mhd"), "REAL");
}

TEST_CASE("version 1: an old library never links unguarded, with or without LTO") {
  const Frozen box(GENERATE("v1", "0.3.0"));
  box.write("main.cpp", "int block();\nint main() { return block() - 64; }");
  for (const char* options : {"", "-no-pie", "-fuse-ld=gold", "-fuse-ld=lld", "-flto"}) {
    const Run link = box.shell(strf("g++ {} $(kflags flags host) main.cpp libhost.a", options));
    CHECK_FALSE(link.ok());
    CHECK_HAS(link.errors, "kflags_mismatch_in_frozen_of_");
  }
}

TEST_CASE("version 1: sweep results give their measurements, and keep their keys") {
  const Frozen box(GENERATE("v1", "0.3.0"));
  const auto saved = readUnfinished(Document("", box.read("results.json")));
  REQUIRE(saved.size() == 2);
  for (const auto& [key, measurement] : saved) {
    CHECK((measurement.samples == std::vector<double>{32, 32, 32} ||
           measurement.failure == "it exited with code 1"));
  }
  const Json then = parseJson(Document("", box.read("results.json")));
  box.write("k.cu", "__global__ void k() {}");
  const Json now =
      box.kflags(
             "sweep BLOCK=32 --target k --run 'echo 1' --metric 1 --metric 1 --json --results .")
          .json();
  for (const Json& member : then.items) CHECK(now.find(member.key) != nullptr);
  for (const Json& member : then["variants"].items.at(0).items)
    CHECK(now["variants"].items.at(0).find(member.key) != nullptr);
}

}  // namespace
}  // namespace kflags
