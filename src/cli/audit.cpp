// `kflags audit`: finds host and device drift in another build system's commands.
#include "kflags/import/audit.h"

#include "shared_arguments.h"
#include "shared_reports.h"

namespace kflags {
namespace {

class Audit : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("database", database_,
                       "A compile_commands.json, its folder, the launcher's log, or a .vcxproj or "
                       "solution, which may end in :CONFIGURATION");
    declareLayouts(arguments, checksLayouts_, jobs_);
  }

  int run(const Context& context) override {
    if (checksLayouts_) {
      const std::optional<Project> project =
          findManifest(context.manifest) ? std::optional(context.load()) : std::nullopt;
      return reportLayouts(
          context, auditLayouts(database_, project ? &*project : nullptr, jobs_, context.console));
    }
    const AuditResult audit = auditBuilds(database_, context.console);
    JsonWriter json = jsonDocument();
    json.key("units")
        .object(JsonWriter::Layout::kOneLine)
        .key("host")
        .number(static_cast<int64_t>(audit.hostUnits));
    json.key("cuda").number(static_cast<int64_t>(audit.cudaUnits)).end();
    json.key("configurations").strings(audit.configurations, JsonWriter::Layout::kOneLine);
    writeFindings(json.key("notes"), audit.notes, "macro");
    json.key("help").string(audit.help);
    if (!context.json) {
      for (const Finding& note : audit.notes) context.console.report(note.diagnostic);
      const size_t configurations = audit.configurations.size();
      context.console.print(
          strf("Read {} and {}{}.", counted(audit.hostUnits, "host unit"),
               counted(audit.cudaUnits, "CUDA unit"),
               configurations > 0 ? " in " + counted(configurations, "configuration") : ""));
    }
    const int exitCode = reportFindings(context, audit.findings, "macro", std::move(json));
    if (!context.json) context.console.print(audit.help);
    return exitCode;
  }

 private:
  std::string database_;
  bool checksLayouts_ = false;
  BuildRequest jobs_;
};

}  // namespace

SubcommandPtr auditCommand() { return std::make_unique<Audit>(); }

}  // namespace kflags
