#include "kept/EndedCalls.h"

#include "kept/RecordScan.h"

using namespace lstrace::format;

namespace lstrace::runtime {

constinit Token LstraceSignposts[1 << LSTRACE_SIGNPOST_BITS] = {};

/// The innermost call around that entry which had begun before `First`.
static Token callerBefore(const ChunkHeader &Chunk, uint64_t Entry,
                          uint32_t First) {
  for (;;) {
    Token Caller = partOf<EnterRecord>(Chunk, Entry).Caller;
    if (Caller - Chunk.Base < First || Caller - Chunk.Base >= Entry)
      return Caller;
    Entry = Caller - Chunk.Base;
  }
}

/// Where the next of the open calls is entered, if that is before `End`.
static uint32_t nextOpenEntry(const ChunkHeader &Chunk, uint32_t First,
                              uint32_t End, RestatedCalls Open) {
  for (const RestatedCall &Each : Open)
    if (uint64_t Entry = Each.Call - Chunk.Base; Entry >= First && Entry < End)
      End = Entry;
  return End;
}

uint32_t leapInEndedCall(const ChunkHeader &Chunk, uint32_t First, uint32_t End,
                         RestatedCalls Open) {
  constexpr uint32_t Spacing = 1 << LSTRACE_SIGNPOST_SHIFT;
  constexpr uint32_t LongestGap = 8 * Spacing;
  // In a very deep stack, some open calls are not listed.
  End = nextOpenEntry(Chunk, First, End, Open);
  uint32_t Reached = First;
  Token Ended = 0;
  for (uint32_t Near = First + Spacing; Near < min(End, Reached + LongestGap);
       Near += Spacing) {
    uint32_t Slot = uint32_t(Chunk.Base + Near) / Spacing;
    uint64_t Entry =
        loadAcquire(LstraceSignposts[Slot % (1 << LSTRACE_SIGNPOST_BITS)]) -
        Chunk.Base;
    if (Entry <= Reached || Entry >= End)
      continue;
    Token Around = callerBefore(Chunk, Entry, First);
    if (!Around || (Around != Ended && RestatedCalls(Open).dropThrough(Around)))
      break;
    Ended = Around;
    Reached = Entry;
  }
  return Reached;
}

} // namespace lstrace::runtime
