// Writes the probe's source, and compares the bytes that a compiler gives back with the manifest's.
#include "readback.h"

#include <bit>
#include <charconv>

#include "kflags/support/elf.h"
#include "kflags/support/record.h"

namespace kflags {
namespace {

using State = Verification::Reading::State;

// No value has these bytes: they are not UTF-8, and no number is that long.
constexpr std::string_view kUndefined = "\377undefined";

// Every name here starts with kflags_, since a switch may be called T or value.
constexpr std::string_view kSpelling =
    "#define KFLAGS_SPELL_(...) #__VA_ARGS__\n#define KFLAGS_SPELL(x) KFLAGS_SPELL_(x)\n";

constexpr std::string_view kBoxes =
    R"(#if defined(__CUDACC__) || defined(__HIP__)
#define KFLAGS_ON_DEVICE
#endif
#if !defined(__CUDACC_RTC__) && !defined(__HIPCC_RTC__)
#define KFLAGS_ON_HOST
#endif
template <class kflags_type> struct kflags_box { kflags_type kflags_value; };
template <class kflags_type> struct kflags_box<const kflags_type> { kflags_type kflags_value; };
template <int kflags_size> struct kflags_text { char kflags_value[kflags_size]; };
)";

std::string terminated(std::string_view text) { return std::string(text) + '\0'; }

std::string bytesOf(Type type, const Value& value) {
  if (isText(type)) return terminated(value.text());
  if (isReal(type)) {
    const double real = value.real();
    return type == Type::kFloat ? encode(std::bit_cast<uint32_t>(static_cast<float>(real)))
                                : encode(std::bit_cast<uint64_t>(real));
  }
  const uint64_t bits = value.integer().bits();
  return type == Type::kInt64 || type == Type::kUint64 ? encode(bits)
                                                       : encode(static_cast<uint32_t>(bits));
}

std::string shownBytes(Type type, const std::string& bytes, size_t expectedSize) {
  if (bytes == terminated(kUndefined)) return "undefined";
  const std::string text = bytes.substr(0, bytes.find('\0'));
  if (type == Type::kString) return jsonQuote(text);
  if (type == Type::kToken) return text.size() > 2 ? text.substr(1, text.size() - 2) : "defined";
  uint64_t bits = 0;
  std::copy_n(bytes.begin(), std::min(bytes.size(), sizeof bits), reinterpret_cast<char*>(&bits));
  const bool narrow = bytes.size() <= 4;
  std::string shown = type == Type::kUint || type == Type::kUint64 ? std::to_string(bits)
                      : narrow ? std::to_string(static_cast<int32_t>(bits))
                               : std::to_string(static_cast<int64_t>(bits));
  if (isReal(type)) {
    shown = narrow
                ? valueText(Type::kFloat, double{std::bit_cast<float>(static_cast<uint32_t>(bits))})
                : valueText(Type::kDouble, std::bit_cast<double>(bits));
  }
  return bytes.size() == expectedSize ? shown
                                      : strf("{} in {}", shown, counted(bytes.size(), "byte"));
}

bool hasBalancedParentheses(std::string_view text) {
  int depth = 0;
  for (size_t i = 0; i < text.size() && depth >= 0; ++i)
    depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
  return depth == 0;
}

}  // namespace

Readback::Readback(const Definitions& definitions, Backend backend) {
  const Storage& storage = definitions.storage;
  if (!isJit(backend) && !storage.empty()) {
    initialValues_ = strf("#ifdef KFLAGS_ON_DEVICE\nconstexpr {} kflags_start = {};\n#endif\n",
                          storage.structName(), storage.initialiser(Storage::Place::kDevice));
  }
  for (size_t owner = 0; owner < definitions.switches.size(); ++owner) {
    const Definition& definition = definitions.switches[owner];
    const Switch& spec = *definition.spec;
    const bool isStored = !isJit(backend) && Storage::holds(*definition.setting);
    for (const Macro& macro : definition.macros) {
      if (reaches(definition.macroAudience(), backend)) addMacro(owner, definition, macro, backend);
    }
    const std::string onDevice = isStored ? storage.reading(spec, "kflags_start") : "";
    if (isStored && !spec.jitOnly && !spec.macro.empty()) items_.back().onDevice = onDevice;
    if (isJit(backend) || definition.constant.empty() ||
        (definition.setting->isRunTime() && !isStored))
      continue;
    const std::string constant =
        strf("::{}::{}", definitions.variant.manifest->cxxNamespace, spec.constant);
    const Value& value = definition.setting->value;
    if (isNumber(spec.type)) {
      items_.push_back({owner, spec.constant, "", (isStored ? "+" : "") + constant, spec.type,
                        bytesOf(spec.type, value), false, onDevice});
    } else if (spec.type != Type::kString) {
      const Integer number =
          isBoolean(spec.type)
              ? value.truth()
              : std::find(spec.values.begin(), spec.values.end(), value) - spec.values.begin() + 1;
      items_.push_back({owner, spec.constant, "", strf("int({})", constant), Type::kInt,
                        bytesOf(Type::kInt, number), false, onDevice});
    }
  }
}

