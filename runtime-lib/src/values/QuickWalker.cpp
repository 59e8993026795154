#include "values/QuickWalker.h"

#include <sys/single_threaded.h>

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

using Data = const uint8_t *;

Data at(uintptr_t Address) {
  return reinterpret_cast<Data>(Address); // NOLINT(performance-no-int-to-ptr)
}

uint64_t word(Data From, size_t Offset) {
  return load<uint64_t>(From + Offset);
}

/// Reads the word anew, to see whether another thread has changed it.
bool stillHolds(uintptr_t Address, uint64_t Word) {
  using Unaligned [[gnu::aligned(1)]] = uint64_t;
  return *reinterpret_cast<const volatile Unaligned *>(at(Address)) == Word;
}

Cursor put(Cursor At, Tag Kind, size_t Number = 0) {
  return Packer::commit(At, Kind, Number, 0);
}

/// Each step returns null to give up. It may pass Packer::full by a few tokens,
/// or by a short string.
struct QuickWalker {
  [[gnu::always_inline]] Cursor bytes(Cursor At, Data From, size_t Size) const {
    if (Size > MaxPieceSize || At + Size > Out.full())
      return nullptr;
    copyWords(At + Packer::TokenSize, From, Size);
    return Packer::commit(At, Tag::Bytes, Size, Size);
  }

  [[gnu::always_inline]] Cursor flat(Cursor At, uintptr_t First, size_t Size,
                                     const ValuePart &Part) {
    if (At + Size > Out.full() || (Size && First < LowestAddress))
      return nullptr;
    Budget -= ptrdiff_t(Size);
    copyWords(At + Packer::TokenSize, at(First), Size);
    return Packer::commitFlat(At, Size, Part.Size);
  }

  template <bool IsOutermost>
  [[gnu::always_inline]] Cursor string(Cursor At, Data Own, uintptr_t Address,
                                       const ValuePart &Part) {
    uintptr_t First = word(Own, Part.How.First);
    size_t Size = word(Own, Part.How.Length);
    if (Part.IsView && Out.isComparing()) {
      Out.forbidRecord();
      store(At + Packer::TokenSize, Block{First, Size});
      return Packer::commit(At, Tag::Bytes, sizeof(Block), sizeof(Block));
    }
    if (!Part.IsView && First - Address < Part.Size) {
      // libstdc++ keeps a short one in the second half of its object.
      if (First - Address != sizeof(Block) || Part.Size != 2 * sizeof(Block) ||
          Size >= min(sizeof(Block), Limit + 1))
        return nullptr;
      store(At + Packer::TokenSize, load<Block>(Own + sizeof(Block)));
      return Packer::commitFlat(At, Size, 2 * sizeof(Block));
    }
    At = Size <= Limit ? flat(At, First, Size, Part)
                       : row(At, First, Size, Part);
    return !IsOutermost || stillHolds(Address + Part.How.First, First)
               ? At
               : nullptr;
  }

  template <bool IsOutermost>
  [[gnu::always_inline]] Cursor part(Cursor At, Data Own, uintptr_t Address,
                                     const ValuePart &Part) {
    if (Part.Kind == PartKind::String)
      return string<IsOutermost>(At, Own, Address, Part);
    if (Part.Kind == PartKind::Hidden || Part.Kind == PartKind::Padding)
      return put(At, Tag::Hidden, Part.Size);
    if (Part.Kind == PartKind::PartialByte) {
      At[Packer::TokenSize] = maskedByte(*Own, Part.How.Limit);
      return Packer::commit(At, Tag::Bytes, 1, 1);
    }
    if (Part.Kind == PartKind::Choice)
      return choice(At, Own, Address, Part);
    return IsOutermost ? outermost(At, Own, Address, Part)
                       : container(At, Own, Address, Part);
  }

