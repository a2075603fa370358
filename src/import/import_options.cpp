// An argument that a key owns becomes that option. The rest stay raw.
#include <set>

#include "importing.h"
#include "kflags/support/files.h"
#include "kflags/toolchain/compilers.h"

namespace kflags {
namespace {

// One element where that can be, so that no rule parts an option from its value.
Strings rawWords(const Argument& argument) {
  const bool joins = argument.words.size() == 2 && argument.facts->arity == Arity::kNext &&
                     (argument.tool == Tool::kNvcc || argument.name.starts_with("--"));
  return joins ? Strings{join(argument.words, "=")} : argument.words;
}

void addOther(const DatabaseUnit& unit, const Argument& argument, OptionValues& options) {
  const bool isOwn = argument.tool == factsOf(unit.backend).tool;
  if (isOwn && addOwnedValue(argument, options)) {
    Strings& host = options[Option::kCudaHost];
    if (!host.empty() && statusOf(host[0]).isFolder()) host = {joinPath(host[0], "g++")};
  } else if (isOwn && isCudaCompiler(unit.backend)) {
    extend(options[Option::kNvcc], rawWords(argument));
  } else if (isCudaCompiler(unit.backend)
                 ? !unit.isOnWindows
                 : unit.backend == Backend::kHost && unit.language != Language::kCuda) {
    extend(options[Option::kHost], rawWords(argument));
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
  if (!isCuda && unit.backend == Backend::kHost &&
      !contains(split("c++ g++ cc gcc", ' '), fileName(unit.compiler))) {
    options[unit.language == Language::kC ? Option::kCc : Option::kCxx] = {unit.compiler};
  }

  for (const Argument& argument : unit.others) addOther(unit, argument, options);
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
    for (const Argument& argument : unit.others) {
      if (contains(
              split("-fopenmp -pthread --coverage -fsanitize=address -fsanitize=undefined", ' '),
              argument.shown()))
        addOnce(options[Option::kLink], argument.shown());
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
    if (isAbsolute(import.pathFor(file->path))) continue;
    for (const SourceFile::Directive& directive : file->directives) {
      if (!directive.header.empty()) headers.insert(directive.header);
    }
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
