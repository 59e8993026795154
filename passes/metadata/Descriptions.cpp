// A trace may hold no byte of the program's that a reader does not show, since
// such a byte can be a secret that was there before. So a description is made
// by marking each bit that a member shows. Every other bit is left out.
#include "metadata/Descriptions.h"

#include "format/Records.h"
#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

using namespace llvm;
using lstrace::format::MaxValueSize, lstrace::format::PartKind,
    lstrace::format::PartPlace, lstrace::format::TypeKind;

namespace lstrace {
namespace {

/// Describes one object, or one element of a container.
class ObjectDescriber {
public:
  /// A size of 0 is that of a variable array.
  ObjectDescriber(uint64_t Size, unsigned Nesting, IsX87Test IsX87)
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
      addOpaque(Offset, sizeOf(Type));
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

  void addName(PartPlace Name, uint64_t Offset) {
    Name.Offset = Offset;
    if (Offset + sizeof(uint64_t) <= Size)
      Parts.emplace(Offset, PartDescription{Name});
  }

  /// An outermost view is compared by its elements, as a container is.
  bool LooksBehindViews = false;

  ValueDescription finish() {
    // A container or a choice deals with all of its own bytes.
    for (const auto &[Start, Part] : Parts)
      if (uint64_t End = Start + Part.Place.Size; isHashed(Part.Place.Kind)) {
        ShownBits.reset(8 * Start, 8 * End);
        Withheld.reset(Start, End);
        Secret.reset(Start, End);
      }
    ValueDescription Described;
    for (uint64_t Offset = 0; Offset < Size; ++Offset)
      Described.Shown.push_back(isHidden(Offset) ? 0 : shownBitsOf(Offset));
    for (uint64_t Start = 0, End; Start < Size; Start = End + 1) {
      for (End = Start; End < Size && isHidden(End);)
        ++End;
      if (End > Start)
        Parts.emplace(Start, PartDescription{{PartKind::Hidden, uint16_t(Start),
                                              uint16_t(End - Start)}});
    }
    for (PartDescription &Part : make_second_range(Parts))
      Described.Parts.push_back(std::move(Part));
    return Described;
  }

private:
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

