// Appends the runtime's own records, by the fast path where it can.
#ifndef LSTRACE_RUNTIME_APPEND_H
#define LSTRACE_RUNTIME_APPEND_H

#include "System.h"
#include "format/Records.h"

namespace lstrace::runtime {

/// `Head` starts with the record's header, and is 8 or 16 bytes long.
struct RecordHead {
  uint64_t Low;
  uint64_t High;
  size_t Size;
};

void appendSlowly(RecordHead Head, const void *Body, size_t BodySize);

inline void append(RecordHead Head, const void *Body, size_t BodySize) {
  if (!lstraceTryAppend(Head.Low, Head.High, Head.Size, Body, BodySize))
    appendSlowly(Head, Body, BodySize);
}

/// A record of at least 8 bytes.
template <typename Record> void append(const Record &Whole) {
  RecordHead Head = {0, 0, sizeof Head.Low};
  __builtin_memcpy(&Head.Low, &Whole, Head.Size);
  append(Head, reinterpret_cast<const char *>(&Whole) + Head.Size,
         sizeof Whole - Head.Size);
}

/// Fits the smallest chunk, and a buffer on a signal handler's stack.
inline constexpr size_t MaxPieceSize = 512;

/// One piece of a capture, of at most MaxPieceSize bytes.
inline void appendPiece(format::Builtin Id, uint64_t Where, const void *Bytes,
                        size_t Size, bool EndsUnreadable = false) {
  using namespace format;
  bool IsPlaced = Id == Builtin::Contents || Id == Builtin::Difference;
  size_t HeadSize = IsPlaced ? sizeof(PlacedPiece) : sizeof(Piece);
  Piece Head = {recordHeader(uint32_t(Id), alignUp(HeadSize + Size, 4)),
                uint16_t(Size), EndsUnreadable};
  append({__builtin_bit_cast(uint64_t, Head), Where, HeadSize}, Bytes, Size);
}

/// Readable bytes of any length, in as many pieces as they need.
inline void appendBytes(format::Builtin Id, uint64_t Where,
                        const uint8_t *Bytes, size_t Size) {
  appendPiece(Id, Where, Bytes, min(Size, MaxPieceSize));
  for (size_t Done = MaxPieceSize; Done < Size; Done += MaxPieceSize)
    appendPiece(format::Builtin::More, 0, Bytes + Done,
                min(Size - Done, MaxPieceSize));
}

} // namespace lstrace::runtime

#endif
