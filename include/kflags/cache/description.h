// What decides a step's output, apart from the files that the step reads as it runs. A description
// gives both the step's key and the reason why the key has changed, so the two cannot disagree.
#pragma once

#include <optional>

#include "kflags/support/record.h"

namespace kflags {

class Description {
 public:
  // A change is told as "options -O2 -> -O1".
  void addWords(std::string subject, Strings words);
  // A change is told as "the compiler changed".
  void addDigest(std::string subject, const Digest& digest);

  [[nodiscard]] Digest key() const { return digestOf(parts_); }
  [[nodiscard]] Digest keyWithout(std::initializer_list<std::string_view> subjects) const;

  // The first difference, in words; nothing if there is none but in the subject `ignored`.
  [[nodiscard]] std::optional<std::string> changeFrom(const Description& before,
                                                      std::string_view ignored = {}) const;

  static auto fields(auto& self) { return std::tie(self.parts_); }

 private:
  struct Part {
    std::string subject;
    Strings words;
    Digest digest;

    static auto fields(auto& self) { return std::tie(self.subject, self.words, self.digest); }
  };

  [[nodiscard]] const Part* find(const std::string& subject) const;

  std::vector<Part> parts_;
};

}  // namespace kflags
