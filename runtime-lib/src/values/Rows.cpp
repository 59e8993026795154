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

bool Walker::refuse() {
  Out.put(Tag::Flat);
  return false;
}

uint64_t Walker::admit(uint64_t Count, size_t ElementSize) {
  size_t Room = min(Limit, Budget);
  if (Count > Room || Count * ElementSize > Room)
    Count = uint32_t(Room) / uint32_t(ElementSize);
  Budget -= Count * ElementSize;
  return Count;
}

bool Walker::packElements(const Container &From) {
  const Walk &How = From.How;
  uintptr_t First = From.word(How.First);
  switch (From.Part.Kind) {
  case PartKind::LibcxxString:
    if (uint8_t Marker = From.Data[0]; !(Marker & 1))
      return packRow(From, {From.Address + How.ElementSize, Marker / 2U});
    [[fallthrough]];
  case PartKind::String:
  case PartKind::Counted: {
    uint64_t Count = From.length();
    return How.Limit && Count > How.Limit ? refuse()
                                          : packRow(From, {First, Count});
  }
  case PartKind::Bounded: {
    uintptr_t End = From.word(How.Length);
    if (How.Other != Walk::Absent && End > From.word(How.Other))
      return refuse();
    return packRow(From, {First, distance(First, End, How.ElementSize)});
  }
  case PartKind::Fixed:
    return packRow(From, {First, How.Limit});
  case PartKind::Prefixed: {
    uint64_t Count;
    return loadSafely(First - How.Limit, Count) ? packRow(From, {First, Count})
                                                : refuse();
  }
  case PartKind::CountedBits:
    return packBits({First, From.length()});
  case PartKind::BoundedBits: {
    uint64_t Words = distance(First, From.word(How.Length), sizeof(uint64_t));
    uint32_t Bits = load<uint32_t>(From.Data + How.Length + sizeof(uintptr_t));
    return Words >= AddressLimit || Bits >= 64
               ? refuse()
               : packBits({First, 64 * Words + Bits});
  }
  case PartKind::CountedBlocks:
    return packBlocks(From, First, How.Limit, From.word(How.Other),
                      From.length());
  case PartKind::BoundedBlocks: {
    struct Position {
      uintptr_t Element, BlockStart, BlockEnd, Block;
    };
    auto Start = load<Position>(From.Data + How.First);
    auto End = load<Position>(From.Data + How.Length);
    if (Start.Element == End.Element)
      return packRow(From, {0, 0});
    uint32_t Size = How.ElementSize;
    uint64_t PerBlock = distance(Start.BlockStart, Start.BlockEnd, Size);
    uint64_t Skipped = distance(Start.BlockStart, Start.Element, Size);
    uint64_t InLast = distance(End.BlockStart, End.Element, Size);
    uint64_t Blocks = distance(Start.Block, End.Block, sizeof(uintptr_t));
    if (PerBlock > UINT16_MAX || Skipped >= PerBlock || InLast >= PerBlock ||
        Blocks >= AddressLimit)
      return refuse();
    return packBlocks(From, Start.Block, PerBlock, Skipped,
                      Blocks * PerBlock + InLast - Skipped);
  }
  case PartKind::Chain:
    return packChain(From);
  case PartKind::Tree:
    return packTree(From);
  default:
    return refuse();
  }
}

