// The lines by which the config header refuses a definition from outside that disagrees with it.
#pragma once

#include "kflags/portable/line_sink.h"
#include "kflags/portable/opencl_words.h"
#include "kflags/portable/spelt_switches.h"

namespace kflags {

// `#if` compares only integers. The compiler proper can compare floats, and the spellings of
// anything. KFLAGS_COMPARE_AS is defined only where both kinds of check work. In C, clang takes
// floats for constant only behind __builtin_constant_p.
inline constexpr std::string_view kComparingMacros = R"(
#ifndef KFLAGS_COMPARE
#define KFLAGS_SPELL(text) KFLAGS_SPELL_(text)
#define KFLAGS_SPELL_(text) #text
#if defined(__ASSEMBLER__)
#define KFLAGS_COMPARE(a, b, message)
#elif defined(__cplusplus) && !@OPENCL
#if @NVRTC
__device__
#endif
constexpr bool kflags_equal(const char* kflags_a, const char* kflags_b, unsigned kflags_size) {
  return kflags_size == 1 ? *kflags_a == *kflags_b
                          : kflags_equal(kflags_a, kflags_b, kflags_size / 2) &&
                                kflags_equal(kflags_a + kflags_size / 2, kflags_b + kflags_size / 2,
                                             kflags_size - kflags_size / 2);
}
#define KFLAGS_COMPARE(a, b, message) static_assert(sizeof(KFLAGS_SPELL(a)) == sizeof(KFLAGS_SPELL(b)) && \
  kflags_equal(KFLAGS_SPELL(a), KFLAGS_SPELL(b), sizeof(KFLAGS_SPELL(a))), message);
#elif defined(__GNUC__) || defined(__clang__)
#define KFLAGS_COMPARE(a, b, message) \
  __extension__ _Static_assert(__builtin_strcmp(KFLAGS_SPELL(a), KFLAGS_SPELL(b)) == 0, message);
#else
#define KFLAGS_COMPARE(a, b, message)
#endif
#endif
#if defined(KFLAGS_COMPARE_AS) || defined(__ASSEMBLER__)
#elif defined(__cplusplus) && !@OPENCL
#define KFLAGS_COMPARE_AS(type, a, b, message) \
  static_assert(static_cast<type>(a) <= b && static_cast<type>(a) >= b, message);
#elif defined(__GNUC__) || defined(__clang__)
#define KFLAGS_COMPARE_AS(type, a, b, message) \
  __extension__ _Static_assert(__builtin_constant_p(a) ? (type)(a) <= b && (type)(a) >= b : 0, message);
#endif
)";

inline std::string markOf(const SwitchShape& spec, const Macro& macro) {
  return "0x" + checksumOf(spec.macroParameters + '=' + *macro.body, 7);
}