  /// A nested object is in its place, and has the size that its list is for.
  template <bool IsOutermost>
  [[gnu::always_inline]] Cursor parts(Cursor At, Data Object, uintptr_t Address,
                                      size_t Size, const ValuePart *Part,
                                      size_t Done = 0) {
    for (; Part->Kind != PartKind::End; Part = Part->next()) {
      size_t Offset = Part->Offset;
      if (IsOutermost && Offset >= Size)
        break;
      if (IsOutermost && (Offset < Done || Offset + Part->Size > Size))
        return nullptr;
      if (Offset != Done)
        At = bytes(At, Object + Done, Offset - Done);
      if (!At)
        return nullptr;
      Done = Offset + Part->Size;
      At = part<IsOutermost>(At, Object + Offset, Address + Offset, *Part);
      if (!At || At > Out.full())
        return nullptr;
    }
    return Done == Size ? At : bytes(At, Object + Done, Size - Done);
  }

  [[gnu::always_inline]] Cursor element(Cursor At, uintptr_t Address,
                                        const ValuePart &Of) {
    return Of.Nested ? parts<false>(At, at(Address), Address,
                                    Of.How.ElementSize, &Of + 1)
                     : bytes(At, at(Address), Of.How.ElementSize);
  }

  /// How many of the elements are copied.
  [[gnu::always_inline]] uint64_t admit(uint64_t Count, const ValuePart &Of) {
    uint32_t Stride = Of.How.ElementSize;
    if (Count > Limit || Count * Stride > Limit) {
      Count = uint32_t(Limit) / Stride;
      Out.noteCut();
    }
    Budget -= ptrdiff_t(Count * Stride);
    return Count;
  }

  static Cursor close(Cursor At, uint64_t Count, const ValuePart &Of) {
    if (!At)
      return nullptr;
    store(At + Packer::TokenSize, Count);
    At = Count < LargestToken
             ? put(At, Tag::Close, Count)
             : Packer::commit(At, Tag::Close, LargestToken, sizeof Count);
    return put(At, Tag::Hidden, Of.Size);
  }

  Cursor outermost(Cursor At, Data Own, uintptr_t Address, const ValuePart &Of);
  Cursor container(Cursor At, Data Own, uintptr_t Address, const ValuePart &Of);
  Cursor choice(Cursor At, Data Own, uintptr_t Address, const ValuePart &Of);
  Cursor vector(Cursor At, Data Own, const ValuePart &Of);
  Cursor row(Cursor At, uintptr_t First, uint64_t Count, const ValuePart &Of);
  Cursor chain(Cursor At, Data Own, uintptr_t Address, const ValuePart &Of);
  Cursor tree(Cursor At, Data Own, uintptr_t Address, const ValuePart &Of);

  /// Null if Walker might have cut something short, or begun another record.
  Cursor checked(Cursor End) const {
    return End <= Out.full() && Budget >= 0 ? End : nullptr;
  }

  Packer &Out;
  const size_t Limit = TheProcess.Settings.Contents;
  /// Walker has as much for each outermost container.
  ptrdiff_t Budget = ptrdiff_t(Packer::BudgetFactor * Limit);
};

[[gnu::noinline]] Cursor QuickWalker::choice(Cursor At, Data Own,
                                             uintptr_t Address,
                                             const ValuePart &Of) {
  // The index that picks the parts must be the one that is recorded.
  uint8_t Copy[128];
  if (Of.Size > sizeof Copy || Of.How.LengthSize != 1)
    return nullptr;
  copyWords(Copy, Own, Of.Size);
  return parts<true>(At, Copy, Address, Of.Size,
                     Of.alternative(Copy[Of.How.Length]));
}

[[gnu::noinline]] Cursor QuickWalker::row(Cursor At, uintptr_t First,
                                          uint64_t Count, const ValuePart &Of) {
  size_t Stride = Of.How.ElementSize;
  uint64_t Taken = admit(Count, Of);
  if (Count >= AddressLimit / MaxValueSize || (Taken && !mayBeMapped(First)))
    return nullptr;
  At = put(At, Tag::Open);
  if (!Taken)
    return close(At, Count, Of);
  uintptr_t Last = First + (Count - 1) * Stride;
  if (!Of.Nested) {
    At = bytes(At, at(First), Taken * Stride);
    if (At && Taken < Count && Out.takesLast(Of))
      At = bytes(put(At, Tag::Last), at(Last), Stride);
    return close(At, Count, Of);
  }
  for (uintptr_t Next = First, End = First + Taken * Stride;; Next += Stride) {
    if (Next == End) {
      At = put(At, Tag::Last);
      Next = Last;
    }
    At = element(At, Next, Of);
    if (!At || Next == Last)
      return close(At, Count, Of);
  }
}

