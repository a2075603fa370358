// Owns a Win32 handle, and converts between UTF-8 and the UTF-16 of Win32's calls.
#pragma once

#define NOMINMAX 1
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "failure.h"

namespace kflags {

class Handle {
 public:
  explicit Handle(HANDLE value) : value_(value == INVALID_HANDLE_VALUE ? nullptr : value) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { close(); }

  [[nodiscard]] HANDLE get() const { return value_; }
  [[nodiscard]] bool isOpen() const { return value_ != nullptr; }

  // Leaves the last error as it is, for the message about an earlier call.
  void close() {
    const DWORD cause = GetLastError();
    if (isOpen()) CloseHandle(value_);
    value_ = nullptr;
    SetLastError(cause);
  }

 private:
  HANDLE value_;
};

inline std::wstring wide(std::string_view bytes, UINT page = CP_UTF8) {
  std::wstring out(bytes.size(), L'\0');
  out.resize(MultiByteToWideChar(page, 0, bytes.data(), static_cast<int>(bytes.size()), out.data(),
                                 static_cast<int>(out.size())));
  return out;
}

// A letter that the code page lacks must not become a similar one, and so name another file.
inline std::string narrow(std::wstring_view utf16, UINT page = CP_UTF8) {
  std::string out(3 * utf16.size(), '\0');
  out.resize(WideCharToMultiByte(page, page == CP_UTF8 ? 0 : WC_NO_BEST_FIT_CHARS, utf16.data(),
                                 static_cast<int>(utf16.size()), out.data(),
                                 static_cast<int>(out.size()), nullptr, nullptr));
  return out;
}

// The longest path, command line or variable, in UTF-16 units.
inline constexpr DWORD kLongestText = 32768;

// For the functions that fill a buffer and return the length.
template <typename Fill>
std::string textFrom(const Fill& fill) {
  std::wstring buffer(kLongestText, L'\0');
  buffer.resize(fill(buffer.data(), kLongestText));
  return narrow(buffer);
}

inline bool writeAll(HANDLE handle, std::string_view bytes) {
  for (DWORD written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    const auto size = static_cast<DWORD>(std::min<size_t>(bytes.size(), 1 << 24));
    if (WriteFile(handle, bytes.data(), size, &written, nullptr) == 0) return false;
  }
  return true;
}

}  // namespace kflags
