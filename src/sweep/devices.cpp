#include "devices.h"

namespace kflags {

Strings devicesFor(const Plan& plan, const DeviceNames& machine) {
  bool hasCuda = false;
  bool hasHip = false;
  for (const Profile& profile : plan.profiles) {
    if (profile.language == Language::kCuda)
      (gpuBackend(profile.options) == Backend::kHip ? hasHip : hasCuda) = true;
  }
  const bool hasOpencl = !plan.openclUnits.empty();
  const bool mayUseAny = !hasCuda && !hasHip && !hasOpencl;
  Strings names = hasCuda || mayUseAny ? machine.cuda : Strings();
  if (hasOpencl || mayUseAny) extend(names, machine.opencl);
  return names;
}

}  // namespace kflags
