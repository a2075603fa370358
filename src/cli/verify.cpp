// `kflags verify`: checks which values, or which layouts, each real compiler sees.
#include "kflags/verify/verify.h"

#include "shared_arguments.h"
#include "shared_reports.h"

namespace kflags {
namespace {

class Verify : public Subcommand {
 public:
  void declare(Arguments& arguments) override {
    arguments.list("--require", required_, "A,B", "Fail if one of these back ends is unavailable");
    declareTargetAndFile(arguments, request_.scope);
    declareNvcc(arguments, request_.nvcc);
    arguments.number("--timeout", request_.openclSeconds,
                     "Seconds to wait for OpenCL; default: 120");
    declareLayouts(arguments, checksLayouts_, build_);
  }

  int run(const Context& context) override {
    if (checksLayouts_) return checkLayouts(context);
    const Strings required = takeRequired();
    const Project project = context.load();
    const Variant variant = context.resolve(project);
    const ValueSet values = valuesInScope(variant, request_.scope);
    const Verification verification = verify(project, values.checked(), request_);
    print(context.json ? verification.json() : verification.text(context.color));
    for (const Diagnostic& warning : verification.warnings) context.console.report(warning);
    for (const Verification::Result& result : verification.backends) {
      if (result.status == Verification::Status::kMismatch) return kAnswerIsNo;
    }
    for (const Verification::Result& result : verification.backends) {
      if (result.status == Verification::Status::kUnavailable && contains(required, result.name))
        throw Error(strf("{} is required, but {}", result.name, result.detail));
    }
    return kSuccess;
  }

 private:
  int checkLayouts(const Context& context) {
    if (!required_.empty() || !request_.scope.file.empty())
      throw Error("--layouts takes neither --require nor --file",
                  "it checks whole targets, with the compilers that build them");
    const Project project = context.load();
    build_.nvcc = request_.nvcc;
    if (!request_.scope.target.empty()) build_.targets = {request_.scope.target};
    return reportLayouts(
        context, verifyLayouts({project, context.resolve(project)}, build_, context.console));
  }

  // Adds the back ends of --require to the request, and returns the names of their columns. A back
  // end's name, such as "nvcc", stands for both of its passes.
  Strings takeRequired() {
    Strings columns;
    for (const std::string& name :
         required_.empty() ? Strings() : splitList(join(required_, ","))) {
      const size_t before = columns.size();
      Strings known;
      for (const Backend backend : kBackends) {
        for (const std::string& column : verifiedNames(backend)) {
          known.push_back(column);
          if (column != name && backendName(backend) != name) continue;
          columns.push_back(column);
          request_.required.push_back(backend);
        }
      }
      if (columns.size() == before)
        throw Error(strf("unknown back end '{}'", name), didYouMeanOrList(name, known));
    }
    return columns;
  }

  Strings required_;
  VerifyRequest request_;
  bool checksLayouts_ = false;
  BuildRequest build_;
};

}  // namespace

SubcommandPtr verifyCommand() { return std::make_unique<Verify>(); }

}  // namespace kflags
