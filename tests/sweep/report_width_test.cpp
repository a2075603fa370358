// A sweep's HTML report, as a browser draws it on a laptop.
#include "browser.h"

namespace kflags {
namespace {

TEST_CASE("a browser shows all of a sweep's table at 1,280 pixels", "[slow]") {
  Strings switches;
  for (int i = 0; i < 30; ++i) switches.push_back(strf(R"("SWITCH_{}": false)", i));
  const Sandbox box(
      {{"flags.json",
        strf(
            R"({{"switches": {{{}}}, "targets": {{"k": {{"kind": "cubin", "compiler": "nvrtc", "sources": "k.cu"}}}}}})",
            join(switches, ", "))},
       {"k.cu",
        "#ifdef SWITCH_1\n#error " + std::string(200, 'x') + "\n#endif\n__global__ void k() {}"}});
  const std::string run =
      " --run 'echo 12345.6 us' --metric '([0-9.]+) us' --metric '([0-9]+)' --results ";
  CHECK(box.kflags("sweep SWITCH_0 SWITCH_1 SWITCH_2 SWITCH_3 --sample 5" + run + "few").exitCode ==
        1);
  CHECK(box.kflags("sweep --sample 5" + run + "many").exitCode == 1);
  CHECK_HAS(box.read("few/report.html"), ">SWITCH_3</th>");
  CHECK_HAS(box.read("many/report.html"), " SWITCH_29=");

  const std::string seen = pageInBrowser(box, R"(<!doctype html>
<iframe src="few/report.html" style="width: 1280px"></iframe>
<iframe src="many/report.html" style="width: 1280px"></iframe><pre id="seen"></pre>
<script>onload = () => {
  const fits = element => element.scrollWidth <= element.clientWidth;
  seen.textContent = 'fits ' + [frames[0].document, frames[1].document].map(
      page => fits(page.documentElement) && fits(page.querySelector('.table')));
};</script>)");
  CHECK_HAS(seen, "fits true,true");
}

}  // namespace
}  // namespace kflags
