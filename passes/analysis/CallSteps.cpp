// The part of PlaceFinder that takes a call as a step of a path. It needs no
// container's layout, so it serves the program's own containers too.
#include "CalleeName.h"
#include "analysis/LibraryCalls.h"
#include "analysis/PartFinder.h"
#include "analysis/PlaceFinder.h"
#include "analysis/TypeQueries.h"
#include "types/LibraryTypes.h"
#include "types/SourceNames.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using lstrace::format::StepKind;

namespace lstrace {

/// The thread-local whose address the call gives.
static GlobalVariable *threadLocalOf(const CallBase &Call) {
  if (Call.getIntrinsicID() == Intrinsic::threadlocal_address)
    return dyn_cast<GlobalVariable>(Call.getArgOperand(0));
  // C++ gets it from a wrapper, which may have to initialize it.
  if (Call.getCalledFunction() && calleeName(Call).starts_with("_ZTW"))
    for (const Instruction &I : instructions(*Call.getCalledFunction()))
      if (const auto *Inner = dyn_cast<IntrinsicInst>(&I))
        if (GlobalVariable *Global = threadLocalOf(*Inner))
          return Global;
  return nullptr;
}

/// Its result is memory that the compiler is about to make an object in.
static bool isAllocation(const CallBase &Call) {
  StringRef Name = calleeName(Call);
  return Name.starts_with("_Zn") || Name.starts_with("__cxa_") ||
         Name.starts_with("__kmpc_") || Name.starts_with("llvm.coro.") ||
         Call.hasFnAttr(Attribute::Builtin);
}

/// The slot of the vtable that a virtual call goes through.
static std::optional<uint64_t> slotOf(const CallBase &Call) {
  auto *Target = dyn_cast<LoadInst>(Call.getCalledOperand());
  if (!Target || Call.arg_size() <= firstArgument(Call))
    return std::nullopt;
  Address Slot(Target->getPointerOperand(), Call.getDataLayout());
  auto *Table = dyn_cast<LoadInst>(Slot.Base);
  if (!Table || !Slot.Offset.Terms.empty() ||
      Table->getPointerOperand() != Call.getArgOperand(firstArgument(Call)))
    return std::nullopt;
  return Slot.Offset.Constant / sizeof(uint64_t);
}

const Callee *PlaceFinder::calleeAt(CallBase &Call) {
  if (const auto *Direct = dyn_cast<Function>(
          Call.getCalledOperand()->stripPointerCastsAndAliases()))
    return &Index.calleeOf(*Direct);
  std::optional<uint64_t> Slot = slotOf(Call);
  if (!Slot)
    return nullptr;
  Place Object = objectAt(Call.getArgOperand(firstArgument(Call)), Call);
  return Object.IsExact ? Index.virtualCallee(Object.Type, *Slot) : nullptr;
}

Place PlaceFinder::objectAt(Value *Pointer, const Instruction &At) {
  Address Where(Pointer, Layout);
  SmallVector<Place, 1> Found =
      placesOf(Where, Access::ofObject(Where, Layout), At);
  if (Found.size() == 1)
    return Found.front();
  // It is an object that has been decomposed, or an anonymous union.
  Place Shared;
  Shared.IsTemporary = true;
  Shared.IsSkipped = any_of(Found, [](const Place &P) { return P.IsSkipped; });
  return Shared;
}

/// Without the steps that convert it to a base class.
static Value *derivedObject(Value *Pointer) {
  for (GEPOperator *Step; (Step = dyn_cast<GEPOperator>(Pointer)) &&
                          Step->getSourceElementType()->isIntegerTy(8);)
    Pointer = Step->getPointerOperand();
  return Pointer;
}

/// A callee that is given a pointer to an element can reach the whole array.
static Value *wholeArray(Value *Pointer) {
  Value *Outer = Pointer;
  for (GEPOperator *Step; (Step = dyn_cast<GEPOperator>(Outer));
       Outer = Step->getPointerOperand()) {
    if (Step->getNumIndices() == 1)
      continue;
    if (Step->getSourceElementType()->isArrayTy())
      Pointer = Step->getPointerOperand();
    break;
  }
  return Pointer;
}

Place PlaceFinder::objectOf(CallBase &Call, unsigned Argument) {
  Value *Pointer = Call.getArgOperand(Argument);
  const Callee *Called = calleeAt(Call);
  if (Called && Called->HasThis && Argument == firstArgument(Call)) {
    auto IsOfClass = [&](const DIType *Type) {
      // The library's classes all have names.
      return findClass(Type, Called->className()) ||
             (isRecord(Type) && classNameOf(Type).empty() &&
              (Called->Info ? Called->Info->getScope() == stripped(Type)
                            : !Called->isStandard()));
    };
    for (Value *Start : {derivedObject(Pointer), Pointer})
      if (auto Found = findLeadingPart(objectAt(Start, Call), IsOfClass))
        return *Found;
    Place Other = objectAt(Pointer, Call);
    Other.IsExact = false;
    return Other;
  }
  uint64_t Size = Call.getParamDereferenceableBytes(Argument);
  if (Type *Returned = Call.getParamStructRetType(Argument))
    Size = Layout.getTypeAllocSize(Returned);
  if (!Size)
    return objectAt(wholeArray(Pointer), Call);
  Place Object = objectAt(Pointer, Call);
  if (!isa<Constant>(Pointer))
    return Object;
  return findLeadingPart(
             Object, [&](const DIType *Type) { return sizeOf(Type) == Size; })
      .value_or(Object);
}

static bool isShownAsKey(const DIType *Type) {
  if (std::optional<LibraryType> Library = asLibraryType(Type))
    return Library->Kind == format::TypeKind::Text;
  return isCString(Type) || (!isAggregate(Type) && !isPointer(Type) &&
                             sizeOf(Type) && sizeOf(Type) <= 8);
}

PathStep PlaceFinder::subscriptOf(CallBase &Call, const Callee &Called) {
  unsigned Number = firstArgument(Call) + 1;
  PathStep Step = {.Kind = StepKind::Subscript, .By = Key{&Call}};
  const DIType *Type = Called.parameterType(Call, Number);
  // There is more than one index, or a key that is split over registers.
  if (Call.arg_size() != Number + 1)
    return Step;
  Value *Argument = Call.getArgOperand(Number);
  const auto *Basic = dyn_cast_or_null<DIBasicType>(stripped(Type));
  if (Argument->getType()->isIntegerTy() &&
      (!Type || (Basic && (Basic->getEncoding() == dwarf::DW_ATE_signed
                               ? sizeOf(Basic) <= 8
                               : sizeOf(Basic) == 8)))) {
    Step.By.reset();
    if (auto *Constant = dyn_cast<ConstantInt>(Argument))
      Step.Index.Constant = Constant->getSExtValue();
    else
      Step.Index.Terms.push_back({Argument, 1});
    return Step;
  }
  bool IsInMemory = isReference(Type) || isAggregate(Type);
  if (isReference(Type))
    Type = pointeeOf(Type);
  bool IsAddress = Argument->getType()->isPointerTy();
  if (isShownAsKey(Type) && (IsAddress || !IsInMemory) &&
      !isSecret(*Argument, Call))
    Step.By = {&Call, Argument, Type, IsInMemory};
  return Step;
}

/// `grid(5, 7)` and `grid[5, 7]` are `grid[5][7]`. Returns false, and adds no
/// step, unless every argument is an integer.
bool PlaceFinder::addIndices(CallBase &Call, const Callee &Called,
                             Place &Object) {
  auto Indices = drop_begin(Call.args(), firstArgument(Call) + 1);
  // A lambda or a std::function computes its result, and is no table.
  if (Indices.empty() || !Called.Info || isLambda(*Called.Info) ||
      Called.className() == "function" ||
      !all_of(Indices, [&](const Use &Each) {
        return Each->getType()->isIntegerTy() &&
               Each->getType()->getIntegerBitWidth() >= 32 &&
               isa_and_nonnull<DIBasicType>(
                   stripped(Called.parameterType(Call, Each.getOperandNo())));
      }))
    return false;
  for (Value *Each : Indices) {
    auto *Constant = dyn_cast<ConstantInt>(Each);
    Object.addSubscript(Constant ? LinearSum{Constant->getSExtValue()}
                                 : LinearSum{0, {{Each, 1}}});
  }
  return true;
}

std::optional<Place> PlaceFinder::rangeIn(Value &Slot, const Instruction &At,
                                          unsigned Depth) {
  constexpr unsigned MaxDepth = 4;
  if (!isa<AllocaInst>(Slot) || Depth == MaxDepth)
    return std::nullopt;
  Place Own = objectAt(&Slot, At);
  if (std::optional<LibraryType> View = asLibraryType(Own.Type);
      View && View->IsView && Own.isRecorded())
    return isConst(View->Element) || View->Kind != format::TypeKind::Sequence
               ? std::nullopt
               : std::optional(Own);
  SmallVector<Value *> Parts = {&Slot};
  while (!Parts.empty())
    for (Use &U : Parts.pop_back_val()->uses()) {
      auto &Writer = *cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst>(Writer))
        Parts.push_back(&Writer);
      if (writtenPointer(Writer) != U.get() ||
          !Dominators.dominates(&Writer, &At))
        continue;
      bool IsCopy = isa<MemTransferInst>(Writer);
      Value *Source = Writer.getOperand(IsCopy);
      if (!Source->getType()->isPointerTy())
        continue;
      Source = Address(Source, Layout).Base;
      if (auto *Made = dyn_cast<CallBase>(Source); Made && !IsCopy)
        if (std::shared_ptr<const Place> Range = resultOf(*Made).Range)
          return *Range;
      if (auto *Load = dyn_cast<LoadInst>(Source); Load && !IsCopy)
        Source = Address(Load->getPointerOperand(), Layout).Base;
      else if (!IsCopy)
        continue;
      if (std::optional<Place> Range = rangeIn(*Source, Writer, Depth + 1))
        return Range;
    }
  return std::nullopt;
}

