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

  void run();  // Compiles what is wanted, and not yet known.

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
  // Returns those that are left to try, after a failure that the compiler has blamed on some.
  std::vector<Wanted> ask(size_t unit, std::vector<Wanted> wanted);

  DescribedBuild& build_;
  std::mutex mutex_;
  std::map<Question, std::optional<std::string>> values_;
  std::map<size_t, std::vector<Wanted>> wanted_;  // By unit.
};

}  // namespace kflags
