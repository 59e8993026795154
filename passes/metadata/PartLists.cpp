// A trace may hold no byte of the program's that a reader does not show, since
// such a byte can be a secret that was there before. So a list is made by
// marking each bit that a member shows. Every other bit is left out.
#include "metadata/PartLists.h"

#include "format/Records.h"
#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/GlobalVariable.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

using namespace llvm;
using lstrace::format::MaxValueSize, lstrace::format::PartKind,
    lstrace::format::TypeKind, lstrace::format::ValuePart;

namespace lstrace {
namespace {

ValuePart partAt(PartKind Kind, uint64_t Offset, uint64_t Size) {
  assert(Offset + Size <= MaxValueSize);
  return {Kind, false, false, uint16_t(Offset), uint16_t(Size), 0, {}};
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
  PartLister(uint64_t Size, unsigned Nesting, IsX87Test IsX87)
      : Size(Size && Size < MaxValueSize ? Size : MaxValueSize),
        Nesting(Nesting), IsX87(IsX87), ShownBits(8 * this->Size),
        Withheld(this->Size), Secret(this->Size) {}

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
      addScalar(*Type, Offset);
  }

  /// A derived class may keep a secret in the tail padding.
  void addReferent(const DIType *Type) {
    add(Type, 0);
    if (const DICompositeType *Record = asRecord(Type);
        Record && lendsTailPadding(*Record) && dataSizeOf(Type))
      mark(Secret, dataSizeOf(Type), sizeOf(Type) - dataSizeOf(Type));
  }

  void addName(ValuePart Name, uint64_t Offset) {
    Name.Offset = Offset;
    if (Offset + sizeof(uint64_t) <= Size)
      addGroup({Name});
  }

  /// An outermost view is compared by its elements, as a container is.
  bool LooksBehindViews = false;

  bool isPlain() const {
    return Groups.empty() && Secret.none() && ShownBits.all();
  }

  PartList finish() {
    // A container or a choice deals with all of its own bytes.
    for (const PartList &Group : make_second_range(Groups))
      if (const ValuePart &Part = Group[0]; isHashed(Part.Kind)) {
        show(Part.Offset, Part.Size);
        Secret.reset(Part.Offset, Part.Offset + Part.Size);
      }
    for (uint64_t Start = 0, End; Start < Size; Start = End) {
      PartKind Kind = kindOfByte(Start);
      End = Start + 1;
      while (Kind != PartKind::PartialByte && End < Size &&
             kindOfByte(End) == Kind)
        ++End;
      ValuePart Part = partAt(Kind, Start, End - Start);
      Part.How.Limit = Kind == PartKind::PartialByte ? shownBitsOf(Start) : 0;
      if (Kind != PartKind::End)
        addGroup({Part});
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

  static void mark(BitVector &Set, uint64_t First, uint64_t Count) {
    Set.set(std::min<uint64_t>(First, Set.size()),
            std::min<uint64_t>(First + Count, Set.size()));
  }

  void show(uint64_t Offset, uint64_t Length) {
    mark(ShownBits, 8 * Offset, 8 * Length);
  }

  uint8_t shownBitsOf(uint64_t Offset) const {
    uint8_t Bits = 0;
    for (unsigned Bit = 0; Bit < 8; ++Bit)
      Bits |= ShownBits[8 * Offset + Bit] << Bit;
    return Bits;
  }

  /// End for a byte that is simply copied.
  PartKind kindOfByte(uint64_t Offset) const {
    uint8_t Bits = shownBitsOf(Offset);
    if (Secret[Offset] || (Withheld[Offset] && Bits != UINT8_MAX))
      return PartKind::Hidden;
    if (!Bits)
      return PartKind::Padding;
    return Bits == UINT8_MAX ? PartKind::End : PartKind::PartialByte;
  }

  void addScalar(const DIType &Type, uint64_t Offset) {
    constexpr uint64_t X87Bytes = 10, X87Stride = 16;
    if (!IsX87(Type))
      return show(Offset, sizeOf(&Type));
    // A complex number has two.
    for (uint64_t Half = 0; Half < sizeOf(&Type); Half += X87Stride)
      show(Offset + Half, X87Bytes);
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
    if (!isAggregate(Array.getBaseType()) && Stride <= sizeof(uint64_t))
      return show(Offset, End - Offset);
    for (; Stride && Offset < std::min(End, Size); Offset += Stride)
      add(Array.getBaseType(), Offset);
  }

  void addMember(const DataMember &Member, uint64_t Offset) {
    Offset += Member.BitOffset / 8;
    if (Member.BitSize && Member.IsSkipped)
      mark(Secret, Offset,
           divideCeil(Member.BitOffset % 8 + Member.BitSize, 8));
    else if (Member.BitSize)
      mark(ShownBits, 8 * Offset + Member.BitOffset % 8, Member.BitSize);
    else if (Member.IsSkipped)
      mark(Secret, Offset, dataSizeOf(Member.Type));
    else if (sizeOf(Member.Type)) // A flexible array lies outside its struct.
      add(Member.Type, Offset);
  }

  void addRecord(const DICompositeType &Record, uint64_t Offset) {
    SaveAndRestore Scope(IsInUnion, IsInUnion || hasOverlaidMembers(Record));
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
    PartLister Element(sizeOf(Container.Element), Nesting + 1, IsX87);
    if (Container.Kind == TypeKind::Referent)
      Element.addReferent(Container.Element);
    else
      Element.add(Container.Element, 0);
    ValuePart Part = partAt(Container.Shape, 0, 0);
    Part.IsView = Container.IsView && !(LooksBehindViews && !Nesting);
    Part.IsText = Container.Kind == TypeKind::Text;
    Part.How = Container.How;
    if (!Container.Formulas.empty() && Offset + Length <= Size) {
      addGroup(withNested(partAt(PartKind::Formulas, Offset, 0),
                          Container.Formulas));
      Part.How.Limit = Container.Formulas.size();
    }
    if (Part.Kind == PartKind::Counted && Part.How.ElementSize == 1 &&
        Part.How.LengthSize == sizeof(uint64_t) && Element.isPlain())
      Part.Kind = PartKind::String;
    addPart(Part, Offset, Length,
            Element.isPlain() ? PartList() : Element.finish());
  }

  /// The index may belong to another member of the union, so it cannot say
  /// which bytes are alive. They are copied only where another member has them.
  void addChoiceInUnion(ArrayRef<DataMember> Held, uint64_t Index,
                        uint64_t IndexSize, uint64_t Offset, uint64_t Length) {
    {
      // This still finds the skipped members.
      SaveAndRestore Scope(ShownBits);
      for (const DataMember &Each : Held)
        addMember(Each, Offset);
    }
    mark(Withheld, Offset, Length);
    show(Offset + Index, IndexSize);
  }

  /// `Held` has what each index stands for, and `Otherwise` is for any other.
  void addChoice(ArrayRef<DataMember> Held, uint64_t Index, uint64_t IndexSize,
                 uint64_t Offset, uint64_t Length,
                 const DIType *Otherwise = nullptr) {
    if (IsInUnion)
      return addChoiceInUnion(Held, Index, IndexSize, Offset, Length);
    PartList Alternatives;
    for (size_t Number = 0; Number <= Held.size(); ++Number) {
      PartLister Inner(Length, Nesting, IsX87);
      Inner.show(Index, IndexSize);
      if (Number < Held.size())
        Inner.addMember(Held[Number], 0);
      else
        Inner.add(Otherwise, 0);
      ValuePart Alternative = partAt(PartKind::Alternative, 0, 0);
      Alternative.How.Limit = Number;
      append_range(Alternatives, withNested(Alternative, Inner.finish()));
    }
    Alternatives.emplace_back();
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
      return mark(ShownBits, 8 * Offset, Library.Count);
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
                       Length, Library.Element);
    default:
      assert(format::isContainer(Library.Kind));
      return addContainer(Library, Offset, Length);
    }
  }

