#include "values/Changes.h"

#include "values/Capturer.h"
#include "values/ChangedPart.h"

#include <utility>

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

using Purpose = Packer::Purpose;

uint64_t &hashIn(uint8_t *Shadow, size_t Size, const PartLayout &Part) {
  return reinterpret_cast<uint64_t *>(Shadow +
                                      alignUp(Size, 8))[Part.HashIndex];
}

bool isConstructed(const ObjectBytes &Object, const PartPlace &Part) {
  const uint8_t *Anchor = Object.Data + Part.Offset + Part.Anchor;
  for (size_t Index = 0; Index < Part.Detail; ++Index)
    if (Anchor[Index] != UnsetByte)
      return true;
  return false;
}

/// 0 if the part has not been constructed. Its tokens stay in `Out`, up to
/// `End`.
[[gnu::always_inline]] inline uint64_t hashOf(const ObjectBytes &Object,
                                              const PartLayout &Part,
                                              Capturer &Out, Cursor &End) {
  End = Out.packPart(Out.start(Purpose::Compare), Object, Part);
  return isConstructed(Object, Part.Place) ? Out.hash(End) : 0;
}

/// Leaves out the words that are zero. `Bits` is padded with zeros to a word.
Cursor packDifferences(Packer &Out, Cursor At, const uint8_t *Bits,
                       size_t Size) {
  constexpr size_t Word = sizeof(uint64_t), Longest = 32 * Word;
  for (size_t Start = 0, End; Start < Size; Start = End) {
    while (Size - Start > Stride && isZero(Bits + Start, Stride))
      Start += Stride;
    while (Start < Size && !load<uint64_t>(Bits + Start))
      Start += Word;
    if (Start >= Size)
      break;
    for (End = Start + Word;
         End < Size && End - Start < Longest && load<uint64_t>(Bits + End);)
      End += Word;
    size_t Length = min(End, Size) - Start;
    At = Out.reserve(At, sizeof(uint16_t) + Length);
    store(At + Packer::TokenSize, uint16_t(Start));
    for (size_t Done = 0; Done < Length; Done += Word)
      store(At + Packer::TokenSize + sizeof(uint16_t) + Done,
            load<uint64_t>(Bits + Start + Done));
    At = Packer::commit(At, Tag::Difference, Length, sizeof(uint16_t) + Length);
  }
  return At;
}

Change noneOrUnseen(const Capturer &Out) {
  return Out.wasCut() ? Change::NoneSeen : Change::None;
}

/// Sets `Bits` to the shown bits that differ from the shadow's, with a 1 in the
/// first byte of each part that has changed. It brings the hashes up to date.
[[gnu::always_inline]] inline Change compare(const ObjectBytes &Object,
                                             const TypeLayout &Layout,
                                             uint8_t *Shadow, uint8_t *Bits,
                                             Capturer &Out) {
  const uint8_t *Shown = Layout.Shown;
  forEachWord(Object.Size, [&]<typename T>(size_t At, T) {
    T Difference = load<T>(Object.Data + At) ^ load<T>(Shadow + At);
    store<T>(Bits + At, Shown ? Difference & load<T>(Shown + At) : Difference);
  });
  forEachPart(Object, Layout, [&](const PartLayout &Part, bool IsWhole) {
    const PartPlace &Place = Part.Place;
    if (Place.Kind == PartKind::VirtualBase)
      zeroWords(Bits + Place.Offset,
                min<size_t>(Place.Size, Object.Size - Place.Offset));
    if (Cursor End; IsWhole && Part.Capture) {
      uint64_t Now = hashOf(Object, Part, Out, End);
      if (std::exchange(hashIn(Shadow, Object.Size, Part), Now) != Now)
        Bits[Place.Offset] = 1;
    }
  });
  return isZero(Bits, Object.Size) ? noneOrUnseen(Out) : Change::Found;
}

[[gnu::noinline]] Change captureChangedParts(const ObjectBytes &Live,
                                             const TypeLayout &Layout,
                                             uint8_t *Shadow,
                                             const Outline *Shape) {
  // One copy is compared, recorded and kept, as another thread may be writing.
  size_t Size = Live.Size;
  auto *Now =
      static_cast<uint8_t *>(__builtin_alloca(2 * Size + sizeof(uint64_t)));
  uint8_t *Bits = Now + Size;
  store(Bits + Size, uint64_t());
  copyWords(Now, Live.Data, Size);
  ObjectBytes Object = {Now, Size, Live.Address};
  Capturer Out;
  Change Seen = compare(Object, Layout, Shadow, Bits, Out);
  copyWords(Shadow, Now, Size);
  if (Seen != Change::Found)
    return Seen;
  if (Shape)
    narrowToChangedPart(*Shape, Object, Bits);
  Out.finish(packDifferences(Out, Out.packObject(Object, Layout), Bits, Size),
             Object.Address);
  return Change::Found;
}

