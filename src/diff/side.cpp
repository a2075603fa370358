// From the words of the command line to a side.
#include "kflags/diff/diff.h"

namespace kflags {

Side loadSide(const std::string& text, const Selection& common,
              const std::function<const Project&()>& project) {
  Selection selection = common;
  for (std::string& item : splitList(text)) {
    if (!item.empty())
      (has(item, "=") ? selection.defines : selection.configs).push_back(std::move(item));
  }
  const Variant variant = project().resolve(selection);
  Side side{
      text,
      std::make_unique<Document>(text, resolvedJson(Definitions(variant), optionsFor(variant))),
      {}};
  side.resolved = parseJson(*side.document);
  return side;
}

}  // namespace kflags
