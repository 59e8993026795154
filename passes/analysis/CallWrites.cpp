#include "analysis/CallWrites.h"

#include "analysis/PartFinder.h"
#include "analysis/TypeQueries.h"
#include "selection/HotFunctions.h"
#include "types/LibraryTypes.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using lstrace::format::Comparison;
using lstrace::format::StepKind;

namespace lstrace {
namespace {

bool isBitProxy(const Callee &Called) {
  return Called.isStandard() &&
         (Called.Scope == "std::bitset::reference" ||
          Called.className().ends_with_insensitive("_bit_reference"));
}

bool isWorthReading(const Place &Object) {
  return Object.isRecorded() && dataSizeOf(Object.Type) && !Object.IsBitField &&
         !isOpaqueHandle(Object.Type) && !hasVolatilePart(Object.Type);
}

class CallReader {
public:
  CallReader(CallBase &Call, PlaceFinder &Finder, CalleeSummaries &Callees,
             const PointerOrigins &Origins)
      : Call(Call), Finder(Finder), Origins(Origins), Effect(Callees.of(Call)),
        Called(Finder.calleeAt(Call)), IsTraced(Callees.isTraced(Call)),
        First(firstArgument(Call)) {}

  CallWrites read() {
    // It may be the destructor that `delete` calls through the vtable.
    if (Called ? Called->IsDestructor
               : Call.arg_size() == 1 && Call.doesNotThrow() &&
                     Call.getParamDereferenceableBytes(0))
      return {};
    if (First)
      addInitialization(0);
    bool IsRead = Call.arg_size() > First && isPointer(First) && readObject();
    for (unsigned Each = First + IsRead; Each < Call.arg_size(); ++Each)
      if (isPointer(Each) && !addConstructed(Each) && !addBuffer(Each))
        addHanded(Each, Comparison::Value);
    return std::move(Found);
  }

private:
  bool isPointer(unsigned Argument) const {
    return Call.getArgOperand(Argument)->getType()->isPointerTy();
  }

  NamedWrite &addSure(Place Target, NamedWrite::Maker By) {
    return Found.Sure.emplace_back(
        NamedWrite{std::move(Target), {}, &Call, /*IsComplete=*/false, By});
  }

  /// Returns whether the callee's name says what it does to its first argument.
  bool readObject() {
    if (!Called)
      return false;
    if (isAtomicFunction(*Called)) {
      if (std::optional<AtomicWrite> Write = atomicWriteOf(*Called, Call))
        addAtomic(*Write);
      return true;
    }
    if (Called->IsConstructor) {
      addInitialization(First);
      return true;
    }
    ObjectEffect Does = effectOnObject(*Called);
    if (isBitProxy(*Called)) {
      if (Does == ObjectEffect::Sets || Called->Name == "flip")
        addBit();
      return true;
    }
    if (Does == ObjectEffect::Sets)
      return addAssignment();
    if (Does == ObjectEffect::MayResize)
      addHanded(First, Comparison::OwnBytes);
    return Does != ObjectEffect::Unknown || Called->IsConst;
  }

  /// A constructor, or a result that is returned in place. A local's is found
  /// by its watch, but the bindings of bit-fields have none.
  void addInitialization(unsigned Argument) {
    for (const Variable *Local :
         Finder.Variables.in(Call.getArgOperand(Argument), Call))
      if (Local->Bits && !Local->IsSkipped)
        addSure(Place::of(*Local), NamedWrite::Callee);
    bool IsConstructor = Argument == First;
    if (IsConstructor && IsTraced)
      return;
    Place Object = Finder.objectOf(Call, Argument);
    if (!Object.IsIndirect || !Object.IsExact)
      return;
    // The members that follow a base have not been made yet.
    if (IsConstructor && classNameOf(Object.Type) != Called->className())
      if (const DIType *Base = findClass(Object.Type, Called->className())) {
        Object.Steps.push_back({.Kind = StepKind::Base, .Type = Base});
        Object.Type = Base;
        Object.Base = Call.getArgOperand(Argument);
        Object.Offset = {};
      }
    if (isWorthReading(Object))
      addSure(std::move(Object), NamedWrite::Callee);
  }

