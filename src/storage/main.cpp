// kflags-storage: a storage helper for kflags and ccache, which talks to HTTP and S3 servers.
#include <curl/curl.h>

#include "helper_service.h"
#include "kflags/support/console.h"

int main(int argc,
         char** /*argv*/) {  // NOLINT(bugprone-exception-escape): writeTo(kErr) never throws.
  using namespace kflags;
  try {
    if (argc > 1 || !environmentVariable("CRSH_IPC_ENDPOINT")) {
      throw Error("kflags-storage " KFLAGS_VERSION " is started by kflags or ccache, not by hand",
                  "set KFLAGS_REMOTE_CACHE, and run `kflags cache check`");
    }
    curl_global_init(CURL_GLOBAL_DEFAULT);
    serveUntilIdle();
  } catch (const Error& failure) {
    Console(ErrorFormat::kGcc, Color::kOff).report(failure.diagnostics()[0]);
    return 2;
  }
}
