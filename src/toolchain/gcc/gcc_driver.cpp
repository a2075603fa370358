// Compiles, probes and links with g++, clang++ and their wrappers, and archives with ar.
#include <utility>

#include "compiler_answers.h"
#include "kflags/support/files.h"
#include "kflags/toolchain/gpu_driver.h"
#include "rehearsal.h"
#include "source_operand.h"

namespace kflags {
namespace {

Strings sourceArguments(Language language, const std::string& source) {
  return {"-x", language == Language::kC ? "c" : "c++", sourceOperand(source)};
}

// Sorted, as GCC's order varies from run to run. A wrapper may print other lines too.
std::string definitionsIn(std::string_view listing) {
  Strings lines;
  for (const std::string_view line : split(listing, '\n')) {
    if (line.starts_with("#define ")) lines.push_back(strf("{}\n", line));
  }
  std::sort(lines.begin(), lines.end());
  return join(lines, "");
}

// Host code may call the runtime with no .cu file in sight; an unused library costs nothing.
void addToolkit(const LinkJob& job, const Toolkit& toolkit, Strings& args) {
  const Strings runtime = gpuDriver(toolkit.backend).runtime(job);
  const bool loadsFromIt = contains(runtime, "-lcudart") || contains(runtime, "-lamdhip64") ||
                           !job.options[Option::kLibs].empty();
  for (const std::string& folder : toolkit.libraryFolders) {
    args.push_back("-L" + folder);
    if (loadsFromIt && fileName(folder) != "stubs") extend(args, {"-Xlinker", "-rpath=" + folder});
  }
  extend(args, runtime);
}

// In a group the first definition still wins, but an archive may also need one that comes before
// it.
void addLibraries(const LinkJob& job, const ParsedCommand& own, Strings& args) {
  const auto isLibrary = [](const Argument& one) {
    return one.role() == Role::kLibrary || one.role() == Role::kInput;
  };
  const auto startsGroup = [](const Argument& one) {
    return one.name == "--start-group" || one.name == "-(";
  };
  // Groups do not nest, so the user's own has to stay outside.
  const bool takesOwn = std::ranges::none_of(own.arguments, startsGroup);
  const bool groups =
      std::ssize(job.libraries) + (takesOwn ? std::ranges::count_if(own.arguments, isLibrary) : 0) >
      1;
  if (groups) args.emplace_back("-Wl,--start-group");
  for (const auto& [path, kind] : job.libraries) {
    extend(args, kind == LinkedLibrary::Kind::kWholeArchive
                     ? Strings{"-Wl,--whole-archive", path, "-Wl,--no-whole-archive"}
                     : Strings{path});
  }
  if (takesOwn) extend(args, own.words);
  if (groups) args.emplace_back("-Wl,--end-group");
  if (!takesOwn) extend(args, own.words);
}

class GccDriver : public HostDriver {
 public:
  [[nodiscard]] Backend backend() const override { return Backend::kHost; }

  [[nodiscard]] Strings arguments(const CompileJob& job) const override {
    const bool compiles = job.goal == Goal::kCompile;
    Strings args;
    const bool lists = !job.scratch.empty() && job.listsHeaders;
    if (lists) args = {"-MT", "unit", "-MF", joinPath(job.scratch, kDepfile)};
    if (job.goal == Goal::kListUserHeaders) {
      args.emplace_back("-MM");
      extend(args, job.preprocessingWords);
    } else {
      if (lists) args.emplace_back("-MD");
      extend(args, compiles ? job.modeWords : job.preprocessingWords);
      extend(args, {"-o", compiles ? job.output : joinPath(job.scratch, "unit.ii")});
    }
    if (job.goal == Goal::kListDirectives) args.emplace_back("-dD");
    if (compiles && !job.profileName.empty()) extend(args, {"-dumpbase", job.profileName});
    extend(args,
           job.sourceWords.empty() ? sourceArguments(job.language, job.source) : job.sourceWords);
    return args;
  }

  [[nodiscard]] CompilerFacts probe(const Command& command, Language language) const override {
    Command question = preprocessNothing(command, language, "-v");
    question.args.emplace_back(language == Language::kCuda ? "-Xcompiler=-dM" : "-dM");
    return probeWithListing(command, std::move(question));
  }

  [[nodiscard]] Strings sourceWords(Language language, const std::string& source) const override {
    return sourceArguments(language, source);
  }

  [[nodiscard]] Rehearsal rehearse(const Command& command,
                                   const RehearsedSource& source) const override {
    return rehearseGccLike(command, {}, source);
  }

  [[nodiscard]] Strings toolkitFolder(const std::string& path) const override {
    // Moving the compiler's own folder forward would break its #include_next.
    return path == "/usr/include" ? Strings() : Strings{"-isystem", path};
  }

  [[nodiscard]] std::string_view positionIndependence() const override { return "-fPIC"; }

  [[nodiscard]] Strings quickProgram(const std::string& source,
                                     const std::string& output) const override {
    return {"-w", source, "-o", output};
  }

