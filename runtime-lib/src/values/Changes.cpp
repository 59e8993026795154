#include "values/Changes.h"

#include "values/ChangedPart.h"
#include "values/Walker.h"

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

using Purpose = Packer::Purpose;

uint64_t *hashesOf(uint8_t *Shadow, size_t Size) {
  return reinterpret_cast<uint64_t *>(Shadow + alignUp(Size, 8));
}

/// 0 if it has not been constructed. `End` is where `Walked` has left off.
uint64_t hashOf(const ObjectBytes &Object, const ValuePart &Part,
                const Walker &Walked, Cursor End) {
  return Walker::isConstructed(Object.Data + Part.Offset, Part)
             ? Walked.hash(End)
             : 0;
}

uint64_t hashOf(const ObjectBytes &Object, const ValuePart &Part, Walker &By) {
  return hashOf(Object, Part, By,
                By.packHashedPart(Purpose::Compare, Object, Part));
}

/// Calls `OnBytes(Offset, Size)` for each stretch that is compared as it is,
/// `OnBits(Offset, Mask)` for each byte of which only some bits are, and
/// `OnPart(Part, RecordedHash)` for each part that has a hash.
template <typename BytesVisitor, typename BitsVisitor, typename PartVisitor>
void forEachCompared(const ObjectBytes &Object, const ValuePart *Part,
                     uint8_t *Shadow, BytesVisitor OnBytes, BitsVisitor OnBits,
                     PartVisitor OnPart) {
  uint64_t *Hash = hashesOf(Shadow, Object.Size);
  size_t Done = 0;
  for (; Part->Kind != PartKind::End && Part->Offset < Object.Size;
       Part = Part->next()) {
    if (Part->Kind == PartKind::VirtualBase &&
        Walker::isBaseInPlace(Object, *Part))
      continue;
    size_t End = Part->Offset + Part->Size;
    if (Part->Offset > Done)
      OnBytes(Done, Part->Offset - Done);
    if (isHashed(Part->Kind) && Part->Offset >= Done && End <= Object.Size)
      OnPart(*Part, *Hash);
    else if (Part->Kind == PartKind::PartialByte && Part->Offset >= Done)
      OnBits(Part->Offset, Part->How.Limit);
    Hash += isHashed(Part->Kind);
    Done = max(Done, End);
  }
  if (Done < Object.Size)
    OnBytes(Done, Object.Size - Done);
}

Cursor packDifference(Packer &Out, Cursor At, const uint8_t *Bits,
                      size_t Offset, size_t Size) {
  At = Out.reserve(At, sizeof(uint16_t) + Size);
  store(At + Packer::TokenSize, uint16_t(Offset));
  copyWords(At + Packer::TokenSize + sizeof(uint16_t), Bits, Size);
  return Packer::commit(At, Tag::Difference, Size, sizeof(uint16_t) + Size);
}

/// Leaves out the longer stretches of zeros.
Cursor packDifferences(Packer &Out, Cursor At, const uint8_t *Bits,
                       size_t Size) {
  constexpr size_t LongestGap = 4;
  for (size_t Start = 0; Start < Size;) {
    if (Start + sizeof(uint64_t) <= Size && !load<uint64_t>(Bits + Start)) {
      Start += sizeof(uint64_t);
    } else if (!Bits[Start]) {
      ++Start;
    } else {
      size_t End = Start + 1, Bound = min(Size, Start + Packer::MaxRun / 2);
      for (size_t Next = End; Next < Bound && Next <= End + LongestGap; ++Next)
        End = Bits[Next] ? Next + 1 : End;
      At = packDifference(Out, At, Bits + Start, Start, End - Start);
      Start = End;
    }
  }
  return At;
}

/// The first byte of each hashed part in the shadow says whether it changed.
[[gnu::noinline]] bool captureWhole(const ObjectBytes &Live,
                                    const ValuePart *Parts, uint8_t *Shadow,
                                    const Outline *Shape, Walker &Out) {
  // One copy is compared, recorded and kept, as another thread may be writing.
  size_t Size = Live.Size;
  auto *Now = static_cast<uint8_t *>(__builtin_alloca(2 * Size));
  uint8_t *Bits = Now + Size;
  copyWords(Now, Live.Data, Size);
  forEachWord(Size, [=](size_t At, auto Zero) { store(Bits + At, Zero); });
  ObjectBytes Object = {Now, Size, Live.Address};
  bool HasChanged = false;
  forEachCompared(
      Object, Parts, Shadow,
      [&](size_t Offset, size_t Length) {
        HasChanged |= differ(Now + Offset, Shadow + Offset, Length);
        forEachWord(Length, [&]<typename T>(size_t At, T) {
          At += Offset;
          store<T>(Bits + At, load<T>(Now + At) ^ load<T>(Shadow + At));
        });
      },
      [&](size_t Offset, uint8_t Mask) {
        HasChanged |=
            (Bits[Offset] = (Now[Offset] ^ Shadow[Offset]) & Mask) != 0;
      },
      [&](const ValuePart &Part, uint64_t &) {
        HasChanged |= (Bits[Part.Offset] = Shadow[Part.Offset]) != 0;
      });
  copyWords(Shadow, Now, Size);
  if (!HasChanged)
    return false;
  if (Shape)
    narrowToChangedPart(*Shape, Object, Bits);
  Cursor End = Out.packObject(Purpose::Record, Object, Parts);
  Out.finish(packDifferences(Out, End, Bits, Size), Object.Address);
  return true;
}