  /// Raw memory has no value to compare with, and its pointers are wild.
  bool addConstructed(unsigned Argument) {
    if (!Called || IsTraced || constructedArgument(*Called) != Argument)
      return false;
    Place Object = Finder.objectOf(Call, Argument);
    if (!Object.IsIndirect || !Object.IsExact || !isWorthReading(Object))
      return false;
    addSure(std::move(Object), NamedWrite::Callee);
    return true;
  }

  /// One element of what a pointer points at, and no whole array or container.
  static bool isElement(const Place &Object) {
    return Object.IsIndirect && !Object.Range && !isArray(Object.Type) &&
           sizeOf(Object.Type) &&
           (Object.endsIn(StepKind::Dereference) ||
            Object.endsIn(StepKind::Subscript));
  }

  bool addBuffer(unsigned Argument) {
    std::optional<BufferWrite> Write =
        Called && !IsTraced ? bufferWriteOf(*Called, Call) : std::nullopt;
    if (!Write || Write->Buffer != Argument ||
        pointsAtFrame(Argument, /*AtVariables=*/true) ||
        pointsAtFrame(Argument, /*AtVariables=*/false))
      return false;
    Place First = Finder.objectOf(Call, Argument);
    // Nothing is known of what a `void *` points at.
    if (First.Root.Is == PathRoot::Unnamed && !First.Type) {
      First.Type = Finder.Index.arrayOf(
          Finder.Index.basicType("unsigned char", 1,
                                 dwarf::DW_ATE_unsigned_char),
          0);
    } else if (isElement(First) && !hasVolatilePart(First.Type) &&
               constantRoomOf(*Write, Call).value_or(UINT64_MAX) >
                   sizeOf(First.Type)) {
      First = elementsFrom(std::move(First), 0, Finder.Index);
    } else {
      return false;
    }
    if (!First.isRecorded())
      return false;
    NamedWrite &Added = addSure(std::move(First), NamedWrite::Callee);
    Added.Extent = Write;
    Added.IsComplete = true;
    return true;
  }

  bool addAssignment() {
    // A free operator may take its left operand by value.
    if (!Called->HasThis && !Call.getParamDereferenceableBytes(First))
      return false;
    Place Object = Finder.objectOf(Call, First);
    if (!Object.IsExact || Called->IsConst)
      return false;
    // A local's watch finds any other change, and says which part it was to.
    if (isWorthReading(Object) &&
        (Object.IsIndirect || Called->Name == "operator="))
      addSure(std::move(Object), NamedWrite::Callee);
    return true;
  }

  void addAtomic(const AtomicWrite &Operation) {
    Place Object = Called->HasThis
                       ? Finder.objectOf(Call, First)
                       : Finder.objectAt(Call.getArgOperand(First), Call);
    auto IsAtomic = [](const DIType *Type) {
      return findClass(Type, "atomic") || findClass(Type, "atomic_flag") ||
             findClass(Type, "atomic_ref");
    };
    std::optional<Place> Atomic = findLeadingPart(Object, IsAtomic);
    // Its place has no type, but the callee's class does.
    if (!Atomic && Called->Info && Called->HasThis) {
      Atomic = Object;
      Atomic->Type = cast<DIType>(Called->Info->getScope());
      Atomic->Root.Is = PathRoot::Unnamed;
      Atomic->moveTo(Call.getArgOperand(First));
      Atomic->IsTemporary = Object.IsTemporary;
    }
    if (!Atomic)
      return addHanded(First, Comparison::Value);
    const DIType *Class = findClass(Atomic->Type, "atomic");
    const DIType *Held = firstTypeArgument(Class ? Class : Atomic->Type);
    bool IsReference = Called->className().contains("atomic_ref");
    if (IsReference) {
      Atomic->moveTo(Call.getArgOperand(First));
      Atomic->Type = Held;
    }
    if (!Atomic->isRecorded() || !Atomic->Type)
      return;
    NamedWrite &Write = addSure(std::move(*Atomic), NamedWrite::Atomic);
    Write.IsComplete = true;
    Write.Operation = Operation;
    Write.AtomicType = Held;
    Write.IsThroughPointer = IsReference;
  }

