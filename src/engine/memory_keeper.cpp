#include "kflags/engine/memory_keeper.h"

#include "kflags/support/record.h"
#include "kflags/support/sizes.h"

namespace kflags {
namespace {

MemoryGate::Gauge memoryGauge() {
  const std::string named = environmentVariable("KFLAGS_MEMORY").value_or("");
  const uint64_t limit = named.empty() ? UINT64_MAX : parseSize(named, "KFLAGS_MEMORY");
  return [limit] { return std::min(limit, availableMemory().value_or(limit)); };
}

// Each compiler driver has its own message for a child that was killed. nvcc shows its shell's.
bool ranOutOfMemory(const ProcessResult& result) {
  constexpr int kKilled = 128 + 9;
  const std::string& text = result.output;
  return !result.ok() && !result.stopped &&
         (result.exitCode == kKilled || has(text, "Killed signal terminated") ||
          has(text, "command: Killed") || has(text, "died due to signal 9") ||
          text.starts_with("Killed") || has(text, "\nKilled"));
}

// The key leaves the options out, so that one unit's peak serves every variant.
LocalKey<uint64_t> peakKeyOf(const CompileRequest& request) {
  return LocalKey<uint64_t>::of("peak", request.setup.command.folder, request.source,
                                request.setup.command.backend);
}

}  // namespace

MemoryKeeper::MemoryKeeper(Store& store, Progress& progress, const BuildRequest& request)
    : store_(store),
      progress_(progress),
      jobs_(jobsFor(request)),
      gate_(memoryGauge()),
      remoteSlots_(request.remoteJobs) {}

std::shared_ptr<void> MemoryKeeper::enter(uint64_t bytes) {
  return gate_.enter(bytes, [&](uint64_t budget) {
    progress_.note(
        strf("some compiles wait for memory, of which {} is available", shownSize(budget)));
  });
}

std::shared_ptr<void> MemoryKeeper::reserve(const CompileRequest& request) {
  return enter(store_.load(peakKeyOf(request)).value_or(gate_.usualPeak()));
}

// The compiler holds the header twice as it writes it, and the file may lie in memory too.
std::shared_ptr<void> MemoryKeeper::reserveToPrecompile(const CompileRequest& request) {
  constexpr uint64_t kCopies = 3;
  return gate_.enterIfAmple(kCopies * store_.load(peakKeyOf(request)).value_or(gate_.usualPeak()));
}

CompileResult MemoryKeeper::compile(UnitCache& cache, const CompileRequest& request) {
  const LocalKey<uint64_t> key = peakKeyOf(request);
  const std::optional<uint64_t> known = store_.load(key);
  uint64_t peak = 0;
  bool wasKilled = false;
  const auto attempt = [&](uint64_t bytes) {
    // Taken only after a miss: until then, the job may wait for another that needs the memory.
    std::shared_ptr<void> memory;
    const auto holdMemory = [&] {
      if (!memory) memory = enter(bytes);
    };
    const Runner real = progress_.runner();
    const Runner measured = [&](const Command& command, const Watcher& watcher) {
      if (command.isRemote) {
        memory.reset();
        peak = 0;  // That of the preprocessor says nothing of a compile.
        const IdleWait idle;
        const HeldSlot slot(remoteSlots_);
        return real(command, watcher);
      }
      holdMemory();
      ProcessResult result = real(command, watcher);
      peak = std::max(peak, result.peakMemory);
      wasKilled = ranOutOfMemory(result);
      return result;
    };
    return cache.compile(request, measured, holdMemory);
  };
  CompileResult result = attempt(request.isDryRun ? 0 : known.value_or(gate_.usualPeak()));
  if (result.state == CompileResult::State::kFailed && wasKilled && jobs_ > 1) {
    progress_.note(
        strf("the compiler of {} was killed, perhaps for want of memory; it runs again, alone",
             request.source));
    result = attempt(MemoryGate::kAll);
  }
  if (result.state != CompileResult::State::kCompiled || peak == 0 || request.isDryRun)
    return result;
  gate_.learn(peak);
  store_.save(key, peak);
  return result;
}

}  // namespace kflags
