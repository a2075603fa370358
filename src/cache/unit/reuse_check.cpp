#include "unit/reuse_check.h"

namespace kflags {
namespace {

std::optional<std::string> withoutDebugInformation(const std::string& object) {
  const TempFolder scratch{scratchParent()};
  writeFile(scratch / "unit.o", object);
  const std::optional<std::string> tool = findProgram("objcopy");
  if (!tool || !runProcess({{*tool, "--strip-debug", scratch / "unit.o"}}).ok())
    return std::nullopt;
  return readFile(scratch / "unit.o");
}

}  // namespace

std::optional<Diagnostic> checkReuse(const CompileRequest& request,
                                     const Compiler::Sources& sources, const Runner& runner) {
  const CompileSetup& setup = request.setup;
  const std::string reused = readFile(request.output);
  std::string failure;
  const auto compile = [&] {
    CompilerRun run(request, Goal::kCompile, runner);
    setup.compiler->run(run, sources);
    if (!run.isOk) failure = run.messages;
    return run.isOk ? std::optional(std::move(run.output.bytes)) : std::nullopt;
  };
  const auto unverified = [&](std::string_view cause) {
    return Diagnostic({}, strf("cannot verify the reuse of {}, as {}", request.source, cause), "",
                      Severity::kWarning);
  };

  const std::optional<std::string> fresh = compile();
  if (fresh == reused) return std::nullopt;
  if (fresh && compile() != fresh) return unverified("two compiles of it differ");
  if (fresh && has(reused, "tmpxft_") && !has(*fresh, "tmpxft_"))
    return unverified("it came through a launcher, under which nvcc puts a random name into it");
  // Debug information has the folder and the lines of the config header that was compiled.
  if (fresh && setup.limits.recordsFolder && has(reused, setup.switches.header)) {
    const std::optional<std::string> code = withoutDebugInformation(reused);
    if (!code) return unverified("objcopy cannot take its debug information off");
    if (code == withoutDebugInformation(*fresh)) return std::nullopt;
  }
  Diagnostic error({},
                   strf("{} was reused, but {}", request.source,
                        fresh ? "a new compile of it differs" : "it no longer compiles"),
                   "run `kflags cache clear` and remove the variant's folder; if the manual's "
                   "limits do not explain this, it is a fault of kflags");
  if (!environmentVariable("KFLAGS_REMOTE_CACHE").value_or("").empty())
    error.note(
        {}, "if the object came from the remote cache, give KFLAGS_REMOTE_CACHE a new folder too");
  if (!fresh) error.note({}, failure);
  return error;
}

}  // namespace kflags
