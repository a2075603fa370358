// Which units can share a precompiled header.
#include "kflags/toolchain/precompiling.h"
#include "precompiled/precompiled_lines.h"

namespace kflags {

Outline outlineOfUnit(const CompileRequest& request) {
  const std::string path = joinPath(request.setup.command.folder, request.source);
  return outlineOf(tryReadFile(path).value_or(""), Layout::kDrop);
}

std::vector<Opening> openingsOf(const CompileRequest& request, UnitServices& services) {
  const CompileSetup& setup = request.setup;
  std::vector<Opening> openings;
  if (!canPrecompile(setup.command) || setup.limits.isForbidden ||
      setup.compiler->readsFileBeforeHeader())
    return openings;
  const Outline source = outlineOfUnit(request);
  if (setup.isInDoubt(source.doubt)) return openings;
  const std::string folder(parentOf(request.source));
  const auto isBesideSource = [&](const std::string& name) {
    return !services.inputs.search().find({}, {name, folder}).empty();
  };
  const Digest command = digestOf(setup.compiler->start(Goal::kCompile), setup.command.language);
  for (FirstLines& lines : firstLinesOf(source)) {
    // A condition may ask for a header, also through a macro.
    const bool needsFolder =
        lines.hasCondition || std::ranges::any_of(lines.quotedNames, isBesideSource);
    const std::string ownFolder = needsFolder ? folder : "";
    const Digest key = digestOf(command, lines.text, ownFolder);
    openings.push_back({std::move(lines), ownFolder, key});
  }
  return openings;
}

}  // namespace kflags