Change noneOrUnseen(const Walker &Walked) {
  return Walked.wasCut() ? Change::NoneSeen : Change::None;
}

/// Brings the shadow's hashes up to date, and notes there which have changed.
Change compare(const ObjectBytes &Object, const ValuePart *Parts,
               uint8_t *Shadow, Walker &Out) {
  bool HasChanged = false;
  forEachCompared(
      Object, Parts, Shadow,
      [&](size_t Offset, size_t Size) {
        HasChanged |= differ(Object.Data + Offset, Shadow + Offset, Size);
      },
      [&](size_t Offset, uint8_t Mask) {
        HasChanged |= ((Object.Data[Offset] ^ Shadow[Offset]) & Mask) != 0;
      },
      [&](const ValuePart &Part, uint64_t &Hash) {
        uint64_t Now = hashOf(Object, Part, Out);
        Shadow[Part.Offset] = Now != Hash;
        HasChanged |= Now != Hash;
        Hash = Now;
      });
  return HasChanged ? Change::Found : noneOrUnseen(Out);
}

} // namespace

void forgetParts(size_t Size, const ValuePart *Part, uint8_t *Shadow) {
  for (uint64_t *Hash = hashesOf(Shadow, Size);
       Part && Part->Kind != PartKind::End; Part = Part->next())
    if (isHashed(Part->Kind))
      *Hash++ = 0;
}

void rememberParts(const ObjectBytes &Object, const ValuePart *Parts,
                   uint8_t *Shadow, size_t Offset, size_t Length) {
  // Most stores are to a plain member.
  const ValuePart *Next = Parts;
  while (Next && Next->Kind != PartKind::End &&
         (Next->Offset + Next->Size <= Offset || !isHashed(Next->Kind)))
    Next = Next->next();
  if (!Next || Next->Kind == PartKind::End || Next->Offset >= Offset + Length)
    return;
  Walker Scratch;
  // A virtual base that is not in place yet has no hash of its own.
  if (!Offset && Length >= Object.Size)
    forgetParts(Object.Size, Parts, Shadow);
  forEachCompared(
      Object, Parts, Shadow, [](size_t, size_t) {}, [](size_t, uint8_t) {},
      [&](const ValuePart &Part, uint64_t &Hash) {
        if (Part.Offset < Offset + Length && Offset < Part.Offset + Part.Size)
          Hash = hashOf(Object, Part, Scratch);
      });
}

Change findChange(const ObjectBytes &Object, const ValuePart *Parts,
                  uint8_t *Shadow) {
  Walker Out;
  return compare(Object, Parts, Shadow, Out);
}

void captureDoubt(const ObjectBytes &Object, const ValuePart *Parts) {
  Walker Out;
  Out.finish(
      Out.put(Out.packObject(Purpose::Record, Object, Parts), Tag::Perhaps),
      Object.Address);
}

Change captureChange(const ObjectBytes &Object, const ValuePart *Parts,
                     uint8_t *Shadow, const Outline *Shape) {
  Walker Out;
  // A lone container has no bytes to differ, and is recorded as it was hashed.
  if (isHashed(Parts->Kind) && Parts->Size == Object.Size && !Parts->Offset) {
    uint64_t &Hash = *hashesOf(Shadow, Object.Size);
    Cursor End = Out.packHashedPart(Purpose::Compare, Object, *Parts);
    uint64_t Now = hashOf(Object, *Parts, Out, End);
    if (Now == Hash)
      return noneOrUnseen(Out);
    Hash = Now;
    if (!Out.keepForRecord())
      End = Out.packHashedPart(Purpose::Record, Object, *Parts);
    Out.finish(End, Object.Address);
    return Change::Found;
  }
  Change Seen = compare(Object, Parts, Shadow, Out);
  if (Seen == Change::Found && !captureWhole(Object, Parts, Shadow, Shape, Out))
    return Change::None;
  return Seen;
}

} // namespace lstrace::runtime