  void addBit() {
    Place Proxy = Finder.objectOf(Call, First);
    if (Proxy.IsSkipped)
      return;
    Proxy.moveTo(Call.getArgOperand(First));
    Proxy.Type = Finder.Index.basicType("bool", 1, dwarf::DW_ATE_boolean);
    NamedWrite &Write = addSure(std::move(Proxy), NamedWrite::BitProxy);
    Write.IsThroughPointer = true;
    Write.HasBitNumber = Called->className() == "reference";
  }

  /// The container that an argument is an iterator of, or else its object.
  Place handedBy(unsigned Argument, bool &IsRange) {
    // An iterator is passed as the pointer that it holds.
    if (auto *Load = dyn_cast<LoadInst>(Call.getArgOperand(Argument))) {
      Value *Slot =
          Address(Load->getPointerOperand(), Call.getDataLayout()).Base;
      if (isa<AllocaInst>(Slot) && Finder.Variables.in(Slot, Call).empty())
        if (auto Range = Finder.objectAt(Slot, Call).Range) {
          IsRange = true;
          return *Range;
        }
    }
    Place Object = Finder.objectOf(Call, Argument);
    // A reference is to one element.
    IsRange = Object.Range && (Object.IsTemporary ||
                               !Call.getParamDereferenceableBytes(Argument));
    return IsRange ? Place(*Object.Range) : Object;
  }

  /// Whether each thing that it may point at is a variable of this call, or
  /// else whether any is a temporary of this call.
  bool pointsAtFrame(unsigned Argument, bool AtVariables) const {
    Regions Targets = Origins.of(Call.getArgOperand(Argument));
    auto Fits = [&](const Region &Target) {
      return isa<AllocaInst>(Target.Base) &&
             Finder.Variables.in(Target.Base, Call).empty() != AtVariables;
    };
    return AtVariables ? !Targets.Unknown && !Targets.Known.empty() &&
                             all_of(Targets.Known, Fits)
                       : any_of(Targets.Known, Fits);
  }

  bool isConstParameter(unsigned Argument) const {
    const DIType *Type =
        Called ? Called->parameterType(Call, Argument) : nullptr;
    return (lstrace::isPointer(Type) || isReference(Type)) &&
           isConst(pointeeOf(Type));
  }

  /// The container behind an iterator that was kept in a variable, or a view.
  std::optional<Place> savedRangeOf(unsigned Argument) {
    Value *Passed =
        Address(Call.getArgOperand(Argument), Call.getDataLayout()).Base;
    if (auto *Load = dyn_cast<LoadInst>(Passed))
      Passed = Address(Load->getPointerOperand(), Call.getDataLayout()).Base;
    return Finder.rangeIn(*Passed, Call);
  }

  void addHanded(unsigned Argument, Comparison How) {
    if (callsHotFunction(Call))
      return;
    ArgumentEffect Uses = Effect.argument(Argument);
    // A traced callee records its own writes. But a reference is the only name
    // that this call has for a temporary, such as the tuple of its bindings.
    bool IsNameless = pointsAtFrame(Argument, /*AtVariables=*/false);
    if ((!Uses.Written && !Effect.IsHavoc) || (IsTraced && !IsNameless) ||
        isConstParameter(Argument) ||
        (Called && adoptsPointer(*Called) &&
         !Call.getParamDereferenceableBytes(Argument)))
      return;
    bool IsRange = false;
    Place Object = handedBy(Argument, IsRange);
    if (std::optional<Place> Saved =
            IsRange || IsTraced ? std::nullopt : savedRangeOf(Argument))
      addIfReadable(Argument, *Saved, How, /*IsRange=*/true);
    // An intrinsic that stores a vector writes more than the first element.
    if (uint64_t Size = sizeOf(Object.Type);
        isElement(Object) && !isAggregate(Object.Type) && Uses.Written &&
        !Uses.Written->Start && uint64_t(Uses.Written->End) > Size &&
        Uses.Written->End <= format::MaxValueSize)
      Object = elementsFrom(std::move(Object), Uses.Written->End / Size,
                            Finder.Index);
    addIfReadable(Argument, std::move(Object), How, IsRange);
  }

