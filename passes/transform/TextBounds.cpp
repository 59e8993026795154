// A pointer parameter and the parameter beside it describe a range, if the name
// or the type of that neighbour says that it is a length or an end. Any pointer
// of the function that lies in such a range has text only up to the range's
// end, so a cursor that walks through a buffer is bounded too. A pointer that
// is made from an array is bounded by the array.
//
// A neighbour that is mistaken for a length only cuts the text short, and the
// event then says that it is truncated.
#include "transform/TextBounds.h"

#include "analysis/TypeQueries.h"
#include "transform/LinkNotes.h"

#include "llvm/IR/Operator.h"

#include <map>

using namespace llvm;

namespace lstrace {
namespace {

struct Parameter {
  const DILocalVariable *Info;
  Argument *Passed;
};

/// By their numbers. It leaves out those that are not passed as one scalar.
std::map<unsigned, Parameter> scalarParametersOf(Function &F) {
  std::map<unsigned, Parameter> Found;
  for (Instruction &I : F.getEntryBlock())
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange())) {
      const DILocalVariable *Info = Record.getVariable();
      Value *Slot = Record.isDbgAssign() ? Record.getAddress()
                                         : Record.getVariableLocationOp(0);
      if (!Info->isParameter() || isAggregate(Info->getType()) ||
          !isa_and_nonnull<AllocaInst>(Slot))
        continue;
      for (User *U : Slot->users())
        if (auto *Store = dyn_cast<StoreInst>(U))
          if (auto *Passed = dyn_cast<Argument>(Store->getValueOperand()))
            Found[Info->getArg()] = {Info, Passed};
    }
  return Found;
}

enum class Likelihood : uint8_t { None, Possible, Likely };

bool nameHas(const Parameter &Named, ArrayRef<StringRef> Words) {
  return any_of(Words, [&](StringRef Word) {
    return Named.Info->getName().contains_insensitive(Word);
  });
}

/// How likely the parameter is to say where its neighbour's text ends.
Likelihood asBound(const Parameter &Neighbour) {
  const DIType *Type = Neighbour.Info->getType();
  if (pointsAtText(Type))
    return nameHas(Neighbour, {"end", "last", "limit", "stop"})
               ? Likelihood::Likely
               : Likelihood::None;
  const auto *Basic = dyn_cast_or_null<DIBasicType>(stripped(Type));
  if (!Basic || !Basic->getSignedness() || Basic->getName() == "char" ||
      !Neighbour.Passed->getType()->isIntegerTy())
    return Likelihood::None;
  if (nameHas(Neighbour, {"len", "size", "bytes"}))
    return Likelihood::Likely;
  return nameHas(Neighbour, {"count", "cnt", "num", "width", "max"}) ||
                 Neighbour.Info->getName().size() <= 2 ||
                 sizeOf(Type) == sizeof(size_t)
             ? Likelihood::Possible
             : Likelihood::None;
}

/// Lowers `Bound`, which may be null, if `Pointer` is in the range.
Value *boundedBy(IRBuilderBase &Builder, Value *Pointer, Value *Bound,
                 const Parameter &Start, const Parameter &End) {
  Type *Word = Builder.getInt64Ty();
  auto FromStart = [&](Value *Other) {
    return Builder.CreateSub(Builder.CreatePtrToInt(Other, Word),
                             Builder.CreatePtrToInt(Start.Passed, Word));
  };
  // A negative length, which often stands for "up to the NUL", becomes huge.
  Value *Length =
      End.Passed->getType()->isPointerTy()
          ? FromStart(End.Passed)
          : Builder.CreateIntCast(
                End.Passed, Word,
                cast<DIBasicType>(stripped(End.Info->getType()))
                        ->getSignedness() == DIBasicType::Signedness::Signed);
  Value *Offset = FromStart(Pointer);
  Value *Applies = Builder.CreateICmpULE(Offset, Length);
  if (asBound(End) == Likelihood::Possible)
    Applies = Builder.CreateAnd(Applies, hasSecretsNote(Builder));
  Value *Own = Builder.CreateSelect(Applies, Builder.CreateSub(Length, Offset),
                                    Builder.getInt64(UINT64_MAX));
  return Bound ? Builder.CreateBinaryIntrinsic(Intrinsic::umin, Bound, Own)
               : Own;
}

/// Null unless the pointer is to an element of an array of characters.
Value *restOfArray(IRBuilderBase &Builder, Value *Pointer) {
  auto *Element = dyn_cast<GetElementPtrInst>(Pointer);
  auto *Array = Element && Element->getNumIndices() == 2
                    ? dyn_cast<ArrayType>(Element->getSourceElementType())
                    : nullptr;
  // An array of one element, or of none, may be a flexible one.
  if (!Array || !Array->getElementType()->isIntegerTy(8) ||
      Array->getNumElements() <= 1)
    return nullptr;
  return Builder.CreateSub(
      Builder.getInt64(Array->getNumElements()),
      Builder.CreateSExt(Element->getOperand(2), Builder.getInt64Ty()));
}

bool pointsAtBytes(const Parameter &Each) {
  const DIType *Type = Each.Info->getType();
  return isPointer(Type) && (!stripped(pointeeOf(Type)) ||
                             (isa<DIBasicType>(stripped(pointeeOf(Type))) &&
                              sizeOf(pointeeOf(Type)) == 1));
}

} // namespace

Value *textBound(IRBuilderBase &Builder, Value *Pointer) {
  Value *Bound = restOfArray(Builder, Pointer);
  std::map<unsigned, Parameter> Parameters =
      scalarParametersOf(*Builder.GetInsertBlock()->getParent());
  auto Find = [&](unsigned Number) -> const Parameter * {
    auto Found = Parameters.find(Number);
    return Found == Parameters.end() ? nullptr : &Found->second;
  };
  for (const auto &[Number, Start] : Parameters) {
    if (!pointsAtBytes(Start))
      continue;
    const Parameter *Next = Find(Number + 1), *Previous = Find(Number - 1);
    // A length between two pointers belongs to the first of them.
    const Parameter *Rival = Find(Number - 2);
    if (Next && asBound(*Next) != Likelihood::None)
      Bound = boundedBy(Builder, Pointer, Bound, Start, *Next);
    else if (Previous && asBound(*Previous) == Likelihood::Likely &&
             !pointsAtBytes(*Previous) && !(Rival && pointsAtBytes(*Rival)))
      Bound = boundedBy(Builder, Pointer, Bound, Start, *Previous);
  }
  return Bound;
}

} // namespace lstrace
