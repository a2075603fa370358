#include "launched_compile.h"

#include "header_folders.h"
#include "kflags/scan/depfile.h"
#include "kflags/toolchain/gpu_driver.h"

namespace kflags {
namespace {

std::string withoutColors(std::string_view text) {
  std::string plain;
  for (size_t at = 0; (at = text.find("\x1b[")) != std::string_view::npos;) {
    plain += text.substr(0, at);
    text.remove_prefix(std::min(text.find_first_of("mK", at), text.size() - 1) + 1);
  }
  return plain += text;
}

// Whether the compiler would have failed in the same way without kflags's own arguments and files.
bool blamesSource(const Transcript& failure) {
  const std::string text = failure.output + failure.errors;
  return failure.exitCode != 0 && has(text, "error") && !has(text, scratchParent() + "/kflags-") &&
         !has(text, "No space left");
}

}  // namespace

LaunchedCompile::LaunchedCompile(const Invocation& invocation, Store& store, Toolchain& toolchain,
                                 int64_t start)
    : invocation_(invocation),
      store_(store),
      cache_(currentFolder(), store, start),
      dependencies_(invocation),
      switches_(invocation) {
  cache_.inputs.keepSearches();
  CompileCommand command = askCompiler(toolchain);
  if (switches_.yieldTo(command)) command = askCompiler(toolchain);
  guard_ = switches_.guard(command);
  const SwitchSet& switchSet = switchSet_.emplace(switches_.switchSet(command));
  // What it said was of CUDA.
  if (invocation.isPassedOn) command.facts.predefined.clear();
  setup_ = std::make_unique<CompileSetup>(std::move(command), switchSet,
                                          std::vector<MacroDefinition>(), cache_.files);
  limitReuse();
}

// The compiler prints to a pipe, so it has to be told of the terminal.
bool LaunchedCompile::mayColor() const {
  return invocation_.parsed.tool == Tool::kGcc &&
         std::ranges::none_of(invocation_.parsed.arguments, [](const Argument& one) {
           return one.words[0].starts_with("-f") && has(one.words[0], "color");
         });
}

CompileCommand LaunchedCompile::askCompiler(Toolchain& toolchain) {
  GivenCompile given = invocation_.given();
  if (mayColor() && terminalWidth(Stream::kErr) > 0)
    given.start.emplace_back("-fdiagnostics-color=always");
  CompileCommand command = toolchain.givenCommand(
      invocation_.profile,
      invocation_.decidingWords([&](const Argument& one) { return switches_.covers(one); }),
      std::move(given));
  const CompilerFacts& facts = command.facts;
  if (facts.driver.empty())
    throw Uncacheable{Launched::kUnknownInputs, "kflags does not know " + invocation_.compiler};
  if (invocation_.isLanguageGuessed && command.language == Language::kC &&
      has(fileName(facts.driver), "++")) {
    throw Uncacheable{Launched::kOtherLanguage, invocation_.source + " is compiled as C++"};
  }
  if (invocation_.isPassedOn) {
    command.driver = &nvccPassingDriver();
    command.language = invocation_.language;
  }
  return command;
}

void LaunchedCompile::limitReuse() {
  CompileSetup& setup = *setup_;
  ReuseLimits& limits = setup.limits;
  if (limits.isForbidden) throw Uncacheable{Launched::kUnknownInputs, limits.note};
  for (const Argument& one : setup.command.hiddenArguments) {
    if ((one.effects & kWritesMore) != 0 && one.role() == Role::kUnknown)
      throw Uncacheable{Launched::kOption, one.shown() + " is an option that kflags does not know"};
    if ((one.effects & kWritesMore) != 0)
      throw Uncacheable{Launched::kOption, one.shown() + " writes further files"};
  }
  const Tool tool = invocation_.parsed.tool;
  for (const Argument& one : invocation_.parsed.arguments) {
    // Its place among the others is not that of the command.
    if (one.role() == Role::kForcedHeader && (one.tool != tool || !one.carriers.empty()))
      limits.directivesDecide = limits.textDecides = false;
    if (one.role() == Role::kResponseFile) extend(setup.describedFiles, one.values);
  }
  if (!switches_.headerPath().empty()) setup.describedFiles.push_back(switches_.headerPath());
  if (invocation_.isPassedOn) limits.textDecides = false;
  // A wrapper around clang does not show whether that takes `.c` for C++.
  if (invocation_.isLanguageGuessed && setup.command.facts.gccVersion == 0 &&
      realPath(setup.command.facts.driver) != realPath(invocation_.compilerPath)) {
    limits.directivesDecide = false;
  }

  Strings variables;
  for (const char* name : {"LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "GCC_COLORS",
                           "GCC_URLS", "GCC_EXTRA_DIAGNOSTIC_OUTPUT", "PWD"}) {
    const std::optional<std::string> value = environmentVariable(name);
    if (value && (name != std::string_view("PWD") || limits.recordsFolder))
      variables.push_back(strf("{}={}", name, *value));
  }
  setup.description.addWords("the environment of its messages", variables);
  // Such an object exports a name that is meant to be its own, and two objects of one source may
  // meet in a link.
  const GpuDriver* gpu = setup.command.gpu;
  const bool exportsName =
      setup.command.isRelocatable() || (gpu != nullptr && gpu->namesEachObject());
  setup.description.addWords("its output", {exportsName ? invocation_.output : ""});
  setup.key = setup.description.key();
}

CompileRequest LaunchedCompile::request() const {
  return {.setup = *setup_,
          .source = invocation_.source,
          .output = "",
          .launcher = invocation_.launcher};
}

std::optional<LaunchReport> LaunchedCompile::reuse() {
  std::optional<CompileResult> result = cache_.units.lookUp(request()).result;
  if (result) deliver(*result);
  cache_.files.save();
  if (!result) return std::nullopt;
  return LaunchReport{result->isByDirectives ? Launched::kByDirectives : Launched::kByNames, ""};
}

LaunchReport LaunchedCompile::run() {
  using State = CompileResult::State;
  const Digest traceKey = digestOf("launched", cache_.files.folder(), invocation_.output);
  CompileRequest asked = request();
  asked.last = store_.load<CompileTrace>(traceKey);
  const HeaderFolders headerFolders(store_, cache_.files);
  CompileResult result =
      cache_.units.compile(asked, [](const Command& command, const Watcher& watcher) {
        return runProcess(withStreamsApart(command), watcher);
      });
  if (result.state == State::kFailed && !blamesSource(result.transcript))
    throw Uncacheable{Launched::kFailed, "it failed when kflags ran it"};
  headerFolders.add(result.transcript.dependencies, *setup_);
  deliver(result);
  cache_.files.save();
  switch (result.state) {
    case State::kFailed: return {Launched::kFailed, "", result.transcript.exitCode};
    case State::kUnchanged: return {Launched::kByText, ""};
    case State::kReused:
      return {result.isByDirectives ? Launched::kByDirectives : Launched::kByNames, ""};
    case State::kCompiled: break;
  }
  store_.put(traceKey, encode(result.trace));
  const bool wasKept = result.trace.record != Digest();
  return {wasKept ? Launched::kCompiled : Launched::kUnknownInputs, result.reason};
}

// The object comes last, as a build system takes that for the sign of success.
void LaunchedCompile::deliver(CompileResult& result) {
  using State = CompileResult::State;
  Transcript& made = result.transcript;
  const bool hasRun = result.state == State::kCompiled || result.state == State::kFailed;
  if (!hasRun && !setGuard(made.product, guard_))
    throw Uncacheable{Launched::kFault, "the link guard of its cached object cannot be set"};
  const std::string& folder = setup_->switches.folder;
  if (made.generatedFolder != folder) {
    for (std::string* text : {&made.dependencies, &made.output, &made.errors})
      *text = replaceAll(*text, made.generatedFolder + "/", folder + "/");
  }
  if (!dependencies_.path().empty() && !made.dependencies.empty())
    writeFileAnew(dependencies_.path(), dependencies_.text(made.dependencies, *setup_));
  if (result.state != State::kFailed) writeFileAnew(slashedPath(invocation_.output), made.product);

  const CompilerFacts& facts = setup_->command.facts;
  if (!facts.includeNote.empty() && !dependencies_.showsIncludes())
    takeShownIncludes(made.output, encoded(facts.includeNote, facts.messageEncoding));
  if (mayColor() && terminalWidth(Stream::kErr) == 0) made.errors = withoutColors(made.errors);
  for (const auto& [stream, text] :
       {std::pair{Stream::kOut, &made.output}, {Stream::kErr, &made.errors}}) {
    if (text->empty()) continue;
    const Stream to = stream;
    const bool decodes = terminalWidth(stream) > 0;
    const std::string shown = decodes ? decoded(*text, facts.messageEncoding) : *text;
    Problems().attempt([&] { writeTo(to, shown); });
  }
}

}  // namespace kflags
