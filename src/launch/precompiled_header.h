// The precompiled header that a launched compile makes or takes.
//
// When the launcher makes one, it records the options and the inputs under the hash of the file.
// While those inputs hold, the file is *current* for a command with the same options: it means what
// its headers mean. Such a unit is cached as if it read the headers, so all tiers serve it, however
// often the file is made again. Any other precompiled header counts by its bytes, and the unit is
// preprocessed each time to show what the header's macros do.
#pragma once

#include "kflags/cache/cache.h"
#include "launched_switches.h"

namespace kflags {

class PrecompiledHeader {
 public:
  PrecompiledHeader(const Invocation& invocation, Cache& cache)
      : invocation_(invocation), cache_(cache) {}

  // Looks for the file that the compiler would take. Until then, the other functions know of none.
  void find(const CompileCommand& command, const LaunchedSwitches& switches);

  [[nodiscard]] bool isTaken() const { return !path_.empty(); }
  [[nodiscard]] Strings files() const { return isTaken() ? Strings{path_} : Strings(); }
  // The headers that the precompiled header was made from; empty unless it is current.
  [[nodiscard]] const Strings& headers() const { return record_.files; }

  // For a current file that the command forces: the options that force its headers instead, and the
  // arguments that they replace.
  [[nodiscard]] const Strings& forcingWords() const { return forcingWords_; }
  [[nodiscard]] bool replaces(const Argument& argument) const;

  // The compiler and its options, as for Invocation::given.
  [[nodiscard]] Strings commandFor(Goal goal) const;

  // Whether the argument is clang's -include-pch or -emit-pch, whose file this class tracks.
  [[nodiscard]] bool accountsFor(const Argument& argument) const;
  [[nodiscard]] bool takesNone() const { return takesNone_; }  // Whatever files there are.
  [[nodiscard]] Precompiled reuseRuleFor(const FileStatus& file) const;
  void restrictReuse(ReuseLimits& limits) const;
  void describe(Description& description) const;

  // Hash of the times of the listed files, if the command's output holds those; else zero.
  [[nodiscard]] Digest timesInOutput(const std::string& listing) const;

  // After a good compile or a reuse.
  [[nodiscard]] std::vector<Diagnostic> brokenRules() const;  // Those of the config headers.
  void remember(const CompileResult& result, const CompileSetup& setup) const;

 private:
  struct Record {
    Digest sharedOptions;  // A user must have the same.
    Strings ownOptions;    // Whatever else decided the file, and so decides its users.
    Strings forced;
    std::string source;
    Strings files;
    Inputs inputs;
    Placeholders placeholders;  // For the inputs.
    Digest times;               // Zero unless the compiler compares the files' times.

    bool isLikeInclude = false;  // It leaves the macros as an #include of its source would.

    static auto fields(auto& self) {
      return std::tie(self.sharedOptions, self.ownOptions, self.forced, self.source, self.files,
                      self.inputs, self.placeholders, self.times, self.isLikeInclude);
    }
  };

  [[nodiscard]] bool makesOne() const { return invocation_.sourceKind == SourceKind::kHeader; }
  [[nodiscard]] LocalKey<Record> keyOf(const Digest& content) const;
  [[nodiscard]] Digest sharedOptions(const CompileCommand& command) const;
  [[nodiscard]] Digest timesOf(const Strings& paths) const;
  void findForClang();
  std::string findForGcc(const CompileCommand& command);
  [[nodiscard]] bool isCurrent(const Record& record, const CompileCommand& command) const;
  void forceHeaders();

  const Invocation& invocation_;
  Cache& cache_;
  bool isGcc_ = false;
  bool isClang_ = false;
  bool takesNone_ = false;
  std::string path_;
  bool standsForFirstForced_ = false;
  bool isNamed_ = false;  // By -include-pch.
  Record record_;         // Empty unless the file is current.
  Strings forcingWords_;
};

}  // namespace kflags
