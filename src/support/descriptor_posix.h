// Owns a POSIX file descriptor, and writes to one in full.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include "failure.h"

namespace kflags {

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  [[nodiscard]] int get() const { return number_; }
  [[nodiscard]] bool isOpen() const { return number_ >= 0; }

  bool close() {
    const bool closed = !isOpen() || ::close(number_) == 0;
    number_ = -1;
    return closed;
  }

 private:
  int number_;
};

inline bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

}  // namespace kflags
