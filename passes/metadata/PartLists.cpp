#include "metadata/PartLists.h"

#include "format/Records.h"
#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

using namespace llvm;
using lstrace::format::MaxValueSize, lstrace::format::PartKind,
    lstrace::format::TypeKind, lstrace::format::ValuePart;

namespace lstrace {
namespace {

ValuePart partAt(PartKind Kind, uint64_t Offset, uint64_t Size) {
  assert(Offset + Size <= MaxValueSize);
  return {Kind, 0, uint16_t(Offset), uint16_t(Size), 0, {}};
}

/// A part, then what is nested in it.
PartList withNested(ValuePart Part, const PartList &Nested) {
  Part.Nested = Nested.size();
  PartList Group = {Part};
  append_range(Group, Nested);
  return Group;
}

/// Makes the list for one object, or for one element of a container.
class PartLister {
public:
  /// A size of 0 is that of a variable array.
  PartLister(uint64_t Size, unsigned Nesting)
      : Size(Size && Size < MaxValueSize ? Size : MaxValueSize),
        Nesting(Nesting), Shown(this->Size), Secret(this->Size) {}

  void add(const DIType *Type, uint64_t Offset) {
    Type = stripped(Type);
    if (!Type || Offset >= Size)
      return;
    const auto *Composite = dyn_cast<DICompositeType>(Type);
    if (std::optional<LibraryType> Library = asLibraryType(Type))
      addLibraryType(*Library, Offset, dataSizeOf(Type));
    else if (Composite && Composite->getTag() == dwarf::DW_TAG_array_type &&
             !Composite->isVector())
      addArray(*Composite, Offset);
    else if (isRecord(Type) && Type->isForwardDecl())
      addPart(partAt(PartKind::Opaque, 0, 0), Offset, sizeOf(Type));
    else if (isRecord(Type))
      addRecord(*Composite, Offset);
    else
      mark(Shown, Offset, sizeOf(Type));
  }

  /// A derived class may keep a secret in the tail padding.
  void addReferent(const DIType *Type) {
    add(Type, 0);
    if (const DICompositeType *Record = asRecord(Type);
        Record && lendsTailPadding(*Record) && dataSizeOf(Type))
      mark(Secret, dataSizeOf(Type), sizeOf(Type) - dataSizeOf(Type));
  }

  void addName(PartKind Kind, uint64_t Offset) {
    if (Offset + sizeof(uint64_t) <= Size)
      addGroup({partAt(Kind, Offset, 0)});
  }

  bool isPlain() const { return Groups.empty() && Secret.none(); }

  /// What no member shows is hidden too: padding holds whatever was there.
  PartList finish() {
    BitVector Hidden = Shown;
    Hidden.flip() |= Secret;
    for (const PartList &Group : make_second_range(Groups))
      if (Group[0].Kind != PartKind::VirtualBase)
        Hidden.reset(Group[0].Offset, Group[0].Offset + Group[0].Size);
    for (int Start = Hidden.find_first(); Start >= 0;) {
      int End = Hidden.find_next_unset(Start);
      End = End < 0 ? int(Size) : End;
      addGroup({partAt(PartKind::Hidden, Start, End - Start)});
      Start = Hidden.find_next(End - 1);
    }
    PartList List;
    for (const PartList &Group : make_second_range(Groups))
      append_range(List, Group);
    List.emplace_back();
    return List;
  }

private:
  void addGroup(const PartList &Group) {
    Groups.emplace(Group[0].Offset, Group);
  }

  void mark(BitVector &Bytes, uint64_t Offset, uint64_t Length) const {
    Bytes.set(std::min(Offset, Size), std::min(Offset + Length, Size));
  }

  /// Which member of a union is alive is not known, so none is followed.
  void addPart(ValuePart Part, uint64_t Offset, uint64_t Length,
               const PartList &Nested = {}) {
    if (IsInUnion || !Length)
      return;
    if (Offset + Length > Size)
      return mark(Secret, Offset, Length);
    Part.Offset = Offset;
    Part.Size = Length;
    addGroup(withNested(Part, Nested));
  }

  void addArray(const DICompositeType &Array, uint64_t Offset) {
    uint64_t Stride = sizeOf(Array.getBaseType());
    uint64_t End = sizeOf(&Array) ? Offset + sizeOf(&Array) : Size;
    if (!isAggregate(Array.getBaseType()))
      return mark(Shown, Offset, End - Offset);
    for (; Stride && Offset < std::min(End, Size); Offset += Stride)
      add(Array.getBaseType(), Offset);
  }

  void addMember(const DataMember &Member, uint64_t Offset) {
    Offset += Member.BitOffset / 8;
    if (Member.BitSize)
      mark(Member.IsSkipped ? Secret : Shown, Offset,
           divideCeil(Member.BitOffset % 8 + Member.BitSize, 8));
    else if (Member.IsSkipped)
      mark(Secret, Offset, dataSizeOf(Member.Type));
    else if (sizeOf(Member.Type)) // A flexible array lies outside its struct.
      add(Member.Type, Offset);
  }

  void addRecord(const DICompositeType &Record, uint64_t Offset) {
    SaveAndRestore Scope(IsInUnion, IsInUnion || isUnion(&Record));
    // Each check comes before the parts that it may hide.
    SmallVector<VirtualBase, 0> Bases = virtualBasesOf(Record);
    uint64_t End = std::min(Offset + sizeOf(&Record), Size);
    for (const VirtualBase &Base : Bases) {
      uint64_t Start = Offset + Base.Offset;
      if (IsInUnion || Start >= End)
        break;
      ValuePart Check = partAt(PartKind::VirtualBase, Start, End - Start);
      Check.How.First = Offset + Base.VtablePointer;
      Check.How.Limit = Base.Slot;
      addGroup({Check});
    }
    for (const DataMember &Member : membersOf(Record))
      addMember(Member, Offset);
    // Virtual bases that have no known place may hold anything.
    if (uint64_t Known = std::max(dataSizeOf(&Record), sizeof(uint64_t));
        isDynamic(&Record) && sizeOf(&Record) >= Known + alignmentOf(&Record))
      mark(Secret, Offset + Known, sizeOf(&Record) - Known);
  }

