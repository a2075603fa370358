// What one switch adds to the config header. The header is made of these lines, and so are the
// symbols that the cache compares, so the two cannot disagree.
#pragma once

#include "kflags/portable/outside_checks.h"

namespace kflags {

// In the header's order. A constant with a macro's name can be declared only while that macro is
// undefined, so the checks undefine each, and the macros come last.
enum class HeaderPart { kChecks, kConstants, kPragmaConstants, kMacros };

// KFLAG(NAME) expands a macro of this name and NAME.
inline constexpr std::string_view kKflagPrefix = "KFLAGS_VALUE_";

// An inline variable has one value in a program, so each value of such a switch gets its own.
inline void appendConstant(std::string& out, const SwitchShape& spec, const std::string& constant) {
  if (spec.isGuarded) return append(out, "KFLAGS_CONSTANT ", constant, ";\n");
  append(out, "inline namespace kflags_value_",
         withWordChars(markOf(spec, {spec.name, constant, std::nullopt})), " { KFLAGS_CONSTANT ",
         constant, "; }\n");
}

inline void writeConstants(const Spelling& spelling, LineSink& sink) {
  const SwitchShape& spec = *spelling.shape;
  if (!spelling.enumClass.empty())
    append(sink.linesFor(spec.audience, spec.enumClass, spec.constant), spelling.enumClass, ";\n");
  if (!spelling.constant.empty())
    appendConstant(sink.linesFor(spec.audience, spec.constant), spec, spelling.constant);
}

inline void writeMacro(const Spelling& spelling, const Macro& macro, LineSink& sink) {
  const SwitchShape& spec = *spelling.shape;
  std::string& out = sink.linesFor(spelling.macroAudience(), macro.name);
  if (!macro.body) return append(out, "/* ", macro.name, " is not defined. */\n");
  // The checks leave such a macro alone once the C library has raised it.
  const bool mayBeRaised = isFeatureTestMacro(macro.name);
  if (mayBeRaised) append(out, "#ifndef ", macro.name, '\n');
  appendDefine(out, {"", macro.name, spec.macroParameters}, *macro.body,
               openclBody(spec.type, *macro.body));
  if (mayBeRaised) out += "#endif\n";
  if (!macro.number) appendBodyMark(out, spec, macro);
}

inline void writeMacros(const Spelling& spelling, LineSink& sink) {
  const SwitchShape& spec = *spelling.shape;
  if (!spec.doc.empty())
    append(sink.linesFor(spelling.macroAudience()), "/* ", commentText(spec.doc), " */\n");
  for (const Macro& macro : spelling.macros) writeMacro(spelling, macro, sink);
  if (spelling.kflagName.empty()) return;
  appendDefine(sink.linesFor(spec.audience, spelling.kflagName),
               {kKflagPrefix, spelling.kflagName, "(_)"}, spelling.kflagBody,
               openclBody(spec.type, spelling.kflagBody));
}

inline void writeLines(const SpeltSwitches& switches, const Spelling& spelling, HeaderPart part,
                       LineSink& sink) {
  if (part == HeaderPart::kChecks) writeOutsideChecks(switches, spelling, sink);
  if (part == HeaderPart::kConstants) writeConstants(spelling, sink);
  if (part == HeaderPart::kPragmaConstants && !spelling.pragmaConstant.empty())
    appendConstant(sink.linesFor({}, spelling.shape->macro), *spelling.shape,
                   spelling.pragmaConstant);
  if (part == HeaderPart::kMacros) writeMacros(spelling, sink);
}

}  // namespace kflags
