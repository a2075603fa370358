// Guesses what a program links from the headers that its sources include.
#include "importing.h"
#include "kflags/support/files.h"
#include "kflags/toolchain/compilers.h"

namespace kflags {
namespace {

// The library that goes with a header, if `folder` or one like it holds that.
void addLibrary(const std::string& name, const std::string& includeFolder, OptionValues& options) {
  const std::string root(parentOf(includeFolder));
  Strings folders = {root + "/lib", root + "/lib64", root + "/lib/stubs", root + "/lib64/stubs"};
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

OptionValues guessLibraries(const Import& import, const Database& database) {
  OptionValues options;
  Strings folders;
  for (const DatabaseUnit& unit : database.units) {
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
  for (const SourceFile* file : import.reads.files()) {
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
      if (!statusOf(joinPath(folder, header)).isFile()) continue;
      addLibrary(name, folder, options);
      if (name == "mpi")
        addLibrary("mpi_cxx", folder, options);  // Open MPI's header needs it in C++.
    }
  }
  return options;
}

}  // namespace kflags