[[gnu::always_inline]] inline Cursor QuickWalker::vector(Cursor At, Data Own,
                                                         const ValuePart &Of) {
  uintptr_t First = word(Own, Of.How.First), End = word(Own, Of.How.Length);
  size_t Size = End - First, Stride = Of.How.ElementSize;
  if (Of.How.Other == Walk::Absent || First > End || End >= AddressLimit ||
      End > word(Own, Of.How.Other))
    return nullptr;
  if (Stride & (Stride - 1))
    return Size % Stride ? nullptr : row(At, First, Size / Stride, Of);
  if (Size & (Stride - 1))
    return nullptr;
  const ValuePart *Inner = Of.nestedList();
  // Views of text are compared by their own bytes.
  bool HasViews = Inner && Out.isComparing() && Inner->IsView &&
                  Inner->Kind == PartKind::String && Stride == sizeof(Block);
  if (HasViews)
    Out.forbidRecord();
  return (!Inner || HasViews) && Size <= Limit
             ? flat(At, First, Size, Of)
             : row(At, First, Size >> __builtin_ctzll(Stride), Of);
}

[[gnu::noinline]] Cursor QuickWalker::chain(Cursor At, Data Own,
                                            uintptr_t Address,
                                            const ValuePart &Of) {
  const Walk &How = Of.How;
  bool IsRing = How.Previous != Walk::Absent;
  uintptr_t End = IsRing ? Address + How.First - How.Next : 0;
  uintptr_t Node = word(Own, How.First), Before = End;
  uint64_t Count = word(Own, How.Length), Taken = admit(Count, Of);
  At = put(At, Tag::Open);
  for (uint64_t Left = Taken; Left; --Left) {
    if (Node == End || !mayBeMapped(Node) ||
        (IsRing && word(at(Node), How.Previous) != Before))
      return nullptr;
    Before = Node;
    Node = word(at(Node), How.Next);
    At = element(At, Before + How.Element, Of);
    if (!At)
      return nullptr;
  }
  if (Count >= AddressLimit || (Node == End) != (Taken == Count))
    return nullptr;
  if (Taken && Taken < Count && IsRing) {
    uintptr_t Last = word(Own, How.First - How.Next + How.Previous);
    At = element(put(At, Tag::Last), Last + How.Element, Of);
  } else if (Taken < Count) {
    // After a cycle, the next node is one that has been visited.
    for (uintptr_t Seen = word(Own, How.First); Taken--;
         Seen = word(at(Seen), How.Next))
      if (Seen == Node)
        return nullptr;
  }
  return close(At, Count, Of);
}

[[gnu::noinline]] Cursor
QuickWalker::tree(Cursor At, Data Own, uintptr_t Address, const ValuePart &Of) {
  constexpr size_t MaxHeight = 64;
  const Walk &How = Of.How;
  uintptr_t Root = word(Own, How.First);
  uint64_t Count = word(Own, How.Length), Taken = admit(Count, Of);
  if (Count >= AddressLimit || !Count != !Root)
    return nullptr;
  At = put(At, Tag::Open);
  if (!Taken)
    return close(At, Count, Of);
  // The root's parent is in the container.
  uintptr_t Top = mayBeMapped(Root) ? word(at(Root), How.Parent) : 0;
  if (Top - Address >= Of.Size)
    return nullptr;
  uintptr_t Pending[MaxHeight], Node = Root, Parent = Top;
  size_t Height = 0;
  for (uint64_t Left = Taken; Left; --Left) {
    while (Node) {
      if (Height == MaxHeight || word(at(Node), How.Parent) != Parent)
        return nullptr;
      Pending[Height++] = Parent = Node;
      Node = word(at(Parent), How.Previous);
      if (Node && Node == word(at(Parent), How.Next))
        return nullptr;
    }
    if (!Height)
      return nullptr;
    Parent = Pending[--Height];
    Node = word(at(Parent), How.Next);
    At = element(At, Parent + How.Element, Of);
    if (!At)
      return nullptr;
  }
  if ((!Node && !Height) != (Taken == Count))
    return nullptr;
  if (Taken == Count)
    return close(At, Count, Of);
  for (Node = Root, Parent = Top, Height = 0; Node;
       Parent = Node, Node = word(at(Node), How.Next))
    if (Height++ == MaxHeight || word(at(Node), How.Parent) != Parent)
      return nullptr;
  return close(element(put(At, Tag::Last), Parent + How.Element, Of), Count,
               Of);
}

