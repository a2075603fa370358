#include "cmake_file_rules.h"

#include "cmake_text.h"
#include "handover.h"

namespace kflags {
namespace {

// CMake has one value of these for a target.
bool isOfTarget(Option option) {
  constexpr std::array kOptions = {Option::kArch,       Option::kRdc,      Option::kCudart,
                                   Option::kLibDirs,    Option::kLibs,     Option::kLink,
                                   Option::kCxx,        Option::kCudaHost, Option::kCc,
                                   Option::kDeviceLink, Option::kLanguage, Option::kLinkPrivate,
                                   Option::kDeviceLto,  Option::kHipArch,  Option::kGpuCompiler};
  return contains(kOptions, option);
}

bool appends(const OptionEdit& edit) {
  return edit.action == OptionEdit::Action::kSet &&
         specOf(edit.option).shape == OptionSpec::Shape::kList;
}

// CMake passes its own value first, which only another value can overrule.
bool isPassedByCmake(Option option, bool hasBuildType) {
  return option == Option::kStd || option == Option::kCStd || option == Option::kIncludeDirs ||
         (hasBuildType && (option == Option::kOptimize || option == Option::kDebug));
}

// What a source needs besides the options of its target.
Options ownOptions(const Options& ofSource, const Options& common, const Options& ofTarget,
                   bool hasBuildType) {
  Options own = statedOptions(ofSource);
  for (const OptionSpec& spec : optionTable()) {
    const Options& given = isPassedByCmake(spec.id, hasBuildType) ? common : ofTarget;
    std::erase_if(own[spec.id], [&](const OptionItem& item) {
      return isOfTarget(spec.id) || std::ranges::any_of(given[spec.id], [&](const OptionItem& one) {
               return item.text == one.text && item.where == one.where;
             });
    });
  }
  return own;
}

}  // namespace

void leaveToSources(Options& options, const std::vector<const Rule*>& fileRules) {
  for (const Rule* rule : fileRules) {
    for (const OptionEdit& edit : rule->options) {
      if (!appends(edit) && !isOfTarget(edit.option)) options[edit.option].clear();
    }
  }
}

void refuseUnappliedOptions(const std::vector<const Rule*>& fileRules) {
  std::vector<Diagnostic> errors;
  for (const Rule* rule : fileRules) {
    for (const OptionEdit& edit : rule->options) {
      if (!isOfTarget(edit.option) && (edit.option != Option::kIncludeDirs || appends(edit)))
        continue;
      errors.emplace_back(
          rule->files[0].where,
          strf("under CMake, a rule for single files cannot change {}", specOf(edit.option).key),
          "give those files a target of their own, or add `OMIT file_rules` to kflags_target to go "
          "without such rules");
    }
  }
  if (!errors.empty()) throw Error(std::move(errors));
}

std::string cmakeSourceOptions(const CompileSettings& settings, const CmakeRequest& request,
                               const std::vector<FileGroup>& groups) {
  Options ofTarget = settings.options;
  leaveToSources(ofTarget, request.fileRules);
  std::string out;
  for (const FileGroup& group : groups) {
    const Options own = ownOptions(group.options, settings.options, ofTarget, request.hasBuildType);
    const auto set = [&](std::string_view name, Backend backend, Language language) {
      const auto spelling = [&] {
        return dialectOf(backend).options(
            {.options = own, .site = settings.site, .language = language, .lacksArch = true});
      };
      Strings words = contains(backendsOf(Options()), backend) ? spelling() : orFault(spelling);
      for (std::string& word : words) word = inertInCmake(word);
      setCmakeVariable(out, strf("file_{}", name), join(words, ";"));
    };
    for (const Backend backend : kCmakeBackends) {
      set(backendName(backend), backend, isGpuCompiler(backend) ? Language::kCuda : Language::kCxx);
      if (!isGpuCompiler(backend)) set(strf("{}_c", backendName(backend)), backend, Language::kC);
    }
    setCmakeVariable(out, "files", join(group.files, ";"));
    out += "# End of a group.\n";  // file_rules.cmake splits the script at this line.
  }
  return out;
}

}  // namespace kflags
