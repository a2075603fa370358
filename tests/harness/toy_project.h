// Drives the cache with a fake runner, which stands in for GCC on a toy language: a line is
// `#include "file"`, `#if SWITCH`, `#endif`, `#error` or words. The object is the preprocessed
// text.
#pragma once

#include "harness.h"
#include "kflags/cache/cache.h"

namespace kflags {

class ToyProject : public Sandbox {
 public:
  explicit ToyProject(const Files& files);
  explicit ToyProject(std::initializer_list<Files::value_type> files) : ToyProject(Files(files)) {}

  // One build of a.cpp, as a new process would do it. Returns what the runner was asked for, such
  // as "preprocess compile".
  std::string build();

  [[nodiscard]] std::string object() const { return read(output); }

  std::map<std::string, std::string> values = {{"A", "1"}, {"B", "1"}};
  Strings options = {"-Iinc"};
  Strings wrapperWords;  // If not empty, the compiler is a wrapper that adds these.
  std::string output = "out/a.o";
  std::function<void()> duringCompile = [] {};
  bool listsHeaders = true;

  CompileResult result;  // Of the last build, and its last command.
  Strings command;

 private:
  ProcessResult compile(const Command& asked);
  bool expand(const std::string& file, const std::string& header, std::string& text, Strings& read);

  std::string calls_;
  std::map<std::string, CompileTrace> traces_;
};

}  // namespace kflags
