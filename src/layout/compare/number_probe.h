// Asks a unit's compiler for the values of constant expressions, in each pass. It compiles a source
// that includes the unit's own, and reads the values from the objects.
#pragma once

#include "compare/build_sides.h"

namespace kflags {

class NumberProbe {
 public:
  explicit NumberProbe(DescribedBuild& build) : build_(build) {}

  // `definition` tells apart the meanings of the expression. Of the units that have one meaning and
  // the same options, only one is asked.
  void want(const LayoutSide& side, const std::string& expression, uint64_t definition);

  // Compiles what is wanted, and not yet known. Adds a gap for a compile that fails as a whole.
  void run(std::vector<LayoutGap>& gaps);

  // In decimal. Nothing if the expression is no number, or not a constant one.
  [[nodiscard]] std::optional<std::string> valueOf(const LayoutSide& side,
                                                   const std::string& expression,
                                                   uint64_t definition) const;

 private:
  using Question = std::tuple<size_t, std::string, std::string,
                              uint64_t>;  // With the setup and the architecture.
  struct Wanted {
    std::string expression;
    bool isOnDevice;
    std::vector<Question> questions = {};
  };

  static Question questionOf(const LayoutSide& side, const std::string& expression,
                             uint64_t definition) {
    return {side.unit.setup, side.view.pass.architecture, expression, definition};
  }
  [[nodiscard]] LocalKey<std::string> keyOf(size_t unit, const Question& question) const;
  // If the compile fails because of some expressions, this returns the others, to be asked again.
  std::vector<Wanted> ask(size_t unit, std::vector<Wanted> wanted, std::vector<LayoutGap>& gaps);

  DescribedBuild& build_;
  std::mutex mutex_;
  std::map<Question, std::optional<std::string>> values_;
  std::map<size_t, std::vector<Wanted>> wanted_;  // By unit.
};

}  // namespace kflags
