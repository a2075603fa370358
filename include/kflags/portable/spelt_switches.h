// The spellings of all switches of a manifest, which its headers and options are made from.
#pragma once

#include <map>

#include "kflags/portable/manifest_names.h"
#include "kflags/portable/spelling.h"

namespace kflags {

// `#if` cannot compare a float, string or token with a -D, so the header refuses one. When kflags
// passes such a -D itself, it adds this macro, whose value is a checksum of them all.
struct ChecksumMacro {
  std::string name;
  std::string value;
};

struct SpeltSwitches {
  enum class Which { kAll, kEarly };
  enum class Reader { kHost, kNvrtc, kOpencl };

  // Keeps pointers to both.
  template <typename Spellings>
  void adopt(const ManifestNames& ofManifest, const Spellings& all) {
    names = &ofManifest;
    std::string late;
    std::string early;
    for (const Spelling& one : all) {
      spellings.push_back(&one);
      const SwitchShape& spec = *one.shape;
      for (const Macro& macro : one.macros) {
        if (!macro.isSpeltOut()) continue;
        append(spec.early ? early : late, macro.name, spec.macroParameters, '=', *macro.body, '\n');
        if (spec.type == Type::kToken) tokens[macro.name] = &one;
      }
    }
    checksum = {"KFLAGS_DEFINES_" + names->identifier(), "0x" + checksumOf(late, 12)};
    earlyChecksum = {"KFLAGS_EARLY_" + names->identifier(), "0x" + checksumOf(early, 12)};
  }

  [[nodiscard]] const ChecksumMacro& checksumFor(const SwitchShape& spec) const {
    return spec.early ? earlyChecksum : checksum;
  }

  [[nodiscard]] std::vector<MacroDefinition> macrosFor(Reader reader, Which which) const {
    std::vector<MacroDefinition> list;
    if (which == Which::kAll) list.reserve(spellings.size());
    std::vector<const ChecksumMacro*> checksums;
    for (const Spelling* one : spellings) {
      const SwitchShape& spec = *one->shape;
      const Audience audience = one->macroAudience();
      const bool isOpencl = reader == Reader::kOpencl;
      const bool reaches =
          isOpencl ? audience.opencl : (reader == Reader::kNvrtc ? audience.nvrtc : audience.host);
      if (!reaches || (which == Which::kEarly && !spec.early)) continue;
      for (const Macro& macro : one->macros) {
        if (!macro.body) continue;
        list.push_back({macro.name + spec.macroParameters,
                        isOpencl ? openclBody(spec.type, *macro.body) : *macro.body});
        const ChecksumMacro* own = &checksumFor(spec);
        if (!macro.number && std::count(checksums.begin(), checksums.end(), own) == 0)
          checksums.push_back(own);
      }
    }
    for (const ChecksumMacro* needed : checksums) list.push_back({needed->name, needed->value});
    return list;
  }

  const ManifestNames* names = nullptr;
  std::vector<const Spelling*> spellings;
  std::map<std::string, const Spelling*> tokens;  // Those that are defined, by their macros.
  ChecksumMacro checksum;
  ChecksumMacro earlyChecksum;
};

}  // namespace kflags
