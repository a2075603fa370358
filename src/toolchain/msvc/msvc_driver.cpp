// Compiles, probes and links with cl.exe and link.exe, or with clang-cl and lld-link.
#include "compiler_answers.h"
#include "dialects.h"
#include "kflags/support/files.h"
#include "kflags/support/glob.h"
#include "rehearsal.h"

namespace kflags {
namespace {

bool isClang(const std::string& compiler) { return has(lowered(fileName(compiler)), "clang"); }

Encoding messageEncodingOf(const std::string& compiler) {
  return isClang(compiler) ? Encoding::kUtf8 : Encoding::kConsole;
}

// Looks beside cl.exe first, as Git for Windows puts another link.exe on PATH.
std::string findLinker(const std::string& compiler) {
  const std::string name = isClang(compiler) ? "lld-link" : "link";
  std::optional<std::string> path = findProgram(joinPath(parentOf(compiler), name));
  if (!path) path = findProgram(name);
  if (!path) throw Error(strf("cannot find {}, the linker for {}", name, compiler));
  return *path;
}

std::string sourceArgument(Language language, const std::string& source) {
  return (language == Language::kC ? "/Tc" : "/Tp") + source;
}

// The prefix of /showIncludes's lines, such as "Note: including file:", which is localised.
std::string includeNoteIn(std::string_view output, std::string_view header) {
  while (!output.empty()) {
    const std::string_view line = trim(takeLine(output));
    if (line.ends_with(header) && has(line, ": "))
      return std::string(line.substr(0, line.rfind(": ") + 1));
  }
  throw Error("the compiler does not list headers under /showIncludes");
}

class MsvcDriver : public HostDriver {
 public:
  [[nodiscard]] Backend backend() const override { return Backend::kMsvc; }

  [[nodiscard]] Strings arguments(const CompileJob& job) const override {
    Strings args = job.goal == Goal::kCompile
                       ? Strings{"/c", "/Fo" + job.output}
                       : Strings{"/P", "/Fi" + joinPath(job.scratch, "unit.ii")};
    if (job.goal == Goal::kListDirectives) args.emplace_back("/d1PP");
    if (!job.scratch.empty()) args.emplace_back("/showIncludes");
    extend(args, job.sourceWords.empty() ? Strings{sourceArgument(job.language, job.source)}
                                         : job.sourceWords);
    return args;
  }

  [[nodiscard]] CompilerFacts probe(const Command& command, Language language) const override {
    // nvcc cannot pass -v to cl.exe, so cl.exe is probed directly. It is the value of -ccbin.
    const bool cuda = language == Language::kCuda;
    Command probe = command;
    if (cuda) probe.args = {command.args[2]};
    const std::string compiler = probe.args[0];
    std::erase(probe.args, "/nologo");  // The logo has the version.
    if (isClang(compiler)) probe.args.emplace_back("-v");
    const TempFolder scratch{scratchParent()};
    writeFile(scratch / "probe.h", "");
    writeFile(scratch / "probe.cpp", "#include \"probe.h\"\n");
    extend(probe.args, {"/showIncludes", "/E", sourceArgument(language, scratch / "probe.cpp")});
    CompilerFacts facts;
    facts.messageEncoding = messageEncodingOf(compiler);
    ProcessResult result = runProcess(probe);
    result.output = decoded(result.output, facts.messageEncoding);
    if (!result.ok()) throw refusal(compiler, result);

    facts.programs = {command.args[0], compiler};
    if (!cuda) facts.includeNote = includeNoteIn(result.output, "probe.h");
    if (isClang(compiler) && !cuda) {
      readVerboseOutput(replaceAll(result.output, scratch.path(), ""), command, facts);
      return facts;
    }
    for (const std::string_view line : split(result.output, '\n')) {
      if (!has(line, "probe.")) append(facts.description, line, '\n');
    }
    for (const char* part : {"c1.dll", "c1xx.dll", "c2.dll"})
      facts.programs.push_back(joinPath(parentOf(compiler), part));
    facts.driver = compiler;
    for (const char* variable : {"INCLUDE", "EXTERNAL_INCLUDE"})
      extend(facts.searchFolders, foldersInVariable(variable));
    return facts;
  }

  [[nodiscard]] Strings sourceWords(Language language, const std::string& source) const override {
    return {sourceArgument(language, source)};
  }

  // cl.exe cannot rehearse.
  [[nodiscard]] Rehearsal rehearse(const Command& command,
                                   const RehearsedSource& source) const override {
    return isClang(command.args[0]) ? rehearseGccLike(command, {}, source) : Rehearsal();
  }

  // /Brepro leaves the time out of the object.
  [[nodiscard]] Strings preliminaries(const std::string& compiler,
                                      const Options& options) const override {
    Strings args = {"/nologo", "/EHsc", "/Brepro"};
    if (!isClang(compiler) && !choosesPreprocessor(options))
      args.emplace_back(kConformingPreprocessor);
    return args;
  }

  [[nodiscard]] Strings toolkitFolder(const std::string& path) const override {
    return {"/I" + path};
  }

  [[nodiscard]] Strings quickProgram(const std::string& source,
                                     const std::string& output) const override {
    return {"/nologo", "/w", sourceArgument(Language::kCxx, source), "/Fo" + output + ".obj",
            "/Fe" + output};
  }

