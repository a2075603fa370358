// A rule applies to the same files in every command, however a pattern or a path is spelt.
#include "harness.h"

namespace kflags {
namespace {

// Has the links `linked` -> `outside/deep`, `alias` -> `src`, and `src/twin.cpp` -> `a.cpp`.
struct LinkedProject : Sandbox {
  LinkedProject()
      : Sandbox({{"p/src/a.cpp", ""},
                 {"p/my src/b.cpp", ""},
                 {"p/o.cpp", ""},
                 {"p/é.cpp", ""},
                 {"outside/o.cpp", ""},
                 {"outside/deep/c.cpp", ""}}) {
    shellOk(
        "ln -s p link-to-p && cd p && ln -s ../outside/deep linked && ln -s src alias && "
        "ln -s a.cpp src/twin.cpp");
  }

  // Checks whether a rule with that pattern reaches the source, which says so by compiling.
  void checkRule(const std::string& pattern, const std::string& source, bool applies) const {
    INFO(pattern << " and " << source);
    const auto spelt = [&](const std::string& path) { return replaceAll(path, "ROOT", folder); };
    write(
        "p/flags.json",
        strf(
            R"({{"switches": {{}}, "rules": [{{"files": "{}", "options": {{"host": ["-funsigned-char"]}}}}],
                   "targets": {{"lib": {{"kind": "static", "sources": "{}"}}}}}})",
            spelt(pattern), spelt(source)));
    write("p/Makefile", strf("include gen/kflags.mk\nx.o: {} ; @echo $(KFLAGS_CXXFLAGS)\n",
                             replaceAll(spelt(source), " ", "\\ ")));
    const std::string quoted = shellQuote(spelt(source));
    for (const std::string& command :
         {std::string("kflags build >&2 && cat kflags-out/default/compile_commands.json"),
          "kflags flags host --file " + quoted,
          std::string("kflags generate --for make --out gen >&2 && make")}) {
      INFO(command);
      CHECK(has(shellOk("cd link-to-p && " + command), "-funsigned-char") == applies);
    }
  }
};

TEST_CASE("a rule finds its source by any spelling of the pattern or the path") {
  const LinkedProject box;
  for (const char* pattern : {"ROOT/p/src/*.cpp", "ROOT/link-to-p/**/a.cpp", "../p/src/*.cpp",
                              "src/../src/a.cpp", "alias/*.cpp", "al*/a.cpp"})
    box.checkRule(pattern, "src/a.cpp", true);
  for (const char* source : {"ROOT/link-to-p/src/a.cpp", "../p/src/a.cpp", "alias/a.cpp"})
    box.checkRule("src/*.cpp", source, true);
  box.checkRule("my src/*.cpp", "my src/b.cpp", true);
  box.checkRule("my src/*.cpp", "ROOT/link-to-p/my src/b.cpp", true);
  box.checkRule("?.cpp", "é.cpp", true);
  box.checkRule("linked/*.cpp", "../outside/deep/c.cpp", true);
  box.checkRule("linked/../o.cpp", "linked/../o.cpp", true);
}

TEST_CASE("a rule does not reach another file whose path only looks alike") {
  const LinkedProject box;
  box.checkRule("o.cpp", "linked/../o.cpp", false);
  box.checkRule("linked/../o.cpp", "o.cpp", false);
  box.checkRule("**/*.cpp", "ROOT/outside/o.cpp", false);
  box.checkRule("src/a.cpp", "src/twin.cpp", false);
  box.checkRule("src/twin.cpp", "src/a.cpp", false);
  box.checkRule("src/twin.cpp", "src/twin.cpp", true);
}

TEST_CASE("a rule that `**` brings through a linked folder is never lost in silence") {
  const LinkedProject box;
  box.write("p/flags.json",
            R"({"switches": {}, "rules": [{"files": "**/*.cpp", "options": {"optimize": 1}}]})");
  box.write("p/Makefile", "include gen/kflags.mk\nx.o: linked/c.cpp ; @echo $(KFLAGS_CXXFLAGS)\n");
  CHECK_HAS(box.shellOk("cd p && kflags flags host --file linked/c.cpp"), "-O1");
  const std::string make = "cd p && kflags generate --for make --out gen && make";
  CHECK_HAS(box.shellOk(make), "-kflags-error-a-rule-matches-this-source-only-through");
  box.edit("p/flags.json", R"("**/*.cpp")", R"(["**/*.cpp", "linked/*.cpp"])");
  CHECK_HAS(box.shellOk(make), "-O1");
  // Here only another rule names the folder.
  box.edit("p/flags.json", R"(["**/*.cpp", "linked/*.cpp"])",
           R"("linked/*.cpp", "options": {"debug": true}}, {"files": "**/*.cpp")");
  CHECK_HAS(box.shellOk(make), "-O1 -g");
}

}  // namespace
}  // namespace kflags
