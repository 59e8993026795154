#include "flow/UnknownCalls.h"

#include "CalleeName.h"
#include "flow/Sources.h"
#include "format/LibraryHooks.h"
#include "types/DebugTypes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace lstrace {
namespace {

bool isConst(const DIType *Type) {
  for (const DIDerivedType *Named;
       (Named = dyn_cast_or_null<DIDerivedType>(Type)) &&
       stripped(Named) != Named;
       Type = Named->getBaseType())
    if (Named->getTag() == dwarf::DW_TAG_const_type)
      return true;
  return false;
}

bool pointsToWritable(const DIType *Pointer) {
  const DIType *Target = cast<DIDerivedType>(stripped(Pointer))->getBaseType();
  return !isConst(Target) &&
         !isa_and_nonnull<DISubroutineType>(stripped(Target));
}

/// The type of the pointer variable that the argument was loaded from, or null.
const DIType *pointerTypeOf(Value &Argument) {
  auto *Load = dyn_cast<LoadInst>(&Argument);
  if (!Load || !isa<AllocaInst>(Load->getPointerOperand()))
    return nullptr;
  for (const DbgVariableRecord *Each :
       findDVRDeclares(Load->getPointerOperand()))
    if (const DIType *Type = Each->getVariable()->getType();
        isPointer(Type) || isReference(Type))
      return Type;
  return nullptr;
}

/// Splits "(int, std::pair<int, int> const&)" at its outermost commas.
SmallVector<StringRef> splitParameters(StringRef List) {
  SmallVector<StringRef> Parameters;
  int Depth = 0;
  for (size_t Index = 0, Start = 1; Index < List.size(); ++Index) {
    Depth += is_contained("(<", List[Index]) - is_contained(")>", List[Index]);
    if ((Depth == 1 && List[Index] == ',') || Index + 1 == List.size())
      Parameters.push_back(List.slice(std::exchange(Start, Index + 1), Index));
  }
  return Parameters;
}

/// For each of the `Count` parameters that are pointers or references, with
/// `this` first: whether it leads to writable memory. The list is empty if that
/// is not known.
SmallVector<bool> writableParameters(const Function &Callee, size_t Count) {
  SmallVector<bool> Writable;
  ItaniumPartialDemangler Parsed;
  std::string Symbol = Callee.getName().str();
  if (!Parsed.partialDemangle(Symbol.c_str()) && Parsed.isFunction()) {
    std::unique_ptr<char, decltype(&std::free)> List(
        Parsed.getFunctionParameters(nullptr, nullptr), std::free);
    for (StringRef Type : splitParameters(List.get()))
      if (Type.ends_with("*") || Type.ends_with("&") || Type.contains("(*)"))
        Writable.push_back(!Type.ends_with(")") &&
                           !Type.drop_back().ends_with(" const"));
    // A symbol does not tell a member function from one in a namespace.
    if (Writable.size() + 1 == Count && Callee.getName().starts_with("_ZN"))
      Writable.insert(Writable.begin(), !Callee.getName().starts_with("_ZNK"));
  } else if (const DISubprogram *Declared = Callee.getSubprogram()) {
    // Clang describes the functions that it calls only when it optimizes.
    for (const DIType *Type : drop_begin(Declared->getType()->getTypeArray()))
      if (isPointer(Type) || isReference(Type))
        Writable.push_back(pointsToWritable(Type));
  }
  if (Writable.size() != Count)
    Writable.clear();
  return Writable;
}

/// The object that a pointer leads to.
struct Extent {
  uint64_t Size;
  /// It may be the first element of an array, of a length that is not known.
  bool MayBeArray;
};

Extent extentOf(const GEPOperator &Step, const DataLayout &Layout) {
  uint64_t Size =
      Layout.getTypeAllocSize(Step.getResultElementType()).getKnownMinValue();
  auto Last = std::next(gep_type_begin(Step), Step.getNumIndices() - 1);
  if (Last.isStruct())
    return {Size, false};
  SmallVector<Value *> Outer(drop_end(Step.indices()));
  const auto *Array = dyn_cast_or_null<ArrayType>(
      Outer.empty() ? nullptr
                    : GetElementPtrInst::getIndexedType(
                          Step.getSourceElementType(), Outer));
  const auto *Index = dyn_cast<ConstantInt>(Last.getOperand());
  // An array of one or none may stand for more, at the end of a struct.
  if (Array && Array->getNumElements() > 1 && Index &&
      Index->getZExtValue() <= Array->getNumElements())
    return {Size * (Array->getNumElements() - Index->getZExtValue()), false};
  return {Size, true};
}

Extent extentOf(const CallBase &Call, unsigned Index) {
  const DataLayout &Layout = Call.getDataLayout();
  if (Type *Returned = Call.getParamStructRetType(Index))
    return {Layout.getTypeAllocSize(Returned), false};
  if (uint64_t Size = Call.getParamDereferenceableBytes(Index))
    return {Size, false};
  Value *Pointer = Call.getArgOperand(Index);
  APInt Offset(64, 0);
  // A constant address does not tell which member of a global it is of.
  if (const auto *Global = dyn_cast<GlobalVariable>(
          isa<Constant>(Pointer)
              ? Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, true)
              : Pointer);
      Global && Global->getValueType()->isSized()) {
    uint64_t Size = Layout.getTypeAllocSize(Global->getValueType());
    return {Size - Offset.getLimitedValue(Size), false};
  }
  if (const auto *Slot = dyn_cast<AllocaInst>(Pointer))
    return {
        Layout.getTypeAllocSize(Slot->getAllocatedType()).getKnownMinValue(),
        Slot->isArrayAllocation()};
  if (const auto *Step = dyn_cast<GEPOperator>(Pointer);
      Step && Step->hasIndices())
    return extentOf(*Step, Layout);
  const DIType *Type = pointerTypeOf(*Pointer);
  return {Type ? sizeOf(pointeeOf(Type)) : 0, true};
}

} // namespace

