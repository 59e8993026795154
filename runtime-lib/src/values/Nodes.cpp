// The containers that keep each element in a node of its own. Every link that
// can be checked is: one that is wrong leads to elements that were never there.
#include "values/Walker.h"

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

size_t nodeSize(const Walk &How) {
  return How.Element + min(How.ElementSize, MaxValueSize);
}

} // namespace

bool Walker::addLastNode(const Container &From, uintptr_t Node) {
  Out.put(Tag::Last);
  return addElements(From, {Node + From.How.Element, 1}) != 0;
}

/// `Count` may be UnknownCount. It is then set, if the end is found.
bool Walker::addChain(const Container &From, uint64_t &Count) {
  constexpr size_t MaxRemembered = 256, MaxCounted = 1024;
  const Walk &How = From.How;
  bool IsRing = How.Previous != Walk::Absent;
  uintptr_t End = IsRing ? From.Address + How.First - How.Next : 0;
  uintptr_t Node = From.word(How.First), Before = End;
  // A ring that is still all zeros has no links yet.
  if (!Count || (!Node && Count == UnknownCount))
    return Count = 0, Node == End || !Node;

  uint64_t Room = admit(Count, How.ElementSize);
  size_t Size = nodeSize(How);
  size_t Remembered = IsRing ? 0 : min(Room, MaxRemembered);
  auto *Visited = static_cast<uintptr_t *>(
      __builtin_alloca(Remembered * sizeof(uintptr_t) + Size));
  auto *Copy = reinterpret_cast<uint8_t *>(Visited + Remembered);
  uint64_t Taken = 0;
  for (; Node != End && Taken < Room; ++Taken) {
    if (copySafely(Node, Size, Copy) < Size ||
        (IsRing && load<uintptr_t>(Copy + How.Previous) != Before))
      return false;
    if (Taken < Remembered)
      Visited[Taken] = Node;
    addElement(From, Node + How.Element, Copy + How.Element);
    Before = Node;
    Node = load<uintptr_t>(Copy + How.Next);
  }
  Budget += (Room - Taken) * How.ElementSize;
  if (Node == End && Count == UnknownCount)
    Count = Taken;
  if (Node == End || Taken == Count)
    return Node == End && Taken == Count;
  // After a cycle, the next node is one that has been visited.
  for (size_t Index = 0; Index < min(Taken, Remembered); ++Index)
    if (Visited[Index] == Node)
      return false;
  if (!Taken)
    return true;

  for (uint64_t Seen = Taken;
       Count == UnknownCount && Seen < Taken + MaxCounted;) {
    Before = Node;
    if (!loadSafely(Before + How.Next, Node))
      return false;
    if (++Seen; Node == End)
      Count = Seen;
  }
  if (IsRing)
    return addLastNode(From, From.word(How.First - How.Next + How.Previous));
  return Node != End || addLastNode(From, Before);
}

bool Walker::packChain(const Container &From) {
  bool IsCounted = From.How.Length != Walk::Absent;
  uint64_t Count = IsCounted ? From.length() : UnknownCount;
  if (IsCounted && Count >= AddressLimit)
    return refuse();
  Out.put(Tag::Open);
  bool IsSound = addChain(From, Count);
  Out.close(Count);
  return IsSound;
}

bool Walker::addTree(const Container &From, uint64_t Count) {
  // A red-black tree this deep has 2^32 nodes.
  constexpr size_t MaxHeight = 64;
  const Walk &How = From.How;
  uintptr_t Root = From.word(How.First);
  if (!Count || !Root)
    return !Count && !Root;
  uint64_t Wanted = admit(Count, How.ElementSize);
  if (!Wanted)
    return true;

  size_t Size = nodeSize(How), Height = 0;
  auto *Copy = static_cast<uint8_t *>(__builtin_alloca(Size));
  auto Link = [Copy](size_t Offset) { return load<uintptr_t>(Copy + Offset); };
  uintptr_t Copied = 0;
  // The root's parent is in the container.
  auto Visit = [&](uintptr_t Node, uintptr_t Parent) {
    return copySafely(Copied = Node, Size, Copy) == Size &&
           (Parent ? Link(How.Parent) == Parent
                   : Link(How.Parent) - From.Address < From.Part.Size);
  };
  uintptr_t Pending[MaxHeight], Node = Root, Parent = 0;
  for (uint64_t Taken = 0; Taken < Wanted; ++Taken) {
    for (; Node; Parent = Node, Node = Link(How.Previous)) {
      if (Height == MaxHeight || !Visit(Node, Parent) ||
          Link(How.Previous) == (Link(How.Next) ?: 1))
        return false;
      Pending[Height++] = Node;
    }
    if (!Height)
      return false;
    Parent = Pending[--Height];
    if (Parent != Copied && copySafely(Parent, Size, Copy) < Size)
      return false;
    Copied = Parent;
    addElement(From, Parent + How.Element, Copy + How.Element);
    Node = Link(How.Next);
  }
  if (bool IsOver = !Node && !Height; IsOver || Wanted == Count)
    return IsOver && Wanted == Count;

  for (Node = Root, Parent = Height = 0; Node;
       Parent = Node, Node = Link(How.Next))
    if (Height++ == MaxHeight || !Visit(Node, Parent))
      return false;
  Out.put(Tag::Last);
  addElement(From, Parent + How.Element, Copy + How.Element);
  return true;
}

bool Walker::packTree(const Container &From) {
  uint64_t Count = From.length();
  if (Count >= AddressLimit)
    return refuse();
  Out.put(Tag::Open);
  bool IsSound = addTree(From, Count);
  Out.close(Count);
  return IsSound;
}

} // namespace lstrace::runtime
