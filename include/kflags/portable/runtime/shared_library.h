// Shared libraries and their functions by name, so that a program needs no GPU library to build or
// run.
#pragma once

#include "kflags/portable/runtime/resolver.h"
#include "kflags/portable/runtime/stores.h"

#ifdef _WIN32
struct HINSTANCE__;
using kflags_procedure = std::intptr_t(__stdcall*)();
extern "C" {
__declspec(dllimport) HINSTANCE__* __stdcall LoadLibraryA(const char*);
__declspec(dllimport) int __stdcall GetModuleHandleExA(unsigned long, const char*, HINSTANCE__**);
__declspec(dllimport) kflags_procedure __stdcall GetProcAddress(HINSTANCE__*, const char*);
}
#else
// Weak, as an old glibc has them in a library that only programs with CUDA link.
extern "C" void* kflags_dlopen(const char*, int) __asm__("dlopen") __attribute__((weak));
extern "C" void* kflags_dlsym(void*, const char*) __asm__("dlsym") __attribute__((weak));
#endif

namespace kflags::runtime {

// Calls `visit` for the program or shared library that holds the byte. Returns whether there is
// one. On Linux no other can be loaded or unloaded meanwhile.
template <typename Visit>
bool withModuleOf(const void* byte, const Visit& visit) {
  auto search = [&](const kflags_module& one) {
    if (kflags_module_holds(&one, byte) == 0) return 0;
    visit(one);
    return 1;
  };
  const auto forward = [](kflags_module* one, kflags_address /*size*/, void* to) {
    return (*static_cast<decltype(search)*>(to))(*one);
  };
  return kflags_each_module(forward, &search) != 0;
}

enum class Load { kIfLoaded, kAlways };

#ifdef _WIN32
inline void* openLibrary(const char* name, Load load) {
  HINSTANCE__* library = nullptr;
  if (load == Load::kAlways) return LoadLibraryA(name);
  return GetModuleHandleExA(0, name, &library) != 0 ? library : nullptr;
}

inline auto addressIn(void* library, const char* name) {
  return GetProcAddress(static_cast<HINSTANCE__*>(library), name);
}

inline void keepLoaded(const void* ownByte) {
  constexpr unsigned long kPinByAddress = 5;
  HINSTANCE__* library = nullptr;
  GetModuleHandleExA(kPinByAddress, static_cast<const char*>(ownByte), &library);
}
#else
inline constexpr int kLazy = 1;
inline constexpr int kNoLoad = 4;
inline constexpr int kNoDelete = 0x1000;

inline void* openLibrary(const char* name, Load load) {
  if (kflags_dlopen == nullptr && load == Load::kIfLoaded) return nullptr;
  if (kflags_dlopen == nullptr) throw Error(joined("cannot load ", name, "; link with -ldl"));
  return kflags_dlopen(name, load == Load::kAlways ? kLazy : kLazy | kNoLoad);
}

inline void* addressIn(void* library, const char* name) {
  return kflags_dlsym != nullptr ? kflags_dlsym(library, name) : nullptr;
}

// After this, dlclose does not unload the library that holds the byte.
inline void keepLoaded(const void* ownByte) {
  const char* path = "";
  withModuleOf(ownByte, [&](const kflags_module& one) { path = one.kflags_path; });
  if (*path != 0 && kflags_dlopen != nullptr) kflags_dlopen(path, kLazy | kNoLoad | kNoDelete);
}
#endif

template <typename... Arguments>
using StatusFunction = int (*)(Arguments...);

// Null if the library has no such function.
template <typename... Arguments>
StatusFunction<Arguments...> functionIn(void* library, const char* name) {
  const auto found = addressIn(library, name);
  StatusFunction<Arguments...> function = nullptr;
  std::memcpy(&function, &found, sizeof function);
  return function;
}

}  // namespace kflags::runtime
