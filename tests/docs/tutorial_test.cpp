// Follows docs/tutorial.md from an empty folder, one block after another.
#include <regex>

#include "harness.h"

namespace kflags {
namespace {

// Jobs end in any order, so the lines of progress lose their numbers, and are sorted.
std::string inFixedOrder(const std::string& transcript) {
  static const std::regex kProgress(R"(\[\d+/\d+\] (.*))");
  std::string fixed;
  Strings progress;
  for (const std::string_view one : split(transcript, '\n')) {
    const std::string line(one);
    if (std::smatch match; std::regex_match(line, match, kProgress)) {
      progress.push_back(match.str(1) + '\n');
      continue;
    }
    std::ranges::sort(progress);
    append(fixed, join(progress, ""), line, '\n');
    progress.clear();
  }
  return fixed;
}

std::string replayed(const Sandbox& box, const std::string& transcript) {
  std::string printed;
  for (const std::string_view line : split(transcript, '\n')) {
    if (line.starts_with("$ "))
      append(printed, line, '\n', box.shell(strf("({}) 2>&1", line.substr(2))).output);
  }
  return printed;
}

TEST_CASE("the tutorial prints what it says, and its CI job passes", "[slow]") {
  Sandbox box;
  box.environment = {"CUDA_VISIBLE_DEVICES="};  // The transcripts are of a machine with no GPU.
  const std::string page = readFile(KFLAGS_SOURCE_DIR "/docs/tutorial.md");
  int transcripts = 0;
  for (std::string_view rest = page; !rest.empty();) {
    const std::string_view fence = takeLine(rest);
    if (!fence.starts_with("```")) continue;
    const std::string block(rest.substr(0, rest.find("```")));
    rest.remove_prefix(block.size());
    takeLine(rest);
    if (fence == "```console") {
      CHECK(inFixedOrder(replayed(box, block)) == inFixedOrder(block));
      ++transcripts;
    } else if (fence == "```sh") {
      box.shellOk(block);
    } else {
      // Its first line is a comment with the file's name.
      box.write(shellSplit(block.substr(block.find(' '), block.find('\n') - block.find(' ')))[0],
                block);
    }
  }
  CHECK(transcripts == 7);
  CHECK(box.shellOk("git init -q && git add . && git ls-files | xargs") ==
        ".github/workflows/kflags.yml .gitignore blur.cu flags.json main.cpp\n");
  box.shellOk("actionlint && git clean -qfdx");
  CHECK_HAS(box.shellOk("sed -n 's/^ *- run: //p' .github/workflows/kflags.yml | sh -e"),
            "kflags-out/chatty");
}

TEST_CASE("the tutorial launches its kernel where there is a GPU") {
  if (!hasGpuOrSkip()) return;
  const Sandbox box;
  box.write("flags.json", docBlock("docs/tutorial.md", R"("chatty": {)"));
  for (const char* file : {"blur.cu", "main.cpp"})
    box.write(file, docBlock("docs/tutorial.md", strf("// {}", file)));
  const std::string line = "The GPU's mean of 0 to 4 is 2 (no error).";
  CHECK_HAS(readFile(KFLAGS_SOURCE_DIR "/docs/tutorial.md"), line);
  CHECK_HAS(box.ok("run app"), line);
  CHECK_HAS(box.ok("run app -D RADIUS=4"), "mean of 0 to 8 is 4 (no error)");
}

}  // namespace
}  // namespace kflags
