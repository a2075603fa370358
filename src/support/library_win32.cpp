#include "handle_win32.h"
#include "kflags/support/diagnostics.h"
#include "kflags/support/files.h"
#include "kflags/support/library.h"

namespace kflags {

std::optional<Library> Library::open(const Strings& candidates) {
  for (const std::string& name : candidates) {
    // A library that is named by its path finds those that it needs beside itself.
    const DWORD flags = isAbsolute(name) ? LOAD_WITH_ALTERED_SEARCH_PATH : 0;
    if (HMODULE handle = LoadLibraryExW(wide(replaceAll(name, "/", "\\")).c_str(), nullptr, flags))
      return Library(handle);
  }
  return std::nullopt;
}

std::string Library::path() const {
  return realPath(textFrom([&](wchar_t* buffer, DWORD size) {
    return GetModuleFileNameW(static_cast<HMODULE>(handle_), buffer, size);
  }));
}

void* Library::find(const char* name) const {
  const FARPROC symbol = GetProcAddress(static_cast<HMODULE>(handle_), name);
  if (symbol == nullptr) throw Error(strf("a library lacks the function {}", name));
  return reinterpret_cast<void*>(symbol);
}

}  // namespace kflags
