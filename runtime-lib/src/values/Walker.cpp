// Objects, and the parts that are no containers.
#include "values/Walker.h"

#include "SafeRead.h"
#include "values/SymbolNames.h"

#include <sys/single_threaded.h>

using namespace lstrace::format;

namespace lstrace::runtime {

static constexpr uint64_t UnsetWord = UINT64_MAX / UINT8_MAX * UnsetByte;

uint64_t Walker::Container::length() const {
  const uint8_t *Field = Data + How.Length;
  if (How.LengthSize == sizeof(uint64_t)) [[likely]]
    return load<uint64_t>(Field);
  if (How.LengthSize == sizeof(uint32_t))
    return load<uint32_t>(Field);
  return How.LengthSize == sizeof(uint16_t) ? load<uint16_t>(Field) : *Field;
}

bool Walker::isConstructed(const ObjectBytes &Object, const ValuePart &Part) {
  const uint8_t *Data = Object.Data + Part.Offset;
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

void Walker::packObject(const ObjectBytes &Object, const ValuePart *Part) {
  size_t Done = 0;
  for (; Part && Part->Kind != PartKind::End && Part->Offset < Object.Size;
       Part = Part->next()) {
    size_t End = Part->Offset + Part->Size;
    if (Part->Kind == PartKind::VirtualBase && isBaseInPlace(Object, *Part))
      continue;
    if (Part->Offset > Done) {
      Out.copy(Tag::Bytes, Object.Data + Done, Part->Offset - Done);
      Done = Part->Offset;
    }
    if (!Part->Size) {
      if (Part->Offset + sizeof(uintptr_t) <= Object.Size)
        packText(Part->Kind, load<uintptr_t>(Object.Data + Part->Offset));
    } else if (isHashed(Part->Kind) && Part->Offset == Done &&
               End <= Object.Size) {
      packHashedPart(Object, *Part);
      Done = End;
    } else if (End > Done) {
      // Also a part that is cut, or that a virtual base has hidden.
      End = min(End, Object.Size);
      Out.hide(End - Done);
      Done = End;
    }
  }
  Out.copy(Tag::Bytes, Object.Data + Done, Object.Size - Done);
}

void Walker::packHashedPart(const ObjectBytes &Object, const ValuePart &Part) {
  Container From = {Object.Data + Part.Offset, Object.Address + Part.Offset,
                    Part};
  if (Part.Kind == PartKind::Choice)
    return packChoice(From);
  if (Part.Kind == PartKind::Opaque) {
    if (Out.isComparing())
      Out.mixIn(From.Data, Part.Size);
  } else if (isConstructed(Object, Part)) {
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

void Walker::packContainer(const Container &From) {
  // Elements that another thread has freed meanwhile are not its value. The
  // words that lead to them show that, as they change too.
  constexpr size_t MaxRechecked = 80;
  uint8_t Before[MaxRechecked], After[MaxRechecked];
  size_t Size = From.Part.Size;
  bool MayRace = !Depth && !__libc_single_threaded && Size <= MaxRechecked &&
                 !From.Part.IsView;
  if (!Depth)
    Budget = BudgetFactor * Limit;
  if (MayRace)
    copyWords(Before, From.Data, Size);
  ++Depth;
  bool IsSound =
      packElements({MayRace ? Before : From.Data, From.Address, From.Part});
  --Depth;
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
