// The part of PlaceFinder that follows a pointer or a reference.
#include "analysis/PartFinder.h"
#include "analysis/PlaceFinder.h"
#include "analysis/TypeQueries.h"

using namespace llvm;
using lstrace::format::StepKind;

namespace lstrace {

std::optional<Place> PlaceFinder::within(Place Object, const Address &Where,
                                         const Access &What) {
  if (!stripped(Object.Type))
    return std::nullopt;
  if (Where.entersVirtualBase())
    return inOtherClass(std::move(Object), Where, What);
  const LinearSum &Inside = Where.Offset;
  // The padding at its end may hold the members of a derived class.
  auto Size = int64_t(What.Scalar && !What.Bits ? dataSizeOf(Object.Type)
                                                : sizeOf(Object.Type));
  Place Found = findPart(std::move(Object), Inside, What);
  bool IsInside = Inside.Constant >= 0 && What.Size &&
                  Inside.Constant + int64_t(What.Size) <= Size &&
                  (Inside.Terms.empty() || Where.hasTypedStep()) &&
                  !Found.MayBeMissed;
  if (Found.IsExact || IsInside)
    return Found;
  return std::nullopt;
}

/// For a member of a class other than the object's: of a virtual base, or after
/// a cast. The IR's step to the member says which class that is.
std::optional<Place> PlaceFinder::inOtherClass(Place Object,
                                               const Address &Where,
                                               const Access &What) {
  // Only the steps after the last to a virtual base have a known offset.
  size_t First = 0;
  while (First < Where.Steps.size() &&
         (!Where.Steps[First]->getSourceElementType()->isStructTy() ||
          Where.from(First, Layout).entersVirtualBase()))
    ++First;
  if (First == Where.Steps.size())
    return std::nullopt;
  Address Rest = Where.from(First, Layout);
  const DIType *Class =
      Index.typeFor(Where.Steps[First]->getSourceElementType(), false);
  const DIType *Base = findClass(Object.Type, classNameOf(Class));
  if (!Base || !Where.entersVirtualBase())
    return std::nullopt;
  Object.Type = Base;
  Object.Base = Rest.Base;
  Object.Offset = {};
  Access Inner = What;
  Inner.Members = What.Members ? Access::ofObject(Rest, Layout).Members : 0;
  return within(std::move(Object), Rest, Inner);
}

/// The type that the IR gives to what the base points at.
const DIType *PlaceFinder::guessPointee(const Address &Where,
                                        const Access &What) {
  Type *Pointee = Where.Steps.empty()
                      ? What.Scalar
                      : Where.Steps.front()->getSourceElementType();
  return Pointee ? Index.typeFor(Pointee, What.LooksUnsigned) : nullptr;
}

Place PlaceFinder::unnamed(const Address &Where, const Access &What) {
  // The last struct on the way knows its members' types.
  for (size_t First = Where.Steps.size(); First--;) {
    if (!Where.Steps[First]->getSourceElementType()->isStructTy() ||
        Where.Steps[First]->getNumIndices() == 1)
      continue;
    Address Rest = Where.from(First, Layout);
    Place Object;
    Object.moveTo(Rest.Base);
    Object.Type = guessPointee(Rest, What);
    if (std::optional<Place> Found = within(std::move(Object), Rest, What))
      return *Found;
  }
  Place Bytes;
  Bytes.moveTo(Where.Pointer);
  Bytes.IsExact = Bytes.IsTypeGuessed = true;
  if (What.Scalar)
    Bytes.Type = Index.typeFor(What.Scalar, What.LooksUnsigned || What.Bits);
  else if (!What.IsObject)
    Bytes.Type = Index.arrayOf(
        Index.typeFor(Type::getInt8Ty(F.getContext()), /*IsUnsigned=*/true),
        What.Size);
  return Bytes;
}

/// Memory that the pointer's own type does not describe: `*(uint32_t *)p`.
Place PlaceFinder::reinterpreted(Place Pointer, const Address &Where,
                                 const Access &What) {
  Type *Scalar = What.Scalar;
  if (!Scalar || What.Bits || What.Size > 8 || Scalar->isVectorTy() ||
      Where.entersVirtualBase()) {
    Place Bytes = unnamed(Where, What);
    Bytes.IsSkipped |= Pointer.IsSkipped;
    Bytes.IsTemporary = Pointer.IsTemporary;
    Bytes.Root.External = Pointer.Root.External;
    return Bytes;
  }
  Pointer.Type = Index.typeFor(Scalar, /*IsUnsigned=*/true);
  Pointer.IsExact = Pointer.IsTypeGuessed = true;
  Pointer.IsInRoot = false;
  Pointer.Offset = Where.Offset;
  // By elements where the offset is made of them, and else by bytes.
  LinearSum Rest = Where.Offset;
  LinearSum Element = Rest.takeMultiples(int64_t(What.Size));
  if (!Rest.isZero()) {
    Pointer.addCast(Index.basicType("char", 1, dwarf::DW_ATE_signed_char));
    Pointer.addSubscript(Where.Offset);
    Pointer.addStep(StepKind::AddressOf);
  }
  Pointer.addCast(Pointer.Type);
  if (Rest.isZero() && !Where.Steps.empty())
    Pointer.addSubscript(Element);
  else
    Pointer.addStep(StepKind::Dereference);
  return Pointer;
}

/// Takes the steps that are arithmetic on a pointer to `Pointee` off `Where`,
/// and adds them to the path.
static void dereference(Place &Pointer, const DIType *Pointee, Address &Where,
                        const DataLayout &Layout) {
  uint64_t Size = sizeOf(Pointee);
  LinearSum Elements;
  size_t Count = 0;
  for (const GEPOperator *Step : Where.Steps) {
    if (!Size || Step->getNumIndices() != 1 ||
        Layout.getTypeAllocSize(Step->getSourceElementType()) != Size)
      break;
    Elements.add(*Step, Layout);
    ++Count;
  }
  Pointer.Type = Pointee;
  if (!Count)
    return Pointer.addStep(StepKind::Dereference);
  Pointer.Offset = Elements;
  Pointer.addSubscript(Elements.takeMultiples(int64_t(Size)));
  Where.Steps.erase(Where.Steps.begin(), Where.Steps.begin() + Count);
  Where.Offset = {};
  for (const GEPOperator *Step : Where.Steps)
    Where.Offset.add(*Step, Layout);
}

Place PlaceFinder::behind(Place Pointer, const Address &Where,
                          const Access &What) {
  bool IsPointer = isPointer(Pointer.Type);
  assert((IsPointer || isReference(Pointer.Type)) && "it leads nowhere");
  const DIType *Pointee = pointeeOf(Pointer.Type);
  bool IsGuess = !sizeOf(Pointee) && Pointer.IsTypeGuessed;
  if (IsGuess)
    Pointee = guessPointee(Where, What);
  // A reference variable shows what it refers to.
  bool IsInRoot = !IsPointer && Pointer.Steps.empty();
  Pointer.moveTo(Where.Base);
  Pointer.IsTypeGuessed = IsGuess;

  auto Follow = [&](Place Target, const DIType *Type) {
    Address Rest = Where;
    Target.Type = Type;
    Target.IsConst = isConst(Type);
    if (IsPointer || Target.endsIn(StepKind::Cast))
      dereference(Target, Type, Rest, Layout);
    return within(std::move(Target), Rest, What);
  };
  if (std::optional<Place> Found = Follow(Pointer, Pointee)) {
    Found->IsInRoot = IsInRoot;
    return *Found;
  }
  if (!IsPointer)
    Pointer.addStep(StepKind::AddressOf);
  // `static_cast<Derived *>(base)->member`
  if (const DIType *Class = guessPointee(Where, What); isRecord(Class)) {
    Place Cast = Pointer;
    Cast.addCast(Class);
    if (std::optional<Place> Found = Follow(std::move(Cast), Class))
      return *Found;
  }
  return reinterpreted(std::move(Pointer), Where, What);
}

Place PlaceFinder::behindLoad(LoadInst &Load, const Address &Where,
                              const Access &What) {
  bool IsSkipped = false;
  for (Place &From : placesOf(Address(Load.getPointerOperand(), Layout),
                              {sizeof(uint64_t), Load.getType()}, Load)) {
    IsSkipped |= From.IsSkipped;
    From.Range = nullptr;
    bool IsVariable = From.Steps.empty() && isReference(From.Type);
    if ((From.IsExact || IsVariable) &&
        (isPointer(From.Type) || isReference(From.Type)))
      return behind(std::move(From), Where, What);
  }
  Place Bytes = unnamed(Where, What);
  Bytes.IsSkipped |= IsSkipped;
  return Bytes;
}

} // namespace lstrace
