#if CATCH2_MAJOR >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>

int main(int argc, char** argv) {
  // The tests of these variables set them themselves.
  for (const char* name :
       {"KFLAGS_CACHE_DIR", "KFLAGS_CACHE_SIZE", "NVCC_APPEND_FLAGS", "NO_COLOR"}) {
#ifdef _WIN32
    _putenv_s(name, "");
#else
    unsetenv(name);
#endif
  }
  return Catch::Session().run(argc, argv);
}