Instruction *emitOrigin(IRBuilderBase &Builder, CallBase &Call, bool IsKnown) {
  StringRef Symbol = GlobalValue::dropLLVMManglingEscape(calleeName(Call));
  CallInst *Origin = nullptr;
  if (Symbol.empty()) {
    Origin = emitFlowHook(Builder, LSTRACE_DECLARED(flow_outside_at),
                          Call.getCalledOperand());
  } else {
    std::string Name = ("lstrace.name." + Symbol).str();
    Value *Text = Call.getModule()->getNamedGlobal(Name);
    Origin =
        emitFlowHook(Builder, LSTRACE_DECLARED(flow_outside),
                     {Text ? Text : Builder.CreateGlobalString(Symbol, Name),
                      Builder.getInt32(IsKnown)});
  }
  // It can go if its label is not used.
  Origin->setOnlyReadsMemory();
  return Origin;
}

SmallVector<unsigned> writableArguments(const CallBase &Call) {
  if (Call.onlyReadsMemory())
    return {};
  // The parts of a struct that is passed in registers, such as a string_view,
  // are not marked `noundef`. Nothing is known of what they point at.
  SmallVector<unsigned> Pointers, Writable;
  size_t Named = 0;
  for (const auto &[Index, Argument] : enumerate(Call.args())) {
    if (Call.getParamStructRetType(Index)) {
      Writable.push_back(Index);
    } else if (Argument->getType() == PointerType::get(Call.getContext(), 0) &&
               Call.paramHasAttr(Index, Attribute::NoUndef) &&
               !Call.isByValArgument(Index)) {
      Pointers.push_back(Index);
      Named += Index < Call.getFunctionType()->getNumParams();
    }
  }
  SmallVector<bool> Declared;
  if (const Function *Callee = Call.getCalledFunction(); Callee && Named)
    Declared = writableParameters(*Callee, Named);
  for (auto [Number, Index] : enumerate(Pointers)) {
    Value *Pointer = Call.getArgOperand(Index);
    const Value *Object = getUnderlyingObject(Pointer);
    const auto *Global = dyn_cast<GlobalVariable>(Object);
    if (Global ? Global->isConstant() : isa<Constant>(Object))
      continue;
    if (Number < Declared.size()) {
      if (Declared[Number])
        Writable.push_back(Index);
    } else if (const DIType *Type = pointerTypeOf(*Pointer);
               !Type || pointsToWritable(Type)) {
      Writable.push_back(Index);
    }
  }
  return Writable;
}

void voidArgument(IRBuilderBase &Builder, CallBase &Call, unsigned Index,
                  Value *Origin) {
  auto [Size, MayBeArray] = extentOf(Call, Index);
  Value *Perhaps = Builder.getInt64(MayBeArray ? Size ?: sizeof(uint64_t) : 0);
  // An array is followed by its length, as a rule.
  if (MayBeArray && Index + 1 < Call.arg_size() &&
      Call.getArgOperand(Index + 1)->getType()->isIntegerTy()) {
    Value *Length = Builder.CreateZExtOrTrunc(
        Builder.CreateFreeze(Call.getArgOperand(Index + 1)),
        Builder.getInt64Ty());
    Perhaps = Builder.CreateBinaryIntrinsic(
        Intrinsic::umax, Perhaps,
        Builder.CreateMul(Length, Builder.getInt64(Size ?: 1)));
  }
  emitFlowHook(
      Builder, LSTRACE_DECLARED(flow_handed),
      {Origin, Call.getArgOperand(Index), Builder.getInt64(Size), Perhaps});
}

} // namespace lstrace
