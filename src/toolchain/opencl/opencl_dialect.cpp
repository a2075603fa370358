// OpenCL takes one string, which drivers split at spaces and strip of quotes, each in its own way:
// NVIDIA's turns 'a' into a. So no argument made here holds white space or a quote.
#include <charconv>
#include <cstdint>

#include "dialects.h"

namespace kflags {
namespace {

constexpr std::string_view kStringMacro = "KFLAGS_STRING";
constexpr std::string_view kNothingMacro = "KFLAGS_NOTHING";

// The value of the character or escape at the front of `text`, which it removes from there.
unsigned takeCharacter(std::string_view& text) {
  constexpr std::string_view kLetters = "abfnrtv";
  constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v";
  const bool escape = text[0] == '\\' && text.size() > 1;
  const char c = text[escape ? 1 : 0];
  text.remove_prefix(escape ? 2 : 1);
  unsigned value = static_cast<unsigned char>(c);
  if (!escape) return value;
  if (contains(kLetters, c)) return kMeanings[kLetters.find(c)];
  const char* end = text.begin();
  if (c == 'x') end = std::from_chars(text.begin(), text.end(), value, 16).ptr;
  if (c >= '0' && c <= '7')
    end = std::from_chars(text.begin() - 1, text.substr(0, 2).end(), value, 8).ptr;
  text.remove_prefix(end - text.begin());
  return value;
}

// Rewrites the literal at the front of `body` without quotes, and removes it from there. A string
// is made by the preprocessor from octal escapes, and a character becomes the int that it is in C.
std::string takeLiteral(std::string_view& body) {
  const char quote = body[0];
  body.remove_prefix(1);
  std::string bytes;
  while (!body.empty() && body[0] != quote) bytes += static_cast<char>(takeCharacter(body));
  body.remove_prefix(body.empty() ? 0 : 1);
  std::string inside;
  uint32_t number = 0;
  for (const char c : bytes) {
    isWordChar(c) ? inside.push_back(c) : appendOctal(inside, c);
    number = bytes.size() == 1 ? static_cast<int8_t>(c) : number << 8 | static_cast<uint8_t>(c);
  }
  return quote == '"' ? strf("{}({})", kStringMacro, inside)
                      : strf("({})", static_cast<int32_t>(number));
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

  [[nodiscard]] Strings defines(const std::vector<MacroDefinition>& definitions) const override {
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

  [[nodiscard]] std::string receivedBody(const std::string& body) const override {
    return withoutSpaces(body);
  }

  [[nodiscard]] std::string optionsFile(const Strings& args) const override {
    return join(args, " ");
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
    return path.find_first_of(" \t\"'") == std::string_view::npos;
  }

  [[nodiscard]] Strings raw(const CompileSettings& settings) const override {
    return settings.site.texts(settings.options[Option::kOpencl]);
  }
};

}  // namespace

const Dialect& openclDialect() {
  static const Opencl kDialect;
  return kDialect;
}

}  // namespace kflags
