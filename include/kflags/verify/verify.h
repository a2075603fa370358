// Asks each real compiler what it makes of every switch. No GPU is needed.
#pragma once

#include "kflags/project/scope.h"

namespace kflags {

// The names of a back end's columns in the report: one for each kind of pass, such as "nvcc-host"
// and "nvcc-device".
Strings verifiedNames(Backend backend);

struct Verification {
  enum class Status { kOk, kMismatch, kUnavailable };

  // What one compiler pass saw of one switch.
  struct Reading {
    enum class State { kNotSent, kNotRead, kOk, kWrong };

    State state = State::kNotSent;
    std::string seen = {};  // For kWrong: what the compiler saw instead.
  };

  // One column of the report: a pass of one compiler.
  struct Result {
    std::string name;
    std::vector<Reading> readings;  // For each switch.
    Status status = Status::kOk;
    std::string compiler = {};
    std::string detail = {};  // Why the compiler is unavailable, or its messages if it failed.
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
  std::vector<Backend> required = {};  // Back ends to check even if the options do not use them.
  unsigned openclSeconds = 120;        // A driver that takes longer is an Error.
};

Verification verify(const Project& project, const Variant& variant, const VerifyRequest& request);

}  // namespace kflags
