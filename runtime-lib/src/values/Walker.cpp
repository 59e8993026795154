// Objects, and the parts that are no containers.
#include "values/Walker.h"

using namespace lstrace::format;

namespace lstrace::runtime {

uint64_t Walker::Container::length() const {
  const uint8_t *Field = Data + Part.How.Length;
  const Walk &How = Part.How;
  if (How.LengthSize == sizeof(uint64_t)) [[likely]]
    return load<uint64_t>(Field);
  if (How.LengthSize == sizeof(uint32_t))
    return load<uint32_t>(Field);
  return How.LengthSize == sizeof(uint16_t) ? load<uint16_t>(Field) : *Field;
}

bool Walker::isBaseInPlace(const ObjectBytes &Object, const ValuePart &Base) {
  int64_t Distance;
  return Base.How.First + sizeof(uintptr_t) <= Object.Size &&
         loadSafely(load<uintptr_t>(Object.Data + Base.How.First) -
                        Base.How.Limit,
                    Distance) &&
         Distance == Base.Offset - Base.How.First;
}

bool Walker::isStillThere(uintptr_t Address, size_t Size, const uint8_t *Copy) {
  uint8_t Again[MaxRun];
  return copySafely(Address, Size, Again) == Size && !differ(Again, Copy, Size);
}

[[gnu::always_inline]] inline bool
Walker::packIfShort(Cursor &At, Container From, uintptr_t First, size_t Size) {
  if (Size > min(Limit, MaxRun) || Size > Budget) [[unlikely]]
    return false;
  At = reserve(At, Size + TokenSize);
  if (Size && copySafely(First, Size, At + TokenSize) < Size) [[unlikely]]
    return false;
  if (Depth)
    Budget -= Size;
  else if (uintptr_t Now;
           mayRace(From.Part) && Size &&
           (!loadSafely(From.Address + From.how().First, Now) || Now != First ||
            !isStillThere(First, Size, At + TokenSize)))
    return false;
  At = commitFlat(At, Size, From.Part.Size);
  return true;
}

[[gnu::always_inline]] inline bool Walker::packIfShortString(Cursor &At,
                                                             Container From) {
  uint64_t First = From.word(From.how().First);
  uint64_t Size = From.word(From.how().Length);
  size_t OwnSize = From.Part.Size;
  if (From.Part.IsView) {
    if (isComparing()) {
      At = mixIn(At, Block{First, Size});
      return true;
    }
  } else if (First - From.Address < OwnSize) {
    // libstdc++ keeps a short one in the second half of its object.
    if (First - From.Address != sizeof(Block) || OwnSize != 2 * sizeof(Block) ||
        Size >= sizeof(Block) || Size > Limit) [[unlikely]]
      return false;
    At = reserve(At, sizeof(Block) + TokenSize);
    store(At + TokenSize, load<Block>(From.Data + sizeof(Block)));
    At = commitFlat(At, Size, OwnSize);
    return true;
  }
  return packIfShort(At, From, First, Size);
}

[[gnu::always_inline]] inline Cursor Walker::packPart(Cursor At,
                                                      Container From) {
  if (From.Part.Kind == PartKind::String && packIfShortString(At, From))
    return At;
  return packAnyPart(At, From.Data, From.Address, From.Part);
}

Cursor Walker::packAnyObject(Cursor At, const ObjectBytes &Given,
                             const ValuePart *Parts) {
  ObjectBytes Object = Given;
  if (!Object.Data) {
    auto *Copy = static_cast<uint8_t *>(__builtin_alloca(Object.Size));
    Object.Size = copySafely(Object.Address, Object.Size, Copy);
    Object.Data = Copy;
  }
  At = Parts ? packParts(At, Object, Parts)
             : copy(At, Tag::Bytes, Object.Data, Object.Size);
  return Object.Size < Given.Size ? put(At, Tag::Unreadable) : At;
}

Cursor Walker::packOnePart(Purpose Use, const ObjectBytes &Object,
                           const ValuePart &Part) {
  return packPart(begin(Use), {Object.Data + Part.Offset,
                               Object.Address + Part.Offset, Part});
}

Cursor Walker::packParts(Cursor At, const ObjectBytes &Object,
                         const ValuePart *Part) {
  size_t Done = Object.Start;
  At = hide(At, Done);
  for (; Part->Kind != PartKind::End && Part->Offset < Object.Size;
       Part = Part->next()) {
    if (Part->Kind == PartKind::VirtualBase && isBaseInPlace(Object, *Part))
      continue;
    size_t Offset = Part->Offset, End = Offset + Part->Size;
    const uint8_t *Data = Object.Data + Offset;
    if (Offset > Done) {
      At = copy(At, Tag::Bytes, Object.Data + Done, Offset - Done);
      Done = Offset;
    }
    if (!Part->Size && Offset == Done &&
        Offset + sizeof(uintptr_t) <= Object.Size)
      At = packText(At, *Part, Data);
    if (Part->Kind == PartKind::PartialByte && Offset == Done) {
      uint8_t Byte = maskedByte(*Data, Part->How.Limit);
      At = copy(At, Tag::Bytes, &Byte, 1);
      ++Done;
    }
    // Else a virtual base that is elsewhere, a part in that, or one that is
    // cut.
    bool IsWhole = isHashed(Part->Kind) && Offset == Done && End <= Object.Size;
    End = max(Done, min(End, Object.Size));
    At = IsWhole ? packPart(At, {Data, Object.Address + Offset, *Part})
                 : hide(At, End - Done);
    Done = End;
  }
  return copy(At, Tag::Bytes, Object.Data + Done, Object.Size - Done);
}

[[gnu::always_inline]] inline bool Walker::packIfShortRow(Cursor &At,
                                                          Container From) {
  const ValuePart &Part = From.Part;
  const Walk &How = Part.How;
  uintptr_t First = From.word(How.First);
  size_t Size;
  if (Part.Kind == PartKind::Bounded && How.Other != Walk::Absent) {
    // Views of text are compared by their own bytes.
    if (const ValuePart *Inner = Part.nestedList()) {
      if (!isComparing() || Inner->Kind != PartKind::String || !Inner->IsView ||
          How.ElementSize != sizeof(Block))
        return false;
      forbidRecord();
    }
    uintptr_t End = From.word(How.Length);
    Size = End - First;
    if ((Size | How.ElementSize) & (How.ElementSize - 1) ||
        End > From.word(How.Other))
      return false;
  } else if (Part.Kind != PartKind::LibcxxString || How.ElementSize != 1) {
    return false;
  } else if (uint8_t Marker = From.Data[0]; Marker & 1) {
    Size = From.word(How.Length);
  } else {
    Size = Marker / 2;
    if (Size >= Part.Size || Size > Limit)
      return false;
    At = reserve(At, Size + TokenSize);
    copyWords(At + TokenSize, From.Data + 1, Size);
    At = commitFlat(At, Size, Part.Size);
    return true;
  }
  return First != UnsetWord && packIfShort(At, From, First, Size);
}

Cursor Walker::packAnyPart(Cursor At, const uint8_t *Data, uintptr_t Address,
                           const ValuePart &Part) {
  if ((Part.Kind == PartKind::Bounded || Part.Kind == PartKind::LibcxxString) &&
      packIfShortRow(At, {Data, Address, Part}))
    return At;
  if (Part.Kind == PartKind::Choice)
    return packChoice(At, {Data, Address, Part});
  if (Part.Kind == PartKind::Opaque) {
    if (isComparing()) {
      forbidRecord();
      At = copy(At, Tag::Bytes, Data, Part.Size);
    }
  } else if (isConstructed(Data, Part)) {
    At = packContainer(At, {Data, Address, Part});
  } else {
    At = put(put(At, Tag::Flat), Tag::Flawed, unsigned(Flaw::Unset));
  }
  return put(At, Tag::Hidden, Part.Size);
}

[[gnu::noinline]] Cursor Walker::packChoice(Cursor At,
                                            const Container &Choice) {
  // The index that picks the parts must be the one that is recorded.
  auto *Copy = static_cast<uint8_t *>(__builtin_alloca(Choice.Part.Size));
  copyWords(Copy, Choice.Data, Choice.Part.Size);
  uint64_t Index = Container{Copy, Choice.Address, Choice.Part}.length();
  return packAnyObject(At, {Copy, Choice.Part.Size, Choice.Address},
                       Choice.Part.alternative(Index));
}

/// Another thread may free the elements and get the same block back, all while
/// they are copied. The container then looks unchanged, but a second walk
/// differs.
[[gnu::noinline]] bool Walker::walksAlike(Cursor Start, Cursor End,
                                          const Container &From) {
  if (isComparing())
    return true;
  Walker Second;
  Cursor First = Second.begin(Purpose::Check);
  Second.Depth = 1;
  Second.IsSound = true;
  Checkpoint Empty = Second.checkpoint(First);
  Cursor Last = Second.packElements(First, From);
  return Second.canReturnTo(Empty) && Last - First == End - Start &&
         !differ(First, Start, End - Start);
}

[[gnu::always_inline]] inline Cursor
Walker::packContainer(Cursor At, const Container &From) {
  constexpr size_t MaxRechecked = 80;
  uint8_t Before[MaxRechecked], After[MaxRechecked];
  size_t Size = From.Part.Size;
  bool MayRace = mayRace(From.Part) && Size <= MaxRechecked;
  if (MayRace)
    copyWords(Before, From.Data, Size);
  bool OuterIsSound = !Depth++ || IsSound;
  IsSound = true;
  Checkpoint Start = checkpoint(At);
  At =
      packElements(At, {MayRace ? Before : From.Data, From.Address, From.Part});
  if (!--Depth)
    Budget = BudgetFactor * Limit;
  if (MayRace && IsSound && canReturnTo(Start))
    IsSound = walksAlike(Start.At, At, {Before, From.Address, From.Part});
  if (MayRace)
    IsSound &= copySafely(From.Address, Size, After) == Size &&
               !differ(Before, After, Size);
  if (!IsSound) {
    // What was read is no part of the value, and may be anything.
    if (canReturnTo(Start))
      At = put(Start.At, Tag::Flat);
    At = put(At, Tag::Flawed, unsigned(Flaw::Unsound));
  }
  IsSound = OuterIsSound;
  return At;
}

} // namespace lstrace::runtime
