// Finds the elements of an object's containers, by its list of ValueParts. It
// visits those that a capture copies, and also the end of a long row, since
// that is where most elements are added. Any pointer may be wild, so each read
// is a safe one and each loop has a bound.
#include "Process.h"
#include "SafeRead.h"
#include "Words.h"
#include "flow/Contents.h"

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

using Container = ContentsWriter::Container;

/// 0 if it cannot be read.
uint64_t numberAt(uintptr_t Address, size_t Size = sizeof(uint64_t)) {
  uint64_t Number = 0;
  copySafely(Address, Size, reinterpret_cast<uint8_t *>(&Number));
  return Number;
}

/// Elements that lie one after the other.
struct Row {
  uintptr_t First;
  uint64_t Count;
};

Row rowOf(uintptr_t Object, const ValuePart &Part) {
  const Walk &How = Part.How;
  // One read is enough for the usual pointer and length, or two pointers.
  uint64_t Words[2];
  if (How.Length == How.First + sizeof *Words &&
      How.LengthSize == sizeof *Words &&
      loadSafely(Object + How.First, Words)) {
    if (Part.Kind == PartKind::String)
      return {Words[0], Words[1]};
    if (Part.Kind == PartKind::Bounded)
      return {Words[0], (Words[1] - Words[0]) / How.ElementSize};
  }
  uintptr_t First = numberAt(Object + How.First);
  switch (Part.Kind) {
  case PartKind::LibcxxString:
    if (uint64_t Marker = numberAt(Object, 1); !(Marker & 1))
      return {Object + How.ElementSize, Marker / 2};
    [[fallthrough]];
  case PartKind::String:
  case PartKind::Counted:
    return {First, numberAt(Object + How.Length, How.LengthSize)};
  case PartKind::Bounded:
    return {First, (numberAt(Object + How.Length) - First) / How.ElementSize};
  case PartKind::Fixed:
    return {First, How.Limit};
  case PartKind::Prefixed:
    return {First, numberAt(First - How.Limit)};
  default:
    return {};
  }
}

