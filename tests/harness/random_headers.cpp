#include "random_headers.h"

#include <utility>

namespace kflags {
namespace {

constexpr size_t kDrawnFiles = 4;

const std::map<std::string, Strings> kSwitchChoices = {
    {"FLAG_A", {"true", "false"}},    {"FLAG_B", {"true", "false"}},
    {"SYS_FLAG", {"true", "false"}},  {"NUM_1", {"0", "1", "2", "-3"}},
    {"NUM_2", {"0", "2", "5"}},       {"TOKEN", {"\"M1\"", "\"NUM_1\"", "\"2\"", "\"1+M2\""}},
    {"ADD_COST", {"1", "2", "3"}},    {"SUB_COST", {"4", "5"}},
    {"MODE", {"\"ADD\"", "\"SUB\""}}, {"UNREAD", {"1", "2", "3", "4"}}};

const Files kFixedHeaders = {
    {"sys/usr/include/reads.h",
     "#ifdef SYS_FLAG\n*out = 11;\n#endif\n#if defined(M0) && !defined(SYS_ONCE)\n*out = M0;\n"
     "#endif\n#define SYS_ONCE 1\n#define SYS_LINE __LINE__\n#define SYS_USES M3\n"},
    {"sys/usr/include/changes.h",
     "#undef M4\n#define M4 4\n#ifndef SYS_VALUE\n#define SYS_VALUE 3\n#endif\n"
     "#define SYS_OR 0 | 1\n"},
    {"sys/usr/include/operations.def", "X(ADD)\n"},
    {"sys/usr/include/calls_hook.h", "*out = HOOK;\n"},
    {"sys/usr/include/pastes.h",
     "#define SYS_JOIN_(a, b) a##b\n#define SYS_JOIN(a, b) SYS_JOIN_(a, b)\n"
     "*out = SYS_JOIN(MODE, _COST);\n#ifdef M2\n*out = SYS_JOIN(SUB, _COST);\n#endif\n"},
    {"sys/usr/include/quotes.h",
     "#define SYS_QUOTE_(x) #x\n#define SYS_QUOTE(x) SYS_QUOTE_(x)\n*text = SYS_QUOTE(M3);\n"},
    {"sys/usr/include/pragmas.h",
     "#define SYS_PARALLEL _Pragma(\"omp parallel num_threads(ADD_COST)\")\n"},
    {"sys/usr/include/site/asks.h", "#if __has_include(\"local.h\")\n*out = 12;\n#endif\n"},
    {"sys/usr/include/moving.h", "*out = 13;\n"},
    {"third/include/lib/config/empty.h", ""},
    {"sys/usr/include/reads_spare.h", "#ifdef SPARE\n*out = SPARE;\n#endif\n"},
    {"inc/pick/ADD.h", "*out = ADD_COST;\n"},
    {"inc/pick/SUB.h", "*out = SUB_COST;\n"},
    {"inc/iterates.h",
     "#ifndef ROUND\n#define ROUND 1\n#define AGAIN \"iterates.h\"\n#include AGAIN\n#else\n*out = "
     "ROUND + M1;\n#endif\n"},
    {"inc/twin_a.h", "#pragma once\n*out = 14;\n"},
    {"inc/maybe_system.h",
     "#ifdef FLAG_A\n#pragma GCC system_header\n#endif\n#if NUM_1 > 0\n{ int idle; }\n#endif\n"}};

// A header whose text changes between a few versions. An empty version stands for no file.
struct ChangingHeader {
  std::string path;
  std::string mark;  // The header can matter only to a project that has this text.
  Strings versions;
};

const std::vector<ChangingHeader> kChangingHeaders = {
    {"third/include/lib/version.h", "wrapper.h", {"*out = 20;\n", "*out = 21;\n", "*out = M1;\n"}},
    {"sys/usr/include/site/local.h", "asks.h", {"", "\n"}},
    {"inc/local.h", "asks.h", {"", "\n"}},
    {"inc/extra/optional.h", "optional.h", {"", "*out = 22;\n"}},
    {"inc/twin_b.h",
     "twin_b.h",
     {"#pragma once\n*out = 14;\n", "#pragma once\n*out = 23;\n", "#pragma once\n*out = 14; \n"}},
    {"inc/config.h",
     "config.h",
     {"#define SPARE 1\n", "#define SPARE 2\n", "/* #undef SPARE */\n",
      "// Two\n// lines.\n#define SPARE 3\n#define OTHER\n", "#define SPARE 1\n#define SPARE 2\n",
      "#define SPARE 1\n#define M6 6\n"}},
    {"moving.h", "moving.h", {"", "*out = 24;\n"}},
    {"first/moving.h", "moving.h", {"", "*out = 25;\n", "#include_next <moving.h>\n"}},
    {"inc/moving.h", "moving.h", {"", "*out = 13;\n"}},
    {"third/include/moving.h", "moving.h", {"", "{ int idle; }\n"}},
    {"first/reads.h", "reads.h", {"", "*out = NUM_1;\n"}},
    {"h1.h", "h1.h", {"", "#include <h2.h>\n*out = 26;\n"}}};

// The variables give a name a value wherever it is no macro.
constexpr std::string_view kSourceStart = R"(#define JOIN(a, b) JOIN_(a, b)
#define JOIN_(a, b) a##b
#define QUOTE(x) QUOTE_(x)
#define QUOTE_(x) #x
#define PRAGMA(x) _Pragma(QUOTE_(x))
#define F0(x) x
#define F1(x) (x + 1)
#ifndef KFLAG
#define KFLAG(name) 1
#endif
#ifdef __CUDACC__
__host__ __device__
#endif
void run(volatile long* out, const char* volatile* text) {
const long M0 = *out, M1 = *out, M2 = *out, M3 = *out, M4 = *out, M5 = *out, M6 = *out;
const long SYS_VALUE = *out, SYS_ONCE = *out, SYS_OR = *out, SYS_USES = *out, SYS_LINE = *out;
const long ONE_PASS = *out;
*out = M0 + M1 + M2 + M3 + M4 + M5 + M6;
*out = SYS_VALUE + SYS_ONCE + SYS_OR + SYS_USES + SYS_LINE + ONE_PASS;
*text = "";
#ifdef __CUDA_ARCH__
#define ONE_PASS 2
#endif
)";

constexpr std::string_view kSourceEnd = R"(
}
#ifdef __CUDACC__
__global__ void kernel(long* out, const char** text) { run(out, text); }
#endif
extern int last;)";

