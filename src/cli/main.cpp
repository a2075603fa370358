// Reads the command line, runs one command, and turns what it throws into an exit code.
#include <CLI/CLI.hpp>

#include "catalogue.h"
#include "kflags/cache/remote_cache.h"
#include "kflags/cache/unit_cache.h"
#include "kflags/support/compiler_links.h"
#include "kflags/support/process.h"
#include "kflags/toolchain/jit.h"

namespace kflags {
namespace {

// Replaces each `--arguments FILE` by the file's lines. Each line is one argument, with no quoting.
Strings withArgumentFiles(const Strings& words) {
  Strings all;
  const auto dashes = std::find(words.begin(), words.end(), "--");
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool joined = word->starts_with("--arguments=");
    if (word >= dashes || (!joined && (*word != "--arguments" || word + 1 == dashes))) {
      all.push_back(*word);
      continue;
    }
    const std::string path = joined ? word->substr(word->find('=') + 1) : *++word;
    const std::string text = readFile(path);
    if (isUtf16(text)) throw utf16Error(path);
    for (std::string_view rest = withoutByteOrderMark(text); !rest.empty();) {
      std::string_view line = takeLine(rest);
      if (line.ends_with('\r')) line.remove_suffix(1);
      if (!line.empty()) all.emplace_back(line);
    }
  }
  return all;
}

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
          parseValue(Type::kUint, one, {}, split(names, ',').back()).integer().bits());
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
  int run(const std::string& name, const Strings& words) {
    try {
      if (const std::optional<int> exitCode = launchDirectly(name, words)) return *exitCode;
      bypassCompilerLinks();
      if (const std::optional<int> exitCode = Hiprtc::serve(words)) return *exitCode;
      if (const std::optional<int> exitCode = serveAsUploader(words)) return *exitCode;
      if (const std::optional<int> exitCode = serveRemoteJob(words)) return *exitCode;
      return parseAndRun(withArgumentFiles(words));
    } catch (const Interrupted&) {
      writeTo(Stream::kErr, "kflags: interrupted\n");
      return kInterrupted;
    } catch (const Error& failure) {
      for (const Diagnostic& diagnostic : failure.diagnostics()) report(diagnostic);
    } catch (const std::bad_alloc&) {
      report({{}, "out of memory"});
    } catch (const std::exception& failure) {
      report({{}, failure.what()});
    }
    return kCannotDoIt;
  }

 private:
  void declareCommon(CLI::App& app) {
    Cli11Arguments arguments(app, "Common options");
    kflags::declareCommon(arguments, common_);
  }

  static bool isColorWord(const std::string& word) {
    return word == "auto" || word == "always" || word == "never";
  }

  // The words before `--`, reversed as CLI11 wants them. The words after `--` go to `afterDashes`.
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
    CLI::App app(strf("kflags: {}", kTagline), "kflags");
    app.set_version_flag("--version", "kflags " KFLAGS_VERSION);
    app.require_subcommand(0, 1);
    declareCommon(app);
    Strings names;
    for (const CommandEntry& entry : allCommands()) names.emplace_back(entry.name);
    const bool namedFirst = !words.empty() && contains(names, words[0]);
    if (!namedFirst && !words.empty() && !words[0].starts_with('-')) {
      throw Error(strf("unknown command '{}'", words[0]), didYouMeanOrList(words[0], names));
    }

    for (const CommandEntry& entry : allCommands()) {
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
    if (!isColorWord(common_.colorWhen))
      throw Error(strf("--color cannot be '{}'", common_.colorWhen), "use auto, always or never");
    if (format() == ErrorFormat::kGcc && common_.errorFormat != "gcc") {
      throw Error(strf("--error-format cannot be '{}'", common_.errorFormat),
                  "use gcc, msvc or github");
    }
    if (name != "run" && !common_.afterDashes.empty())
      throw Error("only `kflags run` takes arguments after --");
    catchInterrupts();
    Console console(format(), colorOf(Stream::kErr));
    return command.run({common_, console, colorOf(Stream::kOut)});
  }

  [[nodiscard]] ErrorFormat format() const {
    if (common_.errorFormat == "msvc") return ErrorFormat::kMsvc;
    return common_.errorFormat == "github" ? ErrorFormat::kGithub : ErrorFormat::kGcc;
  }

  [[nodiscard]] Color colorOf(Stream stream) const {
    const bool suits = common_.colorWhen == "auto" &&
                       environmentVariable("NO_COLOR").value_or("").empty() &&
                       terminalWidth(stream) > 0;
    return common_.colorWhen == "always" || suits ? Color::kOn : Color::kOff;
  }

  void report(const Diagnostic& diagnostic) const {
    Console(format(), colorOf(Stream::kErr)).report(diagnostic);
  }

  std::vector<std::pair<CLI::App*, SubcommandPtr>> commands_;
  Common common_;
};

}  // namespace
}  // namespace kflags

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): Program::run catches them.
  kflags::reserveStandardStreams();
  kflags::Program program;
  // No output is buffered, and the system frees memory faster than destructors do.
  kflags::exitProcess(
      program.run(kflags::calledName(argc, argv), kflags::programArguments(argc, argv)));
}
