#include "units/switch_macros.h"

#include "kflags/portable/header_lines.h"

namespace kflags {
namespace {

using Reader = SpeltSwitches::Reader;

class SwitchMacroMaker {
 public:
  SwitchMacroMaker(std::optional<Reader> reader, Terms& terms, BranchWalk& walk)
      : reader_(reader), terms_(terms), walk_(walk), histories_(walk.histories) {
    define("KFLAG", histories_.defined(joined("KFLAG(name) ", kKflagPrefix, "##name(+)")),
           always());
  }

  void add(const Slot& slot) {
    const Switch& spec = *slot.spec;
    const Spelling inactive(spec, false, false);
    addSpelling(inactive, always());
    if (!slot.isListed) return addUnlisted(slot, slot.isActive);
    for (const auto& [value, when] : slot.values)
      value ? addSpelling(Spelling(spec, true, *value), when) : addUnlisted(slot, when);
  }

  MacroEntries finish() {
    MacroEntries entries;
    for (const auto& [macro, history] : made_) entries.push_back({macro, history});
    return entries;
  }

 private:
  [[nodiscard]] bool isAmong(Audience audience) const {
    if (!reader_) return audience == Audience();
    return reader_ == Reader::kHost    ? audience.host
           : reader_ == Reader::kNvrtc ? audience.nvrtc
                                       : audience.opencl;
  }

  void define(const std::string& name, const MacroHistory* history, const Formula& when) {
    const MacroHistory*& entry =
        made_.try_emplace(walk_.macros.idOf(name), histories_.undefined).first->second;
    entry = histories_.choice(when, history, entry);
  }

  void defineKflag(const Spelling& spelling, const std::string& body, const Formula& when) {
    if (spelling.kflagName.empty() || !isAmong(spelling.shape->audience)) return;
    const std::string name = joined(kKflagPrefix, spelling.kflagName);
    define(name, histories_.defined(strf("{}(_) {}", name, body)), when);
  }

  void addSpelling(const Spelling& spelling, const Formula& when) {
    const SwitchShape& spec = *spelling.shape;
    defineKflag(spelling, spelling.kflagBody, when);
    if (!isAmong(spelling.macroAudience())) return;
    for (const Macro& macro : spelling.macros) {
      define(macro.name,
             macro.body
                 ? histories_.defined(joined(macro.name, spec.macroParameters, ' ', *macro.body))
                 : histories_.undefined,
             when);
    }
  }

  void addUnlisted(const Slot& slot, const Formula& when) {
    const Switch& spec = *slot.spec;
    const bool isNumber = isInteger(spec.type);
    const MacroHistory* value =
        isNumber && !slot.isListed ? histories_.number(terms_.ofSwitch(slot)) : histories_.opaque;
    if (!spec.macro.empty() && isAmong({!spec.jitOnly, spec.audience.nvrtc, spec.audience.opencl}))
      define(spec.macro, value, when);
    if (!isNumber) return;
    const Spelling sample(spec, true, Integer(1));
    const std::string holder = "KFLAGS_NUMBER_" + sample.kflagName;
    define(holder, value, when);
    defineKflag(sample, sample.kflagBody == spec.macro ? spec.macro : holder, when);
  }

  std::optional<Reader> reader_;
  Terms& terms_;
  BranchWalk& walk_;
  MacroHistories& histories_;
  std::map<MacroId, const MacroHistory*> made_;
};

}  // namespace

MacroEntries switchMacros(const SwitchSlots& slots, size_t valueSet, std::optional<Reader> reader,
                          Terms& terms, BranchWalk& walk) {
  SwitchMacroMaker maker(reader, terms, walk);
  for (size_t index = 0; index < slots.manifest.switches.size(); ++index)
    maker.add(slots.at(index, valueSet));
  return maker.finish();
}

}  // namespace kflags
