// OpenCL takes one string, which drivers split at spaces and strip of double quotes, each in its
// own way. So no argument made here holds white space or a double quote.
#include "dialects.h"

namespace kflags {
namespace {

constexpr std::string_view kStringMacro = "KFLAGS_STRING";
constexpr std::string_view kNothingMacro = "KFLAGS_NOTHING";

// Rewrites the literal at the front of `body` with octal escapes, and removes it from there.
std::string takeLiteral(std::string_view& body) {
  const char quote = body[0];
  std::string inside;
  size_t i = 1;
  for (; i < body.size() && body[i] != quote; ++i) {
    const bool escape = body[i] == '\\' && i + 1 < body.size();
    if (escape) ++i;
    if (!isWordChar(body[i])) {
      appendOctal(inside, body[i]);
    } else {
      append(inside, escape ? "\\" : "", body[i]);
    }
  }
  body.remove_prefix(std::min(i + 1, body.size()));
  return quote == '"' ? strf("{}({})", kStringMacro, inside) : strf("'{}'", inside);
}

std::string withoutSpaces(std::string_view body) {
  std::string out;
  while (!body.empty()) {
    if (body[0] == '"' || body[0] == '\'') {
      if (body[0] == '"' && !out.empty() && isWordChar(out.back())) out += "/**/";
      out += takeLiteral(body);
    } else if (!isSpace(body[0])) {
      out += body[0];
      body.remove_prefix(1);
    } else {
      body = trim(body);
      // After a slash, the comment that stands for a space would make `//`.
      if (!out.ends_with('/')) {
        out += "/**/";
      } else if (!body.empty() && has("*/=", body.substr(0, 1))) {
        out += kNothingMacro;
      }
    }
  }
  return out;
}

class Opencl : public Dialect {
 public:
  Opencl() : Dialect(Backend::kOpencl) {}

  [[nodiscard]] Strings defines(const std::vector<Definition>& definitions) const override {
    Strings args(definitions.size());
    bool strings = false;
    bool nothing = false;
    for (size_t i = 0; i < args.size(); ++i) {
      append(args[i], "-D", definitions[i].name, '=', withoutSpaces(definitions[i].body));
      strings = strings || has(args[i], kStringMacro);
      nothing = nothing || has(args[i], kNothingMacro);
    }
    if (nothing) args.insert(args.begin(), strf("-D{}=", kNothingMacro));
    if (strings) args.insert(args.begin(), strf("-D{}(x)=#x", kStringMacro));
    return args;
  }

  [[nodiscard]] bool reserves(std::string_view name) const override {
    static const std::vector<std::string_view> kKeywords = split(
        "constant generic global half image1d_t image2d_t image3d_t kernel local pipe read_only "
        "read_write restrict sampler_t size_t uchar uint ulong uniform ushort vec_step write_only",
        ' ');
    return !name.empty() && isLower(name[0]) &&
           std::binary_search(kKeywords.begin(), kKeywords.end(), name);
  }

 private:
  [[nodiscard]] bool takesFolder(std::string_view path) const override {
    return path.find_first_of(" \t\"") == std::string_view::npos;
  }

  [[nodiscard]] Strings raw(const Usage& usage) const override {
    return usage.site.texts(usage.options[Option::kOpencl]);
  }
};

}  // namespace

const Dialect& openclDialect() {
  static const Opencl kDialect;
  return kDialect;
}

}  // namespace kflags
