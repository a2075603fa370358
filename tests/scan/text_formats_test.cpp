// The small readers that the build rests on.
#include "harness.h"
#include "kflags/scan/depfile.h"
#include "kflags/scan/lexer.h"
#include "kflags/support/glob.h"
#include "kflags/support/quotas.h"
#include "kflags/support/record.h"

namespace kflags {
namespace {

std::string wordsOf(std::string_view text) {
  Lexer lexer(text);
  Strings words;
  for (Token token = lexer.next(); token.kind != Token::Kind::kEnd; token = lexer.next()) {
    if (token.isWord()) words.emplace_back(token.text);
  }
  return join(words, " ");
}

TEST_CASE("the lexer finds each word outside comments and literals") {
  CHECK(wordsOf("a /* b */ c // d \\\n e\nf") == "a c f");
  CHECK(wordsOf(R"(a "/*" b '"' c "\"" d "\\" e)") == "a b c d e");
  CHECK(wordsOf("a R\"x( )\" /* )x\" b") == "a b");
  CHECK(wordsOf("1'000 + a + 1'000") == "a");
  CHECK(wordsOf("#error don't /*\nb") == "error don b");
  CHECK(wordsOf("BL\\\nOCK \\\r\n x") == "BLOCK x");
  CHECK(wordsOf("a /* never closed") == "a");
}

TEST_CASE("the lexer takes every line end, and a continuation anywhere") {
  CHECK(wordsOf("a // b\rc // d\r\ne") == "a c e");
  CHECK(wordsOf("BL\\\rOCK \"x\r y") == "BLOCK y");
  CHECK(wordsOf("a /\\\n* b *\\\n/ c /\\\n/ d\ne") == "a c e");
  CHECK(wordsOf("a R\\\n\"( \" /* )\" b") == "a b");
  CHECK(wordsOf("1\\\n'0 + a + 1'\\\n0 + b") == "a b");
}

TEST_CASE("the lexer says where a compiler may read the bytes differently") {
  const auto doubtOf = [](std::string_view text) {
    Lexer lexer(text);
    while (lexer.next().kind != Token::Kind::kEnd) {
    }
    return lexer.doubt();
  };
  for (const char* text : {"a // b\r\nc", "a\rb\r", "1'000 + 2\n// c", "\"\xc3\xa9\\n\"", "?\?!"})
    CHECK(doubtOf(text) == Doubt::kNone);
  for (const char* text : {"R\"(a)\"", "a //* b */ c"}) CHECK(doubtOf(text) == Doubt::kBeforeCxx11);
  CHECK(doubtOf("1'000 /* b */") == Doubt::kBeforeCxx14);
  for (const char* text :
       {"\"?\?/\"\"", "?\?=define A", "// a \\ \nb", "// \x95\\\nb", "a\rb\n", "$R\"(a)\"", "R\"a"})
    CHECK(doubtOf(text) == Doubt::kAlways);
}

TEST_CASE("the CPU quota is the least of a process's control groups") {
  const Sandbox two({{"proc/self/cgroup", "0::/ci/job\n"},
                     {"sys/fs/cgroup/ci/job/cpu.max", "max 100000\n"},
                     {"sys/fs/cgroup/ci/cpu.max", "250000 100000\n"},
                     {"sys/fs/cgroup/cpu.max", "800000 100000\n"}});
  CHECK(cpuQuota(two.folder) == 3U);
  const Sandbox one({{"proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/abc\n0::/\n"},
                     {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n"},
                     {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}});
  CHECK(cpuQuota(one.folder) == 1U);
  one.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  CHECK_FALSE(cpuQuota(one.folder));
  CHECK_FALSE(cpuQuota(Sandbox().folder));
}

TEST_CASE("dependency files give their paths") {
  CHECK(parseDepfile("unit : ./a\\ b.cu \\\n  c#d.h e$$.h \\\r\n c#d.h\n\nf.h:\n") ==
        Strings{"a b.cu", "c#d.h", "e$.h"});
  CHECK(parseLinkerDepfile("out: \\\n  a b.o \\\n  /l.a\n\na b.o:\n\n/l.a:\n") ==
        Strings{"a b.o", "/l.a"});
}

TEST_CASE("patterns match alike on disk and in memory") {
  const Strings all = {".hidden/x.cu", "a.cu",     "kflags-out/o.cu",
                       "src/a.cpp",    "src/b.cu", "src/deep/er/c.cu"};
  const Sandbox box;
  for (const std::string& file : all) box.write(file, "");
  const Files cases = {{"*.cu", "a.cu"},
                       {"src/**/*.cu", "src/b.cu src/deep/er/c.cu"},
                       {"./src\\?.c*", "src/a.cpp src/b.cu"},
                       {"src/deep/**", "src/deep/er/c.cu"},
                       {".hidden/*", ".hidden/x.cu"},
                       {"src", ""}};
  for (const auto& [written, expected] : cases) {
    const std::string pattern = tidyPattern(written);
    Strings matching = all;
    std::erase_if(matching, [&](const std::string& file) { return !globMatches(pattern, file); });
    CHECK(join(matching, " ") == expected);
    CHECK(join(Globber(box.folder, "").expand(pattern), " ") == expected);
    CHECK(Globber(box.folder, "").matchesAny(pattern) == !matching.empty());
  }
  CHECK(join(Globber(box.folder, box / "kflags-out").expand("**/*.cu"), " ") ==
        "a.cu src/b.cu src/deep/er/c.cu");
}

TEST_CASE("quoting survives a real shell") {
  const Strings words = {"plain", "", "a b", "it's", "$(false)", "\\\"", "é"};
  CHECK(shellSplit(shellJoin(words)) == words);
  CHECK(Sandbox().shellOk("printf '%s|' " + shellJoin(words)) == join(words, "|") + "|");
  CHECK(splitList(R"(a,X="b,\"c",Y=d"e)") == Strings{"a", "X=b,\"c", "Y=d\"e"});
}

TEST_CASE("a record that is cut short does not decode") {
  const Strings value = {"ab", "", "c"};
  const std::string bytes = encode(value);
  CHECK(decode<Strings>(bytes) == value);
  for (size_t size = 0; size < bytes.size(); ++size) CHECK(!decode<Strings>(bytes.substr(0, size)));
  CHECK(digestOf("ab", "c") != digestOf("a", "bc"));
}

}  // namespace
}  // namespace kflags
