#include "kflags/sweep/choose.h"

#include <set>

#include "kflags/support/console.h"
#include "kflags/support/process.h"
#include "solver.h"

namespace kflags {
namespace {

constexpr double kLargestWalk = 1e8;
// A sample or pairs need no walk, so they walk only spaces up to this size.
constexpr double kLargestQuickWalk = 1e7;
constexpr unsigned kLargestSample = 100'000;

void walk(Space& space, Census& census, const RowVisitor& visit) {
  uint64_t valid = 0;
  census.drops = space.walk([&](const Row& row) {
    if (++valid % 4096 == 0) throwIfInterrupted();
    visit(row);
  });
  census.valid = valid;
}

// Reservoir sampling: each valid row has the same chance.
std::set<Row> sampleByWalking(Space& space, size_t count, Dice& dice, Census& census) {
  std::vector<Row> rows;
  uint64_t seen = 0;
  walk(space, census, [&](const Row& row) {
    if (seen++ < count) {
      rows.push_back(row);
    } else if (const uint64_t place = dice.below(seen); place < count) {
      rows[place] = row;
    }
  });
  return {rows.begin(), rows.end()};
}

// Each valid row has the same chance, unless valid rows are so rare that the solver must find them.
std::set<Row> sampleByDrawing(Space& space, size_t count, Dice& dice) {
  constexpr int kDraws = 200;
  constexpr int kMostRepeats = 2000;
  Solver solver(space, dice);
  std::set<Row> rows;
  for (int repeats = 0; rows.size() < count && repeats < kMostRepeats;) {
    Row row(space.axes().size());
    bool valid = false;
    for (int draw = 0; draw < kDraws && !valid; ++draw) {
      for (size_t axis = 0; axis < row.size(); ++axis)
        row[axis] = dice.below(space.axes()[axis].values.size());
      valid = std::all_of(space.tests().begin(), space.tests().end(),
                          [&](Space::Test& test) { return space.passes(test, row); });
    }
    if (!valid) row.assign(row.size(), kUnset);
    if (!valid && !solver.complete(row, {})) break;
    repeats = rows.insert(row).second ? 0 : repeats + 1;
  }
  return rows;
}

}  // namespace

Census chooseRows(Space& space, const Choice& choice, const RowVisitor& visit) {
  if (choice.pairwise && choice.sample > 0) throw Error("choose one of --pairwise and --sample");
  if (choice.sample > kLargestSample) throw Error(strf("--sample is at most {}", kLargestSample));
  Census census;
  census.size = space.exactSize();
  bool lacksDefault = choice.defaultRow.has_value();
  const RowVisitor take = [&](const Row& row) {
    lacksDefault = lacksDefault && row != *choice.defaultRow;
    if (!choice.shard.holds(census.chosen++)) return;
    ++census.taken;
    visit(row);
  };
  Dice dice(choice.seed);
  const bool isSmall = space.size() <= kLargestQuickWalk;
  if (choice.pairwise) {
    if (isSmall) walk(space, census, [](const Row& /*row*/) {});
    Covering covering = coverPairs(space, dice);
    std::sort(covering.rows.begin(), covering.rows.end());
    census.pairs = covering.pairs;
    std::for_each(covering.rows.begin(), covering.rows.end(), take);
  } else if (choice.sample > 0) {
    const std::set<Row> rows = isSmall ? sampleByWalking(space, choice.sample, dice, census)
                                       : sampleByDrawing(space, choice.sample, dice);
    std::for_each(rows.begin(), rows.end(), take);
  } else if (space.size() <= kLargestWalk) {
    walk(space, census, take);
  } else {
    throw Error(strf("this space has {} combinations, and a sweep walks at most {:.0f}",
                     census.size, kLargestWalk),
                "take a part of it with --pairwise or --sample N");
  }
  // It comes last, so that the other rows stay in the shards that --list gives them.
  census.addsDefault = lacksDefault;
  if (lacksDefault) take(*choice.defaultRow);
  return census;
}

std::string Census::text() const {
  std::string line = strf("{} combination{}", size, size == "1" ? "" : "s");
  if (valid) line += strf(", {} valid", *valid);
  const uint64_t picked = chosen - (addsDefault ? 1 : 0);
  if (pairs) {
    line += strf("; {} cover all {}", picked, counted(*pairs, "valid pair"));
  } else if (valid != picked) {
    line += strf("; {} picked at random", picked);
  }
  if (addsDefault) line += ", and the default is added";
  if (taken != chosen) line += strf("; {} in this shard", taken);
  Table table;
  for (const Drop& drop : drops) {
    table.add({strf("{} dropped by", drop.count), drop.cause,
               strf("{}:{}", drop.where.document->name(), drop.where.line())});
  }
  return line + "\n" + table.render(Color::kOff);
}

void Census::write(JsonWriter& json) const {
  json.key("combinations").raw(size).key("valid").raw(valid ? std::to_string(*valid) : "null");
  if (pairs) json.key("pairs").number(static_cast<int64_t>(*pairs));
  json.key("dropped").array();
  for (const Drop& drop : drops) {
    json.object(JsonWriter::Layout::kOneLine).key("cause").string(drop.cause);
    json.key("line").number(drop.where.line());
    json.key("count").number(static_cast<int64_t>(drop.count)).end();
  }
  json.end();
}

}  // namespace kflags
