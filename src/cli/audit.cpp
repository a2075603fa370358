#include "kflags/import/audit.h"

#include "shared_arguments.h"

namespace kflags {
namespace {

class Audit : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("database", database_, "A compile_commands.json, or its folder");
  }

  int run(const Context& context) override {
    return reportFindings(context, auditDatabase(database_, context.console), "macro");
  }

 private:
  std::string database_;
};

}  // namespace

SubcommandPtr auditCommand() { return std::make_unique<Audit>(); }

}  // namespace kflags
