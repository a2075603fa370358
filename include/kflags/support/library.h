// Shared libraries, loaded at run time.
#pragma once

#include <optional>

#include "kflags/support/text.h"

namespace kflags {

// A library stays loaded until the process ends, since GPU drivers do not survive being unloaded.
class Library {
 public:
  // The first of the candidates that loads.
  static std::optional<Library> open(const Strings& candidates);

  [[nodiscard]] std::string path() const;

  // Calls a C function whose parameters have exactly the types of `args`. Throws an Error if the
  // library has no such function.
  template <typename Result = int, typename... Args>
  Result call(const char* name, Args... args) const {
    return reinterpret_cast<Result (*)(Args...)>(find(name))(args...);
  }

  // The address of a function. Throws like call().
  void* find(const char* name) const;

 private:
  explicit Library(void* handle) : handle_(handle) {}

  void* handle_;
};

}  // namespace kflags
