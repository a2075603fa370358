// A stamp holds nothing secret and no path of the machine, and can still be compared.
#include "kflags/emit/redaction.h"

#include "harness.h"

namespace kflags {
namespace {

// All that must not ship has the word "hush" in it, or the number 177.
struct SecretProject : Sandbox {
  SecretProject() {
    write("flags.json", strf(R"({{"include": ["../hush-site.json"], "switches": {{
        "OPEN": {{"type": "int", "default": 4, "doc": "hush"}},
        "KEY": {{"type": "string", "default": {{"env": "KEY"}}}},
        "SALTED": {{"type": "string", "expr": "KEY + 'hush'"}},
        "LIMIT": {{"type": "int", "private": true, "default": 177}},
        "PARTNER": {{"type": "enum", "values": ["hush_a", "hush_b"], "default": "hush_a",
                    "emit": "flags", "private": true}},
        "EXTRA": {{"type": "int", "default": 1, "when": "PARTNER == 'hush_b'"}},
        "DATA": "/srv/hush", "HEADER": {{"type": "token", "default": "</srv/hush.h>"}}}},
      "options": {{"host": ["${{words:WORDS}}", "-I/opt/hush", "-Wall"], "arch": "${{env:ARCH}}",
        "include_dirs": ["inc", "/opt/hush dir", "${{env:FOLDER}}"], "lib_dirs": ["../hush"],
        "max_registers": {{"expr": "LIMIT"}}, "link": ["-Wl,-L,/hush"], "cxx": {}}},
      "targets": {{"app": {{"sources": ["main.cpp", {}], "set": {{"PARTNER": "hush_b"}}}}}}}})",
                             jsonQuote(root / "hush/g++"), jsonQuote(root / "hush.cpp")));
    write("../hush-site.json",
          R"({"configs": {"site": {"set": {"OPEN": 5}, "options": {"ftz": true}}}})");
    script("../hush/g++", "exec g++ \"$@\"");
    write("../hush.cpp", "");
    write("main.cpp", "int main() {}");
    environment = {"KEY=hush-key", "WORDS=-DX_hush", "FOLDER=hush", "ARCH=177"};
  }

  // Builds the program, and copies it to `name`.
  void ship(const std::string& name, const std::string& words = "") const {
    write(name, readFile(artifact("app", kChoice + words)));
  }

  static constexpr const char* kChoice = "-c site --option host=-I/home/hush ";
};

void checkShowsNoSecret(const std::string& bytes) {
  const size_t start = bytes.find("KFLAGS-STAMP:");
  REQUIRE(start != std::string::npos);
  const std::string stamp = bytes.substr(start, bytes.find('\n', start) - start);
  const std::string text = stamp.substr(0, stamp.find('\0'));
  INFO(text);
  for (const char* secret : {"hush", "=177", "_177", "\"177", " 177,"}) CHECK(!has(text, secret));
  CHECK_HAS(text, "-Wall");
  CHECK_HAS(text, "-Iinc");
}

TEST_CASE("redaction: a stamp shows no secret, doc or path, and compares with a full one") {
  SecretProject box;
  box.ship("redacted");
  checkShowsNoSecret(box.read("redacted"));
  box.ok(strf("generate --for cmake --out gen {}", SecretProject::kChoice));
  checkShowsNoSecret(replaceAll(box.read("gen/kflags_stamp.h"), "\\", ""));
  CHECK_HAS(box.ok("inspect redacted"), "set by site");

  box.edit("flags.json", R"("include")", R"("stamp": "full", "include")");
  box.ship("full");
  CHECK(has(box.read("full"), "hush-key"));
  CHECK_HAS(box.ok("inspect redacted full"), "They agree");
  for (const char* sides : {"./redacted ./full", "./full ./redacted", "./redacted ./redacted"})
    box.ok(strf("diff --exit-code {}", sides));

  box.environment[0] = "KEY=other";
  box.environment[1] = "WORDS=-DY";
  box.edit("flags.json", R"("hush_a", "hush_b")", R"("hush_b", "hush_a")");
  box.ship("other");
  Strings names;
  const Run run = box.kflags("inspect --json redacted other");
  const Json inspection = run.json();
  for (const Json& one : inspection["disagreements"].items) names.push_back(one["switch"].text);
  CHECK(names == Strings{"KEY", "PARTNER", "SALTED"});
  const Json difference = box.kflags("diff --json ./redacted ./other").json();
  CHECK(difference["switches"].items.size() == 2);
  CHECK(difference["flags"]["host"]["added"].strings() == Strings{"-DY"});
}

TEST_CASE("redaction: a built file does not differ from its own configuration") {
  const SecretProject box;
  box.edit("flags.json", R"(, "set": {"PARTNER": "hush_b"})", "");
  box.ship("app");
  box.ok(strf("diff --exit-code ./app site {}", SecretProject::kChoice));
  CHECK_HAS(box.ok("diff site site,LIMIT=8"), "177");
}

TEST_CASE("redaction: the runtime header brings secrets only into a program that asks for them",
          "[slow]") {
  const SecretProject box;
  box.write("main.cpp", R"(#include <kflags_runtime.h>
      int main(int, char** words) try {
        kflags::Settings settings;
        while (*++words) settings.set(*words);
        const kflags::Values values = settings.resolve();
        kflags::apply(values);
        printf("%d", OPEN);
      #ifdef ASKS
        printf("%s%s", values.text().c_str(), values.nvrtcPreamble().c_str());
      #endif
      } catch (const kflags::Error& error) { printf("%s", error.what()); })");
  box.ok("generate --bind OPEN=runtime --out gen");
  box.shellOk("g++ -s -Igen main.cpp -o quiet && g++ -DASKS -Igen main.cpp -o asks");
  CHECK_FALSE(has(box.read("quiet"), "hush"));
  CHECK(box.shellOk("./quiet OPEN=6 KEY=hush-key LIMIT=0xb1 PARTNER=hush_a") == "6");
  CHECK_HAS(box.shellOk("./quiet LIMIT=1"),
            "LIMIT was compiled as another value, so it cannot be 1");
  const std::string all = box.shellOk("./asks OPEN=6");
  for (const char* part : {"OPEN=6\n", "KEY=\"hush-key\"\n", "#define LIMIT 177\n", "/* hush */"})
    CHECK_HAS(all, part);
}

TEST_CASE("redaction: the hashes are those of earlier releases", "[quick]") {
  CHECK(SwitchHashes("KEY", "a", {"KEY=\"a\""}, {}).value == "<hash bce3475b599f4ce3>");
}

}  // namespace
}  // namespace kflags
