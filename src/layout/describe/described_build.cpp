#include "describe/described_build.h"

#include "describe/debug_info.h"
#include "kflags/support/parallel.h"
#include "kflags/toolchain/foreign_command.h"
#include "kflags/toolchain/gpu_driver.h"

namespace kflags {

struct DescribedBuild::Setup {
  std::once_flag once;
  Cache* cache = nullptr;
  std::optional<Toolchain> toolchain;  // The command points to its toolkit.
  const LayoutCompiler* compiler = nullptr;
  std::optional<CompileSetup> made;
  std::string failure;
};

namespace {

void giveUp(DescribedBuild::Unit& unit, std::string reason, std::string failure) {
  unit.gap = {LayoutGap::Kind::kUnit, unit.name, std::move(reason), std::move(failure)};
}

void take(DescribedBuild::Unit& unit, const CompileResult& result) {
  if (result.content != unit.content || !result.output.bytes.empty()) {
    unit.passes = decode<UnitLayouts>(result.output.bytes).value_or(UnitLayouts());
    if (unit.passes.empty())
      giveUp(unit, "the cache has them in another form", "run `kflags cache clear`");
  }
  unit.content = result.content;
  unit.snapshot = result.trace.snapshot;
}

// Kokkos's scripts tell the command of nvcc that they would run.
void takeCommandBehindWrapper(LayoutUnit& unit, ProbeMemory& probes) {
  Strings& words = unit.words;
  if (!mayShowCommands({words[0]})) return;
  Strings arguments(words.begin() + 1, words.end());
  if (!contains(arguments, unit.source)) extend(arguments, {"-c", unit.source});
  ShownCommands shown = Toolchain(unit.folder, probes).shownCommands({words[0]}, arguments);
  if (shown.compile.empty()) return;
  words = std::move(shown.compile);
  unit.backend = ForeignCommand(words).backend;
  if (unit.backend == Backend::kNvcc) unit.language = Language::kCuda;
}

}  // namespace

DescribedBuild::DescribedBuild(std::vector<LayoutUnit> planned, Store& store,
                               const BuildRequest& request, Console& console)
    : store_(store),
      probes_(store),
      request_(request),
      console_(console),
      progress_(console, request, currentFolder()),
      memory_(store, progress_, request),
      setups_(planned.size()) {
  for (LayoutUnit& unit : planned) units.push_back({std::move(unit)});
}

DescribedBuild::~DescribedBuild() { console_.endProgress(); }

void DescribedBuild::inParallel(size_t count, const std::function<void(size_t)>& job) const {
  parallelFor(count, jobsFor(request_), job);
}

const CompileSetup& DescribedBuild::setupOf(size_t unit) const {
  return setups_[units[unit].setup]->made.value();
}

Cache& DescribedBuild::cacheFor(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  return caches_.try_emplace(folder, folder, store_).first->second;
}

void DescribedBuild::findSetup(Unit& unit) {
  takeCommandBehindWrapper(unit, probes_);
  const Strings& given = unit.words;
  const ParsedCommand parsed =
      parseCommand(factsOf(unit.backend).tool, {given.begin() + 1, given.end()},
                   {filesIn(unit.folder), Tool::kGcc, unit.source});
  unit.isImage = unit.isImage || makesOnlyDeviceCode(parsed);
  Strings words = {given[0]};
  extend(words, optionsForDescribing(parsed, unit.language));
  std::string key = encode(unit.folder, words, unit.backend, unit.language, unit.variables,
                           unit.switches->folder);
  for (const MacroDefinition& macro : unit.fixedMacros) key += encode(macro.name, macro.body);
  {
    const std::lock_guard lock(mutex_);
    const auto [entry, isNew] = setupIndices_.try_emplace(key, setupIndices_.size());
    unit.setup = entry->second;
    if (isNew) setups_[unit.setup] = std::make_unique<Setup>();
  }
  Setup& setup = *setups_[unit.setup];
  std::call_once(setup.once, [&] {
    try {
      makeSetup(setup, unit, words);
    } catch (const Error& failure) {
      setup.failure = failure.what();
    }
  });
  if (!setup.made) giveUp(unit, "its compiler cannot be run with its options", setup.failure);
}

void DescribedBuild::makeSetup(Setup& setup, const Unit& unit, const Strings& words) {
  if (!statusOf(unit.folder).isFolder())
    throw Error(strf("the folder {} does not exist", unit.folder));
  const std::optional<std::string> program =
      findProgram(has(words[0], "/") ? joinPath(unit.folder, words[0]) : words[0]);
  if (!program) throw Error(strf("cannot find the program '{}'", words[0]));
  Strings located = words;
  located[0] = *program;

  CompileProfile profile;
  profile.host = &gccDriver();
  profile.language = unit.backend == Backend::kNvcc ? Language::kCuda : unit.language;
  if (isGpuCompiler(unit.backend))
    profile.options[Option::kGpuCompiler] = {{std::string(factsOf(unit.backend).gpuCompiler), {}}};
  const Driver& driver = isGpuCompiler(unit.backend)
                             ? static_cast<const Driver&>(gpuDriver(unit.backend))
                             : gccDriver();
  const GivenCompile given{
      {}, located, driver.sourceWords(unit.language, unit.source), "", unit.language};
  CompileCommand command =
      setup.toolchain.emplace(unit.folder, probes_).givenCommand(profile, located, given);
  // The command now serves every source that has these options.
  command.given.reset();
  command.environment.emplace_back(kStoppedClock);

  setup.cache = &cacheFor(unit.folder);
  auto compiler =
      std::make_unique<LayoutCompiler>(command, *unit.switches, unit.fixedMacros, unit.variables);
  setup.compiler = compiler.get();
  setup.made.emplace(std::move(compiler), setup.cache->files);
}

CompileRequest DescribedBuild::requestFor(const Unit& unit) const {
  return {.setup = setups_[unit.setup]->made.value(),
          .source = unit.source,
          .output = "",
          .present = unit.content};
}

void DescribedBuild::update(const std::vector<Digest>& known) {
  inParallel(units.size(), [&](size_t i) {
    if (!units[i].gap) findSetup(units[i]);
  });
  std::vector<size_t> chosen;
  for (size_t i = 0; i < units.size(); ++i) {
    if (i < known.size()) units[i].content = known[i];
    if (!units[i].gap) chosen.push_back(i);
  }
  bringUpToDate(chosen);
}

void DescribedBuild::load() {
  std::vector<size_t> chosen;
  for (size_t i = 0; i < units.size(); ++i) {
    if (units[i].gap || !units[i].passes.empty()) continue;
    units[i].content = {};
    chosen.push_back(i);
  }
  bringUpToDate(chosen);
}

void DescribedBuild::bringUpToDate(const std::vector<size_t>& chosen) {
  std::vector<std::pair<uint64_t, size_t>> misses;  // With the expected time of each.
  inParallel(chosen.size(), [&](size_t i) {
    Unit& unit = units[chosen[i]];
    const Lookup lookup = setups_[unit.setup]->cache->units.lookUp(requestFor(unit));
    if (lookup.result) return take(unit, *lookup.result);
    const std::lock_guard lock(mutex_);
    misses.emplace_back(lookup.expectedMilliseconds, chosen[i]);
  });
  if (misses.empty()) return;
  requireDwarfLibrary();
  std::ranges::sort(misses, std::greater());
  progress_.expect(misses.size());
  inParallel(misses.size(), [&](size_t i) { compile(units[misses[i].second]); });
}

void DescribedBuild::compile(Unit& unit) {
  const std::string what = "describe " + unit.name;
  progress_.starting(what);
  try {
    const CompileResult result =
        memory_.compile(setups_[unit.setup]->cache->units, requestFor(unit));
    if (result.state == CompileResult::State::kFailed) {
      giveUp(unit, "it does not compile",
             result.errors.empty() ? result.messages : result.errors[0].message);
    } else {
      take(unit, result);
      if (result.state == CompileResult::State::kCompiled) ++compiledUnits;
      return progress_.finished(what, result.reason, "");
    }
  } catch (const Error& failure) {
    giveUp(unit, "its layouts cannot be read", failure.what());
  }
  progress_.failed(what, "");
}

void DescribedBuild::runExtra(
    size_t unit, const ExtraRun& how,
    const std::function<void(const CompilerRun&, const DescribingCompiler&)>& use) {
  const std::string what = strf("{} {}", how.purpose, units[unit].name);
  progress_.expect(1);
  progress_.starting(what);
  CompileRequest request = requestFor(units[unit]);
  const std::shared_ptr<void> memory = memory_.reserve(request);
  const TempFolder folder{scratchParent()};
  if (!how.appended.empty()) {
    request.source = folder / joined("longer", extensionOf(request.source));
    writeFile(request.source, strf("#include \"{}\"\n{}",
                                   joinPath(units[unit].folder, units[unit].source), how.appended));
  }
  const Runner runner = [&](Command command, const Watcher& watcher) {
    std::erase_if(command.args,
                  [&](const std::string& word) { return contains(how.dropped, word); });
    return progress_.runner()(command, watcher);
  };
  CompilerRun run(request, how.goal, runner);
  const LayoutCompiler& compiler = *setups_[units[unit].setup]->compiler;
  how.optimisation == Optimisation::kOff ? compiler.runWithFallback(run)
                                         : compiler.asBuilt.runOnce(run);
  progress_.finished(what, "", "");
  use(run, compiler);
}

void DescribedBuild::save() {
  for (auto& [folder, cache] : caches_) cache.save();
}

}  // namespace kflags
