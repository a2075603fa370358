// A compile through kflags must give the object, exit code, messages and dependency file of a plain
// compile. These tests make up projects, change them a little at a time in two checkouts that share
// a cache, and compare the two compiles after each change.
#include <cstdio>
#include <utility>

#include "random_checkout.h"

namespace kflags {
namespace {

size_t numberFrom(const char* variable, size_t otherwise) {
  const std::optional<std::string> text = environmentVariable(variable);
  return text ? std::stoul(*text) : otherwise;
}

// The way, the compiler and RandomHeaders' theme repeat after 5, 3 and 8 projects. These numbers
// have no common factor, so a short run has every one of them, and a long run every combination.
RandomBuild hostBuild(unsigned project) {
  using Way = RandomBuild::Way;
  constexpr std::array kWays = {Way::kMacros, Way::kBuild, Way::kMacros, Way::kHeader,
                                Way::kMacros};
  RandomLines draw(~project, RandomLines::Theme::kMacros);
  const Way way = kWays[project % kWays.size()];
  const bool isC = draw.below(2) == 0;
  const bool isClang = project % 3 == 0;
  Strings words = {"-Wall -Wextra -pedantic -fopenmp",
                   draw.pick({"-Werror", "-Werror", "", "-Wundef"})};
  if (way == Way::kMacros) {
    words.push_back(draw.pick({"", "", "-O1", "-g", isC ? "-std=c11" : "-std=c++11",
                               "-include third/include/lib/config/empty.h"}));
  }
  // Before C++17, an unoptimised object keeps the constants that it does not use.
  if (way == Way::kHeader && !isC) words.emplace_back("-std=c++17");
  if (way != Way::kBuild) words.push_back(draw.pick({"-MD", "-MMD", "-MMD -MP"}));
  return {way, isClang ? (isC ? "clang" : "clang++") : (isC ? "gcc" : "g++"),
          strf("unit{}.{}", project, isC ? "c" : "cpp"), shellSplit(join(words, " "))};
}

class DifferentialRun {
 public:
  DifferentialRun() {
    box_.program = environmentVariable("KFLAGS_TEST_EXECUTABLE").value_or(box_.program);
    box_.environment = {"KFLAGS_CACHE_DIR=" + box_.root / "cache"};
  }

  // Calls `tryProject` with one number after another, until there have been enough cases. Runs
  // with different seeds have no project in common.
  void repeat(size_t wantedCases, const std::function<void(unsigned project)>& tryProject) {
    constexpr size_t kMostFailures = 10;
    auto project = static_cast<unsigned>(numberFrom("KFLAGS_TEST_PROJECT", seed_ * 100'000));
    while (cases_ < wantedCases && failures_ < kMostFailures) tryProject(project++);
    std::string counts;
    for (const auto& [tier, count] : tiers_) counts += strf(", {} {}", count, tier);
    std::puts(strf("{} cases, {} failures{}", cases_, failures_, counts).c_str());
  }

  // Stops at the first difference. A change that does not compile is compared, and then undone.
  void walk(unsigned project, const RandomHeaders& start, const RandomBuild& build, size_t steps) {
    std::array<RandomCheckout, 2> checkouts = {
        RandomCheckout(box_, "a", build),
        RandomCheckout(box_, "another/checkout-with-a-much-longer-path", build)};
    std::vector<RandomHeaders> states = {start};  // All that have compiled.
    std::array<size_t, 2> current = {0, 0};
    std::mt19937 random(project);
    RandomHeaders next = start;
    std::string history;
    for (size_t step = 0, here = 0; step < steps; ++step) {
      const size_t move = step == 0 ? 0 : random() % 16;
      if (move == 1 || move == 2 || move == 3) here = 1 - here;
      if (move == 2 || move == 3) current[here] = current[1 - here];
      if (move == 4) current[here] = random() % states.size();
      const RandomHeaders last = std::exchange(next, states[current[here]]);
      next.continueFrom(last);
      const bool changes = step > 0 && move != 1 && move != 2 && move != 4;
      history += strf("step {}, checkout {}, state {}: {}", step, here, current[here],
                      changes ? next.change() : "no change");

      const RandomCheckout::Comparison result = checkouts[here].compare(next);
      append(history, " -> ", result.tier, '\n');
      ++cases_;
      ++tiers_[result.tier];
      if (!result.difference.empty()) return fail(project, step, result, history, checkouts[here]);
      if (!result.compiles && step == 0) return;
      if (!result.compiles || !changes) continue;
      current[here] = states.size();
      states.push_back(next);
    }
  }

  [[nodiscard]] size_t countOf(const std::string& tier) { return tiers_[tier]; }

 private:
  // The report does not go through Catch2, which would break its lines.
  void fail(unsigned project, size_t step, const RandomCheckout::Comparison& result,
            const std::string& history, const RandomCheckout& checkout) {
    const std::string place =
        strf("seed {}, KFLAGS_TEST_PROJECT={}, step {}", seed_, project, step);
    std::puts(strf("#### {}: {}\n{}\n{}\n### Steps\n{}\n### Files\n{}", place, result.tier,
                   result.command, result.difference, history, checkout.listing())
                  .c_str());
    std::fflush(stdout);
    ++failures_;
    FAIL_CHECK("kflags differs from the compiler: " << place);
  }

  Sandbox box_;
  size_t seed_ = numberFrom("KFLAGS_TEST_SEED", 1);
  size_t cases_ = 0;
  size_t failures_ = 0;
  std::map<std::string, size_t> tiers_;
};

constexpr size_t kDefaultCases = 400;

TEST_CASE("differential: kflags gives what GCC and clang give", "[slow]") {
  constexpr size_t kSteps = 16;
  const size_t cases = numberFrom("KFLAGS_TEST_CASES", kDefaultCases);
  DifferentialRun run;
  run.repeat(cases, [&](unsigned project) {
    run.walk(project, RandomHeaders(project), hostBuild(project), kSteps);
  });
  // A cache that never hits would pass every comparison. A short run is for repeating a failure.
  if (cases < kDefaultCases) return;
  CHECK(run.countOf("names") >= cases / 8);
  CHECK(run.countOf("directives") >= cases / 20);
  CHECK(run.countOf("text") >= cases / 200);
  CHECK(run.countOf("reused") >= cases / 20);
}

// A case takes seconds here, so there are far fewer.
TEST_CASE("differential: kflags gives what nvcc gives in both passes", "[slow]") {
  constexpr size_t kSteps = 8;
  DifferentialRun run;
  run.repeat(kSteps + numberFrom("KFLAGS_TEST_CASES", kDefaultCases) / 500, [&](unsigned project) {
    const RandomBuild build{
        RandomBuild::Way::kMacros, "nvcc", strf("unit{}.cu", project), {"-arch=compute_80", "-MD"}};
    run.walk(project, RandomHeaders(project, RandomHeaders::Theme::kPasses), build, kSteps);
  });
  CHECK(run.countOf("names") + run.countOf("directives") + run.countOf("text") > 0);
}

}  // namespace
}  // namespace kflags
