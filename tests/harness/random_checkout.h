// A folder that holds one state of a random project, and compiles it through kflags and plainly.
#pragma once

#include "compile_outcome.h"
#include "random_headers.h"

namespace kflags {

// How a random project is compiled.
struct RandomBuild {
  enum class Way {
    kMacros,  // `kflags launch`, with a -D for each switch.
    kHeader,  // `kflags launch`, with a config header.
    kBuild,   // `kflags build`.
  };

  Way way;
  std::string compiler;
  std::string source;  // The name that the project's a.cpp gets.
  Strings options;
};

class RandomCheckout {
 public:
  struct Comparison {
    std::string tier;  // As in CompileOutcome. A build says "reused" for a hit of any tier.
    bool compiles = false;
    std::string command;
    std::string difference;  // Empty if kflags did what the compiler does.
  };

  // The checkout is the folder `name` of the sandbox. All checkouts share the sandbox's cache and
  // its installed headers.
  RandomCheckout(const Sandbox& box, const std::string& name, RandomBuild build);
  RandomCheckout(const RandomCheckout&) = delete;
  RandomCheckout& operator=(const RandomCheckout&) = delete;
  ~RandomCheckout() { removeAll(folder_); }

  // Brings the files to the project's state, and compiles them.
  Comparison compare(const RandomHeaders& project);

  // The name and text of each file, for the report of a failure.
  [[nodiscard]] std::string listing() const;

 private:
  void writeFiles(const RandomHeaders& project);
  [[nodiscard]] std::string manifestMembers() const;
  [[nodiscard]] Command command(Strings args) const;
  Comparison compareLaunch(const RandomHeaders& project);
  Comparison compareBuild();

  const Sandbox& box_;
  std::string folder_;
  RandomBuild build_;
  Files files_;            // By their absolute paths.
  std::string generated_;  // The manifest that the config header was last generated from.
  std::string object_;     // Where `kflags build` keeps the object.
  size_t builds_ = 0;
};

}  // namespace kflags
