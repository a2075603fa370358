#include "in_memory.h"

namespace kflags {
namespace {

std::string withResult(const std::string& type, const std::string& expression) {
  return switchesOnly(strf(R"("RESULT": {{"type": "{}", "expr": {}}},
      "N": 6, "ON": true, "OFF": false, "F": {{"type": "float", "default": 0.1}},
      "BIG": {{"type": "uint64", "default": 18446744073709551615}},
      "E": {{"type": "enum", "values": ["HLLC", "ROE"], "default": "ROE"}},
      "IDLE": {{"type": "int", "default": 1, "when": "OFF"}},
      "IDLE_FLAG": {{"type": "flag", "default": true, "when": "OFF"}})",
                           type, jsonQuote(expression)));
}

void checkValues(const std::string& type, const Pairs& cases) {
  for (const auto& [expression, expected] : cases) {
    INFO(expression << errorsOf(withResult(type, expression)));
    CHECK(valueOf(resolveText(withResult(type, expression)), "RESULT") == expected);
  }
}

// The compiler of this file is the oracle.
#define AS_IN_C(...) std::pair<std::string, std::string>(#__VA_ARGS__, std::to_string(__VA_ARGS__))

TEST_CASE("integer expressions follow C") {
#pragma GCC diagnostic ignored "-Wparentheses"
  checkValues("int64", {AS_IN_C(2 + 3 * 4 - 1), AS_IN_C(-7 / 2), AS_IN_C(-7 % 3),
                        AS_IN_C(1 << 2 + 1), AS_IN_C(6 & 3 | 8 ^ 1), AS_IN_C(~5 >> 1),
                        AS_IN_C(20 - 5 - 3), AS_IN_C(0x1F * 2), AS_IN_C(4 | 2 == 1 + 1),
                        AS_IN_C(3 < 2   ? 1
                                : 4 > 3 ? 2
                                        : 3)});
  checkValues("int64", {{"min(N, 4, 9) + max(1, N) + abs(-2)", "12"},
                        {"count(ON, OFF, N > 1)", "2"},
                        {"active(IDLE) ? IDLE : 7", "7"},
                        {"-9223372036854775807 - 1", "-9223372036854775808"}});
  checkValues("uint64", {{"BIG - 1", "18446744073709551614"}, {"1u << 63", "9223372036854775808"}});
}

TEST_CASE("conditions short-circuit, and compare floats as floats") {
  checkValues("bool", {{"OFF && 1 / 0 > 0", "false"},
                       {"ON || IDLE > 0", "true"},
                       {"IDLE_FLAG", "false"},
                       {"F == 0.1", "true"},
                       {"-F == -0.1", "true"},
                       {"F > 0.1", "false"},
                       {"F in [0.1, 0.2]", "true"},
                       {"E in ['HLLC']", "false"},
                       {"E != 'HLLC'", "true"},
                       {"BIG > -1", "true"},
                       {"N <= 6 && N >= 6 && !(N < 6)", "true"}});
}

TEST_CASE("expressions compute reals and text") {
  checkValues(
      "double",
      {{"N / 4", "1.0"}, {"N / 4.0", "1.5"}, {"1e3 + .5", "1000.5"}, {"ON ? 1 : 2.5", "1.0"}});
  checkValues("float", {{"F * 3", "0.3"}});
  checkValues("token", {{"'Vec<' + str(N) + ', ' + E + '>'", "Vec<6, ROE>"},
                        {"str(F) + str(ON)", "0.1true"}});
  checkValues("string", {{R"('it\'s')", R"("it's")"}});
}

TEST_CASE("a bad expression is an error, even in a branch not taken") {
  const Pairs cases = {
      {"ON ? 1 : NN", "did you mean 'N'?"},
      {"ON || E == 'REO' ? 1 : 0", "did you mean 'ROE'?"},
      {"E == ROE ? 1 : 0", "write 'ROE' in quotes"},
      {"9223372036854775807 + N", "overflows 64 bits"},
      {"BIG * BIG", "overflows 64 bits"},
      {"1 << 63", "overflows 64 bits"},
      {"1 << 64", "a shift is by 0 to 63 bits"},
      {"N % (N - 6)", "division by zero"},
      {"IDLE + 1", "IDLE is inactive"},
      {"N + 'a'", "cannot take text"},
      {"F % 2", "takes integers"},
      {"F * 2", "expected an integer"},
      {"N = 1", "compare with =="},
      {"(N", "expected ')'"},
      {"'a", "never closed"},
      {"mni(1, 2)", "did you mean 'min'?"},
      {"010", "octal"},
      {"", "expected a value"},
      {std::string(5000, '(') + "1", "nested more than 100 deep"},
      {replaceAll(std::string(5000, '+'), "+", "1+") + "1", "more than 1000 operators"},
  };
  for (const auto& [expression, message] : cases)
    CHECK_HAS(errorsOf(withResult("int64", expression)), message);
}

}  // namespace
}  // namespace kflags
