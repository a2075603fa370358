// `kflags inspect`: prints the stamps of built files, and the switches on which they differ.
#include "command.h"
#include "kflags/stamp/stamps.h"

namespace kflags {
namespace {

class Inspect : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.list("files", files_, "",
                   "Executables, libraries, PTX or cubins from `kflags build` or kflags_target");
  }

  int run(const Context& context) override {
    if (files_.empty()) throw Error("name the files to inspect");
    std::vector<Inspection::File> files;
    for (const std::string& path : files_) files.push_back({path, readStamps(path)});
    const Inspection inspection(std::move(files));
    print(context.json ? inspection.json() : inspection.text(context.color));
    return inspection.disagreements.empty() ? kSuccess : kAnswerIsNo;
  }

 private:
  Strings files_;
};

}  // namespace

SubcommandPtr inspectCommand() { return std::make_unique<Inspect>(); }

}  // namespace kflags
