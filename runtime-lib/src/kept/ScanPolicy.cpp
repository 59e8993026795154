#include "kept/ScanPolicy.h"

#include "Process.h"
#include "kept/OpenCalls.h"

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

/// How many scans a function may cause before it is given up on.
constexpr uint32_t FreeScans = 32;

/// Threads share these, and may lose each other's counts.
struct Account {
  uint32_t Key;
  uint32_t Scans;
  /// The serial of the chunk after which its calls are not followed, or 0.
  uint32_t GivenUpAt;
} Accounts[4096];

/// A function has one for the chunks that it spans, and one for the others.
Account &accountOf(const RestatedCall &Call, bool Spans) {
  uint32_t Key = recordId(Call.Header) * 2 + Spans;
  Account &Found = Accounts[Key % (sizeof Accounts / sizeof *Accounts)];
  if (loadAcquire(Found.Key) != Key) {
    storeRelease(Found.GivenUpAt, 0);
    storeRelease(Found.Scans, 0);
    storeRelease(Found.Key, Key);
  }
  return Found;
}

uint32_t serialOf(Token Position) { return Position >> 32; }

void noteEnd(const RestatedCall &Ended, const ChunkHeader &Last) {
  Account &Spent = accountOf(Ended, /*Spans=*/true);
  uint64_t Age = serialOf(Last.Base) - serialOf(Ended.Call);
  if (Age * Last.Block.Size > TheProcess.Settings.Size)
    storeRelease(Spent.Scans, 0);
  if (loadAcquire(Spent.Scans) < FreeScans)
    storeRelease(Spent.GivenUpAt, 0);
  else if (!loadAcquire(Spent.GivenUpAt))
    storeRelease(Spent.GivenUpAt, serialOf(Last.Base));
}

} // namespace

ScanPlan planScan(const ChunkHeader &To, const ChunkHeader &From) {
  // The calls outside the innermost one that spans the chunk did not run in it.
  const RestatedCall *Spanning = nullptr, *Outermost = nullptr;
  uint32_t Inside = 0;
  for (const RestatedCall &Each : RestatedCalls(To)) {
    Outermost = &Each;
    if (serialOf(Each.Call) != serialOf(From.Base)) {
      Spanning = &Each;
      break;
    }
    ++Inside;
  }
  for (const RestatedCall &Each : RestatedCalls(From)) {
    if (Spanning && Each.Call == Spanning->Call)
      break;
    noteEnd(Each, From);
  }
  if (!Outermost)
    return {From.Used};

  Account &Spent = accountOf(*Outermost, Spanning);
  if (uint32_t Since = loadAcquire(Spent.GivenUpAt);
      Spanning && Since && serialOf(Spanning->Call) > Since)
    return {From.Used, Inside + 1};
  if (uint32_t Scans = loadAcquire(Spent.Scans); Scans < FreeScans)
    storeRelease(Spent.Scans, Scans + 1);
  else if (!Spanning)
    // This passes over the captures of its arguments too.
    return {uint32_t(Outermost->Call - From.Base)};
  return {From.Start};
}

} // namespace lstrace::runtime
