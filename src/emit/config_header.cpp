#include "kflags/emit/config_header.h"

#include "kflags/emit/header_lines.h"
#include "kflags/emit/host_part.h"
#include "kflags/emit/landmarks.h"
#include "outside_checks.h"

namespace kflags {
namespace {

constexpr std::string_view kSharedMacros = R"(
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
constexpr std::string_view kInlineConstants =
    R"(#if (defined({}) || (defined(__ELF__) && !defined(KFLAGS_NO_GUARD))) && \
  __cplusplus >= 201703L && !defined(_MSC_VER)
#undef KFLAGS_CONSTANT
#define KFLAGS_CONSTANT __attribute__((visibility("hidden"))) inline constexpr
#endif
)";

// NVRTC warns of unused constants, and before C++17 also of [[maybe_unused]].
constexpr std::string_view kConstantsBegin = R"(#ifdef __CUDACC_RTC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 177
#endif
)";

constexpr std::string_view kConstantsEnd = R"(#ifdef __CUDACC_RTC__
#pragma nv_diagnostic pop
#endif
#undef KFLAGS_CONSTANT
#endif
)";

std::string conditionFor(Audience audience) {
  Strings odd;  // The compilers that differ from the host.
  if (audience.nvrtc != audience.host) odd.emplace_back(factsOf(Backend::kNvrtc).detection);
  if (audience.opencl != audience.host) odd.emplace_back(factsOf(Backend::kOpencl).detection);
  if (odd.empty()) return audience.host ? "" : "0";
  return audience.host ? strf("!({})", join(odd, " || ")) : join(odd, " || ");
}

class HeaderWriter : private LineSink {
 public:
  explicit HeaderWriter(const Definitions& definitions)
      : definitions_(definitions),
        manifest_(*definitions.variant.manifest),
        project_(manifest_.identifier()) {}

  std::string write() {
    out_.reserve(4000 + 450 * definitions_.switches.size());
    append(out_, kHeaderOpening, manifest_.name, "\". Edit the manifest instead. */\n",
           "#ifndef KFLAGS_CONFIG_", project_, "\n#define KFLAGS_CONFIG_", project_, '\n',
           kSharedMacros);
    out_ += comparingMacros(definitions_);
    append(out_, '\n', kChecksHeading, '\n');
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
    for (const Definition& definition : definitions_.switches)
      writeLines(definitions_, definition, part, *this);
    addressTo({});
  }

  void writeConstants() {
    // The inline namespace lets two projects have a constant of the same name.
    append(out_, "\n#ifdef __cplusplus\n#define KFLAGS_CONSTANT static constexpr\n",
           manifest_.guard ? strf(kInlineConstants, sharedObjectMacro(manifest_)) : "",
           kConstantsBegin, openNamespace(manifest_), " inline namespace kflags_", project_,
           " {\n");
    writePart(HeaderPart::kConstants);
    append(out_, "} ", closeNamespace(manifest_), "\n#if ", factsOf(Backend::kNvcc).detection,
           "\n/* nvcc expands no macro in `#pragma unroll NAME`, but it finds these. */\n"
           "namespace kflags_pragma_",
           project_, " {\n");
    writePart(HeaderPart::kPragmaConstants);
    append(out_, "}\nusing namespace kflags_pragma_", project_, ";\n#endif\n", kConstantsEnd);
  }

  const Definitions& definitions_;
  const Manifest& manifest_;
  std::string project_;
  std::string out_;
  Audience audience_;
};

}  // namespace

std::string openNamespace(const Manifest& manifest) {
  return strf("namespace {} {{", replaceAll(manifest.cxxNamespace, "::", " { namespace "));
}

std::string closeNamespace(const Manifest& manifest) {
  std::string braces(split(manifest.cxxNamespace, ':').size() / 2 + 1, '}');
  return braces;
}

std::string configHeaderName(const Manifest& manifest) { return manifest.name + "_config.h"; }

std::string portablePart(const Definitions& definitions) {
  return HeaderWriter(definitions).write();
}

}  // namespace kflags
