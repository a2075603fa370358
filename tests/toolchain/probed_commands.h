// Asks the real compilers about commands, as a launcher does.
#pragma once

#include <thread>
#include <utility>

#include "harness.h"
#include "kflags/toolchain/toolchain.h"

namespace kflags {

// Keeps every answer, whatever becomes of the compiler's files.
class CountingMemory : public ProbeMemory {
 public:
  std::optional<std::string> recall(const Digest& question) override {
    const auto found = answers_.find(question.hex());
    return found != answers_.end() ? std::optional(found->second) : std::nullopt;
  }

  void keep(const Digest& question, const std::string& answer, const Strings& /*files*/,
            int64_t /*asked*/) override {
    answers_[question.hex()] = answer;
    ++kept;
  }

  int kept = 0;

 private:
  std::map<std::string, std::string> answers_;
};

// `line` is a compiler and its options, which run in the sandbox's folder.
inline CompileCommand probedCommand(const Sandbox& sandbox, const std::string& line,
                                    ProbeMemory& memory, const std::string& source = "a.cpp") {
  Strings words = shellSplit(line);
  const bool isNvcc = words[0] == "nvcc";
  CompileProfile profile;
  profile.host = &gccDriver();
  GivenCompile given{{}, words, {source}, "a.o"};
  given.isLanguageGuessed = source.ends_with(".c");
  given.sourceLanguage = source.ends_with(".cu")   ? Language::kCuda
                         : given.isLanguageGuessed ? Language::kC
                                                   : Language::kCxx;
  profile.language = isNvcc ? Language::kCuda : given.sourceLanguage;
  words[0] = has(words[0], "/") ? sandbox / words[0] : findProgram(words[0]).value_or("");
  return Toolchain(sandbox.folder, memory).givenCommand(profile, words, std::move(given));
}

inline CompileCommand probedCommand(const Sandbox& sandbox, const std::string& line,
                                    const std::string& source = "a.cpp") {
  CountingMemory memory;
  return probedCommand(sandbox, line, memory, source);
}

// Returns once no file that exists can have the time of a later change.
inline void awaitFileClock() {
  const TempFolder newest;
  while (statusOf(newest.path()).changedSince(fileClock()))
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace kflags
