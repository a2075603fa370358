// Asks each real compiler what it makes of every switch. No GPU is needed.
#pragma once

#include "kflags/project/scope.h"

namespace kflags {

// The columns of a back end: one for each kind of pass, such as "nvcc-host" and "nvcc-device".
Strings verifiedNames(Backend backend);

struct Verification {
  enum class Status { kOk, kMismatch, kUnavailable };

  struct Reading {
    enum class State { kNotSent, kNotRead, kOk, kWrong };

    State state = State::kNotSent;
    std::string seen = {};  // If it is wrong.
  };

  struct Result {
    std::string name;
    std::vector<Reading> readings;  // For each switch.
    Status status = Status::kOk;
    std::string compiler = {};
    std::string detail = {};  // Why it is unavailable, or what it said when it failed.
  };

  const Variant& variant;
  std::vector<Result> backends = {};
  std::vector<Diagnostic> warnings = {};

  [[nodiscard]] std::string text(Color color) const;
  [[nodiscard]] std::string json() const;
};

struct VerifyRequest {
  ScopeRequest scope;
  std::string nvcc;
  std::vector<Backend> required = {};  // Beyond those that the options are for.
  unsigned openclSeconds = 120;        // A driver that takes longer is an Error.
};

Verification verify(const Project& project, const Variant& variant, const VerifyRequest& request);

}  // namespace kflags
