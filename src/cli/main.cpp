// Reads the command line, runs one command, and turns what it throws into an exit code.
#include <CLI/CLI.hpp>

#include "command.h"
#include "kflags/support/process.h"

namespace kflags {
namespace {

struct Entry {
  const char* name;
  SubcommandPtr (*make)();
  const char* help;
};

constexpr std::array kCommands = {
    Entry{"show", showCommand, "Print each value and where it was set"},
    Entry{"flags", flagsCommand, "Print the options for one compiler"},
    Entry{"generate", generateCommand, "Write the headers and option files"},
    Entry{"build", buildCommand, "Compile and link, reusing all that a change leaves alone"},
    Entry{"run", runCommand, "Build a target, then run it with the arguments after --"},
    Entry{"diff", diffCommand, "Show how two configurations differ"},
    Entry{"check", checkCommand, "Resolve every configuration, and lint the sources"},
    Entry{"verify", verifyCommand, "Ask each real compiler which values it sees"},
    Entry{"inspect", inspectCommand, "Print the values that built a file, or compare several"},
    Entry{"audit", auditCommand, "Find host and device drift in any compile_commands.json"},
    Entry{"init", initCommand, "Write a first manifest"},
    Entry{"cache", cacheCommand, "Show, trim or clear the object cache"},
};

class Cli11Arguments : public Arguments {
 public:
  explicit Cli11Arguments(CLI::App& app, const char* group = "Options")
      : app_(app), group_(group) {}

  void flag(const char* names, bool& value, const char* help) override {
    app_.add_flag_callback(
            names, [&value] { value = true; }, help)
        ->group(group_);
  }
  void text(const char* names, std::string& value, const char* kind, const char* help) override {
    add(names, kind, help, [&value](const std::string& one) { value = one; });
  }
  void number(const char* names, unsigned& value, const char* help) override {
    add(names, "N", help, [&value, names](const std::string& one) {
      value = static_cast<unsigned>(
          std::get<Integer>(parseValue(Type::kUint, one, {}, split(names, ',').back())));
    });
  }
  void list(const char* names, Strings& values, const char* kind, const char* help) override {
    CLI::Option* option =
        add(names, kind, help, [&values](const std::string& one) { values.push_back(one); });
    if (names[0] != '-') option->expected(0, -1)->allow_extra_args();
  }
  void required(const char* name, std::string& value, const char* help) override {
    add(name, "", help, [&value](const std::string& one) { value = one; })->required();
  }

 private:
  CLI::Option* add(const char* names, const char* kind, const char* help,
                   const std::function<void(const std::string&)>& take) {
    const CLI::callback_t takeAll = [take](const CLI::results_t& all) {
      std::for_each(all.begin(), all.end(), take);
      return true;
    };
    return app_.add_option(names, takeAll, help)->type_name(kind)->take_all()->group(group_);
  }

  CLI::App& app_;
  const char* group_;
};

class Program {
 public:
  int run(const Strings& words) {
    try {
      return parseAndRun(words);
    } catch (const Interrupted&) {
      writeTo(Stream::kErr, "kflags: interrupted\n");
      return kInterrupted;
    } catch (const Error& failure) {
      for (const Diagnostic& diagnostic : failure.diagnostics()) report(diagnostic);
    } catch (const std::exception& failure) {
      report({{}, failure.what()});
    }
    return kCannotDoIt;
  }

 private:
  void declareCommon(CLI::App& app) {
    Cli11Arguments arguments(app, "Common options");
    arguments.text("-m,--manifest", common_.manifest, "FILE",
                   "Default: the nearest flags.json upward");
    arguments.list("-c,--config", common_.selection.configs, "A,B",
                   "Configurations, layered left to right");
    arguments.list("-D,--define", common_.selection.defines, "NAME=VALUE", "Set a switch");
    arguments.list("--option", common_.selection.options, "KEY=VALUE",
                   "Set an option, or add to a list");
    arguments.flag("--json", common_.json, "Print the result as JSON");
    arguments.text("--error-format", errorFormat_, "STYLE", "gcc (default), msvc or github");
    arguments.text("--color", color_, "WHEN", "auto (default), always or never");
  }