void Readback::addMacro(size_t owner, const Definition& definition, const Macro& macro,
                        Backend backend) {
  const Switch& spec = *definition.spec;
  const std::string& name = macro.name;
  if (!macro.body) {
    items_.push_back({owner, name, name, strf("KFLAGS_SPELL(({}))", name), Type::kToken,
                      terminated(kUndefined)});
  } else if (macro.number) {
    const Type type = isInteger(spec.type) ? spec.type : Type::kInt;
    items_.push_back({owner, name, name, name, type, bytesOf(type, *macro.number)});
  } else if (spec.type < Type::kEnum && spec.type != Type::kFlag) {
    items_.push_back(
        {owner, name, name, name, spec.type, bytesOf(spec.type, definition.setting->value)});
  } else if (!hasBalancedParentheses(*macro.body)) {
    items_.push_back({owner, name, name, "\"\"", Type::kToken, terminated("")});
  } else {
    // A token may hold other macros, so it is compared with a copy that this compiler expands too.
    const std::string copy = strf("KFLAGS_COPY_{}", items_.size());
    const std::string arguments = replaceAll(spec.macroParameters, "...", "kflags_rest");
    std::string body = *macro.body;
    if (backend == Backend::kOpencl) {  // OpenCL's -D spells literals differently.
      body = dialectOf(backend).defines({{"", body}}).back().substr(std::string_view("-D=").size());
    }
    references_ += strf("#define {}{} {}\n", copy, spec.macroParameters, body);
    items_.push_back(
        {owner, name, "", strf("KFLAGS_SPELL(({}{}))", copy, arguments), Type::kToken, "", true});
    items_.push_back({owner, name, name, strf("KFLAGS_SPELL(({}{}))", name, arguments),
                      Type::kToken, terminated(strf("({})", *macro.body))});
  }
}

std::string Readback::declarations(
    const std::function<std::string(size_t, const Item&)>& declare) const {
  std::string source = strf("{}{}", kSpelling, references_);
  for (size_t i = 0; i < items_.size(); ++i) {
    const Item& item = items_[i];
    const std::string line = declare(i, item);
    const Item undefined{item.owner, "", "", stringLiteral(kUndefined), Type::kString, ""};
    source += item.macro.empty()
                  ? line
                  : strf("#ifdef {}\n{}#else\n{}#endif\n", item.macro, line, declare(i, undefined));
  }
  return source;
}

std::string Readback::cxxSource() const {
  std::string source =
      std::string(kBoxes) + initialValues_ + declarations([](size_t i, const Item& item) {
        const std::string& value = item.expression;
        const std::string type = isText(item.type) ? strf("kflags_text<sizeof({})>", value)
                                                   : strf("kflags_box<decltype({})>", value);
        return strf(
            "#ifdef KFLAGS_ON_DEVICE\n__device__ {0} kflags_device_{1} = {{{3}}};\n#endif\n#ifdef "
            "KFLAGS_ON_HOST\n{0} kflags_host_{1} = {{{2}}};\n#endif\n",
            type, i, value, item.onDevice.empty() ? value : item.onDevice);
      });
  source += R"(#ifdef KFLAGS_ON_HOST
#ifdef _MSC_VER
extern "C" int putchar(int);
#define kflags_put putchar
#else
extern "C" int kflags_put(int) __asm__("putchar");
#endif
static void kflags_print(const void* kflags_start, int kflags_size) {
  for (int kflags_i = 0; kflags_i < kflags_size; ++kflags_i) {
    const unsigned char kflags_byte = static_cast<const unsigned char*>(kflags_start)[kflags_i];
    kflags_put("0123456789abcdef"[kflags_byte / 16]);
    kflags_put("0123456789abcdef"[kflags_byte % 16]);
  }
  kflags_put('\n');
}
int main() {
)";
  for (size_t i = 0; i < items_.size(); ++i)
    source += strf("kflags_print(&kflags_host_{0}, sizeof kflags_host_{0});\n", i);
  return source + "}\n#endif\n";
}