size_t Walker::addElements(const Container &From, Row Elements) {
  size_t Stride = From.How.ElementSize, Size = Elements.Count * Stride;
  size_t Done = 0;
  if (!From.Part.Nested) {
    for (size_t Read = Packer::MaxRun; Done < Size && Read == Packer::MaxRun;
         Done += Read) {
      size_t Wanted = min(Size - Done, Packer::MaxRun);
      Read = copySafely(Elements.Address + Done, Wanted, Out.reserve(Wanted));
      Out.commit(Tag::Bytes, Read, Read);
    }
    return Done;
  }
  // Several are read at once, as a read may be a system call.
  size_t Kept = min<size_t>(Stride, MaxValueSize);
  size_t Batch = Size <= MaxPieceSize
                     ? Size
                     : max(MaxPieceSize - MaxPieceSize % Stride, Kept);
  auto *Copy = static_cast<uint8_t *>(__builtin_alloca(Batch));
  const ValuePart &Inner = *From.Part.nestedList();
  bool IsOnePart = isHashed(Inner.Kind) && Inner.Size == Stride;
  while (Done < Size) {
    size_t Wanted = min(Size - Done, Batch);
    size_t Read = copySafely(Elements.Address + Done, Wanted, Copy);
    for (size_t At = 0; At + Kept <= Read; At += Stride, Done += Stride)
      if (IsOnePart)
        packHashedPart({Copy + At, Stride, Elements.Address + Done}, Inner);
      else
        addElement(From, Elements.Address + Done, Copy + At);
    if (Read < Wanted)
      break;
  }
  return Done;
}

bool Walker::packRow(const Container &From, Row Elements) {
  size_t Stride = From.How.ElementSize;
  bool IsView = From.Part.IsView;
  if (IsView && Out.isComparing()) {
    Out.mixIn(Block{Elements.Address, Elements.Count});
    return true;
  }
  size_t Size = Elements.Count * Stride;
  // A short string's text is in its object, and ends there.
  size_t Inside = Elements.Address - From.Address;
  if (!isPossible(Elements.Count, Stride) ||
      (!IsView && Inside < From.Part.Size && Size > From.Part.Size - Inside))
    return refuse();

  uint64_t Taken = admit(Elements.Count, Stride);
  Out.put(Tag::Open);
  size_t Read = addElements(From, {Elements.Address, Taken});
  if (Taken && Taken < Elements.Count && Read == Taken * Stride) {
    Out.put(Tag::Last);
    addElements(From, {Elements.Address + Size - Stride, 1});
  }
  Out.close(Elements.Count);
  return Read || !Taken;
}

bool Walker::packBits(Row Bits) {
  if (Bits.Count >= AddressLimit)
    return refuse();
  size_t Size = (Bits.Count + 7) / 8, Taken = admit(Size, 1), Done = 0;
  Out.put(Tag::Open);
  for (size_t Run; Done < Taken; Done += Run) {
    Run = min(Taken - Done, Packer::MaxRun);
    uint8_t *To = Out.reserve(Run);
    if (copySafely(Bits.Address + Done, Run, To) < Run)
      break;
    // The bits past the end are no part of the value.
    if (Done + Run == Size)
      To[Run - 1] &= 0xff >> (-Bits.Count % 8);
    Out.commit(Tag::Bytes, Run, Run);
  }
  if (uint8_t Last;
      Taken && Taken < Size && loadSafely(Bits.Address + Size - 1, Last)) {
    Last = Last >> (Bits.Count - 1) % 8 & 1;
    Out.put(Tag::Last);
    Out.copy(Tag::Bytes, &Last, 1);
  }
  Out.close(Bits.Count);
  return Done == Taken;
}

bool Walker::packBlocks(const Container &From, uintptr_t Blocks,
                        uint64_t PerBlock, uint64_t Start, uint64_t Count) {
  size_t Stride = From.How.ElementSize;
  if (!isPossible(Count, Stride) || !isPossible(Start, Stride))
    return refuse();
  auto AddRange = [&](uint64_t Index, uint64_t End) {
    for (uint64_t Run; Index < End; Index += Run) {
      Run = min(End - Index, PerBlock - Index % PerBlock);
      uintptr_t Block;
      if (!loadSafely(Blocks + Index / PerBlock * sizeof Block, Block) ||
          addElements(From, {Block + Index % PerBlock * Stride, Run}) <
              Run * Stride)
        return false;
    }
    return true;
  };
  uint64_t Taken = admit(Count, Stride);
  Out.put(Tag::Open);
  bool IsSound = AddRange(Start, Start + Taken);
  if (IsSound && Taken && Taken < Count) {
    Out.put(Tag::Last);
    IsSound = AddRange(Start + Count - 1, Start + Count);
  }
  Out.close(Count);
  return IsSound;
}

} // namespace lstrace::runtime
