#include "analysis/NamedWrites.h"

#include "analysis/TypeQueries.h"
#include "analysis/UnstoredBytes.h"
#include "types/SourceNames.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using lstrace::format::StepKind;

namespace lstrace {

bool isAutomaticFill(const Instruction &I) {
  const MDNode *Notes = I.getMetadata(LLVMContext::MD_annotation);
  return Notes && any_of(Notes->operands(), [](const MDOperand &Note) {
           return Note.equalsStr("auto-init");
         });
}

/// A copy from another object may copy its unset parts.
static bool writesKnownBytes(const Instruction &I) {
  if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    return isa<GlobalVariable>(getUnderlyingObject(Copy->getSource()));
  return true;
}

/// Equal locations are not enough: when it optimizes, clang 22 also numbers the
/// key instructions in them.
static bool haveSamePosition(const Instruction &A, const Instruction &B) {
  auto Position = [](const DebugLoc &At) {
    return At ? std::pair(At.getLine(), At.getCol()) : std::pair(0U, 0U);
  };
  return Position(A.getDebugLoc()) == Position(B.getDebugLoc());
}

/// In an assignment, the address and the store have different columns. So they
/// do for a row's first element, but that address leads to the others too.
static bool looksLikeInitializer(const Instruction &Write) {
  const auto *Pointer = dyn_cast<GetElementPtrInst>(writtenPointer(Write));
  return !Pointer || haveSamePosition(*Pointer, Write) ||
         any_of(Pointer->users(), IsaPred<GetElementPtrInst>);
}

/// A constructor or destructor sets vtable pointers, clears bases, and may copy
/// several members at once.
static bool isObjectUpkeep(const Place &Target, const Address &Where,
                           const Instruction &I, PlaceFinder &Finder) {
  auto *Load = dyn_cast<LoadInst>(Where.Base);
  if (!Load || none_of(Finder.Variables.in(Load->getPointerOperand(), I),
                       [](const Variable *Local) { return Local->isThis(); }))
    return false;
  bool IsMember = Target.IsExact && Target.Root.Source &&
                  none_of(Target.Steps, [](const PathStep &Step) {
                    return Step.Kind == StepKind::Cast;
                  });
  return (isa<StoreInst>(I) ? !Where.hasTypedStep() : !IsMember) &&
         (isConstructor(*I.getFunction()) || isDestructor(*I.getFunction()));
}

Place elementsFrom(Place First, uint64_t Count, ModuleIndex &Index) {
  if (First.endsIn(StepKind::Dereference))
    First.Steps.pop_back();
  else
    First.addStep(StepKind::AddressOf);
  First.Type = Index.arrayOf(First.Type, Count);
  First.addCast(First.Type);
  First.addStep(StepKind::Dereference);
  First.IsInRoot = false;
  return First;
}

/// What a copy or a fill writes, if that is not just one object: the array or
/// container that it is in, or else so many elements.
static std::optional<Place> placeOfRange(MemIntrinsic &Bulk, uint64_t Size,
                                         PlaceFinder &Finder) {
  Place Start = Finder.objectOf(Bulk, 0);
  if (Start.Range)
    return *Start.Range;
  if (isArray(Start.Type) && sizeOf(Start.Type) > 1)
    return Start;
  const DIType *Element = Start.Type;
  bool IsElement =
      Start.endsIn(StepKind::Dereference) || Start.endsIn(StepKind::Subscript);
  // Only a known count of structs can have their skipped members hidden.
  if (IsElement && isRecord(Element) && !Size)
    return Start;
  if (!IsElement || !sizeOf(Element) || Size % sizeOf(Element))
    return std::nullopt;
  return elementsFrom(std::move(Start), Size / sizeOf(Element), Finder.Index);
}

static SmallVector<NamedWrite, 0> namedWritesOf(Instruction &I,
                                                PlaceFinder &Finder) {
  SmallVector<NamedWrite, 0> Writes;
  if (!writtenPointer(I) || isAutomaticFill(I) ||
      I.hasMetadata(LLVMContext::MD_nosanitize))
    return Writes;
  Address Where(writtenPointer(I), I.getDataLayout());
  if (isa<AllocaInst, Argument>(Where.Base) &&
      Finder.Variables.in(Where.Base, I).empty())
    return Writes;
  Access What = Access::of(I);
  for (Place &Target : Finder.placesOf(Where, What, I)) {
    const Variable *Local = Target.local();
    if ((Local && Local->isThis()) || isObjectUpkeep(Target, Where, I, Finder))
      continue;
    if (auto *Bulk = dyn_cast<MemIntrinsic>(&I);
        Bulk && !Local && Target.isRecorded() &&
        Target.Root.Is == PathRoot::Unnamed)
      if (std::optional<Place> Range = placeOfRange(*Bulk, What.Size, Finder)) {
        Target = std::move(*Range);
        Target.IsExact = false;
      }
    if (auto *Store = dyn_cast<StoreInst>(&I);
        Store && Local && Local->isReference())
      Finder.noteBinding(Target, *Store);
    if (!Target.isRecorded())
      continue;
    // A struct of one scalar is returned as that scalar.
    if (Local && Target.IsExact && !Target.IsBitField &&
        !Target.hasVariableSubscript() && What.Size == sizeOf(Local->type()) &&
        isa<GetElementPtrInst>(writtenPointer(I)) && looksLikeInitializer(I)) {
      Target = Place::of(*Local);
      Target.IsExact = true;
    }
    bool IsComplete = Target.IsExact && writesKnownBytes(I) &&
                      !(isa<StoreInst>(I) && isAggregate(Target.Type));
    Writes.push_back({std::move(Target), What, &I, IsComplete});
    if (auto *Copy = dyn_cast<MemTransferInst>(&I))
      Writes.back().CopiesUnstoredByte = hasUnstoredByte(
          *getUnderlyingObject(Copy->getSource()), Finder.Variables);
  }
  return Writes;
}

/// Whether `Next`, made by `I`, goes on with what `Open` has begun.
static bool continues(const NamedWrite &Open, const NamedWrite &Next,
                      const Instruction &I) {
  if (Open.Target.Root != Next.Target.Root || !looksLikeInitializer(I))
    return false;
  // The two halves of a complex number, or of a struct returned in registers.
  const auto *Half = dyn_cast<GetElementPtrInst>(writtenPointer(I));
  const auto *Pair =
      Half ? dyn_cast<StructType>(Half->getSourceElementType()) : nullptr;
  if (Pair && Pair->isLiteral() && !Next.Target.IsExact &&
      Open.Target.hasPathOf(Next.Target))
    return haveSamePosition(*Open.First, I) && !Half->hasAllZeroIndices();
  const Variable *Local = Open.Target.local();
  return Local && Next.Target.local() && !Open.Target.hasVariableSubscript() &&
         !Next.Target.hasVariableSubscript() && isAggregate(Local->type()) &&
         !Local->isParameter() && writtenPointer(I) != Local->Storage &&
         looksLikeInitializer(*Open.First);
}

/// Whether the variable's declaration and its first write are one statement.
static bool initializes(const NamedWrite &Write) {
  const DebugLoc &At = Write.First->getDebugLoc();
  const Variable *Local = Write.Target.local();
  return At && Local && At.getLine() == Local->Info->getLine();
}

DenseMap<const Instruction *, SmallVector<NamedWrite, 0>>
findNamedWrites(ArrayRef<Instruction *> Body, PlaceFinder &Finder) {
  DenseMap<const Instruction *, SmallVector<NamedWrite, 0>> Found;
  // The last write, as long as nothing that could be seen has happened since.
  const Instruction *Open = nullptr;
  for (Instruction *I : Body) {
    SmallVector<NamedWrite, 0> Writes = namedWritesOf(*I, Finder);
    if (Writes.empty()) {
      if (I->isTerminator() || (isa<CallBase>(I) && !isa<IntrinsicInst>(I)))
        Open = nullptr;
      continue;
    }
    NamedWrite &Next = Writes.front();
    if (Open && Writes.size() == 1) {
      const NamedWrite &Earlier = Found[Open].front();
      bool IsSamePlace =
          Earlier.Target.hasPathOf(Next.Target) && !Next.Target.IsExact;
      if ((IsSamePlace || initializes(Earlier)) &&
          continues(Earlier, Next, *I)) {
        if (!IsSamePlace)
          Next.Target = Place::of(*Next.Target.local());
        Next.First = Earlier.First;
        Next.IsComplete =
            Earlier.IsComplete && Earlier.Target.hasPathOf(Next.Target);
        Found.erase(Open);
      }
    }
    Open = Writes.size() == 1 ? I : nullptr;
    Found[I] = std::move(Writes);
  }
  return Found;
}

} // namespace lstrace
