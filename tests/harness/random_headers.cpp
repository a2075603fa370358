#include "random_headers.h"

namespace kflags {
namespace {

constexpr size_t kFileCount = 4;

const std::map<std::string, Strings> kChoices = {
    {"FLAG_A", {"true", "false"}},   {"FLAG_B", {"true", "false"}},
    {"SYS_FLAG", {"true", "false"}}, {"NUM_1", {"0", "1", "2", "-3"}},
    {"NUM_2", {"0", "2", "7"}},      {"TOKEN", {"\"M1\"", "\"NUM_1\"", "\"2\"", "\"1||M2\""}}};

const Files kToolchainFiles = {
    {"sys/reads.h",
     "#ifdef SYS_FLAG\nsys_on\n#endif\n#if defined(M0) && !defined(SYS_ONCE)\nsys M0\n#endif\n"
     "#define SYS_ONCE 1\n#define SYS_LINE __LINE__\n#define SYS_USES M3\n"},
    {"sys/changes.h",
     "#undef M4\n#define M4 4\n#ifndef SYS_VALUE\n#define SYS_VALUE 3\n#endif\n"
     "#define SYS_JOIN(a, b) a##b\n#define SYS_OR 0 || 1\n"}};

constexpr std::string_view kHelperMacros =
    "#define JOIN(a, b) JOIN_(a, b)\n#define JOIN_(a, b) a##b\n#define QUOTE(x) QUOTE_(x)\n"
    "#define QUOTE_(x) #x\n#define PRAGMA(x) _Pragma(QUOTE_(x))\n";

}  // namespace

RandomHeaders::RandomHeaders(unsigned seed)
    : random_(seed), oddness_(below(4) * 5), pastes_(below(3) == 0), lines_(kFileCount) {
  for (const auto& [name, choices] : kChoices) values_[name] = pick(choices);
  for (size_t file = 0; file < kFileCount; ++file) {
    Strings& lines = lines_[file];
    const size_t protection = file == 0 ? 0 : below(3);
    if (protection == 1) lines = {"#pragma once"};
    if (protection == 2) lines = {strf("#ifndef H{}_H", file), strf("#define H{}_H", file)};
    if (file == 0) lines = {"#include \"h1.h\""};
    addLines(file, 0, 2 + below(7));
    lines.push_back(strf("end_of_{}", file));
    if (protection == 2) lines.emplace_back("#endif");
  }
}

std::string RandomHeaders::name() {
  if (below(2) == 0) return strf("M{}", below(7));
  if (below(4) == 0)
    return pick({"SYS_VALUE", "SYS_ONCE", "SYS_OR", kPassMacro, "__GNUC__", "SYS_USES"});
  return std::next(kChoices.begin(), static_cast<int>(below(kChoices.size())))->first;
}

std::string RandomHeaders::term() {
  switch (below(12)) {
    case 0: return strf("F{}({})", below(2), term());
    case 1:
      if (!pastes_) return name();
      return strf("{}(M, {})", pick({"JOIN", "JOIN_", "SYS_JOIN"}),
                  pick({"1", "2", "NUM_2", "M5"}));
    case 2:
      if (pastes_ && below(2) == 0)
        return pick({"KFLAG(NUM_2)", "KFLAG(FLAG_A)", "JOIN(NUM_, 1)", "JOIN(FLAG, _B)"});
      return pick({"1u", "0x10", "-1"});
    case 3:
    case 4: return std::to_string(below(3));
    default: return name();
  }
}

std::string RandomHeaders::condition(int depth) {
  switch (below(depth > 1 ? 4 : 9)) {
    case 0: return strf("defined({})", name());
    case 1: return strf("!defined {}", name());
    case 2:
      return strf("({} + 0) {} {}", term(), pick({"==", ">", "<", "!=", ">=", "-", "&", "<<", "*"}),
                  below(3));
    case 3:
      return below(100) < oddness_
                 ? pick({"__LINE__ > 6", "__COUNTER__", "'a' > 1", "1 / (NUM_1 + 0)", "-1 < 0u",
                         "__has_include(\"h2.h\")", "true", "not NUM_2"})
                 : term() + " + 0";
    case 4: return strf("!({})", condition(depth + 1));
    case 5: return strf("({} ? {} : {})", condition(depth + 1), condition(depth + 1), below(2));
    default:
      return strf("{} {} {}", condition(depth + 1), pick({"&&", "||", "&&", "or"}),
                  condition(depth + 1));
  }
}

std::string RandomHeaders::body() {
  if (below(100) < oddness_)
    return pick({"", "__LINE__", "__COUNTER__", "F0", "defined(M1)", "1, 2", "F1(", "SYS_LINE"});
  return below(2) == 0 ? term() : strf("({} {} {})", term(), pick({"+", "*", "-", "||"}), term());
}

std::string RandomHeaders::oddLine() {
  const std::string macro = strf("M{}", below(7));
  return pick(
      {"line __LINE__",
       "count __COUNTER__",
       "here SYS_LINE __FILE__",
       "JOIN(__LI, NE__)",
       strf("#line {}", 10 + below(3)),
       "#line 30 \"other.h\"",
       strf("#pragma unroll {}", term()),
       strf("PRAGMA(omp parallel num_threads({}))", term()),
       strf("_Pragma(\"omp parallel num_threads({})\")", name()),
       strf("#pragma push_macro(\"{0}\")\n#undef {0}\n{1}\n#pragma pop_macro(\"{0}\")", macro,
            term()),
       strf("#pragma push_macro(\"{}\")", macro),
       strf("#pragma push_macro(\"{0}\")\n#if {1}\nPRAGMA(pop_macro(\"{0}\"))\n#endif", macro,
            condition()),
       strf("#pragma push_macro(\"{0}\")\n#undef {0}\n#if {1}\n#pragma pop_macro(\"{0}\")\n#endif",
            macro, condition()),
       strf("#undef PICKED\n#define PICKED {}\n#include PICKED",
            pick({"\"h3.h\"", "<reads.h>", "QUOTE(h3.h)"})),
       strf("F0(\n{}\n)", term()),
       strf("F1(\n#if {}\n{}\n#endif\n__LINE__)", condition(), term()),
       strf("F0({0}\n#undef {0}\n#define {0} {1}\n)", macro, body()),
       strf("F0\n({})", term()),
       "F1",
       strf("({})", term()),
       strf("QUOTE({} {})", term(), pick({"+ x", "+x", "+/**/x"})),
       strf("#define {} {}", macro, body()),
       strf("#undef {}", pick({"FLAG_B", "NUM_2", "SYS_VALUE"})),
       strf("#warning {}", macro),
       strf("#if {}\n#error no\n#endif", condition()),
       "/* a /* b */",
       strf("use \\\n {}", term())});
}

// It leaves every conditional as open as it was.
std::string RandomHeaders::plainLine(size_t file) {
  if (below(100) < oddness_) return oddLine();
  switch (below(11)) {
    case 0: return pick({"", "// a comment", "// another", "/* on\n two lines */"});
    case 1:
      return file + 1 < kFileCount
                 ? strf("#include \"h{}.h\"", file + 1 + below(kFileCount - file - 1))
                 : "last";
    case 2:
      return pick({"#include <reads.h>", "#include <changes.h>", strf("#undef M{}", below(7))});
    case 3:
      return strf("#undef F{0}\n#define F{0}(x) {1}", below(2),
                  pick({"x", "(x + M1)", "1", pastes_ ? "M##x" : "#x", "F1(x)"}));
    case 4: return strf("use {} ; // note {}", term(), below(2));
    default: return strf("#undef M{0}\n#define M{0} {1}", below(7), body());
  }
}

void RandomHeaders::addLines(size_t file, int depth, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    if (depth > 2 || below(3) != 0) {
      lines_[file].push_back(plainLine(file));
      continue;
    }
    lines_[file].push_back(below(3) == 0 ? strf("{} {}", pick({"#ifdef", "#ifndef"}), name())
                                         : "#if " + condition());
    addLines(file, depth + 1, below(4));
    for (const std::string& branch : {"#elif " + condition(), std::string("#else")}) {
      if (below(3) != 0) continue;
      lines_[file].push_back(branch);
      addLines(file, depth + 1, below(3));
    }
    lines_[file].emplace_back("#endif");
  }
}

