#include "twins/twin_units.h"

#include "kflags/project/file_patterns.h"

namespace kflags {

Strings TwinUnits::symbolsThatDependOnValues(Twin a, Twin b, const Strings& symbols) {
  const auto key = LocalKey<Strings>::of("twin", keyOf(a), keyOf(b), symbols);
  if (std::optional<Strings> known = search_.store.load(key)) return std::move(*known);
  Strings confirmed;
  const bool differsOnlyInValues =
      unitOf(a).source == unitOf(b).source && setupOf(a).command.words == setupOf(b).command.words;
  for (const std::string& symbol : symbols) {
    if (ownListing(a).differsFrom(ownListing(b), symbol) &&
        (differsOnlyInValues || dependsOnValues(a, b, symbol) || dependsOnValues(b, a, symbol)))
      confirmed.push_back(symbol);
  }
  search_.store.save(key, confirmed);
  return confirmed;
}

// Other options or another source may be the cause too, so this changes nothing but the values.
bool TwinUnits::dependsOnValues(Twin twin, Twin other, const std::string& symbol) {
  const std::optional<CodeListing>& changed = listing(twin, valuesOf(other));
  return !changed || !changed->symbols().contains(symbol) ||
         ownListing(twin).differsFrom(*changed, symbol);
}

const CodeListing& TwinUnits::ownListing(Twin twin) {
  const std::optional<CodeListing>& own = listing(twin, valuesOf(twin));
  if (!own) {
    throw Error(
        strf("cannot compile {} to assembly, to compare its symbols with those of other "
             "values: {}",
             unitOf(twin).source, failure_));
  }
  return *own;
}

// Rules may derive options from a switch. Those that decide how the source reads follow the
// values.
Profile TwinUnits::profileWith(Twin twin, size_t values) const {
  Profile profile = plan_.profiles[unitOf(twin).profile];
  if (values == profile.values) return profile;
  profile.values = values;
  const auto holdsUnit = [&](const TargetPlan& one) { return contains(one.units, twin.unit); };
  const Target* owner = std::ranges::find_if(plan_.targets, holdsUnit)->target;
  const Variant& variant = plan_.variantOf(values);
  FilePatterns patterns(search_.project);
  const Options other = optionsFor(
      variant, owner, rulesFor(variant, owner, patterns.matching({unitOf(twin).source})));
  profile.options[Option::kIncludeDirs] = other[Option::kIncludeDirs];
  for (const Option list : {Option::kHost, Option::kNvcc, Option::kClangCuda, Option::kHip}) {
    const auto setsMacro = [](const OptionItem& item) {
      return item.text.size() > 2 && (item.text.starts_with("-D") || item.text.starts_with("-U"));
    };
    std::erase_if(profile.options[list], setsMacro);
    std::ranges::copy_if(other[list], std::back_inserter(profile.options[list]), setsMacro);
  }
  return profile;
}

// Nothing if the unit does not compile with these values.
const std::optional<CodeListing>& TwinUnits::listing(Twin twin, size_t values) {
  const auto [entry, added] = listings_.try_emplace({twin.unit, values});
  if (!added) return entry->second;
  const std::unique_ptr<CompileSetup> setup = search_.setups.make(profileWith(twin, values));
  // Some inline assembly compiles only with the optimiser.
  for (const Optimiser optimiser : {Optimiser::kOff, Optimiser::kAsGiven}) {
    if (!entry->second) entry->second = compile(*setup, unitOf(twin).source, optimiser);
  }
  return entry->second;
}

std::optional<CodeListing> TwinUnits::compile(const CompileSetup& setup, const std::string& source,
                                              Optimiser optimiser) {
  const TempFolder scratch{scratchParent()};
  for (const Command& command :
       assemblyCommands(setup.command, setup.plainCommand(source, scratch / kHostAssembly),
                        scratch.path(), optimiser)) {
    const ProcessResult result = search_.runner(command, {});
    failure_ = result.output;
    // Device code that needs another unit's cannot be listed alone.
    if (!result.ok() && !statusOf(scratch / kHostAssembly).isFile()) return std::nullopt;
  }
  CodeListing code;
  code.addHostCode(tryReadFile(scratch / kHostAssembly).value_or(""));
  for (const FolderEntry& entry : listFolder(scratch.path())) {
    if (entry.name.ends_with(kDeviceAssembly)) code.addDeviceCode(readFile(scratch / entry.name));
  }
  return code;
}

}  // namespace kflags
