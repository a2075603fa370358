#include "precompiled_header.h"

#include "kflags/scan/depfile.h"
#include "kflags/scan/outline.h"
#include "kflags/toolchain/argument_meaning.h"
#include "precompiled_check.h"

namespace kflags {
namespace {

// Build systems give these only to the command that makes the file, or only to its users.
bool steersPrecompiling(const Argument& one) {
  return one.name.starts_with("-fpch-") || one.shown().ends_with("-pch-timestamp") ||
         one.shown().ends_with("invalid-pch");
}

bool turnsModulesOn(const ParsedCommand& parsed) {
  bool areOn = false;
  for (const Argument& one : parsed.arguments) {
    if (isOneOf(one.name, "-fmodules -fmodules-ts")) areOn = true;
    if (one.name.starts_with("-fno-modules")) return false;
  }
  return areOn;
}

// In the order in which GCC and clang read them.
Strings forcedNames(const ParsedCommand& parsed) {
  Strings names;
  for (const bool isCarried : {false, true}) {
    for (const Argument& one : parsed.arguments) {
      if (one.role() == Role::kForcedHeader && parsed.isCarried(one) == isCarried)
        names.push_back(one.value);
    }
  }
  return names;
}

std::optional<Include> firstIncludeOf(const std::string& source) {
  constexpr size_t kOpeningSize = 8192;
  const std::string text = tryReadFile(source, kOpeningSize).value_or("");
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = trim(takeLine(rest));
    if (!line.starts_with('#') || !has(line, "include")) continue;
    const std::vector<Include> includes = scanText(line, Owner::kInstalled).includes;
    if (!includes.empty()) return includes[0];
  }
  return std::nullopt;
}

// GCC may refuse the file after any other line, such as a #define.
bool startsWithInclude(const std::string& source) {
  const Outline outline = outlineOf(tryReadFile(source).value_or(""), Layout::kDrop);
  return !outline.lines.empty() && outline.lines[0].kind == Outline::Line::Kind::kInclude;
}

// Whether the header means the same when it is precompiled. GCC's file forgets that a macro of the
// command was undefined, and clang's what push_macro has saved.
bool actsAsIfIncluded(const std::string& header, const Strings& macrosOfCommand,
                      const CompileCommand& command) {
  const Outline outline = outlineOf(tryReadFile(header).value_or(""), Layout::kDrop);
  int pushed = 0;
  for (const Token& token : outline.tokens) {
    if (token.is("__INCLUDE_LEVEL__") || token.is("__BASE_FILE__")) return false;
    pushed += (has(token.text, "push_macro") ? 1 : 0) - (has(token.text, "pop_macro") ? 1 : 0);
  }
  const auto nameIn = [&](size_t line, Outline::Line::Kind kind) {
    const bool isSuch = line < outline.lines.size() && outline.lines[line].kind == kind;
    const Tokens operands = isSuch ? outline.operandsOf(outline.lines[line]) : Tokens();
    return std::string(operands.empty() ? "" : operands[0].text);
  };
  for (size_t i = 0; i < outline.lines.size(); ++i) {
    const std::string name = nameIn(i, Outline::Line::Kind::kUndefine);
    if (!name.empty() && name != nameIn(i + 1, Outline::Line::Kind::kDefine) &&
        (contains(macrosOfCommand, name) || isPredefined(name, command)))
      return false;
  }
  return pushed == 0;
}

}  // namespace

void PrecompiledHeader::findForClang() {
  const ParsedCommand& parsed = invocation_.parsed;
  for (const Argument& one : parsed.arguments) {
    if (one.name != "-include-pch") continue;
    if (isTaken()) throw Uncacheable{Launched::kOption, "it names several precompiled headers"};
    path_ = one.value;
    isNamed_ = true;
  }
  const auto first = std::ranges::find_if(parsed.arguments, [&](const Argument& one) {
    return one.role() == Role::kForcedHeader && !parsed.isCarried(one);
  });
  for (const char* ending : {".pch", ".gch"}) {
    if (first == parsed.arguments.end() || !statusOf(first->value + ending).exists()) continue;
    if (isTaken()) throw Uncacheable{Launched::kOption, "it names several precompiled headers"};
    path_ = first->value + ending;
    standsForFirstForced_ = true;
  }
  if (isTaken() && (makesOne() || !statusOf(path_).isFile()))
    throw Uncacheable{Launched::kUnknownInputs, "kflags cannot tell what is in " + path_};
}