  [[nodiscard]] Strings quickObject(const std::string& source, const std::string& output,
                                    const Strings& link) const override {
    Strings args = {"-w", "-fPIC", "-c"};
    // Such options as -m32 decide which objects can be linked together.
    for (const Argument& one : parseCommand(Tool::kGcc, link).arguments) {
      if (one.tool == Tool::kGcc &&
          (one.name == "-m" || one.name.ends_with("-target") || one.name == "--target="))
        extend(args, one.words);
    }
    extend(args, {source, "-o", output});
    return args;
  }

  [[nodiscard]] std::string_view objectExtension() const override { return ".o"; }

  [[nodiscard]] std::string binaryName(Binary kind, const std::string& target) const override {
    if (kind == Binary::kExecutable) return target;
    return strf("lib{}.{}", target, kind == Binary::kStatic ? "a" : "so");
  }

  [[nodiscard]] LinkCommand link(const LinkJob& job) const override {
    const std::string output = joinPath(job.folder, job.name);
    const bool archives = job.kind == Binary::kStatic;
    Strings args = archives ? Strings{findTool("AR", "ar"), "qcsD", output}
                            : compilerCommand(Language::kCxx, job.options, job.site, {});
    extend(args, job.inputs);
    if (archives) return {args};
    const ParsedCommand own = parseCommand(Tool::kGcc, linkArguments(job.options, job.site),
                                           {filesIn(job.site.manifestFolder)});
    addLibraries(job, own, args);
    for (const Toolkit* toolkit : job.toolkits) addToolkit(job, *toolkit, args);
    std::string soname;
    for (const Argument& one : own.arguments) {
      if (one.tool == Tool::kLinker && (one.name.ends_with("-soname") || one.name == "-h"))
        soname = one.value;
    }
    if (job.kind == Binary::kShared) args.emplace_back("-shared");
    if (job.kind == Binary::kShared && soname.empty()) args.push_back("-Wl,-soname," + job.name);
    if (std::ranges::count(job.libraries, LinkedLibrary::Kind::kShared, &LinkedLibrary::kind) > 0)
      args.emplace_back("-Wl,-rpath,$ORIGIN");
    extend(args, {"-o", output});
    LinkCommand command{args};
    if (job.kind == Binary::kShared) command.loadName = soname;
    command.userArguments = own.arguments;
    command.listInputs = {"-Xlinker", "--dependency-file=" + joinPath(job.folder, kLinkDepfile)};
    command.searcher = this;
    return command;
  }

  [[nodiscard]] LinkerFacts probeLinker(const Command& command) const override {
    const TempFolder scratch{scratchParent()};
    Command question{command.args, command.folder, {"LC_ALL=C", "TMPDIR=" + scratch.path()}};
    extend(question.args, {"-###", kNullDevice});
    // If the compiler refuses the options, the link will report that.
    return readLinkPlan(runProcess(question).output, command.args[0], scratch.path());
  }

  [[nodiscard]] LibrarySearch librarySearch(const LinkCommand& command,
                                            const std::string& folder) const override {
    const std::vector<Argument> arguments =
        parseCommand(Tool::kGcc, command.args, {filesIn(folder)}).arguments;
    LibrarySearch search{valuesOf(arguments, Role::kLibraryFolder), {}, {}};
    Strings libraries = valuesOf(arguments, Role::kLibrary);
    extend(libraries, command.facts.libraries);
    for (const std::string& library : libraries) {
      const std::string archive = library.starts_with(':') ? library.substr(1)
                                  : kWindows               ? library + ".lib"
                                                           : strf("lib{}.a", library);
      extend(search.names, {archive, strf("lib{}.so", library)});
      // nvlink names no inputs, and can use only archives.
      for (const std::string& place : search.folders)
        search.candidates.push_back(joinPath(place, archive));
    }
    extend(search.folders, command.facts.folders);
    extend(search.folders, foldersInVariable("LIBRARY_PATH"));
    search.folders.emplace_back("/usr/local/lib");
    sortUnique(search.folders);
    sortUnique(search.names);
    return search;
  }
};

}  // namespace

CompilerFacts probeWithListing(const Command& command, Command question) {
  const TempFolder scratch{scratchParent()};
  question.environment.push_back("TMPDIR=" + scratch.path());
  ProcessResult result = runProcess(withStreamsApart(question));
  const std::string listing = std::exchange(result.output, std::move(result.errors));
  if (!result.ok()) throw refusal(command.args[0], result);
  CompilerFacts facts;
  facts.programs = {command.args[0]};
  readVerboseOutput(result.output, command, facts);
  facts.predefined = definitionsIn(listing);
  return facts;
}

const HostDriver& gccDriver() {
  static const GccDriver kDriver;
  return kDriver;
}

Command preprocessNothing(Command command, Language language, const std::string& hostOption) {
  if (language == Language::kCuda) {
    // Defining the include guard of cuda_runtime.h skips that header, which is slow to preprocess.
    extend(command.args,
           {"-Xcompiler=" + hostOption, "-D__CUDA_RUNTIME_H__", "-E", "-x", "cu", kNullDevice});
  } else {
    extend(command.args, {hostOption, "-E"});
    extend(command.args, sourceArguments(language, kNullDevice));
  }
  command.environment.emplace_back("LC_ALL=C");
  return command;
}

}  // namespace kflags
