// What every container needs, and the containers whose elements lie in a row or
// in slots.
//
// A function may be handed a container by reference, and lock it only later. So
// even in a program with no race, another thread may free the elements while
// they are copied, and may get the same block back from malloc at once. That is
// why the outermost container's elements are read twice, and its own members
// after each of the two reads. If anything differs, the value is not known.
// Nor is it if the elements overrun their block: the other thread has then been
// interrupted between storing a vector's start and its end.
#include "HeapBlocks.h"
#include "flow/Contents.h"
#include "values/Capturer.h"

#include <utility>

using namespace lstrace::format;

namespace lstrace::runtime {

uint64_t Capturer::packLoad(uintptr_t Address, size_t Size) {
  uint64_t Number = 0;
  IsSound &=
      copySafely(Address, Size, reinterpret_cast<uint8_t *>(&Number)) == Size;
  return Number;
}

[[gnu::always_inline]] inline bool
Capturer::isUnchanged(const Container &From) {
  size_t Size = From.shape().OwnSize;
  const uint8_t *Now =
      read(From.Address, Size,
           static_cast<uint8_t *>(__builtin_alloca(scratchFor(Size))));
  if (!Now)
    return false;
  auto [First, Count] = From.Layout.Locate(this, Now, From.Address, 0);
  return First == From.Found.First && Count == From.Found.Count;
}

/// Returns how many bytes could be read.
size_t Capturer::copyElements(const Container &From, uintptr_t Address,
                              size_t Size, uint8_t *To) {
  // A short string or a small vector has its elements in its own object.
  if (Bytes{bytesAt(From.Address), From.shape().OwnSize}.holds(Address, Size)) {
    copyWords(To, From.Data + (Address - From.Address), Size);
    return Size;
  }
  size_t Read = copySafely(Address, Size, To);
  if (From.MayRace && Read) {
    IsSound &= isUnchanged(From);
    const uint8_t *Again =
        read(Address, Read,
             static_cast<uint8_t *>(__builtin_alloca(scratchFor(Read))));
    IsSound &= Again && !differ(Again, To, Read);
  }
  return Read;
}

Cursor Capturer::addCopies(Cursor At, const Container &From,
                           const Run &Elements, size_t &Read) {
  CaptureRoutine *Routine = From.Layout.CaptureElements;
  size_t Stride = From.shape().ElementSize, Size = Elements.Count * Stride;
  uintptr_t First = Elements.Address;
  Read = Size;
  if (Labeler) {
    Labeler->moveTo(Elements.Index * Stride, First);
    if (!Routine)
      return packBytes(At, nullptr, First, Size, nullptr);
  }
  Read = 0;
  if (!Routine) {
    for (size_t Seen = MaxRun; Read < Size && Seen == MaxRun; Read += Seen) {
      size_t Wanted = min(Size - Read, MaxRun);
      At = reserve(At, Wanted);
      Seen = copyElements(From, First + Read, Wanted, At + TokenSize);
      At = commit(At, Tag::Bytes, Seen, Seen);
    }
    return At;
  }
  // Several are read at once, as a read may be a system call. The routine looks
  // at no more than the start of a large element.
  size_t Kept = min<size_t>(Stride, MaxValueSize);
  uint64_t Batch = Size <= MaxPieceSize ? Elements.Count
                                        : max<size_t>(MaxPieceSize / Stride, 1);
  auto *Copy = static_cast<uint8_t *>(__builtin_alloca(Batch * Kept));
  for (uint64_t Left = Elements.Count; Left;) {
    uint64_t Count = min(Left, Batch);
    size_t Seen = copyElements(From, First + Read, Count * Kept, Copy);
    Left -= Count;
    if (Seen < Count * Kept) {
      Count = Seen / Kept;
      Left = 0;
    }
    if (Count)
      At = Routine(this, At, Copy, First + Read, Count);
    Read += Count * Stride;
  }
  return At;
}

Cursor Capturer::addLast(Cursor At, const Container &From, const Run &Last) {
  size_t Read;
  At = addElements(put(At, Tag::Last), From, Last, Read);
  return soundIf(Read, At);
}

[[gnu::always_inline]] inline Cursor Capturer::packRow(Cursor At,
                                                       const Container &From) {
  auto [First, Count] = From.Found;
  size_t Stride = From.shape().ElementSize, Size = Count * Stride;
  if (!From.Layout.CaptureElements && Size <= min(Limit, MaxRun) &&
      Size <= Budget && !Labeler) {
    At = reserve(At, Size);
    if (!Size || copyElements(From, First, Size, At + TokenSize) == Size) {
      Budget -= Size;
      return commit(At, Tag::Flat, Size, Size);
    }
  }
  uint64_t Taken = admit(Count, Stride);
  At = put(At, Tag::Open);
  if (!Taken)
    return close(At, Count);
  size_t Read;
  At = addElements(At, From, {0, First, Taken}, Read);
  IsSound &= Read != 0;
  if (Taken == Count || Read < Taken * Stride)
    return close(At, Count);
  // Most elements are added at the end, so flow labels more than the last one.
  uint64_t Tail =
      Labeler ? min(Count - Taken, max<uint64_t>(NodeBytes / Stride, 1)) : 1;
  // No reader shows a string's last element, but a change to it still counts.
  if (From.shape().IsText && !Labeler) {
    if (!IsComparing)
      return close(At, Count);
    IsRecordable = false;
  }
  At = addElements(put(At, Tag::Last), From,
                   {Count - Tail, First + Size - Tail * Stride, Tail}, Read);
  return close(At, Count);
}

Cursor Capturer::packBits(Cursor At, const Container &From) {
  auto [First, Count] = From.Found;
  size_t Size = (Count + 7) / 8, Taken = admit(Size, 1), Done = 0;
  At = put(At, Tag::Open);
  for (size_t Step; Done < Taken; Done += Step) {
    Step = min(Taken - Done, MaxRun);
    At = reserve(At, Step);
    uint8_t *To = At + TokenSize;
    if (copyElements(From, First + Done, Step, To) < Step)
      break;
    // The bits past the end are no part of the value.
    if (Done + Step == Size)
      To[Step - 1] &= 0xff >> (-Count % 8);
    At = commit(At, Tag::Bytes, Step, Step);
  }
  if (uint8_t Last;
      Taken && Taken < Size && loadSafely(First + Size - 1, Last)) {
    Last = Last >> (Count - 1) % 8 & 1;
    At = copy(put(At, Tag::Last), Tag::Bytes, &Last, 1);
  }
  return soundIf(Done == Taken, close(At, Count));
}

Cursor Capturer::packSlots(Cursor At, const Container &From) {
  // A large table that is nearly empty is cut here, whatever `contents` allows.
  constexpr uint64_t MostVacant = 4096;
  auto [Slots, Count] = From.Found;
  auto Locate = [&](uint64_t Slot) {
    return From.Layout.LocateSlot(this, From.Data, From.Address, Slot);
  };
  size_t Stride = From.shape().ElementSize;
  // With no vacant slots it is a sequence, and has a last element.
  bool IsSequence = Count == Slots;
  IsSound &= Count <= Slots && Slots < AddressLimit;
  uint64_t Wanted = admit(Count, Stride), Taken = 0, Slot = 0;
  At = put(At, Tag::Open);
  while (IsSound && Taken < Wanted && Slot < min(Slots, Taken + MostVacant)) {
    auto [Address, InRow] = Locate(Slot);
    InRow = min(max<uint64_t>(InRow, 1), Wanted - Taken);
    IsSound &= Address || !IsSequence;
    if (size_t Read; Address && IsSound) {
      At = addElements(At, From, {Taken, Address, InRow}, Read);
      IsSound &= Read == InRow * Stride;
      Taken += InRow;
    }
    Slot += InRow;
  }
  IsSound &= Taken == Wanted || Slot < Slots;
  WasCut |= Taken < Count;
  if (IsSound && Taken && Taken < Count && IsSequence)
    At = addLast(At, From, {Count - 1, Locate(Count - 1).First, 1});
  return close(At, Count);
}

[[gnu::always_inline]] inline Cursor
Capturer::packElements(Cursor At, const Container &From) {
  ContainerKind Kind = From.shape().Kind;
  uint64_t Count = From.Found.Count;
  // No container has more bytes than an address space.
  IsSound &= static_cast<unsigned __int128>(Count) * From.shape().ElementSize <
                 AddressLimit ||
             (Kind == ContainerKind::Chain && Count == UnknownCount);
  if (!IsSound)
    return put(At, Tag::Flat);
  switch (Kind) {
  case ContainerKind::Row:
    return packRow(At, From);
  case ContainerKind::Bits:
    return packBits(At, From);
  case ContainerKind::Slots:
    return packSlots(At, From);
  case ContainerKind::Chain:
    return packChain(At, From);
  case ContainerKind::Tree:
    return packTree(At, From);
  }
  __builtin_unreachable();
}

static bool isTorn(const Container &From) {
  auto [First, Count] = From.Found;
  return From.shape().Kind == ContainerKind::Row &&
         First - From.Address >= From.shape().OwnSize &&
         overrunsBlock(First, Count * From.shape().ElementSize);
}

Cursor Capturer::packContainer(Cursor At, const uint8_t *Data,
                               uintptr_t Address,
                               const ContainerLayout &Layout) {
  constexpr uint64_t UnsetWord = UINT64_MAX / UINT8_MAX * UnsetByte;
  const ContainerShape &Shape = Layout.Shape;
  if (load<uint64_t>(Data + Shape.Anchor) == UnsetWord)
    return put(put(put(At, Tag::Flat), Tag::Flawed, unsigned(Flaw::Unset)),
               Tag::Hidden, Shape.OwnSize);

  bool OuterIsSound = std::exchange(IsSound, true);
  Container From = {Data, Address, Layout,
                    Layout.Locate(this, Data, Address, 0),
                    MayRace && Shape.IsOutermost && !Shape.IsView};
  if (Shape.IsOutermost)
    Budget = BudgetFactor * Limit;
  Cursor Start = At;
  uint32_t FlushesBefore = Flushes;
  if (!Labeler || Labeler->enter(From)) {
    At = packElements(At, From);
    if (Labeler)
      Labeler->leave();
  }
  if (From.MayRace && IsSound)
    IsSound = isUnchanged(From) && !isTorn(From);
  if (!IsSound) [[unlikely]] {
    // What was read is no part of the value, and may be anything.
    if (Flushes == FlushesBefore)
      At = put(Start, Tag::Flat);
    At = put(At, Tag::Flawed, unsigned(Flaw::Unsound));
  }
  IsSound = OuterIsSound;
  return put(At, Tag::Hidden, Shape.OwnSize);
}

extern "C" PackCursor
LSTRACE_HOOK(pack_container)(PackState *Out, PackCursor At, const uint8_t *Data,
                             uintptr_t Address, const ContainerLayout *Layout) {
  return static_cast<Capturer *>(Out)->packContainer(At, Data, Address,
                                                     *Layout);
}

} // namespace lstrace::runtime
