// Loads shared libraries with dlopen.
#include <dlfcn.h>
#include <link.h>

#include "kflags/support/diagnostics.h"
#include "kflags/support/library.h"

namespace kflags {

std::optional<Library> Library::open(const Strings& candidates) {
  for (const std::string& name : candidates) {
    if (void* handle = dlopen(name.c_str(), RTLD_NOW)) return Library(handle);
  }
  return std::nullopt;
}

std::string Library::path() const {
  link_map* map = nullptr;
  return dlinfo(handle_, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
}

void* Library::find(const char* name) const {
  void* symbol = dlsym(handle_, name);
  if (symbol == nullptr) throw Error(strf("a library lacks the function {}", name));
  return symbol;
}

}  // namespace kflags