/// `std::get<1>(row)` is element 1 of a tuple or an array, as they are shown.
static std::optional<PathStep> tupleStep(const Callee &Called,
                                         const Place &Object) {
  StringRef Class = classNameOf(Object.Type);
  if (Called.Name != "get" || !Called.Info ||
      !is_contained({"tuple", "array", "pair"}, Class))
    return std::nullopt;
  int64_t Number;
  StringRef Arguments = Called.Info->getName().split('<').second;
  if (Arguments.consumeInteger(10, Number))
    return std::nullopt;
  if (Class == "pair")
    return PathStep{StepKind::Member, Number ? "second" : "first"};
  return PathStep{.Kind = StepKind::Subscript, .Index = {Number}};
}

Place PlaceFinder::resultOf(CallBase &Call) {
  if (auto Known = Results.find(&Call); Known != Results.end())
    return Known->second;
  const Callee *Called = calleeAt(Call);
  unsigned First = firstArgument(Call);
  Place Object;
  if (Called && Call.arg_size() > First &&
      (Called->HasThis || Called->isStandard()) &&
      Call.getArgOperand(First)->getType()->isPointerTy())
    Object = objectOf(Call, First);

  Place Result;
  if (Called && Called->HasThis) {
    Result = Object;
    StringRef Name = Called->Name;
    bool HasArguments = Call.arg_size() > First + 1;
    bool TakesIndices = Name == "operator()" ||
                        (Name == "operator[]" && Call.arg_size() > First + 2);
    if (TakesIndices && addIndices(Call, *Called, Result))
      Result.IsInRoot = false;
    else if (Name == "operator[]" || (Name == "at" && HasArguments))
      Result.Steps.push_back(subscriptOf(Call, *Called));
    else if (Name == "operator*" && !HasArguments)
      Result.addStep(StepKind::Dereference);
    else if (Name == "operator()")
      Result.addStep(StepKind::Call);
    // These give the object itself, or a pointer that stands for it.
    else if (Name != "operator->" && Name != "operator=" &&
             Name != "operator++" && Name != "operator--")
      Result.addStep(StepKind::Call, Name);
  } else if (auto Step = Called ? tupleStep(*Called, Object) : std::nullopt) {
    Result = Object;
    Result.Steps.push_back(*Step);
  } else if (Called) {
    Result.Root = {PathRoot::Result, Called->isStandard()
                                         ? "std::" + Called->Name
                                         : Called->Name};
    Result.addStep(StepKind::Call);
    Result.IsSkipped = Object.IsSkipped;
  }
  if (Function *Target = Call.getCalledFunction())
    Result.IsSkipped |= returnsSkipped(*Target, Index);
  // An iterator keeps its range through arithmetic.
  if (Called && givesRange(*Called) && Object.isRecorded() && Object.Type)
    Result.Range = std::make_shared<Place>(Object);
  else if (!Object.IsTemporary)
    Result.Range = nullptr;

  Result.Type = Called ? Called->resultType() : nullptr;
  Result.IsTypeGuessed = !Result.Type;
  // The library's own names for an element's type would tell the user nothing.
  if (isReference(Result.Type) && Called->isStandard() &&
      !isConst(pointeeOf(Result.Type)) && !isVolatile(pointeeOf(Result.Type)))
    Result.Type = Index.referenceTo(stripped(pointeeOf(Result.Type)));
  if (!Result.Type && Call.getType()->isPointerTy()) {
    std::optional<LibraryType> Library = asLibraryType(Object.Type);
    const DIType *Element = Library ? Library->Element : nullptr;
    Result.Type = Call.getRetDereferenceableBytes() ? Index.referenceTo(Element)
                                                    : Index.pointerTo(Element);
  }
  return Results[&Call] = Result;
}