[[gnu::noinline]] Cursor QuickWalker::container(Cursor At, Data Own,
                                                uintptr_t Address,
                                                const ValuePart &Of) {
  const Walk &How = Of.How;
  if (How.ElementSize > MaxValueSize || How.Length == Walk::Absent ||
      How.LengthSize != sizeof(uint64_t) || (Of.IsView && Out.isComparing()))
    return nullptr;
  switch (Of.Kind) {
  case PartKind::Bounded:
    return vector(At, Own, Of);
  case PartKind::Counted:
    return Of.IsView && !How.Limit
               ? row(At, word(Own, How.First), word(Own, How.Length), Of)
               : nullptr;
  case PartKind::LibcxxString: {
    uint8_t Marker = Own[0];
    size_t Size = Marker & 1 ? word(Own, How.Length) : Marker / 2;
    if (How.ElementSize != 1 ||
        Size > (Marker & 1 ? Limit : min<size_t>(Limit, Of.Size - 1)))
      return nullptr;
    return flat(At,
                Marker & 1 ? word(Own, How.First)
                           : reinterpret_cast<uintptr_t>(Own + 1),
                Size, Of);
  }
  case PartKind::Chain:
    return chain(At, Own, Address, Of);
  case PartKind::Tree:
    return tree(At, Own, Address, Of);
  default:
    return nullptr;
  }
}

/// Elements that another thread has freed during the copy are not its value.
[[gnu::noinline]] Cursor QuickWalker::outermost(Cursor At, Data Own,
                                                uintptr_t Address,
                                                const ValuePart &Of) {
  if (Of.Kind < PartKind::Counted || Of.How.LengthSize != sizeof(uint64_t) ||
      Of.How.Length == Walk::Absent)
    return nullptr;
  uint64_t First = word(Own, Of.How.First), Length = word(Own, Of.How.Length);
  auto IsUnchanged = [&] {
    return stillHolds(Address + Of.How.First, First) &&
           stillHolds(Address + Of.How.Length, Length);
  };
  Cursor End = container(At, Own, Address, Of);
  if (!End || !IsUnchanged())
    return nullptr;
  // The other thread may have got the same block back from malloc meanwhile.
  bool IsFlat =
      Of.Kind == PartKind::Bounded && !Of.Nested && Length - First <= Limit;
  if (!IsFlat || __libc_single_threaded || Out.isComparing())
    return End;
  asm volatile("" : : : "memory");
  // A flat row is one token, and any other row starts with two.
  size_t Tokens = load<uint16_t>(At) >> TagShift == unsigned(Tag::Flat) ? 1 : 2;
  return !differ(At + Tokens * Packer::TokenSize, at(First), Length - First) &&
                 IsUnchanged()
             ? End
             : nullptr;
}

} // namespace

Cursor walkObjectQuickly(Packer &Out, Cursor At, const ObjectBytes &Object,
                         const ValuePart &Parts) {
  QuickWalker Walker = {Out};
  const ValuePart *First = &Parts;
  if (Object.Start) {
    At = put(At, Tag::Hidden, Object.Start);
    while (First->Kind != PartKind::End &&
           First->Offset + First->Size <= Object.Start)
      First = First->next();
  }
  return Walker.checked(
      Walker.parts<true>(At, Object.Data ? Object.Data : at(Object.Address),
                         Object.Address, Object.Size, First, Object.Start));
}

Cursor walkPartQuickly(Packer &Out, Cursor At, const ObjectBytes &Object,
                       const ValuePart &Part) {
  QuickWalker Walker = {Out};
  return Walker.checked(Walker.part<true>(At, Object.Data + Part.Offset,
                                          Object.Address + Part.Offset, Part));
}

} // namespace lstrace::runtime
