// Compiles a unit with a precompiled header.
#include "precompiled/precompiled_lines.h"

#include "kflags/scan/precompilable.h"
#include "kflags/toolchain/precompiling.h"

namespace kflags {

bool PrecompiledLines::mayReadPaths(const std::string& file) const {
  const std::lock_guard lock(mutex_);
  const auto [entry, isNew] = readsPaths_.try_emplace(file, true);
  bool& reads = entry->second;
  if (isNew) {
    viewFile(joinPath(setup_.command.folder, file),
             [&](std::string_view bytes) { reads = mayReadPathOfHeader(bytes); });
  }
  return reads;
}

std::unique_ptr<CompilerRun> PrecompiledLines::compile(const CompileRequest& request,
                                                       UnitServices& services,
                                                       const Runner& runner) const {
  if (needsOwnCode_ && !hasCertainCode(outlineOfUnit(request))) return nullptr;
  auto run = std::make_unique<CompilerRun>(request, Goal::kCompile, runner);
  run->precompiledWords = wordsToTakePrecompiled(setup_.command, folder_.path());
  setup_.compiler->run(*run, services.sources());
  if (!run->isOk || !run->messages.empty() || mayHaveOtherNames(setup_.command, run->output.bytes))
    return nullptr;

  Strings own = std::move(run->dependencies);
  std::erase_if(own, [&](const std::string& path) { return listedNames_.contains(path); });
  if (own.empty()) return nullptr;
  if (renamesHeaders_ &&
      std::ranges::any_of(own, [&](const std::string& path) { return mayReadPaths(path); }))
    return nullptr;
  // The message of an assertion may have such a path.
  if (std::ranges::any_of(renamedFolders_,
                          [&](const std::string& path) { return has(run->output.bytes, path); }))
    return nullptr;
  own.insert(own.begin() + 1, files_.begin(), files_.end());
  run->dependencies = std::move(own);
  return run;
}

bool PrecompiledLines::holdsFor(const Analysis& analysis) const {
  // GCC skips a copy of a precompiled `#pragma once` header, whatever the copy's time.
  const auto mayBeSkipped = [&](const InputFile& file) {
    if (file.kind != InputFile::Kind::kSkipped && file.kind != InputFile::Kind::kData) return false;
    const std::string path =
        joinPath(setup_.command.folder, setup_.placeholders.located(file.path));
    const std::optional<std::string> text = tryReadFile(path);
    return !text || contains(wordsIn(*text), "once");
  };
  return analysis.isProven && std::ranges::none_of(analysis.unit.inputs.files, mayBeSkipped);
}

}  // namespace kflags
