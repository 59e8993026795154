// The roots of paths. PointerSteps.cpp and CallSteps.cpp go on from them.
#include "analysis/PlaceFinder.h"

#include "analysis/PartFinder.h"
#include "analysis/TypeQueries.h"
#include "types/SourceNames.h"

using namespace llvm;
using lstrace::format::StepKind;

namespace lstrace {

/// The binding, if the access is to its bits or to all the bytes around them.
static std::optional<Place> inBits(Place Binding, const LinearSum &Inside,
                                   const Access &What) {
  const Variable &Local = *Binding.Root.Source;
  int64_t First = 8 * Inside.Constant + What.FirstBit;
  int64_t End = First + int64_t(What.Bits ? What.Bits : 8 * What.Size);
  if (First >= Local.FirstBit + Local.Bits || End <= Local.FirstBit)
    return std::nullopt;
  Binding.IsExact = true;
  return Binding;
}

/// With `Bound`, the variable is a binding behind the pointer that it loads.
std::optional<Place> PlaceFinder::inVariable(const Variable &Local,
                                             const Address &Where,
                                             const Access &What,
                                             LoadInst *Bound) {
  Place Start = Place::of(Local);
  Start.IsSkipped |= SkippedReferences.contains(&Local);
  if (Bound) {
    Start.Base = Bound;
    Start.IsIndirect = true;
  } else if (Local.isReference()) {
    return Start;
  }
  LinearSum Inside = Where.Offset;
  Inside.Constant -= Start.Offset.Constant;
  if (Local.Bits)
    return inBits(std::move(Start), Inside, What);
  auto Size = int64_t(sizeOf(Start.Type));
  bool Misses =
      Size && (Inside.Constant >= Size ||
               (What.Size && Inside.Constant + int64_t(What.Size) <= 0) ||
               (What.IsObject && Inside.Constant < 0));
  if (Misses && (Inside.Terms.empty() || Start.Offset.Constant))
    return std::nullopt;
  if (Where.entersVirtualBase())
    return inOtherClass(Start, Where, What).value_or(Start);
  // Arithmetic on the bytes of a struct can reach any member.
  if (!Inside.Terms.empty() && !Where.hasTypedStep() &&
      !Local.isVariableArray())
    return Start;
  // The step from a decomposed object to a binding is no member of the binding.
  Access Within = What;
  Within.Members -= What.Members && Variables.isBinding(Local);
  Place Found = findPart(Start, Inside, Within);
  return Found.MayBeMissed ? Start : Found;
}

Place PlaceFinder::inGlobal(GlobalVariable &Global, const Address &Where,
                            const Access &What) {
  const DIGlobalVariable *Info = ModuleIndex::variableOf(Global);
  Place Whole;
  Whole.Type = Info ? Info->getType()
                    : Index.typeFor(Global.getValueType(), What.LooksUnsigned);
  Whole.Root = {PathRoot::Global, ModuleIndex::nameOf(Global, F), Whole.Type};
  if (Global.isDeclaration())
    Whole.Root.External = &Global;
  Whole.Base = Where.Base;
  Whole.IsIndirect = true;
  Whole.IsTypeGuessed = !Info;
  Whole.IsConst = Global.isConstant();
  Whole.IsSkipped = Index.isSkipped(Global);
  // Guards, literals and counters have no debug info.
  Whole.IsTemporary =
      Global.getName().starts_with("_ZG") ||
      (!Global.isDeclaration() && !Global.hasMetadata(LLVMContext::MD_dbg));
  if (isReference(Whole.Type))
    return Whole;
  if (std::optional<Place> Found = within(Whole, Where, What))
    return *Found;
  Whole.addStep(StepKind::AddressOf);
  return reinterpreted(std::move(Whole), Where, What);
}

/// The one call whose result is put in a temporary.
static CallBase *producerOf(Value &Slot, unsigned Depth = 0) {
  CallBase *Found = nullptr;
  for (Use &U : Slot.uses()) {
    Value *Source = nullptr;
    if (auto *Call = dyn_cast<CallBase>(U.getUser()))
      Source = Call->hasStructRetAttr() && !U.getOperandNo() ? Call : nullptr;
    else if (isa<StoreInst>(U.getUser()) && U.getOperandNo() == 1)
      Source = U.getUser()->getOperand(0);
    else if (isa<GetElementPtrInst>(U.getUser()) && Depth < 8)
      Source = producerOf(*U.getUser(), Depth + 1);
    if (!Source)
      continue;
    // A result in registers is stored a part at a time.
    while (isa<ExtractValueInst, PtrToIntInst, IntToPtrInst>(Source))
      Source = cast<Instruction>(Source)->getOperand(0);
    if (!isa<CallBase>(Source) || (Found && Found != Source))
      return nullptr;
    Found = cast<CallBase>(Source);
  }
  return Found;
}

Place PlaceFinder::inTemporary(const Address &Where, const Access &What,
                               const Instruction &At) {
  auto *Slot = dyn_cast<AllocaInst>(Where.Base);
  CallBase *Producer = Slot ? producerOf(*Slot) : nullptr;
  Place Whole;
  if (Producer && Slot->getAllocatedType()->isStructTy() &&
      Dominators.dominates(Producer, &At))
    Whole = resultOf(*Producer);
  if (!isAggregate(Whole.Type)) {
    Whole.Type =
        Slot ? Index.typeFor(Slot->getAllocatedType(), false) : nullptr;
    Whole.IsTypeGuessed = true;
  }
  // A range-based `for` keeps its container's address in one.
  if (Slot && Slot->getAllocatedType()->isPointerTy() && isa<LoadInst>(At) &&
      Open.insert(Slot).second) {
    for (User *U : Slot->users())
      if (auto *Store = dyn_cast<StoreInst>(U);
          Store && Store->getPointerOperand() == Slot &&
          Store->getValueOperand()->getType()->isPointerTy())
        Whole.IsSkipped |= objectAt(Store->getValueOperand(), *Store).IsSkipped;
    Open.erase(Slot);
  }
  Whole.moveTo(Where.Base);
  Whole.IsTemporary = true;
  return findPart(std::move(Whole), Where.Offset, What);
}

/// `(left ? a : b) = 1`, or a cursor that clang steps through an array.
Place PlaceFinder::inEither(Instruction &Choice, const Address &Where,
                            const Access &What) {
  Place Result = unnamed(Where, What);
  // A change to a local is found by its watch.
  Result.IsTemporary = true;
  if (!Open.insert(&Choice).second)
    return Result;
  for (Value *Option : Choice.operand_values()) {
    if (!Option->getType()->isPointerTy() || isa<ConstantPointerNull>(Option))
      continue;
    Address Start(Option, Layout);
    for (const Place &Each :
         placesOf(Start,
                  Where.Steps.empty() ? What : Access::ofObject(Start, Layout),
                  Choice)) {
      Result.IsSkipped |= Each.IsSkipped;
      Result.IsTemporary &= Each.IsTemporary || !Each.IsIndirect;
      if (Where.Steps.empty() && Each.IsExact && !Each.IsTypeGuessed) {
        Result.Type = Each.Type;
        Result.IsTypeGuessed = false;
      }
    }
  }
  Open.erase(&Choice);
  return Result;
}

void PlaceFinder::noteBinding(Place &Reference, StoreInst &Binding) {
  Value *Target = Binding.getValueOperand();
  if (!isSecret(*Target, Binding) &&
      !objectAt(Target, Binding).HasSecretAddress)
    return;
  Reference.IsSkipped = true;
  SkippedReferences.insert(Reference.local());
}

/// A member of a lambda's own closure goes by the name of the capture.
static void startAtCapture(Place &Found, const DISubprogram &Function) {
  const Variable *Closure = Found.Root.Source;
  if (!Closure || Closure->Info->getArg() != 1 || !isLambda(Function))
    return;
  const DIType *Type = Closure->type();
  if (isPointer(Type) || isReference(Type))
    Type = pointeeOf(Type);
  size_t First = Closure->isThis();
  if (stripped(Type) != Function.getScope() || Found.Steps.size() <= First ||
      Found.Steps[First].Kind != StepKind::Member)
    return;
  std::string Name = Found.Steps[First].Name;
  Found.Steps.erase(Found.Steps.begin(), Found.Steps.begin() + First + 1);
  const DIType *Captured = nullptr;
  for (const DataMember &Member :
       membersOf(*cast<DICompositeType>(stripped(Type))))
    if (Member.Name == Name)
      Captured = Member.Type;
  if (Name == "__this") {
    Name = "this";
    // A copy of `*this` is used as if through the pointer.
    if (!isPointer(Captured))
      Found.Steps.insert(Found.Steps.begin(), {StepKind::Dereference});
  }
  Found.Root = {PathRoot::Capture, Name, Captured};
  Found.IsIndirect = true;
}

SmallVector<Place, 1> PlaceFinder::placesOf(const Address &Where,
                                            const Access &What,
                                            const Instruction &At) {
  SmallVector<Place, 1> Places;
  auto *Load = dyn_cast<LoadInst>(Where.Base);
  bool IsVariable = false;
  for (const Variable *Local :
       Variables.in(Load ? Load->getPointerOperand() : Where.Base, At)) {
    if (Load && !Local->IsBoundThroughPointer)
      continue;
    IsVariable = true;
    if (std::optional<Place> Found = inVariable(*Local, Where, What, Load))
      Places.push_back(std::move(*Found));
  }
  // The members of an anonymous union are variables that overlap.
  auto IsLike = [&](const Place &P) {
    return P.IsExact && fitsClass(P.Type, What);
  };
  if (What.Scalar && any_of(Places, [&](const Place &P) {
        return IsLike(P) && !P.Root.Source->Bits;
      }))
    erase_if(Places, std::not_fn(IsLike));

  if (!IsVariable) {
    if (Load)
      Places.push_back(behindLoad(*Load, Where, What));
    else if (auto *Global = dyn_cast<GlobalVariable>(Where.Base))
      Places.push_back(inGlobal(*Global, Where, What));
    else if (auto *Call = dyn_cast<CallBase>(Where.Base))
      Places.push_back(behindCall(*Call, Where, What));
    else if (isa<AllocaInst, Argument>(Where.Base))
      Places.push_back(inTemporary(Where, What, At));
    else if (isa<PHINode, SelectInst>(Where.Base))
      Places.push_back(inEither(*cast<Instruction>(Where.Base), Where, What));
    else
      Places.push_back(unnamed(Where, What));
  }
  for (Place &Each : Places) {
    startAtCapture(Each, *F.getSubprogram());
    hideSecretIndices(Each, At);
  }
  return Places;
}

} // namespace lstrace
