// The cache for one unit, on a fake runner.
#include "kflags/cache/probe_cache.h"
#include "toy_project.h"

namespace kflags {
namespace {

const Files kToyFiles = {{"a.cpp", "#include \"x.h\"\nuse A\n"}, {"inc/x.h", "old\n"}};

TEST_CASE("a switch that no file names starts no process, and nor does an earlier value",
          "[quick]") {
  ToyProject toy(kToyFiles);
  CHECK(toy.build() == "compile");
  CHECK(toy.result.reason == "not built before with these options");
  toy.values["B"] = "2";
  CHECK(toy.build().empty());
  toy.values["A"] = "2";
  CHECK(toy.build() == "compile");
  CHECK(toy.result.reason == "A 1 -> 2");
  toy.values["A"] = "1";
  CHECK(toy.build().empty());
  CHECK_HAS(toy.object(), "use 1");
  toy.output = "out/other.o";
  CHECK(toy.build().empty());
  CHECK_HAS(toy.object(), "use 1");
}

TEST_CASE("a switch in an inactive branch starts no process", "[quick]") {
  ToyProject toy({{"a.cpp", "#if B\nuse A\n#endif\n"}});
  toy.values["B"] = "0";
  toy.build();
  toy.values["A"] = "2";
  CHECK(toy.build().empty());
  toy.values["B"] = "1";
  CHECK(toy.build() == "compile");
  CHECK_HAS(toy.object(), "use 2");
}

TEST_CASE("whatever changes the key is named as the reason", "[quick]") {
  ToyProject toy(kToyFiles);
  const auto reason = [&] {
    CHECK(toy.build() == "compile");
    return toy.result.reason;
  };
  toy.build();
  toy.write("inc/x.h", "new\n");
  CHECK(reason() == "inc/x.h changed");
  toy.write("x.h", "nearer\n");
  CHECK(reason() == "a file that it looks for has come or gone");
  toy.write("cxx", "version 2");
  CHECK(reason() == "the compiler changed");
  toy.write("list", "1");
  toy.options.emplace_back("-fsanitize-ignorelist=list");
  CHECK(reason() == "options -fsanitize-ignorelist=list added");
  toy.write("list", "2");
  CHECK(reason() == "list changed");
  toy.wrapperWords = {"-O3"};
  CHECK(reason() == "what the compiler makes of its options changed");
}

TEST_CASE("an unknown option compiles in place, and is never reused", "[quick]") {
  ToyProject toy(kToyFiles);
  toy.options.emplace_back("-fnovel");
  for (int i = 0; i < 2; ++i) {
    CHECK(toy.build() == "compile");
    CHECK_HAS(toy.result.reason, "kflags does not know -fnovel");
    CHECK(contains(toy.command, toy / "out/a.o"));
  }
}

TEST_CASE("an option that writes further files is reused only in place", "[quick]") {
  ToyProject toy(kToyFiles);
  toy.options.emplace_back("--coverage");
  CHECK(toy.build() == "compile");
  CHECK(toy.build().empty());
  removeEmpty(toy / "out/a.o");
  CHECK(toy.build() == "compile");
  toy.output = "out/other.o";
  CHECK(toy.build() == "compile");
}

TEST_CASE("each kind of option limits reuse as far as it must", "[quick]") {
  const auto afterChange = [](const Strings& options, const Strings& wrapper, const char* name) {
    ToyProject toy({{"a.cpp", "#if 0\nuse A\n#endif\nmain\n"}});
    toy.options = options;
    toy.wrapperWords = wrapper;
    toy.build();
    toy.values[name] = "2";
    return toy.build();
  };
  CHECK(afterChange({"-O2"}, {}, "A").empty());
  CHECK(afterChange({"-P"}, {}, "A") == "compile");
  CHECK(afterChange({"-P"}, {}, "B").empty());
  CHECK(afterChange({"--coverage"}, {}, "A") == "compile");
  CHECK(afterChange({"-g3"}, {}, "B") == "compile");
  CHECK(afterChange({"-finput-charset=latin1"}, {}, "B") == "list");
  CHECK(afterChange({"-fmodules"}, {}, "B") == "compile");
  CHECK(afterChange({"-MMD", "-MP"}, {}, "B").empty());
  CHECK(afterChange({}, {"-MMD"}, "B") == "compile");
  CHECK(afterChange({}, {"-fnovel"}, "B") == "compile");
}

TEST_CASE("what was in doubt during a compile is not remembered", "[quick]") {
  ToyProject toy(kToyFiles);
  SECTION("an edit") {
    toy.duringCompile = [&] { toy.write("inc/x.h", "new\n"); };
  }
  SECTION("a new header that hides one") {
    toy.duringCompile = [&] { toy.write("x.h", "new\n"); };
  }
  SECTION("a folder that takes another's place") {
    toy.write("next/x.h", "new\n");
    toy.duringCompile = [&] { toy.shellOk("mv inc last && mv next inc"); };
  }
  SECTION("a folder inside a search folder that does") {
    toy.write("inc/x.h", "#include \"sub/y.h\"\n");
    toy.write("inc/sub/y.h", "old\n");
    toy.write("next/y.h", "new\n");
    toy.duringCompile = [&] { toy.shellOk("mv inc/sub last && mv next inc/sub"); };
  }
  SECTION("a link that gets another target") {
    toy.write("next.h", "new\n");
    toy.shellOk("mv inc/x.h last.h && ln -s ../last.h inc/x.h");
    toy.duringCompile = [&] { toy.shellOk("ln -sf ../next.h inc/x.h"); };
  }
  toy.build();
  CHECK_FALSE(toy.result.isProven);
  CHECK_HAS(toy.result.reason, "so it was not cached");
  toy.duringCompile = [] {};
  CHECK(toy.build() == "compile");
  CHECK_HAS(toy.object(), "new");
  CHECK(toy.build().empty());
}

TEST_CASE("a file that comes beside the inputs during a compile costs nothing", "[quick]") {
  ToyProject toy(kToyFiles);
  toy.duringCompile = [&] { toy.shellOk("touch notes inc/notes ../notes"); };
  toy.build();
  CHECK(toy.build().empty());
}

TEST_CASE("a failure, and a compile that lists no headers, are not remembered", "[quick]") {
  ToyProject toy({{"a.cpp", "#if A\n#error\n#endif\nmain\n"}});
  for (int i = 0; i < 2; ++i) {
    CHECK(toy.build() == "compile");
    CHECK(toy.result.state == CompileResult::State::kFailed);
  }
  toy.values["A"] = "0";
  toy.listsHeaders = false;
  for (int i = 0; i < 2; ++i) CHECK(toy.build() == "compile list");
}

TEST_CASE("a probe is remembered until one of its files changes", "[quick]") {
  const Sandbox box({{"cxx", "version 1"}});
  Console console(ErrorFormat::kGcc, Color::kOff);
  Store store(box / "cache", Store::Access::kReadWrite, console);
  const Digest question = hashOf("version?");
  const int64_t written = statusOf(box / "cxx").changed;
  ProbeCache(store).keep(question, "too early", {box / "cxx"}, written);
  CHECK_FALSE(ProbeCache(store).recall(question));
  ProbeCache(store).keep(question, "1", {box / "cxx", box / "specs"}, written + 3'000'000'000);
  CHECK(ProbeCache(store).recall(question) == "1");
  box.write("specs", "");
  CHECK_FALSE(ProbeCache(store).recall(question));
}

TEST_CASE("a later run hashes no file again that has not changed", "[quick]") {
  const Sandbox box({{"small", "one"}, {"large", std::string(300'000, 'x')}});
  Store store(box.root / "cache");
  const auto hashBoth = [&] {
    Cache cache(box.folder, store);
    CHECK(cache.files.digest("small") == hashOf("one"));
    CHECK(cache.files.digest("large") == hashOf(box.read("large")));
    store.trim(0);
    cache.save();
    return store.size().entries;
  };
  CHECK(hashBoth() == 2);
  CHECK(hashBoth() == 0);
}

}  // namespace
}  // namespace kflags
