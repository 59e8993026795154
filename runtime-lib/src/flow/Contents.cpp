#include "flow/Contents.h"

using namespace lstrace::format;

namespace lstrace::runtime {

/// A container that grows copies its elements to new memory, and that makes the
/// growth none of their sources. Returns how many elements were moved in that
/// way since the last step that showed the container.
static uint64_t countMoved(uintptr_t Object, Located Now) {
  constexpr size_t Remembered = 1021;
  static struct {
    uintptr_t Object;
    Located Elements;
  } Seen[Remembered];
  auto &Last = Seen[Object / sizeof(void *) % Remembered];
  uint64_t Moved = Last.Object == Object && Last.Elements.First != Now.First &&
                           Last.Elements.Count <= Now.Count
                       ? Last.Elements.Count
                       : 0;
  // Threads share the table, so a write that changes nothing would slow them.
  if (Last.Object != Object || Last.Elements.First != Now.First ||
      Last.Elements.Count != Now.Count)
    Last = {Object, Now};
  return Moved;
}

/// The label of a literal that the pointer at `Address` leads to.
static Label labelBehind(uintptr_t Address) {
  uintptr_t Pointer;
  if (!loadSafely(Address, Pointer) || !Shadow::isReadOnly(Pointer))
    return ReadOnlyLabel;
  Spans Own;
  Own.read(Address, sizeof Pointer, reinterpret_cast<uint8_t *>(&Pointer));
  return readOnlyBehind(Own.join());
}

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the node is not open.
ContentsLabeler::ContentsLabeler(uintptr_t Object, uint32_t Site, Claim Claims,
                                 OtherSources Other)
    : Site(Site), Other(Other) {
  *Innermost = {{}, Claims, 0, ReadOnlyLabel, -Object};
}

bool ContentsLabeler::open(uintptr_t Address, uint16_t OwnSize,
                           uintptr_t Pointer) {
  if (Containers == ContentsPlace::MostContainers)
    return false;
  assert(Innermost < Holders + MaxNesting && "the plugin describes no deeper");
  const Holder &Outer = *Innermost++;
  *Innermost = {{++Containers, 0, Outer.Place.Container,
                 uint32_t(Address + Outer.Distance), OwnSize},
                Pointer ? Claim::Nothing : Outer.Claims,
                0,
                Pointer ? labelBehind(Pointer) : ReadOnlyLabel,
                0};
  beginNode(0);
  return true;
}

bool ContentsLabeler::enter(const Container &Found) {
  const ContainerShape &Shape = Found.shape();
  // The bits of a vector<bool> share their words' labels.
  if (Shape.Kind == ContainerKind::Bits ||
      !open(Found.Address, Shape.OwnSize,
            Shape.IsView ? Found.Address + Shape.Anchor : 0))
    return false;
  if (Shape.Kind == ContainerKind::Row && !Shape.IsView &&
      !Innermost->Place.Holder)
    if (uint64_t Moved = countMoved(Found.Address, Found.Found);
        Innermost->Claims == Claim::Written)
      Of.ClaimsFrom = Innermost->ClaimsFrom = Moved * Shape.ElementSize;
  return true;
}

void ContentsLabeler::addBytes(uintptr_t Address, size_t Size,
                               const uint8_t *Shown) {
  // The step's own bytes have their nodes already.
  if (Innermost == Holders)
    return;
  if (!Shown)
    return addRun(Address, Size);
  for (size_t First = 0, End; First < Size; First = End + 1) {
    for (End = First; End < Size && Shown[End];)
      ++End;
    addRun(Address + First, End - First);
  }
}

void ContentsLabeler::addText(const ObjectBytes &Object,
                              const PartPlace &Part) {
  if (Part.Kind != PartKind::CString && Part.Kind != PartKind::BoundedCString)
    return;
  auto First = load<uintptr_t>(Object.Data);
  size_t Most = TheProcess.Settings.Contents;
  if (Part.Kind == PartKind::BoundedCString)
    Most = min(Most, load<size_t>(Object.Data + sizeof First));
  if (!First || !open(Object.Address, 0, Object.Address))
    return;
  moveTo(0, First);
  uint8_t Text[NodeBytes + sizeof(uint64_t)];
  for (size_t Done = 0, Length = NodeBytes; Done < Most && Length == NodeBytes;
       Done += NodeBytes) {
    size_t Read =
        copySafely(First + Done, min<size_t>(Most - Done, NodeBytes), Text);
    Length = lengthBeforeNul(Text, Read);
    addRun(First + Done, min(Length + 1, Read));
  }
  leave();
}

void ContentsLabeler::beginNode(uint64_t Offset) {
  flush();
  IsOpen = true;
  Of = *Innermost;
  Of.Place.Offset = Offset;
  Filled = 0;
  Sources.clear();
}

void ContentsLabeler::addRun(uintptr_t Address, size_t Size) {
  for (size_t Part; Size; Address += Part, Size -= Part) {
    uint64_t Offset = Address + Innermost->Distance;
    if (Offset > UINT32_MAX)
      return;
    uint64_t At = Offset - Of.Place.Offset;
    if (Of.Place.Container != Innermost->Place.Container || At >= NodeBytes ||
        (Filled && Address != Start + At)) {
      beginNode(Offset);
      At = 0;
    }
    Part = min<size_t>(Size, NodeBytes - At);
    if (copySafely(Address, Part, Bytes + At) < Part)
      return;
    Start = Address - At;
    if (At > Filled)
      Sources.add(NoLabel, At - Filled);
    Sources.read(Address, Part, Bytes + At, Of.IfReadOnly);
    Filled = At + Part;
  }
}

void ContentsLabeler::flush() {
  if (!IsOpen)
    return;
  IsOpen = false;
  Sources.addOther(Other.Context);
  Sources.addOther(Other.Chosen);
  Sources.addOther(Of.Place.elementSource());
  Sources.addOther(Of.Place.holderSource());
  Label Node = Sources.appendNode({Site, true, FlowTag::Slices - 1});
  if (Of.Claims == Claim::Nothing)
    return;
  size_t Kept = Of.ClaimsFrom - min<uint64_t>(Of.ClaimsFrom, Of.Place.Offset);
  Sources.forEach([&](size_t At, size_t Length, Label First) {
    size_t End = At + Length;
    At = max(At, Kept);
    if (At < End && First != NoLabel &&
        (Of.Claims == Claim::All || isFromLastCall(First, Node)))
      writeLabels(Start + At, End - At, Bytes + At, advanced(Node, At));
  });
}

void appendContents(const void *Object, size_t Size, const TypeLayout &Layout,
                    uint32_t Site, Claim Claims, OtherSources Other) {
  if (!Layout.PartCount)
    return;
  uintptr_t Address = addressOf(Object);
  uint8_t Copy[MaxValueSize];
  Size = copySafely(Address, min(Size, sizeof Copy), Copy);
  ContentsLabeler Labeler(Address, Site, Claims, Other);
  Capturer().visitContents({Copy, Size, Address}, Layout, Labeler);
}

} // namespace lstrace::runtime