Files RandomHeaders::files() const {
  Files files = kToolchainFiles;
  files["a.cpp"] =
      strf("{}#define F0(x) x\n#define F1(x) (x + 1)\n{}\n", kHelperMacros, join(lines_[0], "\n"));
  for (size_t file = 1; file < kFileCount; ++file)
    files[strf("inc/h{}.h", file)] = join(lines_[file], "\n") + "\n";
  return files;
}

std::string RandomHeaders::manifest() const {
  Strings switches;
  for (const auto& [name, value] : values_) {
    const char* type = has(name, "FLAG") ? "flag" : name == "TOKEN" ? "token" : "int";
    switches.push_back(strf(R"("{}": {{"type": "{}", "default": {}, "source_may_change": {}}})",
                            name, type, value, name == "FLAG_B"));
  }
  return strf(R"({{"name": "app", "switches": {{{}}}}})", join(switches, ", "));
}

std::string RandomHeaders::change() {
  if (below(5) < 2) {
    const auto& [name, choices] =
        *std::next(kChoices.begin(), static_cast<int>(below(kChoices.size())));
    for (const std::string old = values_[name]; values_[name] == old;)
      values_[name] = pick(choices);
    return strf("{} = {}", name, values_[name]);
  }
  const size_t file = below(kFileCount);
  Strings& lines = lines_[file];
  const size_t at = below(lines.size());
  const std::string old = lines[at];
  const bool isStructure = (old.starts_with("#if") || old.starts_with("#e")) && !has(old, "\n");
  if (old.starts_with("#if ") && isStructure) {
    lines[at] = "#if " + condition();
  } else if (isStructure || old.starts_with("end_of") || below(2) == 0) {
    lines.insert(lines.begin() + static_cast<int>(at), plainLine(file));
  } else {
    lines[at] = below(3) == 0 ? old + " // edited" : plainLine(file);
  }
  return strf("file {}: `{}` for or before `{}`", file, lines[at], old);
}

}  // namespace kflags
