// Builds each embedded OpenCL source on this machine's devices, unless the same text has passed
// before.
#include "opencl_checker.h"

#include "kflags/portable/opencl_words.h"

namespace kflags {

bool OpenclChecker::check(size_t unit) {
  const Definitions& definitions =
      planned_.generated(planned_.plan.openclUnits[unit].values).definitions;
  const EmbeddedSource& source = planned_.embedded[unit];
  refuseOpenclKeywords(*planned_.project.manifest);
  const std::string text = checkedOpenclText(definitions, source);
  Strings words = openclDefines(definitions.forBackend(Backend::kOpencl, Definitions::Which::kAll));
  if (!source.options.empty()) words.insert(words.begin(), source.options);
  const std::string options = join(words, " ");
  const auto key = LocalKey<bool>::of("opencl", text, options, OpenclDevice::surroundings());

  const bool isKnown =
      source.computedInclude.empty() && !request_.verifiesReuse && store_.load(key);
  results_[unit] =
      isKnown ? StepResult{StepResult::State::kReused} : compile(source, text, options, key);
  return results_[unit].isMade();
}

StepResult OpenclChecker::compile(const EmbeddedSource& source, const std::string& text,
                                  const std::string& options, const LocalKey<bool>& key) {
  StepResult result{.state = StepResult::State::kRan,
                    .isProven = source.computedInclude.empty(),
                    .reason = "not checked before with this text and these values"};
  if (request_.dryRun) return result;
  const std::string what = progress_.label("check", source.source, planned_.variant);
  progress_.expect(1);
  progress_.starting(what);
  const std::optional<JitResult> built = OpenclDevice::compileOnAll(text, options);
  if (built && !built->ok) {
    const std::vector<Diagnostic> changes = switchChangesIn(source, built->log);
    progress_.failed(what, changes.empty() ? built->log : "");
    for (const Diagnostic& error : changes) progress_.report(error);
    return {.state = StepResult::State::kFailed, .messages = built->log};
  }
  progress_.finished(what, result.reason, built ? built->log : "");
  if (!result.isProven) {
    progress_.report(
        {{},
         strf("{} has a computed #include, whose header is not embedded", source.computedInclude),
         "name the header, or the program will read it as it runs",
         Severity::kWarning});
  }
  if (!built) {
    result.isProven = false;
    result.isUnchecked = true;
    progress_.report({{},
                      strf("{} is embedded unchecked, as there is no OpenCL device", source.source),
                      "install a driver; PoCL needs no GPU",
                      Severity::kWarning});
  }
  if (result.isProven) store_.save(key, true);
  return result;
}

}  // namespace kflags
