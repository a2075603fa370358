// Checks the arguments in a raw option list against the manifest's switches and option keys.
#include "kflags/manifest/raw_options.h"

#include "kflags/toolchain/argument_meaning.h"

namespace kflags {
namespace {

void checkMacro(const Manifest& manifest, const std::string& name, Location where,
                Problems& problems) {
  if (const auto owner = manifest.macroIndex.find(name); owner != manifest.macroIndex.end()) {
    problems.error(where, strf("a raw option sets {}, which is a switch", name),
                   strf("set {} in a configuration, or with kflags -D, so that every compiler "
                        "sees the same value",
                        manifest.switches[owner->second].name));
  } else if (isIdentifier(name)) {
    problems.warn(where, strf("a raw option sets {} for some compilers only", name),
                  "make it a switch, so that host and device code agree on it");
  }
}

// Whether the argument only repeats the manifest's value of `key`, as -std=gnu++17 does when `std`
// is 17.
bool repeatsKey(const Manifest& manifest, const Argument& argument, Option key) {
  std::string_view stated = specOf(key).initial;
  for (const OptionEdit& edit : manifest.options) {
    if (edit.option == key)
      stated = edit.items.size() == 1 ? edit.items[0].text : std::string_view();
  }
  OptionValues values;
  return addOwnedValue(argument, values) && values[key] == Strings{std::string(stated)};
}

}  // namespace

void checkRawOptions(const Manifest& manifest, const OptionEdit& edit, Problems& problems) {
  if (edit.action != OptionEdit::Action::kSet) return;
  Strings words;
  for (const OptionItem& item : edit.items) words.push_back(item.text);
  for (const Argument& argument : parseRawOption(edit.option, words)) {
    for (const std::string& name : macroNamesOf(argument))
      checkMacro(manifest, name, edit.items[argument.last].where, problems);
    const std::optional<Option> key = ownerOf(argument);
    if (!key || !setsCompilersApart(edit.option, argument) || repeatsKey(manifest, argument, *key))
      continue;
    problems.warn(edit.items[argument.first].where,
                  strf("this raw {} reaches some compilers only, unlike the option {}",
                       argument.name, specOf(*key).key),
                  strf("use \"{}\" in its place, so that all compilers agree", specOf(*key).key));
  }
}

}  // namespace kflags
