// `kflags init`: writes a starter manifest, or imports one from a build or a header.
#include "kflags/import/init.h"

#include "command.h"

namespace kflags {
namespace {

// A manifest may have comments, so the lines can be pasted as they are.
std::string offerText(const std::vector<OfferedConstraint>& offers) {
  if (offers.empty()) return {};
  std::string text =
      "The sources' #error lines imply these, which you may add to \"constraints\":\n";
  for (const OfferedConstraint& offer : offers) {
    text += strf("  {}{}  // {}:{}\n", offer.text, &offer == &offers.back() ? "" : ",",
                 oneLine(offer.file), offer.line);
  }
  return text;
}

class Init : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.list("--from", request_.databases, "[NAME=]FILE",
                   "Take switches, options and targets from a compile_commands.json, the "
                   "launcher's log, a .vcxproj or a solution; several give configurations");
    arguments.list("--from-header", request_.headers, "[NAME=]FILE",
                   "Take switches from a header of options, whether hand-written or generated");
  }

  int run(const Context& context) override {
    const std::string path =
        findManifest(context.manifest.empty() ? "." : context.manifest).value_or("");
    if (linkStatusOf(path).exists())
      throw Error(path + " exists already", "name another file with -m");
    const std::string folder = realPath(std::string(parentOf(path)));
    const bool isStarter = request_.databases.empty() && request_.headers.empty();
    auto files =
        isStarter ? starterFiles(folder) : importedFiles(request_, folder, context.console);
    files[0].first = fileName(path);
    Strings paths;
    for (const auto& [name, text] : files)
      writeFile(paths.emplace_back(joinPath(folder, name)), text);
    const bool passesCheck = isStarter || acceptPresentFindings(path, context.console);
    const std::vector<OfferedConstraint> offers =
        isStarter ? std::vector<OfferedConstraint>() : offeredConstraints(path, context.console);

    if (context.json) {
      JsonWriter json = jsonDocument();
      json.key("files").strings(paths).key("constraints").array();
      for (const OfferedConstraint& offer : offers) {
        json.object(JsonWriter::Layout::kOneLine).key("file").string(offer.file);
        json.key("line").number(offer.line).key("constraint").raw(offer.text).end();
      }
      print(json.finish());
      return passesCheck ? kSuccess : kAnswerIsNo;
    }
    for (const std::string& written : paths) print(strf("wrote {}\n", shownPath(written)));
    print(offerText(offers));
    if (!passesCheck) return kAnswerIsNo;
    context.console.print(isStarter                    ? "Next: kflags run app"
                          : request_.databases.empty() ? "Next: kflags show"
                                                       : "Next: kflags build");
    return kSuccess;
  }

 private:
  ImportRequest request_;
};

}  // namespace

SubcommandPtr initCommand() { return std::make_unique<Init>(); }

}  // namespace kflags
