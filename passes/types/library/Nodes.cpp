// The containers that keep each element in a node of its own.
#include "types/library/Describers.h"

#include "format/Packing.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace lstrace::library {
namespace {

constexpr uint16_t Absent = format::ContainerShape::NoLink;

/// Offsets in a node. A node's class is often missing from the debug info.
struct Links {
  uint16_t Next, Previous, Parent, End;
};

constexpr Links LibstdcxxTree = {24, 16, 8, 32}, LibcxxTree = {8, 0, 16, 25};
constexpr Links LibstdcxxList = {0, 8, Absent, 16};
constexpr Links LibcxxList = {8, 0, Absent, 16};
constexpr Links OneLink = {0, Absent, Absent, 8};
constexpr Links LinkAndHash = {0, Absent, Absent, 16};

/// `Length` may be missing, or may be a pair whose first member is the count.
Result nodes(TypeKind Kind, ContainerKind Linking, const DIType *Element,
             Found First, Found Length, Links Node) {
  Result Made = container(Kind, Linking, Element, First, valueOf(First),
                          Length ? wordOf(Length).atMost(format::UnsoundCount)
                                 : format::UnknownCount);
  if (!Made || !isPointer(First.Type) ||
      alignmentOf(Element) > format::MaxNodeHead)
    return std::nullopt;
  format::ContainerShape &Shape = Made->Container.Shape;
  Shape.Next = Node.Next;
  Shape.Previous = Node.Previous;
  Shape.Parent = Node.Parent;
  Shape.Element = alignTo(Node.End, alignmentOf(Element));
  return Made;
}

/// libc++ puts an element in the padding after a node's colour, where a packed
/// struct would not be found by its members' alignment. The allocator has the
/// node's class, if the program makes nodes here.
Found elementInLibcxxNode(Record Tree) {
  const DICompositeType *Allocator =
      asRecord(member(Tree, {"__node_alloc_"}).Type);
  return member({0, Allocator ? typeArgumentOf(*Allocator, 0) : nullptr},
                {"__value_"});
}

Result tree(TypeKind Kind, const DIType *Element, Record Type) {
  if (Found Length = member(Type, {"_M_node_count"}))
    return nodes(Kind, ContainerKind::Tree, Element,
                 member(Type, {"_M_parent"}), Length, LibstdcxxTree);
  Found Length = member(Type, {"__size_", "__pair3_"});
  Result Made = nodes(Kind, ContainerKind::Tree, Element,
                      member(Type, {"__left_"}), Length, LibcxxTree);
  if (!Made || !Length)
    return std::nullopt;
  if (Found InNode = elementInLibcxxNode(Type))
    Made->Container.Shape.Element = InNode.Offset;
  return Made;
}

Result hashTable(TypeKind Kind, const DIType *Element, Record Type) {
  if (Found Length = member(Type, {"_M_element_count"}))
    return nodes(Kind, ContainerKind::Chain, Element, member(Type, {"_M_nxt"}),
                 Length, OneLink);
  Found Length = member(Type, {"__size_", "__p2_"});
  if (!Length)
    return std::nullopt;
  return nodes(Kind, ContainerKind::Chain, Element, member(Type, {"__next_"}),
               Length, LinkAndHash);
}

} // namespace

/// Code that only passes the map on has no definition of its element.
const DIType *entryOf(Record Map) {
  SmallVector<const DIType *> Arguments = typeArgumentsOf(Map);
  if (Arguments.size() < 3)
    return nullptr;
  const DICompositeType *Allocator = asRecord(Arguments.back());
  if (const DICompositeType *Pair =
          Allocator ? asRecord(typeArgumentOf(*Allocator, 0)) : nullptr;
      Pair && !Pair->isForwardDecl() && Pair->getName().starts_with("pair<"))
    return Pair;

  Module Scratch("", Map.getContext());
  DIBuilder Builder(Scratch, /*AllowUnresolved=*/false);
  SmallVector<Metadata *, 2> Members;
  uint64_t End = 0, Alignment = 1;
  for (auto [Name, Type] : zip(std::array{"first", "second"}, Arguments)) {
    if (!sizeOf(Type))
      return nullptr;
    Alignment = std::max(Alignment, alignmentOf(Type));
    uint64_t Offset = alignTo(End, alignmentOf(Type));
    Members.push_back(Builder.createMemberType(
        nullptr, Name, nullptr, 0, 8 * sizeOf(Type), 0, 8 * Offset,
        DINode::FlagZero, const_cast<DIType *>(Type)));
    End = Offset + sizeOf(Type);
  }
  return Builder.createStructType(
      nullptr, "std::pair", nullptr, 0, 8 * alignTo(End, Alignment), 0,
      DINode::FlagZero, nullptr, Builder.getOrCreateArray(Members));
}

/// In libstdc++'s older ABI it has no length.
Result list(Record Type) {
  Found First = member(Type, {"_M_next"});
  return nodes(TypeKind::Sequence, ContainerKind::Chain,
               typeArgumentOf(Type, 0),
               First ? First : member(Type, {"__next_"}),
               member(Type, {"_M_size", "__size_", "__size_alloc_"}),
               First ? LibstdcxxList : LibcxxList);
}

Result forwardList(Record Type) {
  return nodes(TypeKind::Sequence, ContainerKind::Chain,
               typeArgumentOf(Type, 0), member(Type, {"_M_next", "__next_"}),
               {}, OneLink);
}

Result map(Record Type) { return tree(TypeKind::Map, entryOf(Type), Type); }

Result set(Record Type) {
  return tree(TypeKind::Sequence, typeArgumentOf(Type, 0), Type);
}

Result unorderedMap(Record Type) {
  return hashTable(TypeKind::Map, entryOf(Type), Type);
}

Result unorderedSet(Record Type) {
  return hashTable(TypeKind::Sequence, typeArgumentOf(Type, 0), Type);
}

} // namespace lstrace::library
