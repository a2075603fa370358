// What a command's file needs. Commands declare their arguments here, so one file alone uses CLI11.
#pragma once

#include "kflags/engine/build.h"

namespace kflags {

inline constexpr int kSuccess = 0;
inline constexpr int kAnswerIsNo = 1;
inline constexpr int kCannotDoIt = 2;
inline constexpr int kInterrupted = 130;

// A command declares its arguments through this interface. `names` is a comma list such as
// "-j,--jobs"; a name without a dash is positional. `kind` is the value's placeholder in the help.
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

  // Both print the warnings of the manifest or variant to the console.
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

// If kflags was called by a compiler's `name`, or `words` are `launch` and a compile command, runs
// the launcher and returns its exit code. Otherwise returns nothing, and the words are yet to be
// parsed.
std::optional<int> launchDirectly(const std::string& name, const Strings& words);

inline void print(std::string_view text) { writeTo(Stream::kOut, text); }

}  // namespace kflags
