#include "kflags/emit/opencl_header.h"

#include "kflags/emit/config_header.h"
#include "kflags/portable/common_part.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

// blur.cl gives kBlur, and a/blur.cl beside b/blur.cl gives kABlur.
std::string constantOf(const std::string& source, const std::vector<const EmbeddedSource*>& all) {
  const auto nameOf = [](std::string_view path) {
    return "k" + camelCase(path.substr(0, path.size() - extensionOf(path).size()));
  };
  const std::string brief = nameOf(fileName(source));
  const auto sharesIt = [&](const EmbeddedSource* other) {
    return other->source != source && nameOf(fileName(other->source)) == brief;
  };
  return std::ranges::any_of(all, sharesIt) ? nameOf(source) : brief;
}

void appendTextConstant(std::string& out, const std::string& name, std::string_view text) {
  const bool isLong = text.size() > kLongestLiteral;
  if (isLong) appendCharacterArray(out, "kflags_" + name, text);
  append(out, "static constexpr const char* ", name, " = ",
         isLong ? "kflags_" + name : stringLiteral(text), ";\n");
}

}  // namespace

std::string openclHeader(const Manifest& manifest, const Target& target,
                         const std::vector<const EmbeddedSource*>& sources) {
  const std::string own = strf("{}_{}", manifest.identifier(), symbolPart(target.name));
  std::string out =
      joined(kHeaderOpening, manifest.name, "\". Edit the sources of ", target.name,
             " instead. */\n#ifndef KFLAGS_OPENCL_", own, "\n#define KFLAGS_OPENCL_", own, "\n\n",
             manifest.openNamespace(), " namespace opencl { inline namespace kflags_", own, " {\n");
  std::map<std::string, std::string> owners;
  for (const EmbeddedSource* source : sources) {
    const std::string name = constantOf(source->source, sources);
    for (const std::string& one : {name, name + "Options"}) {
      if (const auto [other, added] = owners.try_emplace(one, source->source); !added) {
        throw Error(
            target.where,
            strf("{} and {} would both be embedded as {}", other->second, source->source, one),
            "rename one");
      }
    }
    append(out, "\n/* ", commentText(source->source),
           ", and its options without the switches. */\n");
    appendTextConstant(out, name, source->text);
    appendTextConstant(out, name + "Options", source->options);
  }
  append(out, "\n}} ", manifest.closeNamespace(), "\n\n#endif\n");
  return out;
}

std::string checkedOpenclText(const Definitions& definitions, const EmbeddedSource& source) {
  return preambleOf("", literalPart(definitions)) + source.text;
}

}  // namespace kflags
