// A value that the thread's chunk holds already takes a short reference to it.
#ifndef LSTRACE_RUNTIME_VALUES_REPEATS_H
#define LSTRACE_RUNTIME_VALUES_REPEATS_H

#include "Append.h"
#include "Thread.h"
#include "Words.h"

namespace lstrace::runtime {

/// For a record of at least 8 bytes. Returns its position.
inline format::Token appendRecord(const uint8_t *Record, size_t Size) {
  constexpr size_t Head = sizeof(uint64_t);
  return lstraceAppend(load<uint64_t>(Record), 0, Head, Record + Head,
                       Size - Head);
}

/// Returns false, and appends nothing, if that record is in another chunk.
inline bool appendRepeat(format::Token Earlier) {
  using namespace format;
  Token Base = loadAcquire(thisThread().Cursor.Chunk->Base);
  Repetition Record = {recordHeader(uint32_t(Builtin::Repeat), sizeof Record),
                       uint32_t(Earlier - Base)};
  return Base && Earlier - Base < MaxGroupSize &&
         lstraceAppendIn(Base, __builtin_bit_cast(uint64_t, Record));
}

/// For a whole Value record, of the object at `Address`. Returns the position
/// of its bytes.
inline format::Token appendOrRepeat(const uint8_t *Record, size_t Size,
                                    uintptr_t Address) {
  // A reference to so short a record would save too little to look for one.
  constexpr size_t LongestUnshared = 24;
  if (Size <= LongestUnshared)
    return appendRecord(Record, Size);
  Thread &Self = thisThread();
  // A guess from an earlier chunk does no harm: the bytes there are compared.
  uint16_t &Guess =
      Self.LatestValues[(Address ^ Address >> 5) / 8 % Thread::ValueSlots];
  static_assert(MaxGroupSize / sizeof(uint32_t) <= UINT16_MAX + 1);
  size_t Offset = Guess * sizeof(uint32_t);
  const format::ChunkHeader &Chunk = *Self.Cursor.Chunk;
  format::Token Base = loadAcquire(Chunk.Base);
  const uint8_t *Earlier = reinterpret_cast<const uint8_t *>(&Chunk) + Offset;
  if (Offset + Size <= loadAcquire(Chunk.Used) &&
      load<uint64_t>(Earlier) == load<uint64_t>(Record) &&
      !differ(Earlier, Record, Size) && appendRepeat(Base + Offset))
    return Base + Offset;
  format::Token Position = appendRecord(Record, Size);
  Guess = (Position - Base) / sizeof(uint32_t);
  return Position;
}

} // namespace lstrace::runtime

#endif
