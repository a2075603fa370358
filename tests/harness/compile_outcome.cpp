#include "compile_outcome.h"

namespace kflags {
namespace {

// Removes the launcher's explanation from the messages, and returns the tier that it names.
std::string takeExplanation(std::string& errors) {
  std::string tier = "failed";
  std::string others;
  for (std::string_view rest = errors; !rest.empty();) {
    const std::string_view before = rest;
    const std::string_view line = takeLine(rest);
    if (line.starts_with("kflags: reused ")) {
      tier = line.substr(line.rfind(' ') + 1);
    } else if (line.starts_with("kflags: compiled ")) {
      tier = "compiled";
    } else if (line.starts_with("kflags: ran ")) {
      tier = "unchanged";
    } else {
      others += before.substr(0, before.size() - rest.size());
    }
  }
  errors = others;
  return tier;
}

std::string shownObject(const std::optional<std::string>& object) {
  return object ? strf("{} bytes", object->size()) : "no file";
}

}  // namespace

CompileOutcome observeCompile(Command command, const std::string& stem) {
  const std::string path = joinPath(command.folder, stem);
  writeFileAnew(path + ".o", "an earlier object\n");
  writeFileAnew(path + ".d", "an earlier dependency file\n");
  command.environment.emplace_back("KFLAGS_EXPLAIN=1");
  const ProcessResult run = runProcess(withStreamsApart(std::move(command)));
  CompileOutcome outcome{run.exitCode, run.output, run.errors, tryReadFile(path + ".o"),
                         tryReadFile(path + ".d")};
  outcome.tier = takeExplanation(outcome.errors);
  return outcome;
}

std::string differenceOf(const CompileOutcome& ours, const CompileOutcome& plain) {
  std::string report;
  const auto add = [&](const char* what, const std::string& own, const std::string& wanted) {
    report += strf("The {} differs.\n-- kflags:\n{}\n-- plain:\n{}\n", what, own, wanted);
  };
  if (ours.exitCode != plain.exitCode)
    add("exit code", std::to_string(ours.exitCode), std::to_string(plain.exitCode));
  if (ours.output != plain.output) add("standard output", ours.output, plain.output);
  if (ours.errors != plain.errors) add("standard error", ours.errors, plain.errors);
  if (ours.object != plain.object)
    add("object", shownObject(ours.object), shownObject(plain.object));
  if (ours.depfile != plain.depfile)
    add("dependency file", ours.depfile.value_or("no file"), plain.depfile.value_or("no file"));
  return report;
}

}  // namespace kflags
