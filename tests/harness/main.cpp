// Runs the tests. With `--write-ctest FILE` it describes them to CTest instead.
#if CATCH2_MAJOR >= 3
#include <catch2/catch_all.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "skip.h"

namespace {

std::vector<const Catch::TestCaseInfo*> allTests() {
  const auto& registry = Catch::getRegistryHub().getTestCaseRegistry();
  std::vector<const Catch::TestCaseInfo*> tests;
#if CATCH2_MAJOR >= 3
  for (const Catch::TestCaseHandle& test : registry.getAllTests())
    tests.push_back(&test.getTestCaseInfo());
#else
  for (const Catch::TestCaseInfo& test : registry.getAllTests()) tests.push_back(&test);
#endif
  return tests;
}

// A CMake list of the test's tags, and of the folders between tests/ and its source.
std::string labelsOf(const Catch::TestCaseInfo& test) {
  std::string labels;
  const std::filesystem::path folder = std::filesystem::path(test.lineInfo.file).parent_path();
  for (const auto& part : folder.lexically_relative(KFLAGS_SOURCE_DIR "/tests"))
    labels += part.string() + ';';
  for (const auto& tag : test.tags) {
#if CATCH2_MAJOR >= 3
    labels += std::string(tag.original) + ';';
#else
    labels += tag + ';';
#endif
  }
  labels.pop_back();
  return labels;
}

// The argument that makes Catch2 run the test of this name, even if it starts like an option.
std::string filterFor(const std::string& name) {
  std::string filter;
  for (const char c : name) {
    if (std::string_view("\\,[]-").find(c) != std::string_view::npos) filter += '\\';
    filter += c;
  }
  return filter;
}

// Catch2's own catch_discover_tests makes labels of tags only in recent releases, and never of
// folders.
bool writeCtestFile(const char* program, const char* path) {
  std::ofstream out(path);
  const auto quoted = [](const std::string& text) { return " [==[" + text + "]==]"; };
  for (const Catch::TestCaseInfo* test : allTests()) {
    if (test->isHidden()) continue;
    out << "add_test(" << quoted(test->name) << quoted(program) << quoted(filterFor(test->name))
        << ")\nset_tests_properties(" << quoted(test->name) << " PROPERTIES SKIP_RETURN_CODE "
        << kflags::kSkippedExitCode << " LABELS" << quoted(labelsOf(*test)) << ")\n";
  }
  return out.flush().good();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 3 && std::string_view(argv[1]) == "--write-ctest")
    return writeCtestFile(argv[0], argv[2]) ? EXIT_SUCCESS : EXIT_FAILURE;

  // The tests of these variables set them themselves.
  for (const char* name :
       {"KFLAGS_CACHE_DIR", "KFLAGS_CACHE_SIZE", "KFLAGS_REMOTE_CACHE", "KFLAGS_REMOTE_WRITE",
        "KFLAGS_REMOTE_TOKEN", "NVCC_APPEND_FLAGS", "NO_COLOR"}) {
#ifdef _WIN32
    _putenv_s(name, "");
#else
    unsetenv(name);
#endif
  }
  // Catch2 2 returns the number of failed checks, which could equal kSkippedExitCode.
  if (Catch::Session().run(argc, argv) != 0) return EXIT_FAILURE;
  return kflags::anyTestWasSkipped ? kflags::kSkippedExitCode : EXIT_SUCCESS;
}
