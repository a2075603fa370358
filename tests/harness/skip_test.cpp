// CTest tells a skipped test from a failed one by the exit code alone.
#include "harness.h"

namespace kflags {

TEST_CASE("fixture that skips", "[.]") {
  markSkipped("on purpose");
  CHECK(anyTestWasSkipped);
}

// Catch2 2 by itself would exit with the number of failed checks.
TEST_CASE("fixture that skips and then fails", "[.]") {
  markSkipped("on purpose");
  for (int i = 0; i < kSkippedExitCode; ++i) FAIL_CHECK("on purpose");
}

TEST_CASE("a test that is skipped and then fails counts as failed", "[quick]") {
  const Sandbox box;
  CHECK(box.run({ownExecutable(), "fixture that skips"}).exitCode == kSkippedExitCode);
  const Run failed = box.run({ownExecutable(), "fixture that skips and then fails"});
  CHECK_HAS(failed.output, "SKIPPED: on purpose");
  CHECK(failed.exitCode == 1);
}

}  // namespace kflags
