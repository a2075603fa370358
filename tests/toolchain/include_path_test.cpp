// The folders in which a compiler looks for headers, and which of them hold system headers.
#include "probed_commands.h"

namespace kflags {
namespace {

Strings relativeOnes(Strings folders) {
  std::erase_if(folders, [](const std::string& folder) { return isAbsolute(folder); });
  return folders;
}

Strings sortedRelativeOnes(const Strings& folders) {
  Strings sorted = relativeOnes(folders);
  std::ranges::sort(sorted);
  return sorted;
}

Files fiveFolders() { return {{"a/h", ""}, {"b/h", ""}, {"q/h", ""}, {"s/h", ""}, {"z/h", ""}}; }

TEST_CASE("the include path has the compiler's order, and tells user folders from system ones") {
  const Sandbox sandbox(fiveFolders());
  for (const char* compiler : {"g++", "clang++"}) {
    INFO(compiler);
    const IncludePath path =
        probedCommand(sandbox,
                      strf("{} -idirafter z -Is -Ib -Imissing -I/usr/include -Ia -iquote q "
                           "-isystem s",
                           compiler))
            .includePath();
    CHECK(path.quoted == Strings{"q"});
    CHECK(relativeOnes(path.angled) == Strings{"b", "a", "s", "z"});
    CHECK(relativeOnes(path.unordered) == Strings{"missing"});
    CHECK(contains(path.angled, "/usr/include"));
    CHECK(sortedRelativeOnes(path.user) == Strings{"a", "b", "missing", "q"});
    CHECK(!contains(path.user, "/usr/include"));
  }
}

TEST_CASE("a folder that is searched at two places has no place in the order") {
  const Sandbox sandbox(fiveFolders());
  // GCC drops a quote folder that is also a system folder, and clang keeps both.
  const IncludePath gcc = probedCommand(sandbox, "g++ -iquote s -Ia -isystem s").includePath();
  CHECK(relativeOnes(gcc.angled) == Strings{"a", "s"});
  CHECK(gcc.user == Strings{"a"});
  const IncludePath clang =
      probedCommand(sandbox, "clang++ -iquote s -Ia -isystem s").includePath();
  CHECK(clang.quoted.empty());
  CHECK(relativeOnes(clang.angled) == Strings{"a"});
  CHECK(relativeOnes(clang.unordered) == Strings{"s"});
  CHECK(clang.user == Strings{"a"});
}

TEST_CASE(
    "a compiler is asked again when a folder comes or leads elsewhere, and not for its files") {
  const Sandbox sandbox(fiveFolders());
  CountingMemory memory;
  const auto probed = [&] {
    awaitFileClock();
    return probedCommand(sandbox, "g++ -Ilater -Ia -Ib", memory);
  };
  const CompileCommand first = probed();
  const int kept = memory.kept;
  sandbox.write("a/new.h", "");
  CHECK(relativeOnes(probed().includePath().angled) == Strings{"a", "b"});
  CHECK(memory.kept == kept);

  sandbox.shellOk("ln -s z later");
  const CompileCommand second = probed();
  CHECK(relativeOnes(second.includePath().angled) == Strings{"later", "a", "b"});
  CHECK(second.facts.description == first.facts.description);
  sandbox.shellOk("ln -sfn b later");
  CHECK(relativeOnes(probed().includePath().angled) == Strings{"later", "a"});
}

TEST_CASE("only GCC lists system headers by their real paths") {
  const Sandbox sandbox;
  CHECK(probedCommand(sandbox, "g++").listsSystemHeadersByRealPath());
  CHECK(probedCommand(sandbox, "nvcc", "a.cu").listsSystemHeadersByRealPath());
  CHECK(
      !probedCommand(sandbox, "g++ -fno-canonical-system-headers").listsSystemHeadersByRealPath());
  CHECK(!probedCommand(sandbox, "clang++").listsSystemHeadersByRealPath());
}

}  // namespace
}  // namespace kflags
