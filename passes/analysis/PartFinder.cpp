#include "analysis/PartFinder.h"

#include "analysis/TypeQueries.h"
#include "format/Records.h"
#include "types/LibraryTypes.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace lstrace {

bool fitsClass(const DIType *Type, const Access &What) {
  if (!What.Scalar || isAggregate(Type))
    return !What.Scalar || What.Scalar->isVectorTy();
  return isFloat(Type) == What.Scalar->isFloatingPointTy() &&
         (isPointer(Type) || isReference(Type)) == What.Scalar->isPointerTy();
}

namespace {

class PartFinder {
public:
  explicit PartFinder(const Access &What, bool EntersArrays = true)
      : What(What), EntersArrays(EntersArrays) {}

  Place find(Place Outer, const LinearSum &Inside) const;

private:
  using Composite = const DICompositeType &;

  /// Nothing if `Outer` has no smaller part that holds the access.
  std::optional<Place> findPart(const Place &Outer,
                                const LinearSum &Inside) const;
  std::optional<Place> findMember(const Place &Outer, Composite Record,
                                  const LinearSum &Inside) const;
  std::optional<Place> findElement(Place Outer, Composite Array,
                                   LinearSum Inside) const;

  Access What;
  bool EntersArrays;
};

} // namespace

static Place memberOf(Place Record, const DataMember &Member) {
  if (!Member.Name.empty())
    Record.addStep(format::StepKind::Member, Member.Name);
  Record.Type = Member.Type;
  Record.Offset.Constant += int64_t(Member.BitOffset / 8);
  Record.IsSkipped |= Member.IsSkipped;
  Record.IsExact = Record.IsBitField = Member.BitSize;
  return Record;
}

static LinearSum shifted(LinearSum Sum, int64_t By) {
  Sum.Constant += By;
  return Sum;
}

Place PartFinder::find(Place Outer, const LinearSum &Inside) const {
  // An x87 value is 10 bytes of a larger type.
  uint64_t Size = sizeOf(Outer.Type);
  bool IsPadded =
      What.Scalar && What.Scalar->isX86_FP80Ty() && isFloat(Outer.Type);
  Outer.IsExact =
      !Inside.Constant && Inside.Terms.empty() && Size &&
      (What.Size == Size || (IsPadded && Size == 16) ||
       (!What.Scalar && What.Size && What.Size == dataSizeOf(Outer.Type)));
  Outer.IsExact |= What.IsObject && !What.Size && Inside.isZero();
  Outer.MayBeMissed = !Inside.Terms.empty() && !isAggregate(Outer.Type);
  if (!What.Size || (Outer.IsExact && !What.Scalar && !What.Members))
    return Outer;
  return findPart(Outer, Inside).value_or(std::move(Outer));
}

std::optional<Place> PartFinder::findPart(const Place &Outer,
                                          const LinearSum &Inside) const {
  const auto *Type = dyn_cast_or_null<DICompositeType>(stripped(Outer.Type));
  if (!Type)
    return std::nullopt;
  if (Type->getTag() == dwarf::DW_TAG_array_type)
    return EntersArrays ? findElement(Outer, *Type, Inside) : std::nullopt;
  std::optional<LibraryType> Library = asLibraryType(Type);
  // Traced code of a library writes the members of its own containers, and
  // between two such writes a container has no value.
  if (!Library || (What.Scalar && Library->Kind != format::TypeKind::Wrapper &&
                   isInKnownLibrary(*Type) && !isInStandardLibrary(*Type) &&
                   Outer.Root.Source && Outer.Root.Source->isThis()))
    return findMember(Outer, *Type, Inside);
  if (Library->Kind != format::TypeKind::Wrapper ||
      !isAggregate(Library->Element))
    return std::nullopt;
  Place Wrapped = Outer;
  Wrapped.Type = Library->Element;
  Wrapped.Offset.Constant += int64_t(Library->Offset);
  return findPart(Wrapped, shifted(Inside, -int64_t(Library->Offset)));
}

std::optional<Place> PartFinder::findMember(const Place &Outer,
                                            Composite Record,
                                            const LinearSum &Inside) const {
  SmallVector<Place, 1> Holders;
  PartFinder Inner = *this;
  Inner.What.Members -=
      What.Members && Record.getTag() != dwarf::DW_TAG_union_type;
  std::vector<DataMember> Members = membersOf(Record);
  for (const DataMember &Member : Members) {
    auto Start = int64_t(Member.BitOffset / 8);
    auto Size = int64_t(sizeOf(Member.Type));
    // A flexible array, in any of its spellings, goes on past its struct.
    const DIType *Type = stripped(Member.Type);
    bool IsOpenEnded =
        &Member == &Members.back() && Outer.IsIndirect && isArray(Type);
    bool Holds =
        Member.BitSize
            ? What.Scalar && Inside.Terms.empty() &&
                  int64_t(Member.BitOffset) ==
                      8 * Inside.Constant + What.FirstBit &&
                  Member.BitSize == (What.Bits ? What.Bits : 8 * What.Size)
            : Inside.Constant >= Start &&
                  (IsOpenEnded ||
                   Inside.Constant + int64_t(What.Size) <= Start + Size ||
                   // A unit of bit-fields may be wider than a struct's size
                   // says.
                   (What.Bits && Inside.Constant < Start + Size &&
                    isAggregate(Type)));
    if (!Holds)
      continue;
    Place Part = memberOf(Outer, Member);
    if (Member.BitSize)
      Holders.push_back(std::move(Part));
    else if (!Member.Name.empty())
      Holders.push_back(Inner.find(std::move(Part), shifted(Inside, -Start)));
    else if (auto Named = Inner.findPart(Part, shifted(Inside, -Start)))
      Holders.push_back(std::move(*Named));
  }
  // In a union, a member counts only if it alone is like the access.
  if (Holders.size() > 1 || Record.getTag() == dwarf::DW_TAG_union_type) {
    bool WritesBits = What.Bits && any_of(Holders, [](const Place &P) {
                        return P.IsBitField;
                      });
    erase_if(Holders, [&](const Place &Part) {
      return !Part.IsExact || !fitsClass(Part.Type, What) ||
             (WritesBits && !Part.IsBitField);
    });
  }
  return Holders.size() == 1 ? std::optional(Holders.front()) : std::nullopt;
}