std::string Readback::openclSource() const {
  std::string source = declarations([](size_t i, const Item& item) {
    const std::string& value = item.expression;
    return isText(item.type) ? strf("__constant char kflags_{}[] = {};\n", i, value)
                             : strf("__constant __typeof__({1}) kflags_{0} = {1};\n", i, value);
  });
  source += strf(R"(#undef probe
__attribute__((__noinline__)) int kflags_put(__global unsigned char* kflags_out, int kflags_at, __constant void* kflags_start, int kflags_size) {{
  if (kflags_at + 4 + kflags_size > {}) return kflags_at;
  for (int kflags_i = 0; kflags_i < 4; ++kflags_i) kflags_out[kflags_at++] = kflags_size >> (8 * kflags_i);
  for (int kflags_i = 0; kflags_i < kflags_size; ++kflags_i) kflags_out[kflags_at++] = ((__constant unsigned char*)kflags_start)[kflags_i];
  return kflags_at;
}}
__kernel void probe(__global unsigned char* kflags_out) {{
int kflags_at = 0;
)",
                 openclBufferSize());
  for (size_t i = 0; i < items_.size(); ++i)
    source +=
        strf("kflags_at = kflags_put(kflags_out, kflags_at, &kflags_{0}, sizeof kflags_{0});\n", i);
  return source + "}\n";
}

size_t Readback::openclBufferSize() const {
  size_t size = 1 << 16;  // Room for tokens that expand.
  for (const Item& item : items_) size += 16 + 8 * item.expected.size();
  return size;
}

void Readback::readOutput(std::string_view hex, Readings& readings) const {
  Strings seen;
  while (!hex.empty()) {
    const std::string_view line = takeLine(hex);
    std::string& bytes = seen.emplace_back();
    for (size_t i = 0; i + 1 < line.size(); i += 2) {
      int byte = 0;
      std::from_chars(&line[i], &line[i] + 2, byte, 16);
      bytes += static_cast<char>(byte);
    }
  }
  compare(seen, readings);
}

void Readback::readBuffer(std::string_view bytes, Readings& readings) const {
  Strings seen;
  for (uint32_t size = 0; decodeFrom(bytes, size) && size > 0 && size <= bytes.size();
       bytes.remove_prefix(size)) {
    seen.emplace_back(bytes.substr(0, size));
  }
  compare(seen, readings);
}

// In PTX, each item is a line like `.global .b8 kflags_device_3[4] = {0, 0, 128};`, without its
// trailing zeros.
void Readback::readPtx(std::string_view ptx, Readings& readings) const {
  constexpr std::string_view kStart = ".b8 kflags_device_";
  const auto numberAt = [](std::string_view text) {
    size_t number = 0;
    text = trim(text);
    std::from_chars(text.begin(), text.end(), number);
    return number;
  };
  Strings seen(items_.size());
  for (size_t at = 0; (at = ptx.find(kStart)) != std::string_view::npos;) {
    ptx.remove_prefix(at + kStart.size());
    const std::string_view line = takeLine(ptx);
    // The storage of run-time switches has such a name too.
    if (!line.starts_with(strf("{}[", numberAt(line)))) continue;
    std::string& bytes = seen.at(numberAt(line));
    if (has(line, "{")) {
      for (const std::string_view byte : split(line.substr(line.find('{') + 1), ','))
        bytes += static_cast<char>(numberAt(byte));
    }
    bytes.resize(numberAt(line.substr(line.find('[') + 1)));
  }
  compare(seen, readings);
}

void Readback::readElf(std::string_view image, Readings& readings) const {
  constexpr std::string_view kStart = "kflags_device_";
  const ElfFile file(image);
  Strings seen(items_.size());
  for (const ElfFile::Symbol& symbol : file.symbols()) {
    size_t item = 0;
    const char* const end = symbol.name.data() + symbol.name.size();
    if (!symbol.name.starts_with(kStart) || symbol.section >= file.sections().size() ||
        std::from_chars(symbol.name.data() + kStart.size(), end, item).ptr != end ||
        item >= seen.size())
      continue;
    const ElfFile::Section& section = file.sections()[symbol.section];
    seen[item] = section.bytes.substr(
        std::min<size_t>(symbol.value - section.address, section.bytes.size()), symbol.size);
    seen[item].resize(symbol.size);  // A section of zeros has no bytes in the file.
  }
  compare(seen, readings);
}

void Readback::markUnread(Readings& readings) const { compare({}, readings); }

void Readback::compare(const Strings& seen, Readings& readings) const {
  for (size_t i = 0; i < items_.size(); ++i) {
    const Item& item = items_[i];
    Verification::Reading& reading = readings[item.owner];
    if (item.isReference || reading.state == State::kWrong || reading.state == State::kNotRead)
      continue;
    if (i >= seen.size() || seen[i].empty()) {
      reading.state = State::kNotRead;
      continue;
    }
    const auto spells = [&](const std::string& other) {
      return replaceAll(seen[i], " ", "") == replaceAll(other, " ", "");
    };
    const bool right = seen[i] == item.expected || (i > 0 && items_[i - 1].isReference &&
                                                    (spells(seen[i - 1]) || spells(item.expected)));
    reading = {
        right ? State::kOk : State::kWrong,
        right ? ""
              : strf("{}={}", item.name, shownBytes(item.type, seen[i], item.expected.size()))};
  }
}

}  // namespace kflags