inline bool hasBalancedParentheses(std::string_view body) {
  int depth = 0;
  char quote = 0;
  for (size_t i = 0; i < body.size() && depth >= 0; ++i) {
    const char c = body[i];
    if (quote != 0) {
      if (c == '\\') ++i;
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else {
      depth += static_cast<int>(c == '(') - static_cast<int>(c == ')');
    }
  }
  return depth == 0;
}

// Whether the body can be expanded as an argument, twice over, with one result and no side effect.
inline bool canCompare(const SpeltSwitches& switches, const SwitchShape& spec,
                       const std::string& body, int depth = 0) {
  constexpr size_t kLongest = 2000;  // Compilers limit the length of a literal.
  constexpr int kDeepest = 3;
  if (body.size() > (depth == 0 ? kLongest : kLongest / 20) || depth > kDeepest) return false;
  if (spec.type != Type::kToken) return true;
  if (has(body, "##") || has(body, "%:") || !hasBalancedParentheses(body)) return false;
  for (const std::string& word : wordsIn(body)) {
    if (word == "_Pragma" || word == "__pragma" || word == "__COUNTER__" ||
        startsWith(word, "__has_"))
      return false;
    const auto other = switches.tokens.find(word);
    if (other == switches.tokens.end() || other->second->shape == &spec) continue;
    const Spelling& named = *other->second;
    if (!canCompare(switches, *named.shape, named.macros[0].body.value_or(""), depth + 1))
      return false;
  }
  return true;
}

// The checksum shows that kflags's own options are there, but not that no later -D has replaced
// one. Without it, a definition is accepted only where it can be compared.
inline void appendTextCheck(std::string& out, const SpeltSwitches& switches,
                            const Spelling& spelling, const Macro& macro) {
  const SwitchShape& spec = *spelling.shape;
  const std::string& name = macro.name;
  const ChecksumMacro& checksum = switches.checksumFor(spec);
  const bool compares = canCompare(switches, spec, *macro.body);
  const bool isFloat = isReal(spec.type) && !spelling.readsMemory;
  const std::string message = joined("\"kflags: ", name, " is not as in the manifest\")\n");
  append(
      out, "#if defined(", name, ") && !(defined(KFLAGS_BODY_", name, ") && KFLAGS_BODY_", name,
      " == ", markOf(spec, macro), ")\n#if (defined(", checksum.name, ") && ", checksum.name,
      " == ", checksum.value,
      compares && !isFloat && !spelling.readsMemory ? ") || defined(KFLAGS_COMPARE_AS)\n" : ")\n");
  if (compares) {
    const std::string opencl = withoutSpaces(*macro.body);
    appendDefine(out, {"", "KFLAGS_WANTED", spec.macroParameters}, *macro.body, opencl);
    append(out, "KFLAGS_COMPARE((", name, spec.macroParameters, "), (KFLAGS_WANTED",
           spec.macroParameters, "), ", message, "#undef KFLAGS_WANTED\n");
  }
  if (compares && isFloat) {
    append(out, "#elif defined(KFLAGS_COMPARE_AS)\nKFLAGS_COMPARE_AS(",
           spec.type == Type::kFloat ? "float, " : "double, ", name, ", ", *macro.body, ", ",
           message);
  }
  append(out, "#else\n#error \"kflags: ", name,
         spelling.readsMemory ? " is a run-time switch, so no -D can set it"
                              : " is defined outside the manifest, or by stale options",
         "\"\n#endif\n#endif\n");
}

inline void appendNumberCheck(std::string& out, const Macro& macro) {
  const std::string& name = macro.name;
  if (macro.number == Integer{0}) {
    // An unknown word also equals 0 in an #if.
    return append(out, "#ifdef ", name, "\n#if (", name, " + 0) != 0 || !KFLAGS_IS_ZERO(", name,
                  ")\n#error \"kflags: ", name, " is 0 in the manifest\"\n#endif\n#endif\n");
  }
  // The preprocessor finds -1 equal to the largest unsigned value.
  const std::string sign = *macro.number < 0           ? " || (" + name + " + 0) > 0"
                           : *macro.number > kInt64Max ? " || (" + name + " + 0) < 1"
                                                       : "";
  append(out, "#if defined(", name, ") && ((", name, " + 0) != ", *macro.body, sign,
         ")\n#error \"kflags: ", name, " is ", *macro.body, " in the manifest\"\n#endif\n");
}

// What the checks of floats, strings and tokens need before them. Empty if there are none.
inline std::string comparingMacros(const SpeltSwitches& switches) {
  for (const Spelling* one : switches.spellings) {
    for (const Macro& macro : one->macros) {
      if (macro.isSpeltOut())
        return replaceAll(replaceAll(kComparingMacros, "@OPENCL", kIsOpencl), "@NVRTC", kIsNvrtc);
    }
  }
  return "";
}

// They leave each macro undefined.
inline void writeOutsideChecks(const SpeltSwitches& switches, const Spelling& spelling,
                               LineSink& sink) {
  const SwitchShape& spec = *spelling.shape;
  if (!spec.namesOpencl && !spec.openclKeyword.empty()) {
    append(sink.linesFor({false, false, true}), "#error \"kflags: the macro of ", spec.name,
           " is a keyword of OpenCL; set its macro or its jit\"\n");
  }
  for (const Macro& macro : spelling.macros) {
    std::string& out = sink.linesFor(spelling.macroAudience());
    const bool mayBeRaised = isFeatureTestMacro(macro.name);
    if (mayBeRaised) append(out, "#if !", kFeaturesWereRead, '\n');
    if (!macro.body) {
      append(out, "#ifdef ", macro.name, "\n#error \"kflags: ", macro.name,
             " is defined, but not by the manifest\"\n#endif\n");
    } else {
      macro.number ? appendNumberCheck(out, macro)
                   : appendTextCheck(out, switches, spelling, macro);
      append(out, "#undef ", macro.name, '\n');
    }
    if (mayBeRaised) out += "#endif\n";
  }
}

// Follows the #define of a float, string or token, so that the header of another manifest can tell
// whether it agrees.
inline void appendBodyMark(std::string& out, const SwitchShape& spec, const Macro& macro) {
  append(out, "#undef KFLAGS_BODY_", macro.name, "\n#define KFLAGS_BODY_", macro.name, ' ',
         markOf(spec, macro), '\n');
}

}  // namespace kflags