// Returns the header that GCC would read without the file; empty if there is none. This search may
// miss a file, which the InputFinder then finds.
std::string PrecompiledHeader::findForGcc(const CompileCommand& command) {
  const Strings forced = forcedNames(invocation_.parsed);
  const std::optional<Include> first =
      forced.empty() ? firstIncludeOf(invocation_.source) : Include{forced[0], true};
  if (!first) return {};
  Strings folders;
  if (first->isQuoted) {
    folders = {forced.empty() ? std::string(parentOf(invocation_.source)) : "."};
    extend(folders, command.facts.searchOrder.quoted);
  }
  extend(folders, command.facts.searchOrder.angled);
  for (const std::string& folder : folders) {
    std::string header = joinPath(folder, first->name);
    if (!isTaken() && statusOf(header + ".gch").exists()) path_ = header + ".gch";
    standsForFirstForced_ = isTaken() && !forced.empty();
    if (statusOf(header).isFile()) return header;
  }
  return {};
}

void PrecompiledHeader::find(const CompileCommand& command, const LaunchedSwitches& switches) {
  if (command.backend != Backend::kHost) return;
  isGcc_ = command.facts.gccVersion > 0;
  isClang_ = command.facts.clangVersion > 0;
  if (isClang_ && makesOne() && valuesOf(invocation_.parsed.arguments, Role::kOutput).empty())
    throw Uncacheable{Launched::kOption, "releases of clang differ in how they name its output"};
  // GCC takes none while it makes one. The releases that were tried also take none with modules.
  constexpr int kNewestTriedGcc = 15;
  takesNone_ = isGcc_ && (makesOne() || (command.facts.gccVersion <= kNewestTriedGcc &&
                                         turnsModulesOn(invocation_.parsed)));
  if (isClang_) findForClang();
  const std::string header = isGcc_ && !takesNone_ ? findForGcc(command) : "";

  // The file counts by its bytes if a config header is forced too, because the tiers assume that
  // the config header is read first.
  if (!isTaken() || invocation_.sourceKind != SourceKind::kCode || !switches.headerPath().empty() ||
      !valuesOf(command.hiddenArguments, Role::kForcedHeader).empty())
    return;
  std::optional<Record> record = cache_.store.load(keyOf(cache_.files.digest(path_)));
  if (!record || !isCurrent(*record, command)) return;
  const bool isForced = isNamed_ || standsForFirstForced_;
  // The source's own #include has to lead to all that the file was made of.
  if (!isForced && (!record->forced.empty() || statusOf(header) != statusOf(record->source) ||
                    !startsWithInclude(invocation_.source)))
    return;
  record_ = std::move(*record);
  if (isForced) forceHeaders();
}

LocalKey<PrecompiledHeader::Record> PrecompiledHeader::keyOf(const Digest& content) const {
  return LocalKey<Record>::of("precompiled header", content, cache_.files.folder());
}

Digest PrecompiledHeader::sharedOptions(const CompileCommand& command) const {
  std::string programs;
  for (const std::string& program : command.facts.programs)
    encodeTo(programs, cache_.files.digest(program));
  const Strings words = invocation_.decidingWords([](const Argument& one) {
    return one.role() == Role::kForcedHeader || steersPrecompiling(one);
  });
  return digestOf(programs, words, command.language, command.environment);
}

bool PrecompiledHeader::isCurrent(const Record& record, const CompileCommand& command) const {
  Inputs now = record.inputs;
  return record.sharedOptions == sharedOptions(command) &&
         (record.times == Digest() || record.times == timesOf(record.files)) &&
         cache_.inputs.refreshProjectHashes(now, record.placeholders) &&
         digestOf(now.files) == digestOf(record.inputs.files) &&
         cache_.inputs.findsSameFiles(now, digestOf(now.searchPath, now.lookups, now.matchDetails),
                                      record.placeholders);
}

// clang leaves out each forced header that the file has, whereas GCC reads it again.
void PrecompiledHeader::forceHeaders() {
  Strings own = forcedNames(invocation_.parsed);
  if (standsForFirstForced_) own.erase(own.begin());
  if (isClang_)
    std::erase_if(own, [&](const auto& name) { return contains(record_.forced, name); });
  Strings all = record_.forced;
  all.push_back(record_.source);
  extend(all, std::move(own));
  for (const std::string& name : all) {
    // clang's driver would take the file again for a plain -include.
    extend(forcingWords_,
           isClang_ ? Strings{"-Xclang", "-include", "-Xclang", name} : Strings{"-include", name});
  }
}

bool PrecompiledHeader::replaces(const Argument& argument) const {
  return !forcingWords_.empty() &&
         (argument.role() == Role::kForcedHeader || argument.name == "-include-pch");
}

// With -fpch-preprocess, GCC's preprocessor takes a precompiled header just as a compile does.
Strings PrecompiledHeader::commandFor(Goal goal) const {
  const bool showsText = goal == Goal::kPreprocess || goal == Goal::kListDirectives;
  if (showsText && !headers().empty()) {
    const auto isDropped = [&](const Argument& one) {
      return replaces(one) || one.name == "-fpch-preprocess";
    };
    Strings words = invocation_.given(goal, isDropped).start;
    extend(words, forcingWords_);
    return words;
  }
  Strings words = invocation_.given(goal).start;
  if (isGcc_ && !takesNone_ && (goal == Goal::kPreprocess || goal == Goal::kListUserHeaders))
    words.emplace_back("-fpch-preprocess");
  return words;
}

