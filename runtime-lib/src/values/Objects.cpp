// Captures an object part by part. That is for an object that its own routine
// cannot capture: only a stretch of it is wanted or can be read, it has a text,
// or the routine has faulted.
#include "flow/Contents.h"
#include "values/Capturer.h"

using namespace lstrace::format;

namespace lstrace::runtime {

bool isBaseInPlace(const ObjectBytes &Object, const PartPlace &Base) {
  return Base.Anchor + sizeof(uintptr_t) <= Object.Size &&
         LSTRACE_HOOK(is_base_in_place)(
             load<uintptr_t>(Object.Data + Base.Anchor), Base.Detail,
             Base.Offset - Base.Anchor);
}

Cursor Capturer::packBytes(Cursor At, const uint8_t *Data, uintptr_t Address,
                           size_t Size, const uint8_t *Shown) {
  if (!Labeler)
    return copy(At, Tag::Bytes, Data, Size, Shown);
  Labeler->addBytes(Address, Size, Shown);
  return At;
}

Cursor Capturer::packPartCarefully(Cursor At, const ObjectBytes &Object,
                                   const PartLayout &Part) {
  const PartPlace &Place = Part.Place;
  assert(Place.Offset + Place.Size <= Object.Size && !ReadsDirectly);
  auto *Copy = static_cast<uint8_t *>(__builtin_alloca(Place.Size));
  copyWords(Copy, Object.Data + Place.Offset, Place.Size);
  InlineEnd = nullptr;
  Hash = 0;
  return Part.Capture(this, At, Copy, Object.Address + Place.Offset, 1);
}

Cursor Capturer::packByParts(Cursor At, const ObjectBytes &Given,
                             const TypeLayout &Layout) {
  ObjectBytes Object = Given;
  assert(!Layout.Shown || Object.Size <= Layout.Size);
  size_t Wanted = Object.Size, Done = Object.Start;
  if (!Object.Data) {
    auto *Copy = static_cast<uint8_t *>(__builtin_alloca(Wanted));
    Object.Size = copySafely(Object.Address, Wanted, Copy);
    Object.Data = Copy;
  }
  auto AddBytesUpTo = [&](size_t End) {
    if (Done < End)
      At = copy(At, Tag::Bytes, Object.Data + Done, End - Done,
                Layout.Shown ? Layout.Shown + Done : nullptr);
    Done = max(Done, End);
  };
  At = hide(At, Done);
  forEachPart(Object, Layout, [&](const PartLayout &Part, bool IsWhole) {
    const PartPlace &Place = Part.Place;
    AddBytesUpTo(Place.Offset);
    size_t End = max(Done, min<size_t>(Place.Offset + Place.Size, Object.Size));
    if (IsWhole && Part.Capture)
      At = packPart(At, Object, Part);
    else if (IsWhole && isText(Place.Kind) &&
             Place.Offset + sizeof(uintptr_t) <= Object.Size)
      At = packText(At, Place, Object.Data + Place.Offset);
    else
      At = hide(At, End - Done);
    Done = End;
  });
  AddBytesUpTo(Object.Size);
  return Object.Size < Wanted ? put(At, Tag::Unreadable) : At;
}

void Capturer::visitContents(const ObjectBytes &Object,
                             const TypeLayout &Layout,
                             ContentsLabeler &Visitor) {
  Labeler = &Visitor;
  MayRace = false;
  forEachPart(Object, Layout, [&](const PartLayout &Part, bool IsWhole) {
    // The labeler appends as it goes, so a routine must not be run twice.
    if (IsWhole && Part.Capture)
      packPartCarefully(start(Purpose::Discard), Object, Part);
    else if (IsWhole)
      Visitor.addText(Object, Part.Place);
  });
}

} // namespace lstrace::runtime