  void addContainer(const LibraryType &Container, uint64_t Offset,
                    uint64_t Length) {
    if (Nesting == MaxNesting && !IsInUnion)
      return mark(Secret, Offset, Length);
    if (IsInUnion)
      return;
    PartLister Element(sizeOf(Container.Element), Nesting + 1);
    if (Container.Kind == TypeKind::Referent)
      Element.addReferent(Container.Element);
    else
      Element.add(Container.Element, 0);
    ValuePart Part = partAt(Container.Shape, 0, 0);
    Part.IsView = Container.IsView;
    Part.How = Container.How;
    if (Part.Kind == PartKind::Counted && Part.How.ElementSize == 1 &&
        Part.How.LengthSize == sizeof(uint64_t) && Element.isPlain())
      Part.Kind = PartKind::String;
    addPart(Part, Offset, Length,
            Element.isPlain() ? PartList() : Element.finish());
  }

  /// `Held` has what each index stands for.
  void addChoice(ArrayRef<DataMember> Held, uint64_t Index, uint64_t IndexSize,
                 uint64_t Offset, uint64_t Length) {
    bool IsPlain = true;
    PartList Alternatives;
    for (size_t Number = 0; Number <= Held.size(); ++Number) {
      PartLister Inner(Length, Nesting);
      Inner.mark(Inner.Shown, Index, IndexSize);
      if (Number < Held.size())
        Inner.addMember(Held[Number], 0);
      IsPlain &= Inner.isPlain();
      ValuePart Alternative = partAt(PartKind::Alternative, 0, 0);
      Alternative.How.Limit = Number;
      append_range(Alternatives, withNested(Alternative, Inner.finish()));
    }
    Alternatives.emplace_back();
    if (IsPlain || IsInUnion) {
      SaveAndRestore Scope(IsInUnion, true);
      mark(Shown, Offset + Index, IndexSize);
      for (const DataMember &Each : Held)
        addMember(Each, Offset);
      return;
    }
    ValuePart Choice = partAt(PartKind::Choice, 0, 0);
    Choice.How.Length = std::min<uint64_t>(Index, MaxValueSize);
    Choice.How.LengthSize = IndexSize;
    addPart(Choice, Offset, Length, Alternatives);
  }

  void addLibraryType(const LibraryType &Library, uint64_t Offset,
                      uint64_t Length) {
    switch (Library.Kind) {
    case TypeKind::Opaque:
      return addPart(partAt(PartKind::Opaque, 0, 0), Offset, Length);
    case TypeKind::Wrapper:
      return add(Library.Element, Offset + Library.Offset);
    case TypeKind::Bitset:
      return mark(Shown, Offset, Length);
    case TypeKind::Tuple:
      for (const DataMember &Member : Library.Members)
        addMember(Member, Offset);
      return;
    case TypeKind::Optional:
      return addChoice(
          {{"", nullptr, 0, 0}, {"", Library.Element, 8 * Library.Offset, 0}},
          Library.Count, 1, Offset, Length);
    case TypeKind::Variant:
      return addChoice(Library.Members, Library.Offset, Library.Count, Offset,
                       Length);
    default:
      assert(format::isContainer(Library.Kind));
      return addContainer(Library, Offset, Length);
    }
  }

  uint64_t Size;
  unsigned Nesting;
  bool IsInUnion = false;
  /// By byte: a member shows it; it must not be copied.
  BitVector Shown, Secret;
  /// Each part with what is nested in it, by its offset.
  std::multimap<uint64_t, PartList> Groups;
};

/// Only a whole value has a text, so a struct of pointers costs nothing more.
void addNameOfPointee(const DIType *Type, uint64_t Offset, bool MayLookAtObject,
                      PartLister &Lister) {
  if (std::optional<LibraryType> Library = asLibraryType(Type)) {
    if (Library->Kind == TypeKind::Wrapper)
      addNameOfPointee(Library->Element, Offset + Library->Offset,
                       Library->OwnsPointee, Lister);
    return;
  }
  if (!isPointer(Type) &&
      !(stripped(Type) &&
        stripped(Type)->getTag() == dwarf::DW_TAG_ptr_to_member_type))
    return;
  const DIType *Pointee = pointeeOf(Type);
  if (isa_and_nonnull<DISubroutineType>(stripped(Pointee)))
    Lister.addName(PartKind::FunctionName, Offset);
  else if (MayLookAtObject && isPointer(Type) && isDynamic(Pointee) &&
           !isVolatile(Pointee))
    Lister.addName(PartKind::PointeeType, Offset);
}

} // namespace

PartList partsOf(const DIType *Type, bool IsReferent) {
  PartLister Lister(sizeOf(Type), 0);
  if (IsReferent)
    Lister.addReferent(Type);
  else
    Lister.add(Type, 0);
  if (IsReferent && isDynamic(Type))
    Lister.addName(PartKind::DynamicType, 0);
  addNameOfPointee(Type, 0, /*MayLookAtObject=*/true, Lister);
  return Lister.isPlain() ? PartList() : Lister.finish();
}

} // namespace lstrace
