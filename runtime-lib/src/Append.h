// Appends the runtime's own records, by the fast path where it can.
#ifndef LSTRACE_RUNTIME_APPEND_H
#define LSTRACE_RUNTIME_APPEND_H

#include "System.h"
#include "format/Records.h"

namespace lstrace::runtime {

/// A record of at least 8 bytes.
template <typename Record> void append(const Record &Whole) {
  uint64_t Head;
  __builtin_memcpy(&Head, &Whole, sizeof Head);
  lstraceAppend(Head, 0, sizeof Head,
                reinterpret_cast<const char *>(&Whole) + sizeof Head,
                sizeof Whole - sizeof Head);
}

/// Fits the smallest chunk, and a buffer on a signal handler's stack.
inline constexpr size_t MaxPieceSize = 512;

/// One piece of a capture, of at most MaxPieceSize bytes.
inline format::Token appendPiece(format::Builtin Id, uint64_t Where,
                                 const void *Bytes, size_t Size,
                                 bool EndsUnreadable = false) {
  using namespace format;
  bool IsPlaced = Id == Builtin::Contents || Id == Builtin::Difference;
  size_t HeadSize = IsPlaced ? sizeof(PlacedPiece) : sizeof(Piece);
  Piece Head = {recordHeader(uint32_t(Id), alignUp(HeadSize + Size, 4)),
                uint16_t(Size), EndsUnreadable};
  return lstraceAppend(__builtin_bit_cast(uint64_t, Head), Where, HeadSize,
                       Bytes, Size);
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
