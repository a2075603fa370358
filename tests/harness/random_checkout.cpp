#include "random_checkout.h"

#include <utime.h>

#include <utility>

namespace kflags {
namespace {

// A replayed warning has the line numbers that the config header had in the variant that was
// compiled, so messages that quote the header are compared without digits and margins.
void hideHeaderLines(std::string& messages) {
  if (has(messages, "app_config.h:"))
    std::erase_if(messages, [](char c) { return isDigit(c) || c == ' '; });
}

// The compiler's messages among all that `kflags build` has printed.
std::string withoutProgress(std::string_view errors) {
  std::string messages;
  while (!errors.empty()) {
    const std::string_view line = takeLine(errors);
    if (!line.starts_with('[') && !line.starts_with("default: ")) append(messages, line, '\n');
  }
  return messages;
}

}  // namespace

RandomCheckout::RandomCheckout(const Sandbox& box, const std::string& name, RandomBuild build)
    : box_(box), folder_(box / name), build_(std::move(build)) {
  extend(build_.options, {"-Ifirst", "-Iinc", "-isystem", "third/include"});
  // nvcc needs the real system headers.
  extend(build_.options, build_.compiler == "nvcc" ? Strings{"-isystem", box / "sys/usr/include"}
                                                   : Strings{"--sysroot=" + box / "sys"});
  makeFolders(joinPath(folder_, "out"));
}

RandomCheckout::Comparison RandomCheckout::compare(const RandomHeaders& project) {
  writeFiles(project);
  return build_.way == RandomBuild::Way::kBuild ? compareBuild() : compareLaunch(project);
}

std::string RandomCheckout::listing() const {
  std::string all;
  for (const auto& [path, text] : files_) append(all, "== ", path, '\n', text, '\n');
  return all;
}

void RandomCheckout::writeFiles(const RandomHeaders& project) {
  Files wanted = project.files();
  if (build_.way != RandomBuild::Way::kMacros)
    wanted["flags.json"] = project.manifest(manifestMembers());
  Files before = std::exchange(files_, {});
  // Another checkout may have added an installed header.
  for (const FolderEntry& entry : listFolder(box_ / "sys/usr/include/site"))
    before.try_emplace(box_ / ("sys/usr/include/site/" + entry.name));
  for (const auto& [name, text] : wanted) {
    const std::string path = name.starts_with("sys/")
                                 ? box_ / name
                                 : joinPath(folder_, name == "a.cpp" ? build_.source : name);
    files_[path] = text;
    if (const auto old = before.find(path); old == before.end() || old->second != text)
      writeFileIfChanged(path, text);
    const int64_t time = project.modifiedTime(name);
    const utimbuf times{time, time};
    if (statusOf(path).modified != time * 1'000'000'000) REQUIRE(utime(path.c_str(), &times) == 0);
  }
  for (const auto& [path, text] : before) {
    if (!files_.contains(path)) removeAll(path);
  }
}

std::string RandomCheckout::manifestMembers() const {
  if (build_.way != RandomBuild::Way::kBuild) return "";
  return strf(R"("options": {{"{}": "{}", "host": ["{}"]}}, )"
              R"("targets": {{"unit": {{"kind": "static", "sources": ["{}"]}}}})",
              build_.source.ends_with(".c") ? "cc" : "cxx", build_.compiler,
              join(build_.options, R"(", ")"), build_.source);
}

Command RandomCheckout::command(Strings args) const {
  return withStreamsApart({std::move(args), folder_, box_.environment});
}

RandomCheckout::Comparison RandomCheckout::compareLaunch(const RandomHeaders& project) {
  Strings plain = {build_.compiler};
  if (build_.way == RandomBuild::Way::kHeader) {
    if (std::exchange(generated_, project.manifest()) != project.manifest())
      REQUIRE(runProcess(command({box_.program, "generate", "--out", "gen"})).ok());
    extend(plain, {"-include", "gen/app_config.h"});
  } else {
    extend(plain, project.macroOptions());
  }
  extend(plain, build_.options);
  extend(plain, {"-c", build_.source, "-o", "out/unit.o"});
  Strings launched = {box_.program, "launch"};
  extend(launched, plain);

  const auto observe = [&](const Strings& args) {
    CompileOutcome outcome = observeCompile(command(args), "out/unit");
    hideHeaderLines(outcome.errors);
    // nvcc's object also holds the names of its temporary files.
    if (build_.compiler == "nvcc" && outcome.exitCode == 0) {
      outcome.object = runProcess(command({"sh", "-c",
                                           "objdump -d out/unit.o && objdump -s -j "
                                           ".rodata -j .nv_fatbin out/unit.o"}))
                           .output;
      REQUIRE(has(*outcome.object, "Contents of section .nv_fatbin"));
    }
    return outcome;
  };
  const CompileOutcome ours = observe(launched);
  const CompileOutcome wanted = observe(plain);
  return {ours.tier, wanted.exitCode == 0, shellJoin(launched), differenceOf(ours, wanted)};
}

RandomCheckout::Comparison RandomCheckout::compareBuild() {
  // A build repeats no warnings for an object that stays in place, so every other build has none.
  if (++builds_ % 2 == 0 && !object_.empty()) removeAll(object_);
  const FileStatus before = statusOf(object_);
  const Run run{runProcess(command({box_.program, "build", "--json", "-j1"}))};
  const Json variant = run.json()["variants"].items.at(0);
  const Json database = parseJson(Document(
      "database", readFile(joinPath(folder_, "kflags-out/default/compile_commands.json"))));
  object_ = database.items.at(0)["output"].text;
  if (run.ok() && !variant["compiled"].items.empty()) return {"compiled", true, "", ""};

  Strings plain = database.items[0]["arguments"].strings();
  *(std::ranges::find(plain, "-o") + 1) = "out/unit.o";
  CompileOutcome wanted = observeCompile(command(plain), "out/unit");
  CompileOutcome ours = wanted;
  ours.exitCode = run.exitCode;
  ours.errors = withoutProgress(run.errors);
  if (run.ok()) ours.object = tryReadFile(object_);
  if (run.ok() && ours.errors.empty() && statusOf(object_) == before) ours.errors = wanted.errors;
  hideHeaderLines(ours.errors);
  hideHeaderLines(wanted.errors);
  return {run.ok() ? "reused" : "failed", wanted.exitCode == 0,
          "kflags build, against " + shellJoin(plain), differenceOf(ours, wanted)};
}

}  // namespace kflags
