#include "drawn_oracle.h"

#include <sstream>

namespace kflags {
namespace {

// The probe gives one row of numbers for each part of a struct. Host code prints the row. Device
// code leaves it in the PTX as a comment, once the optimiser has made each number a constant.
constexpr const char* kProbeStart = R"probe(#include <stddef.h>
#include <stdio.h>
#include <type_traits>
#include "drawn.h"

#ifdef __CUDA_ARCH__
#define ON_THIS_SIDE __device__
#define INLINE __device__ __forceinline__
#define COUNT_BITS __popcll
#else
#define ON_THIS_SIDE
#define INLINE inline
#define COUNT_BITS __builtin_popcountll
#endif

template <class T> constexpr int kKind = std::is_pointer_v<T> ? 1
    : std::is_same_v<T, long double> ? 3 : std::is_floating_point_v<T> ? 2
    : std::is_same_v<T, bool> || std::is_enum_v<T> ? 4 : std::is_same_v<T, char> ? 5
    : std::is_signed_v<T> ? 6 : std::is_unsigned_v<T> ? 7 : 0;

INLINE void row(int a, int b, int c, int d, int e, int f, int g) {
#ifdef __CUDA_ARCH__
  asm volatile("// row %0 %1 %2 %3 %4 %5 %6" :: "r"(a), "r"(b), "r"(c), "r"(d), "r"(e), "r"(f), "r"(g));
#else
  printf("// row %d %d %d %d %d %d %d\n", a, b, c, d, e, f, g);
#endif
}

template <class T> INLINE void part(int number, int index, int offset) {
  using Element = std::remove_all_extents_t<T>;
  row(number, index, offset * 8, sizeof(T) * 8, sizeof(Element), alignof(T), kKind<Element>);
}

// A bit-field has no offsetof, so it is read from constant memory, which the optimiser can do too.
// In pattern k, each bit is the binary digit k of its own position. The last pattern is all ones.
constexpr int kDigits = 15;
template <int k> struct Pattern {
  alignas(64) unsigned char bytes[1 << (kDigits - 3)] = {};
  constexpr Pattern() {
    for (int i = 0; i < sizeof bytes; ++i)
      bytes[i] = k == 0 ? 0xaa : k == 1 ? 0xcc : k == 2 ? 0xf0
          : k == kDigits || (i * 8 >> k & 1) ? 0xff : 0;
  }
};
template <int k> ON_THIS_SIDE constexpr Pattern<k> kPattern;

template <class T, class... Values>
INLINE void bitField(int number, int index, T ones, Values... values) {
  int first = 0, signBit = 0, k = 0;
  ((first |= (values & 1) << k, signBit |= (values < 0) << k, ++k), ...);
  row(number, index, first, ones < 0 ? signBit - first + 1 : COUNT_BITS(ones), 0, 0, kKind<T>);
}
#define READ(k, path) reinterpret_cast<const S*>(kPattern<k>.bytes)->path
#define BIT_FIELD(number, index, p) static_assert(sizeof(S) <= sizeof(Pattern<0>)); \
  bitField(number, index, READ(kDigits, p), READ(0, p), READ(1, p), READ(2, p), READ(3, p), \
           READ(4, p), READ(5, p), READ(6, p), READ(7, p), READ(8, p), READ(9, p), READ(10, p), \
           READ(11, p), READ(12, p), READ(13, p), READ(14, p))

INLINE void measure() {
)probe";

constexpr const char* kProbeEnd = R"(}
#ifdef __CUDACC__
__global__ void kernel() {
#ifdef __CUDA_ARCH__
  measure();
#endif
}
#endif
#ifndef __CUDA_ARCH__
int main() { measure(); }
#endif
)";

std::string probeOf(const std::vector<DrawnStruct>& structs) {
  std::string text = kProbeStart;
  for (size_t number = 0; number < structs.size(); ++number) {
    size_t index = 0;
    text += strf("{{\nusing S = {};\npart<S>({}, {}, 0);\n", structs[number].type, number, index++);
    for (const DrawnMember& member : structs[number].members) {
      const std::string call =
          member.isBitField ? strf("BIT_FIELD({}, {}, {})", number, index, member.path)
                            : strf("part<decltype(((S*)0)->{0})>({1}, {2}, offsetof(S, {0}))",
                                   member.path, number, index);
      text += strf("#if {}\n{};\n#endif\n", member.condition, call);
      ++index;
    }
    for (const std::string& base : structs[number].bases)
      text += strf("part<{}>({}, {}, 0);\n", base, number, index++);
    text += "}\n";
  }
  return text + kProbeEnd;
}

// Reads the rows of a program's output or of PTX. There a row names registers, which lines such as
// "mov.u32 %r1, 8;" have set.
std::vector<MeasuredStruct> structsIn(const std::string& text) {
  std::vector<MeasuredStruct> structs;
  std::map<std::string, std::string> registers;
  for (const std::string_view line : split(text, '\n')) {
    std::istringstream words(replaceAll(line, ",", ""));
    std::string first;
    std::string second;
    words >> first >> second;
    if (first.starts_with("mov.")) words >> registers[second];
    if (first != "//" || second != "row") continue;
    std::vector<uint64_t> row;
    for (std::string word; words >> word;)
      row.push_back(std::stoull(word.starts_with('%') ? registers.at(word) : word));
    structs.resize(row.at(0) + 1);
    structs.back()[row.at(1)] = {row.at(2), row.at(3), row.at(4), row.at(5),
                                 static_cast<MeasuredPart::Kind>(row.at(6))};
  }
  return structs;
}

// For two parts of one size and different kinds. No sign counts for a bool, an enum, or an array of
// plain char, which holds bytes or text.
MeasuredDifference::Level levelOfKinds(const MeasuredPart& a, const MeasuredPart& b) {
  const auto isInteger = [](const MeasuredPart& part) {
    return part.kind >= MeasuredPart::kBoolOrEnum;
  };
  const auto hasNoSign = [](const MeasuredPart& part) {
    return part.kind == MeasuredPart::kBoolOrEnum ||
           (part.kind == MeasuredPart::kChar && part.isByteArray());
  };
  const auto isSigned = [](const MeasuredPart& part) {
    return part.kind != MeasuredPart::kUnsigned;
  };
  const bool isHarmless =
      isInteger(a) && isInteger(b) && (hasNoSign(a) || hasNoSign(b) || isSigned(a) == isSigned(b));
  return isHarmless ? MeasuredDifference::kHarmless : MeasuredDifference::kHarmful;
}

MeasuredDifference partDifference(const DrawnMember& member, const MeasuredPart* a,
                                  const MeasuredPart* b) {
  using Level = MeasuredDifference::Level;
  if (a == nullptr && b == nullptr) return {};
  if (a == nullptr || b == nullptr) {
    const MeasuredPart& part = a != nullptr ? *a : *b;
    return {part.isByteArray() || member.isInUnion ? Level::kHarmless : Level::kHarmful,
            "is on one side only"};
  }
  if (a->offset != b->offset)
    return {Level::kHarmful, strf("is at bit {} or {}", a->offset, b->offset)};
  if (a->size != b->size) return {Level::kHarmful, strf("has {} or {} bits", a->size, b->size)};
  if (a->elementSize != b->elementSize) return {Level::kHarmful, "has other elements"};
  if (a->kind != b->kind) return {levelOfKinds(*a, *b), "has another type"};
  if (a->kind == MeasuredPart::kClass && a->alignment != b->alignment)
    return {member.statesAlignment ? Level::kHarmful : Level::kHarmless,
            strf("is aligned to {} or {}", a->alignment, b->alignment)};
  return {};
}

}  // namespace

