// Asks the host and CUDA compilers for their predefined macros, and compares the answers.
#include "predefined.h"

#include <map>

#include "kflags/project/file_patterns.h"
#include "kflags/project/plan.h"
#include "kflags/support/listing.h"
#include "kflags/toolchain/gpu_driver.h"

namespace kflags {
namespace {

using Macros = std::map<std::string, std::string>;

bool namesInstructionSet(std::string_view name) {
  return startsWithAny(name,
                       "__AVX __SSE3 __SSSE3 __SSE4 __FMA__ __F16C__ __ARM_NEON __ARM_FEATURE_SVE");
}

bool affectsLayout(std::string_view name) {
  return namesInstructionSet(name) ||
         startsWithAny(name,
                       "__cplusplus _OPENMP _GLIBCXX_ __SANITIZE_ __GNUC__ __clang_major__ "
                       "__CHAR_UNSIGNED__ __EXCEPTIONS __GXX_RTTI __GXX_ABI_VERSION "
                       "__SIZEOF_WCHAR_T__ __SIZEOF_LONG_DOUBLE__ __SIZEOF_POINTER__");
}

bool namesCompiler(std::string_view name) {
  return name == "__GNUC__" || name == "__clang_major__" || name == "__GXX_ABI_VERSION";
}

// The predefined macros that affect layouts. Empty if the compiler cannot list its macros, or
// refuses the options.
std::optional<Macros> predefinedBy(const Project& project, const Profile& profile,
                                   const std::optional<std::string>& nvcc) {
  const Site site = project.site(project.folder);
  if (profile.host != &gccDriver()) return std::nullopt;  // cl.exe has no -dM.
  std::string listing;
  const bool works = Problems().attempt([&] {
    Command command{compilerCommand(profile.language, profile.options, site, nvcc), project.folder};
    extend(command.args,
           dialectOf(profile.backend()).options({profile.options, site, profile.language}));
    if (profile.language != Language::kCuda) {
      listing = profile.host->probe(command, profile.language).predefined;
      return;
    }
    const GpuDriver& driver = gpuDriver(profile.backend());
    command.environment = driver.variables();
    if (factsOf(profile.backend()).tool == Tool::kGcc)
      command.args.emplace_back("--cuda-host-only");
    listing = driver.probe(command, Language::kCuda, *profile.host).predefined;
  });
  if (!works) return std::nullopt;
  Macros macros;
  for (std::string_view rest = listing; !rest.empty();) {
    const std::vector<std::string_view> words = split(takeLine(rest), ' ');
    if (words.size() >= 3 && affectsLayout(words[1])) macros.emplace(words[1], words[2]);
  }
  return macros;
}

struct Sample {
  std::string source;
  Macros macros;
  // Clang and hipcc compile host code themselves, so macros that name the compiler may differ.
  bool compilesHostCodeItself = false;
};

// `differences` has a message for each macro. One option such as -march=native defines many macros
// of instruction sets, so these macros share a warning.
std::vector<Diagnostic> warningsOf(std::map<std::string, std::string> differences) {
  Strings instructions;
  for (const auto& [name, message] : differences) {
    if (namesInstructionSet(name))
      instructions.insert(name == "__AVX__" ? instructions.begin() : instructions.end(), name);
  }
  if (instructions.size() > 1) {
    const Strings others(instructions.begin() + 1, instructions.end());
    for (const std::string& name : others) differences.erase(name);
    differences[instructions[0]] += "; the two sides also differ in " + someOf(others);
  }
  std::vector<Diagnostic> warnings;
  for (const auto& [name, message] : differences) {
    warnings
        .emplace_back(
            Location(), message,
            "a type that depends on it can have two layouts; give both the same options, or "
            "compare the types with `kflags verify --layouts`",
            Severity::kWarning)
        .code = "predefined-differs";
  }
  return warnings;
}

}  // namespace

std::vector<Diagnostic> predefinedDifferences(const Project& project, const Variant& variant,
                                              const std::optional<std::string>& nvcc) {
  Plan plan;
  if (!Problems().attempt([&] { plan = makePlan(project, variant, {}); })) {
    FilePatterns patterns(project);
    for (const char* file : {"any.cpp", "any.cu"}) {
      const Options options =
          optionsFor(variant, nullptr, rulesFor(variant, nullptr, patterns.matching({file})));
      plan.units.push_back({strf("{} files", extensionOf(file)), plan.profiles.size(), ""});
      const Language language = languageOf(options, file).value_or(Language::kCxx);
      plan.profiles.push_back(
          {{options, language, Product::kObject, &hostDriver(language, options, project.site())}});
    }
  }
  std::vector<Sample> host;
  std::vector<Sample> cuda;
  std::vector<bool> sampled(plan.profiles.size());
  for (const Unit& unit : plan.units) {
    const Profile& profile = plan.profiles[unit.profile];
    if (sampled[unit.profile] || profile.language == Language::kC ||
        profile.product != Product::kObject)
      continue;
    sampled[unit.profile] = true;
    if (auto macros = predefinedBy(project, profile, nvcc))
      (profile.language == Language::kCuda ? cuda : host)
          .push_back({unit.source, *macros,
                      profile.language == Language::kCuda &&
                          factsOf(profile.backend()).tool == Tool::kGcc});
  }

  std::map<std::string, std::string> differences;
  const auto compare = [&](const Sample& a, const Sample& b) {
    for (const auto& [name, value] : a.macros) {
      const auto other = b.macros.find(name);
      if (other != b.macros.end() && other->second == value) continue;
      if ((a.compilesHostCodeItself || b.compilesHostCodeItself) && namesCompiler(name)) continue;
      differences.try_emplace(
          name, strf("{} is {} in {}, but {} in {}", name, value, a.source,
                     other != b.macros.end() ? other->second : "not defined", b.source));
    }
  };
  for (const Sample& first : host) {
    for (const Sample& second : cuda) {
      compare(first, second);
      compare(second, first);
    }
  }
  return warningsOf(differences);
}

}  // namespace kflags
