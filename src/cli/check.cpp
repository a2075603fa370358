// `kflags check`: resolves the configurations, lints the sources, and prints the findings.
#include "shared_reports.h"

namespace kflags {
namespace {

class Check : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.list("--only", only_, "CODES",
                   "Report only these findings; with -c or -D, judge only that variant");
    arguments.list("--source", sources_, "FILE", "Lint this file in place of the manifest's");
    arguments.list("--include-dir", folders_, "DIR", "Look for headers there too");
  }

  int run(const Context& context) override {
    CheckRequest wanted = request();
    wanted.console = &context.console;
    return reportFindings(context, checkProject(context.load(), context.selection, wanted),
                          "switch");
  }

 private:
  [[nodiscard]] CheckRequest request() const {
    CheckRequest wanted;
    const Strings codes(kFindingCodes.begin(), kFindingCodes.end());
    for (const std::string& list : only_) {
      for (const std::string_view code : split(list, ',')) wanted.only.emplace_back(trim(code));
    }
    for (const std::string& code : wanted.only) {
      if (!contains(codes, code))
        throw Error(strf("no finding has the code '{}'", code), didYouMeanOrList(code, codes));
    }
    for (const std::string& source : sources_) {
      wanted.sources.push_back(absolutePath(slashedPath(source)));
      if (!statusOf(wanted.sources.back()).isFile())
        throw Error(strf("--source names {}, which is no file", source));
    }
    for (const std::string& folder : folders_)
      wanted.includeFolders.push_back(absolutePath(slashedPath(folder)));
    return wanted;
  }

  Strings only_;
  Strings sources_;
  Strings folders_;
};

}  // namespace

SubcommandPtr checkCommand() { return std::make_unique<Check>(); }

}  // namespace kflags
