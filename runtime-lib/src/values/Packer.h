// Writes the tokens of format/Packing.h into a buffer on the stack.
#ifndef LSTRACE_RUNTIME_VALUES_PACKER_H
#define LSTRACE_RUNTIME_VALUES_PACKER_H

#include "format/Packing.h"
#include "format/ValueParts.h"
#include "values/Repeats.h"

namespace lstrace::runtime {

/// Where the next token goes. It is passed along and returned, so that it stays
/// in a register.
using Cursor = uint8_t *;

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): it is large.
class Packer {
public:
  /// A full buffer is appended to the trace, or only mixed into the hash.
  /// Check gives the tokens of Record, and appends nothing.
  enum class Purpose : uint8_t { Record, Compare, Check };
  static constexpr size_t TokenSize = sizeof(uint16_t);
  /// The most bytes that follow one token.
  static constexpr size_t MaxRun = MaxPieceSize - 16;

  /// All that one outermost container holds, at any depth, is at most this many
  /// times `contents`.
  static constexpr size_t BudgetFactor = 16;

  bool isComparing() const { return Use == Purpose::Compare; }

  /// Some container had more elements than were taken.
  void noteCut() { WasCut = true; }
  bool wasCut() const { return WasCut; }

  /// Call it before any record of the capture has been appended.
  Cursor start(Purpose NewUse) {
    Use = NewUse;
    Hash = 0;
    IsRecordable = true;
    return Buffer;
  }

  /// `reserve` appends nothing for tokens that end by here.
  Cursor full() { return Buffer + MaxPieceSize - 2 * sizeof(Block); }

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

  /// Bytes or a Name, of any length.
  [[gnu::always_inline]] Cursor copy(Cursor At, format::Tag Kind,
                                     const uint8_t *From, size_t Size) {
    if (!Size)
      return At;
    if (Size - sizeof(uint32_t) > sizeof(uint32_t))
      return copyInRuns(At, Kind, From, Size);
    // Most are one number, between two containers.
    At = reserve(At, sizeof(uint64_t));
    size_t Tail = Size - sizeof(uint32_t);
    store(At + TokenSize, load<uint32_t>(From));
    store(At + TokenSize + Tail, load<uint32_t>(From + Tail));
    return commit(At, Kind, Size, Size);
  }

  /// A Flat whose bytes are in place, and the Hidden for the container's own.
  /// The caller has reserved room for both.
  static Cursor commitFlat(Cursor At, size_t Size, size_t OwnSize) {
    return commit(commit(At, format::Tag::Flat, Size, Size),
                  format::Tag::Hidden, OwnSize, 0);
  }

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

  /// For bytes that count in a comparison, but that no trace may hold.
  Cursor mixIn(Cursor At, Block Words) {
    forbidRecord();
    At = reserve(At, sizeof Words);
    store(At + TokenSize, Words);
    return commit(At, format::Tag::Bytes, sizeof Words, sizeof Words);
  }
  void forbidRecord() { IsRecordable = false; }

  /// Whether the last element of a container that is cut is wanted. No reader
  /// shows a string's, but a change to it still counts.
  bool takesLast(const format::ValuePart &Of) {
    if (Of.IsText && isComparing())
      forbidRecord();
    return !Of.IsText || isComparing();
  }

  /// Tokens can be taken back while they are still in the buffer.
  struct Checkpoint {
    Cursor At;
    unsigned Flushes;
  };
  Checkpoint checkpoint(Cursor At) const { return {At, Flushes}; }
  bool canReturnTo(Checkpoint Earlier) const {
    return Earlier.Flushes == Flushes;
  }

  /// Of all that was written. It is never 0.
  uint64_t hash(Cursor End) const {
    store(End, Block());
    // Each pair of words has a key of its own, so that no product waits for
    // another.
    uint64_t Mixed = End - Buffer, Key = Hash ^ 0x2d358dccaa6c78a5;
    for (const uint8_t *At = Buffer; At < End;
         At += sizeof(Block), Key += 0x9e3779b97f4a7c15) {
      auto Product = static_cast<unsigned __int128>(load<uint64_t>(At) ^ Key) *
                     (load<uint64_t>(At + 8) ^ 0x8bb84b93962eacc9);
      Mixed += uint64_t(Product) ^ uint64_t(Product >> 64);
    }
    return Mixed + !Mixed;
  }

  /// Turns what was compared into the start of a capture, if all of it is still
  /// here and may be recorded.
  bool keepForRecord() {
    if (IsRecordable)
      Use = Purpose::Record;
    return IsRecordable;
  }

  /// Appends the last record of the capture of the object at `Address`. Returns
  /// what the capture hooks do.
  format::Token finish(Cursor End, uintptr_t Address) {
    if (Next == format::Builtin::Value)
      return appendOrRepeat(record(), seal(End), Address);
    append(End);
    return 0;
  }

private:
  const uint8_t *record() const {
    static_assert(offsetof(Packer, Buffer) ==
                  offsetof(Packer, Header) + sizeof Header);
    return reinterpret_cast<const uint8_t *>(&Header);
  }

  /// Pads the record, sets its header, and returns its size.
  size_t seal(Cursor End) {
    store(End, uint32_t());
    size_t Size =
        sizeof Header + alignUp(max<size_t>(End - Buffer, 1), sizeof Header);
    Header = format::recordHeader(uint32_t(Next), Size);
    return Size;
  }

  void append(Cursor End) {
    size_t Size = seal(End);
    lstraceAppend(load<uint64_t>(record()), 0, sizeof(uint64_t),
                  record() + sizeof(uint64_t), Size - sizeof(uint64_t));
  }

  [[gnu::noinline, clang::preserve_most]] Cursor
  copyInRuns(Cursor At, format::Tag Kind, const uint8_t *From, size_t Size) {
    for (size_t Run; Size; From += Run, Size -= Run) {
      Run = min(Size, MaxRun);
      At = reserve(At, Run);
      copyWords(At + TokenSize, From, Run);
      At = commit(At, Kind, Run, Run);
    }
    return At;
  }

  [[gnu::noinline, gnu::cold, clang::preserve_most]] Cursor flush(Cursor End) {
    if (Use != Purpose::Record) {
      Hash = hash(End);
    } else {
      append(End);
      Next = format::Builtin::More;
    }
    IsRecordable = false;
    ++Flushes;
    return Buffer;
  }

  uint64_t Hash;
  format::Builtin Next = format::Builtin::Value;
  unsigned Flushes = 0;
  bool WasCut = false;
  Purpose Use;
  bool IsRecordable;
  uint32_t Header;
  uint8_t Buffer[MaxPieceSize + 4 * sizeof(Block)];
};

} // namespace lstrace::runtime

#endif
