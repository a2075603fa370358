// Compiles behind a prefix such as srun. A script stands in for it.
#include "harness.h"

namespace kflags {
namespace {

// `node` is what the stand-in does before it runs the job, in another folder.
struct Cluster : Sandbox {
  explicit Cluster(const Files& files, const std::string& node = "") : Sandbox(files, "a project") {
    script("../bin/srun", strf(R"(test "$1 $2" = "-c1 two words" || exit 9; shift 2
        test -z "$KFLAGS_REMOTE_TOKEN" || exit 8
        echo "$*" >> {0}/jobs; echo "srun: job $$ is queued" >&2
        {1}
        cd /; TMPDIR=/absent exec "$@")",
                               root.path(), node));
    environment = {"KFLAGS_REMOTE_TOKEN=made-up"};
  }

  [[nodiscard]] Run withSrun(const std::string& words) const {
    return kflags(strf(R"({} --launcher "{} -c1 'two words'")", words, root / "bin/srun"));
  }
  [[nodiscard]] size_t jobs() const {
    return occurrences(tryReadFile(root / "jobs").value_or(""), "\n");
  }
};

TEST_CASE("srun compiles each language on a shared disk, and what it prints is dropped") {
  Files files = threeLanguages();
  files["flags.json"] = appManifest(R"("VALUE": 4)");
  files["plain.c"] += "#warning careful\n#if VALUE == 9\nint nine;\n#endif\n";
  const Cluster box(files);
  const Run run = box.withSrun("run app");
  CHECK(run.output == "4 4 4");
  CHECK(box.jobs() == 3);
  CHECK_HAS(run.errors, "#warning careful");
  CHECK(!has(run.errors, "srun"));
  CHECK(box.shell("KFLAGS_VERIFY_REUSE=1 kflags build").ok());

  CHECK(!has(box.withSrun("cover").errors, "srun"));
  CHECK(box.jobs() > 3);
}

TEST_CASE("remote jobs count neither against -j nor against memory", "[threads]") {
  Files files = {{"flags.json", appManifest("")}, {"main.cpp", "int main() {}"}};
  for (int i = 0; i < 5; ++i) files[strf("u{}.c", i)] = strf("int u{};", i);
  // A job goes on only once three have started, and fails if more than three are running.
  Cluster box(files, R"(touch ../running.$$; test $(ls ../running.* | wc -l) -le 3 || exit 7
      for try in $(seq 2000); do test $(wc -l < ../jobs) -ge 3 && break; sleep 0.01; done
      test $try -lt 2000 || exit 6; rm ../running.$$)");
  box.environment.emplace_back("KFLAGS_MEMORY=1M");
  const Run run = box.withSrun("build -j1 --remote-jobs 3");
  CHECK(run.ok());
  CHECK(!has(run.errors, "warning"));
  CHECK(box.jobs() == 6);
  CHECK_HAS(box.refused("build --remote-jobs 3"), "--launcher");
}

TEST_CASE("a unit is compiled here if the node fails, or differs from this machine") {
  const Files files = {
      {"flags.json", appManifest("", R"("options": {"include_dirs": ["../first", "../system"]})")},
      {"../first/other.h", ""},
      {"../system/size.h", "#define SIZE 1\n"},
      {"main.cpp",
       printing("SIZE",
                "#include <size.h>\n#if __has_include(<optional.h>)\n#define SIZE 4\n#endif")}};
  for (const auto& [node, cause] : Files{
           {"echo 'srun: error: no such partition' >&2; exit 1", "no such partition"},
           {"export CPATH=/opt", "other variables"},
           {"echo '#define SIZE 2' > ../system/size.h; \"$@\"; echo '#define SIZE 1' > "
            "../system/size.h; exit",
            "size.h changed"},
           {"echo '#define SIZE 3' > ../first/size.h; \"$@\"; rm ../first/size.h; exit",
            "has come or gone"},
           {"touch ../first/optional.h; \"$@\"; rm ../first/optional.h; exit", "has come or gone"},
           {"mkdir -p ../alt; cp $(which as) ../alt; echo >> ../alt/as; PATH=$PWD/../alt:$PATH",
            "one of its parts differs"}}) {
    INFO(node);
    const Run run = Cluster(files, node).withSrun("run app");
    CHECK(run.output == "1");
    CHECK_HAS(run.errors, "some units are compiled here, and not through srun");
    CHECK_HAS(run.errors, cause);
  }
}

TEST_CASE("an error on the node, and -march=native, lead to a compile here") {
  const Cluster box({{"flags.json", appManifest("")}, {"main.cpp", "int main() { oops; }"}});
  const Run failed = box.withSrun("build");
  CHECK(failed.exitCode == 1);
  CHECK_HAS(failed.errors, "oops");
  box.write("main.cpp", "int main() {}");
  CHECK(box.withSrun("build --option host=-march=native").ok());
  CHECK(box.jobs() == 1);
}

}  // namespace
}  // namespace kflags
