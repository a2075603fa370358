#include "kflags/emit/stamp.h"

#include "headers.h"

namespace kflags {

std::string stampText(const Definitions& definitions, const Options& options,
                      const std::function<void(JsonWriter&)>& describeTarget) {
  JsonWriter json(Charset::kAscii);  // ptxas takes nothing else, even in a comment.
  json.object(JsonWriter::Layout::kOneLine).key("version").number(kResolvedVersion);
  describeTarget(json);
  writeResolved(json, definitions, options);
  return strf("{}{}", kStampMarker, trim(json.finish()));
}

std::string stampSource(const Definitions& definitions, const std::string& stamp,
                        const std::string& anchor) {
  // A section of strings that is not loaded survives strip, LTO and --gc-sections.
  const std::string assembly =
      strf(".pushsection .kflags,\"MS\",%progbits,1\n.asciz \"{}\"\n.popsection",
           backslashed(stamp, "\\\""));
  std::string source = strf("__asm__({});\n", stringLiteral(assembly));
  if (!anchor.empty()) {
    source += strf("extern \"C\" __attribute__((__visibility__(\"hidden\"))) const char {} = 0;\n",
                   anchor);
  }
  appendGuard(source, definitions);
  return source;
}

std::string stampedImage(std::string image, Product product, const std::string& stamp) {
  if (product == Product::kPtx) {
    image.insert(image.find_last_not_of('\0') + 1, strf("\n// {}\n", stamp));
  } else if (product == Product::kCubin) {
    append(image, stamp, '\0');  // An ELF file's headers say where it ends.
  }
  return image;
}

}  // namespace kflags
