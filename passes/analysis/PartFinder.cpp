#include "analysis/PartFinder.h"

#include "types/DebugTypes.h"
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

LinearSum takeMultiples(LinearSum &Bytes, int64_t Stride) {
  LinearSum Count = {divideFloorSigned(Bytes.Constant, Stride), {}};
  Bytes.Constant -= Count.Constant * Stride;
  erase_if(Bytes.Terms, [&](LinearSum::Term Term) {
    if (Term.Scale % Stride)
      return false;
    Count.Terms.push_back({Term.Value, Term.Scale / Stride});
    return true;
  });
  return Count;
}

void addSubscript(Place &Array, const LinearSum &Index, bool NeedsGrouping) {
  if (NeedsGrouping && Array.Path.starts_with('*'))
    Array.Path = "(" + Array.Path + ")";
  Array.Path +=
      "[" + (Index.Terms.empty() ? std::to_string(Index.Constant) : "") + "]";
  if (!Index.Terms.empty())
    Array.Indices.push_back(Index);
}

static void addMember(Place &Record, StringRef Name) {
  std::string &Path = Record.Path;
  if (Name.empty())
    return;
  if (Path.starts_with("**"))
    Path = "(" + Path.substr(1) + ")->";
  else if (Path.starts_with('*'))
    Path = Path.substr(1) + "->";
  else if (Path == "this") // A lambda's copy of *this.
    Path += "->";
  else if (!Path.empty())
    Path += ".";
  Path += Name == "__this" ? "this" : Name;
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
  Outer.MayBeMissed = !Inside.Terms.empty() && !isAggregate(Outer.Type);
  if (!What.Size || (Outer.IsExact && !What.Scalar))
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
  if (!Library)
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
  std::vector<DataMember> Members = membersOf(Record);
  for (const DataMember &Member : Members) {
    auto Start = int64_t(Member.BitOffset / 8);
    auto Size = int64_t(sizeOf(Member.Type));
    // A flexible array, in any of its spellings, goes on past its struct.
    const DIType *Type = stripped(Member.Type);
    bool IsOpenEnded = &Member == &Members.back() && Outer.IsIndirect && Type &&
                       Type->getTag() == dwarf::DW_TAG_array_type;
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
    Place Part = Outer;
    addMember(Part, Member.Name);
    Part.Type = Member.Type;
    Part.Offset.Constant += Start;
    Part.IsExact = Part.IsBitField = Member.BitSize;
    if (Member.BitSize)
      Holders.push_back(std::move(Part));
    else if (!Member.Name.empty())
      Holders.push_back(find(std::move(Part), shifted(Inside, -Start)));
    else if (auto Named = findPart(Part, shifted(Inside, -Start)))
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
        Stride ? takeMultiples(Inside, Stride) : takeRowIndex(Inside);
    if (!Index)
      return std::nullopt;
    addSubscript(Outer, *Index);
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

} // namespace lstrace
