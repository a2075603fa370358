// Records in a verification result why its compiler gave no values.
#include "failures.h"

#include <utility>

namespace kflags {

void markUnavailable(Verification::Result& result, std::string why) {
  result.status = Verification::Status::kUnavailable;
  result.detail = std::move(why);
}

void explainFailure(const Manifest& manifest, const Readback& probe, const std::string& messages,
                    const Strings& outside, Verification::Result& result) {
  result.status = Verification::Status::kMismatch;
  result.detail = messages.substr(0, 2000);
  for (const auto& [macro, index] : manifest.macroIndex) {
    if (!has(messages, strf("\"kflags: {} is", macro))) continue;
    result.readings[index] = {Verification::Reading::State::kWrong, macro + " defined outside"};
    result.detail = "a wrapper or an environment variable defines a switch";
    for (const std::string& definition : outside) {
      if (definition.substr(0, definition.find('=')) == macro)
        result.readings[index].seen = has(definition, "=") ? definition : macro + "=1";
    }
  }
  probe.markUnread(result.readings);
}

void copyHostResult(const Verification::Result& host, Verification::Result& device) {
  std::string name = std::move(device.name);
  device = host;
  device.name = std::move(name);
}

}  // namespace kflags