/// The usual change, which is to a small variable, takes one pass.
[[gnu::noinline]] Change captureSmallChange(const ObjectBytes &Object,
                                            const uint8_t *Shown,
                                            uint8_t *Shadow) {
  constexpr size_t Word = sizeof(uint16_t);
  size_t Size = Object.Size;
  uint8_t Record[sizeof(uint32_t) + 2 * Stride + 5 * Word], Now[Stride];
  uint8_t *Value = Record + sizeof(uint32_t) + Word,
          *Bits = Value + Size + 2 * Word;
  copyWords(Now, Object.Data, Size);
  bool Differs = hasAnyBit(Size, [&]<typename T>(size_t Offset, T) {
    T Fresh = load<T>(Now + Offset),
      Mask = Shown ? load<T>(Shown + Offset) : ~T();
    T Difference = (Fresh ^ load<T>(Shadow + Offset)) & Mask;
    store(Value + Offset, masked(Fresh, Mask));
    store(Bits + Offset, Difference);
    return Difference;
  });
  copyWords(Shadow, Now, Size);
  if (!Differs)
    return Change::None;
  size_t Whole = alignUp(Bits + Size - Record, sizeof(uint32_t));
  store(Value - Word, token(Tag::Bytes, Size));
  // The difference starts at offset 0.
  store<uint32_t>(Value + Size, token(Tag::Difference, Size));
  store(Bits + Size, uint32_t());
  store(Record, recordHeader(uint32_t(Builtin::Value), Whole));
  appendRecord(Record, Whole);
  return Change::Found;
}

/// A lone container has no bytes to differ, and is recorded as it was hashed.
[[gnu::noinline]] Change captureLonePart(const ObjectBytes &Object,
                                         const PartLayout &Part,
                                         uint8_t *Shadow) {
  Capturer Out;
  Cursor End;
  uint64_t Now = hashOf(Object, Part, Out, End);
  if (std::exchange(hashIn(Shadow, Object.Size, Part), Now) == Now)
    return noneOrUnseen(Out);
  if (!Out.keepForRecord())
    End = Out.packPart(Out.start(Purpose::Record), Object, Part);
  Out.finish(End, Object.Address);
  return Change::Found;
}

} // namespace

void forgetParts(size_t Size, const TypeLayout &Layout, uint8_t *Shadow) {
  for (uint32_t Index = 0; Index < Layout.PartCount; ++Index)
    if (Layout.Parts[Index].Capture)
      hashIn(Shadow, Size, Layout.Parts[Index]) = 0;
}

void rememberParts(const ObjectBytes &Object, const TypeLayout &Layout,
                   uint8_t *Shadow, size_t Offset, size_t Length) {
  Capturer Scratch;
  forEachPart(Object, Layout, [&](const PartLayout &Part, bool IsWhole) {
    const PartPlace &Place = Part.Place;
    if (Cursor End; Part.Capture && Place.Offset < Offset + Length &&
                    Offset < Place.Offset + Place.Size)
      hashIn(Shadow, Object.Size, Part) =
          IsWhole ? hashOf(Object, Part, Scratch, End) : 0;
  });
}

Change findChange(const ObjectBytes &Object, const TypeLayout &Layout,
                  uint8_t *Shadow) {
  Capturer Out;
  return compare(Object, Layout, Shadow,
                 static_cast<uint8_t *>(__builtin_alloca(Object.Size)), Out);
}

void captureDoubt(const ObjectBytes &Object, const TypeLayout &Layout) {
  Capturer Out;
  Out.finish(Out.put(Out.packObject(Object, Layout), Tag::Perhaps),
             Object.Address);
}

Change captureChange(const ObjectBytes &Object, const TypeLayout &Layout,
                     uint8_t *Shadow, const Outline *Shape) {
  const PartLayout *First = Layout.Parts;
  if (!First && !Shape && Object.Size <= Stride)
    return captureSmallChange(Object, Layout.Shown, Shadow);
  return First && First->Capture && First->Place.Size == Object.Size &&
                 !First->Place.Offset
             ? captureLonePart(Object, *First, Shadow)
             : captureChangedParts(Object, Layout, Shadow, Shape);
}

} // namespace lstrace::runtime
