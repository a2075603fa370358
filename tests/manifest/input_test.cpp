// Input as people write it, and text that must stay text.
#include "in_memory.h"

namespace kflags {
namespace {

const char* const kClean = R"({"switches": {
"N": {"type": "int", "default": 16, "doc": "Größe 日本語"},
"RATE": {"type": "float", "default": 1.5},
"ON": false},
"options": {"include_dirs": ["inc/deep"]},
"targets": {"app": {"sources": ["src/*.cpp"]}}})";

struct Messy : Sandbox {
  Messy()
      : Sandbox({{"flags.json", kClean},
                 {"inc/deep/a.h", ""},
                 {"src/main.cpp", "#include <a.h>\nint main() { return N; }"}},
                "prøjekt 日本") {}
};

TEST_CASE("a manifest's spelling changes neither the header nor an object") {
  const Messy box;
  box.compiled();
  const std::string header = box.read("kflags-out/default/gen/kflags_config.h");
  for (const auto& [from, to] :
       Pairs{{R"({"switches")", "\xef\xbb\xbf{\"switches\""},
             {"\n", "\r\n"},
             {": ", "\t:\t"},
             {"\n", " // é \"x\", }\n/* { */"},
             {R"("type": "float", "default": 1.5)", R"("default": 15e-1, "type": "float")"},
             {"Größe", R"(Gr\u00f6\u00dfe)"},
             {"inc/deep", R"(.\\inc\\deep\\)"},
             {"src/", R"(src\\)"}}) {
    INFO(to);
    box.write("flags.json", replaceAll(kClean, from, to));
    CHECK(box.compiled().empty());
    CHECK(box.read("kflags-out/default/gen/kflags_config.h") == header);
  }
}

TEST_CASE("each way to type a value gives one variant, from any folder") {
  const Messy box;
  const std::string name =
      box.kflags("show --json -D N=32 -D RATE=2.5 -D ON=true").json()["config"].text;
  for (const char* words :
       {"-DN=32 -DRATE=2.5 -DON", "-D N=0x20 -D RATE=2.5f -D ON=ON",
        "--define=ON=yes --define N=+32 -D RATE=25e-1", "-D ON=1 -D N=32u -D RATE=2.50F",
        "-D N=1 -D 'N= 32' -D RATE=2.5 -D ON=True"}) {
    INFO(words);
    CHECK(box.shell(strf("cd src && kflags show --json {}", words)).json()["config"].text == name);
  }
  CHECK(box.shell("cd inc/deep && kflags run app -DN=0x20").exitCode == 32);
  CHECK(box.compiled("-D N=32").empty());
}

TEST_CASE("each common mistake gets its place, its cause and a fix") {
  struct Case {
    std::string text;
    const char* placeAndCause;
    const char* fix;
  };
  for (const Case& one : std::vector<Case>{
           {R"({"switches": {"A": 1,}})", "flags.json:1:21: error: JSON allows no trailing comma",
            "remove"},
           {"{'switches': {}}", "flags.json:1:2: error: JSON allows no single", "double quotes"},
           {"{“switches”: {}}", "flags.json:1:2: error: JSON allows no single or curly",
            "double quotes"},
           {R"({"switches": {"A": 1, "A": 2}})", "flags.json:1:23: error: duplicate key 'A'",
            "remove one"},
           {R"({"switches": {"A": {"type": "int", "default": "8"}}})",
            "flags.json:1:47: error: A has type int", "without quotes"},
           {R"({"switches": {"A": True}})", "flags.json:1:20: error: 'True' is not JSON",
            "lower case"},
           {"", "flags.json:1:1: error: the file is empty", "should hold"},
           {std::string("\xff\xfe{\0}\0", 6), "flags.json is UTF-16", "save it as UTF-8"},
           {std::string("\0{\0}", 4), "flags.json is UTF-16", "save it as UTF-8"},
           {R"({"version": 2, "new": 1})",
            "flags.json:1:13: error: this kflags reads manifest version 1", "upgrade"},
           {R"({"switches": {}, "options": {"libs": ["C:\libs"]}})",
            "flags.json:1:42: error: unknown escape", "use /"}}) {
    const std::string errors = errorsOf(one.text);
    CHECK_HAS(errors, one.placeAndCause);
    CHECK_HAS(errors.substr(std::min(errors.find("help:"), errors.size())), one.fix);
  }
}

// Each would make the file `ran` if a shell saw it bare, or between either kind of quotes.
const Strings kShellTexts = {"a;touch ran;b", "a$(touch ran)b", "a`touch ran`b",
                             "a\";touch ran;\"b", "a';touch ran;'b"};

TEST_CASE("no path, library or value runs a command through nvcc's shell", "[slow]") {
  for (const std::string& text : kShellTexts) {
    for (const std::string& words :
         {"--option include_dirs=" + text, "--option lib_dirs=" + text, "--option libs=" + text,
          "--option host=-Wl," + text, "-D EARLY=" + text, "--out " + text, std::string("source"),
          std::string("temporary")}) {
      INFO(text << " as " << words);
      Sandbox box({{"flags.json",
                    appManifest(R"("EARLY": {"type": "string", "default": "", "early": true})",
                                R"("options": {"rdc": true})")}});
      box.write(words == "source" ? text + ".cu" : "k.cu", "int main() {}");
      makeFolders(box.root / text);
      if (words == "temporary") box.environment = {"TMPDIR=" + box.root / text};
      const size_t space = words.find(' ');
      Strings command = {KFLAGS_EXECUTABLE, "build"};
      if (space != std::string::npos)
        extend(command, {words.substr(0, space), words.substr(space + 1)});
      const Run run = box.run(command);
      CHECK(box.shellOk("find .. -name ran").empty());
      if (run.exitCode == 2) CHECK_HAS(run.errors, text);
    }
  }
}

TEST_CASE("no name or source writes outside the output folder") {
  for (const char* manifest :
       {R"({"name": "../x", "switches": {}})", R"({"switches": {}, "configs": {"..": {}}})",
        R"({"switches": {}, "targets": {"a/../../x": {}}})",
        R"({"switches": {}, "targets": {".cache": {}}})"}) {
    CHECK_HAS(errorsOf(manifest), "cannot be the name");
  }
  const Sandbox box({{"../a.cu", ""}, {"../b.cu", ""}});
  box.write("flags.json",
            strf(R"({{"switches": {{}}, "targets": {{"k": {{"kind": "ptx", "compiler": "nvrtc",
      "sources": ["../a.cu", "{}"]}}}}}})",
                 box / "../b.cu"));
  box.ok("build");
  CHECK(box.shellOk("cd ..; find . -type f ! -path './project/kflags-out/*' | sort | xargs") ==
        "./a.cu ./b.cu ./project/flags.json\n");
}

}  // namespace
}  // namespace kflags
