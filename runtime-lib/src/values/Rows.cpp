// The containers whose elements lie in one row, or in blocks.
#include "values/Walker.h"

using namespace lstrace::format;

namespace lstrace::runtime {

/// No container has more bytes than an address space.
static bool isPossible(uint64_t Count, size_t ElementSize) {
  return static_cast<unsigned __int128>(Count) * ElementSize < AddressLimit;
}

/// UnknownCount unless the two are a whole number of elements apart.
static uint64_t distance(uintptr_t From, uintptr_t To, uint32_t ElementSize) {
  uint64_t Size = To - From;
  uint64_t Count = ElementSize & (ElementSize - 1)
                       ? Size / ElementSize
                       : Size >> __builtin_ctz(ElementSize);
  return To >= From && Count * ElementSize == Size ? Count : UnknownCount;
}

Cursor Walker::packElements(Cursor At, const Container &From) {
  const Walk &How = From.how();
  uintptr_t First = From.word(How.First);
  switch (From.Part.Kind) {
  case PartKind::LibcxxString:
    if (uint8_t Marker = From.Data[0]; !(Marker & 1))
      return packRow(At, From, {From.Address + How.ElementSize, Marker / 2U});
    [[fallthrough]];
  case PartKind::String:
  case PartKind::Counted: {
    uint64_t Count = From.length();
    return How.Limit && Count > How.Limit ? refuse(At)
                                          : packRow(At, From, {First, Count});
  }
  case PartKind::Bounded: {
    uintptr_t End = From.word(How.Length);
    if (How.Other != Walk::Absent && End > From.word(How.Other))
      return refuse(At);
    return packRow(At, From, {First, distance(First, End, How.ElementSize)});
  }
  case PartKind::Fixed:
    return packRow(At, From, {First, How.Limit});
  case PartKind::Prefixed: {
    uint64_t Count;
    return loadSafely(First - How.Limit, Count)
               ? packRow(At, From, {First, Count})
               : refuse(At);
  }
  case PartKind::CountedBits:
    return packBits(At, {First, From.length()});
  case PartKind::BoundedBits: {
    uint64_t Words = distance(First, From.word(How.Length), sizeof(uint64_t));
    uint32_t Bits = load<uint32_t>(From.Data + How.Length + sizeof(uintptr_t));
    return Words >= AddressLimit || Bits >= 64
               ? refuse(At)
               : packBits(At, {First, 64 * Words + Bits});
  }
  case PartKind::CountedBlocks:
    return packBlocks(At, From, First, How.Limit, From.word(How.Other),
                      From.length());
  case PartKind::BoundedBlocks: {
    struct Position {
      uintptr_t Element, BlockStart, BlockEnd, Block;
    };
    auto Start = load<Position>(From.Data + How.First);
    auto End = load<Position>(From.Data + How.Length);
    if (Start.Element == End.Element)
      return packRow(At, From, {0, 0});
    uint32_t Size = How.ElementSize;
    uint64_t PerBlock = distance(Start.BlockStart, Start.BlockEnd, Size);
    uint64_t Skipped = distance(Start.BlockStart, Start.Element, Size);
    uint64_t InLast = distance(End.BlockStart, End.Element, Size);
    uint64_t Blocks = distance(Start.Block, End.Block, sizeof(uintptr_t));
    if (PerBlock > UINT16_MAX || Skipped >= PerBlock || InLast >= PerBlock ||
        Blocks >= AddressLimit)
      return refuse(At);
    return packBlocks(At, From, Start.Block, PerBlock, Skipped,
                      Blocks * PerBlock + InLast - Skipped);
  }
  case PartKind::Chain:
    return packChain(At, From);
  case PartKind::Tree:
    return packTree(At, From);
  case PartKind::ComputedRow:
  case PartKind::ComputedSlots:
    return packComputed(At, From);
  default:
    return refuse(At);
  }
}

Cursor Walker::addElements(Cursor At, const ValuePart &Of, Row Elements,
                           size_t &Read) {
  size_t Stride = Of.How.ElementSize, Size = Elements.Count * Stride;
  size_t Done = 0;
  if (!Of.Nested) {
    for (size_t Run = MaxRun; Done < Size && Run == MaxRun; Done += Run) {
      size_t Wanted = min(Size - Done, MaxRun);
      At = reserve(At, Wanted);
      Run = copySafely(Elements.Address + Done, Wanted, At + TokenSize);
      At = commit(At, Tag::Bytes, Run, Run);
    }
    Read = Done;
    return At;
  }
  // Several are read at once, as a read may be a system call.
  size_t Kept = min<size_t>(Stride, MaxValueSize);
  size_t Batch = Size <= MaxPieceSize
                     ? Size
                     : max(MaxPieceSize - MaxPieceSize % Stride, Kept);
  auto *Copy = static_cast<uint8_t *>(__builtin_alloca(Batch));
  while (Done < Size) {
    size_t Wanted = min(Size - Done, Batch);
    uintptr_t Address = Elements.Address + Done;
    size_t Seen = copySafely(Address, Wanted, Copy);
    size_t Offset = 0;
    for (; Offset + Kept <= Seen; Offset += Stride)
      At = addElement(At, Of, Address + Offset, Copy + Offset);
    Done += Offset;
    if (Seen < Wanted)
      break;
  }
  Read = Done;
  return At;
}

Cursor Walker::packRow(Cursor At, const Container &From, Row Elements) {
  size_t Stride = From.how().ElementSize;
  bool IsView = From.Part.IsView;
  if (IsView && isComparing())
    return mixIn(At, Block{Elements.Address, Elements.Count});
  size_t Size = Elements.Count * Stride;
  // A short string's text is in its object, and ends there. A formula has its
  // own check, as a small vector's elements may go on into its padding.
  bool MayBeInside = !IsView && From.Part.Kind != PartKind::ComputedRow;
  size_t Inside = Elements.Address - From.Address;
  if (!isPossible(Elements.Count, Stride) ||
      (MayBeInside && Inside < From.Part.Size &&
       Size > From.Part.Size - Inside))
    return refuse(At);

  uint64_t Taken = admit(Elements.Count, Stride);
  At = put(At, Tag::Open);
  if (Taken) {
    size_t Read;
    At = addElements(At, From.Part, {Elements.Address, Taken}, Read);
    IsSound &= Read != 0;
    if (Taken < Elements.Count && Read == Taken * Stride &&
        takesLast(From.Part))
      At = addElements(put(At, Tag::Last), From.Part,
                       {Elements.Address + Size - Stride, 1}, Read);
  }
  return close(At, Elements.Count);
}

Cursor Walker::packBits(Cursor At, Row Bits) {
  if (Bits.Count >= AddressLimit)
    return refuse(At);
  size_t Size = (Bits.Count + 7) / 8, Taken = admit(Size, 1), Done = 0;
  At = put(At, Tag::Open);
  for (size_t Run; Done < Taken; Done += Run) {
    Run = min(Taken - Done, MaxRun);
    At = reserve(At, Run);
    uint8_t *To = At + TokenSize;
    if (copySafely(Bits.Address + Done, Run, To) < Run)
      break;
    // The bits past the end are no part of the value.
    if (Done + Run == Size)
      To[Run - 1] &= 0xff >> (-Bits.Count % 8);
    At = commit(At, Tag::Bytes, Run, Run);
  }
  if (uint8_t Last;
      Taken && Taken < Size && loadSafely(Bits.Address + Size - 1, Last)) {
    Last = Last >> (Bits.Count - 1) % 8 & 1;
    At = copy(put(At, Tag::Last), Tag::Bytes, &Last, 1);
  }
  return soundIf(Done == Taken, close(At, Bits.Count));
}

Cursor Walker::packBlocks(Cursor At, const Container &From, uintptr_t Blocks,
                          uint64_t PerBlock, uint64_t Start, uint64_t Count) {
  size_t Stride = From.how().ElementSize;
  if (!isPossible(Count, Stride) || !isPossible(Start, Stride))
    return refuse(At);
  auto AddRange = [&](uint64_t Index, uint64_t End) {
    for (uint64_t Run; Index < End && IsSound; Index += Run) {
      Run = min(End - Index, PerBlock - Index % PerBlock);
      size_t Read = 0;
      if (uintptr_t Block;
          loadSafely(Blocks + Index / PerBlock * sizeof Block, Block))
        At = addElements(At, From.Part,
                         {Block + Index % PerBlock * Stride, Run}, Read);
      IsSound &= Read == Run * Stride;
    }
  };
  uint64_t Taken = admit(Count, Stride);
  At = put(At, Tag::Open);
  AddRange(Start, Start + Taken);
  if (IsSound && Taken && Taken < Count) {
    At = put(At, Tag::Last);
    AddRange(Start + Count - 1, Start + Count);
  }
  return close(At, Count);
}

} // namespace lstrace::runtime
