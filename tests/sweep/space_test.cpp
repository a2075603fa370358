// Which combinations a sweep takes. The oracle is resolving each combination by itself.
#include <set>

#include "in_memory.h"
#include "kflags/sweep/choose.h"

namespace kflags {
namespace {

const char* const kTangled = R"({"switches": {
    "A": {"type": "int", "default": 1, "min": 0, "max": 4}, "MHD": false, "FIXED": 3,
    "SOLVER": {"type": "enum", "values": ["HLL", "HLLD", "ROE"], "default": "HLL"},
    "CLEAN": {"type": "int", "default": 1, "values": [1, 2, 3], "when": "MHD"},
    "SIZE": {"type": "int", "expr": "A * (MHD ? CLEAN : 1) + FIXED", "max": 11}},
  "constraints": ["12 / A > 3", {"when": "MHD", "require": "SOLVER == 'HLLD'"}, "SIZE != 5"]})";

Space spaceOf(const std::string& text, const Strings& words, const Selection& selection = {}) {
  const auto manifest = std::make_shared<Manifest>(readManifest("flags.json", text));
  return {manifest, selection, {}, readAxes(*manifest, words)};
}

std::vector<Strings> rowsOf(Space& space, const Choice& choice = {}) {
  std::vector<Strings> rows;
  chooseRows(space, choice,
             [&](const Row& row) { rows.push_back(space.selectionFor(row).defines); });
  return rows;
}

std::set<std::string> pairsIn(const std::vector<Strings>& rows) {
  std::set<std::string> pairs;
  for (const Strings& row : rows) {
    for (const std::string& a : row) {
      for (const std::string& b : row) pairs.insert(a + " " + b);
    }
  }
  return pairs;
}

std::string manyFlags(int count, const std::string& constraints) {
  Strings switches;
  for (int i = 0; i < count; ++i) switches.push_back(strf("\"F{}\": false", i));
  return strf(R"({{"switches": {{{}}}, "constraints": [{}]}})", join(switches, ", "), constraints);
}

TEST_CASE("a walk keeps just what resolves, under the same names, and accounts for the rest") {
  const Selection common{{}, {"FIXED=3"}, {"debug"}};
  std::set<std::string> expected;
  for (int n = 0; n < 5 * 2 * 3 * 3; ++n) {
    Selection selection = common;
    extend(selection.defines, {strf("A={}", n % 5), strf("MHD={}", n / 5 % 2),
                               strf("SOLVER={}", std::array{"HLL", "HLLD", "ROE"}[n / 10 % 3])});
    if (n / 5 % 2 == 1) selection.defines.push_back(strf("CLEAN={}", n / 30 + 1));
    if (errorsOf(kTangled, selection).empty())
      expected.insert(resolveText(kTangled, selection).name);
  }
  for (const Strings& words :
       {Strings{"A", "MHD", "SOLVER", "CLEAN"}, {"CLEAN", "SOLVER", "MHD", "A"}}) {
    Space space = spaceOf(kTangled, words, common);
    Strings names;
    const Census census =
        chooseRows(space, {}, [&](const Row& row) { names.push_back(space.nameOf(row)); });
    std::sort(names.begin(), names.end());
    CHECK(names == Strings(expected.begin(), expected.end()));
    std::vector<uint64_t> counts;
    for (const Drop& drop : census.drops) counts.push_back(drop.count);
    // CLEAN's repeats, SIZE's maximum, and then the constraints, each on what is left.
    CHECK(counts == std::vector<uint64_t>{30, 6, 21, 16, 5});
    CHECK(names.size() == 90 - 78);
    CHECK_HAS(census.text(), "12 / A > 3 (or: division by zero)");
  }
}

