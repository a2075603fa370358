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
    arguments.text("--out", outputRoot_, "DIR",
                   "The output folder; default: kflags-out beside the manifest");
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
    Strings args;
    if (defines_ || isJit(backend)) {
      args = selfContainedFlags(definitions, backend, scoped.settings());
    } else {
      const std::string folder = project.generatedFolder(variant) + values.suffix;
      args = flagsWithHeader(definitions, backend, scoped.settings(), folder);
      const auto lock = project.lock(variant, context.console);
      generateVariantFiles(project, definitions, folder);
    }
    warnOfDroppedFolders(backend, scoped.settings(), context.console);
    for (const Diagnostic& warning : scoped.fileRuleWarnings("", {&backend, 1}))
      context.console.report(warning);

    if (context.json) {
      JsonWriter json = jsonDocument();
      json.key("backend").string(compiler_).key("args").strings(args);
      if (backend == Backend::kOpencl) json.key("string").string(join(args, " "));
      if (isJit(backend))
        json.key("preamble").string(jitPreamble(literalPart(definitions), scoped.options));
      print(json.finish());
    } else {
      if (needsPreamble(backend, scoped.options)) {
        context.console.report(
            {scoped.options[Option::kFmad][0].where,
             "fmad is false, but no option of OpenCL says so",
             "put the `preamble` of --json, or kOpenclPreamble, before the kernel's source",
             Severity::kWarning});
      }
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
    const Strings args = linkArguments(scoped.options, scoped.site);
    if (context.json) {
      print(jsonDocument().key("backend").string(compiler_).key("args").strings(args).finish());
    } else if (!lines_ || !args.empty()) {
      print((lines_ ? join(args, "\n") : commandLine(args)) + "\n");
    }
    return kSuccess;
  }

  static void warnOfDroppedFolders(Backend backend, const CompileSettings& settings,
                                   Console& console) {
    for (const std::string& omitted : dialectOf(backend).omitted(settings)) {
      if (!omitted.starts_with(specOf(Option::kIncludeDirs).key)) continue;
      console.report(
          {{},
           strf("{} is left out, as OpenCL takes no path with a space or quote", omitted),
           "make the path relative with --relative-to",
           Severity::kWarning});
    }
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
