// The files that `kflags cover` writes, as a browser and lcov read them.
#include "browser.h"
#include "cover_project.h"

namespace kflags {
namespace {

Files reportedProject() {
  return {{"flags.json", appManifest(R"("A": false, "B": false)")},
          {"<b>&.cpp",
           "#ifdef A\n// </pre><script>document.title = 'run'</script> \xe9\nint a;\n#endif\n"
           "#ifdef B\nint b = \"<img src=x>\";\n#endif\n#if 0\nint " +
               std::string(400, 'x') + ";\n#endif\nint main() {}\n"}};
}

// Opens the report in a frame, follows the link of its failure, and writes down what is drawn.
constexpr std::string_view kReportViewer = R"(<!doctype html>
<iframe src="out/report.html" style="width: 1280px; height: 800px"></iframe><pre id="seen"></pre>
<script>onload = () => {
  const view = frames[0], page = view.document, lines = [];
  page.querySelector('#failures a').click();
  setTimeout(() => {
    const colours = new Set();
    for (const branch of page.querySelectorAll('.text > div:has(.condition)')) {
      const [condition, numbers, code] = branch.children;
      colours.add(view.getComputedStyle(branch).backgroundColor);
      const [left, right] = [numbers, code].map(one => one.getBoundingClientRect());
      const isAligned = left.height > 0 && left.top == right.top && left.height == right.height && left.right <= right.left;
      lines.push([branch.className, condition.innerText.split(' ')[0], parseInt(numbers.innerText), isAligned].join(' '));
    }
    lines.push('colours ' + colours.size, 'title ' + page.title, 'markup ' + page.querySelectorAll('script, img, b').length,
               'fits ' + (page.documentElement.scrollWidth <= view.innerWidth));
    seen.textContent = lines.join('\n');
  }, 100);
};</script>
)";

}  // namespace

TEST_CASE("a browser shows cover's page with coloured branches, and users' text as text",
          "[slow]") {
  const Sandbox box(reportedProject());
  CHECK(box.kflags("cover --results out").exitCode == 1);
  CHECK(isUtf8(box.read("out/report.html")));
  const std::string seen = pageInBrowser(box, kReportViewer);
  CHECK_HAS(seen, R"(covered A 1 true
uncovered B 5 true
dead never 8 true
colours 3
title Branches of kflags
markup 0
fits true)");
}

TEST_CASE("lcov reads cover's tracefile, and no foreign file is replaced") {
  const Sandbox box(reportedProject());
  CHECK(box.kflags("cover --lcov lines.info").exitCode == 1);
  const std::string summary =
      box.shellOk("lcov --rc lcov_branch_coverage=1 --summary lines.info 2>&1");
  CHECK_HAS(summary, "(6 of 8 lines)");
  CHECK_HAS(summary, "(1 of 2 branches)");
  CHECK(box.kflags("cover --lcov lines.info").exitCode == 1);

  box.write("out/results.json", "{}");
  CHECK_HAS(box.refused("cover --results out"), "results.json");
  CHECK_HAS(box.refused("cover --lcov flags.json"), "flags.json");
  CHECK(box.read("out/results.json") == "{}");
}

}  // namespace kflags
