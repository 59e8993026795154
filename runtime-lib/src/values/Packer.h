// Writes the tokens of format/Packing.h into a buffer on the stack.
#ifndef LSTRACE_RUNTIME_VALUES_PACKER_H
#define LSTRACE_RUNTIME_VALUES_PACKER_H

#include "format/Packing.h"
#include "format/TypeLayout.h"
#include "values/Repeats.h"

namespace lstrace::runtime {

using Cursor = format::PackCursor;

/// The bits of a word that are shown. A byte that holds the fill for unset
/// memory stays whole if any of its bits is, so that the reader still knows it.
template <typename T> T masked(T Word, T Shown) {
  using Lanes [[gnu::vector_size(sizeof(T))]] = uint8_t;
  auto Value = __builtin_bit_cast(Lanes, Word),
       Mask = __builtin_bit_cast(Lanes, Shown);
  auto IsFill = Lanes((Value == format::UnsetByte) & (Mask != 0));
  return __builtin_bit_cast(T, Value & (Mask | IsFill));
}

[[gnu::always_inline]] inline void
copyShown(uint8_t *To, const uint8_t *From, const uint8_t *Shown, size_t Size) {
  forEachWord(Size, [=]<typename T>(size_t Offset, T) {
    store(To + Offset, masked(load<T>(From + Offset), load<T>(Shown + Offset)));
  });
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): it is large.
class Packer : public format::PackState {
public:
  static constexpr size_t TokenSize = sizeof(uint16_t);
  /// The most bytes that follow one token.
  static constexpr size_t MaxRun = MaxPieceSize - 16;

  /// A full buffer is appended to the trace, mixed into the hash, or dropped.
  enum class Purpose : uint8_t { Record, Compare, Discard };

  /// Call it before any record of the capture has been appended.
  Cursor start(Purpose Use) {
    IsComparing = Use == Purpose::Compare;
    IsRecordable = true;
    IsDiscarded = Use == Purpose::Discard;
    Hash = 0;
    return Buffer;
  }

  /// Makes room for a token and `Size` bytes after it.
  [[gnu::always_inline]] Cursor reserve(Cursor At, size_t Size) {
    if (At + TokenSize + Size > Buffer + MaxPieceSize) [[unlikely]]
      return flush(At);
    return At;
  }
  static Cursor commit(Cursor At, format::Tag Kind, size_t Number,
                       size_t Size) {
    store(At, format::token(Kind, Number));
    return At + TokenSize + Size;
  }

  Cursor put(Cursor At, format::Tag Kind, size_t Number = 0) {
    return commit(reserve(At, 0), Kind, Number, 0);
  }

  /// Bytes or a Name, of any length. `Shown` is a mask, or null.
  Cursor copy(Cursor At, format::Tag Kind, const uint8_t *From, size_t Size,
              const uint8_t *Shown = nullptr);

  Cursor hide(Cursor At, size_t Size) {
    for (size_t Run; Size; Size -= Run) {
      Run = min<size_t>(Size, format::LargestToken);
      At = put(At, format::Tag::Hidden, Run);
    }
    return At;
  }

  Cursor close(Cursor At, uint64_t Count) {
    if (Count < format::LargestToken)
      return put(At, format::Tag::Close, Count);
    At = reserve(At, sizeof Count);
    store(At + TokenSize, Count);
    return commit(At, format::Tag::Close, format::LargestToken, sizeof Count);
  }

  /// Of all that was written. It is never 0.
  uint64_t hash(Cursor End) const {
    store(End, Block());
    store(End + sizeof(Block), Block());
    // Each pair of words has a key of its own, so that no product waits for
    // another.
    uint64_t Mixed = End - Buffer, Key = Hash ^ 0x2d358dccaa6c78a5;
    auto Mix = [&](const uint8_t *Pair, uint64_t OtherKey) {
      auto Product =
          static_cast<unsigned __int128>(load<uint64_t>(Pair) ^ Key) *
          (load<uint64_t>(Pair + 8) ^ OtherKey);
      Mixed += uint64_t(Product) ^ uint64_t(Product >> 64);
    };
    for (const uint8_t *At = Buffer; At < End;
         At += 2 * sizeof(Block), Key += 0x9e3779b97f4a7c15) {
      Mix(At, 0x8bb84b93962eacc9);
      Mix(At + sizeof(Block), 0x4b33a62ed433d4a3);
    }
    return Mixed + !Mixed;
  }

  /// Turns what was compared into the start of a capture, if all of it is still
  /// here and may be recorded.
  bool keepForRecord() {
    IsComparing &= !IsRecordable;
    return IsRecordable;
  }

  /// Appends the last record of the capture of the object at `Address`. Returns
  /// what the capture hooks do.
  [[gnu::always_inline]] format::Token finish(Cursor End, uintptr_t Address) {
    if (!HasAppended) [[likely]]
      return appendOrRepeat(record(), seal(End), Address);
    appendRecord(record(), seal(End));
    return 0;
  }

protected:
  /// The last cursor from which a compiled routine has room to write by itself.
  Cursor lastInlineCursor() {
    return Buffer + MaxPieceSize - format::MaxInlineRun - 2 * TokenSize;
  }

  uint64_t Hash;
  /// Tokens can be taken back until the next flush.
  uint32_t Flushes = 0;
  /// A routine is running under lstraceTry, and reads with plain loads.
  bool ReadsDirectly = false;

private:
  const uint8_t *record() const {
    return reinterpret_cast<const uint8_t *>(Buffer) - sizeof Header;
  }

  /// Pads the record, sets its header, and returns its size.
  size_t seal(Cursor End) {
    using format::Builtin;
    store(End, uint32_t());
    size_t Size =
        sizeof Header + alignUp(max<size_t>(End - Buffer, 1), sizeof Header);
    Header = format::recordHeader(
        uint32_t(HasAppended ? Builtin::More : Builtin::Value), Size);
    return Size;
  }

  [[gnu::cold, clang::preserve_most]] Cursor flush(Cursor End);

  bool HasAppended = false;
  bool IsDiscarded;
  /// It lies just before the buffer, with which it makes a record.
  uint32_t Header;
  uint8_t Buffer[MaxPieceSize + 4 * sizeof(Block)];
};

} // namespace lstrace::runtime

#endif
