#include "kept/Carrier.h"

#include "Process.h"
#include "kept/LastValues.h"

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

/// A scan takes some tens of microseconds, unless its thread is descheduled.
/// The pauses are counted, so a stopped thread cannot hold up others for good.
constexpr unsigned PausesForStalledThread = 100;

bool isLarge(const ChunkHeader &Chunk) {
  return Chunk.Block.Size == MaxGroupSize;
}

/// Values are not known to hold across lost events.
bool leadsOn(const ChunkHeader &Full) { return Full.LostAfter == Loss::None; }

/// Of the calls that were open when `Full` ended, only those with this token or
/// a later one ran in it. The innermost call that was open all through the
/// chunk kept its callers from running.
Token firstCallThatRanIn(const ChunkHeader &Full, const ChunkHeader &Next) {
  for (const RestatedCall &Each : RestatedCalls(Next))
    if (Each.Call < Full.Base)
      return Each.Call;
  return Full.Base;
}

bool hasOpenCall(const ChunkHeader &Newest, Token First, Token Last) {
  for (const RestatedCall &Each : RestatedCalls(Newest))
    if (Each.Call >= First && Each.Call <= Last)
      return true;
  return false;
}

} // namespace

bool Carrier::start(uint64_t RingSize) {
  if (Links)
    unmapMemory(Links, LinkCount * sizeof(Link));
  LinkCount = max<uint64_t>(RingSize / MaxGroupSize, 1);
  Links = static_cast<Link *>(mapMemory(LinkCount * sizeof(Link)));
  return Links;
}

Carrier::Link &Carrier::linkOf(const ChunkHeader &Large, uint32_t Ahead) const {
  return Links[(uint32_t(Large.Base) / MaxGroupSize + Ahead) % LinkCount];
}

void Carrier::prepare(const ChunkHeader &Full, ChunkHeader &Next,
                      bool CallsNest) {
  if (!leadsOn(Full))
    return;
  if (isLarge(Full) && isLarge(Next))
    leaveRoomForLastValues(Next);
  else if (settle(Full))
    appendLastValues(Next, {Full, NoCallHasEnded, CallsNest});
}

void Carrier::link(ChunkHeader &Full, ChunkHeader &Next, bool CallsNest) {
  if (!leadsOn(Full) || !isLarge(Full) || !isLarge(Next))
    return;
  Link &From = linkOf(Full), &To = linkOf(Next);
  if (!From.Chunk)
    From.Chunk = &Full;
  From.CallsNest = CallsNest;
  if (!To.Chunk)
    To.Chunk = &Next;
  To.Later = nullptr;
  storeRelease(To.Previous, &From);
  storeRelease(From.Next, &To);
  // Chunks are reused in the ring's order. With a head start, a thread seldom
  // finds another at work on the chunk that it needs, and a reader of the
  // running process finds the values in the oldest chunk that it has copied.
  settle(linkOf(Next, /*Ahead=*/LinkCount / 8), /*MostPauses=*/0);
}

/// No later chunk can be reused meanwhile, as each waits for these values.
const ChunkHeader &Carrier::newestAfter(Link &Oldest) {
  assert(loadAcquire(Oldest.IsTaken) && Oldest.Next);
  Link *Newest = Oldest.Later ? Oldest.Later : Oldest.Next;
  while (Link *Next = loadAcquire(Newest->Next))
    Newest = Next;
  Oldest.Next->Later = Newest == Oldest.Next ? nullptr : Newest;
  return *Newest->Chunk;
}

bool Carrier::tryToCarry(Link &Oldest) {
  if (bool IsTaken = false; !compareExchange(Oldest.IsTaken, IsTaken, true))
    return false;
  // Another thread may have finished with this chunk, and even reused it.
  if (Link *To = loadAcquire(Oldest.Next);
      To && !loadAcquire(Oldest.Previous)) {
    const ChunkHeader &Full = *Oldest.Chunk, &Newest = newestAfter(Oldest);
    ChunkHeader &Next = *To->Chunk;
    // The arguments of a call that begins in the next chunk may have been
    // captured at the end of this one, so such a call counts too.
    Token First = firstCallThatRanIn(Full, Next);
    bool HaveEnded = Oldest.CallsNest && &Newest != &Next &&
                     !hasOpenCall(Newest, First, Next.Base + MaxGroupSize);
    fillInLastValues(
        Next, {Full, HaveEnded ? First : NoCallHasEnded, Oldest.CallsNest});
    Oldest.Later = nullptr;
    storeRelease(To->Previous, nullptr);
    storeRelease(Oldest.Next, nullptr);
  }
  storeRelease(Oldest.IsTaken, false);
  return true;
}

bool Carrier::settle(Link &Own, unsigned MostPauses) {
  for (unsigned Pauses = 0;
       loadAcquire(Own.Previous) || loadAcquire(Own.Next);) {
    Link *Oldest = &Own;
    while (Link *Earlier = loadAcquire(Oldest->Previous))
      Oldest = Earlier;
    if (!tryToCarry(*Oldest) && (++Pauses > MostPauses || !PoolHost::pause()))
      return false;
  }
  return true;
}

bool Carrier::settle(const ChunkHeader &Chunk) {
  return !isLarge(Chunk) || settle(linkOf(Chunk), PausesForStalledThread);
}

void Carrier::settleAll() {
  for (uint32_t Index = 0; Index < LinkCount; ++Index)
    settle(Links[Index], PausesForStalledThread);
}

} // namespace lstrace::runtime
