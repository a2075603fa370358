// The one parser of compiler commands, and the tables of option facts.
#include "harness.h"
#include "kflags/toolchain/argument_meaning.h"

namespace kflags {
namespace {

ParsedCommand parsed(Tool tool, const std::string& line, const Files& files = {}) {
  const FileReader reader = [&](const std::string& name) {
    return files.contains(name) ? std::optional(files.at(name)) : std::nullopt;
  };
  return parseCommand(tool, shellSplit(line), {reader});
}

std::string valuesWith(Role role, Tool tool, const std::string& line, const Files& files = {}) {
  return join(valuesOf(parsed(tool, line, files).arguments, role), " ");
}

TEST_CASE("an option is found in every spelling, and behind every carrier", "[quick]") {
  CHECK(valuesWith(Role::kForcedHeader, Tool::kGcc,
                   "-include a -includeb --include=c -Wp,-include,d -Xpreprocessor -include "
                   "-Xpreprocessor e -Xclang -include -Xclang f @more",
                   {{"more", "-include 'g h'"}}) == "a b c d e f g h");
  CHECK(valuesWith(Role::kForcedHeader, Tool::kNvcc,
                   "-include a,b --pre-include=c -Xcompiler -include,d -optf more",
                   {{"more", "-Xcompiler=-Wp\\\\,-include\\\\,e"}}) == "a b c d e");
  CHECK(valuesWith(Role::kForcedHeader, Tool::kMsvc, "/FIa -FI b") == "a b");
  CHECK(valuesWith(Role::kLibraryFolder, Tool::kMsvcLinker, "/LIBPATH:Lib /usr/x.lib") == "Lib");
  CHECK(valuesWith(Role::kInput, Tool::kGcc, "-o a.o -x c++ -D X a.cpp -MF a.d") == "a.cpp");
}

TEST_CASE("an option that no table has gets no benefit of the doubt", "[quick]") {
  for (const auto& [tool, line] : {std::pair{Tool::kGcc, "-fnovel"},
                                   {Tool::kGcc, "-fno-novel"},
                                   {Tool::kGcc, "-Wl,--novel"},
                                   {Tool::kGcc, "-mllvm -x=y"},
                                   {Tool::kNvcc, "-Xptxas=--novel"},
                                   {Tool::kMsvc, "/novel"}}) {
    INFO(line);
    CHECK(parsed(tool, line).arguments.back().effects == kUnknownEffects);
  }
  CHECK(parsed(Tool::kGcc, "@absent").arguments[0].isUnreadFile());
  CHECK(findEffect(parsed(Tool::kGcc, "@self", {{"self", "@self"}}).arguments, kReadsUnseen));
  CHECK_FALSE(findEffect(parsed(Tool::kGcc, "-O3 -Wall -fno-rtti -march=x86-64").arguments, ~0U));
}

TEST_CASE("dropping an argument keeps those that shared a word or a file with it", "[quick]") {
  const auto kept = [](Tool tool, const std::string& line, const Files& files = {}) {
    const auto isDropped = [](const Argument& one) { return one.role() == Role::kDependencies; };
    return join(parsed(tool, line, files).without(isDropped), " ");
  };
  CHECK(kept(Tool::kGcc, "-O2 -MMD -MF a.d -Wp,-MD,b.d,-DX -g") == "-O2 -Wp,-DX -g");
  CHECK(kept(Tool::kGcc, "@a @b", {{"a", "-MP -O1"}, {"b", "-g"}}) == "-O1 @b");
  CHECK(kept(Tool::kNvcc, "-Xcompiler -MMD,-fPIC -MD") == "-Xcompiler=-fPIC");
}

TEST_CASE("a raw spelling gives the value of the key that owns it", "[quick]") {
  OptionValues values = ownedValues(
      parsed(Tool::kNvcc, "-dc --std c++20 -gencode arch=compute_80,code=sm_80 -O3").arguments);
  CHECK(values[Option::kRdc] == Strings{"true"});
  CHECK(values[Option::kStd] == Strings{"20"});
  CHECK(values[Option::kArch] == Strings{"80-real"});
  CHECK(values[Option::kOptimize] == Strings{"3"});
}

}  // namespace
}  // namespace kflags
