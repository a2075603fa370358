// Sources and a manifest for the tests of run-time switches.
#pragma once

#include "harness.h"

namespace kflags {

inline constexpr const char* kRunTimeValue =
    R"("VALUE": {"type": "int", "default": 3, "bind": "runtime"})";

// Defines choose(text), which applies that VALUE and says so if it cannot.
inline constexpr const char* kChooser = R"(#include <kflags_runtime.h>
  extern "C" void choose(const char* text) try {
    kflags::apply(kflags::Settings().set("VALUE", text).resolve());
  } catch (const kflags::Error& error) {
    printf("[%s] ", error.what());
  })";

// A function of this name that returns VALUE, in C or C++.
inline std::string readingValue(const std::string& name) {
  return strf(R"(#ifdef __cplusplus
    extern "C"
    #endif
    #ifdef _WIN32
    __declspec(dllexport)
    #else
    __attribute__((visibility("default")))
    #endif
    int {}(void) {{ return VALUE; }})",
              name);
}

}  // namespace kflags