  /// What to compare, given what is known of the callee. Nothing for a local of
  /// which its watch sees all.
  std::optional<Comparison> comparisonFor(const Place &Object, Comparison How,
                                          bool IsRange) const {
    if (How == Comparison::OwnBytes)
      return Object.IsIndirect || Called->Name == "operator[]"
                 ? std::optional(How)
                 : std::nullopt;
    // The standard library changes only the objects that it is handed.
    bool MayChangeUnseen = Effect.IsHavoc && !IsTraced &&
                           !(Called && Called->isStandard()) &&
                           ownsUnseenMemory(Object.Type);
    if (Object.IsIndirect)
      return MayChangeUnseen ? Comparison::ValueOrUnseen : How;
    if (MayChangeUnseen)
      return Comparison::OnlyUnseen;
    return IsRange && !IsTraced ? std::optional(Comparison::OnlyCut)
                                : std::nullopt;
  }

  void addIfReadable(unsigned Argument, Place Object, Comparison Asked,
                     bool IsRange) {
    ArgumentEffect Uses = Effect.argument(Argument);
    std::optional<LibraryType> Library = asLibraryType(Object.Type);
    bool IsView = IsRange && Library && Library->IsView;
    std::optional<Comparison> How =
        IsView ? Asked : comparisonFor(Object, Asked, IsRange);
    bool MayBeFreed =
        Uses.MayFree && !IsRange && !Object.endsIn(StepKind::Member);
    if (!How || (Object.IsConst && !IsView) || MayBeFreed ||
        !isWorthReading(Object) || (IsView && isConst(Library->Element)) ||
        (!Uses.Written && !Uses.Escapes && !IsRange &&
         !ownsContents(Object.Type) && *How == Asked) ||
        (lstrace::isPointer(Object.Root.Type) &&
         pointsAtFrame(Argument, /*AtVariables=*/true)) ||
        any_of(Found.Sure,
               [&](auto &W) { return W.Target.hasPathOf(Object); }) ||
        any_of(Found.Possible,
               [&](auto &H) { return H.Target.hasPathOf(Object); }))
      return;
    const Function *Target = Call.getCalledFunction();
    if (!Target || !Target->isDeclarationForLinker() ||
        pointsAtFrame(Argument, /*AtVariables=*/false) || Called->isStandard())
      Target = nullptr;
    SmallVector<Place, 0> Rest;
    if (Object.IsIndirect)
      Rest = partsBeyondCopy(Object);
    Found.Possible.push_back({std::move(Object), *How, Target, IsView});
    for (Place &Part : MutableArrayRef(Rest).take_front(MostPartsBeyondCopy))
      Found.Possible.push_back({std::move(Part), Asked, Target});
  }

  CallBase &Call;
  PlaceFinder &Finder;
  const PointerOrigins &Origins;
  const CallEffect &Effect;
  const Callee *Called;
  bool IsTraced;
  unsigned First;
  CallWrites Found;
};

} // namespace

CallWrites findCallWrites(CallBase &Call, PlaceFinder &Finder,
                          CalleeSummaries &Callees,
                          const PointerOrigins &Origins) {
  if (Call.getIntrinsicID() || Call.isMustTailCall() || Call.doesNotReturn() ||
      isa<CallBrInst>(Call) || Call.hasFnAttr(Attribute::ReturnsTwice) ||
      Call.hasMetadata(LLVMContext::MD_nosanitize))
    return {};
  return CallReader(Call, Finder, Callees, Origins).read();
}

} // namespace lstrace
