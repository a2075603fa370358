// Dependency files, against those that the real compilers write.
#include "kflags/toolchain/dependency_request.h"

#include "probed_commands.h"

namespace kflags {
namespace {

// Names of many lengths, so that one meets the end of a line, and with what Make needs escaped.
Files manyHeaders(const std::string& source) {
  Files files = {{"system/s.h", ""}};
  std::string text = "#include <s.h>\n";
  for (size_t size = 1; size < 45; ++size) {
    const std::string name = std::string(size, 'h') + (size % 3 == 0 ? " a b.h" : ".h");
    files[name] = strf("// {}\n", size);
    text += strf("#include \"{}\"\n", name);
  }
  files["odd#$.h"] = "";
  files[source] = text + "#include \"odd#$.h\"\n";
  return files;
}

// Each of `variants` asks for the file a.d. It is made again from the list of a job.
void checkLayouts(const std::string& compiler, const std::string& source, const Strings& variants) {
  const Sandbox sandbox(manyHeaders(source));
  const std::string start = compiler + " -isystem system";
  const CompileCommand command = probedCommand(sandbox, start, source);
  const auto listed = [&](Goal goal) {
    const TempFolder scratch;
    Strings args = command.given->start;
    extend(args, command.driver->arguments(command.completed(
                     {command.language, command.product, source, "", scratch.path(), goal})));
    REQUIRE(sandbox.run(args).ok());
    return listedWords(readFile(scratch / kDepfile));
  };
  const Strings all = listed(Goal::kPreprocess);
  const Strings user = listed(Goal::kListUserHeaders);
  for (const std::string& variant : variants) {
    INFO(compiler << " " << variant);
    const Strings words = shellSplit(strf("{} {} -c {}", start, variant, source));
    REQUIRE(sandbox.run(words).ok());
    const ParsedCommand parsed =
        parseCommand(command.parsed.tool, {words.begin() + 1, words.end()});
    const Strings outputs = valuesOf(parsed.arguments, Role::kOutput);
    const DependencyRequest request(parsed, source, outputs.empty() ? "a.o" : outputs[0], ".o");
    REQUIRE(!request.refusal());
    REQUIRE(request.path() == "a.d");
    CHECK(request.text(request.omitsSystemHeaders() ? user : all, command) == sandbox.read("a.d"));
  }
}

void checkGccLikeLayouts(const std::string& compiler) {
  const std::string longName(34, 't');
  checkLayouts(compiler, "a.cpp",
               {"-MD", "-MMD -MP", "-MD -MF a.d -o './o $#.o'", "-Wp,-MMD,a.d -o b.o",
                "-MD -MQ 'q $1' -MT 't $1' -MQ ./q2 -MQ 'q\\ 3' -MT t2",
                strf("-MD -MT {0} -MT {0}1234 -MT {0} -MT {0}1 -MT {0}{0}{0}", longName),
                "-MD -Wp,-MT,more -Wp,-MP -o a.o"});
}

TEST_CASE("a dependency file is laid out as GCC and clang do it") {
  checkGccLikeLayouts("g++");
  checkGccLikeLayouts("clang++");
}

TEST_CASE("a dependency file is laid out as a recent clang does it", "[.clang]") {
  checkGccLikeLayouts(environmentVariable("CUDACXX").value_or("clang++"));
}

TEST_CASE("a dependency file is laid out as nvcc does it", "[slow]") {
  checkLayouts("nvcc", "a.cu", {"-MMD -MP", "-MD -MF a.d -o './o 1.o'"});
  checkLayouts("nvcc", "a.cpp", {"-MD -MT 'the target'", "-MMD"});
}

TEST_CASE("a request for a dependency file that kflags cannot meet is refused", "[quick]") {
  const auto refusal = [](const std::string& line) {
    return DependencyRequest(parseCommand(Tool::kGcc, shellSplit(line)), "a.c", "a.o", ".o")
        .refusal()
        .value_or(DependencyRequest::Refusal{});
  };
  CHECK(refusal("-MD -MP").reason.empty());
  CHECK(refusal("-MM").makesNoObject);
  CHECK(refusal("-MD -MG").reason == "-MG changes the dependency file");
  CHECK(refusal("-MD -MMD").reason == "its options for a dependency file are at odds");
  CHECK(refusal("-Wp,-MD,a.d,-MT,t").reason == "-MD a.d goes to another tool");
  CHECK(refusal("-MD -MF -").reason == "- is no place for a plain file");
}

}  // namespace
}  // namespace kflags
