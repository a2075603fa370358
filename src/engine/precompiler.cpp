#include "precompiler.h"

#include "stages.h"

namespace kflags {

Precompiler::Precompiler(const BuildRequest& request, UnitCache& cache, MemoryKeeper& memory,
                         Progress& progress, ActionQueue& queue, uint64_t mostBytes)
    : request_(request),
      cache_(cache),
      memory_(memory),
      progress_(progress),
      queue_(queue),
      policy_(jobsFor(request),
              isForced() ? PrecompilePolicy::Threshold::kNone : PrecompilePolicy::Threshold::kPays),
      freeBytes_(mostBytes) {}

Lookup Precompiler::lookUp(CompileRequest request) {
  request.wantsOpenings = request_.precompiles != Precompiles::kNever;
  Lookup lookup = cache_.lookUp(request);
  const std::lock_guard lock(mutex_);
  // The longest start first. So the header is made while other jobs compile units that need none.
  constexpr uint64_t kHeadStartMilliseconds = 3'600'000;
  if (!lookup.result && policy_.expect(lookup.openings))
    lookup.expectedMilliseconds += kHeadStartMilliseconds;
  return lookup;
}

std::optional<Digest> Precompiler::claim(const Lookup& lookup) {
  const std::lock_guard lock(mutex_);
  return policy_.claim(lookup.openings);
}

void Precompiler::make(const CompileRequest& unit, const Digest& opening) {
  using enum PrecompilePolicy::Attempt;
  constexpr size_t kLeastCodeBytes = 64'000;  // Less is parsed about as fast as a header is loaded.
  Precompilation made{.obstacle = "there is too little memory"};
  if (const std::shared_ptr<void> memory = memory_.reserveToPrecompile(unit))
    made = cache_.precompile(unit, opening, isForced() ? 0 : kLeastCodeBytes, progress_.runner());

  const std::lock_guard lock(mutex_);
  const size_t waiting = policy_.waitingFor(opening);
  if (made.header && made.bytes > freeBytes_)
    made = {.obstacle = "the result is larger than KFLAGS_CACHE_SIZE allows"};
  if (made.header && waiting == 0) made = {.obstacle = "all their units have started"};
  policy_.settle(opening, made.header ? kMade : made.isTooSmall ? kTooSmall : kRefused);
  if (made.header) {
    progress_.expect(1);
    progress_.finished("precompile the first lines of " + unit.source,
                       strf("{} more start alike", waiting), "");
    freeBytes_ -= made.bytes;
    headers_.emplace(opening.low, ReadyHeader{std::move(made)});
  } else if (request_.explain) {
    progress_.note(
        strf("the first lines of {} are not precompiled: {}", unit.source, made.obstacle));
  }
}

// The file is removed once the running compiles have let go of it too.
void Precompiler::release(const Digest& opening) {
  if (const auto header = headers_.extract(opening.low)) freeBytes_ += header.mapped().made.bytes;
}

// Gives the request the header of its longest opening that has one, and returns that opening.
std::optional<Digest> Precompiler::start(const Lookup& lookup, CompileRequest& request) {
  const std::lock_guard lock(mutex_);
  policy_.start(lookup.openings);
  std::optional<Digest> taken;
  for (const Digest& opening : lookup.openings) {
    const auto header = headers_.find(opening.low);
    if (header == headers_.end()) continue;
    taken = opening;
    request.precompiled = header->second.made.header;
    if (policy_.waitingFor(opening) == 0) release(opening);
  }
  return taken;
}

// Also gives the header up, if the units that are compiled twice cost more than the others gain.
void Precompiler::finish(const Lookup& lookup, const std::optional<Digest>& taken,
                         const CompileResult& result) {
  using Ending = PrecompilePolicy::Ending;
  constexpr int64_t kMostSavingsLost = 3;
  const bool isQuiet = result.state == CompileResult::State::kCompiled && result.messages.empty();
  const std::lock_guard lock(mutex_);
  policy_.finish(lookup.openings, result.state == CompileResult::State::kReused ? Ending::kReused
                                  : isQuiet                                     ? Ending::kQuiet
                                            : Ending::kWarnedOrFailed);
  const auto found = taken && !isForced() ? headers_.find(taken->low) : headers_.end();
  if (found == headers_.end()) return;
  ReadyHeader& header = found->second;
  // The saving was timed once, beside other jobs, so a small one may have come out negative.
  const int64_t saving = std::max<int64_t>(header.made.savedMilliseconds, 1);
  header.gainMilliseconds += result.usedPrecompiled ? saving : -result.wastedMilliseconds;
  if (header.gainMilliseconds < -kMostSavingsLost * saving) release(*taken);
}

CompileResult Precompiler::compile(CompileRequest request, const Lookup& lookup) {
  while (const std::optional<Digest> opening = isForced() ? claim(lookup) : std::nullopt)
    make(request, *opening);

  const std::optional<Digest> taken = start(lookup, request);
  CompileResult result = memory_.compile(cache_, request);
  request.precompiled.reset();
  finish(lookup, taken, result);
  if (result.state == CompileResult::State::kFailed) return result;
  if (const std::optional<Digest> opening = claim(lookup)) {
    const auto precompile = [this, request, opening] {
      make(request, *opening);
      return true;
    };
    queue_.add({precompile, {}, atStage(kPrecompiling)});
  }
  return result;
}

}  // namespace kflags
