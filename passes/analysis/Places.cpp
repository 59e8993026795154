#include "analysis/Places.h"

#include "analysis/PartFinder.h"
#include "types/DebugTypes.h"
#include "types/SourceNames.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace lstrace {

static void addStep(const GEPOperator &Step, const DataLayout &Layout,
                    LinearSum &Sum) {
  for (auto Index = gep_type_begin(Step); Index != gep_type_end(Step);
       ++Index) {
    auto *Constant = dyn_cast<ConstantInt>(Index.getOperand());
    if (StructType *Record = Index.getStructTypeOrNull()) {
      Sum.Constant += int64_t(Layout.getStructLayout(Record)->getElementOffset(
          Constant->getZExtValue()));
      continue;
    }
    auto Stride =
        int64_t(Index.getSequentialElementStride(Layout).getFixedValue());
    if (Constant)
      Sum.Constant += int64_t(uint64_t(Constant->getSExtValue()) * Stride);
    else if (Stride)
      Sum.Terms.push_back({Index.getOperand(), Stride});
  }
}

Address::Address(Value *Pointer, const DataLayout &Layout) : Base(Pointer) {
  while (auto *Step = dyn_cast<GEPOperator>(Base)) {
    Steps.insert(Steps.begin(), Step);
    Base = Step->getPointerOperand();
  }
  for (const GEPOperator *Step : Steps)
    addStep(*Step, Layout, Offset);
}

Access Access::of(const Instruction &Write) {
  using namespace PatternMatch;
  if (const auto *Bulk = dyn_cast<MemIntrinsic>(&Write)) {
    const auto *Length = dyn_cast<ConstantInt>(Bulk->getLength());
    return {Length ? Length->getZExtValue() : 0};
  }
  Value *Stored = Write.getOperand(isa<StoreInst>(Write) ? 0 : 1);
  Type *Scalar = Stored->getType();
  Access Result = {
      Write.getDataLayout().getTypeStoreSize(Scalar).getFixedValue(),
      Scalar->isAggregateType() ? nullptr : Scalar};
  // Clang clears a bit-field in the unit that it loaded from this very pointer.
  // The user's own `x = x & mask | bits` has no bit-field there to match.
  const APInt *Kept;
  auto Cleared = m_And(m_Load(m_Specific(Write.getOperand(1))), m_APInt(Kept));
  if (match(Stored, m_CombineOr(m_Or(Cleared, m_Value()), Cleared)))
    (~*Kept).isShiftedMask(Result.FirstBit, Result.Bits);
  return Result;
}

Place wholeVariable(const Variable &Local) {
  Place Whole;
  Whole.Root = &Local;
  Whole.Name = Whole.Path = Local.name().str();
  Whole.Type = Local.type();
  Whole.Base = Local.Storage;
  Whole.Offset.Constant = int64_t(Local.Offset);
  return Whole;
}

static bool hasTypedStep(const Address &Where) {
  return any_of(Where.Steps, [](const GEPOperator *Step) {
    return Step->getNumIndices() > 1;
  });
}

/// The offset of a virtual base, which lies before the start of the vtable.
static bool isVirtualBaseOffset(LinearSum::Term Term) {
  auto *Load = dyn_cast<LoadInst>(Term.Value);
  if (!Load || Term.Scale != 1 || !Load->getType()->isIntegerTy(64))
    return false;
  auto *Slot = dyn_cast<GEPOperator>(Load->getPointerOperand());
  return Slot && Slot->getSourceElementType()->isIntegerTy(8) &&
         Address(Slot, Load->getDataLayout()).Offset.Constant < 0;
}

/// `Start` is a variable, or a binding, at its offset from the address's base.
static std::optional<Place> placeInVariable(Place Start, const Address &Where,
                                            const Access &What) {
  LinearSum Inside = Where.Offset;
  Inside.Constant -= Start.Offset.Constant;
  auto Size = int64_t(sizeOf(Start.Type));
  bool Misses =
      Size && (Inside.Constant >= Size ||
               (What.Size && Inside.Constant + int64_t(What.Size) <= 0));
  if (Misses && (Inside.Terms.empty() || Start.Offset.Constant))
    return std::nullopt;
  // Arithmetic on the bytes of a struct can reach any member.
  if (!Inside.Terms.empty() && !hasTypedStep(Where) &&
      !Start.Root->isVariableArray())
    return Start;
  Place Found = PartFinder(What).find(Start, Inside);
  return Found.MayBeMissed ? Start : Found;
}

/// Memory that the pointer's own type does not describe: `*(uint32_t *)p`.
static std::optional<Place> castPlace(Place Pointer, const Address &Where,
                                      const Access &What) {
  Type *Scalar = What.Scalar;
  if (!Scalar || What.Bits || What.Size > 8 || Scalar->isVectorTy())
    return std::nullopt;
  bool IsReal = Scalar->isFloatTy() || Scalar->isDoubleTy();
  std::string Name = IsReal ? (What.Size == 4 ? "float" : "double")
                     : Scalar->isPointerTy()
                         ? "uintptr_t"
                         : "uint" + std::to_string(8 * What.Size) + "_t";
  Pointer.Type = DIBasicType::get(
      Scalar->getContext(), dwarf::DW_TAG_base_type, Name, 8 * What.Size, 0,
      IsReal ? dwarf::DW_ATE_float : dwarf::DW_ATE_unsigned, DINode::FlagZero);
  Pointer.IsExact = true;
  Pointer.Offset = Where.Offset;
  std::string Cast = "(" + Name + " *)";
  if (Where.Steps.empty()) {
    Pointer.Path = "*" + Cast + Pointer.Path;
    return Pointer;
  }
  // By elements where the offset is made of them, and else by bytes.
  LinearSum Rest = Where.Offset;
  LinearSum Index = takeMultiples(Rest, int64_t(What.Size));
  if (!Rest.Constant && Rest.Terms.empty()) {
    Pointer.Path = "(" + Cast + Pointer.Path + ")";
    addSubscript(Pointer, Index);
  } else {
    Pointer.Path = "*" + Cast + "&((char *)" + Pointer.Path + ")";
    addSubscript(Pointer, Where.Offset, /*NeedsGrouping=*/false);
  }
  return Pointer;
}