// GCC defines macros for this pragma in a compile, but in C not when it only preprocesses.
constexpr const char* kOptimizePragma =
    "#ifndef __clang__\n#pragma GCC optimize(\"O2\", \"fast-math\")\n#endif\n";

// kflags does not expand a variadic macro, so it cannot follow this #include.
constexpr std::string_view kObstacle = "#define NAME(...) #__VA_ARGS__\n#include NAME(h3.h)";

// The obstacle keeps the directives from deciding, and the condition keeps the names from
// deciding. What is left is to compare the preprocessed text.
const std::string kOnlyTextDecides =
    joined(kObstacle, "\n#if UNREAD + ADD_COST + SUB_COST + NUM_1 + NUM_2 > 99\n#endif");

bool isConditional(const std::string& line) {
  return (line.starts_with("#if") || line.starts_with("#e")) && !has(line, "\n");
}

}  // namespace

RandomHeaders::RandomHeaders(unsigned seed, Theme theme)
    : draw_(seed, theme), files_(kDrawnFiles), detours_(draw_.below(3) * 4) {
  for (const auto& [name, choices] : kSwitchChoices) values_[name] = draw_.pick(choices);
  if ((theme == Theme::kText || theme == Theme::kIdioms) && draw_.below(2) == 0)
    opening_ = kOptimizePragma;
  for (size_t file = 0; file < kDrawnFiles; ++file) {
    Strings& lines = files_[file].lines;
    const size_t protection = file == 0 ? 0 : draw_.below(3);
    if (protection == 1) lines = {"#pragma once"};
    if (protection == 2) lines = {strf("#ifndef H{}_H", file), strf("#define H{}_H", file)};
    if (file == 0) lines = {"#include \"h1.h\"", draw_.themedLine(), draw_.themedLine()};
    if (file == 0 && theme == Theme::kIdioms) lines.insert(lines.begin(), "#include \"config.h\"");
    if (file == 0 && draw_.below(theme == Theme::kIdioms ? 2 : 8) == 0)
      lines.emplace_back(kObstacle);
    if (file == 0 && (theme == Theme::kText || draw_.below(8) == 0))
      lines.emplace_back(kOnlyTextDecides);
    addLines(file, 0, 2 + draw_.below(6));
    lines.push_back(strf("*out = 10{};", file));
    if (protection == 2) lines.emplace_back("#endif");
  }
}

