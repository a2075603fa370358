// Runs clang for CUDA or HIP, and splits or merges what its passes print.
#include "offload_driver.h"

#include <map>
#include <unordered_set>
#include <utility>

#include "compiler_answers.h"
#include "gcc/source_operand.h"
#include "kflags/support/files.h"
#include "kflags/support/hash.h"
#include "rehearsal.h"

namespace kflags {
namespace {

constexpr std::string_view kRule = "kflags-unit:";

// The include guards of the headers that clang forces, which would take most of a probe's time.
constexpr std::array kGuards = {"__CLANG_CUDA_RUNTIME_WRAPPER_H__",
                                "__CLANG_HIP_RUNTIME_WRAPPER_H__", "HIP_INCLUDE_HIP_HIP_RUNTIME_H"};

// -E shows the passes in a form that differs between releases, or only one of them. This prints
// each in turn. Without -c, hipcc would add the options of a link.
Strings everyPass() { return {"-c", "-fsyntax-only", "-Qunused-arguments", "-Xclang", "-E"}; }

// Takes the rule of each pass out of the messages, and returns one rule with all their files. The
// host pass is the last, and its files keep their places.
std::string takeRules(std::string& messages) {
  std::vector<Strings> rules;
  std::string others;
  bool goesOn = false;
  for (std::string_view rest = messages; !rest.empty();) {
    std::string_view line = takeLine(rest);
    if (!goesOn && !line.starts_with(kRule)) {
      append(others, line, '\n');
      continue;
    }
    if (!goesOn) {
      line.remove_prefix(kRule.size());
      rules.emplace_back();
    }
    goesOn = line.ends_with(" \\");
    if (goesOn) line.remove_suffix(2);
    for (size_t start = 0, end = 0; start < line.size(); start = ++end) {
      while (end < line.size() && (line[end] != ' ' || (end > 0 && line[end - 1] == '\\'))) ++end;
      if (end > start) rules.back().emplace_back(line.substr(start, end - start));
    }
  }
  messages = std::move(others);
  if (rules.empty()) return "";
  std::string merged = "unit:";
  std::unordered_set<std::string_view> seen;
  std::ranges::reverse(rules);
  for (const Strings& rule : rules) {
    for (const std::string& file : rule) {
      if (seen.insert(file).second) append(merged, " \\\n ", file);
    }
  }
  return merged + '\n';
}

// Each pass starts with a marker for the source, and then one for clang's own definitions.
void writePasses(std::string_view text, const std::string& folder) {
  std::string_view rest = text;
  const std::string first(takeLine(rest));
  const std::string start = joined('\n', first, "\n# 1 \"<built-in>\" 1\n");
  for (size_t pass = 0; !text.empty(); ++pass) {
    const size_t size = std::min(text.find(start), text.size() - 1) + 1;
    writeFile(joinPath(folder, strf("pass{:03}.ii", pass)), text.substr(0, size));
    text.remove_prefix(size);
  }
}

void sortMacros(std::string_view listing, size_t passes, CompilerFacts& facts) {
  constexpr std::string_view kDefine = "#define ";
  std::map<std::string_view, size_t> counts;
  for (const std::string_view line : split(listing, '\n')) {
    if (line.starts_with(kDefine)) ++counts[line];
  }
  for (const auto& [line, count] : counts) {
    const std::string_view rest = line.substr(kDefine.size());
    if (count == passes) {
      append(facts.predefined, line, '\n');
    } else {
      addOnce(facts.passMacros, std::string(rest.substr(0, rest.find_first_of(" ("))));
    }
  }
}

}  // namespace

std::string OffloadDriver::idOf(const CompileJob& job) {
  return nameHash(job.source + job.owner).hex(16);
}

Strings OffloadDriver::arguments(const CompileJob& job) const {
  Strings args;
  if (!job.scratch.empty()) {
    // Each pass writes the dependency file anew, and would leave only its own headers in a real
    // one.
    args = {job.goal == Goal::kListUserHeaders ? "-MMD" : "-MD", "-MT",
            std::string(kRule.substr(0, kRule.size() - 1)), "-MF", "/proc/self/fd/2"};
    // clang's default -cuid is a hash of the arguments, which include the scratch folder.
    if (!job.hasOwnId) args.push_back("-cuid=" + idOf(job));
  }
  if (job.goal == Goal::kCompile) {
    extend(args, productOptions(job));
    args.push_back("--output=" + job.output);  // hipcc would let a shell read what follows -o.
  } else {
    extend(args, everyPass());
    if (job.goal == Goal::kListDirectives) extend(args, {"-Xclang", "-dD"});
  }
  extend(args, job.sourceWords.empty() ? sourceWords(job.language, job.source) : job.sourceWords);
  return args;
}

Strings OffloadDriver::sourceWords(Language /*language*/, const std::string& source) const {
  return {"-x", languageName(), sourceOperand(source)};
}

Rehearsal OffloadDriver::rehearse(const Command& command, const RehearsedSource& source) const {
  Rehearsal rehearsal = rehearseGccLike(command, {"-cuid=0"}, source);
  rehearsal.hasSeveralPasses = true;
  return rehearsal;
}

void OffloadDriver::collect(const CompileJob& job, ProcessResult& result) const {
  const std::string rule = takeRules(result.errors);
  const std::string text = job.goal == Goal::kCompile ? "" : std::exchange(result.output, {});
  if (job.goal != Goal::kListUserHeaders) writePasses(text, job.scratch);
  if (!rule.empty()) writeFile(joinPath(job.scratch, kDepfile), rule);
}

CompilerFacts OffloadDriver::probe(const Command& command, Language /*language*/,
                                   const HostDriver& /*host*/) const {
  if (kWindows) {
    throw Error(strf("on Windows, kflags does not run {}", backendName(backend())),
                "give the options of `kflags flags` to another build system");
  }
  const TempFolder scratch{scratchParent()};
  const Strings nothing = {"-cuid=0", "-x", languageName(), kNullDevice};
  Command question = withStreamsApart(command);
  extend(question.environment, {"LC_ALL=C", "TMPDIR=" + scratch.path()});
  extend(question.args, everyPass());
  extend(question.args, {"-v", "-Xclang", "-dM"});
  for (const char* guard : kGuards) question.args.push_back(strf("-D{}", guard));
  extend(question.args, nothing);
  ProcessResult result = runProcess(question);
  const std::string listing = std::exchange(result.output, std::move(result.errors));
  if (!result.ok()) throw refusal(command.args[0], result);

  CompilerFacts facts;
  facts.programs = {command.args[0]};
  std::string verbose = result.output;
  for (const char* guard : kGuards) verbose = replaceAll(verbose, strf(" -D {}", guard), "");
  sortMacros(listing, readVerboseOutput(verbose, command, facts), facts);
  return facts;
}

}  // namespace kflags
