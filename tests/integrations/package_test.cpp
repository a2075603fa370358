// Each way to install kflags, away from the checkout.
#include "harness.h"

namespace kflags {
namespace {

const char* const kLists = R"(
    add_executable(app main.cpp)
    kflags_target(app MANIFEST flags.json CONFIG shadows))";

void checkInstallation(const Sandbox& box, const std::string& prefix) {
  box.copyExample("ptx_define");
  box.shellOk(strf("{}/bin/kflags build -c shadows", prefix));
  CHECK_HAS(box.read("kflags-out/shadows/shade.ptx"), "0f3E800000");
  // This message is the helper's, which has no bucket to ask.
  CHECK_HAS(box.shell(strf("XDG_RUNTIME_DIR=${{PWD%/*}} KFLAGS_REMOTE_CACHE=s3:// {}/bin/kflags "
                           "cache check 2>&1",
                           prefix))
                .output,
            "s3://BUCKET/FOLDER");
  box.write("CMakeLists.txt", strf("cmake_minimum_required(VERSION 3.22)\nproject(p CXX)\n"
                                   "find_package(kflags REQUIRED){}",
                                   kLists));
  CHECK_HAS(
      box.shellOk(strf("cmake -B build -DCMAKE_PREFIX_PATH=$(realpath {}) && cmake --build build "
                       "&& build/app",
                       prefix)),
      "has shadows");
  box.shellOk(
      strf("cd {}/share && ls kflags/flags.schema.json kflags/msbuild/kflags.targets "
           "doc/kflags/LICENSE doc/kflags/docs/manifest.md man/man1/kflags.1 "
           "bash-completion/completions/kflags zsh/vendor-completions/_kflags "
           "fish/vendor_completions.d/kflags.fish",
           prefix));
}

TEST_CASE("the .deb and the tarball each hold a kflags that builds an example",
          "[packages][slow]") {
  const Sandbox deb;
  deb.shellOk(
      strf("cpack --config {} -B ../packages", shellQuote(KFLAGS_BINARY_DIR "/CPackConfig.cmake")));
  CHECK_HAS(deb.shellOk("dpkg-deb -f ../packages/*.deb Depends"), "libc6");
  CHECK_HAS(deb.shellOk("dpkg-deb -f ../packages/*.deb Depends"), "libcurl");
  deb.shellOk("dpkg-deb -x ../packages/*.deb ../root");
  checkInstallation(deb, "../root/usr");

  const Sandbox tarball;
  tarball.shellOk(strf("mkdir ../opt && tar -xf {}/*.tar.gz -C ../opt --strip-components=1",
                       deb.root / "packages"));
  checkInstallation(tarball, "../opt");
}

TEST_CASE("FetchContent builds kflags from a git URL, as the manual says", "[packages][slow]") {
  const Sandbox box;
  box.copyExample("ptx_define");
  box.shellOk(
      strf("git init -q -b main ../kflags && cd ../kflags && cp -r {}/{{CMakeLists.txt,"
           "flags.schema.json,*.md,LICENSE,docs,include,integrations,src}} . && git add . "
           "&& git -c user.name=test -c user.email=test@example.com commit -qm all",
           shellQuote(KFLAGS_SOURCE_DIR)));
  box.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\nproject(p CXX)\n" +
                                  docBlock("docs/cmake.md", "FetchContent_Declare") + kLists);
  // This records each command, and then turns the optimiser off, which halves the test's time.
  box.script("launcher", strf("echo \"$*\" >>{}\nexec \"$@\" -O0", shellQuote(box / "commands")));
  CHECK_HAS(box.shellOk(strf("CMAKE_CXX_COMPILER_LAUNCHER=$PWD/launcher cmake -B build -G Ninja "
                             "-DKFLAGS_URL=file://{} && cmake --build build && build/app",
                             box.root / "kflags")),
            "has shadows");
  CHECK_HAS(box.shellOk("grep kflags_cache.dir commands"), " -O2 ");
}

TEST_CASE("the man page has every command and option, and groff takes it") {
  const Sandbox box;
  const Run page = box.shell("kflags completion man | groff -man -ww -Tascii -P-cbou -rLL=200n");
  CHECK(page.errors.empty());
  for (const char* part : {"kflags build [targets...]", "-k, --keep-going",
                           "-D, --define NAME=VALUE", "KFLAGS_CACHE_DIR"}) {
    CHECK_HAS(page.output, part);
  }
  CHECK(box.ok("--version").starts_with("kflags 0."));
}

struct Completing : Sandbox {
  Completing()
      : Sandbox({{"sub/flags.json", R"({"switches": {"ELSEWHERE": 1}})"},
                 {"flags.json",
                  R"x({"switches": {"MHD": false, "MODE": {"type": "string", "default": "a",
                    "values": ["a", "$(touch ran)"]}, "SUM": {"type": "int", "expr": "1"}},
                    "configs": {"debug": {}, "fast": {}}, "targets": {"app": {}, "lib": {}}})x"}}) {
  }
};

TEST_CASE("completion knows commands, options, configurations, switches and targets") {
  const Completing box;
  for (const auto& [line, words] : Files{{"kflags bu", "build"},
                                         {"kflags build --ke", "--keep-going"},
                                         {"kflags build ", "app lib"},
                                         {"kflags run -j 2 a", "app"},
                                         {"kflags run app ", ""},
                                         {"kflags build -c ", "default debug fast"},
                                         {"kflags diff default debug,f", "debug,fast"},
                                         {"kflags build -D ", "MHD= MODE="},
                                         {"kflags build -DMHD=", "-DMHD=true -DMHD=false"},
                                         {"kflags build -D MODE=", "MODE=a"},
                                         {"kflags show -m sub ", "ELSEWHERE"},
                                         {"kflags show -m missing ", ""},
                                         {"kflags flags nv", "nvcc nvrtc"},
                                         {"kflags build --option fa", "fast_math="}}) {
    INFO(line);
    CHECK(join(shellSplit(box.ok("completion --line " + shellQuote(line))), " ") == words);
  }
}

TEST_CASE("bash, zsh and fish complete through their scripts") {
  const Completing box;
  CHECK(box.shellOk("source <(kflags completion bash); COMP_LINE='kflags build -D MHD=t' "
                    "COMP_POINT=21; _kflags kflags; echo \"${COMPREPLY[*]}\"") == "true\n");
  CHECK(box.shellOk("HOME=$PWD fish -c 'kflags completion fish | source; "
                    "complete -C \"kflags build -c fa\"'") == "fast\n");
  // zsh completes only on a terminal.
  box.write("drive.zsh", R"(zmodload zsh/zpty
      zpty shell zsh -f
      zpty -w shell 'autoload -U compinit; compinit -uD; source <(kflags completion zsh); kflags() { [[ $1 == build ]] && echo "got:${*}:end" || command kflags "$@" }; echo rea""dy'
      zpty -r shell text '*ready*'
      zpty -w shell $'kflags build -c fa\t-D MH\tt\t'
      zpty -r shell text '*got:*:end*'
      echo $text)");
  CHECK_HAS(box.shellOk("timeout 60 zsh drive.zsh"), "got:build -c fast -D MHD=true:end");
}

}  // namespace
}  // namespace kflags
