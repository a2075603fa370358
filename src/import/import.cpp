// Puts a manifest together: what all units share is said once, and the rest in rules.
#include "importing.h"
#include "kflags/import/init.h"
#include "kflags/support/files.h"
#include "kflags/support/glob.h"

namespace kflags {
namespace {

constexpr auto kOneLine = JsonWriter::Layout::kOneLine;

struct ImportedUnit {
  const DatabaseUnit* unit;
  std::string source;
  OptionValues options;
};

struct ImportedTarget {
  std::string name;
  TargetKind kind;
  std::vector<ImportedUnit*> units;
};

// Whether the option has any effect on such a unit.
bool concerns(Option option, const DatabaseUnit& unit) {
  const bool cuda = unit.language == Language::kCuda;
  switch (option) {
    case Option::kStd: return unit.language != Language::kC;
    case Option::kCStd:
    case Option::kCc: return unit.language == Language::kC;
    case Option::kCxx: return unit.language == Language::kCxx;
    case Option::kArch:
    case Option::kNvcc:
    case Option::kCudaHost: return cuda;
    default: break;
  }
  const auto& spellings = specOf(option).spellings;
  return cuda || spellings[static_cast<size_t>(Backend::kNvcc)].empty() ||
         !spellings[static_cast<size_t>(Backend::kHost)].empty();
}

// Moves out what the units agree on. For a list, that is the start that they have in common.
OptionValues takeCommon(std::vector<ImportedUnit>& units) {
  OptionValues common;
  for (const OptionSpec& spec : optionTable()) {
    std::optional<Strings> shared;
    for (ImportedUnit& one : units) {
      if (!concerns(spec.id, *one.unit)) continue;
      const Strings& own = one.options[spec.id];
      if (!shared) shared = own;
      const auto differs =
          std::mismatch(shared->begin(), shared->end(), own.begin(), own.end()).first;
      shared->erase(
          spec.shape == OptionSpec::Shape::kList || *shared == own ? differs : shared->begin(),
          shared->end());
    }
    if (shared && !shared->empty() && shared->back() == "-include") shared->pop_back();
    if (shared && !shared->empty()) common[spec.id] = *shared;
    for (ImportedUnit& one : units) {
      Strings& own = one.options[spec.id];
      if (shared && concerns(spec.id, *one.unit))
        own.erase(own.begin(), own.begin() + static_cast<std::ptrdiff_t>(shared->size()));
      if (own.empty()) one.options.erase(spec.id);
    }
  }
  return common;
}

void writeOptions(JsonWriter& json, const OptionValues& options, JsonWriter::Layout layout) {
  using Shape = OptionSpec::Shape;
  json.key("options").object(layout);
  for (const auto& [option, values] : options) {
    const OptionSpec& spec = specOf(option);
    json.key(spec.key);
    spec.shape >= Shape::kArch   ? json.strings(values, kOneLine)
    : spec.shape == Shape::kText ? json.string(values[0])
                                 : json.raw(values[0]);
  }
  json.end();
}

// A program for each main(). The other units of its group are part of it, or a library if several
// share them.
std::vector<ImportedTarget> groupIntoTargets(std::vector<ImportedUnit>& units, SourceIndex& sources,
                                             const std::string& project) {
  std::map<std::pair<std::string, Product>, std::vector<ImportedUnit*>> groups;
  for (ImportedUnit& one : units) {
    std::vector<ImportedUnit*>& group = groups[{one.unit->target, one.unit->product}];
    const auto isSame = [&](const ImportedUnit* other) { return other->source == one.source; };
    if (std::none_of(group.begin(), group.end(), isSame)) group.push_back(&one);
  }
  std::vector<ImportedTarget> targets;
  const auto add = [&](const std::string& wanted, TargetKind kind,
                       const std::vector<ImportedUnit*>& members) {
    std::string name = plainName(wanted);
    const auto isTaken = [&](const ImportedTarget& other) { return other.name == name; };
    while (name == "gen" || std::any_of(targets.begin(), targets.end(), isTaken)) name += "_";
    if (!members.empty()) targets.push_back({name, kind, members});
  };
  for (auto& [key, members] : groups) {
    const std::string name = key.first.empty() ? project : key.first;
    if (key.second != Product::kObject) {
      add(name,
          static_cast<TargetKind>(static_cast<int>(TargetKind::kShared) +
                                  static_cast<int>(key.second)),
          members);
      continue;
    }
    const auto lacksMain = [&](const ImportedUnit* one) {
      return !sources.file(one->unit->path).definesMain;
    };
    const auto mains = members.size() - std::count_if(members.begin(), members.end(), lacksMain);
    if (mains > 1) {
      for (ImportedUnit* one : members) {
        const std::string_view file = fileName(one->source);
        if (!lacksMain(one))
          add(std::string(file.substr(0, file.find('.'))), TargetKind::kExecutable, {one});
      }
      std::erase_if(members, std::not_fn(lacksMain));
    }
    add(name, mains == 1 ? TargetKind::kExecutable : TargetKind::kStatic, members);
  }
  return targets;
}

// A pattern for each kind of file that is there in full, and the other files by name.
Strings patternsFor(const Import& import, const std::vector<ImportedUnit*>& units) {
  constexpr size_t kFewestForPattern = 3;
  std::map<std::string, Strings> byPattern;
  for (const ImportedUnit* one : units)
    byPattern[joinPath(parentOf(one->source), strf("*{}", extensionOf(one->source)))].push_back(
        one->source);
  Strings patterns;
  for (auto& [pattern, files] : byPattern) {
    sortUnique(files);
    extend(patterns,
           files.size() >= kFewestForPattern && Globber(import.folder, "").expand(pattern) == files
               ? Strings{pattern}
               : files);
  }
  return patterns;
}

void writeRules(JsonWriter& json, const Import& import, const ImportedTarget& target) {
  std::map<OptionValues, std::vector<ImportedUnit*>> groups;
  for (ImportedUnit* one : target.units) {
    if (!one->options.empty()) groups[one->options].push_back(one);
  }
  if (groups.empty()) return;
  json.key("rules").array();
  for (const auto& [options, members] : groups) {
    const std::string& first = members[0]->source;
    const std::string byExtension = strf("**/*{}", extensionOf(first));
    const auto matches = [&](const ImportedUnit* one) {
      return globMatches(byExtension, one->source);
    };
    const auto matching =
        static_cast<size_t>(std::count_if(target.units.begin(), target.units.end(), matches));
    const bool isWholeKind =
        matching == members.size() && std::all_of(members.begin(), members.end(), matches);
    json.object().key("files").strings(
        isWholeKind ? Strings{byExtension} : patternsFor(import, members), kOneLine);
    writeOptions(json, options, kOneLine);
    json.end();
  }
  json.end();
}

void writeTargets(JsonWriter& json, const Import& import,
                  const std::vector<ImportedTarget>& targets) {
  Strings libraries;
  for (const ImportedTarget& target : targets) {
    if (target.kind == TargetKind::kStatic) libraries.push_back(target.name);
  }
  json.key("targets").object();
  for (const ImportedTarget& target : targets) {
    json.key(target.name)
        .object()
        .key("kind")
        .string(kTargetKindNames[static_cast<size_t>(target.kind)]);
    json.key("sources").strings(patternsFor(import, target.units));
    if (target.kind == TargetKind::kExecutable && !libraries.empty())
      json.key("deps").strings(libraries, kOneLine);
    writeRules(json, import, target);
    json.end();
  }
}

}  // namespace

std::string Import::pathFor(const std::string& absolute) const {
  const std::string relative = relativePath(absolute, folder);
  const bool isInstalled = absolute.starts_with("/usr/") || absolute.starts_with("/opt/");
  return relative.starts_with(isInstalled ? ".." : "../..") ? absolute : relative;
}

std::string manifestFromDatabase(const std::string& database, const std::string& folder,
                                 Console& console) {
  const Database read(database, console);
  Import import{read, folder, console, {}};
  SourceIndex sources;
  std::vector<ImportedUnit> units;
  for (const DatabaseUnit& unit : read.units) {
    if (!statusOf(unit.path).isFile()) import.warn(unit.where, "this source does not exist here");
    extend(import.files, sources.withHeaders({unit.path}, unit.includeFolders));
    units.push_back({&unit, import.pathFor(unit.path), importOptions(import, unit)});
  }
  sortUnique(import.files);
  for (const Diagnostic& warning : sources.warnings()) console.report(warning);

  const std::string name = plainName(fileName(folder));
  JsonWriter json = jsonDocument();
  importSwitches(import, json.key("name").string(name).key("switches").object());
  OptionValues common = takeCommon(units);
  // nvcc would otherwise take `cxx` too, which the original build did not give it.
  const bool wrapsOnlyHost =
      common.contains(Option::kCxx) &&
      std::any_of(read.units.begin(), read.units.end(),
                  [](const DatabaseUnit& unit) { return isCudaCompiler(unit.backend); });
  if (wrapsOnlyHost) common.try_emplace(Option::kCudaHost, Strings{"g++"});
  common.merge(guessLibraries(import));
  writeOptions(json.end(), common, JsonWriter::Layout::kLines);
  writeTargets(json, import, groupIntoTargets(units, sources, name));
  return json.finish();
}

}  // namespace kflags
