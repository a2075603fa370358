// The table of commands, the options common to all of them, and a recorder of their arguments.
#include "catalogue.h"

namespace kflags {
namespace {

constexpr std::array kCommands = {
    CommandEntry{"show", showCommand, "Print each value and where it was set"},
    CommandEntry{"flags", flagsCommand, "Print the options for one compiler"},
    CommandEntry{"generate", generateCommand, "Write the headers and option files"},
    CommandEntry{"build", buildCommand, "Compile and link, reusing all that a change leaves alone"},
    CommandEntry{"run", runCommand, "Build a target, then run it with the arguments after --"},
    CommandEntry{"launch", launchCommand,
                 "Stand before a compiler in any build, and reuse objects"},
    CommandEntry{"sweep", sweepCommand, "Build many combinations of values, and find the fastest"},
    CommandEntry{"cover", coverCommand, "Compile every #if branch, with few variants"},
    CommandEntry{"diff", diffCommand, "Show how configurations or builds differ"},
    CommandEntry{"check", checkCommand, "Resolve every configuration, and lint the sources"},
    CommandEntry{"verify", verifyCommand, "Ask each real compiler which values it sees"},
    CommandEntry{"inspect", inspectCommand,
                 "Print the values that built a file, or compare several"},
    CommandEntry{"audit", auditCommand,
                 "Find host and device drift in a compile database or a log"},
    CommandEntry{"init", initCommand, "Write a first manifest"},
    CommandEntry{"cache", cacheCommand,
                 "Show, trim or clear the object cache, or zero its counters"},
    CommandEntry{"completion", completionCommand,
                 "Print a shell's completion script, or the man page"},
};

// Lists the arguments that a command declares, instead of parsing them.
struct Recorder : Arguments {
  void flag(const char* names, bool& /*value*/, const char* help) override { add(names, "", help); }
  void text(const char* names, std::string& /*value*/, const char* kind,
            const char* help) override {
    add(names, kind, help);
  }
  void number(const char* names, unsigned& /*value*/, const char* help) override {
    add(names, "N", help);
  }
  void list(const char* names, Strings& /*values*/, const char* kind, const char* help) override {
    add(names, kind, help).repeats = true;
  }
  void required(const char* name, std::string& /*value*/, const char* help) override {
    add(name, "", help).required = true;
  }

  ArgumentEntry& add(const char* names, const char* kind, const char* help) {
    const std::vector<std::string_view> each = split(names, ',');
    return entries.emplace_back(ArgumentEntry{{each.begin(), each.end()}, kind, help});
  }

  std::vector<ArgumentEntry> entries;
};

}  // namespace

std::span<const CommandEntry> allCommands() { return kCommands; }

void declareCommon(Arguments& arguments, Common& common) {
  arguments.text("-m,--manifest", common.manifest, "FILE",
                 "The manifest or its folder; default: the nearest flags.json upward");
  arguments.list("-c,--config", common.selection.configs, "A,B",
                 "Configurations, layered left to right");
  arguments.list("-D,--define", common.selection.defines, "NAME=VALUE", "Set a switch");
  arguments.list("--option", common.selection.options, "KEY=VALUE",
                 "Set an option, or add to a list");
  arguments.list("--bind", common.selection.binds, "NAME=WHEN",
                 "Say when a switch gets its value: compile or runtime");
  arguments.flag("--json", common.json, "Print the result as JSON");
  arguments.text("--error-format", common.errorFormat, "STYLE",
                 "How to print errors: gcc (default), msvc or github");
  arguments.text("--color", common.colorWhen, "WHEN",
                 "When to use colour: auto (default), always or never");
  // Declared only for the help: --arguments is replaced by the file's lines before parsing.
  static std::string unused;
  arguments.text("--arguments", unused, "FILE", "Read more arguments, one a line");
}

std::vector<ArgumentEntry> argumentsOf(const CommandEntry& command) {
  Recorder recorder;
  command.make()->declare(recorder);
  return std::move(recorder.entries);
}

std::vector<ArgumentEntry> commonArguments() {
  Recorder recorder;
  Common unused;
  declareCommon(recorder, unused);
  return std::move(recorder.entries);
}

}  // namespace kflags
