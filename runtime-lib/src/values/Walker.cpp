// Objects, and the parts that are no containers.
#include "values/Walker.h"

#include "values/SymbolNames.h"

using namespace lstrace::format;

namespace lstrace::runtime {

uint64_t Walker::Container::length() const {
  const uint8_t *Field = Data + How.Length;
  if (How.LengthSize == sizeof(uint64_t)) [[likely]]
    return load<uint64_t>(Field);
  if (How.LengthSize == sizeof(uint32_t))
    return load<uint32_t>(Field);
  return How.LengthSize == sizeof(uint16_t) ? load<uint16_t>(Field) : *Field;
}

bool Walker::isConstructed(const uint8_t *Data, const ValuePart &Part) {
  switch (Part.Kind) {
  case PartKind::Opaque:
    for (size_t At = 0; At < Part.Size; ++At)
      if (Data[At] != UnsetByte)
        return true;
    return false;
  case PartKind::Choice:
    return Data[Part.How.Length] != UnsetByte;
  case PartKind::LibcxxString:
    // A short one leaves its other words as they were.
    return load<uint64_t>(Data) != UnsetWord;
  default:
    return load<uint64_t>(Data + Part.How.First) != UnsetWord;
  }
}

bool Walker::isBaseInPlace(const ObjectBytes &Object, const ValuePart &Base) {
  int64_t Distance;
  return Base.How.First + sizeof(uintptr_t) <= Object.Size &&
         loadSafely(load<uintptr_t>(Object.Data + Base.How.First) -
                        Base.How.Limit,
                    Distance) &&
         Distance == Base.Offset - Base.How.First;
}

void Walker::packObject(const ObjectBytes &Object, const ValuePart *Parts) {
  if (Parts)
    packParts(Object, Parts);
  else
    Out.copy(Tag::Bytes, Object.Data, Object.Size);
}

[[gnu::noinline]] size_t
Walker::packRarePart(ObjectBytes Object, const ValuePart &Part, size_t Done) {
  if (Part.Offset >= Object.Size ||
      (Part.Kind == PartKind::VirtualBase && isBaseInPlace(Object, Part)))
    return Done;
  if (Part.Offset > Done) {
    Out.copy(Tag::Bytes, Object.Data + Done, Part.Offset - Done);
    Done = Part.Offset;
  }
  if (!Part.Size && Part.Offset + sizeof(uintptr_t) <= Object.Size)
    packText(Part.Kind, load<uintptr_t>(Object.Data + Part.Offset));
  // A virtual base that is elsewhere, a part in that, or one that is cut.
  size_t End = max(Done, min<size_t>(Part.Offset + Part.Size, Object.Size));
  Out.hide(End - Done);
  return End;
}

inline bool Walker::packIfShortRow(const Container &From) {
  const ValuePart &Part = From.Part;
  const Walk &How = From.How;
  if (Part.Kind == PartKind::LibcxxString && How.ElementSize == 1) {
    size_t Size = From.Data[0] / 2;
    if (From.Data[0] & 1)
      return packIfShort(From.Address, Part, From.word(How.First),
                         From.length());
    if (Size >= Part.Size || Size > Limit)
      return false;
    copyWords(Out.reserve(Size + sizeof(uint16_t)), From.Data + 1, Size);
    Out.commitFlat(Size, Part.Size);
    return true;
  }
  if (Part.Kind != PartKind::Bounded || How.Other == Walk::Absent)
    return false;
  // Views of text are compared by their own bytes.
  if (const ValuePart *Inner = Part.nestedList()) {
    if (!Out.isComparing() || Inner->Kind != PartKind::String ||
        !Inner->IsView || How.ElementSize != sizeof(Block))
      return false;
    Out.forbidRecord();
  }
  uintptr_t First = From.word(How.First), End = From.word(How.Length);
  return !(((End - First) | How.ElementSize) & (How.ElementSize - 1)) &&
         End <= From.word(How.Other) && First != UnsetWord &&
         packIfShort(From.Address, Part, First, End - First);
}

void Walker::packAnyPart(const uint8_t *Data, uintptr_t Address,
                         const ValuePart &Part) {
  Container From = {Data, Address, Part};
  if (packIfShortRow(From))
    return;
  if (Part.Kind == PartKind::Choice)
    return packChoice(From);
  if (Part.Kind == PartKind::Opaque) {
    if (Out.isComparing())
      Out.mixIn(Data, Part.Size);
  } else if (isConstructed(Data, Part)) {
    packContainer(From);
  } else {
    Out.put(Tag::Flat);
    Out.put(Tag::Flawed, unsigned(Flaw::Unset));
  }
  Out.put(Tag::Hidden, Part.Size);
}

void Walker::packChoice(const Container &Choice) {
  // The index that picks the parts must be the one that is recorded.
  auto *Copy = static_cast<uint8_t *>(__builtin_alloca(Choice.Part.Size));
  copyWords(Copy, Choice.Data, Choice.Part.Size);
  uint64_t Index = Container{Copy, Choice.Address, Choice.Part}.length();
  const ValuePart *Alternative = Choice.Part.nestedList();
  while (Alternative->How.Limit != Index &&
         Alternative->next()->Kind != PartKind::End)
    Alternative = Alternative->next();
  packObject({Copy, Choice.Part.Size, Choice.Address},
             Alternative->nestedList());
}

[[gnu::always_inline]] inline void
Walker::packContainer(const Container &From) {
  constexpr size_t MaxRechecked = 80;
  uint8_t Before[MaxRechecked], After[MaxRechecked];
  size_t Size = From.Part.Size;
  bool MayRace = mayRace(From.Part) && Size <= MaxRechecked;
  if (MayRace)
    copyWords(Before, From.Data, Size);
  ++Depth;
  bool IsSound =
      packElements({MayRace ? Before : From.Data, From.Address, From.Part});
  if (!--Depth)
    Budget = BudgetFactor * Limit;
  if (!IsSound || (MayRace && (copySafely(From.Address, Size, After) < Size ||
                               differ(Before, After, Size))))
    Out.put(Tag::Flawed, unsigned(Flaw::Unsound));
}

/// Up to its NUL, which one byte more than the limit may be.
static void packCString(Packer &Out, uintptr_t Address, size_t Limit) {
  // Most text is short, and what follows it need not be read.
  for (size_t Done = 0, Step = 64; Done <= Limit; Step = Packer::MaxRun) {
    size_t Wanted = min(Limit + 1 - Done, Step);
    uint8_t *Text = Out.reserve(Wanted);
    size_t Read = copySafely(Address + Done, Wanted, Text), Length = 0;
    while (Length < Read && Text[Length])
      ++Length;
    bool Ends = Length < Read;
    Length = Ends ? Length + 1 : min(Length, Limit - Done);
    Out.commit(Tag::Text, Length, Length);
    if (Ends)
      return;
    if (Read < Wanted)
      return Out.put(Tag::Unreadable, 1);
    Done += Wanted;
  }
}

void Walker::packText(PartKind Kind, uintptr_t Pointer) {
  if (!Pointer || !Limit ||
      (Kind == PartKind::PointeeType && !loadSafely(Pointer, Pointer)))
    return;
  if (Kind == PartKind::CString)
    return packCString(Out, Pointer, Limit);
  Bytes Name = Kind == PartKind::FunctionName ? nameOfFunction(Pointer)
                                              : nameOfVtable(Pointer);
  Out.copy(Tag::Name, Name.Data, Name.Size);
}

} // namespace lstrace::runtime