// A file includes only later ones, so that no include is recursive.
std::string RandomHeaders::lineFor(size_t file) {
  if (file + 1 == kDrawnFiles || draw_.below(8) != 0) return draw_.line();
  return strf("#include \"h{}.h\"", file + 1 + draw_.below(kDrawnFiles - file - 1));
}

void RandomHeaders::addLines(size_t file, int depth, size_t count) {
  Strings& lines = files_[file].lines;
  for (size_t i = 0; i < count; ++i) {
    if (depth > 2 || draw_.below(3) != 0) {
      lines.push_back(lineFor(file));
      continue;
    }
    lines.push_back(draw_.below(3) == 0
                        ? join({draw_.pick({"#ifdef", "#ifndef"}), draw_.testedName()}, " ")
                        : "#if " + draw_.condition());
    addLines(file, depth + 1, draw_.below(4));
    for (const std::string& branch : {"#elif " + draw_.condition(), std::string("#else")}) {
      if (draw_.below(3) != 0) continue;
      lines.push_back(branch);
      addLines(file, depth + 1, draw_.below(3));
    }
    lines.emplace_back("#endif");
  }
}

Files RandomHeaders::files() const {
  Files files = kFixedHeaders;
  // GCC lists a system header by its real path if that is shorter than the path with the detours.
  std::string detours;
  for (size_t i = 0; i < detours_; ++i) detours += "../config/";
  files["third/include/lib/detail/wrapper.h"] = strf("#include \"{}../version.h\"\n", detours);
  for (const ChangingHeader& header : kChangingHeaders) {
    const auto version = versions_.find(header.path);
    const std::string& text = header.versions[version != versions_.end() ? version->second : 0];
    if (!text.empty()) files[header.path] = text;
  }
  for (size_t i = 0; i < kDrawnFiles; ++i) {
    std::string text = join(files_[i].lines, "\n");
    if (i == 0) text = joined(opening_, kSourceStart, text, kSourceEnd);
    files[i == 0 ? "a.cpp" : strf("inc/h{}.h", i)] = text + (files_[i].endsInNewline ? "\n" : "");
  }
  return files;
}

int64_t RandomHeaders::modifiedTime(const std::string& path) const {
  constexpr int64_t kLongAgo = 1'600'000'000;
  return kLongAgo + (path == "inc/twin_b.h" && !twinsShareTime_ ? 60 : 0);
}

std::string RandomHeaders::manifest(const std::string& members) const {
  Strings switches;
  for (const auto& [name, value] : values_) {
    const char* type = has(name, "FLAG") ? "flag" : value.starts_with('"') ? "token" : "int";
    switches.push_back(strf(R"("{}": {{"type": "{}", "default": {}, "source_may_change": {}}})",
                            name, type, value, name == "FLAG_B"));
  }
  return strf(R"({{"name": "app", "switches": {{{}}}{}{}}})", join(switches, ", "),
              members.empty() ? "" : ", ", members);
}

