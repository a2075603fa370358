// `kflags flags`: prints the options for one compiler, or for the link.
#include "kflags/lint/replaced_headers.h"
#include "kflags/project/file_rules.h"
#include "kflags/project/write_generated.h"
#include "kflags/support/process.h"
#include "shared_arguments.h"

namespace kflags {
namespace {

class Flags : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.required("compiler", compiler_,
                       "nvcc, host, msvc, nvrtc, opencl, clang-cuda, hip or hiprtc; or link");
    arguments.flag("--defines", defines_,
                   "Give a -D for each switch instead of the generated header");
    arguments.flag("--lines", lines_, "Print one argument a line, with no quoting");
    declareOutputRoot(arguments, outputRoot_);
    declareScope(arguments, scope_);
  }

  int run(const Context& context) override {
    if (compiler_ == "link") return printLinkOptions(context);
    const Backend backend = findBackend(compiler_);
    const Project project = context.load(outputRoot_);
    const Variant whole = context.resolve(project);
    const ValueSet values = valuesInScope(whole, scope_);
    const Variant& variant = values.checked();
    const Definitions definitions(variant);
    const ScopedOptions scoped(project, variant, scope_);
    if (backend == Backend::kOpencl) refuseOpenclLosses(scoped, context);
    refuseLostRule(lostFileRule(scoped, backend));
    isJit(backend) ? warnOfOverrulingLines(project, variant, context)
                   : refuseOverruledSwitches(project, variant);
    Strings args;
    if (defines_ || isJit(backend)) {
      args = selfContainedFlags(definitions, backend, scoped.settings());
    } else {
      const std::string folder = project.generatedFolder(variant) + values.suffix;
      args = flagsWithHeader(definitions, backend, scoped.settings(), folder);
      const auto lock = project.lock(variant, context.console);
      generateVariantFiles(project, definitions, folder);
    }

    if (context.json) {
      JsonWriter json = jsonDocument();
      json.key("backend").string(compiler_).key("args").strings(args);
      if (backend == Backend::kOpencl) json.key("string").string(join(args, " "));
      if (isJit(backend))
        json.key("preamble").string(jitPreamble(literalPart(definitions), scoped.options));
      print(json.finish());
    } else {
      const bool lines = lines_ || standsForNvrtc(backend);
      print((lines || isJit(backend) ? join(args, lines ? "\n" : " ") : commandLine(args)) + "\n");
    }
    return kSuccess;
  }

 private:
  [[nodiscard]] int printLinkOptions(const Context& context) const {
    const Project project = context.load(outputRoot_);
    const Variant variant = context.resolve(project);
    const ValueSet values = valuesInScope(variant, scope_);
    const ScopedOptions scoped(project, values.checked(), scope_);
    refuseLostRule(lostLinkRule(scoped));
    const Strings args = linkArguments(scoped.options, scoped.site);
    if (context.json) {
      print(jsonDocument().key("backend").string(compiler_).key("args").strings(args).finish());
    } else if (!lines_ || !args.empty()) {
      print((lines_ ? join(args, "\n") : commandLine(args)) + "\n");
    }
    return kSuccess;
  }

  // Only a warning: kflags cannot know whether a kernel compiled at run time includes the header.
  static void warnOfOverrulingLines(const Project& project, const Variant& variant,
                                    const Context& context) {
    for (Diagnostic& line : overrulingLines(project, variant)) {
      line.severity = Severity::kWarning;
      context.console.report(line);
    }
  }

  static void refuseLostRule(const Rule* rule) {
    if (rule == nullptr) return;
    throw Error(rule->files[0].where, "the options of this rule for single files would be left out",
                "get the options of each source with --file SOURCE, or go without such rules with "
                "--omit file_rules");
  }

  static void refuseOpenclLosses(const ScopedOptions& scoped, const Context& context) {
    refuseOpenclFolders(scoped.settings());
    if (context.json || !needsPreamble(Backend::kOpencl, scoped.options)) return;
    throw Error(scoped.options[Option::kFmad][0].where,
                "fmad is false, but no option of OpenCL says so",
                "use --json and put its `preamble` before the kernel's source; or start the kernel "
                "with `#pragma OPENCL FP_CONTRACT OFF` and add --omit fmad");
  }

  std::string compiler_;
  std::string outputRoot_;
  bool defines_ = false;
  bool lines_ = false;
  ScopeRequest scope_;
};

}  // namespace

SubcommandPtr flagsCommand() { return std::make_unique<Flags>(); }

}  // namespace kflags
