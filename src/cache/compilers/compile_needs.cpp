#include "compilers/compile_needs.h"

#include "kflags/cache/probe_cache.h"

namespace kflags {
namespace {

struct ThisMachine {
  explicit ThisMachine(const CompileNeeds& needs)
      : store(strf("{}/machines/{}", needs.sharedFolder,
                   hashOf(tryReadFile("/proc/sys/kernel/hostname").value_or("")).hex(16))),
        cache(needs.folder, store, nullptr, needs.inputs.files.at(0).path) {}

  Digest installationOf(const CompileNeeds& needs) {
    ProbeCache probes(store);
    const CompileProfile profile{.options = {}, .language = needs.language, .host = &gccDriver()};
    const GivenCompile given{{}, needs.compiler, {}, "", needs.language};
    const CompilerFacts facts =
        Toolchain(needs.folder, probes).givenCommand(profile, needs.compiler, given).facts;
    std::string all = encode(facts.description, facts.driverWords, facts.predefined);
    for (const std::string& program : facts.programs) encodeTo(all, cache.files.digest(program));
    return hashOf(all);
  }

  void save() {
    constexpr uint64_t kLargestStore = 64 << 20;
    cache.save();
    store.enforceLimit(kLargestStore);
  }

  Store store;
  Cache cache;
};

}  // namespace

CompileNeeds CompileNeeds::of(const CompileSetup& setup, const Inputs& inputs,
                              const std::string& sharedFolder) {
  const CompileCommand& command = setup.command;
  CompileNeeds needs{sharedFolder,
                     command.folder,
                     command.language,
                     command.start(Goal::kCompile),
                     compileEnvironment(command.language),
                     {},
                     inputs,
                     setup.placeholders};
  ThisMachine machine(needs);
  needs.installation = machine.installationOf(needs);
  Strings further = setup.limits.namedFiles;
  if (const SwitchSet& switches = setup.switches; !switches.header.empty())
    further.push_back(joinPath(switches.folder, switches.header));
  for (const std::string& path : further)
    needs.inputs.files.push_back({path, InputFile::Kind::kData, machine.cache.files.digest(path)});
  machine.save();
  return needs;
}

std::string CompileNeeds::unmetHere() const {
  if (compileEnvironment(language) != variables)
    return "the compiler has other variables, such as CPATH";
  ThisMachine machine(*this);
  const std::optional<std::string> change = machine.cache.inputs.whatChanged(inputs, placeholders);
  const bool hasSameCompiler = machine.installationOf(*this) == installation;
  machine.save();
  return hasSameCompiler ? change.value_or("") : "the compiler or one of its parts differs";
}

}  // namespace kflags
