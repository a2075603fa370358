#include "kflags/verify/verify.h"

#include "shared_arguments.h"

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
  }

  int run(const Context& context) override {
    const std::vector<size_t> required = requiredBackends();
    const Project project = context.load();
    const Variant variant = context.resolve(project);
    const ValueSet values = valuesInScope(variant, request_.scope);
    const Verification verification = verify(project, values.checked(), request_);
    print(context.json ? verification.json() : verification.text(context.color));
    for (const Diagnostic& warning : verification.warnings) context.console.report(warning);
    for (const Verification::Result& result : verification.backends) {
      if (result.status == Verification::Status::kMismatch) return kAnswerIsNo;
    }
    for (const size_t index : required) {
      const Verification::Result& result = verification.backends[index];
      if (result.status == Verification::Status::kUnavailable)
        throw Error(strf("{} is required, but {}", kVerifiedBackends[index], result.detail));
    }
    return kSuccess;
  }

 private:
  // "nvcc" stands for both of its passes.
  [[nodiscard]] std::vector<size_t> requiredBackends() const {
    std::vector<size_t> indices;
    for (const std::string& name :
         required_.empty() ? Strings() : splitList(join(required_, ","))) {
      const size_t before = indices.size();
      for (size_t i = 0; i < kVerifiedBackends.size(); ++i) {
        if (kVerifiedBackends[i] == name || kVerifiedBackends[i].starts_with(name + "-"))
          indices.push_back(i);
      }
      if (indices.size() == before) {
        throw Error(strf("unknown back end '{}'", name),
                    didYouMeanOrList(name, {kVerifiedBackends.begin(), kVerifiedBackends.end()}));
      }
    }
    return indices;
  }

  Strings required_;
  VerifyRequest request_;
};

}  // namespace

SubcommandPtr verifyCommand() { return std::make_unique<Verify>(); }

}  // namespace kflags
