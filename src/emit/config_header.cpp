#include "kflags/emit/config_header.h"

#include "kflags/emit/host_part.h"
#include "kflags/portable/common_part.h"

namespace kflags {
namespace {

// A reading under KFLAGS_NO_CODE gives only directives, and leaves the header ready to be read
// again for the rest. {0} is the manifest's identifier.
constexpr std::string_view kNoCodeBegin = R"(#if defined(KFLAGS_CONFIG_{0})
#undef KFLAGS_NO_CODE
#elif defined(KFLAGS_MACROS_ONLY) && !defined(KFLAGS_NO_CODE) && !defined(KFLAGS_HAS_MACROS_{0})
#define KFLAGS_HAS_MACROS_{0}
#define KFLAGS_NO_CODE
#endif
#if defined(KFLAGS_NO_CODE) && !defined(KFLAGS_COMPARE)
#define KFLAGS_NO_COMPARISONS
#define KFLAGS_COMPARE(a, b, message)
#define KFLAGS_COMPARE_AS(type, a, b, message)
#endif
)";

constexpr std::string_view kNoCodeEnd = R"(#ifdef KFLAGS_NO_CODE
#undef KFLAGS_NO_CODE
#undef KFLAGS_CONFIG_{0}
#ifdef KFLAGS_NO_COMPARISONS
#undef KFLAGS_NO_COMPARISONS
#undef KFLAGS_COMPARE
#undef KFLAGS_COMPARE_AS
#endif
#else)";

}  // namespace

std::string configHeaderName(const Manifest& manifest) { return manifest.name + "_config.h"; }

std::string literalPart(const Definitions& definitions) { return commonPart(definitions); }

std::string configHeader(const Definitions& definitions, std::string literals) {
  std::string header = std::move(literals);
  const Manifest& manifest = *definitions.variant.manifest;
  if (!definitions.runTimeNames.empty()) {
    const std::string storage =
        definitions.storage.empty()
            ? ""
            : strf(
                  "#if !defined(KFLAGS_CONFIG_{}) && !defined(KFLAGS_NO_CODE) && "
                  "!defined(__ASSEMBLER__){}#endif\n",
                  manifest.identifier(), definitions.storage.headerText());
    header =
        joined(kHeaderOpening, manifest.name,
               "\". Code that is compiled at run time gets literals. */\n#if ", kIsOpencl, " || (",
               kIsNvrtc, " && !defined(", Storage::imageMacro(manifest), "))\n", header,
               "#else\n/* All other code reads the run-time switches from memory. */\n", storage,
               commonPart(definitions.aheadOfTime()), "#endif\n");
  }
  header.insert(header.find('\n') + 1, strf(kNoCodeBegin, manifest.identifier()));
  header += strf(kNoCodeEnd, manifest.identifier());
  appendHostPart(header, definitions);
  header += "#endif\n";
  return header;
}

std::string macroHeaderStem(const Manifest& manifest) {
  return strf("kflags_{}_macros", manifest.identifier());
}

std::vector<std::pair<std::string, std::string>> macroHeaders(const Manifest& manifest) {
  const std::string opening =
      joined(kHeaderOpening, manifest.name, "\". Gives the macros to other forced headers. */\n");
  const std::string reading =
      strf("#define KFLAGS_NO_CODE\n#include \"{}\"\n", configHeaderName(manifest));
  const std::string stem = macroHeaderStem(manifest);
  // nvcc also gives its header to the compile of the code that it has generated. A macro with a
  // short name would break cuda_runtime.h, so that comes first.
  return {{stem + ".h", opening + reading},
          {stem + ".cuh",
           joined(opening, "#ifdef __CUDACC__\n#include <cuda_runtime.h>\n", reading, "#endif\n")}};
}

}  // namespace kflags
