// The environment variables that compilers and linkers read, and where they keep temporary files.
#include "compiler_answers.h"
#include "kflags/support/files.h"
#include "kflags/toolchain/compilers.h"

namespace kflags {
namespace {

std::string variable(const std::string& name) { return environmentVariable(name).value_or(""); }

void addVariables(Strings& out, std::string_view names) {
  for (const std::string_view name : split(names, ' ')) {
    const std::string value = variable(std::string(name));
    if (!value.empty()) out.push_back(strf("{}={}", name, value));
  }
}

// Read by the compiler drivers and by the MPI wrappers around them.
constexpr std::string_view kDriverVariables =
    "GCC_EXEC_PREFIX COMPILER_PATH CCC_OVERRIDE_OPTIONS OMPI_CC OMPI_CXX OMPI_CFLAGS OMPI_CXXFLAGS "
    "OMPI_CPPFLAGS MPICH_CC MPICH_CXX I_MPI_CC I_MPI_CXX CLANG_NO_DEFAULT_CONFIG";

}  // namespace

Strings foldersInVariable(const std::string& name) {
  Strings folders;
  const std::string list = variable(name);
  // clang-cl and lld-link keep the semicolons on Linux.
  for (const std::string_view folder : split(list, has(list, ";") ? ';' : kPathListSeparator)) {
    if (!folder.empty()) folders.push_back(slashedPath(folder));
  }
  return folders;
}

Strings pathsTriedFor(const std::string& program) {
  if (fileName(program) != program) return {program};
  Strings paths;
  for (const std::string& folder : foldersInVariable("PATH")) {
    paths.push_back(joinPath(folder, program));
    if (findProgram(paths.back())) break;
  }
  return paths;
}

Strings includeFoldersInVariable(const std::string& name) {
  Strings folders;
  const std::string list = variable(name);
  if (list.empty()) return folders;
  for (const std::string_view folder : split(list, kPathListSeparator))
    folders.emplace_back(folder.empty() ? "." : folder);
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
    addVariables(found,
                 "HIPCC_COMPILE_FLAGS_APPEND HIPCC_LINK_FLAGS_APPEND HIPRTC_COMPILE_OPTIONS_APPEND "
                 "HIP_PATH ROCM_PATH HIP_CLANG_PATH DEVICE_LIB_PATH HIP_DEVICE_LIB_PATH HIPCXX");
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