  // /Zl leaves the choice of the C library to the other objects.
  [[nodiscard]] Strings quickObject(const std::string& source, const std::string& output,
                                    const Strings& /*link*/) const override {
    return {"/nologo",     "/w", "/Zl", "/Brepro", "/c", sourceArgument(Language::kCxx, source),
            "/Fo" + output};
  }

  [[nodiscard]] std::string_view objectExtension() const override { return ".obj"; }

  [[nodiscard]] std::string binaryName(Binary kind, const std::string& target) const override {
    constexpr std::array kExtensions = {".exe", ".lib", ".dll"};
    return target + kExtensions[static_cast<size_t>(kind)];
  }

  [[nodiscard]] std::string importName(const std::string& binary) const override {
    return withExtension(binary, ".lib");
  }

  [[nodiscard]] LinkCommand link(const LinkJob& job) const override {
    const std::string compiler = findHostCompiler(Language::kCxx, job.options, job.site);
    LinkCommand command{{findLinker(compiler)}};
    command.messageEncoding = messageEncodingOf(compiler);
    Strings& args = command.args;
    if (job.kind == Binary::kStatic) args.emplace_back("/lib");
    command.responseFrom = args.size();  // A command line holds only 32,767 characters.
    extend(args, {"/nologo", "/out:" + joinPath(job.folder, job.name)});
    extend(args, job.inputs);
    if (job.kind == Binary::kStatic) return command;
    for (const auto& [path, kind] : job.libraries)
      args.push_back(kind == LinkedLibrary::Kind::kWholeArchive ? "/wholearchive:" + path : path);

    if (job.kind == Binary::kShared) {
      args.emplace_back("/dll");
      command.companions.push_back(importName(job.name));
    }
    if (job.options.isOn(Option::kDebug)) {
      extend(args, {"/debug", "/incremental:no", "/pdbaltpath:%_PDB%"});
      command.companions.push_back(withExtension(job.name, ".pdb"));
    }
    const size_t firstOwn = args.size();
    for (const OptionItem& folder : job.options[Option::kLibDirs])
      args.push_back("/libpath:" + job.site.path(folder));
    if (job.options.isOn(Option::kLto)) args.emplace_back("/ltcg");
    extend(args, rawLinkArguments(job.options, job.site));
    for (const OptionItem& library : job.options[Option::kLibs]) {
      const std::string name = job.site.text(library);
      if (name.empty()) continue;
      const bool hasExtension = lowered(name).ends_with(".lib");
      args.push_back(has(tidyPattern(name), "/") ? job.site.path(library)
                                                 : name + (hasExtension ? "" : ".lib"));
    }
    command.userArguments = parseCommand(Tool::kMsvcLinker, {args.begin() + firstOwn, args.end()},
                                         {filesIn(job.site.manifestFolder), Tool::kMsvc})
                                .arguments;
    command.searcher = this;
    if (job.toolkits.empty()) return command;
    for (const std::string& folder : job.toolkits[0]->libraryFolders)
      args.push_back("/libpath:" + folder);
    const std::string_view runtime = job.options.text(Option::kCudart);
    if (job.deviceLinked) args.emplace_back("cudadevrt.lib");
    if (runtime != "none")
      args.emplace_back(runtime == "shared" ? "cudart.lib" : "cudart_static.lib");
    return command;
  }

  [[nodiscard]] LinkerFacts probeLinker(const Command& command) const override {
    return {{command.args[0]}, "", {}, {}, command.args[0]};
  }

  // These linkers do not say what they read, and `#pragma comment(lib)` adds names of its own. So
  // every library in the project's folder or in a named one counts.
  [[nodiscard]] LibrarySearch librarySearch(const LinkCommand& command,
                                            const std::string& folder) const override {
    LibrarySearch search{{"."}, {}, {}};
    const std::vector<Argument> arguments =
        parseCommand(Tool::kMsvcLinker, command.args, {filesIn(folder), Tool::kMsvc}).arguments;
    for (const std::string& place : valuesOf(arguments, Role::kLibraryFolder))
      addOnce(search.folders, slashedPath(place));
    for (const std::string& input : valuesOf(arguments, Role::kInput)) {
      if (lowered(input).ends_with(".lib") && fileName(input) == input)
        search.names.push_back(input);
    }
    for (const std::string& place : search.folders) {
      for (const FolderEntry& entry : listFolder(joinPath(folder, place))) {
        if (lowered(entry.name).ends_with(".lib"))
          search.candidates.push_back(joinPath(place, entry.name));
      }
    }
    for (const std::string& place : foldersInVariable("LIB")) {
      addOnce(search.folders, place);
      for (const std::string& name : search.names)
        search.candidates.push_back(joinPath(place, name));
    }
    return search;
  }

 private:
  static std::string withExtension(std::string_view name, std::string_view extension) {
    return strf("{}{}", name.substr(0, name.size() - extensionOf(name).size()), extension);
  }
};

}  // namespace

const HostDriver& msvcDriver() {
  static const MsvcDriver kDriver;
  return kDriver;
}

}  // namespace kflags
