// The containers that keep each element in a node of its own. Every link that
// can be checked is: one that is wrong leads to elements that were never there.
#include "flow/Contents.h"
#include "values/Capturer.h"

using namespace lstrace::format;

namespace lstrace::runtime {

static size_t nodeSize(const ContainerShape &Shape) {
  return Shape.Element + min(Shape.ElementSize, MaxValueSize);
}

/// `Data` has the nodeSize bytes of the node.
[[gnu::always_inline]] inline Cursor
Capturer::addNode(Cursor At, const Container &From, uint64_t Index,
                  uintptr_t Node, const uint8_t *Data) {
  const ContainerShape &Shape = From.shape();
  uintptr_t Element = Node + Shape.Element;
  if (size_t Read; Labeler)
    return addElements(At, From, {Index, Element, 1}, Read);
  if (CaptureRoutine *Routine = From.Layout.CaptureElements)
    return Routine(this, At, Data + Shape.Element, Element, 1);
  size_t Kept = min(Shape.ElementSize, MaxValueSize);
  return hide(copy(At, Tag::Bytes, Data + Shape.Element, Kept),
              Shape.ElementSize - Kept);
}

/// `Count` may be UnknownCount. It is then set, if the end is found.
[[gnu::always_inline]] inline Cursor
Capturer::addChain(Cursor At, const Container &From, uint64_t &Count) {
  constexpr size_t MaxRemembered = 256, MaxCounted = 1024;
  const ContainerShape Shape = From.shape();
  bool IsRing = Shape.Previous != ContainerShape::NoLink;
  // The container has the links of one more node, which has no element.
  size_t OwnNode = Shape.Anchor - Shape.Next;
  uintptr_t End = IsRing ? From.Address + OwnNode : 0;
  uintptr_t Node = From.Found.First, Before = End;
  // A ring that is still all zeros has no links yet.
  if (!Count || (!Node && Count == UnknownCount))
    return Count = 0, soundIf(Node == End || !Node, At);

  uint64_t Room = admit(Count, Shape.ElementSize);
  size_t Size = nodeSize(Shape);
  size_t Remembered = IsRing ? 0 : min(Room, MaxRemembered);
  auto *Visited = static_cast<uintptr_t *>(
      __builtin_alloca(Remembered * sizeof(uintptr_t) + scratchFor(Size)));
  auto *Scratch = reinterpret_cast<uint8_t *>(Visited + Remembered);
  uint64_t Taken = 0;
  for (; Node != End && Taken < Room; ++Taken) {
    const uint8_t *Data = read(Node, Size, Scratch);
    if (!Data || (IsRing && load<uintptr_t>(Data + Shape.Previous) != Before))
      return soundIf(false, At);
    if (Taken < Remembered)
      Visited[Taken] = Node;
    Before = Node;
    Node = load<uintptr_t>(Data + Shape.Next);
    At = addNode(At, From, Taken, Before, Data);
  }
  Budget += (Room - Taken) * Shape.ElementSize;
  if (Node == End && Count == UnknownCount)
    Count = Taken;
  if (Node == End || Taken == Count)
    return soundIf(Node == End && Taken == Count, At);
  // After a cycle, the next node is one that has been visited.
  for (size_t Index = 0; Index < min(Taken, Remembered); ++Index)
    if (Visited[Index] == Node)
      return soundIf(false, At);
  if (!Taken)
    return At;

  for (uint64_t Seen = Taken;
       Count == UnknownCount && Seen < Taken + MaxCounted;) {
    Before = Node;
    if (!loadSafely(Before + Shape.Next, Node))
      return soundIf(false, At);
    if (++Seen; Node == End)
      Count = Seen;
  }
  if (IsRing)
    Before = load<uintptr_t>(From.Data + OwnNode + Shape.Previous);
  return IsRing || Node == End
             ? addLast(At, From, {Count - 1, Before + Shape.Element, 1})
             : At;
}

Cursor Capturer::packChain(Cursor At, const Container &From) {
  uint64_t Count = From.Found.Count;
  At = addChain(put(At, Tag::Open), From, Count);
  return close(At, Count);
}

/// Goes through the tree in order, with a stack of the nodes whose left
/// subtrees are being visited.
[[gnu::always_inline]] inline Cursor Capturer::addTree(Cursor At,
                                                       const Container &From) {
  // A red-black tree this deep has 2^32 nodes.
  constexpr size_t MaxHeight = 64;
  const ContainerShape Shape = From.shape();
  auto [Root, Count] = From.Found;
  if (!Count || !Root)
    return soundIf(!Count && !Root, At);
  uint64_t Wanted = admit(Count, Shape.ElementSize);
  if (!Wanted)
    return At;

  size_t Size = nodeSize(Shape), Height = 0;
  auto *Scratch = static_cast<uint8_t *>(__builtin_alloca(scratchFor(Size)));
  const uint8_t *Data = read(Root, Size, Scratch);
  auto Link = [&](size_t Offset) { return load<uintptr_t>(Data + Offset); };
  // The root's parent is in the container.
  uintptr_t Top = Data ? Link(Shape.Parent) : 0;
  if (Top - From.Address >= Shape.OwnSize)
    return soundIf(false, At);
  uintptr_t Pending[MaxHeight], Node = Root, Parent = Top;
  auto Descend = [&](size_t Side) {
    Data = read(Node, Size, Scratch);
    if (Height == MaxHeight || !Data || Link(Shape.Parent) != Parent)
      return false;
    Pending[Height++] = Parent = Node;
    Node = Link(Side);
    return !Node || Link(Shape.Previous) != Link(Shape.Next);
  };
  for (uint64_t Index = 0; Index < Wanted; ++Index) {
    while (Node)
      if (!Descend(Shape.Previous))
        return soundIf(false, At);
    if (!Height)
      return soundIf(false, At);
    Parent = Pending[--Height];
    Data = read(Parent, Size, Scratch);
    if (!Data)
      return soundIf(false, At);
    Node = Link(Shape.Next);
    At = addNode(At, From, Index, Parent, Data);
  }
  if (bool IsOver = !Node && !Height; IsOver || Wanted == Count)
    return soundIf(IsOver && Wanted == Count, At);

  for (Node = Root, Parent = Top, Height = 0; Node;)
    if (!Descend(Shape.Next))
      return soundIf(false, At);
  return addNode(put(At, Tag::Last), From, Count - 1, Parent, Data);
}

Cursor Capturer::packTree(Cursor At, const Container &From) {
  return close(addTree(put(At, Tag::Open), From), From.Found.Count);
}

} // namespace lstrace::runtime
