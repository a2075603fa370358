// Loads hiprtc, and runs each of its compiles in a child process.
#include "code_objects.h"
#include "kflags/support/console.h"
#include "kflags/support/files.h"
#include "kflags/toolchain/jit.h"

namespace kflags {
namespace {

// The child process's first argument. The library, the source file, the output file and the options
// follow.
constexpr std::string_view kServing = "--compile-by-hiprtc";

}  // namespace

// Before ROCm 5.3, hiprtc is a part of libamdhip64.
std::optional<Hiprtc> Hiprtc::load(const Strings& folders) {
  Strings candidates;
  Strings places = folders;
  places.emplace_back();
  for (const std::string& folder : places) {
    for (const char* name : {"libhiprtc.so", "libamdhip64.so"})
      candidates.push_back(folder.empty() ? name : joinPath(folder, name));
  }
  const std::optional<Library> library = Library::open(candidates);
  return library ? std::optional(Hiprtc(*library)) : std::nullopt;
}

std::string Hiprtc::description() const {
  return strf("hiprtc {}.{}", version().first, version().second);
}

std::string_view Hiprtc::refusingRedefinition() const {
  return "#pragma clang diagnostic error \"-Wmacro-redefined\"\n";
}

JitResult Hiprtc::compile(const JitJob& job) const {
  const TempFolder scratch{scratchParent()};
  // hiprtc compiles a copy of the source in a folder of its own, so #line restores the name.
  writeFile(scratch / "source",
            strf("#line 1 \"{}\"\n{}", backslashed(job.path, "\\\""), job.source));
  Command command{{ownExecutable(), std::string(kServing), facts().programs[0], scratch / "source",
                   scratch / "output"},
                  "",
                  temporariesIn(scratch.path())};
  extend(command.args, job.options);
  if (isAbsolute(job.path)) extend(command.args, {"-iquote", std::string(parentOf(job.path))});
  command.args.emplace_back("-Qunused-arguments");  // Each hiprtc step gets all options.
  // Without an architecture, hiprtc would ask a GPU. gfx906 is clang's default.
  if (std::ranges::none_of(job.options, [](const std::string& one) { return has(one, "=gfx"); }))
    command.args.emplace_back("--gpu-architecture=gfx906");
  const ProcessResult process = runProcess(command);
  if (!process.ok()) return {false, failureMessages(command, process), ""};
  JitResult result{true, process.output, readFile(scratch / "output")};
  if (job.reportsFigures) result.log += codeObjectFigures(result.output);
  return result;
}

std::optional<int> Hiprtc::serve(const Strings& arguments) {
  if (arguments.size() < 4 || arguments[0] != kServing) return std::nullopt;
  const std::optional<Library> library = Library::open({arguments[1]});
  if (!library) throw Error("cannot load " + arguments[1]);
  const JitResult result = Hiprtc(*library).run({readFile(arguments[2]), {}},
                                                {arguments.begin() + 4, arguments.end()}, "Code");
  writeTo(Stream::kErr, result.log);
  if (result.ok) writeFile(arguments[3], result.output);
  return result.ok ? 0 : 1;
}

}  // namespace kflags
