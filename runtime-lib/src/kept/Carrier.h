// Keeps the variables of a call that outlasts the ring. There is one rule:
//
//     Before a chunk is overwritten, the last values of the calls that are
//     still open are carried from it into its thread's next chunk.
//
// Finding those values takes a scan of the chunk, which costs about half of
// what writing the chunk did. So it is put off until the chunk is about to be
// reused. By then the calls that ran in the chunk have usually ended, and only
// the values of their callers are copied on. Until then, the next chunk has
// blank room for the values, and the two chunks are linked. Whichever thread
// reuses a chunk does the carrying, so an idle thread keeps its values too.
//
// A small chunk cannot spare that room. Values are carried into it, and out of
// it, as soon as the earlier chunk is full.
#ifndef LSTRACE_RUNTIME_KEPT_CARRIER_H
#define LSTRACE_RUNTIME_KEPT_CARRIER_H

#include "format/Layout.h"

namespace lstrace::runtime {

class Carrier {
public:
  /// Forgets the links of a parent process, if there were any.
  bool start(uint64_t RingSize);

  /// For `Next`, which has its restated calls and is not yet published: writes
  /// its kept records, or leaves room for them. Without `CallsNest`, any open
  /// call may have run in `Full`.
  void prepare(const format::ChunkHeader &Full, format::ChunkHeader &Next,
               bool CallsNest);
  /// Follows prepare(), once `Next` is published and before `Full` is released.
  void link(format::ChunkHeader &Full, format::ChunkHeader &Next,
            bool CallsNest);

  /// Carries the values into and out of a chunk that the caller owns. Returns
  /// false if another thread has stalled in that work, in which case the chunk
  /// must not be reused.
  bool settle(const format::ChunkHeader &Chunk);
  /// Gives every chunk its values now, for a copy of the ring.
  void settleAll();

private:
  /// One for each of the ring's large chunks.
  struct Link {
    format::ChunkHeader *Chunk;
    /// Each is null once the values have been carried between the two chunks.
    Link *Previous, *Next;
    /// A later chunk of the thread, from which to look for its newest.
    Link *Later;
    bool CallsNest;
    /// A thread is carrying the values out of this chunk.
    bool IsTaken;
  };

  Link &linkOf(const format::ChunkHeader &Large, uint32_t Ahead = 0) const;
  static bool settle(Link &Own, unsigned MostPauses);
  static bool tryToCarry(Link &Oldest);
  static const format::ChunkHeader &newestAfter(Link &Oldest);

  Link *Links = nullptr;
  uint32_t LinkCount = 0;
};

} // namespace lstrace::runtime

#endif
