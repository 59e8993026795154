// Hands out the ring's memory with no lock. The ring is a circle of groups. A
// busy thread takes a whole group as one chunk; other threads take one of a
// split group's 16 units, so that thousands of threads fit.
#ifndef LSTRACE_RUNTIME_CHUNKPOOL_H
#define LSTRACE_RUNTIME_CHUNKPOOL_H

#include "System.h"
#include "format/Layout.h"

namespace lstrace::runtime {

inline constexpr uint32_t MaxGroupSize = 256 << 10;

/// Puts a word that is not 0 at that offset, if the chunk has room, and returns
/// the offset after it. See format::ChunkIsSealed.
inline uint32_t sealAt(format::ChunkHeader &Chunk, uint32_t Offset) {
  if (Offset >= Chunk.Block.Size)
    return Offset;
  reinterpret_cast<uint32_t *>(&Chunk)[Offset / sizeof(uint32_t)] = UINT32_MAX;
  return Offset + sizeof(uint32_t);
}

/// The fence keeps later stores behind this one. So a reader that has copied
/// any of those finds `Base` changed.
inline void markEmpty(format::ChunkHeader &Chunk) {
  __atomic_store_n(&Chunk.Base, 0, __ATOMIC_RELEASE);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

/// `Host` has these static functions:
///   void *mapGroup(size_t Size)        zeroed memory, or null
///   bool reserve(void *, size_t)       may that much of it be written?
///   bool isAlive(uint32_t Thread)
///   bool retire(ChunkHeader &Chunk)    may a dead thread's chunk be reused?
///   bool settle(ChunkHeader &Chunk)    may a released chunk be emptied now?
///   bool pause()                       lets other threads run; is it worth it?
template <typename Host> class ChunkPool {
  using ChunkHeader = format::ChunkHeader;

public:
  /// A chunk, of which the pool has set `Block`, and cleared `Base`.
  struct Lease {
    ChunkHeader *Chunk = nullptr;
    uint32_t RingOffset = 0;
  };

  bool start(uint64_t RingSize) {
    GroupSize = 16 << 10;
    while (GroupSize < MaxGroupSize && GroupSize * 32 <= RingSize)
      GroupSize *= 2;
    GroupCount = RingSize / GroupSize;
    Hand = OpenGroup = WholeLeases = 0;
    Groups = static_cast<Group *>(mapMemory(GroupCount * sizeof(Group)));
    return Groups;
  }

  /// Lets go of the ring, in a forked child. If the fork was not seen, a thread
  /// still points at its chunk: it now finds zeros there, and so no room.
  void stop() {
    if (!Groups)
      return;
    for (uint32_t Index = 0; Index < GroupCount; ++Index)
      if (Groups[Index].Memory)
        systemCall(SYS_mmap, Groups[Index].Memory,
                   alignUp(GroupSize, pageSize()), PROT_READ,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    unmapMemory(Groups, GroupCount * sizeof(Group));
    Groups = nullptr;
  }

  /// Takes the oldest free memory. Gives no chunk if it finds none free.
  Lease claim(uint32_t Thread, bool IsBusy) {
    if (IsBusy && reserveWholeLease()) {
      if (uint32_t Index; seizeOldest(Index))
        return lease(Index, 0, GroupSize, Thread);
      fetchAdd(WholeLeases, -1);
    } else if (Lease Unit = claimUnit(loadAcquire(OpenGroup), Thread, false);
               Unit.Chunk) {
      return Unit;
    } else if (uint32_t Index; seizeOldest(Index)) {
      return split(Index, Thread);
    }
    for (uint32_t Index = 0; Index < GroupCount; ++Index)
      if (Lease Unit = claimUnit(Index, Thread, true); Unit.Chunk)
        return Unit;
    return {};
  }

  /// For a thread that has no chunk to fall back on. Other threads may have
  /// seized every group, and be about to share them out. The tries are counted,
  /// so one that has been stopped cannot hold this one up for good.
  Lease claimFirst(uint32_t Thread) {
    if (Lease Inherited = claimVacant(Thread); Inherited.Chunk)
      return Inherited;
    constexpr unsigned MostTries = 10000;
    for (unsigned Try = 1;; ++Try) {
      Lease Taken = claim(Thread, /*IsBusy=*/false);
      if (Taken.Chunk || Try == MostTries || isAllLeased() || !Host::pause())
        return Taken;
    }
  }

  /// Takes back a whole group that was just released, while it is in the cache.
  Lease claimAgain(const Lease &Released, uint32_t Thread) {
    uint32_t Index = Released.RingOffset / GroupSize;
    uint32_t State = loadAcquire(Groups[Index].State);
    if (State & (Owned | IsSplit) ||
        !compareExchange(Groups[Index].State, State, Owned))
      return {};
    fetchAdd(WholeLeases, 1);
    return lease(Index, 0, GroupSize, Thread);
  }

  /// The chunk's records stay readable until its memory is claimed again.
  void release(const Lease &Held) {
    Group &Holder = Groups[Held.RingOffset / GroupSize];
    uint32_t Unit = Held.RingOffset % GroupSize / unitSize();
    storeRelease(Holder.Owners[Unit], 0);
    disown(Holder, Unit);
  }

  /// As release(), for a thread that ends: a new one gets the unused rest of
  /// its unit, so that a short thread takes little of the ring.
  void bequeath(const Lease &Held) {
    ChunkHeader &Chunk = *Held.Chunk;
    uint32_t Size = alignUp(sealAt(Chunk, Chunk.Used), format::BlockAlignment);
    if (Chunk.Block.Size == GroupSize || Size == Chunk.Block.Size)
      return release(Held);
    reset(chunkAfter(&Chunk, Size), Chunk.Block.Size - Size);
    storeRelease(Chunk.Block.Size, Size);
    storeRelease(Groups[Held.RingOffset / GroupSize]
                     .Owners[Held.RingOffset % GroupSize / unitSize()],
                 IsVacant | (Held.RingOffset % unitSize() + Size));
  }

  /// The chunk that holds that offset now. It may be reused at any moment.
  const ChunkHeader *chunkAt(uint32_t RingOffset) const {
    uint32_t Index = RingOffset / GroupSize;
    if (Index >= GroupCount || !loadAcquire(Groups[Index].Memory))
      return nullptr;
    bool Split = loadAcquire(Groups[Index].State) & IsSplit;
    if (!Split)
      return unitOf(Groups[Index], 0);
    ChunkHeader *Chunk =
        unitOf(Groups[Index], RingOffset % GroupSize / unitSize());
    for (uint32_t Rest = RingOffset % unitSize();;) {
      uint32_t Size = loadAcquire(Chunk->Block.Size);
      if (Rest < Size || !Size || Size % format::BlockAlignment)
        return Chunk;
      Chunk = chunkAfter(Chunk, Size);
      Rest -= Size;
    }
  }

private:
  static constexpr uint32_t Units = 16;
  // A group's state: a bit for each unit that is owned, two flags, and the
  // number of units that have been handed out since it was split.
  static constexpr uint32_t Owned = (1 << Units) - 1;
  static constexpr uint32_t IsSplit = 1 << Units;
  static constexpr uint32_t IsRecent = 2 << Units;
  static constexpr uint32_t HandedOut = 4 << Units;
  /// In place of a unit's owner, with the offset of its unused rest.
  static constexpr uint32_t IsVacant = 1U << 31;

  struct Group {
    uint32_t State;
    uint32_t Owners[Units];
    uint64_t SeizedAt;
    char *Memory;
  };

  uint32_t unitSize() const { return GroupSize / Units; }
  ChunkHeader *unitOf(const Group &Holder, uint32_t Unit) const {
    return reinterpret_cast<ChunkHeader *>(loadAcquire(Holder.Memory) +
                                           size_t(Unit) * unitSize());
  }

  static ChunkHeader *chunkAfter(ChunkHeader *Chunk, uint32_t Size) {
    return reinterpret_cast<ChunkHeader *>(reinterpret_cast<char *>(Chunk) +
                                           Size);
  }

  /// Empties a chunk before it says anything else, for the reader's sake.
  static void reset(ChunkHeader *Chunk, uint32_t Size) {
    markEmpty(*Chunk);
    format::BlockHeader Block = {format::BlockKind::Chunk, Size};
    storeRelease(*reinterpret_cast<uint64_t *>(&Chunk->Block),
                 __builtin_bit_cast(uint64_t, Block));
  }

  Lease lease(uint32_t Index, uint32_t Unit, uint32_t Size, uint32_t Thread) {
    assert(Index < GroupCount && Unit * unitSize() + Size <= GroupSize);
    ChunkHeader *Chunk = unitOf(Groups[Index], Unit);
    if (!Host::reserve(Chunk, Size))
      return {};
    reset(Chunk, Size);
    storeRelease(Groups[Index].Owners[Unit], Thread);
    return {Chunk, Index * GroupSize + Unit * unitSize()};
  }

  void disown(Group &Holder, uint32_t Unit) {
    // The hand may be about to reach a chunk that was held for long, though its
    // records are among the newest. It is spared for one lap.
    bool Recent =
        loadAcquire(Hand) - loadAcquire(Holder.SeizedAt) > GroupCount / 2 + 1;
    uint32_t State = loadAcquire(Holder.State);
    uint32_t Freed = State & IsSplit ? 1 << Unit : Owned;
    if (Freed == Owned)
      fetchAdd(WholeLeases, -1);
    while (!compareExchange(Holder.State, State,
                            (State & ~Freed) | (Recent ? IsRecent : 0))) {
    }
  }

  void releaseDeadThreads(Group &Holder) {
    for (uint32_t Unit = 0; Unit < Units; ++Unit) {
      uint32_t Thread = loadAcquire(Holder.Owners[Unit]);
      if (!Thread || (!(Thread & IsVacant) && Host::isAlive(Thread)) ||
          !compareExchange(Holder.Owners[Unit], Thread, 0))
        continue;
      // Pairs with the dead thread's last commit.
      loadAcquire(unitOf(Holder, Unit)->Used);
      if (Host::retire(*unitOf(Holder, Unit)))
        disown(Holder, Unit);
    }
  }

  /// Takes all of a group, and empties it.
  bool seize(uint32_t Index) {
    Group &Holder = Groups[Index];
    uint32_t State = loadAcquire(Holder.State);
    if (State & Owned) {
      releaseDeadThreads(Holder);
      return false;
    }
    if (State & IsRecent) {
      compareExchange(Holder.State, State, State & ~IsRecent);
      return false;
    }
    if (!compareExchange(Holder.State, State, Owned))
      return false;
    if (Holder.Memory && !Host::settle(*unitOf(Holder, 0))) {
      storeRelease(Holder.State, State);
      return false;
    }
    storeRelease(Holder.SeizedAt, loadAcquire(Hand));
    if (!Holder.Memory)
      storeRelease(Holder.Memory,
                   static_cast<char *>(Host::mapGroup(GroupSize)));
    if (!Holder.Memory) {
      storeRelease(Holder.State, 0);
      return false;
    }
    // A unit that has not been handed out may be an untouched page.
    for (uint32_t Unit = 0; Unit < State / HandedOut; ++Unit)
      reset(unitOf(Holder, Unit), unitSize());
    return true;
  }

  bool seizeOldest(uint32_t &Index) {
    // A lap to find dead threads, one to age their chunks, one to take one.
    for (uint32_t Step = 0; Step < 3 * GroupCount; ++Step)
      if (Index = fetchAdd(Hand, 1) % GroupCount; seize(Index))
        return true;
    return false;
  }

  /// Half of the ring is kept for small chunks, as busy threads may go idle.
  bool reserveWholeLease() {
    for (uint32_t Held = loadAcquire(WholeLeases); Held < GroupCount / 2;)
      if (compareExchange(WholeLeases, Held, Held + 1))
        return true;
    return false;
  }

  bool isAllLeased() const {
    for (uint32_t Index = 0; Index < GroupCount; ++Index) {
      const Group &Holder = Groups[Index];
      uint32_t Chunks = loadAcquire(Holder.State) & IsSplit ? Units : 1;
      for (uint32_t Unit = 0; Unit < Chunks; ++Unit)
        if (!loadAcquire(Holder.Owners[Unit]))
          return false;
    }
    return true;
  }

  Lease split(uint32_t Index, uint32_t Thread) {
    Group &Holder = Groups[Index];
    if (unitOf(Holder, 0)->Block.Size == GroupSize) {
      // Old records must not be taken for blocks, or for damage.
      reset(unitOf(Holder, 0), GroupSize);
      for (uint32_t Unit = 1; Unit < Units; ++Unit)
        reset(unitOf(Holder, Unit), unitSize());
    }
    Lease First = lease(Index, 0, unitSize(), Thread);
    storeRelease(Holder.State, IsSplit | HandedOut | 1);
    storeRelease(OpenGroup, Index);
    return First;
  }

  /// Looks among the groups that were split last.
  Lease claimVacant(uint32_t Thread) {
    constexpr uint32_t MostGroups = 64;
    uint32_t Newest = loadAcquire(OpenGroup) + GroupCount;
    for (uint32_t Age = 0; Age < min(MostGroups, GroupCount); ++Age) {
      uint32_t Index = (Newest - Age) % GroupCount;
      for (uint32_t Unit = 0; Unit < Units; ++Unit) {
        uint32_t &Place = Groups[Index].Owners[Unit];
        if (uint32_t Owner = loadAcquire(Place);
            Owner & IsVacant && compareExchange(Place, Owner, Thread))
          return {chunkAfter(unitOf(Groups[Index], Unit), Owner - IsVacant),
                  Index * GroupSize + Unit * unitSize() + Owner - IsVacant};
      }
    }
    return {};
  }

  /// Takes a split group's next unit or, if `MayOverwrite`, any free one.
  Lease claimUnit(uint32_t Index, uint32_t Thread, bool MayOverwrite) {
    uint32_t &Place = Groups[Index].State;
    for (uint32_t State = loadAcquire(Place); State & IsSplit;) {
      uint32_t Unit = State / HandedOut;
      uint32_t Next = State + HandedOut;
      if (Unit == Units) {
        if (!MayOverwrite || (State & Owned) == Owned)
          break;
        Unit = __builtin_ctz(~State);
        Next = State;
      }
      if (compareExchange(Place, State, Next | 1 << Unit))
        return lease(Index, Unit, unitSize(), Thread);
    }
    return {};
  }

  Group *Groups = nullptr;
  uint32_t GroupCount = 0;
  uint32_t GroupSize = 0;
  uint64_t Hand = 0;
  /// The group that was split last.
  uint32_t OpenGroup = 0;
  uint32_t WholeLeases = 0;
};

} // namespace lstrace::runtime

#endif
