// Random manifests and values: a program's resolve() must give what the command line gives.
#include <random>

#include "in_memory.h"
#include "kflags/portable/literals.h"

namespace kflags {
namespace {

struct DrawnKind {
  const char* type;
  char family;     // Of expressions: boolean, integer, real or text.
  Strings values;  // The first two are valid.
};

const std::vector<DrawnKind> kDrawnKinds = {
    {"flag", 'b', {"true", "false", "ON", "0", "2"}},
    {"bool", 'b', {"false", "true", " yes", "off", ""}},
    {"int", 'i', {"3", "-7", "0", "64", "0x10", "-2147483648", "2147483648", "010"}},
    {"uint", 'i', {"5", "0", "63", "4294967295", "8u", "-1"}},
    {"int64", 'i', {"9", "-1", "3037000500", "-9223372036854775808", "9223372036854775807"}},
    {"uint64", 'i', {"2", "77", "18446744073709551615", "9007199254740993", "1.0"}},
    {"float", 'r', {"0.1", "-2.5", "1e-45", "3.4e38", "-0.0", "16777217", "1.5f", "1e39", "0,5"}},
    {"double", 'r', {"0.3", "1e10", "5e-324", "1e308", "0", ".5", "-1e-7", "nan"}},
    {"string",
     't',
     {"a", "b c", "", "\"q\" \\ ?\?/ \n", "\xc3\xa9\xf0\x9f\x98\x80", "\xc3", "\xed\xa0\x80"}},
    {"token",
     't',
     {"float", "unsigned int", "a / *p", "f('x', \"\xc3\xa9\")", "(", "a##b", "S0", "//"}},
    {"enum", 't', {"P", "Q", "R", "S"}}};

class ManifestDrawer {
 public:
  explicit ManifestDrawer(std::mt19937& random) : random_(random) {}

  size_t below(size_t count) { return random_() % count; }
  std::string oneOf(const Strings& texts) { return texts[below(texts.size())]; }

  // Its own values may be invalid.
  std::string draw(const std::string& name) {
    Strings switches;
    for (size_t i = 0; i < 14; ++i) switches.push_back(drawSwitch(i));
    return strf(
        R"({{"name": "{0}", "namespace": "{0}", "switches": {{{1}}}, "options": {{{2}}}, "constraints": [{{"require": "{3} || {4}", "when": "{5}"}}]}})",
        name, join(switches, ",\n"),
        oneOf({"", R"("fmad": false, "arch": 80, "include_dirs": ["a"])"}), expression('b', 2),
        expression('b', 1), expression('b', 1));
  }

  std::vector<std::pair<std::string, const DrawnKind*>> settable;

 private:
  std::string drawSwitch(size_t index) {
    const std::string name = strf("S{}", index);
    const DrawnKind& kind = kDrawnKinds[below(kDrawnKinds.size())];
    const bool isEnum = std::string_view(kind.type) == "enum";
    std::string keys = strf(R"("type": "{}", "jit_only": true)", kind.type);
    if (isEnum)
      keys += strf(R"(, "values": ["P", "Q", "R"], "emit": "{}", "prefix": "{}_")",
                   oneOf({"index", "token", "flags"}), name);
    if (kind.family == 'i' && below(4) == 0) keys += R"(, "max": 100)";
    if (below(6) == 0)
      keys += oneOf({R"(, "jit": ["opencl"])", R"(, "early": true)", R"(, "doc": "*/ ??")"});
    if (index > 2 && below(6) == 0) keys += strf(R"(, "when": "{}")", expression('b', 1));
    const size_t form = index < 5 ? 2 : below(3);
    const std::string formula =
        isEnum ? expression('b', 2) + " ? 'P' : 'R'" : expression(kind.family, 2);
    const std::string& value = kind.values[below(2)];
    keys += form == 0   ? strf(R"(, "expr": "{}")", formula)
            : form == 1 ? strf(R"(, "default": {{"expr": "{}"}})", formula)
                        : R"(, "default": )" + (kind.family == 't' ? jsonQuote(value) : value);
    if (form != 0) settable.emplace_back(name, &kind);
    names_[kind.family].push_back(name);
    return strf(R"("{}": {{{}}})", name, keys);
  }

  std::string expression(char family, int depth) {
    const Strings& names = names_[family];
    if (depth == 0 && !names.empty() && below(4) != 0) return oneOf(names);
    if (depth == 0) {
      return oneOf(family == 'b'   ? Strings{"true", "false"}
                   : family == 'i' ? Strings{"1", "2", "7", "3u", "0x40"}
                   : family == 'r' ? Strings{"0.1", "3.0f", "1e-3"}
                                   : Strings{"'a'", "'x y'"});
    }
    const Strings forms =
        family == 'b'   ? Strings{"(I < I)",   "(R >= I)",      "(R == 0.1)", "(B && B)",
                                "(B || !B)", "(I in [I, 3])", "(I != I)",   "(str(I) == str(I))"}
        : family == 'i' ? Strings{"(I + I)",  "(I - I)",   "(I * I)",     "(I / I)",     "(I % I)",
                                  "(I << I)", "(I >> I)",  "(I & ~I)",    "(I ^ I | I)", "-(I)",
                                  "abs(I)",   "min(I, I)", "count(B, B)", "(B ? I : I)"}
        : family == 'r' ? Strings{"(R * R + R)", "(R / R)",   "(I - R)",     "-(R)",
                                  "abs(R)",      "max(R, I)", "(B ? R : I)", "I"}
                        : Strings{"(T + T)", "str(R)", "str(I)", "(B ? str(B) : str(T))"};
    std::string text;
    for (const char c : oneOf(forms))
      text +=
          isUpper(c) ? expression(toLower(c), static_cast<int>(below(depth))) : std::string(1, c);
    return text;
  }

