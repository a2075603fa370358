#include "kflags/emit/header_lines.h"

#include "kflags/emit/landmarks.h"
#include "outside_checks.h"

namespace kflags {
namespace {

void writeConstants(const Definition& definition, LineSink& sink) {
  const Switch& spec = *definition.spec;
  if (!definition.enumClass.empty())
    append(sink.linesFor(spec.audience, spec.enumClass, spec.constant), definition.enumClass,
           ";\n");
  if (!definition.constant.empty())
    append(sink.linesFor(spec.audience, spec.constant), "KFLAGS_CONSTANT ", definition.constant,
           ";\n");
}

void writeMacro(const Definition& definition, const Macro& macro, LineSink& sink) {
  const Switch& spec = *definition.spec;
  std::string& out = sink.linesFor(definition.macroAudience(), macro.name);
  if (!macro.body) return append(out, "/* ", macro.name, kUndefinedEnding, '\n');
  // The checks leave such a macro alone once the C library has raised it.
  const bool mayBeRaised = isFeatureTestMacro(macro.name);
  if (mayBeRaised) append(out, "#ifndef ", macro.name, '\n');
  appendDefine(out, {"", macro.name, spec.macroParameters}, *macro.body,
               openclBody(spec.type, *macro.body));
  if (mayBeRaised) out += "#endif\n";
  if (!macro.number) appendBodyMark(out, spec, macro);
}

void writeMacros(const Definition& definition, LineSink& sink) {
  const Switch& spec = *definition.spec;
  if (!spec.doc.empty())
    append(sink.linesFor(definition.macroAudience()), "/* ", commentText(spec.doc), " */\n");
  for (const Macro& macro : definition.macros) writeMacro(definition, macro, sink);
  if (definition.kflagName.empty()) return;
  appendDefine(sink.linesFor(spec.audience, definition.kflagName),
               {kKflagPrefix, definition.kflagName, "(_)"}, definition.kflagBody,
               openclBody(spec.type, definition.kflagBody));
}

}  // namespace

void writeLines(const Definitions& definitions, const Definition& definition, HeaderPart part,
                LineSink& sink) {
  if (part == HeaderPart::kChecks) writeOutsideChecks(definitions, definition, sink);
  if (part == HeaderPart::kConstants) writeConstants(definition, sink);
  if (part == HeaderPart::kPragmaConstants && !definition.pragmaConstant.empty())
    append(sink.linesFor({}, definition.spec->macro), "KFLAGS_CONSTANT ", definition.pragmaConstant,
           ";\n");
  if (part == HeaderPart::kMacros) writeMacros(definition, sink);
}

}  // namespace kflags
