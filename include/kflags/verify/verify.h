// Asks each real compiler what it makes of every switch. No GPU is needed.
#pragma once

#include "kflags/project/scope.h"

namespace kflags {

inline constexpr std::array<std::string_view, 5> kVerifiedBackends = {
    "host", "nvcc-host", "nvcc-device", "nvrtc", "opencl"};

struct Verification {
  enum class Status { kOk, kMismatch, kUnavailable };

  struct Reading {
    enum class State { kNotSent, kNotRead, kOk, kWrong };

    State state = State::kNotSent;
    std::string seen = {};  // If it is wrong.
  };

  struct Result {
    Status status = Status::kOk;
    std::string compiler;
    std::string detail;             // Why it is unavailable, or what it said when it failed.
    std::vector<Reading> readings;  // For each switch.
  };

  const Variant& variant;
  std::array<Result, kVerifiedBackends.size()> backends = {};
  std::vector<Diagnostic> warnings = {};

  [[nodiscard]] std::string text(Color color) const;
  [[nodiscard]] std::string json() const;
};

struct VerifyRequest {
  ScopeRequest scope;
  std::string nvcc;
  unsigned openclSeconds = 120;  // A driver that takes longer is an Error.
};

Verification verify(const Project& project, const Variant& variant, const VerifyRequest& request);

}  // namespace kflags
