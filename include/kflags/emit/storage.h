// The memory from which code that is compiled ahead of time reads run-time switches: one struct, of
// which each program or library has a copy, and each CUDA unit one in constant memory.
#pragma once

#include "kflags/resolve/variant.h"
#include "kflags/support/hash.h"

namespace kflags {

class Storage {
 public:
  // `settings` are those that the header has. Private ones are laid out last, so that the header of
  // an installed library describes the start of the struct.
  Storage(const Variant& variant, const std::vector<const Setting*>& settings);

  // A token has no value that memory could hold, and neither has what may become inactive.
  static bool holds(const Setting& setting);
  static std::string memberName(const Switch& spec);

  [[nodiscard]] bool empty() const { return members_.empty(); }
  [[nodiscard]] const std::vector<const Setting*>& members() const { return members_; }
  [[nodiscard]] const std::string& layout() const { return layout_; }
  [[nodiscard]] const std::string& publicLayout() const { return publicLayout_; }
  // A hash of what decides which run-time values are valid, and gives the derived ones.
  [[nodiscard]] const std::string& rules() const { return rules_; }
  // Between them, these two cover the header's text.
  [[nodiscard]] Digest declarations() const;
  [[nodiscard]] Digest values() const;

  // Names in generated code.
  [[nodiscard]] std::string structName() const;
  [[nodiscard]] std::string hostMacro() const;          // The store, and the values behind it.
  [[nodiscard]] std::string deviceSymbolStart() const;  // With a layout, a module's copy.
  // `kflags build` defines this for device code alone, whose copy has to be found by that name.
  static std::string imageMacro(const Manifest& manifest);

  // What a number's macro expands to. `copy` names the struct; by default, that of the moment.
  [[nodiscard]] std::string reading(const Switch& spec, const std::string& copy = {}) const;

  enum class Place { kHost, kDevice };
  [[nodiscard]] std::string initialiser(Place place) const;

  // For the config header: the struct, its copies and the constants.
  [[nodiscard]] std::string headerText() const;

  // Under `kflags build`, the host's copy is in each target's stamp, so that no host unit holds a
  // value. Without the guard it cannot be, as variants may then be linked together.
  [[nodiscard]] bool isInStamps() const { return !empty() && manifest_.guard; }
  [[nodiscard]] std::string stampText() const;

 private:
  [[nodiscard]] std::string typeOf(const Switch& spec) const;
  [[nodiscard]] std::string filled(std::string_view text) const;

  const Manifest& manifest_;
  std::string rules_;
  std::vector<const Setting*> members_;
  std::string layout_;
  std::string publicLayout_;
};

}  // namespace kflags
