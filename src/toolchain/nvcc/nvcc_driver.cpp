// Compiles and probes with nvcc.
#include "compiler_answers.h"
#include "gpu_drivers.h"
#include "kflags/support/files.h"
#include "kflags/support/hash.h"
#include "kflags/toolchain/argument_meaning.h"
#include "named_compiler.h"
#include "nvcc_quoting.h"
#include "rehearsal.h"

namespace kflags {
namespace {

// nvcc's last step has the host compiler make the object, which runs an assembler of its own
// choice.
void addHostSteps(const Command& command, Rehearsal& rehearsal) {
  const auto makesObject = [](const Strings& step) {
    return contains(step, "-c") && contains(step, "-x");
  };
  const auto last = std::find_if(rehearsal.steps.rbegin(), rehearsal.steps.rend(), makesObject);
  if (kWindows || last == rehearsal.steps.rend()) return;
  Command host{*last, command.folder, command.environment};
  // The source and the output are both the null device here.
  host.args.erase(std::ranges::find(host.args, "-o"), host.args.end());
  std::erase(host.args, kNullDevice);
  std::erase(host.args, "-c");
  for (const std::string& path : linesAfter(rehearsal.output, "#$ PATH="))
    host.environment.push_back("PATH=" + path);
  if (!findProgram(joinPath(has(host.args[0], "/") ? host.folder : "", host.args[0]))) return;
  Rehearsal inner = rehearseGccLike(host, {}, {kNullDevice, {kNullDevice}});
  rehearsal.compilesText = std::ranges::any_of(
      rehearsal.steps, [](const Strings& step) { return step[0].ends_with("cudafe++"); });
  rehearsal.programs = std::move(inner.programs);
  extend(rehearsal.steps, std::move(inner.steps));
}

class NvccDriver : public GpuDriver {
 public:
  [[nodiscard]] Backend backend() const override { return Backend::kNvcc; }

  [[nodiscard]] Strings compiler(const Options& options, const Site& site,
                                 const std::optional<std::string>& nvcc) const override {
    const NamedCompiler host = namedCompiler(Language::kCuda, options, site);
    const std::string path = host.path();
    if (!nvcc) throw missingNvcc();
    Strings command = {*nvcc, "-ccbin", nvccPath(path)};
    if (const NamedCompiler named = namedNvcc();
        !named.arguments.empty() && findProgram(named.name) == nvcc)
      extend(command, named.arguments);
    for (const std::string& argument : host.arguments)
      command.push_back(nvccCarrying("-Xcompiler", argument));
    return command;
  }

  [[nodiscard]] Strings buildOptions(const CompileProfile& profile) const override {
    Strings args;
    const std::string_view independence = profile.host->positionIndependence();
    if (profile.positionIndependent && !independence.empty())
      args.push_back(strf("-Xcompiler={}", independence));
    if (profile.reportsFigures) args.emplace_back("-Xptxas=-v");
    return args;
  }

  [[nodiscard]] Strings editorOptions(const Toolkit& toolkit) const override {
    return clangCudaDriver().editorOptions(toolkit);
  }

  [[nodiscard]] CompilerFacts probe(const Command& command, Language language,
                                    const HostDriver& host) const override {
    if (host.backend() == Backend::kMsvc) return host.probe(command, Language::kCuda);
    const EmptySource source(language);
    Command question = command;
    // Not every wrapper knows the spelling `-Xcompiler=-v`.
    extend(question.args, {"-Xcompiler", "-v", "-Xcompiler", "-dM", "-E"});
    // Defining the include guard of cuda_runtime.h skips that header, which is slow to preprocess.
    if (language == Language::kCuda) question.args.emplace_back("-D__CUDA_RUNTIME_H__");
    extend(question.args, sourceWords(language, source.path()));
    question.environment.emplace_back("LC_ALL=C");
    CompilerFacts facts = probeWithListing(command, std::move(question));
    facts.description = replaceAll(facts.description, source.path(), kNullDevice);
    std::ranges::replace(facts.properWords, source.path(), std::string(kNullDevice));
    return facts;
  }

  [[nodiscard]] bool keepsFigures(const CompileCommand& command) const override {
    return runsQuietPtxas(command);
  }

  [[nodiscard]] std::string unprintedFigures(const CompileCommand& command,
                                             const std::string& output) const override {
    return command.product == Product::kPtx
               ? ptxFigures(*command.toolkit, output, command.isRelocatable())
               : "";
  }

  [[nodiscard]] LinkCommand deviceLink(
      const LinkJob& job, const std::string& inputFolder,
      const std::vector<const CompileCommand*>& compiles) const override {
    return nvccDeviceLink(compiler(job.options, job.site, compiles[0]->toolkit->compiler), job,
                          inputFolder, compiles);
  }

  [[nodiscard]] Strings runtime(const LinkJob& job) const override { return cudaRuntime(job); }

