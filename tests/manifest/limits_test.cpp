// Manifests at and past the limits, with a gigabyte of memory. bench/limits.py times them.
#include "harness.h"

namespace kflags {
namespace {

std::string repeated(size_t count, const std::function<std::string(size_t)>& item,
                     std::string_view separator = ",") {
  std::string text;
  for (size_t i = 0; i < count; ++i) append(text, i == 0 ? "" : separator, item(i));
  return text;
}

std::string times(size_t count, const std::string& text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::string withSwitches(const std::string& switches, const std::string& more = "") {
  return strf(R"({{"switches": {{{}}}{}{}}})", switches, more.empty() ? "" : ", ", more);
}

std::string withExpression(const std::string& text) {
  return withSwitches(strf(R"("X": {{"type": "int", "expr": "{}"}})", text));
}

std::string doubling(size_t steps) {
  return R"("S0": "abcdefgh",)" + repeated(steps, [](size_t i) {
           return strf(R"("S{0}": {{"type": "string", "expr": "S{1} + S{1}"}})", i + 1, i);
         });
}

Run generate(const std::string& manifest, const std::string& words = "") {
#ifdef KFLAGS_SANITIZED
  const char* const cap = "";  // The sanitizers reserve terabytes of addresses.
#else
  const char* const cap = "ulimit -v 1048576;";
#endif
  return Sandbox({{"flags.json", manifest}}).shell(strf("{} kflags generate {}", cap, words));
}

TEST_CASE("past each limit, a manifest is refused in a few words") {
  for (const auto& [manifest, cause] : std::vector<std::pair<std::string, const char*>>{
           {std::string((16 << 20) + 1, ' '), "16 MiB"},
           {std::string(1 << 20, '['), "more than 64 levels"},
           {"[" + times(1'000'001, "0,") + "0]", "1000000 JSON values"},
           {withSwitches(repeated(100'001, [](size_t i) { return strf("\"S{}\":1", i); })),
            "limit is 100000"},
           {withSwitches("\"" + std::string(1001, 'A') + "\": 1"), "longer than 1000 bytes"},
           {withExpression(std::string(100'000, '(')), "nested more than 100"},
           {withExpression(std::string(100'000, '-') + "1"), "nested more than 100"},
           {withExpression(times(100'000, "1?1:") + "1"), "nested more than 100"},
           {withExpression(times(100'000, "1+") + "1"), "more than 1000 operators"},
           {withExpression("max(" + times(1 << 20, "1,") + "1)"), "2 MiB in all"},
           {withSwitches(doubling(40)), "longer than 1 MiB"},
           {withSwitches(doubling(17) + "," +
                         repeated(100,
                                  [](size_t i) {
                                    return strf(R"("T{}": {{"type": "string", "expr": "S17"}})", i);
                                  })),
            "8 MiB in all"},
           {withSwitches(doubling(17),
                         "\"constraints\": [\"'' in [" + times(5000, "S17,") + "'']\"]"),
            "1 GiB of text"}}) {
    const Run run = generate(manifest);
    CHECK(run.exitCode == 2);
    CHECK_HAS(run.errors, cause);
    CHECK(run.errors.size() < 5000);
  }
  CHECK_HAS(Sandbox().refused("show -m /dev/zero"), "16 MiB");
}

TEST_CASE("long chains and a deep diamond need no stack") {
  constexpr size_t kLength = 20'000;
  CHECK(generate(withSwitches(repeated(kLength,
                                       [](size_t i) {
                                         return strf(
                                             R"("S{}": {{"type": "int", "expr": "S{} + 1"}})", i,
                                             i + 1);
                                       }) +
                              strf(R"(, "S{}": 0)", kLength)))
            .ok());
  const std::string diamond = repeated(kLength, [](size_t i) {
    return strf(R"("c{}": {{"extends": ["c{}", "c{}"]}})", i, i + 1, i + 2);
  });
  const auto ending = [&](const char* last) {
    return withSwitches("", strf(R"("configs": {{{}, "c{}": {{}}, "c{}": {}}})", diamond, kLength,
                                 kLength + 1, last));
  };
  CHECK(generate(ending("{}"), "-c c0").ok());
  CHECK_HAS(generate(ending(R"({"extends": "c0"})")).errors, "a cycle: c0 -> c1");
  CHECK(
      generate(withExpression(std::string(99, '(') + times(900, "1+") + "1" + std::string(99, ')')))
          .ok());
}

}  // namespace
}  // namespace kflags
