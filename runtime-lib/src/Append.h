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
inline format::Token appendPiece(format::Builtin Id, const void *Bytes,
                                 size_t Size, bool EndsUnreadable = false) {
  using namespace format;
  size_t HeadSize =
      Id == Builtin::Contents ? sizeof(PlacedPiece) : sizeof(Piece);
  Piece Head = {recordHeader(uint32_t(Id), alignUp(HeadSize + Size, 4)),
                uint16_t(Size), EndsUnreadable};
  return lstraceAppend(__builtin_bit_cast(uint64_t, Head), 0, HeadSize, Bytes,
                       Size);
}

/// Appends the text at an address that may be wild, with its NUL if that is
/// within `Limit`. It is for a label or a message, which is no part of a value.
void appendText(format::Builtin Id, uintptr_t Address, size_t Limit);

} // namespace lstrace::runtime

#endif