Strings RandomHeaders::macroOptions() const {
  Strings options;
  for (const auto& [name, value] : values_) {
    if (value == "false") continue;
    options.push_back("-D" + name + (value == "true" ? "" : "=" + replaceAll(value, "\"", "")));
  }
  return options;
}

std::string RandomHeaders::change() {
  const Theme theme = draw_.theme();
  std::optional<std::string> change;
  if (draw_.below(theme == Theme::kLayout ? 2 : 30) == 0) change = changeLayout();
  if (!change && draw_.below(theme == Theme::kSearch || theme == Theme::kIdioms ? 2 : 30) == 0)
    change = changeHeader();
  if (change) return *change;
  return draw_.below(theme == Theme::kText ? 5 : 2) != 0 ? changeSwitch() : changeLine();
}

std::string RandomHeaders::changeSwitch() {
  const auto& [name, choices] =
      *std::next(kSwitchChoices.begin(), static_cast<int>(draw_.below(kSwitchChoices.size())));
  for (const std::string old = values_[name]; values_[name] == old;)
    values_[name] = draw_.pick(choices);
  return strf("{} = {}", name, values_[name]);
}

std::string RandomHeaders::changeLine() {
  const size_t file = draw_.below(kDrawnFiles);
  Strings& lines = files_[file].lines;
  const size_t at = draw_.below(lines.size());
  const std::string old = lines[at];
  if (old.starts_with("#if ") && isConditional(old)) {
    lines[at] = "#if " + draw_.condition();
  } else if (isConditional(old) || old == kOnlyTextDecides || draw_.below(2) == 0) {
    lines.insert(lines.begin() + static_cast<int>(at), lineFor(file));
  } else {
    lines[at] = draw_.below(3) == 0 ? old + " // edited" : lineFor(file);
  }
  return strf("file {}: `{}` for or before `{}`", file, lines[at], old);
}

std::optional<std::string> RandomHeaders::changeLayout() {
  // The lines of the source itself are the likeliest to be active.
  const size_t index = draw_.below(2) == 0 ? 0 : draw_.below(kDrawnFiles);
  File& file = files_[index];
  if (draw_.below(6) == 0) {
    file.endsInNewline = !file.endsInNewline;
    return strf("file {} {} its last newline", index, file.endsInNewline ? "gets" : "loses");
  }
  const size_t start = draw_.below(file.lines.size());
  for (size_t i = 0; i < file.lines.size(); ++i) {
    std::string& line = file.lines[(start + i) % file.lines.size()];
    if (const std::optional<std::string> other = draw_.otherLayout(line))
      return strf("file {}: `{}` for `{}`", index, *other, std::exchange(line, *other));
  }
  return std::nullopt;
}

std::optional<std::string> RandomHeaders::changeHeader() {
  std::string text;
  for (const File& file : files_) text += join(file.lines, "\n");
  std::vector<ChangingHeader> named = kChangingHeaders;
  std::erase_if(named, [&](const ChangingHeader& one) { return !has(text, one.mark); });
  if (named.empty()) return std::nullopt;
  const ChangingHeader& header = named[draw_.below(named.size())];
  if (header.mark == "twin_b.h" && draw_.below(2) == 0) {
    twinsShareTime_ = !twinsShareTime_;
    return strf("the twins get {}", twinsShareTime_ ? "the same time" : "different times");
  }
  size_t& version = versions_[header.path];
  version = (version + 1 + draw_.below(header.versions.size() - 1)) % header.versions.size();
  return header.versions[version].empty()
             ? header.path + " goes"
             : strf("{} becomes `{}`", header.path, header.versions[version]);
}

}  // namespace kflags
