// What reaches cl.exe through the real nvcc.exe, from its arguments and from an options file.
#include <random>
#include "wine_box.h"

namespace kflags {
namespace {

std::string manifestWith(const std::string& key, const Strings& words) {
  Strings quoted;
  for (const std::string& word : words) quoted.push_back(jsonQuote(word));
  return strf(R"({{"switches": {{"X": 1}}, "options": {{"{}": [{}]}}}})", key, join(quoted, ","));
}

// One a line, from the first run of cl.exe on the source.
std::string received(const WineBox& box, const std::string& arguments) {
  box.write("src/k.cu", "static_assert(X == 1, \"\");");
  box.write("cl.log", "");
  box.shellOk(strf("{} -M src/k.cu", arguments));
  return "\n" + box.read("cl.log");
}

const char* const kAsArguments = "kflags flags nvcc --lines | xargs -d '\\n' nvcc";

TEST_CASE("host options and include folders arrive whole, and in order") {
  const Strings words = {"/IC:/a b",    "/IC:\\a b\\c",  "/Ia,b", "/Ia\\",
                         "/DA=\"x y\"", "/DB=%OS%&|<^>", "/Ié'"};
  const WineBox box({{"flags.json", manifestWith("host", words)}});
  CHECK_HAS(received(box, kAsArguments), strf("\n{}\n", join(words, "\n")));

  box.write("flags.json", manifestWith("include_dirs", {"C:/1 b", "C:/2's $", "C:/3,b", "C:/4 é"}));
  const std::string log = received(box, kAsArguments);
  CHECK_HAS(log, "\n/IC:/1 b\n/IC:/2's $\n");
  CHECK_HAS(log, "\n-IC:/3,b\n-IC:/4 é\n");
  CHECK(log.find("C:/2") < log.find("C:/3"));

  box.write("flags.json", manifestWith("host", {"/IC:\\a b\\"}));
  CHECK_HAS(box.refused("flags nvcc"), "nvcc.exe cannot pass on /IC:\\a b\\");
}

TEST_CASE("random strings arrive as definitions, by argument and by file") {
  std::mt19937 random(12);  // NOLINT(cert-msc51-cpp)
  const std::string_view characters = "a ,\"\\'%&|<>^$`=;#(";
  Strings switches = {R"("X": 1)"};
  for (int i = 0; i < 60; ++i) {
    std::string text(random() % 6, ' ');
    for (char& c : text) c = characters[random() % characters.size()];
    switches.push_back(
        strf(R"("S{}": {{"type": "string", "early": true, "default": {}}})", i, jsonQuote(text)));
  }
  const WineBox box({{"flags.json", appManifest(join(switches, ","))}});
  const std::string wanted = box.shellOk("kflags flags msvc --lines | sed -n 's|^/D|-D\\n|p'");
  CHECK(occurrences(wanted, "\nS") == 60);
  CHECK_HAS(received(box, kAsArguments), wanted);
  CHECK_HAS(received(box, "kflags generate --out gen --relative-to . && nvcc -optf gen/nvcc.rsp"),
            wanted);
}

TEST_CASE("an options file is in the code page, and what it cannot hold is named") {
  const WineBox box({{"flags.json", manifestWith("host", {"/Ia\\é\\"})}}, "José Müller");
  CHECK_HAS(received(box, "kflags generate --out gen && nvcc -optf gen/nvcc.rsp"), "\n/Ia\\é\\\n");

  for (const auto& [key, word] : Files{{"host", "/IC:/a b"}, {"include_dirs", "C:/a,b"}}) {
    box.write("flags.json", manifestWith(key, {word}));
    for (const char* words : {"generate", "generate --for msbuild"}) {
      const std::string errors = box.refused(words);
      CHECK_HAS(errors, "flags.json:1:");
      CHECK_HAS(errors, word + "\" from an options file");
      CHECK_HAS(errors, "pass this as an argument");
    }
  }

  const WineBox odd({{"flags.json", manifestWith("include_dirs", {"inc"})}});
  const Run run = odd.kflags("generate");
  CHECK(run.ok());
  CHECK_HAS(run.errors, "make the paths relative with --relative-to");
}

TEST_CASE("audit reads a definition as nvcc.exe does") {
  const WineBox box(
      {{"k.cu", "A B C"}, {"compile_commands.json", R"([{"directory": ".", "file": "k.cu",
      "command": "nvcc.exe -DA=x,y -DB=x\\y -DC=x\\,y -c k.cu"}])"}});
  CHECK_HAS(received(box, R"(nvcc -DX=1 -DA=x,y '-DB=x\y' '-DC=x\,y')"),
            "\nA=x\n-D\ny\n-D\nB=xy\n-D\nC=x,y\n");
  const std::string found = box.kflags("audit .").output;
  CHECK_HAS(found, "nvcc turns -DA=x,y into A=x ");
  CHECK_HAS(found, "nvcc turns -DB=x\\y into B=xy ");
  CHECK(!has(found, "-DC"));
}

}  // namespace
}  // namespace kflags
