// The first part of the config header, which every compiler reads. With literals for all switches,
// it is also the preamble for run-time compilers.
#pragma once

#include "kflags/portable/header_lines.h"
#include "kflags/portable/landmarks.h"

namespace kflags {

inline constexpr std::string_view kSharedMacros = R"(
/* KFLAG(NAME) is a switch's value, and a compile error if there is no such switch. */
#ifndef KFLAGS_IS_ZERO
#undef KFLAG
#define KFLAG(name) KFLAGS_VALUE_##name(+)
#define KFLAGS_IS_ZERO(value) KFLAGS_IS_ZERO_(value)
#define KFLAGS_IS_ZERO_(value) KFLAGS_ZERO_##value
#define KFLAGS_ZERO_0 1
#define KFLAGS_ZERO_0U 1
#define KFLAGS_ZERO_0u 1
#define KFLAGS_ZERO_0L 1
#define KFLAGS_ZERO_0UL 1
#define KFLAGS_ZERO_0LL 1
#define KFLAGS_ZERO_0ULL 1
#endif
)";

// An object that variants share must hold no trace of a constant that it does not use, and only an
// inline variable leaves none at -O0. It is hidden, as a shared library may have another value.
// Without the guard, two variants may be linked together, and an inline variable would have one
// value.
inline constexpr std::string_view kInlineConstants =
    R"(#if (defined({}) || (defined(__ELF__) && !defined(KFLAGS_NO_GUARD))) && \
  __cplusplus >= 201703L && !defined(_MSC_VER)
#undef KFLAGS_CONSTANT
#define KFLAGS_CONSTANT __attribute__((visibility("hidden"))) inline constexpr
#endif
)";

// NVRTC warns of unused constants, and before C++17 also of [[maybe_unused]].
inline constexpr std::string_view kConstantsBegin = R"(#ifdef __CUDACC_RTC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 177
#endif
)";

inline constexpr std::string_view kConstantsEnd = R"(#ifdef __CUDACC_RTC__
#pragma nv_diagnostic pop
#endif
#undef KFLAGS_CONSTANT
#endif
)";

inline std::string conditionFor(Audience audience) {
  Strings odd;  // The compilers that differ from the host.
  if (audience.nvrtc != audience.host) odd.emplace_back(kIsNvrtc);
  if (audience.opencl != audience.host) odd.emplace_back(kIsOpencl);
  if (odd.empty()) return audience.host ? "" : "0";
  return audience.host ? joined("!(", join(odd, " || "), ")") : join(odd, " || ");
}

class HeaderWriter : private LineSink {
 public:
  explicit HeaderWriter(const SpeltSwitches& switches)
      : switches_(switches), manifest_(*switches.names), project_(manifest_.identifier()) {}

  std::string write() {
    out_.reserve(4000 + 450 * switches_.spellings.size());
    append(out_, kHeaderOpening, manifest_.name, "\". Edit the manifest instead. */\n",
           "#ifndef KFLAGS_CONFIG_", project_, "\n#define KFLAGS_CONFIG_", project_, '\n',
           kSharedMacros);
    out_ += comparingMacros(switches_);
    out_ += "\n/* A definition from outside must agree with the manifest. */\n";
    writePart(HeaderPart::kChecks);
    writeConstants();
    out_ += '\n';
    writePart(HeaderPart::kMacros);
    out_ += "\n#endif\n";
    return std::move(out_);
  }

 private:
  std::string& linesFor(Audience audience, std::string_view /*name*/,
                        std::string_view /*otherName*/) override {
    addressTo(audience);
    return out_;
  }

  // Makes the lines that follow visible to these compilers only.
  void addressTo(Audience audience) {
    if (audience == audience_) return;
    if (audience_ != Audience{}) out_ += "#endif\n";
    if (audience != Audience{}) append(out_, "#if ", conditionFor(audience), '\n');
    audience_ = audience;
  }

  void writePart(HeaderPart part) {
    for (const Spelling* one : switches_.spellings) writeLines(switches_, *one, part, *this);
    addressTo({});
  }

  void writeConstants() {
    // The inline namespace lets two projects have a constant of the same name.
    append(out_,
           "\n#if defined(__cplusplus) && !defined(KFLAGS_NO_CODE)\n"
           "#define KFLAGS_CONSTANT static constexpr\n",
           manifest_.guard ? replaceAll(kInlineConstants, "{}", manifest_.sharedObjectMacro()) : "",
           kConstantsBegin, manifest_.openNamespace(), " inline namespace kflags_", project_,
           " {\n");
    writePart(HeaderPart::kConstants);
    append(out_, "} ", manifest_.closeNamespace(), "\n#if ", kIsNvcc,
           "\n/* nvcc expands no macro in `#pragma unroll NAME`, but it finds these. */\n"
           "namespace kflags_pragma_",
           project_, " {\n");
    writePart(HeaderPart::kPragmaConstants);
    append(out_, "}\nusing namespace kflags_pragma_", project_, ";\n#endif\n", kConstantsEnd);
  }

  const SpeltSwitches& switches_;
  const ManifestNames& manifest_;
  std::string project_;
  std::string out_;
  Audience audience_;
};

inline std::string commonPart(const SpeltSwitches& switches) {
  return HeaderWriter(switches).write();
}

// Source to put before a kernel. `start` has what no option can say.
inline std::string preambleOf(std::string_view start, std::string_view common) {
  return joined(start, common, "#line 1\n");
}

}  // namespace kflags