  static bool isColorWord(const std::string& word) {
    return word == "auto" || word == "always" || word == "never";
  }

  // In the reverse order that CLI11 wants.
  Strings ownWords(const Strings& words) {
    const auto dashes = std::find(words.begin(), words.end(), "--");
    if (dashes != words.end()) common_.afterDashes.assign(dashes + 1, words.end());
    Strings own(std::make_reverse_iterator(dashes), words.rend());
    for (size_t i = 0; i < own.size(); ++i) {
      if (own[i] == "--color" && (i == 0 || !isColorWord(own[i - 1]))) own[i] += "=always";
    }
    return own;
  }

  int parseAndRun(const Strings& words) {
    CLI::App app("kflags: one manifest of compile-time switches for host and device code",
                 "kflags");
    app.set_version_flag("--version", "kflags " KFLAGS_VERSION);
    app.require_subcommand(0, 1);
    declareCommon(app);
    Strings names;
    for (const Entry& entry : kCommands) names.emplace_back(entry.name);
    const bool namedFirst = !words.empty() && contains(names, words[0]);
    if (!namedFirst && !words.empty() && !words[0].starts_with('-')) {
      throw Error(strf("unknown command '{}'", words[0]), didYouMeanOrList(words[0], names));
    }

    for (const Entry& entry : kCommands) {
      if (namedFirst && words[0] != entry.name) continue;  // Declaring them all takes time.
      const auto& [parser, command] =
          commands_.emplace_back(app.add_subcommand(entry.name, entry.help), entry.make());
      Cli11Arguments arguments(*parser);
      command->declare(arguments);
      declareCommon(*parser);
    }
    try {
      app.parse(ownWords(words));
    } catch (const CLI::Success& answer) {
      print(answer.get_name() == "CallForVersion" ? strf("{}\n", answer.what()) : app.help());
      return kSuccess;
    } catch (const CLI::ParseError& failure) {
      throw Error(failure.what(), strf("see `kflags {}--help`", namedFirst ? words[0] + " " : ""));
    }
    for (const auto& [parser, command] : commands_) {
      if (parser->parsed()) return runCommand(parser->get_name(), *command);
    }
    writeTo(Stream::kErr, app.help());
    return kCannotDoIt;
  }

  int runCommand(const std::string& name, Subcommand& command) {
    if (!isColorWord(color_))
      throw Error(strf("--color cannot be '{}'", color_), "use auto, always or never");
    if (format() == ErrorFormat::kGcc && errorFormat_ != "gcc") {
      throw Error(strf("--error-format cannot be '{}'", errorFormat_), "use gcc, msvc or github");
    }
    if (name != "run" && !common_.afterDashes.empty())
      throw Error("only `kflags run` takes arguments after --");
    catchInterrupts();
    Console console(format(), colorOf(Stream::kErr));
    return command.run({common_, console, colorOf(Stream::kOut)});
  }

  [[nodiscard]] ErrorFormat format() const {
    if (errorFormat_ == "msvc") return ErrorFormat::kMsvc;
    return errorFormat_ == "github" ? ErrorFormat::kGithub : ErrorFormat::kGcc;
  }

  [[nodiscard]] Color colorOf(Stream stream) const {
    const bool suits = color_ == "auto" && environmentVariable("NO_COLOR").value_or("").empty() &&
                       terminalWidth(stream) > 0;
    return color_ == "always" || suits ? Color::kOn : Color::kOff;
  }

  void report(const Diagnostic& diagnostic) const {
    Console(format(), colorOf(Stream::kErr)).report(diagnostic);
  }

  std::vector<std::pair<CLI::App*, SubcommandPtr>> commands_;
  Common common_;
  std::string errorFormat_ = "gcc";
  std::string color_ = "auto";
};

}  // namespace
}  // namespace kflags

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): Program::run catches them.
  kflags::tuneAllocator();
  kflags::Program program;
  // No output is buffered, and the system frees memory faster than destructors do.
  std::_Exit(program.run({argv + 1, argv + argc}));
}