  /// Zeros stand for padding, since no reader looks at that. A hidden byte is
  /// one that a reader may look for.
  bool isHidden(uint64_t Offset) const {
    return Secret[Offset] ||
           (Withheld[Offset] && shownBitsOf(Offset) != UINT8_MAX);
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
  void addPart(PartDescription Part, uint64_t Offset, uint64_t Length) {
    if (IsInUnion || !Length)
      return;
    if (Offset + Length > Size)
      return mark(Secret, Offset, Length);
    Part.Place.Offset = Offset;
    Part.Place.Size = Length;
    Parts.emplace(Offset, std::move(Part));
  }

  void addOpaque(uint64_t Offset, uint64_t Length) {
    addPart({{.Kind = PartKind::Opaque, .Detail = uint32_t(Length)}}, Offset,
            Length);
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
      Parts.emplace(Start,
                    PartDescription{{PartKind::VirtualBase, uint16_t(Start),
                                     uint16_t(End - Start),
                                     uint16_t(Offset + Base.VtablePointer),
                                     uint32_t(Base.Slot)}});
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
    if (Nesting == format::MaxNesting && !IsInUnion)
      return mark(Secret, Offset, Length);
    if (IsInUnion)
      return;
    ObjectDescriber Element(sizeOf(Container.Element), Nesting + 1, IsX87);
    if (Container.Kind == TypeKind::Referent)
      Element.addReferent(Container.Element);
    else
      Element.add(Container.Element, 0);
    ContainerDescription Found = Container.Container;
    Found.Shape.OwnSize = Length;
    Found.Shape.IsView = Container.IsView && !(LooksBehindViews && !Nesting);
    Found.Shape.IsText = Container.Kind == TypeKind::Text;
    addPart({{.Kind = PartKind::Container,
              .Anchor = Found.Shape.Anchor,
              .Detail = sizeof(uint64_t)},
             Found,
             {Element.finish()}},
            Offset, Length);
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
    PartDescription Choice = {{.Kind = PartKind::Choice,
                               .Anchor = uint16_t(Index),
                               .Detail = uint32_t(IndexSize)}};
    for (size_t Number = 0; Number <= Held.size(); ++Number) {
      ObjectDescriber Inner(Length, Nesting, IsX87);
      Inner.show(Index, IndexSize);
      if (Number < Held.size())
        Inner.addMember(Held[Number], 0);
      else
        Inner.add(Otherwise, 0);
      Choice.Nested.push_back(Inner.finish());
    }
    addPart(std::move(Choice), Offset, Length);
  }

  void addLibraryType(const LibraryType &Library, uint64_t Offset,
                      uint64_t Length) {
    switch (Library.Kind) {
    case TypeKind::Opaque:
      return addOpaque(Offset, Length);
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
  /// By their offsets.
  std::multimap<uint64_t, PartDescription> Parts;
};

/// Only a whole value has a text, so a struct of pointers costs nothing more.
void addNameOfPointee(const DIType *Type, uint64_t Offset, bool MayLookAtObject,
                      ObjectDescriber &Made) {
  if (std::optional<LibraryType> Library = asLibraryType(Type)) {
    if (Library->Remark)
      Made.addName(*Library->Remark, Offset + Library->Offset);
    else if (Library->Kind == TypeKind::Wrapper)
      addNameOfPointee(Library->Element, Offset + Library->Offset,
                       Library->OwnsPointee, Made);
    return;
  }
  if (!isPointer(Type) &&
      !(stripped(Type) &&
        stripped(Type)->getTag() == dwarf::DW_TAG_ptr_to_member_type))
    return;
  const DIType *Pointee = pointeeOf(Type);
  if (isa_and_nonnull<DISubroutineType>(stripped(Pointee)))
    Made.addName({PartKind::FunctionName}, Offset);
  else if (MayLookAtObject && isPointer(Type) && isDynamic(Pointee) &&
           !isVolatile(Pointee))
    Made.addName({PartKind::PointeeType}, Offset);
}

} // namespace

ValueDescription describeValue(const DIType *Type, Usage Used,
                               IsX87Test IsX87) {
  ObjectDescriber Made(sizeOf(Type), 0, IsX87);
  Made.LooksBehindViews = Used == Usage::WrittenView;
  bool IsReferent = Used == Usage::Referent;
  if (IsReferent)
    Made.addReferent(Type);
  else
    Made.add(Type, 0);
  if (IsReferent && isDynamic(Type))
    Made.addName({PartKind::DynamicType}, 0);
  addNameOfPointee(Type, 0, /*MayLookAtObject=*/true, Made);
  return Made.finish();
}

ValueDescription describeTextPointer(const DIType *Pointer, bool IsBounded) {
  constexpr uint16_t Word = sizeof(uint64_t);
  const DIType *Unit = pointeeOf(Pointer);
  PartPlace Text = {.Kind = IsBounded ? PartKind::BoundedCString
                                      : PartKind::CString,
                    .Anchor = uint16_t(sizeOf(Unit)),
                    .Detail = isConst(Unit) ? 0 : format::MayBeUnwritten};
  ValueDescription Described = {std::vector<uint8_t>(Word, UINT8_MAX),
                                {{Text}}};
  if (IsBounded) {
    Described.Shown.resize(2 * size_t(Word));
    Described.Parts.push_back({{PartKind::Hidden, Word, Word}});
  }
  return Described;
}

ValueDescription describePointerWithPointee(ValueDescription Pointee) {
  constexpr uint16_t Word = sizeof(uint64_t);
  for (PartDescription &Part : Pointee.Parts)
    if (isHashed(Part.Place.Kind))
      Part = {{PartKind::Hidden, Part.Place.Offset, Part.Place.Size}};
  Formula Second = Formula::member(0, Word);
  ContainerDescription View = {{.ElementSize = uint32_t(Pointee.Shown.size()),
                                .OwnSize = Word,
                                .IsView = true},
                               Second,
                               Formula(0) < Second,
                               {}};
  ValueDescription Described = {
      std::vector<uint8_t>(Word, UINT8_MAX),
      {{{PartKind::Container, Word, Word, 0, Word}, View, {Pointee}}}};
  Described.Shown.resize(2 * size_t(Word));
  Described.IsPointerWithPointee = true;
  return Described;
}

} // namespace lstrace
