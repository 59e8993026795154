#include "analysis/NamedWrites.h"

#include "Markers.h"
#include "analysis/WriteEffects.h"
#include "types/DebugTypes.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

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

static SmallVector<NamedWrite, 0>
namedWritesOf(const Instruction &I, const FunctionVariables &Variables) {
  SmallVector<NamedWrite, 0> Writes;
  if (!isa<StoreInst, MemIntrinsic, AtomicRMWInst>(I) || isAutomaticFill(I))
    return Writes;
  Access What = Access::of(I);
  for (Place &Target : placesOf(Address(writtenPointer(I), I.getDataLayout()),
                                What, I, Variables)) {
    // Behind a pointer, memcpy is a call unless it is an assignment.
    if ((Target.IsIndirect && !What.Scalar && !Target.IsExact) ||
        (!Target.IsIndirect && Target.Root->isThis()))
      continue;
    if (Target.Indices.size() > MaxMarkerFields) {
      if (Target.IsIndirect)
        continue;
      Target = wholeVariable(*Target.Root);
    }
    // A struct of one scalar is returned as that scalar.
    if (!Target.IsIndirect && Target.IsExact && !Target.IsBitField &&
        Target.Indices.empty() && What.Size == sizeOf(Target.Root->type()) &&
        isa<GetElementPtrInst>(writtenPointer(I)) && looksLikeInitializer(I)) {
      Target = wholeVariable(*Target.Root);
      Target.IsExact = true;
    }
    bool IsComplete = Target.IsExact && writesKnownBytes(I) &&
                      !(isa<StoreInst>(I) && isAggregate(Target.Type));
    Writes.push_back({std::move(Target), What, &I, IsComplete});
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
      Open.Target.Path == Next.Target.Path)
    return haveSamePosition(*Open.First, I) && !Half->hasAllZeroIndices();
  const Variable &Local = *Open.Target.Root;
  return !Open.Target.IsIndirect && !Next.Target.IsIndirect &&
         Open.Target.Indices.empty() && Next.Target.Indices.empty() &&
         isAggregate(Local.type()) && !Local.isParameter() &&
         writtenPointer(I) != Local.Storage &&
         looksLikeInitializer(*Open.First);
}

/// Whether the variable's declaration and its first write are one statement.
static bool initializes(const NamedWrite &Write) {
  const DebugLoc &At = Write.First->getDebugLoc();
  return At && At.getLine() == Write.Target.Root->Info->getLine();
}

DenseMap<const Instruction *, SmallVector<NamedWrite, 0>>
findNamedWrites(ArrayRef<Instruction *> Body,
                const FunctionVariables &Variables) {
  DenseMap<const Instruction *, SmallVector<NamedWrite, 0>> Found;
  // The last write, as long as nothing that could be seen has happened since.
  const Instruction *Open = nullptr;
  for (const Instruction *I : Body) {
    SmallVector<NamedWrite, 0> Writes = namedWritesOf(*I, Variables);
    if (Writes.empty()) {
      if (I->isTerminator() || (isa<CallBase>(I) && !isa<IntrinsicInst>(I)))
        Open = nullptr;
      continue;
    }
    NamedWrite &Next = Writes.front();
    if (Open && Writes.size() == 1) {
      const NamedWrite &Earlier = Found[Open].front();
      bool IsSamePlace =
          Earlier.Target.Path == Next.Target.Path && !Next.Target.IsExact;
      if ((IsSamePlace || initializes(Earlier)) &&
          continues(Earlier, Next, *I)) {
        if (!IsSamePlace)
          Next.Target = wholeVariable(*Next.Target.Root);
        Next.First = Earlier.First;
        Next.IsComplete =
            Earlier.IsComplete && Earlier.Target.Path == Next.Target.Path;
        Found.erase(Open);
      }
    }
    Open = Writes.size() == 1 ? I : nullptr;
    Found[I] = std::move(Writes);
  }
  return Found;
}

} // namespace lstrace
