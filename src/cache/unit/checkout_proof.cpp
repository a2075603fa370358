#include "unit/checkout_proof.h"

#include "kflags/support/elf.h"

namespace kflags {
namespace {

// nvcc names an unnamed namespace after a hash of the source's path, and exports such names. They
// would clash if objects of two copies of the source met in a link, which they can only if the
// source defines nothing else for all to see.
bool exportsOnlyOwnNames(std::string_view object) {
  if (!object.starts_with("\177ELF") || !has(object, "_GLOBAL__N__")) return false;
  std::vector<ElfFile::Symbol> exported = ElfFile(object).symbols();
  std::erase_if(exported, [](const ElfFile::Symbol& one) {
    return !one.isDefined() || one.isLocal() || one.isWeak() || has(one.name, "kflags");
  });
  return !exported.empty() && std::ranges::all_of(exported, [](const ElfFile::Symbol& one) {
    return has(one.name, "_GLOBAL__N__");
  });
}

Strings projectPaths(const CompileSetup& setup, const Inputs& inputs) {
  Strings paths;
  for (const InputFile& file : inputs.files) {
    if (file.isProjectFile()) paths.push_back(setup.placeholders.located(file.path));
  }
  return paths;
}

// Compilers differ in which of several matching maps they apply, so every match counts. What each
// map leads to is in the unit's key.
Digest afterPrefixMaps(const Strings& paths, const Checkout& checkout, bool PrefixMap::*covers) {
  std::string all;
  for (const std::string& path : paths) {
    std::string mapped;
    for (size_t i = 0; i < checkout.prefixMaps.size(); ++i) {
      const PrefixMap& map = checkout.prefixMaps[i];
      if (map.*covers && path.starts_with(map.from))
        mapped += encode(i, path.substr(map.from.size()));
    }
    encodeTo(all, mapped.empty() ? path : mapped);
  }
  return hashOf(all);
}

}  // namespace

PathUse pathUseIn(const CompilerRun& run) {
  const CompileSetup& setup = run.request.setup;
  const Strings folders = setup.checkout.folders.folders();
  Strings signs = {"__builtin_FILE", "__builtin_source_location"};
  // clang calls a lambda or an unnamed type after its file.
  if (setup.command.hidesLinesInObjects()) extend(signs, {"__PRETTY_FUNCTION__", "FUNCSIG"});
  const auto addStartOf = [&](const std::string& folder) {
    // A compiler may escape what is not ASCII.
    signs.push_back(
        joined('"', std::string(folder.begin(), std::ranges::find_if_not(folder, isAscii))));
  };
  std::ranges::for_each(folders, addStartOf);
  // A path that a map has changed cannot be told from other text.
  for (const PrefixMap& map : setup.checkout.prefixMaps) {
    const auto overlaps = [&](const std::string& folder) {
      return folder.starts_with(map.from) || map.from.starts_with(folder);
    };
    if (map.coversMacros && std::ranges::any_of(folders, overlaps)) return PathUse::kPossible;
  }
  const auto usesNoPath = [&](const std::string& pass) {
    bool isFree = false;
    viewFile(pass, [&](std::string_view text) { isFree = !codeHasAnyOf(text, signs); });
    return isFree;
  };
  const Strings passes = run.passes();
  return setup.command.textIsComparable() && !passes.empty() &&
                 std::ranges::all_of(passes, usesNoPath)
             ? PathUse::kNone
             : PathUse::kPossible;
}

CheckoutProof CheckoutProof::of(const CompileSetup& setup, const Inputs& inputs, PathUse use) {
  Strings paths = projectPaths(setup, inputs);
  CheckoutProof proof;
  proof.checkoutId = setup.checkout.id();
  proof.macroPaths = afterPrefixMaps(paths, setup.checkout, &PrefixMap::coversMacros);
  proof.pathUse = use;
  if (!setup.switches.header.empty()) paths.push_back(setup.switches.folder);
  if (setup.checkout.needsSamePaths) proof.speltPaths = digestOf(paths);
  if (!setup.limits.recordsFolder) return proof;
  if (!setup.checkout.namesWorkingFolder) paths.push_back(setup.checkout.workingFolder);
  proof.debugPaths = afterPrefixMaps(paths, setup.checkout, &PrefixMap::coversDebugInformation);
  return proof;
}

void CheckoutProof::noteFoldersIn(std::string_view object, const CompileSetup& setup,
                                  const Inputs& inputs) {
  const Strings paths = projectPaths(setup, inputs);
  isBound = isBound || (setup.command.given && setup.command.backend == Backend::kNvcc &&
                        exportsOnlyOwnNames(object));
  // Otherwise the compiler has had no path to put there, and a match is mere chance.
  if (!setup.limits.recordsFolder && std::ranges::none_of(paths, isAbsolute) &&
      (setup.switches.header.empty() || !isAbsolute(setup.switches.folder)))
    return;
  for (const std::string& folder : setup.checkout.folders.folders()) {
    if (has(object, folder + "/") || has(object, folder + '\0')) addOnce(foldersInOutput, folder);
  }
}

bool CheckoutProof::isFromHere(const CompileSetup& setup) const {
  return checkoutId == setup.checkout.id();
}

CheckoutProof::Verdict CheckoutProof::judge(const CompileSetup& setup, const Inputs& inputs) const {
  if (isFromHere(setup)) return Verdict::kHolds;
  const Strings folders = setup.checkout.folders.folders();
  const CheckoutProof here = of(setup, inputs, pathUse);
  const auto isPresent = [&](const std::string& folder) { return contains(folders, folder); };
  if (isBound || speltPaths != here.speltPaths || debugPaths != here.debugPaths ||
      !std::ranges::all_of(foldersInOutput, isPresent))
    return Verdict::kFails;
  if (macroPaths == here.macroPaths || pathUse == PathUse::kNone) return Verdict::kHolds;
  return pathUse == PathUse::kUnknown ? Verdict::kHoldsIfNoPathIsUsed : Verdict::kFails;
}

}  // namespace kflags
