// Where compilers are, and which environment variables they read.
#include "kflags/support/files.h"
#include "kflags/toolchain/compilers.h"

namespace kflags {
namespace {

std::string variable(const std::string& name) { return environmentVariable(name).value_or(""); }

std::string required(const std::string& program, std::string_view source, Location where = {}) {
  if (std::optional<std::string> path = findProgram(program)) return *path;
  throw Error(where, strf("cannot find the program '{}', which {} names", program, source),
              has(program, " ") ? "name one program, without arguments" : "");
}

void addVariables(Strings& out, std::string_view names) {
  for (const std::string_view name : split(names, ' ')) {
    const std::string value = variable(std::string(name));
    if (!value.empty()) out.push_back(strf("{}={}", name, value));
  }
}

// Read by the compiler drivers and by the MPI wrappers around them.
constexpr std::string_view kDriverVariables =
    "GCC_EXEC_PREFIX COMPILER_PATH CCC_OVERRIDE_OPTIONS OMPI_CC OMPI_CXX OMPI_CFLAGS OMPI_CXXFLAGS "
    "OMPI_CPPFLAGS MPICH_CC MPICH_CXX I_MPI_CC I_MPI_CXX";

}  // namespace

std::optional<std::string> findNvcc(const std::string& flag) {
  if (!flag.empty()) return required(flag, "--nvcc");
  if (const std::string named = variable("CUDACXX"); !named.empty())
    return required(named, "CUDACXX");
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
    return required(named, variableName);
  }
  if (std::optional<std::string> path = findProgram(name)) return *path;
  throw Error("cannot find " + name, "install it, or name another with " + variableName);
}

std::string findHostCompiler(Language language, const Options& options, const Site& site) {
  const Option other = language == Language::kC ? Option::kCc : Option::kCxx;
  const Option option = language == Language::kCuda ? Option::kCudaHost : other;
  if (!options[option].empty()) {
    const OptionItem& item = options[option][0];
    const std::string name = site.text(item);
    return required(has(name, "/") ? joinPath(site.manifestFolder, name) : name,
                    strf("the option {}", specOf(option).key), item.where);
  }
  if (language == Language::kC) return findTool("CC", "cc");
  if (language == Language::kCxx) return findTool("CXX", findProgram("g++") ? "g++" : "c++");
  for (const char* name : {"CUDAHOSTCXX", "NVCC_CCBIN"}) {
    if (!variable(name).empty()) return required(variable(name), name);
  }
  return findHostCompiler(Language::kCxx, options, site);
}

Strings compileEnvironment(Language language) {
  Strings found;
  addVariables(found, kDriverVariables);
  addVariables(found, "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH SOURCE_DATE_EPOCH");
  if (language == Language::kCuda) {
    addVariables(found,
                 "NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS NVCC_CCBIN INCLUDES SYSTEM_INCLUDES "
                 "PTXAS_FLAGS CUDAFE_FLAGS NVVM_FLAGS OCG_FLAGS NVLINK_FLAGS");
  }
  return found;
}

Strings linkEnvironment() {
  Strings found;
  addVariables(found, kDriverVariables);
  addVariables(found, "LIBRARY_PATH LD_RUN_PATH LDEMULATION LIBRARIES OMPI_LDFLAGS OMPI_LIBS");
  return found;
}

std::vector<std::pair<std::string, Strings>> nvccEnvironmentArguments() {
  std::vector<std::pair<std::string, Strings>> found;
  for (const char* name :
       {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "INCLUDES", "SYSTEM_INCLUDES"}) {
    found.emplace_back(name, shellSplit(variable(name)));
  }
  return found;
}

Strings sourceArguments(Language language, const std::string& source) {
  if (language == Language::kCuda) return {"-x", "cu", nvccPath(source)};
  const bool looksLikeOption = source.starts_with('-') || source.starts_with('@');
  return {"-x", language == Language::kC ? "c" : "c++", looksLikeOption ? "./" + source : source};
}

std::string productArgument(Product product) {
  constexpr std::array kArguments = {"-c", "-ptx", "-cubin", "-fatbin", "-optix-ir"};
  return kArguments[static_cast<size_t>(product)];
}

std::string_view productExtension(Product product) {
  constexpr std::array kExtensions = {".o", ".ptx", ".cubin", ".fatbin", ".optixir"};
  return kExtensions[static_cast<size_t>(product)];
}

}  // namespace kflags
