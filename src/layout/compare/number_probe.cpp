#include "compare/number_probe.h"

#include "describe/ptx_object.h"
#include "kflags/support/elf.h"

namespace kflags {
namespace {

// The casts take any number or enum, in C and in every C++ standard. A double alone would lose the
// low bits of a large integer.
constexpr std::string_view kNumberMacros = R"(
struct kflags_number { double kflags_real; unsigned long long kflags_whole; };
#define KFLAGS_NUMBER(kflags_x) {(double)(kflags_x), \
  (double)(kflags_x) >= 0 && (double)(kflags_x) <= 18446744073709551615.0 ? (unsigned long long)(kflags_x) : \
  (double)(kflags_x) < 0 && (double)(kflags_x) >= -9223372036854775808.0 ? (unsigned long long)(long long)(kflags_x) : 0}
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define KFLAGS_ON_HOST(kflags_x) {0, 0}
#define KFLAGS_ON_DEVICE(kflags_x) KFLAGS_NUMBER(kflags_x)
#else
#define KFLAGS_ON_HOST(kflags_x) KFLAGS_NUMBER(kflags_x)
#define KFLAGS_ON_DEVICE(kflags_x) {0, 0}
#endif
)";

std::string numberSymbol(size_t index) { return strf("kflags_number_{}_", index); }

std::optional<std::string> numberIn(const ElfFile& object, std::string_view symbolName,
                                    bool isOnDevice) {
  for (const ElfFile::Symbol& symbol : object.symbols()) {
    if (!has(symbol.name, symbolName) || symbol.size != 16 ||
        symbol.section >= object.sections().size())
      continue;
    const ElfFile::Section& section = object.sections()[symbol.section];
    // The program would fill it in as it starts. A device allows no such initialiser.
    if (!isOnDevice && section.isMutable()) return std::nullopt;
    const auto real = std::bit_cast<double>(littleEndianAt(section.bytes, symbol.value, 8));
    const uint64_t whole = littleEndianAt(section.bytes, symbol.value + 8, 8);
    if (real >= 0 && static_cast<double>(whole) == real) return std::to_string(whole);
    if (static_cast<double>(static_cast<int64_t>(whole)) == real)
      return std::to_string(static_cast<int64_t>(whole));
    return strf("{}", real);
  }
  return std::nullopt;
}

}  // namespace

void NumberProbe::want(const LayoutSide& side, const std::string& expression, uint64_t definition) {
  const Question question = questionOf(side, expression, definition);
  if (!values_.try_emplace(question).second) return;
  if ((values_[question] = build_.store().load(keyOf(side.index, question)))) return;
  std::vector<Wanted>& list = wanted_[side.index];
  const auto known = std::ranges::find_if(list, [&](const Wanted& one) {
    return one.expression == expression && one.isOnDevice != side.isHost();
  });
  (known != list.end() ? *known : list.emplace_back(Wanted{expression, !side.isHost()}))
      .questions.push_back(question);
}

std::optional<std::string> NumberProbe::valueOf(const LayoutSide& side,
                                                const std::string& expression,
                                                uint64_t definition) const {
  return values_.at(questionOf(side, expression, definition));
}

// An answer holds for the very files that the unit was compiled from.
LocalKey<std::string> NumberProbe::keyOf(size_t unit, const Question& question) const {
  return LocalKey<std::string>::of("layout number", build_.setupOf(unit).key,
                                   build_.units[unit].snapshot, std::get<1>(question),
                                   std::get<2>(question));
}

void NumberProbe::run(std::vector<LayoutGap>& gaps) {
  std::vector<std::pair<size_t, std::vector<Wanted>>> jobs(wanted_.begin(), wanted_.end());
  wanted_.clear();
  build_.inParallel(jobs.size(), [&](size_t i) {
    for (auto& [unit, wanted] = jobs[i]; !wanted.empty();)
      wanted = ask(unit, std::move(wanted), gaps);
  });
}

std::vector<NumberProbe::Wanted> NumberProbe::ask(size_t unit, std::vector<Wanted> wanted,
                                                  std::vector<LayoutGap>& gaps) {
  std::string text(kNumberMacros);
  for (size_t i = 0; i < wanted.size(); ++i) {
    // A message about this line then names the symbol as its file.
    text += strf(
        "#line 1 \"{0}\"\n{1}const struct kflags_number {0} __attribute__((used)) = "
        "KFLAGS_ON_{2}(({3}));\n",
        numberSymbol(i), wanted[i].isOnDevice ? "__attribute__((device)) " : "",
        wanted[i].isOnDevice ? "DEVICE" : "HOST", wanted[i].expression);
  }
  std::vector<Wanted> left;
  build_.runExtra(unit, {.purpose = "read the constants of", .appended = text},
                  [&](const CompilerRun& run, const DescribingCompiler& compiler) {
                    if (!run.isOk) {
                      for (size_t i = 0; i < wanted.size(); ++i) {
                        if (!has(run.messages, numberSymbol(i))) left.push_back(wanted[i]);
                      }
                      if (left.size() < wanted.size()) return;
                      left.clear();
                      const std::lock_guard lock(mutex_);
                      gaps.push_back({LayoutGap::Kind::kUnit, build_.units[unit].name,
                                      "the compile that reads its constants failed", run.messages});
                      return;
                    }
                    for (const KeptPass& pass : compiler.passesOf(run)) {
                      const std::string bytes = readPassObject(pass.object);
                      const ElfFile object(bytes);
                      const std::lock_guard lock(mutex_);
                      for (size_t i = 0; i < wanted.size(); ++i) {
                        for (const Question& question : wanted[i].questions) {
                          if (std::get<1>(question) != pass.architecture) continue;
                          const std::optional<std::string> value = values_[question] =
                              numberIn(object, numberSymbol(i), wanted[i].isOnDevice);
                          if (value && build_.units[unit].snapshot != Digest())
                            build_.store().save(keyOf(unit, question), *value);
                        }
                      }
                    }
                  });
  return left;
}

}  // namespace kflags