/// For rows of a run-time length, clang multiplies the subscript by it.
static std::optional<LinearSum> takeRowIndex(LinearSum &Inside) {
  auto *Product = Inside.Terms.empty()
                      ? nullptr
                      : dyn_cast<BinaryOperator>(Inside.Terms.front().Value);
  if (!Product || Product->getOpcode() != Instruction::Mul)
    return std::nullopt;
  Inside.Terms.erase(Inside.Terms.begin());
  if (auto *Constant = dyn_cast<ConstantInt>(Product->getOperand(0)))
    return LinearSum{Constant->getSExtValue(), {}};
  return LinearSum{0, {{Product->getOperand(0), 1}}};
}

std::optional<Place> PartFinder::findElement(Place Outer, Composite Array,
                                             LinearSum Inside) const {
  auto ElementSize = int64_t(sizeOf(Array.getBaseType()));
  if (!ElementSize)
    return std::nullopt;
  append_range(Outer.Offset.Terms, Inside.Terms);
  Outer.Offset.Constant += Inside.Constant;
  SmallVector<uint64_t, 2> Counts = dimensionsOf(Array);
  for (size_t Dimension = 1; Dimension <= Counts.size(); ++Dimension) {
    int64_t Stride = ElementSize;
    for (uint64_t Count : drop_begin(Counts, Dimension))
      Stride *= int64_t(Count);
    std::optional<LinearSum> Index =
        Stride ? Inside.takeMultiples(Stride) : takeRowIndex(Inside);
    if (!Index)
      return std::nullopt;
    Outer.addSubscript(*Index);
  }
  if (Inside.Constant + int64_t(What.Size) > ElementSize ||
      (!Inside.Terms.empty() && !isAggregate(Array.getBaseType())))
    return std::nullopt;
  // What is left of `Inside` is the offset within the element.
  Outer.Offset.Constant -= Inside.Constant;
  for (LinearSum::Term Term : Inside.Terms)
    Outer.Offset.Terms.push_back({Term.Value, -Term.Scale});
  Outer.Type = Array.getBaseType();
  return find(std::move(Outer), Inside);
}

Place findPart(Place Outer, const LinearSum &Inside, const Access &What) {
  return PartFinder(What).find(std::move(Outer), Inside);
}

Place selectorOf(const Variable &Local, uint64_t Offset, uint64_t Size) {
  return PartFinder({Size}, /*EntersArrays=*/false)
      .find(Place::of(Local), {int64_t(Offset)});
}

std::optional<Place> findLeadingPart(const Place &Whole,
                                     function_ref<bool(const DIType *)> Fits) {
  if (Fits(Whole.Type))
    return Whole;
  const auto *Type = dyn_cast_or_null<DICompositeType>(stripped(Whole.Type));
  if (isArray(Type)) {
    Place First = Whole;
    First.Steps.append(dimensionsOf(*Type).size(),
                       {format::StepKind::Subscript});
    First.Type = Type->getBaseType();
    return findLeadingPart(First, Fits);
  }
  if (isRecord(Type) && !asLibraryType(Type))
    for (const DataMember &Member : membersOf(*Type))
      if (!Member.BitOffset && !Member.BitSize)
        if (auto Found = findLeadingPart(memberOf(Whole, Member), Fits)) {
          Found->IsExact = Whole.IsExact;
          return Found;
        }
  return std::nullopt;
}

static void addPartsBeyond(const Place &Outer, int64_t Limit,
                           SmallVectorImpl<Place> &Parts) {
  const auto *Type = dyn_cast_or_null<DICompositeType>(stripped(Outer.Type));
  for (const DataMember &Member : membersOf(*Type)) {
    Place Part = memberOf(Outer, Member);
    auto Size = int64_t(sizeOf(Part.Type));
    if (Part.Offset.Constant + Size <= Limit || Part.IsBitField ||
        Part.IsSkipped)
      continue;
    bool IsStruct = isRecord(Part.Type) && !asLibraryType(Part.Type) &&
                    stripped(Part.Type)->getTag() != dwarf::DW_TAG_union_type;
    if (IsStruct && (Size > format::MaxValueSize || Member.Name.empty() ||
                     Part.Offset.Constant < Limit))
      addPartsBeyond(Part, Limit, Parts);
    else if (!Member.Name.empty() &&
             (Part.Offset.Constant >= Limit || Size <= format::MaxValueSize))
      Parts.push_back(std::move(Part));
  }
}

SmallVector<Place, 0> partsBeyondCopy(const Place &Whole) {
  SmallVector<Place, 0> Parts;
  if (sizeOf(Whole.Type) > format::MaxValueSize && isRecord(Whole.Type) &&
      !asLibraryType(Whole.Type) &&
      stripped(Whole.Type)->getTag() != dwarf::DW_TAG_union_type)
    addPartsBeyond(Whole, Whole.Offset.Constant + format::MaxValueSize, Parts);
  return Parts;
}

} // namespace lstrace
