// Writes the tokens of format/Packing.h into a buffer on the stack.
#ifndef LSTRACE_RUNTIME_VALUES_PACKER_H
#define LSTRACE_RUNTIME_VALUES_PACKER_H

#include "Append.h"
#include "Words.h"
#include "format/Packing.h"

namespace lstrace::runtime {

class Packer {
public:
  /// A full buffer is appended to the trace, or only mixed into the hash.
  enum class Purpose : uint8_t { Record, Compare };
  /// The most bytes that follow one token.
  static constexpr size_t MaxRun = MaxPieceSize - 16;

  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): it is large.
  explicit Packer(Purpose Use) : Use(Use) {}

  bool isComparing() const { return Use == Purpose::Compare; }

  /// Room for what follows a token, which `commit` then writes.
  uint8_t *reserve(size_t Size) {
    if (Used + sizeof(uint16_t) + Size > MaxPieceSize) [[unlikely]]
      flush();
    return Buffer + Used + sizeof(uint16_t);
  }
  void commit(format::Tag Kind, size_t Number, size_t Size) {
    store(Buffer + Used, format::token(Kind, Number));
    Used += sizeof(uint16_t) + Size;
  }

  void put(format::Tag Kind, size_t Number = 0) {
    reserve(0);
    commit(Kind, Number, 0);
  }

  /// Bytes or a Name, of any length.
  [[gnu::always_inline]] void copy(format::Tag Kind, const uint8_t *From,
                                   size_t Size) {
    if (!Size)
      return;
    if (Size - sizeof(uint32_t) > sizeof(uint32_t))
      return copyInRuns(Kind, From, Size);
    // Most are one number, between two containers.
    uint8_t *To = reserve(Size);
    size_t Tail = Size - sizeof(uint32_t);
    store(To, load<uint32_t>(From));
    store(To + Tail, load<uint32_t>(From + Tail));
    commit(Kind, Size, Size);
  }

  /// A Flat whose bytes are in place, and the Hidden for the container's own.
  /// The caller has reserved room for both.
  void commitFlat(size_t Size, size_t OwnSize) {
    uint8_t *Start = Buffer + Used;
    Used += 2 * sizeof(uint16_t) + Size;
    store(Start, format::token(format::Tag::Flat, Size));
    store(Start + sizeof(uint16_t) + Size,
          format::token(format::Tag::Hidden, OwnSize));
  }

  void hide(size_t Size) {
    for (size_t Run; Size; Size -= Run)
      put(format::Tag::Hidden, Run = min<size_t>(Size, format::LargestToken));
  }

  void close(uint64_t Count) {
    if (Count < format::LargestToken)
      return put(format::Tag::Close, Count);
    store(reserve(sizeof Count), Count);
    commit(format::Tag::Close, format::LargestToken, sizeof Count);
  }

  /// For bytes that count in a comparison, but that no trace may hold.
  void mixIn(const uint8_t *From, size_t Size) {
    copy(format::Tag::Bytes, From, Size);
    forbidRecord();
  }
  void mixIn(Block Words) {
    store(reserve(sizeof Words), Words);
    commit(format::Tag::Bytes, sizeof Words, sizeof Words);
    forbidRecord();
  }
  void forbidRecord() { IsRecordable = false; }

  /// Of all that was written. It is never 0.
  uint64_t hash() {
    store(Buffer + Used, Block());
    store(Buffer + Used + sizeof(Block), Block());
    // Each pair of words has a key of its own, so that no product waits for
    // another.
    uint64_t Mixed = Used, Key = Hash ^ 0x2d358dccaa6c78a5;
    auto Mix = [&](const uint8_t *Pair, uint64_t First, uint64_t Second) {
      auto Product =
          static_cast<unsigned __int128>(load<uint64_t>(Pair) ^ First) *
          (load<uint64_t>(Pair + 8) ^ Second);
      Mixed += uint64_t(Product) ^ uint64_t(Product >> 64);
    };
    for (const uint8_t *At = Buffer, *End = At + Used; At < End;
         At += 2 * sizeof(Block), Key += 0x9e3779b97f4a7c15) {
      Mix(At, Key, 0x8bb84b93962eacc9);
      Mix(At + sizeof(Block), Key, 0x4b33a62ed433d4a3);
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

  void restart(Purpose NewUse) {
    Use = NewUse;
    Used = Hash = 0;
    IsRecordable = true;
  }

  /// Appends the last record of the capture.
  void finish() {
    store(Buffer + Used, uint32_t());
    size_t Size = alignUp(max<size_t>(Used, 1), sizeof(uint32_t));
    uint64_t Head =
        format::recordHeader(uint32_t(Next), sizeof(uint32_t) + Size) |
        uint64_t(load<uint32_t>(Buffer)) << 32;
    lstraceAppend(Head, 0, sizeof Head, Buffer + sizeof(uint32_t),
                  Size - sizeof(uint32_t));
  }

private:
  [[gnu::noinline]] void copyInRuns(format::Tag Kind, const uint8_t *From,
                                    size_t Size) {
    for (size_t Run; Size; From += Run, Size -= Run) {
      Run = min(Size, MaxRun);
      copyWords(reserve(Run), From, Run);
      commit(Kind, Run, Run);
    }
  }

  [[gnu::noinline]] void flush() {
    if (isComparing()) {
      Hash = hash();
    } else {
      finish();
      Next = format::Builtin::More;
    }
    IsRecordable = false;
    Used = 0;
  }

  size_t Used = 0;
  uint64_t Hash = 0;
  format::Builtin Next = format::Builtin::Value;
  Purpose Use;
  bool IsRecordable = true;
  uint8_t Buffer[MaxPieceSize + 2 * sizeof(Block)];
};

} // namespace lstrace::runtime

#endif