  std::mt19937& random_;
  std::map<char, Strings> names_;
};

// For each argument NAME=VALUE up to a "--": prints each result, with a NUL after it.
const char* const kResolvingProgram = R"(#include <clocale>
    template <typename Settings> void answer(char**& word) {
      try {
        Settings settings;
        while (std::string(*word) != "--") settings.set(*word++);
        const auto values = settings.resolve();
        printf("%s", values.text().c_str());
        for (const std::string& option : values.nvrtcOptions()) printf("%s\n", option.c_str());
        printf("%s\n%s%c%s%c", values.openclOptions().c_str(), values.openclPreamble().c_str(), 0, values.key().c_str(), 0);
      } catch (const m0::Error&) {
        printf("refused%c%c", 0, 0);
      }
      while (std::string(*word++) != "--") {}
    }
    int main(int, char** word) {
      if (!setlocale(LC_ALL, "") || *localeconv()->decimal_point != ',') return 1;
      fesetround(FE_UPWARD);
      for (++word; *word;) {
        const int manifest = atoi(*word++);
        CASES
      }
    })";

std::string commandLinesAnswer(const Sandbox& box, const std::string& manifest,
                               const Strings& defines) {
  const auto ask = [&](Strings args) {
    args.insert(args.begin(), box.program);
    extend(args, {"--json", "-m", manifest});
    for (const std::string& define : defines) args.push_back("--define=" + define);
    return box.run(args);
  };
  const Run nvrtc = ask({"flags", "nvrtc"});
  if (!nvrtc.ok()) return "refused";
  std::string answer;
  const Variant variant = resolveText(box.read(manifest), {.defines = defines});
  for (const Setting& one : variant.settings) {
    const std::string text = valueText(one.spec->type, one.value);
    if (one.hasValue())
      append(answer, one.spec->name, '=',
             one.spec->type == Type::kString ? stringLiteral(text) : text, '\n');
  }
  const Json opencl = ask({"flags", "opencl"}).json();
  append(answer, join(nvrtc.json()["args"].strings(), "\n"), '\n', opencl["string"].text, '\n',
         opencl["preamble"].text);
  return answer;
}

TEST_CASE("run time: random manifests resolve in a program as on the command line", "[slow]") {
  constexpr size_t kManifests = 6;
  constexpr size_t kDraws = 100;
  std::mt19937 random(std::stoul(environmentVariable("KFLAGS_TEST_SEED").value_or("1")));
  Sandbox box;
  std::string includes;
  std::string cases;
  Strings command = {box / "a.out"};
  std::vector<std::pair<std::string, Strings>> draws;
  for (size_t i = 0; i < kManifests;) {
    ManifestDrawer drawer(random);
    const std::string name = strf("m{}", i);
    const std::string manifest = drawer.draw(name);
    if (!errorsOf(manifest).empty()) continue;
    box.write(name + ".json", manifest);
    box.ok(strf("generate -m {}.json --bind '*=runtime' --out gen", name));
    includes += strf("#include <{}_runtime.h>\n", name);
    cases += strf("if (manifest == {}) answer<{}::Settings>(word);\n", i, name);
    for (size_t draw = 0; draw < kDraws; ++draw) {
      Strings defines(drawer.below(4));
      for (std::string& define : defines) {
        const auto& [switchName, kind] = drawer.settable[drawer.below(drawer.settable.size())];
        define = switchName + "=" + drawer.oneOf(kind->values);
      }
      command.push_back(std::to_string(i));
      extend(command, defines);
      command.emplace_back("--");
      draws.emplace_back(name + ".json", defines);
    }
    ++i;
  }
  // A program's arithmetic and locale are not those of kflags.
  box.write("main.cpp", includes + replaceAll(kResolvingProgram, "CASES", cases));
  box.shellOk(
      "localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 && c++ -std=c++17 -ffast-math -Igen main.cpp");
  box.environment = {"LOCPATH=" + box.folder, "LC_ALL=de_DE.UTF-8"};
  const Run run = box.run(command);
  REQUIRE(run.ok());
  const std::vector<std::string_view> answers = split(run.output, '\0');
  REQUIRE(answers.size() == 2 * draws.size() + 1);

  std::map<std::string_view, std::string_view> byKey;
  size_t refused = 0;
  for (size_t i = 0; i < draws.size(); ++i) {
    const auto& [manifest, defines] = draws[i];
    INFO(box.read(manifest) << "\n" << join(defines, "\n"));
    REQUIRE(answers[2 * i] == commandLinesAnswer(box, manifest, defines));
    refused += answers[2 * i] == "refused" ? 1 : 0;
    CHECK(byKey.try_emplace(answers[2 * i + 1], answers[2 * i]).first->second == answers[2 * i]);
  }
  CHECK(refused > draws.size() / 10);
  CHECK(byKey.size() > draws.size() / 10);
}

}  // namespace
}  // namespace kflags