/// `Pointer` names the pointer or reference that the address's base was read
/// from.
static std::optional<Place> placeBehind(Place Pointer, const Address &Where,
                                        const Access &What,
                                        const DataLayout &Layout) {
  bool IsPointer = isPointer(Pointer.Type);
  const DISubprogram *Function =
      Pointer.Root->Info->getScope()->getSubprogram();
  bool IsClosure =
      Pointer.Root->isThis() && !Pointer.IsIndirect && isLambda(*Function);
  Pointer.IsIndirect = true;
  Pointer.Base = Where.Base;
  Pointer.Offset = {};
  Place Target = Pointer;
  Target.Type = pointeeOf(Pointer.Type);
  auto Size = int64_t(sizeOf(Target.Type));

  LinearSum Inside;
  LinearSum Elements;
  bool HasSubscript = false;
  bool IsLeading = IsPointer && Size;
  for (const GEPOperator *Step : Where.Steps) {
    IsLeading =
        IsLeading && Step->getNumIndices() == 1 &&
        Layout.getTypeAllocSize(Step->getSourceElementType()) == uint64_t(Size);
    HasSubscript |= IsLeading;
    addStep(*Step, Layout, IsLeading ? Elements : Inside);
  }
  if (HasSubscript) {
    Target.Offset = Elements;
    addSubscript(Target, takeMultiples(Elements, Size));
  } else if (IsPointer) {
    Target.Path = IsClosure ? "" : "*" + Target.Path;
  }

  if (any_of(Inside.Terms, isVirtualBaseOffset))
    return std::nullopt;
  Place Found = PartFinder(What).find(Target, Inside);
  if (IsClosure) {
    Found.Name = StringRef(Found.Path).take_until([](char C) {
      return C == '.' || C == '[';
    });
    return Found.Path.empty() ? std::nullopt : std::optional(Found);
  }
  bool IsInside = Inside.Constant >= 0 && What.Size &&
                  Inside.Constant + int64_t(What.Size) <= Size &&
                  (Inside.Terms.empty() || hasTypedStep(Where)) &&
                  !Found.MayBeMissed;
  if (Found.IsExact)
    return Found;
  // What is left of a class is the compiler's: a vtable pointer, or padding.
  if (Pointer.Root->isThis() && Found.Path == Target.Path && !HasSubscript &&
      Pointer.Path == "this")
    return std::nullopt;
  if (IsInside)
    return Found;
  return IsPointer ? castPlace(std::move(Pointer), Where, What) : std::nullopt;
}

SmallVector<Place, 1> placesOf(const Address &Where, const Access &What,
                               const Instruction &At,
                               const FunctionVariables &Variables) {
  const DataLayout &Layout = At.getDataLayout();
  SmallVector<Place, 1> Places;
  auto Add = [&](std::optional<Place> Found) {
    if (Found)
      Places.push_back(std::move(*Found));
  };
  auto *Load = dyn_cast<LoadInst>(Where.Base);
  for (const Variable *Local :
       Variables.in(Load ? Load->getPointerOperand() : Where.Base, At)) {
    Place Start = wholeVariable(*Local);
    if (Load && Local->IsBoundThroughPointer) {
      Start.Base = Load;
      Start.IsIndirect = true;
      Add(placeInVariable(Start, Where, What));
    } else if (!Load) {
      Add(Local->isReference() ? Start : placeInVariable(Start, Where, What));
    }
  }
  // The members of an anonymous union are variables that overlap.
  if (What.Scalar && any_of(Places, [&](const Place &P) {
        return P.IsExact && fitsClass(P.Type, What);
      }))
    erase_if(Places, [&](const Place &P) {
      return !P.IsExact || !fitsClass(P.Type, What);
    });
  if (!Load || !Places.empty())
    return Places;

  Access Pointer = {sizeof(uint64_t), Load->getType()};
  for (Place &From : placesOf(Address(Load->getPointerOperand(), Layout),
                              Pointer, *Load, Variables)) {
    bool IsRootReference = !From.IsIndirect && From.Root->isReference();
    if ((From.IsExact || IsRootReference) &&
        (From.IsIndirect || !From.Root->IsBoundThroughPointer) &&
        (isPointer(From.Type) || isReference(From.Type)))
      Add(placeBehind(std::move(From), Where, What, Layout));
  }
  return Places;
}

Place selectorOf(const Variable &Local, uint64_t Offset, uint64_t Size) {
  return PartFinder({Size}, /*EntersArrays=*/false)
      .find(wholeVariable(Local), {int64_t(Offset), {}});
}

} // namespace lstrace