Place PlaceFinder::behindCall(CallBase &Call, const Address &Where,
                              const Access &What) {
  if (GlobalVariable *Global = threadLocalOf(Call))
    return inGlobal(*Global, Where, What);
  if (isAllocation(Call) || Call.getIntrinsicID()) {
    Place Fresh = unnamed(Where, What);
    Fresh.IsTemporary = isAllocation(Call);
    return Fresh;
  }
  Place Result = resultOf(Call);
  if (!isPointer(Result.Type) && !isReference(Result.Type))
    return unnamed(Where, What);
  Place Found = behind(Result, Where, What);
  if (Found.Root.Name == "__errno_location") {
    Found.Root = {PathRoot::Global, "errno", Found.Type};
    Found.Steps.clear();
  }

  const Callee *Called = calleeAt(Call);
  if (!Called || !isReference(Result.Type) || Found.Root != Result.Root)
    return Found;
  bool Owns = isContainerMember(*Called);
  if (Owns)
    Found.Owner =
        Result.Owner ? Result.Owner : Call.getArgOperand(firstArgument(Call));
  if (Result.endsIn(StepKind::Subscript) &&
      (Owns || Called->Scope == "std::span")) {
    Found.IsInRoot = Result.IsInRoot;
    // The elements of a std::array are in the object.
    Found.IsIndirect = Result.IsIndirect || Called->className() != "array";
  }
  return Found;
}

} // namespace lstrace
