// Arguments become options by reading the option table backwards. The rest stay raw.
#include <set>

#include "importing.h"
#include "kflags/support/files.h"
#include "kflags/toolchain/compilers.h"

namespace kflags {
namespace {

std::string_view withoutDashes(std::string_view arg) {
  return arg.substr(std::min(arg.size(), arg.find_first_not_of("-/")));
}

bool readByTable(Backend backend, std::string_view arg, OptionValues& options) {
  arg = withoutDashes(arg);
  for (const OptionSpec& spec : optionTable()) {
    if (spec.spellings[static_cast<size_t>(backend)].empty()) continue;
    for (const std::string_view one : split(spec.spellings[static_cast<size_t>(backend)], ' ')) {
      const std::string_view when = one.substr(0, one.find(':'));
      const std::string_view spelling = withoutDashes(one.substr(when.size() + 1));
      const size_t hole = spelling.find("{}");
      if (hole == std::string_view::npos ? arg != spelling
                                         : !arg.starts_with(spelling.substr(0, hole)))
        continue;
      const std::string value(hole != std::string_view::npos ? arg.substr(hole)
                              : when == "*"                  ? spec.initial
                                                             : when);
      const bool fits =
          spec.shape != OptionSpec::Shape::kBool || value == "true" || value == "false";
      if (!fits || !Problems().attempt([&] { checkedItem(spec, {value, {}}); })) continue;
      options[spec.id] = {value};
      return true;
    }
  }
  return false;
}

// Each `sm_90` and `compute_90` after `code=`.
void readGencode(std::string_view value, Strings& archs) {
  const std::string codes =
      replaceAll(value.substr(std::min(value.size(), value.find("code="))), "code=", "");
  for (const std::string_view piece : split(codes, ',')) {
    std::string code(piece);
    std::erase_if(code, [](char c) { return !isWordChar(c); });
    const std::optional<Arch> arch = Arch::parse(code);
    if (!arch) continue;
    const auto other = std::find(archs.begin(), archs.end(),
                                 arch->number + (arch->machineCode ? "-virtual" : "-real"));
    other != archs.end()
        ? static_cast<void>(*other = arch->number)
        : addOnce(archs, arch->number + (arch->machineCode ? "-real" : "-virtual"));
  }
}

void readNvccArgument(const std::string& arg, OptionValues& options) {
  const std::string_view name = withoutDashes(std::string_view(arg).substr(0, arg.find('=')));
  const std::string value = has(arg, "=") ? arg.substr(arg.find('=') + 1) : "";
  if ((name == "arch" || name == "gpu-architecture") && Arch::parse(value)) {
    options[Option::kArch] = {value.starts_with("sm_") ? value.substr(3) : value};
  } else if (name == "gencode" || name == "generate-code" || name == "code" || name == "gpu-code") {
    readGencode(has(value, "code=") ? value : "code=" + value, options[Option::kArch]);
  } else if (name == "ccbin" || name == "compiler-bindir") {
    options[Option::kCudaHost] = {statusOf(value).isFolder() ? joinPath(value, "g++") : value};
  } else if (name == "dc" || name == "device-c" ||
             (name == "relocatable-device-code" && value == "true")) {
    options[Option::kRdc] = {"true"};
  } else if (!readByTable(Backend::kNvcc, arg, options)) {
    // CMake lets nvcc pass on the host compiler's options.
    const bool forHost =
        arg == "-pthread" || (arg.starts_with("-f") && !arg.starts_with("-forward")) ||
        (arg.starts_with("-m") && arg != "-m64") ||
        (arg.starts_with("-W") &&
         !has("Werror Wreorder Wno-deprecated-gpu-targets Wno-deprecated-declarations", name));
    options[forHost ? Option::kHost : Option::kNvcc].push_back(arg);
  }
}

// The library that goes with a header, if `folder` or one like it holds that.
void addLibrary(const std::string& name, const std::string& includeFolder, OptionValues& options) {
  const std::string root(parentOf(includeFolder));
  Strings folders = {root + "/lib", root + "/lib64"};
  if (includeFolder.starts_with("/usr/include/")) {  // Debian's layout.
    for (const FolderEntry& entry : listFolder("/usr/lib")) {
      if (has(entry.name, "-linux-"))
        folders.push_back(strf("/usr/lib/{}/{}", entry.name, includeFolder.substr(13)));
    }
  }
  for (const std::string& folder : folders) {
    if (!statusOf(strf("{}/lib{}.so", folder, name)).exists() &&
        !statusOf(strf("{}/lib{}.a", folder, name)).exists())
      continue;
    addOnce(options[Option::kLibs], name);
    if (!isToolkitFolder(includeFolder)) addOnce(options[Option::kLibDirs], folder);
    return;
  }
}

}  // namespace

OptionValues importOptions(const Import& import, const DatabaseUnit& unit) {
  OptionValues options;
  options[Option::kOptimize] = {"0"};
  const Option standard = unit.language == Language::kC ? Option::kCStd : Option::kStd;
  if (contains(split(specOf(standard).allowed, ' '), unit.standard))
    options[standard] = {unit.standard};
  const bool isCuda = unit.language == Language::kCuda;
  if (isCuda && !unit.path.ends_with(".cu")) options[Option::kLanguage] = {"cuda"};
  if (!isCuda && !unit.isNvcc && !unit.isMsvc &&
      !contains(split("c++ g++ cc gcc", ' '), fileName(unit.compiler))) {
    options[unit.language == Language::kC ? Option::kCc : Option::kCxx] = {unit.compiler};
  }

  for (const std::string& arg : unit.others) {
    if (unit.isNvcc) {
      readNvccArgument(arg, options);
    } else if (!readByTable(unit.isMsvc ? Backend::kMsvc : Backend::kHost, arg, options) &&
               !unit.isMsvc && !isCuda) {
      options[Option::kHost].push_back(arg);
    }
  }
  for (const std::string& arg : unit.hostOthers) {
    if (!unit.compiler.ends_with(".exe")) options[Option::kHost].push_back(arg);
  }
  for (const std::string& folder : unit.includeFolders) {
    if (!isToolkitFolder(folder)) options[Option::kIncludeDirs].push_back(import.pathFor(folder));
  }
  for (const std::string& folder : unit.systemFolders) {
    if (!isToolkitFolder(folder))
      options[Option::kHost].push_back("-isystem" + import.pathFor(folder));
  }
  for (const std::string& file : unit.forcedIncludes) {
    extend(options[isCuda ? Option::kNvcc : Option::kHost], {"-include", import.pathFor(file)});
  }
  std::erase_if(options, [](const auto& entry) { return entry.second.empty(); });
  return options;
}

OptionValues guessLibraries(const Import& import) {
  OptionValues options;
  Strings folders;
  for (const DatabaseUnit& unit : import.database.units) {
    for (const Strings* list : {&unit.includeFolders, &unit.systemFolders}) {
      for (const std::string& folder : *list) {
        if (isAbsolute(import.pathFor(folder))) addOnce(folders, folder);
      }
    }
    for (const char* flag :
         {"-fopenmp", "-pthread", "--coverage", "-fsanitize=address", "-fsanitize=undefined"}) {
      if (contains(unit.others, flag) || contains(unit.hostOthers, flag))
        addOnce(options[Option::kLink], std::string(flag));
    }
  }
  Problems().attempt([&] {
    const std::optional<std::string> nvcc = findNvcc("");
    if (nvcc)
      extend(
          folders,
          probeToolkit(*nvcc, findHostCompiler(Language::kCuda, Options(), Site())).includeFolders);
  });
  std::set<std::string> headers;
  for (const SourceFile* file : import.files) {
    if (!isAbsolute(import.pathFor(file->path)))
      headers.insert(file->includes.begin(), file->includes.end());
  }
  for (const std::string& header : headers) {
    std::string name = header.substr(0, header.find_first_of("./"));
    for (const std::string_view suffix : {"_v2", "Dn", "Sp"}) {  // cublas_v2.h, cusolverDn.h
      if (name.ends_with(suffix)) name.erase(name.size() - suffix.size());
    }
    for (const std::string& folder : folders) {
      if (statusOf(joinPath(folder, header)).isFile()) addLibrary(name, folder, options);
    }
  }
  return options;
}

}  // namespace kflags