  uint64_t Size;
  unsigned Nesting;
  IsX87Test IsX87;
  bool IsInUnion = false;
  /// The bits that some member shows.
  BitVector ShownBits;
  /// The bytes that the reader may look for, though no member shows them.
  BitVector Withheld;
  /// The bytes that must not be copied, even if another member shows them.
  BitVector Secret;
  /// Each part with what is nested in it, by its offset.
  std::multimap<uint64_t, PartList> Groups;
};

/// Only a whole value has a text, so a struct of pointers costs nothing more.
void addNameOfPointee(const DIType *Type, uint64_t Offset, bool MayLookAtObject,
                      PartLister &Lister) {
  if (std::optional<LibraryType> Library = asLibraryType(Type)) {
    if (Library->Remark.Kind != PartKind::End)
      Lister.addName(Library->Remark, Offset + Library->Offset);
    else if (Library->Kind == TypeKind::Wrapper)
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
    Lister.addName({PartKind::FunctionName}, Offset);
  else if (MayLookAtObject && isPointer(Type) && isDynamic(Pointee) &&
           !isVolatile(Pointee))
    Lister.addName({PartKind::PointeeType}, Offset);
}

} // namespace

PartList partsOf(const DIType *Type, Usage Used, IsX87Test IsX87) {
  PartLister Lister(sizeOf(Type), 0, IsX87);
  Lister.LooksBehindViews = Used == Usage::WrittenView;
  bool IsReferent = Used == Usage::Referent;
  if (IsReferent)
    Lister.addReferent(Type);
  else
    Lister.add(Type, 0);
  if (IsReferent && isDynamic(Type))
    Lister.addName({PartKind::DynamicType}, 0);
  addNameOfPointee(Type, 0, /*MayLookAtObject=*/true, Lister);
  return Lister.isPlain() ? PartList() : Lister.finish();
}

PartList partsIn(const Value &List) {
  const auto *Global = dyn_cast<GlobalVariable>(&List);
  if (!Global)
    return {};
  StringRef Bytes =
      cast<ConstantDataArray>(Global->getInitializer())->getRawDataValues();
  PartList Parts(Bytes.size() / sizeof(ValuePart));
  std::memcpy(Parts.data(), Bytes.data(), Bytes.size());
  return Parts;
}

} // namespace lstrace
