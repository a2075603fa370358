// What a command's file needs. Commands declare their arguments here, so one file alone uses CLI11.
#pragma once

#include "kflags/engine/build.h"

namespace kflags {

inline constexpr int kSuccess = 0;
inline constexpr int kAnswerIsNo = 1;
inline constexpr int kCannotDoIt = 2;
inline constexpr int kInterrupted = 130;

// A name with no dash first is that of a positional argument.
class Arguments {
 public:
  virtual ~Arguments() = default;
  virtual void flag(const char* names, bool& value, const char* help) = 0;
  virtual void text(const char* names, std::string& value, const char* kind, const char* help) = 0;
  virtual void number(const char* names, unsigned& value, const char* help) = 0;
  virtual void list(const char* names, Strings& values, const char* kind, const char* help) = 0;
  virtual void required(const char* name, std::string& value, const char* help) = 0;
};

// The options that every command takes.
struct Common {
  std::string manifest;
  Selection selection;
  bool json = false;
  Strings afterDashes;
  std::string errorFormat = "gcc";
  std::string colorWhen = "auto";
};

struct Context : Common {
  Console& console;
  Color color;  // Of standard output.

  // These report their warnings.
  [[nodiscard]] Project load(const std::string& outputRoot = {}) const;
  [[nodiscard]] Variant resolve(const Project& project) const;
};

class Subcommand {
 public:
  virtual ~Subcommand() = default;
  virtual void declare(Arguments& arguments) = 0;
  virtual int run(const Context& context) = 0;
};

using SubcommandPtr = std::unique_ptr<Subcommand>;

SubcommandPtr showCommand();
SubcommandPtr flagsCommand();
SubcommandPtr generateCommand();
SubcommandPtr buildCommand();
SubcommandPtr runCommand();
SubcommandPtr launchCommand();
SubcommandPtr sweepCommand();
SubcommandPtr coverCommand();
SubcommandPtr diffCommand();
SubcommandPtr checkCommand();
SubcommandPtr verifyCommand();
SubcommandPtr inspectCommand();
SubcommandPtr auditCommand();
SubcommandPtr initCommand();
SubcommandPtr cacheCommand();
SubcommandPtr completionCommand();

int checkRemoteCache(const Context& context);  // Runs `cache check`, and returns its exit code.

// Runs `launch` and gives its exit code, if the words ask for that or `name` is a compiler's.
std::optional<int> launchDirectly(const std::string& name, const Strings& words);

inline void print(std::string_view text) { writeTo(Stream::kOut, text); }

}  // namespace kflags
