// Opens pages in a real browser, with no network.
#pragma once

#include "harness.h"

namespace kflags {

// The page's elements after its scripts have run. It may load the sandbox's files in frames.
inline std::string pageInBrowser(const Sandbox& box, std::string_view html) {
  box.write("viewer.html", html);
  return box.shellOk(
      "HOME=$PWD chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
      "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile "
      "--allow-file-access-from-files --virtual-time-budget=5000 --dump-dom viewer.html");
}

}  // namespace kflags