std::vector<MeasuredSide> measureSides(const Sandbox& box, const std::vector<DrawnStruct>& structs,
                                       const DrawnCommands& commands) {
  const std::string probe = probeOf(structs);
  box.write("probe.cpp", probe);
  box.write("probe.cu", probe);
  const auto printedBy = [&](const std::string& compile) {
    return structsIn(box.shellOk(compile + " -w -o probe && ./probe"));
  };
  std::vector<MeasuredSide> sides = {
      {"main.cpp", "", printedBy(commands.host + " probe.cpp")},
      {"kernels.cu", "", printedBy(commands.cuda + " --keep probe.cu")}};
  for (const std::string& architecture : commands.architectures) {
    const std::string ptx = commands.architectures.size() == 1
                                ? "probe.ptx"
                                : strf("probe.compute_{}.ptx", architecture);
    sides.push_back({"kernels.cu", "sm_" + architecture, structsIn(box.read(ptx))});
  }
  for (const MeasuredSide& side : sides) REQUIRE(side.structs.size() == structs.size());
  return sides;
}

MeasuredDifference measuredDifference(const DrawnStruct& drawn, size_t number,
                                      const MeasuredSide& first, const MeasuredSide& second) {
  std::vector<DrawnMember> parts = {{.path = drawn.type, .statesAlignment = drawn.statesAlignment}};
  extend(parts, drawn.members);
  for (const std::string& base : drawn.bases) parts.push_back({base});

  MeasuredDifference worst;
  for (size_t index = 0; index < parts.size(); ++index) {
    const auto partOn = [&](const MeasuredSide& side) {
      const auto found = side.structs[number].find(index);
      return found == side.structs[number].end() ? nullptr : &found->second;
    };
    const MeasuredPart* other = partOn(second);
    MeasuredDifference found = partDifference(parts[index], partOn(first), other);
    // nvcc's device code takes a long double for a double, whatever sizeof says there.
    if (!second.architecture.empty() && other != nullptr &&
        other->kind == MeasuredPart::kLongDouble && partOn(first) != nullptr)
      found = {MeasuredDifference::kHarmful, "is a long double in device code"};
    // The members of a base are measured where they lie in the derived class.
    if (index > drawn.members.size())
      found.level = std::min(found.level, MeasuredDifference::kHarmless);
    if (found.level > worst.level) worst = {found.level, parts[index].path + " " + found.what};
  }
  return worst;
}

}  // namespace kflags
