// The launcher takes a config header's values for switches only while the switch file beside the
// header describes that very header.
#include "launcher.h"

namespace kflags {
namespace {

Files twoSwitches() {
  return {{"flags.json", R"({"switches": {"READ": 1, "UNREAD": 1, "WORD": "one",
                               "KERNEL": {"type": "int", "default": 1, "jit_only": true}}})"},
          {"a.c", "int a = READ;\n"}};
}

TEST_CASE("launch: a config header without a valid switch file is an ordinary header") {
  const Launcher box(twoSwitches());
  int value = 0;
  const auto afterChange = [&](const std::string& damage) {
    box.ok(strf("generate --out gen -D UNREAD={}", ++value));
    box.shellOk("cd gen && " + damage);
    return box.checked("gcc -include gen/kflags_config.h -c a.c");
  };
  CHECK(afterChange("cp kflags_config.switches ../first") == "compiled");
  for (const std::string damage :
       {"rm *.switches", "truncate -s -1 *.switches", "sed -i 1s/$/0/ *.switches",
        "sed -i s/UNREAD/UNSEEN/ *.switches", "cp ../first kflags_config.switches",
        "echo 'int more;' >>kflags_config.h"}) {
    INFO(damage);
    CHECK(afterChange(damage) == "compiled");
    CHECK(afterChange("true") == "names");
  }
}

TEST_CASE("launch: a -D beside the config header is reused only if the header accepts it") {
  const Launcher box(twoSwitches());
  const std::string compile = "gcc -include gen/kflags_config.h -c a.c ";
  box.ok("generate --out gen");
  CHECK(box.checked(compile + R"(-DUNREAD=1 '-DWORD="one"')") == "compiled");
  box.ok("generate --out gen -D UNREAD=2 -D WORD=two");
  CHECK(box.checked(compile + R"(-DUNREAD=2 '-DWORD="two"')") == "directives");
  for (const char* stale : {"-DUNREAD=1", R"('-DWORD="one"')"})
    CHECK_HAS(box.shell("kflags launch " + compile + stale).errors, "in the manifest");
}

TEST_CASE("launch: a compiler that poses as NVRTC sees the switches of NVRTC") {
  const Launcher box(twoSwitches());
  box.write("a.c", "int a = KERNEL;\n");
  for (const char* value : {"1", "2"}) {
    box.ok(strf("generate --out gen -D KERNEL={}", value));
    CHECK(box.checked("gcc -D__HIPCC_RTC__ -include gen/kflags_config.h -c a.c") == "compiled");
  }
}

TEST_CASE("launch: an object holds the first values of run-time switches") {
  const Launcher box(twoSwitches());
  const auto with = [&](const std::string& values) {
    box.ok("generate --out gen --bind UNREAD=runtime " + values);
    return box.checked("gcc -include gen/kflags_config.h -c a.c");
  };
  CHECK(with("") == "compiled");
  CHECK(with("-D WORD=two") == "directives");
  CHECK(with("-D UNREAD=2") == "compiled");
}

}  // namespace
}  // namespace kflags
