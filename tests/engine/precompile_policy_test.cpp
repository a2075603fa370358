#include "kflags/engine/precompile_policy.h"

#include "harness.h"

namespace kflags {
namespace {

using UnitOpenings = std::vector<Digest>;

struct CountedBuild : PrecompilePolicy {
  explicit CountedBuild(unsigned jobs = 1) : PrecompilePolicy(jobs, Threshold::kPays) {}

  void queue(const UnitOpenings& unit, int count) {
    while (count-- > 0) expect(unit);
  }

  // Returns the claim after the last of these units.
  std::optional<Digest> run(const UnitOpenings& unit, int count, Ending ending = Ending::kQuiet) {
    while (count-- > 0) {
      start(unit);
      finish(unit, ending);
    }
    return claim(unit);
  }

  const Digest first = hashOf("first");
  const Digest second = hashOf("second");
  const Digest third = hashOf("third");
};

TEST_CASE("policy: an opening is claimed once, after two quiet units, if eight more wait",
          "[quick]") {
  CountedBuild enough;
  enough.queue({enough.first}, 10);
  CHECK(!enough.run({enough.first}, 1));
  CHECK((enough.run({enough.first}, 1) == enough.first));
  CHECK(!enough.claim(UnitOpenings{enough.first}));

  CountedBuild few;
  few.queue({few.first}, 9);
  CHECK(!few.run({few.first}, 2));
}

TEST_CASE("policy: two units of a large group start early, and none of a small one", "[quick]") {
  for (const auto& [units, wanted] : {std::pair(8, 0), std::pair(100, 2)}) {
    CountedBuild build;
    int early = 0;
    for (int i = 0; i < units; ++i) early += build.expect(UnitOpenings{build.first}) ? 1 : 0;
    CHECK(early == wanted);
  }
}

TEST_CASE("policy: other work keeps more jobs from using a group up", "[quick]") {
  for (const int others : {0, 200}) {
    CountedBuild build(4);
    build.queue({build.first}, 14);
    build.queue({}, others);
    CHECK(build.run({build.first}, 2).has_value() == (others > 0));
  }
}

TEST_CASE("policy: units that are reused or warn count against an opening", "[quick]") {
  for (const auto ending : {CountedBuild::Ending::kReused, CountedBuild::Ending::kWarnedOrFailed}) {
    CountedBuild build;
    build.queue({build.first}, 40);
    CHECK(!build.run({build.first}, 10, ending));
    CHECK(!build.run({build.first}, 2));
  }
}

TEST_CASE("policy: the longest opening that most units have is tried first", "[quick]") {
  CountedBuild build;
  const UnitOpenings longest = {build.first, build.second, build.third};
  build.queue({build.first}, 10);
  build.queue({build.first, build.second}, 60);
  build.queue(longest, 30);
  REQUIRE((build.run(longest, 2) == build.second));
  SECTION("a shorter one follows a refusal, but only once") {
    build.settle(build.second, CountedBuild::Attempt::kRefused);
    CHECK((build.claim(longest) == build.first));
    build.settle(build.first, CountedBuild::Attempt::kRefused);
    CHECK(!build.claim(longest));
  }
  SECTION("a longer one follows one that is too small") {
    build.settle(build.second, CountedBuild::Attempt::kTooSmall);
    CHECK((build.claim(longest) == build.third));
  }
  SECTION("none follows one that was made") {
    build.settle(build.second, CountedBuild::Attempt::kMade);
    CHECK(!build.claim(longest));
  }
}

}  // namespace
}  // namespace kflags
