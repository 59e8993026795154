#include "kept/RecordScan.h"

#include "kept/EndedCalls.h"

using namespace lstrace::format;

namespace lstrace::runtime {

constinit uint8_t RoleTable[RunIdLimit] = {};

namespace {

constexpr uint8_t builtinRole(Builtin Id) {
  switch (Id) {
  case Builtin::Value:
  case Builtin::More:
  case Builtin::Contents:
  case Builtin::Difference:
  case Builtin::Repeat:
  case Builtin::Flow:
    return RunIsPiece;
  case Builtin::Switch:
  case Builtin::Land:
    return RecordDeparts;
  case Builtin::Mark:
  case Builtin::Output:
  case Builtin::Evidence:
    return 0;
  default:
    return RecordBreaks;
  }
}

/// A look that finds nothing to skip makes the next one wait longer.
class Backoff {
public:
  explicit Backoff(size_t Longest) : Longest(Longest) {}

  /// In bytes of records.
  size_t waitAfter(bool HasSkipped) {
    constexpr size_t Shortest = 1 << 10;
    return Wait = HasSkipped ? Shortest : min(2 * Wait + Shortest, Longest);
  }

private:
  size_t Longest, Wait = 0;
};

/// The next few records.
class Sample {
public:
  Sample(const ChunkHeader &Chunk, uint32_t Offset, uint32_t End)
      : Chunk(Chunk), End(End) {
    for (; Count < Capacity && Offset < End; ++Count) {
      Offsets[Count] = Offset;
      Headers[Count] = partOf<uint32_t>(Chunk, Offset);
      Offset += max(recordSize(Headers[Count]), 4U);
    }
  }

  /// Finding a record takes the size of the one before, which is slow. In a
  /// tight loop its place can be guessed, and the guess checked. Returns how
  /// many bytes to skip so that two whole laps are left.
  uint32_t repeatedSize() const {
    uint32_t Period = period();
    if (!Period || !mayBeSkipped(Period))
      return 0;
    uint32_t LapSize = Offsets[Period] - Offsets[0];
    uint32_t Alike = (End - Offsets[0]) / LapSize;
    // In batches, so that a loop that ends soon is not read far past its end.
    constexpr uint32_t Batch = 32;
    uint32_t Laps = 0;
    while (Laps + Batch <= Alike &&
           areAlike(Period, Laps * LapSize, LapSize, Batch))
      Laps += Batch;
    return Laps ? (Laps - 2) * LapSize : 0;
  }

private:
  static constexpr uint32_t Capacity = 48;

  /// The fewest records after which the headers repeat, or 0.
  uint32_t period() const {
    for (uint32_t Period = 1; Period <= Count / 2; ++Period) {
      uint32_t Same = Period;
      while (Same < Count && Headers[Same] == Headers[Same - Period])
        ++Same;
      if (Same == Count)
        return Period;
    }
    return 0;
  }

  /// Whether a later lap writes all that an earlier one did, in every call that
  /// stays open.
  bool mayBeSkipped(uint32_t Period) const {
    int Depth = 0;
    for (uint32_t Index = 0; Index < Period; ++Index) {
      uint8_t Role = roleOf(Headers[Index]);
      if (Role & RunNamesVariable || Role & RecordDeparts)
        return false;
      Depth += bool(Role & RunEnters) - bool(Role & RunLeaves);
    }
    return Depth <= 0;
  }

  bool areAlike(uint32_t Period, uint32_t Skipped, uint32_t LapSize,
                uint32_t Laps) const {
    uint32_t Differences = 0;
    for (uint32_t Index = 0; Index < Period; ++Index)
#pragma unroll 8
      for (uint32_t Lap = 0; Lap < Laps; ++Lap)
        Differences |=
            Headers[Index] ^
            partOf<uint32_t>(Chunk, Offsets[Index] + Skipped + Lap * LapSize);
    return !Differences;
  }

  const ChunkHeader &Chunk;
  uint32_t End;
  uint32_t Count = 0;
  uint32_t Offsets[Capacity];
  uint32_t Headers[Capacity];
};

} // namespace

void noteRoles(uint32_t FirstRun, const uint8_t *Roles, uint32_t Count) {
  if (FirstRun == FirstRunId)
    for (uint32_t Id = 0; Id < FirstRunId; ++Id)
      RoleTable[Id] = builtinRole(Builtin(Id));
  copyBytes(RoleTable + FirstRun, Roles, Count);
}

FoundRecord *findRecords(const ChunkHeader &Chunk, const ScanPlan &Plan,
                         RestatedCalls Open, uint32_t &FirstPiece,
                         FoundRecord *Out, CallStarts &Scratch) {
  // One record may end several calls. The extra ones stay here, and so later
  // ends drop less than they could.
  FoundRecord **Innermost = Scratch;
  *Innermost = Out;
  size_t Offset = Plan.First, End = Plan.End, Pieces = FirstPiece;
  Backoff Leaps(8 << 10), Laps(32 << 10);
  for (size_t NextLapLook = Offset; Offset < End;) {
    uint32_t Skipped =
        Plan.CallsNest ? leapInEndedCall(Chunk, Offset, End, Open) - Offset : 0;
    size_t Stretch = Leaps.waitAfter(Skipped);
    if (Skipped) {
      *(Innermost = Scratch) = Out;
    } else if (Offset >= NextLapLook) {
      Skipped = Sample(Chunk, Offset, End).repeatedSize();
      size_t Wait = Laps.waitAfter(Skipped);
      NextLapLook = Offset + Skipped + Wait;
      Stretch = min(Stretch, Wait);
    }
    Offset += Skipped;
    if (Skipped)
      Pieces = Offset;
    // With no branch, as the roles are hard to predict.
    for (size_t Stop = min<size_t>(Offset + Stretch, End); Offset < Stop;) {
      uint8_t Role = roleOf(partOf<uint32_t>(Chunk, Offset));
      size_t Words = partOf<volatile uint8_t>(Chunk, Offset);
      // The program has written over its trace.
      if (!Words) [[unlikely]]
        return nullptr;
      bool Leaves = Role & RunLeaves;
      FoundRecord *Start = *Innermost;
      Out = __builtin_unpredictable(Leaves) ? Start : Out;
      *Out = {uint32_t(Pieces), uint32_t(Offset)};
      Out += (Role & ~RunIsPiece) != 0;
      Innermost[1] = Out;
      Innermost += int(Role & RunEnters) - int(Leaves);
      if (Innermost < Scratch || Role & (RecordDeparts | RecordBreaks))
          [[unlikely]] {
        Innermost = Scratch;
        *Innermost = Leaves ? Start : Out;
      }
      Offset += 4 * Words;
      Pieces = __builtin_unpredictable(Role & RunIsPiece) ? Pieces : Offset;
    }
  }
  FirstPiece = Pieces;
  return Offset == End ? Out : nullptr;
}

} // namespace lstrace::runtime
