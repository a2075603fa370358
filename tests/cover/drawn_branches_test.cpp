// Holds what `kflags cover` claims against the real preprocessor.
#include "drawn_branches.h"

#include "cover_project.h"
#include "kflags/emit/config_header.h"
#include "kflags/project/plan.h"

namespace kflags {
namespace {

struct PreprocessedMarks {
  std::set<std::string> marks;
  bool reachesError = false;
};

// Runs GCC on those of the variant's sources that are wanted, or on all if none are named.
PreprocessedMarks marksOf(const Sandbox& box, const Project& project, const Variant& variant,
                          const Strings& wanted = {}) {
  PreprocessedMarks found;
  const Plan plan = makePlan(project, variant, {});
  for (const Unit& unit : plan.units) {
    if (!wanted.empty() && !contains(wanted, unit.source)) continue;
    const Profile& profile = plan.profiles[unit.profile];
    const Definitions definitions(plan.variantOf(profile.values));
    box.write("config/values.h", configHeader(definitions, literalPart(definitions)));
    Strings command = {profile.language == Language::kC ? "gcc" : "g++",
                       "-E",
                       "-P",
                       "-w",
                       "-include",
                       "config/values.h",
                       unit.source};
    extend(command,
           dialectOf(Backend::kHost).options({profile.options, project.site(), profile.language}));
    const Run run = box.run(command);
    INFO(run.errors);
    REQUIRE(occurrences(run.errors, " error: ") ==
            occurrences(run.errors, " error: #error refused"));
    found.reachesError = found.reachesError || !run.ok();
    for (std::string& word : wordsIn(run.output)) {
      if (word.starts_with("at_")) found.marks.insert(std::move(word));
    }
  }
  return found;
}

std::set<std::string> marksListedIn(const Json& list) {
  std::set<std::string> marks;
  for (const Json& branch : list.items)
    marks.insert(DrawnBranches::markOf(branch["file"].text, branch["line"].text));
  return marks;
}

bool isValidIn(const Project& project, const Strings& defines) {
  return Problems().attempt([&] { makePlan(project, project.resolve({.defines = defines}), {}); });
}

// Returns the number of branches that the plan covers.
size_t checkDrawnProject(unsigned seed) {
  DrawnBranches drawn(seed);
  const Sandbox box(drawn.files);
  box.write("flags.json", drawn.manifest());
  std::string listing = drawn.manifest();
  for (const auto& [name, text] : drawn.files) append(listing, "\n== ", name, text);
  INFO("seed " << seed << "\n" << listing);
  const Project project = loadProject(box.folder);
  const Json plan = coverResults(box, "--list");
  const std::set<std::string> dead = marksListedIn(plan["dead"]);
  const std::set<std::string> undecided = marksListedIn(plan["undecided"]);

  PreprocessedMarks planned;
  for (const Json& variant : plan["variants"].items) {
    Strings defines;
    for (const std::string& option : variant["args"].strings()) defines.push_back(option.substr(2));
    PreprocessedMarks one =
        marksOf(box, project, project.resolve({.defines = defines}), variant["sources"].strings());
    planned.marks.merge(one.marks);
    planned.reachesError = planned.reachesError || one.reachesError;
  }
  // The branches of a header that nothing includes are in no list, and are not counted.
  const auto isClaimed = [&](const std::string& mark) {
    return !dead.contains(mark) && !undecided.contains(mark);
  };
  CHECK(std::to_string(std::ranges::count_if(planned.marks, isClaimed)) ==
        plan["branches"]["covered"].text);
  CHECK(plan["branches"]["covered"].text == plan["branches"]["reachable"].text);

  Strings constraints;
  for (const Json& line : plan["error_lines"].items) {
    if (const Json* require = line["constraint"].find("require"))
      constraints.push_back(jsonQuote(require->text));
  }
  box.write("constrained.json", drawn.manifest(constraints));
  INFO(join(constraints, "\n"));
  const Project constrained = loadProject(box / "constrained.json");
  for (int tried = 0, draws = 0; tried < 8 && draws < 200; ++draws) {
    const Strings defines = drawn.drawDefines();
    if (!isValidIn(project, defines)) continue;
    ++tried;
    INFO(join(defines, " "));
    const PreprocessedMarks real = marksOf(box, project, project.resolve({.defines = defines}));
    if (real.reachesError) continue;
    CHECK_FALSE(planned.reachesError);
    CHECK(isValidIn(constrained, defines));
    for (const std::string& mark : real.marks) {
      INFO(mark);
      CHECK_FALSE(dead.contains(mark));
      CHECK((planned.marks.contains(mark) || undecided.contains(mark)));
    }
  }
  return planned.marks.size();
}

}  // namespace

TEST_CASE("cover's claims about drawn projects are those of the preprocessor", "[slow]") {
  const auto seed =
      static_cast<unsigned>(std::stoul(environmentVariable("KFLAGS_TEST_SEED").value_or("1")));
  const auto cases =
      static_cast<unsigned>(std::stoul(environmentVariable("KFLAGS_TEST_CASES").value_or("8")));
  size_t covered = 0;
  for (unsigned i = 0; i < cases; ++i) covered += checkDrawnProject(seed * 10'000 + i);
  CHECK(covered > 5 * cases);
}

}  // namespace kflags