TEST_CASE("values come from lists, ranges and the manifest") {
  const char* const manifest = R"({"switches": {"N": 1, "TEXT": "", "ON": false,
      "R": {"type": "int", "default": 2, "min": 2, "max": 4}, "D": {"type": "int", "expr": "N"}}})";
  const auto texts = [&](const std::string& word) {
    return spaceOf(manifest, {word}).axes()[0].texts;
  };
  CHECK(texts("N=0x10,1..3,2,32..100:32") == Strings{"16", "1", "2", "3", "32", "64", "96"});
  CHECK(texts(R"(TEXT="a,b",1..2)") == Strings{"a,b", "1..2"});
  CHECK(texts("R") == Strings{"2", "3", "4"});
  CHECK(texts("ON") == Strings{"false", "true"});
  for (const char* bad :
       {"N", "N=", "N=3..1", "N=1..5:0", "N=0..2000000000", "R=5", "D=1", "M=1"}) {
    INFO(bad);
    CHECK_THROWS_AS(texts(bad), Error);
  }
  CHECK_THROWS_AS(spaceOf(manifest, {"N=1", "N=2"}), Error);
  CHECK_THROWS_AS(spaceOf(manifest, {"N=1"}, {{}, {"N=2"}}), Error);
}

TEST_CASE("pairwise covers exactly the valid pairs") {
  Space space = spaceOf(kTangled, {"A", "MHD", "SOLVER", "CLEAN"});
  const std::vector<Strings> all = rowsOf(space);
  const std::vector<Strings> few = rowsOf(space, {true});
  CHECK(pairsIn(few) == pairsIn(all));
  for (const Strings& row : few) CHECK(contains(all, row));
}

TEST_CASE("pairwise makes 50 switches testable, and a walk of them is refused with its size") {
  const std::string manifest = manyFlags(50, R"("count(F0, F1, F2, F3) == 1", "!F10 || F40")");
  Space space = spaceOf(manifest, {});
  const std::vector<Strings> rows = rowsOf(space, {true});
  CHECK(rows.size() <= 24);
  for (const Strings& row : rows) CHECK(errorsOf(manifest, {{}, row}).empty());
  CHECK(pairsIn(rows).size() == 100 + 2 * (4 * 50 * 49 / 2 - 6 - 1));
  CHECK_HAS(Sandbox({{"flags.json", manifest}}).refused("sweep --list"),
            "1125899906842624 combinations");
}

TEST_CASE("a sample is valid, has no repeats, and follows its seed") {
  Strings chain;  // Leaves 61 of the 2^60 combinations.
  for (int i = 0; i < 59; ++i) chain.push_back(strf("\"!F{} || F{}\"", i, i + 1));
  for (const std::string& manifest : {manyFlags(8, R"("F0 != F1")"), manyFlags(60, R"("F0 != F1")"),
                                      manyFlags(60, join(chain, ", "))}) {
    Space space = spaceOf(manifest, {});
    const std::vector<Strings> rows = rowsOf(space, {false, 6, 7});
    CHECK(std::set(rows.begin(), rows.end()).size() == 6);
    for (const Strings& row : rows) CHECK(errorsOf(manifest, {{}, row}).empty());
    CHECK(rowsOf(space, {false, 6, 7}) == rows);
    CHECK(rowsOf(space, {false, 6, 8}) != rows);
  }
  Space small = spaceOf(manyFlags(2, ""), {});
  CHECK(rowsOf(small, {false, 100}).size() == 4);
}

TEST_CASE("shards are disjoint and complete") {
  Space space = spaceOf(manyFlags(9, R"("F0 != F1")"), {});
  for (Choice choice : {Choice{}, Choice{true}, Choice{false, 20}}) {
    const std::vector<Strings> all = rowsOf(space, choice);
    std::vector<Strings> parts;
    for (choice.shard = {1, 3}; choice.shard.number <= 3; ++choice.shard.number)
      extend(parts, rowsOf(space, choice));
    CHECK(std::is_permutation(all.begin(), all.end(), parts.begin(), parts.end()));
  }
}

}  // namespace
}  // namespace kflags
