#include "kflags/emit/image_header.h"

#include "kflags/emit/guard.h"
#include "kflags/emit/host_part.h"
#include "kflags/portable/landmarks.h"
#include "portable_text.h"

namespace kflags {
namespace {

// nvcc's two passes have to declare the same device variables. NVRTC has no host code, and the
// device pass only has to parse a call, so neither reads the standard library.
constexpr std::string_view kImageHeader = R"(#ifndef KFLAGS_IMAGE_HEADER_{project}
#define KFLAGS_IMAGE_HEADER_{project}
#define KFLAGS_TABLE_{project} {table}
#if defined(__CUDACC__) || defined(__HIP__)
#ifndef _MSC_VER
__attribute__((__used__))
#endif
static __device__ char kflags_table_of_{project}[] = KFLAGS_TABLE_{project};
#endif
#if !defined(__cplusplus) || {rtc}
#elif {device}
{open} inline namespace kflags_{project} {{
inline void checkImage(const void*, decltype(sizeof 0), const char* = nullptr) {{}}
}} {close}
#else{check}
{open} inline namespace kflags_{project} {{
/* Throws std::runtime_error unless the file with these bytes has this program's values. */
static inline void checkImage(const void* kflags_bytes, size_t kflags_size, const char* kflags_name = "the image") {{
  static const char kflags_own[] = KFLAGS_TABLE_{project};
  kflags_check_image(kflags_own, std::string(static_cast<const char*>(kflags_bytes), kflags_size), kflags_name);
}}
}} {close}
#endif
#endif
)";

}  // namespace

std::string imageHeaderName(const Manifest& manifest) { return manifest.name + "_image.h"; }

std::string imageHeader(const Definitions& definitions) {
  const Manifest& manifest = *definitions.variant.manifest;
  return joined(kHeaderOpening, manifest.name, "\". Edit the manifest instead. */",
                sameValuesCheck(definitions),
                strf(kImageHeader, fmt::arg("project", manifest.identifier()),
                     fmt::arg("table", replaceAll(arrayInitialiser(guardOf(definitions).table),
                                                  "\n", " \\\n")),
                     fmt::arg("rtc", kIsNvrtc), fmt::arg("device", kIsDevicePass),
                     fmt::arg("check", portableText(Portable::kImageCheck)),
                     fmt::arg("open", manifest.openNamespace()),
                     fmt::arg("close", manifest.closeNamespace())));
}

}  // namespace kflags
