// Finds the options on which host and CUDA units have to agree, and do not.
#include "audited_build.h"
#include "default_standard.h"

namespace kflags {
namespace {

constexpr const char* kStandardDiffers = "std-differs";

std::string shownChoice(const AbiChoice& choice) {
  if (!choice.isDefault) return choice.option;
  return choice.option.empty() ? "the default" : strf("the default, {}", choice.option);
}

// Each DLL links a C runtime library of its own.
bool isInDll(const DatabaseUnit* unit) {
  return std::ranges::any_of(unit->macros, [](const auto& macro) {
    return macro.first == "_WINDLL" || isExportMacro(macro.first);
  });
}

std::string helpForChoice(const DatabaseUnit* cuda, const AbiChoice& wanted) {
  if (cuda->item && wanted.isRuntime())
    return "set Runtime under CudaCompile to InheritFromHost, and give no file a RuntimeLibrary "
           "of its own";
  if (wanted.isDefault) return "take that option away from nvcc, or give it to the host code too";
  if (cuda->item)
    return strf("add -Xcompiler {} to AdditionalOptions under CudaCompile", wanted.option);
  // In CUDA 13.0, device code keeps the target's sign of char whatever -Xcompiler says.
  const char* forDevice = isOneOf(wanted.option, "-funsigned-char -fno-signed-char")
                              ? ", and for device code -Xcicc --unsigned_chars"
                              : "";
  return strf("give nvcc -Xcompiler={}{}", wanted.option, forDevice);
}

// A plain `nvcc` does not show its target, so all units go by the first command that shows one.
bool buildHasUnsignedChar(const DatabaseUnits& units) {
  for (const DatabaseUnit* unit : units) {
    if (const std::optional<bool> known = hasUnsignedChar(unit->compiler, unit->others))
      return *known;
  }
  return AbiTarget().hasUnsignedChar;
}

bool definesTypes(const SourceFile& file) {
  return std::ranges::any_of(file.stretches, &SourceFile::Stretch::shapesTypes);
}

bool hasWideCharacters(const SourceFile& file) {
  return std::ranges::any_of(
      split("wchar_t wstring wstring_view WCHAR TCHAR LPWSTR LPCWSTR LPTSTR LPCTSTR", ' '),
      [&](std::string_view word) { return file.mentions(word); });
}

// `isException` says that other host units agree with the CUDA unit.
std::string excuseForChoice(AuditedBuild& build, const DatabaseUnit* cuda, const DatabaseUnit* host,
                            const AbiChoice& choice, bool isException) {
  if (!build.partners.mayMeet(cuda, host)) return kNeverLinked;
  const bool isOneTarget = cuda->target == host->target;
  if (isOneTarget && !isException) return {};
  if (choice.harm == AbiChoice::Harm::kLayout)
    return build.reads.shareHeader(*cuda, *host, definesTypes)
               ? ""
               : "no header of both was seen to define a type";
  if (choice.isOnlyForWideCharacters)
    return build.reads.shareHeader(*cuda, *host, hasWideCharacters)
               ? ""
               : "no header of both was seen to use wide characters";
  return !isOneTarget && (isInDll(cuda) || isInDll(host))
             ? "one of them seems to be in a DLL of its own"
             : "";
}

void compareChoices(AuditedBuild& build, const DatabaseUnit* cuda, const DatabaseUnit* host,
                    const AbiChoice& own, const AbiChoice& theirs, const std::string& excuse) {
  Finding finding =
      findingAt(cuda, kOptionDiffers, "",
                strf("{} differs: {} has {}, but {} has {}", own.subject, codeOf(cuda),
                     shownChoice(own), codeOf(host), shownChoice(theirs)),
                helpForChoice(cuda, theirs));
  Strings macros;
  for (const std::string& name : own.macros) {
    if (!contains(theirs.macros, name)) macros.push_back(name);
  }
  for (const std::string& name : theirs.macros) {
    if (!contains(own.macros, name)) macros.push_back(name);
  }
  if (!macros.empty()) {
    finding.subject = macros[0];
    finding.diagnostic.note({}, strf("so only one of them has {}", join(macros, " and ")));
  }
  const bool isFinding = build.add(cuda, std::move(finding), excuse, own.subject);
  if (!isFinding && own.harm != AbiChoice::Harm::kLink) return;
  for (const std::string& name : macros) {
    build.silence(kMacroDiffers, name, cuda);
    build.silence(kMacroDiffers, name, host);
  }
}

// Where the compiler cannot be asked: current GCC, clang and nvcc take C++17, and cl.exe C++14.
std::string effectiveStandard(const DatabaseUnit& unit) {
  if (!unit.standard.empty()) return unit.standard;
  if (unit.backend == Backend::kMsvc) return "14";
  const std::optional<std::string> asked =
      unit.isOnWindows ? std::nullopt : defaultStandardOf(unit);
  return replaceAll(asked.value_or("17"), "gnu++", "");
}

// nvcc.exe without -std takes the default of cl.exe or its own, depending on its release.
bool haveOneStandard(const DatabaseUnit* cuda, const DatabaseUnit* host) {
  return host->standard == cuda->standard || effectiveStandard(*host) == effectiveStandard(*cuda) ||
         (cuda->standard.empty() && takesMsvcOptions(*cuda) && effectiveStandard(*host) == "14");
}

void checkStandard(AuditedBuild& build, const DatabaseUnit* cuda) {
  DatabaseUnits hosts = build.otherSide(cuda);
  std::erase_if(hosts, [](const DatabaseUnit* host) { return host->language == Language::kC; });
  if (std::ranges::any_of(hosts, [&](const auto* host) { return haveOneStandard(cuda, host); }))
    return;
  for (const DatabaseUnit* host : hosts) {
    const std::string own = effectiveStandard(*cuda);
    const std::string theirs = effectiveStandard(*host);
    Finding finding =
        findingAt(cuda, kStandardDiffers, "__cplusplus",
                  strf("{} is C++{}, but {} is C++{}", codeOf(cuda), own, codeOf(host), theirs),
                  "use one -std: headers that test __cplusplus can give one type two layouts");
    const SourceFile* test =
        build.reads.standardTest(*cuda, *host, {cplusplusOf(own), cplusplusOf(theirs)});
    if (test != nullptr)
      finding.diagnostic.note({}, strf("the standard is tested in {}", test->document.name()));
    const bool isKnown = statusOf(cuda->path).isFile() && statusOf(host->path).isFile();
    const char* excuse = test == nullptr && isKnown
                             ? "no header of both was seen to test the standard"
                         : build.partners.mayMeet(cuda, host) ? ""
                                                              : kNeverLinked;
    if (build.add(cuda, std::move(finding), excuse)) return;
  }
}

}  // namespace

void checkAbiOptions(AuditedBuild& build) {
  std::map<WordSize, std::map<const DatabaseUnit*, std::vector<AbiChoice>>> choicesBySize;
  const bool isCharUnsigned = buildHasUnsignedChar(build.units);
  for (const DatabaseUnit* cuda : build.units) {
    if (!cuda->isCuda()) continue;
    const auto [entry, isNew] = choicesBySize.try_emplace(wordSizeOf(*cuda));
    auto& choices = entry->second;
    if (isNew) {
      for (const DatabaseUnit* unit : build.units)
        choices[unit] = abiChoicesOf(*unit, {entry->first, isCharUnsigned});
    }
    DatabaseUnits hosts = build.otherSide(cuda);
    std::erase_if(hosts, [&](const DatabaseUnit* host) {
      return takesMsvcOptions(*host) != takesMsvcOptions(*cuda) ||
             (build.hasMain(cuda) && build.hasMain(host));
    });
    for (size_t i = 0; i < choices[cuda].size(); ++i) {
      const AbiChoice& own = choices[cuda][i];
      const bool isLinked = cuda->product == Product::kObject;
      if (own.harm < (isLinked ? AbiChoice::Harm::kLink : AbiChoice::Harm::kLayout)) continue;
      const auto agrees = [&](const DatabaseUnit* host) {
        return choices[host][i].index == own.index;
      };
      const bool someAgree = std::ranges::any_of(hosts, agrees);
      // Without the links, a library may be meant for the one program that agrees with it.
      const bool mayBeForAnother = someAgree && !build.partners.knows(cuda);
      for (const DatabaseUnit* host : hosts) {
        if (agrees(host) || (mayBeForAnother && host->target != cuda->target)) continue;
        compareChoices(build, cuda, host, own, choices[host][i],
                       excuseForChoice(build, cuda, host, own, someAgree));
      }
    }
  }
}

void checkStandards(AuditedBuild& build) {
  for (const DatabaseUnit* unit : build.units) {
    if (unit->isCuda() && !build.isReported(kStandardDiffers, "__cplusplus", unit))
      checkStandard(build, unit);
  }
}

}  // namespace kflags
