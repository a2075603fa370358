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

// nvcc names a unit's module and its private symbols like _1cab4e1b_7_flux_cu_, after a hash of the
// source's whole path. Returns such a name; empty if the object has none.
std::string nvccModuleName(std::string_view object, std::string_view source) {
  constexpr size_t kHashDigits = 8;
  const std::string name(fileName(source));
  const std::string end = strf("_{}_{}_", name.size(), withWordChars(name));
  const size_t at = object.find(end, kHashDigits);
  return at == std::string_view::npos ? ""
                                      : joined(object.substr(at - kHashDigits, kHashDigits), end);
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
  const std::string theirs = nvccModuleName(reused, request.source);
  const std::string ours = fresh ? nvccModuleName(*fresh, request.source) : "";
  if (!theirs.empty() && !ours.empty() && theirs != ours) {
    if (replaceAll(reused, theirs, ours) == fresh) return std::nullopt;
    return unverified("nvcc has put a hash of another checkout's path into its device code");
  }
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

std::optional<Diagnostic> checkPrecompiled(const CompilerRun& run,
                                           const Compiler::Sources& sources) {
  CompilerRun plain(run.request, Goal::kCompile, run.runner);
  run.request.setup.compiler->run(plain, sources);
  const char* difference = !plain.isOk                              ? "fails"
                           : plain.messages != run.messages         ? "warns"
                           : plain.output.bytes != run.output.bytes ? "gives another object"
                           : plain.dependencies != run.dependencies ? "lists other files"
                                                                    : nullptr;
  if (difference == nullptr) return std::nullopt;
  Diagnostic error(
      {},
      strf("{} was compiled with a precompiled header, but a plain compile {}", run.request.source,
           difference),
      "this is a fault of kflags; run `kflags cache clear`, and set KFLAGS_PRECOMPILE=0");
  if (!plain.messages.empty()) error.note({}, plain.messages);
  return error;
}

}  // namespace kflags
