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
uint32_t keyOf(const RestatedCall &Call, bool Spans) {
  return recordId(Call.Header) * 2 + Spans;
}

Account &slotOf(uint32_t Key) {
  return Accounts[Key % (sizeof Accounts / sizeof *Accounts)];
}

Account &accountOf(const RestatedCall &Call, bool Spans) {
  uint32_t Key = keyOf(Call, Spans);
  Account &Found = slotOf(Key);
  if (loadAcquire(Found.Key) != Key) {
    storeRelease(Found.GivenUpAt, 0);
    storeRelease(Found.Scans, 0);
    storeRelease(Found.Key, Key);
  }
  return Found;
}

uint32_t serialOf(Token Position) { return Position >> 32; }

bool isGivenUp(const RestatedCall &Call) {
  uint32_t Key = keyOf(Call, /*Spans=*/true);
  uint32_t Since = loadAcquire(slotOf(Key).GivenUpAt);
  return Since && serialOf(Call.Call) > Since &&
         loadAcquire(slotOf(Key).Key) == Key;
}

void noteEnd(const RestatedCall &Ended, const ChunkHeader &Last) {
  // Most functions have no account, and must not displace one.
  uint32_t Key = keyOf(Ended, /*Spans=*/true);
  Account &Spent = slotOf(Key);
  if (loadAcquire(Spent.Key) != Key)
    return;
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
  ScanPlan Plan = {From.Start, From.Used, 0, /*CallsNest=*/true};
  uint32_t Inside = 0;
  for (const RestatedCall &Each : RestatedCalls(To)) {
    Outermost = &Each;
    if (serialOf(Each.Call) != serialOf(From.Base)) {
      Spanning = &Each;
      break;
    }
    ++Inside;
    // Its entry may share a record with its caller's stores.
    if (isGivenUp(Each)) {
      Plan.End = uint32_t(Each.Call - From.Base) + recordSize(Each.Header);
      Plan.Unseen = Inside;
    }
  }
  for (const RestatedCall &Each : RestatedCalls(From)) {
    if (Spanning && Each.Call == Spanning->Call)
      break;
    noteEnd(Each, From);
  }
  if (!Outermost || (Spanning && isGivenUp(*Spanning)))
    return {From.Used, From.Used, Inside + 1, /*CallsNest=*/true};

  Account &Spent = accountOf(*Outermost, Spanning);
  if (uint32_t Scans = loadAcquire(Spent.Scans); Scans < FreeScans)
    storeRelease(Spent.Scans, Scans + 1);
  else if (!Spanning)
    // This passes over the captures of its arguments too.
    Plan.First = uint32_t(Outermost->Call - From.Base);
  return Plan;
}

} // namespace lstrace::runtime
