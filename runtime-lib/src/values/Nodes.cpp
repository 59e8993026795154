// The containers that keep each element in a node of its own. Every link that
// can be checked is: one that is wrong leads to elements that were never there.
#include "values/Walker.h"

#include <utility>

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

size_t nodeSize(const Walk &How) {
  return How.Element + min(How.ElementSize, MaxValueSize);
}

} // namespace

Cursor Walker::addLastNode(Cursor At, const Container &From, uintptr_t Node) {
  size_t Read;
  At = addElements(put(At, Tag::Last), From.Part,
                   {Node + From.how().Element, 1}, Read);
  return soundIf(Read, At);
}

/// `Count` may be UnknownCount. It is then set, if the end is found.
Cursor Walker::addChain(Cursor At, const Container &From, uint64_t &Count) {
  constexpr size_t MaxRemembered = 256, MaxCounted = 1024;
  const ValuePart &Part = From.Part;
  const Walk &How = Part.How;
  bool IsRing = How.Previous != Walk::Absent;
  uintptr_t End = IsRing ? From.Address + How.First - How.Next : 0;
  uintptr_t Node = From.word(How.First), Before = End;
  // A ring that is still all zeros has no links yet.
  if (!Count || (!Node && Count == UnknownCount))
    return Count = 0, soundIf(Node == End || !Node, At);

  uint64_t Room = admit(Count, How.ElementSize);
  size_t Size = nodeSize(How);
  size_t Remembered = IsRing ? 0 : min(Room, MaxRemembered);
  auto *Visited = static_cast<uintptr_t *>(
      __builtin_alloca(Remembered * sizeof(uintptr_t) + Size));
  auto *Data = reinterpret_cast<uint8_t *>(Visited + Remembered);
  uint64_t Taken = 0;
  for (; Node != End && Taken < Room; ++Taken) {
    if (copySafely(Node, Size, Data) < Size ||
        (IsRing && load<uintptr_t>(Data + How.Previous) != Before))
      return soundIf(false, At);
    if (Taken < Remembered)
      Visited[Taken] = Node;
    Before = Node;
    Node = load<uintptr_t>(Data + How.Next);
    At = addElement(At, Part, Before + How.Element, Data + How.Element);
  }
  Budget += (Room - Taken) * How.ElementSize;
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
    if (!loadSafely(Before + How.Next, Node))
      return soundIf(false, At);
    if (++Seen; Node == End)
      Count = Seen;
  }
  if (IsRing)
    return addLastNode(At, From,
                       From.word(How.First - How.Next + How.Previous));
  return Node == End ? addLastNode(At, From, Before) : At;
}

Cursor Walker::packChain(Cursor At, const Container &From) {
  bool IsCounted = From.how().Length != Walk::Absent;
  uint64_t Count = IsCounted ? From.length() : UnknownCount;
  if (IsCounted && Count >= AddressLimit)
    return refuse(At);
  At = addChain(put(At, Tag::Open), From, Count);
  return close(At, Count);
}

Cursor Walker::addTree(Cursor At, const Container &From, uint64_t Count) {
  // A red-black tree this deep has 2^32 nodes.
  constexpr size_t MaxHeight = 64;
  const ValuePart &Part = From.Part;
  const Walk &How = Part.How;
  uintptr_t Root = From.word(How.First);
  if (!Count || !Root)
    return soundIf(!Count && !Root, At);
  uint64_t Wanted = admit(Count, How.ElementSize);
  if (!Wanted)
    return At;

  size_t Size = nodeSize(How), Height = 0;
  auto *Data = static_cast<uint8_t *>(__builtin_alloca(Size));
  auto Link = [Data](size_t Offset) { return load<uintptr_t>(Data + Offset); };
  uintptr_t Seen = 0;
  // The root's parent is in the container.
  auto Visit = [&](uintptr_t Node, uintptr_t Parent) {
    return copySafely(Seen = Node, Size, Data) == Size &&
           (Parent ? Link(How.Parent) == Parent
                   : Link(How.Parent) - From.Address < Part.Size);
  };
  uintptr_t Pending[MaxHeight], Node = Root, Parent = 0;
  for (uint64_t Left = Wanted; Left; --Left) {
    while (Node) {
      if (Height == MaxHeight || !Visit(Node, Parent))
        return soundIf(false, At);
      Pending[Height++] = Parent = Node;
      Node = Link(How.Previous);
      if (Node == (Link(How.Next) ?: 1))
        return soundIf(false, At);
    }
    if (!Height)
      return soundIf(false, At);
    Parent = Pending[--Height];
    if (std::exchange(Seen, Parent) != Parent &&
        copySafely(Parent, Size, Data) < Size)
      return soundIf(false, At);
    Node = Link(How.Next);
    At = addElement(At, Part, Parent + How.Element, Data + How.Element);
  }
  if (bool IsOver = !Node && !Height; IsOver || Wanted == Count)
    return soundIf(IsOver && Wanted == Count, At);

  for (Node = Root, Parent = Height = 0; Node;
       Parent = Node, Node = Link(How.Next))
    if (Height++ == MaxHeight || !Visit(Node, Parent))
      return soundIf(false, At);
  return addLastNode(At, From, Parent);
}

Cursor Walker::packTree(Cursor At, const Container &From) {
  uint64_t Count = From.length();
  if (Count >= AddressLimit)
    return refuse(At);
  return close(addTree(put(At, Tag::Open), From, Count), Count);
}

} // namespace lstrace::runtime
