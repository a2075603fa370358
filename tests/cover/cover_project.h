// What the tests of `kflags cover` share.
#pragma once

#include "harness.h"

namespace kflags {

// "a.cpp:3 a.cpp:7", for a list of the JSON.
inline std::string placesIn(const Json& list) {
  Strings places;
  for (const Json& item : list.items) places.push_back(item["file"].text + ":" + item["line"].text);
  return join(places, " ");
}

// "5/4/3": the branches in all, those that are reachable, and those that are covered.
inline std::string branchCountsIn(const Json& results) {
  const Json& counts = results["branches"];
  return strf("{}/{}/{}", counts["total"].text, counts["reachable"].text, counts["covered"].text);
}

inline std::string argsOf(const Json& owner) { return join(owner["args"].strings(), " "); }

// Runs `kflags cover --json`, and requires that exit code.
inline Json coverResults(const Sandbox& box, const std::string& words = "", int exitCode = 0) {
  const Run run = box.kflags("cover --json " + words);
  INFO(run.output << run.errors);
  REQUIRE(run.exitCode == exitCode);
  return run.json();
}

}  // namespace kflags
