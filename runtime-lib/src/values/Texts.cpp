// The parts that add a text to a value: a C string, or a name.
#include "values/Capturer.h"
#include "values/SymbolNames.h"

using namespace lstrace::format;

namespace lstrace::runtime {

/// As lengthBeforeNul, for units of any size. It counts bytes.
static size_t sizeBeforeNul(const uint8_t *Text, size_t Size, size_t Unit) {
  if (Unit == 1)
    return lengthBeforeNul(Text, Size);
  for (size_t At = 0; At + Unit <= Size; At += Unit)
    if (!load<uint16_t>(Text + At) && !load<uint16_t>(Text + At + Unit - 2))
      return At;
  return Size;
}

/// A buffer that nothing has written yet has the fill, or the allocator's
/// links.
static bool looksWritten(const uint8_t *Text, size_t Size) {
  constexpr uint32_t UsualControls =
      1 << '\t' | 1 << '\n' | 1 << '\r' | 1 << '\x1b';
  for (const uint8_t *End = Text + Size; Text != End; ++Text)
    if (*Text == UnsetByte || (*Text < ' ' && !(UsualControls >> *Text & 1)))
      return false;
  return true;
}

/// Up to its NUL, which may be the unit just after the first `Bound` bytes.
Cursor Capturer::packCString(Cursor At, const PartPlace &Part,
                             uintptr_t Address, size_t Bound) {
  size_t Unit = Part.Anchor;
  Bound &= -Unit;
  if (Unit > 1)
    At = put(At, Tag::TextUnit, Unit);
  // Most text is short, and what follows it need not be read.
  for (size_t Done = 0, Step = 64; Done <= Bound; Step = MaxRun) {
    size_t Wanted = min(Bound + Unit - Done, Step);
    At = reserve(At, Wanted);
    uint8_t *Text = At + TokenSize;
    size_t Read = copySafely(Address + Done, Wanted, Text);
    size_t Length = sizeBeforeNul(Text, Read, Unit);
    bool Ends = Length < Read;
    if (Part.Detail == MayBeUnwritten &&
        !looksWritten(Text, min(Length, Bound - Done)))
      break;
    Length = Ends ? Length + Unit : min(Length, Bound - Done);
    At = commit(At, Tag::Text, Length, Length);
    if (Ends)
      break;
    if (Read < Wanted)
      return put(At, Tag::Unreadable, 1);
    Done += Wanted;
  }
  return At;
}

/// The name of the code that manages the target says what its type is. If that
/// is a pointer to a function, the reader wants the function's name too.
Cursor Capturer::packTarget(Cursor At, const PartPlace &Part,
                            const uint8_t *Data) {
  auto Manager = load<uintptr_t>(Data);
  uintptr_t Words[2];
  Bytes Name;
  if (Part.Kind == PartKind::ManagedTarget) {
    Name = nameOfFunction(Manager);
    Words[1] = load<uintptr_t>(Data - Part.Detail);
  } else if (loadSafely(Manager, Words)) {
    Name = nameOfVtable(Words[0]);
  }
  if (!Name.Size)
    return At;
  const uint8_t Separator = '\n';
  At =
      copy(copy(At, Tag::Name, Name.Data, Name.Size), Tag::Name, &Separator, 1);
  Name = nameOfFunction(Words[1]);
  return copy(At, Tag::Name, Name.Data, Name.Size);
}

Cursor Capturer::packExpiry(Cursor At, const PartPlace &Part,
                            const uint8_t *Data) {
  static constexpr uint8_t Expired[] = "expired";
  // In both libraries, the count of owners follows the control block's vtable.
  uint32_t Owners;
  uintptr_t Control = load<uintptr_t>(Data + sizeof Control);
  return Control && loadSafely(Control + sizeof Control, Owners) &&
                 Owners == Part.Detail
             ? copy(At, Tag::Name, Expired, sizeof Expired - 1)
             : At;
}

Cursor Capturer::packText(Cursor At, const PartPlace &Part,
                          const uint8_t *Data) {
  auto Pointer = load<uintptr_t>(Data);
  if (!Pointer || !Limit)
    return At;
  Bytes Name;
  switch (Part.Kind) {
  case PartKind::CString:
    return packCString(At, Part, Pointer, Limit);
  case PartKind::BoundedCString:
    return packCString(At, Part, Pointer,
                       min(Limit, load<size_t>(Data + sizeof Pointer)));
  case PartKind::ManagedTarget:
  case PartKind::VirtualTarget:
    return packTarget(At, Part, Data);
  case PartKind::Expiry:
    return packExpiry(At, Part, Data);
  case PartKind::FunctionName:
    Name = nameOfFunction(Pointer);
    break;
  case PartKind::PointeeType:
    if (!loadSafely(Pointer, Pointer))
      break;
    [[fallthrough]];
  case PartKind::DynamicType:
    Name = nameOfVtable(Pointer);
    break;
  default:
    break;
  }
  return copy(At, Tag::Name, Name.Data, Name.Size);
}

} // namespace lstrace::runtime
