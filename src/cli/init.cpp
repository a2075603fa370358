#include "kflags/import/init.h"

#include "command.h"

namespace kflags {
namespace {

class Init : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.text("--from", database_, "FILE",
                   "Take switches, options and sources from a compile_commands.json");
  }

  int run(const Context& context) override {
    const std::string path =
        findManifest(context.manifest.empty() ? "." : context.manifest).value_or("");
    if (statusOf(path).exists()) throw Error(path + " exists already", "name another file with -m");
    const std::string folder = realPath(std::string(parentOf(path)));
    auto files = database_.empty()
                     ? starterFiles(folder)
                     : std::vector{std::pair(
                           path, manifestFromDatabase(database_, folder, context.console))};
    files[0].first = fileName(path);
    Strings paths;
    for (const auto& [name, text] : files)
      writeFile(paths.emplace_back(joinPath(folder, name)), text);

    if (context.json) {
      print(jsonDocument().key("files").strings(paths).finish());
      return kSuccess;
    }
    for (const std::string& written : paths) print(strf("wrote {}\n", shownPath(written)));
    context.console.print(
        database_.empty()
            ? "Next: kflags run app"
            : "A compile database has no links, so libs and deps are guesses. Next: kflags build");
    return kSuccess;
  }

 private:
  std::string database_;
};

}  // namespace

SubcommandPtr initCommand() { return std::make_unique<Init>(); }

}  // namespace kflags
