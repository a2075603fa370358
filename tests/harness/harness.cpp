#include "harness.h"

#include "kflags/support/glob.h"
#include "kflags/support/library.h"

namespace kflags {
namespace {

std::string succeeded(const Run& run, const std::string& what) {
  INFO(what << "\n" << run.output << run.errors);
  REQUIRE(run.exitCode == 0);
  return run.output;
}

}  // namespace

std::string partOf(const std::string& text, std::string_view part) {
  return has(text, part) ? std::string(part) : text;
}

bool hasGpuOrSkip() {
  const std::optional<Library> driver = Library::open({"libcuda.so.1"});
  if (driver && driver->call("cuInit", 0U) == 0) return true;
  markSkipped("this test needs an NVIDIA GPU, and this machine has none");
  return false;
}

Json Run::json() const {
  INFO(output << errors);
  REQUIRE(!output.empty());
  return parseJson(Document("output", output));
}

Sandbox::Sandbox(const Files& files, const std::string& name) : folder(realPath(root / name)) {
  makeFolders(folder);
  for (const auto& [path, text] : files) write(path, text);
}

void Sandbox::script(const std::string& path, const std::string& body) const {
  writeFile(*this / path, "#!/bin/sh\n" + body + "\n", FileMode::kExecutable);
}

void Sandbox::edit(const std::string& path, std::string_view from, std::string_view to) const {
  const std::string text = read(path);
  REQUIRE(has(text, from));
  write(path, replaceAll(text, from, to));
}

void Sandbox::writeDatabase(const std::string& path, const Strings& commands) const {
  JsonWriter json;
  json.array();
  for (const std::string& command : commands) {
    json.object()
        .key("directory")
        .string(folder)
        .key("file")
        .string(command.substr(command.rfind(' ') + 1));
    json.key("command").string(command).end();
  }
  write(path, json.finish());
}

void Sandbox::copyExample(const std::string& name) const {
  const std::string source = joinPath(KFLAGS_SOURCE_DIR "/kernels", name);
  for (const std::string& file : Globber(source, "").expand("**/*"))
    if (!file.starts_with("kflags-out/")) write(file, readFile(joinPath(source, file)));
}

Run Sandbox::run(const Strings& args) const {
  return {runProcess(withStreamsApart({args, folder, environment}))};
}

Run Sandbox::kflags(const std::string& words) const {
  Strings args = shellSplit(words);
  args.insert(args.begin(), program);
  return run(args);
}

Run Sandbox::wine(const std::string& words) const {
  return shell(strf("WINEDEBUG=-all WINEPREFIX={} {} {}", shellQuote(KFLAGS_BINARY_DIR "/wine"),
                    shellQuote(KFLAGS_SOURCE_DIR "/tests/wine/run.sh"), words));
}

Run Sandbox::shell(const std::string& command) const {
  return run({"bash", "-c", strf("PATH={}:$PATH; {}", shellQuote(parentOf(program)), command)});
}

std::string Sandbox::ok(const std::string& words) const { return succeeded(kflags(words), words); }

std::string Sandbox::shellOk(const std::string& command) const {
  return succeeded(shell(command), command);
}

std::string Sandbox::refused(const std::string& words) const {
  const Run result = kflags(words);
  INFO(words << "\n" << result.output << result.errors);
  CHECK(result.exitCode == 2);
  return result.errors;
}

std::string Sandbox::compiled(const std::string& words) const {
  const Json report = parseJson(Document("output", ok("build --json " + words)));
  Strings sources = report["variants"].items.at(0)["compiled"].strings();
  std::sort(sources.begin(), sources.end());
  return join(sources, " ");
}

std::string Sandbox::artifact(const std::string& target, const std::string& words) const {
  const Json report = parseJson(Document("output", ok(strf("build {} --json {}", target, words))));
  return report["variants"].items.at(0)["artifacts"][target].items.at(0).text;
}

std::string Sandbox::install() const {
  shellOk(strf("cmake --install {} --prefix '../the prefix'", shellQuote(KFLAGS_BINARY_DIR)));
  return root / "the prefix";
}

std::string docBlock(const std::string& page, std::string_view mark) {
  const std::string text = readFile(joinPath(KFLAGS_SOURCE_DIR, page));
  Strings found;
  for (size_t at = 0; (at = text.find("\n```", at)) != std::string::npos;) {
    const size_t start = text.find('\n', at + 1) + 1;
    at = text.find("\n```", start) + 1;
    if (has(text.substr(start, at - start), mark)) found.push_back(text.substr(start, at - start));
  }
  INFO(page << ": " << mark);
  REQUIRE(found.size() == 1);
  return found[0];
}

Files threeLanguages() {
  return {{"main.cpp", R"(extern "C" int printf(const char*, ...), plain();
                          int kernel();
                          int main() { printf("%d %d %d", kflags::kValue, kernel(), plain()); })"},
          {"kernel.cu",
           "__global__ void k(float* p) { *p = *p / p[1] + VALUE; }\n"
           "int kernel() { return VALUE; }\n"},
          {"plain.c", "int plain(void) { return VALUE; }\n"}};
}

std::string appManifest(const std::string& switches, const std::string& more) {
  return strf(R"({{"switches": {{{}}}, {} "targets": {{"app": {{"sources": ["*.c*"]}}}}}})",
              switches, more.empty() ? "" : more + ",");
}

std::string printing(const std::string& expression, const std::string& lines) {
  return strf(
      "extern \"C\" int printf(const char*, ...);\n{}\nint main() {{ printf(\"%d\", int({})); }}\n",
      lines, expression);
}

size_t occurrences(std::string_view text, std::string_view part) {
  size_t count = 0;
  for (size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; at += part.size())
    ++count;
  return count;
}

}  // namespace kflags
