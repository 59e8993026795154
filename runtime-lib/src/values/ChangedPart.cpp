#include "values/ChangedPart.h"

#include "System.h"
#include "Words.h"

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

/// A node of an outline, at its place in the object.
struct PlacedNode {
  const Outline *Node = nullptr;
  size_t FirstBit = 0, EndBit = 0;
};

struct ChangeSearch {
  const uint8_t *Difference;
  /// Gets the first changed bit of each innermost node.
  uint8_t *Flags;

  /// `EndBit` or more, if none has changed.
  size_t nextChangedBit(size_t Bit, size_t EndBit) const {
    for (; Bit < EndBit; Bit += 64 - Bit % 8)
      if (uint64_t Changed = load<uint64_t>(Difference + Bit / 8) >> Bit % 8)
        return Bit + __builtin_ctzll(Changed);
    return EndBit;
  }

  /// No later bit before `EndBit` has changed. One before it must have.
  size_t lastChangedBit(size_t EndBit) const {
    size_t Word = (EndBit - 1) / 64;
    while (!load<uint64_t>(Difference + 8 * Word))
      --Word;
    return 64 * Word + 63 -
           __builtin_clzll(load<uint64_t>(Difference + 8 * Word));
  }

  /// The smallest node that holds all the changes within this one, if it has
  /// any. `Base` and `Limit` are the ends of the node that it is in.
  PlacedNode find(const Outline &Node, size_t Base, size_t Limit) const {
    size_t First = Base + Node.FirstBit, End = min(First + Node.Bits, Limit);
    size_t Changed = nextChangedBit(First, End);
    if (Changed >= End)
      return {};
    PlacedNode Whole = {&Node, First, End}, Found;
    auto Add = [&](PlacedNode Inner) {
      if (Inner.Node)
        Found = Found.Node ? Whole : Inner;
    };
    const Outline *Inner = &Node + 1;
    if (Node.Is == Outline::Struct) {
      // A large struct has many members, of which few have changed.
      size_t Last = lastChangedBit(End);
      for (; Inner != Node.next(); Inner = Inner->next())
        if (size_t Start = First + Inner->FirstBit;
            Start <= Last && Start + Inner->Bits > Changed)
          Add(find(*Inner, First, End));
    } else if (Node.Is == Outline::Array) {
      size_t Step = Inner->FirstBit + Inner->Bits;
      while (Changed < End) {
        size_t Element = Changed - (Changed - First) % Step;
        Add(find(*Inner, Element, End));
        Changed = nextChangedBit(Element + Step, End);
      }
    } else {
      Flags[Changed / 8] |= 1 << Changed % 8;
      Found = Whole;
    }
    return Found;
  }
};

/// Past both its NUL and its last change, an array has what was there before.
size_t writtenEnd(const ObjectBytes &Text, const uint8_t *Difference) {
  size_t Nul = Text.Start, End = Text.Size;
  while (Nul < End && Text.Data[Nul])
    ++Nul;
  while (End > Nul + 1 && !Difference[End - 1])
    --End;
  return End;
}

} // namespace

void narrowToChangedPart(const Outline &Shape, ObjectBytes &Object,
                         uint8_t *Difference) {
  size_t Size = Object.Size;
  auto *Flags = static_cast<uint8_t *>(__builtin_alloca(Size));
  zeroWords(Flags, Size);
  auto [Node, FirstBit, EndBit] =
      ChangeSearch{Difference, Flags}.find(Shape, 0, 8 * Size);
  if (!Node)
    return;
  Object.Start = FirstBit / 8;
  Object.Size = (EndBit + 7) / 8;
  if (Node->Is == Outline::CharArray)
    Object.Size = writtenEnd(Object, Difference);
  if (Node->Is != Outline::Scalar)
    copyWords(Difference, Flags, Size);
}

} // namespace lstrace::runtime
