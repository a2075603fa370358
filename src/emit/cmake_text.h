// How text gets into the variables that integrations/cmake reads.
#pragma once

#include "kflags/support/text.h"
#include "kflags/toolchain/dialect.h"

namespace kflags {

// Stays text inside a generator expression. Throws an Error at a semicolon.
std::string inertInCmake(const std::string& text);

// As one group, since CMake would drop a word that it has seen before.
std::string cmakeOptionGroup(const Strings& args);

// Appends the line that sets `_kflags_<name>`.
void setCmakeVariable(std::string& out, std::string_view name, std::string_view value);

// Those that CMake may run.
inline constexpr std::array kCmakeBackends = {Backend::kNvcc, Backend::kHost, Backend::kMsvc,
                                              Backend::kClangCuda, Backend::kHip};

// A project may never run the compiler, so a fault waits in an option that compilers refuse.
Strings orFault(const std::function<Strings()>& options);

}  // namespace kflags