  [[nodiscard]] Strings arguments(const CompileJob& job) const override {
    const std::string product = productArgument(job.product);
    if (job.scratch.empty()) return {product, "-x", "cu", nvccPath(job.source), "-o", job.output};

    const std::string whole = nvccPath(realPath(joinPath(job.folder, job.source)));
    if (afterRoundTrip(whole, Encoding::kSystem) != whole) {
      throw Error(
          strf("nvcc.exe cannot open {}, as the system's code page lacks some of its characters",
               whole),
          "rename the file or folder, or choose UTF-8 in the system's region settings");
    }
    if (has(fileName(job.source), ",")) {
      throw Error(strf("nvcc cannot compile {}, as its name has a comma", job.source),
                  "rename the file");
    }
    // Without -MT, the object's path would stand unescaped in the dependency file.
    Strings args = {"-MT", "unit", "-MF", joinPath(job.scratch, kDepfile)};
    // `nvcc -E` shows one pass only. -M runs them all, and --keep leaves the text of each.
    const bool compiles = job.goal == Goal::kCompile;
    const bool onlyLists = job.goal == Goal::kListUserHeaders;
    extend(args, compiles ? Strings{"-MD", product, "-o", nvccPath(job.output)}
                          : Strings{onlyLists ? "-MM" : "-M"});
    if (compiles ? job.keepsText : !onlyLists)
      extend(args, {"--keep", "--keep-dir=" + nvccPath(job.scratch)});
    if (job.goal == Goal::kListDirectives)
      extend(args, kWindows ? Strings{"-Xcompiler=/d1PP"} : Strings{"-Xcompiler", "-dD"});
    if (compiles && job.keepsFigures) args.emplace_back("-Xptxas=-v");
    if (!job.sourceWords.empty()) {
      extend(args, job.sourceWords);
      return args;
    }
    // A fixed seed makes objects reproducible. The seed names a module that has no global symbol,
    // and a device link refuses two modules of one name, so each object gets its own.
    if (compiles && job.toolkitVersion >= 13)
      args.push_back(strf("--frandom-seed=0x{}", nameHash(job.source + job.owner).hex(7)));
    extend(args, {"-x", "cu", nvccPath(job.source)});
    return args;
  }

  [[nodiscard]] Strings sourceWords(Language language, const std::string& source) const override {
    return {"-x",
            language == Language::kCuda ? "cu"
            : language == Language::kC  ? "c"
                                        : "c++",
            nvccPath(source)};
  }

  [[nodiscard]] Rehearsal rehearse(const Command& command,
                                   const RehearsedSource& source) const override {
    Rehearsal rehearsal = runRehearsal(command, {"--dryrun"}, source);
    // nvcc makes the dependency file itself, so no host compiler is told of such an option.
    if (has(rehearsal.output, "-- Filter Dependencies --")) rehearsal.driverWords = {"-MMD"};
    addHostSteps(command, rehearsal);
    return rehearsal;
  }

  [[nodiscard]] std::string advice(std::string_view messages) const override {
    constexpr std::string_view kTag = "[-Werror=";
    while (!messages.empty()) {
      const std::string_view line = trim(takeLine(messages));
      const std::string_view place = line.substr(0, line.find(": error"));
      const size_t tag = line.rfind(kTag);
      // nvcc names the toolkit's headers by way of its own folder.
      if (tag == std::string_view::npos || !(has(place, ".cudafe1.") || has(place, "/bin/../")))
        continue;
      const std::string_view name =
          line.substr(tag + kTag.size(), line.size() - tag - kTag.size() - 1);
      return strf(
          "kflags: note: -W{0} objects to nvcc's own code, not to yours; add "
          "\"-Xcompiler=-Wno-{0}\" to the option nvcc\n",
          name);
    }
    return {};
  }

  [[nodiscard]] Strings passMacroPrefixes() const override {
    return {"__CUDA_",          "__CUDABE",        "__CUDANVVM", "__NV_",
            "CUDA_DOUBLE_MATH", "CUDA_FLOAT_MATH", "CUDA_NO_SM_"};
  }

  [[nodiscard]] bool compilesItsText() const override { return true; }

  // The dependency file comes after the text of all passes. Each line but its last ends in `\`.
  [[nodiscard]] bool hasPreprocessed(const std::string& scratch) const override {
    const std::string text = tryReadFile(joinPath(scratch, kDepfile)).value_or("");
    return text.ends_with('\n') && !text.ends_with("\\\n") && !text.ends_with("\\\r\n");
  }
};

class NvccPassingDriver : public NvccDriver {
 public:
  [[nodiscard]] bool compilesItsText() const override { return false; }
};

}  // namespace

const Driver& nvccPassingDriver() {
  static const NvccPassingDriver kDriver;
  return kDriver;
}

const GpuDriver& nvccDriver() {
  static const NvccDriver kDriver;
  return kDriver;
}

}  // namespace kflags
