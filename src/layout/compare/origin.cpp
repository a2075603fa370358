// Tells which mismatches one change would mend.
#include "compare/crossings.h"
#include "describe/type_names.h"

namespace kflags {

std::string originOf(const CrossingMismatch& found) {
  const auto& [crossing, mismatch] = found;
  const SidePair sides = crossing.sides;
  if (mismatch.clash.steps.empty())
    return join(Strings{sides[0]->view.spelling(mismatch.types[0]),
                        sides[1]->view.spelling(mismatch.types[1])},
                " ");
  // The instances of a template are one definition, and a member of a base is that base's.
  const auto& [records, fields] = mismatch.clash.steps.back();
  BothSides<std::string> places;
  for (const size_t side : {0, 1}) {
    const size_t from = fields[side] || !fields[1 - side] ? side : 1 - side;
    const PassView& view = sides[from]->view;
    const TypeLayout& record = view[fields[from] ? fields[from]->owner : records[from]];
    places[side] = record.place.file == 0 ? "~" + record.name
                                          : strf("{}:{}:{}", view.pathOf(record.place),
                                                 record.place.line, lastWordOf(record.name));
  }
  return std::min(places[0], places[1]);
}

}  // namespace kflags
