// A way to compile whose output is the unit's layouts, so that the cache keeps those and no object.
#pragma once

#include "kflags/cache/unit_cache.h"
#include "kflags/toolchain/debug_output.h"
#include "unit_layouts.h"

namespace kflags {

// Each run has this variable, so that a unit with __TIME__ can be reused. The command's
// `environment` must say so.
inline constexpr const char* kStoppedClock = "SOURCE_DATE_EPOCH=0";

// Runs the compiler with debug information.
class DescribingCompiler : public ProcessCompiler {
 public:
  // `variables` are NAME=value, for those that the build's command sets.
  DescribingCompiler(CompileCommand compileCommand, const SwitchSet& switchSet,
                     std::vector<MacroDefinition> fixed, Strings variables,
                     Optimisation optimisation)
      : ProcessCompiler(std::move(compileCommand), switchSet, std::move(fixed)),
        variables_(std::move(variables)),
        optimisation_(optimisation) {}

  [[nodiscard]] Strings start(Goal goal) const override;

  // What a finished compile has left in its scratch folder. These throw if that cannot be read.
  [[nodiscard]] std::vector<KeptPass> passesOf(const CompilerRun& run) const;
  [[nodiscard]] static UnitLayouts layoutsOf(const CompilerRun& run);

 protected:
  void prepare(const CompilerRun& run, Command& process, CompileJob& job) const override;

  const Strings variables_;

 private:
  Optimisation optimisation_;
};

// Compiles without optimisation, unless the unit needs it or could tell the difference.
class LayoutCompiler : public DescribingCompiler {
 public:
  LayoutCompiler(const CompileCommand& compileCommand, const SwitchSet& switchSet,
                 const std::vector<MacroDefinition>& fixed, const Strings& variables)
      : DescribingCompiler(compileCommand, switchSet, fixed, variables, Optimisation::kOff),
        asBuilt(compileCommand, switchSet, fixed, variables, Optimisation::kAsBuilt) {}

  // What run() does, also for a compile outside the cache.
  void runWithFallback(CompilerRun& run) const;

  void run(CompilerRun& run, const Sources& /*sources*/) const override { runWithFallback(run); }
  void finishOutput(CompilerRun& run, const IncludeGraph& includes,
                    const Sources& sources) const override;
  void restrictReuse(ReuseLimits& limits) const override;
  void describe(Description& description, const Checkout& checkout) const override;
  [[nodiscard]] bool mayTakePrecompiled() const override {
    return Compiler::mayTakePrecompiled() &&
           !contains(command.forcedHeaders(), kHeaderBeforePrecompiled);
  }

  const DescribingCompiler asBuilt;
};

}  // namespace kflags
