// Takes out of a path the folder that differs between checkouts or variants, and puts it back.
#pragma once

#include "kflags/support/record.h"

namespace kflags {

// The placeholder of the folder of the generated files, which differs between variants.
inline constexpr std::string_view kGenerated{"\0generated", 10};

// A path is *portable* once a placeholder stands for its folder, and *located* once the present
// folder stands there again. A placeholder starts with a NUL, which no path or message has.
class Placeholders {
 public:
  // `name` must not be the start of another placeholder's.
  void add(std::string_view name, std::string folder);

  [[nodiscard]] std::string portable(const std::string& path) const;
  [[nodiscard]] std::string located(std::string_view text) const;  // Any text, or a single path.

  // For the paths within a compiler's messages.
  [[nodiscard]] std::string portableMessages(std::string text) const;

  // For a dependency file, in which a space has a backslash before it.
  [[nodiscard]] std::string portableListing(std::string text) const;
  [[nodiscard]] std::string locatedListing(std::string_view text) const;

  // Replaces the folders wherever they occur, even in the middle of another path.
  [[nodiscard]] std::string portableWords(std::string text) const;

  [[nodiscard]] Strings folders() const;

  // Whether every compiler spells this folder as the functions above expect.
  static bool canReplace(std::string_view folder);

  static auto fields(auto& self) { return std::tie(self.entries_); }

 private:
  struct Entry {
    std::string placeholder;
    std::string folder;

    static auto fields(auto& self) { return std::tie(self.placeholder, self.folder); }
  };

  std::vector<Entry> entries_;  // The longest folder first.
};

}  // namespace kflags
