// The recipes for Make, Meson, Python and CI, as the manual has them.
#include "launcher.h"

namespace kflags {
namespace {

std::string recipe(std::string_view mark) { return docBlock("docs/recipes.md", mark); }

struct Recipe : Launcher {
  Recipe() : Launcher(threeLanguages()) {
    write("flags.json", R"({"switches": {"VALUE": 1, "TEXT": "a \"b\" \\"}, "options": {"arch": 80},
        "configs": {"five": {"set": {"VALUE": 5}}}, "targets": {"app": {"sources": "*.c*"}}})");
    write("plain.c", "");
    edit("main.cpp", "int kernel();", "int kernel();\nint plain() { return VALUE; }");
  }

  // `build` must leave the program at `app`.
  void followsEdits(const std::string& build, const std::string& app) const {
    const auto output = [&] { return shellOk(strf("({}) >&2 && {}", build, app)); };
    CHECK(output() == "1 1 1");
    const FileStatus first = statusOf(*this / app);
    CHECK(output() == "1 1 1");
    CHECK(statusOf(*this / app) == first);
    edit("flags.json", R"("VALUE": 1)", R"("VALUE": 2)");
    CHECK(output() == "2 2 2");
    const FileStatus second = statusOf(*this / app);
    edit("flags.json", R"("arch": 80)", R"("arch": 80, "fast_math": true)");
    CHECK(output() == "2 2 2");
    CHECK(statusOf(*this / app) != second);
  }
};

TEST_CASE("the Make recipe follows the manifest and the command line", "[slow]") {
  const Recipe box;
  box.write("Makefile", recipe("# Makefile"));
  box.followsEdits("make -j2", "./app");
  CHECK(box.shellOk("make KFLAGS='-c five' >&2 && ./app") == "5 5 5");
  box.edit("flags.json", R"("VALUE": 2)", R"("VALUE": 2, "MHD": true)");
  box.write("mhd.cpp", "extern \"C\" int printf(const char*, ...);\nint n = printf(\"mhd \");");
  CHECK(box.shellOk("make >&2 && ./app") == "mhd 2 2 2");
}

TEST_CASE("the Meson recipe follows the manifest", "[slow]") {
  const Recipe box;
  box.write("meson.build", recipe("# meson.build"));
  box.write("kflags.ini", docBlock("docs/launch.md", "[binaries]"));
  box.shellOk(docBlock("docs/launch.md", "meson setup"));
  CHECK(docBlock("docs/launch.md", "meson setup").starts_with(recipe("meson setup")));
  for (const char* compiler : {"g++", "nvcc"})
    CHECK_HAS(box.read("build/build.ninja"), strf("kflags launch {}", compiler));
  box.followsEdits("ninja -C build", "build/app");
  box.edit(
      "flags.json", R"("configs")",
      R"("rules": [{"files": "main.cpp", "options": {"host": ["-funsigned-char"]}}], "configs")");
  box.edit("main.cpp", "int kernel();", "int kernel();\nstatic_assert(char(200) > 0);");
  box.shellOk("ninja -C build");
}

// Runs the manual's program that needs no package, and then `more`, with that page's manifest.
std::string runPython(const std::string& python, const std::string& more) {
  const Sandbox box({{"flags.json", docBlock("docs/python.md", "\"constraints\"")},
                     {"recipe.py", docBlock("docs/python.md", "def kflags(") + more}});
  return box.shellOk(shellQuote(python) + " recipe.py");
}

TEST_CASE("the Python recipe gets the values, and PyOpenCL takes its options") {
  CHECK(runPython(KFLAGS_PYTHON, R"py(
import numpy, pyopencl as cl
flags = kflags("flags", "opencl", "-D", "BLOCK=32")
context = cl.create_some_context(interactive=False)
source = "kernel void k(global int* out) { *out = PER_BLOCK; }"
program = cl.Program(context, flags["preamble"] + source).build(flags["args"])
queue, out = cl.CommandQueue(context), numpy.zeros(1, numpy.int32)
buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, out.nbytes)
program.k(queue, (1,), None, buffer)
cl.enqueue_copy(queue, out, buffer)
print(out[0])
)py") == "16\n32\n");
}

TEST_CASE("CuPy takes the options from the Python recipe") {
  if (!hasGpuOrSkip()) return;
  CHECK(runPython("python3", R"py(
import cupy
options = kflags("flags", "nvrtc", "--omit", "arch", "-D", "BLOCK=32")["args"]
source = 'extern "C" __global__ void k(int* out) { *out = PER_BLOCK; }'
out = cupy.zeros(1, cupy.int32)
cupy.RawKernel(source, "k", options=tuple(options))((1,), (1,), (out,))
print(out[0])
)py") == "16\n32\n");
}

TEST_CASE("the matrix workflow passes actionlint, and its steps build a listed variant") {
  const Recipe box;
  box.edit("flags.json", R"("VALUE": 1)", R"("VALUE": {"type": "int", "values": [3, 4]})");
  box.edit("flags.json", R"("VALUE": 5)", "");
  box.write("matrix.yml", docBlock("docs/ci.md", "matrix"));
  const auto step = [&](int number) {
    return box.shellOk(strf("sed -n 's/^ *run: //p' matrix.yml | sed -n {}p", number));
  };
  box.shellOk("actionlint matrix.yml && GITHUB_OUTPUT=output && " + step(1));
  CHECK(box.shellOk("ARGS=$(sed s/^variants=// output | jq 'sort_by(.set.VALUE)[1].args')\n" +
                    step(2) + "kflags-out/*/app")
            .ends_with("4 4 4"));
}

TEST_CASE("the GitHub workflow passes actionlint, and its kflags steps run") {
  Recipe box;
  const std::string workflow = docBlock("docs/ci.md", "KFLAGS_DEB");
  box.write(".github/workflows/kflags.yml", workflow);
  // A pull request from a fork has neither.
  for (const char* context : {"vars.", "secrets."}) CHECK(!has(workflow, context));
  box.edit("flags.json", R"(, "TEXT": "a \"b\" \\")", "");
  box.shellOk(
      "git init -q && git add . && git -c user.name=test -c user.email=test@example.com "
      "commit -qm base && git update-ref refs/remotes/origin/main HEAD && actionlint");
  box.edit("flags.json", R"("VALUE": 1)", R"("VALUE": 2)");
  box.write("../steps.py", R"(
import os, subprocess, yaml
job = yaml.safe_load(open(".github/workflows/kflags.yml"))["jobs"]["build"]
for step in job["steps"]:
    if step.get("run", "").startswith("kflags "):
        subprocess.run(["bash", "-ec", step["run"]], check=True, env=os.environ | job["env"])
)");
  box.environment = {"GITHUB_BASE_REF=main", "GITHUB_STEP_SUMMARY=summary.md"};
  box.shellOk(shellQuote(KFLAGS_PYTHON) + " ../steps.py");
  CHECK(box.shellOk("kflags-out/default/app") == "2 2 2");
  CHECK_HAS(box.read("summary.md"), "| `VALUE` | `1` | `2` |");
  CHECK(statusOf(box / ".kflags-cache").isFolder());
}

}  // namespace
}  // namespace kflags
