// What a stamp hides, and the hashes that stand in its place. Built files are compared with those
// of other releases, so the hashes never change.
#pragma once

#include "kflags/resolve/variant.h"

namespace kflags {

// "<hash 0123456789abcdef>"
std::string hashedText(std::string_view text);

// The hashes of one switch. They cover its name, so that equal values of two switches do not show.
struct SwitchHashes {
  // `macros` has NAME=BODY for each macro, and `values` those of an enum.
  SwitchHashes(std::string_view name, std::string_view text, const Strings& macroLines,
               const Strings& choices);

  std::string value;
  std::string macros;
  std::string values;
};

// Decides what to hide of one variant. Under StampDetail::kFull, it hides nothing.
class Redactor {
 public:
  using Speller = std::function<Strings(const Options&)>;

  Redactor(const Variant& variant, StampDetail detail);

  [[nodiscard]] bool isOn() const { return isOn_; }

  // A value is hidden if it is secret, or if it holds an absolute path.
  [[nodiscard]] bool hidesValue(const Setting& setting) const;

  // Whether the expression behind the value, which may spell a hidden one, is left out.
  [[nodiscard]] bool hidesExpression(const Setting& setting) const;

  [[nodiscard]] bool hides(Option option, const OptionItem& item) const;

  // The path, which starts at the manifest; or its hash, if it leads out of the project.
  [[nodiscard]] std::string path(std::string_view path) const;

  // What `spell` makes of the options, with a hash for each word that a hidden item affects.
  [[nodiscard]] Strings words(const Options& options, const Speller& spell) const;

 private:
  const Variant& variant_;
  bool isOn_;
  std::vector<Location> hiddenExpressions_;  // Of options.
};

}  // namespace kflags