/// A container that grows copies its elements to new memory, and that makes the
/// growth none of their sources. Returns how many elements were moved in that
/// way since the last step that showed the container.
uint64_t countMoved(uintptr_t Object, Row Now) {
  constexpr size_t Remembered = 1021;
  static struct {
    uintptr_t Object;
    Row Elements;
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

class ContentsWalker {
public:
  explicit ContentsWalker(ContentsWriter &Out) : Out(Out) {}

  /// The object is at `Offset` among the elements of `Holder`. The step's own
  /// value has the holder 0.
  void walkObject(const Container &Holder, uint64_t Offset, uintptr_t Object,
                  size_t Size, const ValuePart *Part) {
    size_t Done = 0;
    auto AddBytesUpTo = [&](size_t End) {
      if (Holder.Place.Container && Done < End)
        Out.add(Holder, Offset + Done, Object + Done, End - Done);
    };
    for (; Part && Part->Kind != PartKind::End && Part->Offset < Size;
         Part = Part->next()) {
      if (Part->Kind == PartKind::VirtualBase || Part->Offset < Done)
        continue;
      AddBytesUpTo(Part->Offset);
      walkPart(Holder, Offset + Part->Offset, Object + Part->Offset, *Part);
      Done = Part->Offset + Part->Size;
    }
    AddBytesUpTo(Size);
  }

private:
  /// As for a capture, all that one outermost container holds.
  static constexpr size_t BudgetFactor = 16;

  void walkPart(const Container &Holder, uint64_t Offset, uintptr_t Object,
                const ValuePart &Part) {
    if (Part.Kind == PartKind::Choice)
      return walkChoice(Holder, Offset, Object, Part);
    if (Part.Kind == PartKind::PartialByte && Holder.Place.Container)
      Out.add(Holder, Offset, Object, 1);
    bool IsText =
        Part.Kind == PartKind::CString || Part.Kind == PartKind::BoundedCString;
    if (!IsText &&
        (Part.Kind < PartKind::Counted || Part.Kind > PartKind::Tree))
      return;
    if (!Holder.Place.Container)
      Budget = BudgetFactor * Limit;
    Container Inner;
    Inner.Place = {0, 0, Holder.Place.Container, uint32_t(Offset), Part.Size};
    if (IsText || Part.IsView || Part.Kind == PartKind::Fixed)
      Inner.IfReadOnly = labelBehind(Object + Part.How.First);
    else
      Inner.Claims = Holder.Claims;
    if (IsText)
      return walkText(
          Inner, numberAt(Object),
          Part.Kind == PartKind::CString
              ? Limit
              : min<size_t>(Limit, numberAt(Object + sizeof(char *))));
    if (Part.Kind == PartKind::Chain || Part.Kind == PartKind::Tree)
      return walkNodes(Inner, Object, Part);
    if (Part.Kind == PartKind::CountedBlocks ||
        Part.Kind == PartKind::BoundedBlocks)
      return walkBlocks(Inner, Object, Part);
    // The bits of a vector<bool> share their words' labels, and get no nodes.
    if (Part.Kind != PartKind::CountedBits &&
        Part.Kind != PartKind::BoundedBits)
      walkRow(Inner, Object, Part);
  }

  /// The label of a literal that the pointer at `Address` leads to.
  static Label labelBehind(uintptr_t Address) {
    uintptr_t Pointer = numberAt(Address);
    if (!Shadow::isReadOnly(Pointer))
      return ReadOnlyLabel;
    Spans Own;
    Own.read(Address, sizeof Pointer, reinterpret_cast<uint8_t *>(&Pointer));
    return readOnlyBehind(Own.join());
  }

  void walkChoice(const Container &Holder, uint64_t Offset, uintptr_t Object,
                  const ValuePart &Choice) {
    uint64_t Index =
        numberAt(Object + Choice.How.Length, Choice.How.LengthSize);
    walkObject(Holder, Offset, Object, Choice.Size, Choice.alternative(Index));
  }

  /// How many of the elements there is room for.
  uint64_t admit(uint64_t Count, size_t ElementSize) {
    if (size_t Room = min(Limit, Budget);
        Count > Room || Count * ElementSize > Room)
      Count = Room / ElementSize;
    Budget -= Count * ElementSize;
    return Count;
  }

  void walkElements(const Container &Holder, const ValuePart &Part,
                    uint64_t Index, Row Elements) {
    size_t Stride = Part.How.ElementSize;
    if (!Part.Nested) {
      Out.add(Holder, Index * Stride, Elements.First, Elements.Count * Stride);
      return;
    }
    for (uint64_t Next = 0; Next < Elements.Count; ++Next)
      walkObject(Holder, (Index + Next) * Stride,
                 Elements.First + Next * Stride,
                 min<size_t>(Stride, MaxValueSize), Part.nestedList());
  }

  void walkText(Container &Text, uintptr_t First, size_t Most) {
    if (!First || !Out.open(Text))
      return;
    uint8_t Bytes[NodeBytes + sizeof(uint64_t)];
    for (size_t Done = 0; Done < Most; Done += NodeBytes) {
      size_t Read =
          copySafely(First + Done, min<size_t>(Most - Done, NodeBytes), Bytes);
      size_t Length = lengthBeforeNul(Bytes, Read);
      Out.add(Text, Done, First + Done, min(Length + 1, Read));
      if (Length < NodeBytes)
        return;
    }
  }

  void walkRow(Container &Holder, uintptr_t Object, const ValuePart &Part) {
    Row All = rowOf(Object, Part);
    size_t Stride = Part.How.ElementSize;
    if (!Part.IsView && !Holder.Place.Holder)
      if (uint64_t Moved = countMoved(Object, All);
          Holder.Claims == Claim::Written)
        Holder.ClaimsFrom = Moved * Stride;
    if (!Out.open(Holder) || !mayBeMapped(All.First) ||
        static_cast<unsigned __int128>(All.Count) * Stride >= AddressLimit)
      return;
    uint64_t Head = admit(All.Count, Stride);
    walkElements(Holder, Part, 0, {All.First, Head});
    if (!Head || Head == All.Count)
      return;
    uint64_t Tail = min(All.Count - Head, max<uint64_t>(NodeBytes / Stride, 1));
    uint64_t Index = All.Count - Tail;
    walkElements(Holder, Part, Index, {All.First + Index * Stride, Tail});
  }

  void walkBlocks(Container &Holder, uintptr_t Object, const ValuePart &Part) {
    const Walk &How = Part.How;
    uintptr_t Blocks = numberAt(Object + How.First);
    uint64_t PerBlock = How.Limit, Start = 0, Count = 0;
    if (Part.Kind == PartKind::CountedBlocks) {
      Start = numberAt(Object + How.Other);
      Count = numberAt(Object + How.Length, How.LengthSize);
    } else if (
        struct { uintptr_t Element, BlockStart, BlockEnd, Block; } Begin, End;
        loadSafely(Object + How.First, Begin) &&
        loadSafely(Object + How.Length, End)) {
      Blocks = Begin.Block;
      PerBlock = (Begin.BlockEnd - Begin.BlockStart) / How.ElementSize;
      Start = (Begin.Element - Begin.BlockStart) / How.ElementSize;
      Count = (End.Block - Begin.Block) / sizeof Blocks * PerBlock +
              (End.Element - End.BlockStart) / How.ElementSize - Start;
    }
    if (!Out.open(Holder) || !PerBlock)
      return;
    Count = admit(Count, How.ElementSize);
    for (uint64_t Index = 0, Run; Index < Count; Index += Run) {
      uint64_t Place = Start + Index;
      Run = min(Count - Index, PerBlock - Place % PerBlock);
      uintptr_t Block = numberAt(Blocks + Place / PerBlock * sizeof Blocks);
      walkElements(Holder, Part, Index,
                   {Block + Place % PerBlock * How.ElementSize, Run});
    }
  }

  /// A red-black tree this deep has 2^32 nodes.
  static constexpr unsigned MaxHeight = 64;

  static uintptr_t leftmost(uintptr_t Node, const Walk &How) {
    for (unsigned Depth = 0; Depth < MaxHeight; ++Depth) {
      uintptr_t Left = numberAt(Node + How.Previous);
      if (!Left)
        break;
      Node = Left;
    }
    return Node;
  }

  static uintptr_t nextInTree(uintptr_t Node, const Walk &How) {
    if (uintptr_t Right = numberAt(Node + How.Next))
      return leftmost(Right, How);
    for (unsigned Depth = 0; Depth < MaxHeight; ++Depth) {
      uintptr_t Parent = numberAt(Node + How.Parent);
      if (numberAt(Parent + How.Previous) == Node)
        return Parent;
      Node = Parent;
    }
    return 0;
  }

  void walkNodes(Container &Holder, uintptr_t Object, const ValuePart &Part) {
    const Walk &How = Part.How;
    if (!Out.open(Holder))
      return;
    bool IsTree = Part.Kind == PartKind::Tree;
    uint64_t Count = How.Length == Walk::Absent
                         ? UINT64_MAX
                         : numberAt(Object + How.Length, How.LengthSize);
    Count = min<uint64_t>(Count, Limit / How.ElementSize);
    // The last node of a ring leads back into the container.
    uintptr_t End = Object + How.First - How.Next;
    uintptr_t Node = numberAt(Object + How.First);
    for (uint64_t Index = 0; Index < Count && admit(1, How.ElementSize);
         ++Index) {
      if (IsTree)
        Node = Index ? nextInTree(Node, How) : leftmost(Node, How);
      else if (Index)
        Node = numberAt(Node + How.Next);
      if (Node == End || !mayBeMapped(Node))
        return;
      walkElements(Holder, Part, Index, {Node + How.Element, 1});
    }
  }

  ContentsWriter &Out;
  size_t Limit = TheProcess.Settings.Contents;
  size_t Budget = 0;
};

} // namespace

void appendContents(const void *Object, size_t Size, const ValuePart &Parts,
                    uint32_t Site, Claim Claims, OtherSources Other) {
  ContentsWriter Out(Site, Other);
  Container Own;
  Own.Claims = Claims;
  ContentsWalker(Out).walkObject(Own, 0, addressOf(Object),
                                 min<size_t>(Size, MaxValueSize), &Parts);
}

} // namespace lstrace::runtime
