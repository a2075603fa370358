// Computes a plan's signature, and reads and writes the certificate file.
#include "certificate.h"

#include "kflags/support/parallel.h"
#include "state_file.h"

namespace kflags {
namespace {

// The name carries the format's version.
constexpr std::string_view kCertificateFile = ".build/.certificate-2";

struct Certificate {
  Digest signature;
  Digest probes;  // Hash of the compiler probes; zero when they need no recheck.
  std::vector<WatchedFile> files;

  static auto fields(auto& self) { return std::tie(self.signature, self.probes, self.files); }
};

Strings linkSummary(const Project& project, const TargetPlan& target) {
  if (!target.isLinked()) return {};
  const Site site = project.site(project.folder);
  Strings summary = target.host->link({target.binary(), target.options, site, "", ""}).args;
  for (const Option option :
       {Option::kLink, Option::kDeviceLink, Option::kCudaHost, Option::kCudart})
    extend(summary, site.texts(target.options[option]));
  extend(summary, compilerCommand(Language::kCxx, target.options, site, {}));
  return summary;
}

// Hashes the probes of the plan's compilers and linkers.
Digest hashOfProbes(const Plan& plan, Toolchain& toolchain) {
  findToolkit(plan, toolchain);
  Strings answers(plan.profiles.size() + plan.targets.size());
  parallelFor(answers.size(), usableCores(), [&](size_t i) {
    if (i < plan.profiles.size()) {
      const CompileCommand command = toolchain.command(plan.profiles[i]);
      answers[i] = encode(command.words, command.facts);
    } else if (const TargetPlan& target = plan.targets[i - plan.profiles.size()];
               target.isLinked()) {
      answers[i] = encode(toolchain.linker(*target.host, target.options));
    }
  });
  return digestOf(answers);
}

}  // namespace

Digest signatureOf(const Project& project, const Variant& variant, const Plan& plan,
                   const Toolchain& toolchain) {
  std::string all =
      encode(statusOf(ownExecutable()), project.variantFolder(variant), toolchain.surroundings());
  for (const Profile& profile : plan.profiles)
    all += encode(toolchain.baseCommand(profile), profile.language, profile.product, profile.anchor,
                  profile.values);
  for (const Unit& unit : plan.units) all += encode(unit.source, unit.profile, unit.output);
  for (const OpenclUnit& unit : plan.openclUnits)
    all += encode(unit.source, OpenclDevice::surroundings());
  for (const TargetPlan& target : plan.targets) {
    all +=
        encode(target.artifacts, target.units, target.libraries, target.wholeArchives,
               target.values, target.target->resolvesDeviceSymbols, linkSummary(project, target));
  }
  return hashOf(all);
}

bool isCertified(const PlannedVariant& planned, const Digest& signature, Toolchain& toolchain) {
  const auto certificate = loadState<Certificate>(joinPath(planned.folder, kCertificateFile));
  return certificate.signature == signature &&
         std::ranges::all_of(certificate.files, &WatchedFile::isUnchanged) &&
         (certificate.probes == Digest() ||
          certificate.probes == hashOfProbes(planned.plan, toolchain));
}

void certify(const PlannedVariant& planned, const Digest& signature, Toolchain& toolchain,
             std::vector<WatchedFile> files) {
  extend(files, planned.generatedFiles);
  const Digest probes = toolchain.answersLast() ? Digest() : hashOfProbes(planned.plan, toolchain);
  saveState(joinPath(planned.folder, kCertificateFile),
            Certificate{signature, probes, std::move(files)});
}

}  // namespace kflags
