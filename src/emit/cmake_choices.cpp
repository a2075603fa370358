// What kflags_target needs to show the switches as cache variables.
#include "cmake_text.h"
#include "kflags/emit/integration.h"

namespace kflags {

std::string cmakeChoices(const Manifest& manifest) {
  std::string out;
  Strings settable;
  Strings derived;
  for (const Switch& spec : manifest.switches) {
    (spec.derived ? derived : settable).push_back(spec.name);
    if (spec.derived) continue;
    const bool mayBeEmpty = spec.type == Type::kString || spec.type == Type::kToken;
    setCmakeVariable(out, "kind_" + spec.name,
                     isBoolean(spec.type) ? "BOOL" : (mayBeEmpty ? "TEXT" : "WORD"));
    Strings doc = {spec.doc.empty() ? strf("The switch {}.", spec.name) : oneLine(spec.doc)};
    if (spec.min) doc.push_back(strf("At least {}.", valueText(spec.type, *spec.min)));
    if (spec.max) doc.push_back(strf("At most {}.", valueText(spec.type, *spec.max)));
    if (spec.when) doc.push_back(strf("Needs {}.", oneLine(spec.when->text)));
    if (doc.size() > 1 && !doc[0].ends_with('.')) doc[0] += '.';
    setCmakeVariable(out, "doc_" + spec.name, join(doc, " "));
    Strings choices;
    for (const Value& value : spec.values)
      choices.push_back(backslashed(valueText(spec.type, value), ";"));
    setCmakeVariable(out, "choices_" + spec.name, join(choices, ";"));
  }
  setCmakeVariable(out, "settable", join(settable, ";"));
  setCmakeVariable(out, "derived", join(derived, ";"));
  return out;
}

}  // namespace kflags
