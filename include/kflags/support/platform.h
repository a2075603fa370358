// Constants that differ between Windows and POSIX. System calls are in *_posix.cpp and *_win32.cpp.
#pragma once

#include <string_view>

namespace kflags {

#ifdef _WIN32
inline constexpr bool kWindows = true;
#else
inline constexpr bool kWindows = false;
#endif

inline constexpr char kPathListSeparator = kWindows ? ';' : ':';
inline constexpr const char* kProgramSuffix = kWindows ? ".exe" : "";
inline constexpr const char* kNullDevice = kWindows ? "NUL" : "/dev/null";

}  // namespace kflags
