#include "report/causes.h"

#include "kflags/toolchain/abi_options.h"
#include "kflags/toolchain/argument_meaning.h"

namespace kflags {
namespace {

bool isForProcessor(const Argument& one) {
  return one.tool == Tool::kGcc && choosesInstructions(one.shown()) && !changesTypes(one);
}

// Whether a predefined macro tells the compiler or the pass, which no option can change.
bool namesCompiler(const std::string& macro) {
  return std::ranges::any_of(split("CUDA NVCC HIP clang GNUC", ' '),
                             [&](std::string_view part) { return has(macro, part); });
}

// "sm_80", or "gfx" for any of AMD's; empty for a host pass.
std::string architectureOf(const PassMacros& pass) {
  if (pass.predefined("__HIP_DEVICE_COMPILE__")) return "gfx";
  const std::string cuda = pass.predefined("__CUDA_ARCH__").value_or("");
  return cuda.empty() ? "" : "sm_" + cuda.substr(0, cuda.size() - 1);
}

}  // namespace

CauseFinder::CauseFinder(DescribedBuild& build, const std::vector<SidePair>& pairs)
    : build_(build) {
  std::vector<size_t> units;
  for (const SidePair& sides : pairs) {
    for (const LayoutSide* side : sides) {
      if (macros_.try_emplace(side->index).second) units.push_back(side->index);
    }
  }
  build.inParallel(units.size(), [&](size_t i) {
    build.runExtra(units[i], {.purpose = "list the macros of", .goal = Goal::kListDirectives},
                   [&](const CompilerRun& run, const DescribingCompiler& compiler) {
                     for (const std::string& path : run.passes())
                       macros_.at(units[i]).emplace_back(readFile(path), compiler.command.folder);
                   });
  });
}

const PassMacros* CauseFinder::macrosOn(const LayoutSide& side) const {
  const auto passes = macros_.find(side.index);
  if (passes == macros_.end()) return nullptr;
  const std::string& wanted = side.view.pass.architecture;
  const PassMacros* found = nullptr;
  for (const PassMacros& pass : passes->second) {
    const std::string architecture = architectureOf(pass);
    if (architecture.empty() != wanted.empty()) continue;
    if (found == nullptr || pass.macros.contains(strf("__{}__", wanted)) ||
        (architecture != "gfx" && wanted.starts_with(architecture)))
      found = &pass;
  }
  return found;
}

// What nvcc passes on to the host compiler reaches a device pass only as macros.
std::vector<Argument> CauseFinder::argumentsOf(const LayoutSide& side) const {
  const CompileCommand& command = build_.setupOf(side.index).command;
  std::vector<Argument> arguments = command.allArguments();
  std::erase_if(arguments, [&](const Argument& one) {
    return one.holdsArguments() ||
           (!side.isHost() && one.tool != command.parsed.tool && changesTypes(one));
  });
  return arguments;
}

std::vector<Argument> CauseFinder::argumentsOnlyOf(const LayoutSide& side,
                                                   const LayoutSide& other) const {
  const std::vector<Argument> others = argumentsOf(other);
  std::vector<Argument> own = argumentsOf(side);
  std::erase_if(own, [&](const Argument& one) {
    return std::ranges::count(others, one.words, &Argument::words) > 0;
  });
  return own;
}

void CauseFinder::explain(LayoutDifference& difference, SidePair sides,
                          const std::vector<Suspect>& suspects, BothSides<TypeId> outerTypes) {
  if (!difference.cause.empty()) return;
  const BothSides<const PassMacros*> passes = {macrosOn(*sides[0]), macrosOn(*sides[1])};
  const std::vector<MacroCause> causes = passes[0] != nullptr && passes[1] != nullptr
                                             ? followMacros(suspects, passes, sources_)
                                             : std::vector<MacroCause>();
  const bool hasOption = std::ranges::any_of(
      causes, [&](const MacroCause& cause) { return optionBehind(cause, sides).has_value(); });
  if (!hasOption && explainProcessorOptions(difference, sides, outerTypes)) return;
  if (!causes.empty()) return explainMacros(difference, sides, causes);
  if (!explainOption(difference, sides))
    difference.help = "give both sides one definition, and the same options";
}

// In a library such as Eigen, these options reach a type through templates, where no trail of
// macros leads. So a host unit is compiled without them, to see whether the difference goes.
bool CauseFinder::explainProcessorOptions(LayoutDifference& difference, SidePair sides,
                                          BothSides<TypeId> types) {
  for (const size_t side : {0, 1}) {
    const LayoutSide& own = *sides[side];
    Strings options;
    for (const Argument& one : argumentsOnlyOf(own, *sides[1 - side])) {
      if (isForProcessor(one)) extend(options, one.words);
    }
    if (options.empty() || own.unit.backend != Backend::kHost ||
        !own.view[types[side]].isRecord() || !macros_.contains(own.index))
      continue;
    const auto [entry, isNew] = withoutOptions_.try_emplace({own.index, options});
    PassLayouts& layouts = entry->second;
    if (isNew) {
      build_.runExtra(own.index, {.purpose = "try other options for", .dropped = options},
                      [&](const CompilerRun& run, const DescribingCompiler& /*compiler*/) {
                        if (run.isOk) layouts = DescribingCompiler::layoutsOf(run)[0];
                      });
    }
    PassView plain(layouts);
    const std::optional<TypeId> type = plain.counterpartOf(own.view, types[side]);
    if (!type ||
        !TypeComparison(plain, sides[1 - side]->view).clashesOf({*type, types[1 - side]}).empty())
      continue;
    difference.cause = join(options, " ");
    difference.notes.push_back(
        {"", 0, "",
         strf("only {} is compiled with {}, and without that the layouts agree", own.unit.name,
              difference.cause)});
    const bool isOfEigen = std::ranges::any_of(
        difference.names, [](const std::string& name) { return name.starts_with("Eigen::"); });
    difference.help =
        strf("take {} out, or {}", difference.cause,
             isOfEigen ? "give every unit -DEIGEN_MAX_STATIC_ALIGN_BYTES=16"
                       : "give the type an alignment and members that do not depend on it");
    return true;
  }
  return false;
}

// The side that has the option, and the option. One that is known to define the macro comes before
// one for the processor, which may.
std::optional<std::pair<size_t, Argument>> CauseFinder::optionBehind(const MacroCause& cause,
                                                                     SidePair sides) const {
  const std::string& name = cause.macro;
  std::optional<std::pair<size_t, Argument>> likely;
  for (const size_t side : {0, 1}) {
    for (const Argument& one : argumentsOnlyOf(*sides[side], *sides[1 - side])) {
      if (contains(macroNamesOf(one), name) || contains(impliedMacrosOf(one), name) ||
          (name == "__cplusplus" && one.role() == Role::kStandard) ||
          (contains(kOptimisationMacros, name) && ownerOf(one) == Option::kOptimize))
        return std::pair(side, one);
      if (isForProcessor(one) && cause.values[side] && name.starts_with("__") &&
          !namesCompiler(name))
        likely = {side, one};
    }
  }
  return likely;
}

// Of several causes it shows the nearest, and the nearest that an option decides.
void CauseFinder::explainMacros(LayoutDifference& difference, SidePair sides,
                                const std::vector<MacroCause>& causes) const {
  const auto show = [&](const MacroCause& cause) {
    const auto valueOn = [&](size_t side) {
      const std::string value = cause.values[side].value_or("not defined");
      return value.empty() ? "defined" : value;
    };
    difference.notes.emplace_back(cause.test).text =
        strf("{} is {} in {}, but {} in {}", cause.macro, valueOn(0), sides[0]->label(), valueOn(1),
             sides[1]->label());
    difference.cause = cause.macro;
  };
  const MacroCause& nearest = causes[0];
  show(nearest);
  if (!nearest.definition.file.empty()) {
    difference.notes.emplace_back(nearest.definition).text = "only one side has this line";
    difference.help =
        strf("define {} alike for both, on the command line or in a header that both include first",
             nearest.macro);
    return;
  }
  difference.help =
      strf("the compilers set {} by themselves, so nothing that both sides share may depend on it",
           nearest.macro);
  const auto ofCompiler = std::ranges::find_if(causes, namesCompiler, &MacroCause::macro);
  for (const MacroCause& cause : causes) {
    const std::optional<std::pair<size_t, Argument>> option = optionBehind(cause, sides);
    if (!option) continue;
    if (&cause != &nearest) show(cause);
    const auto& [side, argument] = *option;
    const LayoutUnit& other = sides[1 - side]->unit;
    const bool needsCarrier = other.backend == Backend::kNvcc && argument.role() == Role::kPlain &&
                              argument.tool == Tool::kGcc;
    difference.help = strf(
        "only {} is compiled with {}; {}", sides[side]->unit.name, argument.shown(),
        ofCompiler != causes.end() ? strf("take it out, as {} has a say too", ofCompiler->macro)
                                   : strf("give it to {} too{}, or to neither", other.name,
                                          needsCarrier ? " (behind -Xcompiler)" : ""));
    return;
  }
}

bool CauseFinder::explainOption(LayoutDifference& difference, SidePair sides) const {
  for (const size_t side : {0, 1}) {
    const std::vector<Argument> own = argumentsOnlyOf(*sides[side], *sides[1 - side]);
    const auto option = std::ranges::find_if(own, changesTypes);
    if (option == own.end()) continue;
    difference.cause = option->shown();
    difference.notes.push_back(
        {"", 0, "", strf("only {} is compiled with {}", sides[side]->label(), difference.cause)});
    difference.help =
        sides[1 - side]->unit.backend == Backend::kNvcc
            ? strf("nvcc cannot give {} to device code, so take it out", difference.cause)
            : strf("give {} to both sides, or to neither", difference.cause);
    return true;
  }
  return false;
}

}  // namespace kflags