bool PrecompiledHeader::accountsFor(const Argument& argument) const {
  return isClang_ && isOneOf(argument.name, "-include-pch -emit-pch");
}

Precompiled PrecompiledHeader::reuseRuleFor(const FileStatus& file) const {
  if (!headers().empty() && file == cache_.files.status(path_)) return Precompiled::kAccountedFor;
  return isGcc_ || isClang_ ? Precompiled::kShownByText : Precompiled::kUnseen;
}

void PrecompiledHeader::restrictReuse(ReuseLimits& limits) const {
  if (!headers().empty() && !record_.isLikeInclude)
    limits.directivesDecide = limits.textDecides = false;
  if (!isClang_ || !isTaken() || !headers().empty()) return;
  limits.namedFiles.push_back(path_);
  limits.requireReadable({path_}, cache_.files);
  limits.hidesNames = true;
  limits.directivesDecide = false;
}

void PrecompiledHeader::describe(Description& description) const {
  // clang knows the files of a precompiled header by their absolute paths.
  if (isClang_ && isTaken())
    description.addDigest("the folder of its precompiled header", hashOf(cache_.files.folder()));
  if (!headers().empty()) {
    description.addWords("the files of its precompiled header", record_.files);
    description.addWords("the options of its precompiled header", record_.ownOptions);
    description.addWords("its precompiled header", {path_});
  } else if (isClang_ && isTaken()) {
    // clang compares the command's macros with the file's, but only in a compile.
    description.addWords("the options that its precompiled header sees",
                         invocation_.decidingWords([](const Argument&) { return false; }));
  }
}

Digest PrecompiledHeader::timesOf(const Strings& paths) const {
  std::string times;
  for (const std::string& path : paths) encodeTo(times, cache_.files.status(path).modified);
  return hashOf(times);
}

// clang refuses a precompiled header once one of its files has another time.
Digest PrecompiledHeader::timesInOutput(const std::string& listing) const {
  if (!isClang_ || (!makesOne() && (!isTaken() || !headers().empty()))) return {};
  const bool omitsTimes =
      std::ranges::any_of(invocation_.parsed.arguments,
                          [](const Argument& one) { return one.name == "-fno-pch-timestamp"; });
  Strings files = parseDepfile(listing);
  // A user of an unknown file is checked by the times of all headers that may be in that.
  if (!makesOne())
    std::erase_if(files, [&](const std::string& file) {
      return file == invocation_.source || file == path_;
    });
  return omitsTimes ? Digest() : timesOf(files);
}

std::vector<Diagnostic> PrecompiledHeader::brokenRules() const {
  if (!isTaken()) return {};
  const std::vector<DescribedHeader> forced = describedHeaders(invocation_);
  std::vector<Diagnostic> errors = errorsOf(checkPrecompiledHeaders(invocation_, forced));
  // The cache has searched the files of a current header, but only for the forced config headers.
  extend(errors, errorsOf(headers().empty()
                              ? checkSources(invocation_, forced)
                              : checkHeadersIncludedByHand(
                                    invocation_, headersIncludedByHand(invocation_, headers()))));
  return errors;
}

void PrecompiledHeader::remember(const CompileResult& result, const CompileSetup& setup) const {
  if (!result.inputs || result.inputs->needsText || !invocation_.writesOutput) return;
  const CompileCommand& command = setup.command;
  Strings ownOptions = command.facts.searchFolders;
  Strings ownMacros;
  for (const Argument& one : invocation_.parsed.arguments) {
    if (steersPrecompiling(one)) extend(ownOptions, one.words);
    extend(ownMacros, macroNamesOf(one));
  }
  // A wrapper may have other macros for a later command.
  for (const std::string& macro : command.facts.macros) {
    if (!contains(ownMacros, macro.substr(0, macro.find_first_of("=("))))
      ownOptions.push_back(macro);
  }
  for (const std::string& path : setup.limits.namedFiles)
    ownOptions.push_back(cache_.files.digest(path).hex());
  Strings files = parseDepfile(result.output.dependencies);
  const bool isLikeInclude = std::ranges::all_of(
      files, [&](const std::string& file) { return actsAsIfIncluded(file, ownMacros, command); });
  cache_.store.save(
      keyOf(result.content),
      Record{sharedOptions(command), std::move(ownOptions), forcedNames(invocation_.parsed),
             invocation_.source, std::move(files), *result.inputs, setup.placeholders,
             result.output.recordedTimes, isLikeInclude});
}

}  // namespace kflags
