// What a compiler, with one set of options, knows before it reads a source.
#pragma once

#include "walk/branch_walk.h"

namespace kflags {

// A compile of the manifest, which may be one by OpenCL.
struct CompilerQuery {
  CompileProfile profile;
  bool isOpencl = false;

  // Equal for queries with equal answers.
  [[nodiscard]] std::string key(const Project& project, const Toolchain& toolchain) const;
};

struct CompilerStart {
  WalkStart::Knowledge knowledge = WalkStart::Knowledge::kNone;
  Strings passes = {""};  // Each is as Toolchain::startingMacros gives it.
  std::vector<SearchFolder> folders = {};
  Strings forcedHeaders = {};
  std::optional<Blocker> failure = {};  // Why the compiler cannot run so.
};

inline Blocker toolBlocker(Blocker::Kind kind, const Diagnostic& failure) {
  return {.kind = kind, .subject = failure.message, .failure = failure};
}

// Safe on any thread.
CompilerStart askForStart(CompilerQuery query, const Project& project, Toolchain& toolchain);

}  // namespace kflags
