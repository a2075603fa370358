#include "shared_arguments.h"

namespace kflags {
namespace {

class Check : public Subcommand {
 public:
  void declare(Arguments& /*arguments*/) override {}

  int run(const Context& context) override {
    return reportFindings(context, checkProject(context.load(), context.selection), "switch");
  }
};

}  // namespace

SubcommandPtr checkCommand() { return std::make_unique<Check>(); }

}  // namespace kflags
