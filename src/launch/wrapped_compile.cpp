#include "wrapped_compile.h"

#include "invocation.h"
#include "kflags/cache/probe_cache.h"

namespace kflags {
namespace {

struct ListingMessages {
  std::string output;
  std::string errors;

  static auto fields(auto& self) { return std::tie(self.output, self.errors); }
};

Strings withoutGoal(const ParsedCommand& command) {
  return command.without([](const Argument& one) {
    return one.role() == Role::kDependencies || one.role() == Role::kOutput ||
           one.role() == Role::kMode;
  });
}

// The options with which nvcc's compile writes the same dependency file as its separate listing.
// Empty if there are none, as for a listing to standard output.
Strings optionsInPlaceOf(const ParsedCommand& listing, const ParsedCommand& compile) {
  const Strings outputs = valuesOf(listing.arguments, Role::kOutput);
  const Strings sources = valuesOf(listing.arguments, Role::kInput);
  if (listing.tool != Tool::kNvcc || outputs.size() != 1 || sources.size() != 1 ||
      withoutGoal(listing) != withoutGoal(compile))
    return {};
  std::string target = strf("{}.o", stemOf(sources[0]));
  for (const Argument& one : listing.arguments) {
    if (one.role() != Role::kDependencies || one.name == "-M") continue;
    if (one.name != "-MT") return {};
    target = one.value;
  }
  return {"-MD", "-MF", outputs[0], "-MT", target};
}

ListingMessages runListing(const Strings& listing) {
  const ProcessResult result = runProcess(withStreamsApart({listing}));
  if (!result.ok()) throw Uncacheable{Launched::kFailed, "the listing of its headers failed"};
  return {result.output, result.errors};
}

// A listing repeats those messages of the compile that came from the driver and the preprocessor,
// so the compile's messages decide the listing's.
ListingMessages repeatedMessages(const Strings& listing, const CompileOutput& made, Store& store) {
  if (made.standardOutput.empty() && made.standardError.empty()) return {};
  const auto key =
      LocalKey<ListingMessages>::of("listing", made.standardOutput, made.standardError);
  if (std::optional<ListingMessages> known = store.load(key)) return *known;
  ListingMessages messages = runListing(listing);
  store.save(key, messages);
  return messages;
}

}  // namespace

LaunchedCommand commandBehindWrappers(LaunchedCommand command, const std::string& cacheFolder) {
  Strings programs = command.wrapper;
  programs.push_back(command.compiler);
  if (cacheFolder.empty() || !mayShowCommands(programs) || !contains(command.parsed.words, "-c"))
    return command;
  Store store(cacheFolder);
  ProbeCache probes(store);
  ShownCommands shown;
  Problems().attempt([&] {
    shown = Toolchain(currentFolder(), probes).shownCommands(programs, command.parsed.words);
  });
  if (shown.compile.empty()) return command;

  if (!shown.listing.empty()) {
    extend(shown.compile, optionsInPlaceOf(LaunchedCommand(shown.listing).parsed,
                                           LaunchedCommand(shown.compile).parsed));
  }
  LaunchedCommand behind(shown.compile);
  behind.launcher = command.launcher;
  behind.wrapperNotes = shown.notes;
  behind.dependencyCommand = shown.listing;
  // kokkos_launch_compiler may have chosen nvcc_wrapper, which has to be asked in turn.
  const bool isChosen = programs.size() > 1 && behind.compiler == command.compiler;
  return isChosen ? commandBehindWrappers(std::move(behind), cacheFolder) : behind;
}

void completeAsWrapper(const LaunchedCommand& command, Store& store, CompileResult& result) {
  CompileOutput& made = result.output;
  if (!command.dependencyCommand.empty() && result.state == CompileResult::State::kFailed) {
    // The wrapper would not have got to the listing, so the dependency file stays as it is.
    made.dependencies = made.userDependencies = "";
    result.hasRemovedDependencies = false;
  } else if (!command.dependencyCommand.empty()) {
    const bool isListed = !valuesOf(command.parsed.arguments, Role::kDependencies).empty();
    const ListingMessages more = isListed ? repeatedMessages(command.dependencyCommand, made, store)
                                          : runListing(command.dependencyCommand);
    made.standardOutput += more.output;
    made.standardError += more.errors;
  }
  made.standardOutput.insert(0, command.wrapperNotes);
}

}  // namespace kflags
