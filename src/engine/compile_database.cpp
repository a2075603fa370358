#include "compile_database.h"

#include <unordered_set>

namespace kflags {

std::string compileDatabase(const PlannedVariant& planned, VariantSetups& setups,
                            bool keepsOthers) {
  const std::string& project = planned.project.folder;
  const std::string folder = planned.forTools(planned.folder);
  JsonWriter json;
  json.array();
  std::unordered_set<std::string> outputs;
  for (const Unit& unit : planned.plan.units) {
    const CompileSetup& setup = setups.of(unit.profile);
    if (setup.command.library != nullptr) continue;  // It has no command.
    const std::string& output = *outputs.insert(joinPath(planned.folder, unit.output)).first;
    json.object().key("directory").string(project);
    json.key("file").string(joinPath(project, unit.source)).key("output").string(output);
    json.key("arguments")
        .strings(setup.plainCommand(unit.source, joinPath(folder, unit.output)),
                 JsonWriter::Layout::kOneLine)
        .end();
  }
  if (keepsOthers) {
    const Document earlier(kCompileDatabase,
                           tryReadFile(joinPath(planned.folder, kCompileDatabase)).value_or("[]"));
    Problems().attempt([&] {
      for (const Json& entry : parseJson(earlier).items) {
        if (!outputs.contains(entry["output"].text)) json.value(entry);
      }
    });
  }
  return json.finish();
}

}  // namespace kflags
