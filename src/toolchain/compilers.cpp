// Where compilers are, and which environment variables they read.
#include "compiler_answers.h"
#include "kflags/support/files.h"
#include "kflags/toolchain/foreign_command.h"
#include "nvcc/nvcc_quoting.h"

namespace kflags {
namespace {

std::string variable(const std::string& name) { return environmentVariable(name).value_or(""); }

void addVariables(Strings& out, std::string_view names) {
  for (const std::string_view name : split(names, ' ')) {
    const std::string value = variable(std::string(name));
    if (!value.empty()) out.push_back(strf("{}={}", name, value));
  }
}

bool isMsvc(std::string_view compiler) {
  const std::string name = lowered(fileName(compiler));
  return name == "cl" || name == "cl.exe" || name.starts_with("clang-cl");
}

struct NamedCompiler {
  std::string name;
  std::string source;  // The option or variable that names it.
  bool isDefault = false;
  Location where = {};
  Strings arguments = {};
  std::string launcher = {};
};

// A path may have spaces, so the text is split only if it is no program as it stands. A relative
// path starts at `folder`.
NamedCompiler readCompiler(const std::string& text, std::string source,
                           const std::string& folder = {}) {
  const auto placed = [&](const std::string& name) {
    return fileName(name) != name ? joinPath(folder, name) : name;
  };
  NamedCompiler named{placed(text), std::move(source)};
  if (!has(text, " ") || findProgram(named.name)) return named;
  Strings words = splitCommandLine(text, kWindows ? Quoting::kMicrosoft : Quoting::kPosix);
  // A build has the cache of `kflags launch` already.
  if (words.size() > 2 && fileName(words[0]).starts_with("kflags") && words[1] == "launch")
    words.erase(words.begin(), words.begin() + (words[2] == "--" ? 3 : 2));
  while (words.size() > 1 && isCompilerCache(words[0])) {
    if (named.launcher.empty()) named.launcher = placed(words[0]);
    words.erase(words.begin());
  }
  if (words.empty() || (isAbsolute(text) && !findProgram(words[0]))) return named;
  named.name = placed(words[0]);
  named.arguments.assign(words.begin() + 1, words.end());
  return named;
}

// -ccbin takes one program. In "env A=1 g++" or "scorep g++", that is the compiler at the end.
NamedCompiler behindNvcc(NamedCompiler named) {
  Strings& words = named.arguments;
  const auto options =
      std::ranges::find_if(words, [](const std::string& one) { return one.starts_with('-'); });
  if (options != words.begin() && findProgram(options[-1])) {
    named.name = options[-1];
    words.erase(words.begin(), options);
  }
  return named;
}

NamedCompiler statedCompiler(Language language, const Options& options, const Site& site) {
  const Option other = language == Language::kC ? Option::kCc : Option::kCxx;
  const Option option = language == Language::kCuda ? Option::kCudaHost : other;
  if (!options[option].empty()) {
    const OptionItem& item = options[option][0];
    NamedCompiler named = readCompiler(site.text(item), strf("the option {}", specOf(option).key),
                                       site.manifestFolder);
    named.where = item.where;
    return named;
  }
  const Strings variables = language == Language::kCuda
                                ? Strings{"CUDAHOSTCXX", "NVCC_CCBIN"}
                                : Strings{language == Language::kC ? "CC" : "CXX"};
  for (const std::string& name : variables) {
    if (!variable(name).empty()) return readCompiler(variable(name), name);
  }
  if (language == Language::kCxx)
    return {kWindows ? "cl" : (findProgram("g++") ? "g++" : "c++"), "CXX", true};
  NamedCompiler cxx = statedCompiler(Language::kCxx, options, site);
  // cl.exe compiles C too.
  if (language == Language::kCuda || isMsvc(cxx.name)) return cxx;
  return {"cc", "CC", true};
}

NamedCompiler namedCompiler(Language language, const Options& options, const Site& site) {
  const NamedCompiler named = statedCompiler(language, options, site);
  return language == Language::kCuda ? behindNvcc(named) : named;
}

NamedCompiler namedNvcc() { return readCompiler(variable("CUDACXX"), "CUDACXX"); }

// Read by the compiler drivers and by the MPI wrappers around them.
constexpr std::string_view kDriverVariables =
    "GCC_EXEC_PREFIX COMPILER_PATH CCC_OVERRIDE_OPTIONS OMPI_CC OMPI_CXX OMPI_CFLAGS OMPI_CXXFLAGS "
    "OMPI_CPPFLAGS MPICH_CC MPICH_CXX I_MPI_CC I_MPI_CXX";

}  // namespace

std::string requiredProgram(const std::string& program, std::string_view source, Location where) {
  if (std::optional<std::string> path = findProgram(program)) return *path;
  throw Error(where, strf("cannot find the program '{}', which {} names", program, source));
}

std::optional<std::string> findNvcc(const std::string& flag) {
  if (!flag.empty()) return requiredProgram(flag, "--nvcc");
  if (const NamedCompiler named = namedNvcc(); !named.name.empty())
    return requiredProgram(named.name, named.source);
  if (const std::string root = variable("CUDA_PATH"); !root.empty()) {
    if (std::optional<std::string> nvcc = findProgram(joinPath(root, "bin/nvcc"))) return nvcc;
  }
  return findProgram("nvcc");
}

Error missingNvcc() {
  return Error("cannot find nvcc",
               "install the CUDA toolkit, or name it with --nvcc, CUDACXX or CUDA_PATH");
}

std::string findTool(const std::string& variableName, const std::string& name) {
  if (const std::string named = variable(variableName); !named.empty()) {
    return requiredProgram(named, variableName);
  }
  if (std::optional<std::string> path = findProgram(name)) return *path;
  throw Error("cannot find " + name,
              name == "cl" ? "run kflags in a Developer Command Prompt of Visual Studio"
                           : "install it, or name another with " + variableName);
}

std::string findHostCompiler(Language language, const Options& options, const Site& site) {
  const NamedCompiler named = namedCompiler(language, options, site);
  return named.isDefault ? findTool(named.source, named.name)
                         : requiredProgram(named.name, named.source, named.where);
}

const HostDriver& hostDriver(Language language, const Options& options, const Site& site) {
  bool msvc = kWindows;
  // A variable that is not set is an error only once the compiler is needed.
  Problems().attempt([&] { msvc = isMsvc(namedCompiler(language, options, site).name); });
  return msvc ? msvcDriver() : gccDriver();
}

Strings compilerCommand(Language language, const Options& options, const Site& site,
                        const std::optional<std::string>& nvcc) {
  Strings command = {findHostCompiler(language, options, site)};
  const Strings arguments = namedCompiler(language, options, site).arguments;
  if (language != Language::kCuda) {
    extend(command, arguments);
    return command;
  }
  if (!nvcc) throw missingNvcc();
  command = {*nvcc, "-ccbin", nvccPath(command[0])};
  if (const NamedCompiler named = namedNvcc();
      !named.arguments.empty() && findProgram(named.name) == nvcc)
    extend(command, named.arguments);
  for (const std::string& argument : arguments)
    command.push_back(nvccCarrying("-Xcompiler", argument));
  return command;
}

std::string namedLauncher(Language language, const Options& options, const Site& site) {
  const NamedCompiler named =
      language == Language::kCuda ? namedNvcc() : namedCompiler(language, options, site);
  return named.launcher.empty() ? "" : requiredProgram(named.launcher, named.source, named.where);
}

Strings foldersInVariable(const std::string& name) {
  Strings folders;
  const std::string list = variable(name);
  // clang-cl and lld-link keep the semicolons on Linux.
  for (const std::string_view folder : split(list, has(list, ";") ? ';' : kPathListSeparator)) {
    if (!folder.empty()) folders.push_back(slashedPath(folder));
  }
  return folders;
}

Strings compileEnvironment(Language language) {
  Strings found;
  addVariables(found, kDriverVariables);
  addVariables(found, "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH SOURCE_DATE_EPOCH");
  addVariables(found, "CL _CL_ INCLUDE EXTERNAL_INCLUDE VSLANG");
  if (language == Language::kCuda) {
    addVariables(found,
                 "NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS NVCC_CCBIN INCLUDES SYSTEM_INCLUDES "
                 "PTXAS_FLAGS CUDAFE_FLAGS NVVM_FLAGS OCG_FLAGS NVLINK_FLAGS NVRTC_APPEND_FLAGS");
  }
  return found;
}

Strings linkEnvironment() {
  Strings found;
  addVariables(found, kDriverVariables);
  addVariables(found, "LIBRARY_PATH LD_RUN_PATH LDEMULATION LIBRARIES OMPI_LDFLAGS OMPI_LIBS");
  addVariables(found, "LINK _LINK_ LIB");
  return found;
}

std::vector<std::pair<std::string, std::vector<Argument>>> environmentArguments(
    Tool tool, const ParseContext& context) {
  std::vector<std::pair<std::string, std::vector<Argument>>> found;
  const auto add = [&](Tool reader, std::string_view names) {
    const Quoting quoting =
        kWindows || reader == Tool::kMsvc ? Quoting::kMicrosoft : Quoting::kPosix;
    for (const std::string_view name : split(names, ' ')) {
      const Strings words = splitCommandLine(variable(std::string(name)), quoting);
      if (!words.empty()) found.emplace_back(name, parseCommand(reader, words, context).arguments);
    }
  };
  if (tool == Tool::kNvcc) {
    add(tool, "NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS INCLUDES SYSTEM_INCLUDES");
    add(Tool::kDeviceTool, "PTXAS_FLAGS CUDAFE_FLAGS NVVM_FLAGS OCG_FLAGS");
  }
  if (tool == Tool::kMsvc || context.host == Tool::kMsvc) add(Tool::kMsvc, "CL _CL_");
  return found;
}

// nvcc splits paths at commas and hands them to a shell, and GCC's -Wl splits them too. nvcc.exe
// leaves this one unquoted, and then fails without a word.
std::string scratchParent() {
  std::string parent = temporaryFolder();
  const auto isPlain = [](char c) {
    return kWindows ? !has(" ,;=&^%", {&c, 1}) : isWordChar(c) || has("/.-", {&c, 1});
  };
  if (std::all_of(parent.begin(), parent.end(), isPlain)) return parent;
  return kWindows ? slashedPath(environmentVariable("ProgramData").value_or(parent)) : "/tmp";
}

Strings temporariesIn(const std::string& folder) {
  if (!kWindows) return {"TMPDIR=" + folder};
  const std::string native = replaceAll(folder, "/", "\\");
  return {"TMP=" + native, "TEMP=" + native};
}

}  // namespace kflags
