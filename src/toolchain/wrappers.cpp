#include "wrappers.h"

#include "compiler_answers.h"
#include "kflags/support/files.h"
#include "kflags/support/record.h"
#include "shell_script.h"

namespace kflags {
namespace {

// Whether a script does nothing but start `program`, as Debian's nvcc does.
bool onlyStarts(std::string_view script, const std::string& program) {
  std::vector<std::string_view> lines = split(script, '\n');
  std::erase(lines, "");
  return lines.size() == 2 && lines[0] == "#!/bin/sh" &&
         lines[1] == strf("exec {} \"$@\"", shellQuote(program));
}

bool isAnySet(std::initializer_list<const char*> variables) {
  return std::ranges::any_of(
      variables, [](const char* name) { return !environmentVariable(name).value_or("").empty(); });
}

bool isCcacheLink(const std::string& program) { return fileName(realPath(program)) == "ccache"; }

// ccache runs the next program on PATH that has the link's name.
bool isCcacheLinkTo(const std::string& program, const std::string& worker) {
  if (!isCcacheLink(program) || isAnySet({"CCACHE_COMPILER", "CCACHE_PATH", "CCACHE_PREFIX"}))
    return false;
  for (const std::string& folder : foldersInVariable("PATH")) {
    const std::optional<std::string> next = findProgram(joinPath(folder, fileName(program)));
    if (next && !isCcacheLink(*next)) return isItself(*next, worker);
  }
  return false;
}

// Empty if the program is no script, or too long for a wrapper.
std::string scriptOf(const std::string& program) {
  constexpr size_t kLongestScript = 1 << 16;
  const std::string text = tryReadFile(program, kLongestScript).value_or("");
  return text.starts_with("#!") && text.size() < kLongestScript ? text : "";
}

Digest valuesOfVariables(const Strings& names) {
  Strings found;
  for (const std::string& name : names) {
    if (const auto value = environmentVariable(name)) found.push_back(name + "=" + *value);
  }
  return digestOf(found);
}

// bash runs the file of BASH_ENV before each script. On a cluster, its job is to define `module`.
bool onlySetsUpModules() {
  const std::optional<std::string> bash = findProgram("bash");
  if (!bash) return false;
  const ProcessResult listed = runProcess({{*bash, "-c", "env -0"}});
  const auto isHarmless = [](std::string_view setting) {
    const std::string name(setting.substr(0, setting.find('=')));
    return setting.empty() || setting == name + "=" + environmentVariable(name).value_or("") ||
           isOneOf(name, "_ SHLVL PWD OLDPWD MANPATH FPATH BASH_FUNC_ml%% BASH_FUNC_switchml%%") ||
           has(lowered(name), "module") || has(name, "LMOD");
  };
  return listed.ok() && std::ranges::all_of(split(listed.output, '\0'), isHarmless);
}

// The wrapper reads one file, which is named after the link that it was started by.
bool addInputsOfOpenMpi(const std::string& program, WrapperInputs& inputs) {
  Strings names;
  for (const std::string_view name : split("CC CXX CPPFLAGS CFLAGS CXXFLAGS LDFLAGS LIBS", ' '))
    extend(names, {strf("OMPI_{}", name), strf("OMPI_MPI{}", name)});
  for (const std::string_view name :
       split("DESTDIR PREFIX EXEC_PREFIX BINDIR SBINDIR LIBEXECDIR DATAROOTDIR DATADIR SYSCONFDIR "
             "SHAREDSTATEDIR LOCALSTATEDIR LIBDIR INCLUDEDIR INFODIR MANDIR PKGDATADIR PKGLIBDIR "
             "PKGINCLUDEDIR",
             ' '))
    names.push_back(strf("OPAL_{}", name));
  inputs.addVariables(names);

  const std::string info = inputs.addProgram(joinPath(parentOf(realPath(program)), "ompi_info"));
  if (info.empty()) return false;
  const Strings folders = linesAfter(
      runProcess({{info, "--path", "pkgdatadir", "--parsable"}}).output, "path:pkgdatadir:");
  if (folders.size() != 1 || !isAbsolute(folders[0])) return false;
  const std::string data = strf("{}/{}-wrapper-data.txt", folders[0], fileName(program));
  inputs.files.push_back(data);
  // The file says how the variables are named, and may choose among compilers by an argument.
  const std::string text = tryReadFile(data).value_or("");
  const auto isUsual = [&](std::string_view key, std::string_view values) {
    const Strings found = linesAfter(text, key);
    return found.size() == 1 && isOneOf(found[0], values);
  };
  return isUsual("project_short=", "OMPI") && isUsual("compiler_env=", "CC CXX") &&
         isUsual("compiler_flags_env=", "CFLAGS CXXFLAGS");
}

// The script runs a file of its own folder of settings for a profile, or for another compiler.
bool addInputsOfMpich(const std::string& program, WrapperInputs& inputs) {
  if (!inputs.addScript(program,
                        {"$sysconfdir/mpi", "./mpixxx_opts.conf", "$profConf", "unset allargs",
                         "export MPICH_RECURSION_CHECK", "eval wrapper_dl_type_flags="}))
    return false;
  const Strings folders = linesAfter(scriptOf(program), "sysconfdir=");
  if (folders.size() != 1 || !isAbsolute(folders[0]) || has(folders[0], "$")) return false;
  inputs.files.push_back(folders[0]);
  const auto isForCompiler = [](const FolderEntry& entry) {
    return entry.name.starts_with("mpic") && entry.name.ends_with(".conf");
  };
  return !isAnySet({"MPICC_PROFILE", "MPICXX_PROFILE", "profConf"}) &&
         std::ranges::none_of(listFolder(folders[0]), isForCompiler);
}

// A variable may put a further wrapper between it and the compiler.
bool isMpiWrapperOf(const std::string& program, const std::string& worker) {
  if (!isMpiWrapper(program)) return false;
  return std::ranges::all_of(
      std::array{"OMPI_CC", "OMPI_CXX", "MPICH_CC", "MPICH_CXX"}, [&](const char* variable) {
        const std::string name = environmentVariable(variable).value_or("");
        return name.empty() || isItself(findProgram(name).value_or(""), worker);
      });
}

}  // namespace

bool isItself(const std::string& program, const std::string& worker) {
  constexpr size_t kLongestScript = 4096;
  const std::optional<std::string> start = tryReadFile(program, kLongestScript);
  if (worker.empty() || !start) return false;
  if (!start->starts_with("#!")) return realPath(program) == realPath(worker);
  return start->size() < kLongestScript && onlyStarts(*start, realPath(worker));
}

void WrapperInputs::addVariables(const Strings& names) {
  for (const std::string& name : names) addOnce(variables, name);
  values = valuesOfVariables(variables);
}

bool WrapperInputs::hasSameValues() const {
  return variables.empty() || values == valuesOfVariables(variables);
}

void WrapperInputs::add(const WrapperInputs& other) {
  extend(files, other.files);
  addVariables(other.variables);
}

std::string WrapperInputs::addProgram(const std::string& name) {
  extend(files, pathsTriedFor(name));
  return findProgram(name).value_or("");
}

bool WrapperInputs::addScript(const std::string& path, const Strings& understood) {
  const std::string script = scriptOf(path);
  files.push_back(path);
  addVariables(variablesIn(script));
  addVariables({"BASH_ENV"});
  if (const std::string first = environmentVariable("BASH_ENV").value_or(""); !first.empty()) {
    files.push_back(first);
    if (!onlySetsUpModules()) return false;
  }
  return !script.empty() && isSelfContained(script, understood);
}

bool isOpenMpi(const std::string& program) { return fileName(realPath(program)) == "opal_wrapper"; }

bool isMpiWrapper(const std::string& program) {
  return isOpenMpi(program) || has(scriptOf(program), "\nMPICH_VERSION=");
}

MpiWrapper askMpiWrapper(const std::string& program) {
  MpiWrapper wrapper;
  wrapper.inputs.files = {program};
  if (!(isOpenMpi(program) ? addInputsOfOpenMpi : addInputsOfMpich)(program, wrapper.inputs))
    return wrapper;
  const ProcessResult shown = runProcess({{program, "-show"}});
  const Strings words = shellSplit(shown.output);
  const auto namesResponseFile = [](const std::string& word) {
    return word.starts_with('@') || has(word, ",@");
  };
  if (shown.ok() && !words.empty() && std::ranges::none_of(words, namesResponseFile))
    wrapper.compiler = wrapper.inputs.addProgram(words[0]);
  return wrapper;
}

bool goesByOptionsAlone(const std::string& program, const std::string& worker) {
  return isItself(program, worker) || isCcacheLinkTo(program, worker) ||
         isMpiWrapperOf(program, worker);
}

}  // namespace kflags
