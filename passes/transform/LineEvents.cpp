#include "transform/LineEvents.h"

#include "CalleeName.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/InstIterator.h"

#define DEBUG_TYPE "lstrace"

using namespace llvm;

STATISTIC(NumLineEvents, "Calls that needed an event for their line");

namespace lstrace {

/// A file and a line. The default is "not known".
using Position = std::pair<const DIFile *, unsigned>;

static Position positionOf(const DebugLoc &At) {
  return {At->getFile(), At.getLine()};
}

/// Blocks come in reverse post-order, so a loop's back edge is not known.
static Position atStart(const BasicBlock &Block,
                        const DenseMap<const BasicBlock *, Position> &AtEnd) {
  if (Block.isEHPad() || pred_empty(&Block))
    return {};
  Position First = AtEnd.lookup(*pred_begin(&Block));
  auto Agrees = [&](const BasicBlock *From) {
    return AtEnd.lookup(From) == First;
  };
  return all_of(predecessors(&Block), Agrees) ? First : Position();
}

/// Calls such as `size()` and `std::move` can explain no failure, and are too
/// many to record.
static bool isMereAccessor(const CallBase &Made, const Step *Planned,
                           ModuleIndex &Index) {
  const Function *Target = Made.getCalledFunction();
  bool HasEffects =
      Planned && (Planned->NeedsLine || !Planned->Writes.empty() ||
                  !Planned->Handed.empty());
  return Target && !HasEffects && Made.doesNotThrow() &&
         !Made.doesNotReturn() && Index.calleeOf(*Target).isStandard();
}

/// With flow, each call has an event that names its callee.
static void addCallEvents(Tracker &Call, const TracePlan &Plan) {
  DenseMap<const Instruction *, const Step *> Planned;
  for (const Step &Each : Plan.Steps)
    Planned[Each.At] = &Each;
  SmallVector<CallBase *> Calls;
  bool HasEntered = false;
  for (Instruction &I : instructions(Call.F)) {
    HasEntered |= Marker::of(I).has_value();
    auto *Made = dyn_cast<CallBase>(&I);
    // The return has been recorded before a musttail call.
    if (!Made || !HasEntered || Made->isMustTailCall() ||
        I.hasMetadata(LLVMContext::MD_nosanitize))
      continue;
    // A coroutine also makes calls while it is not running.
    bool IsStatement = !Made->getIntrinsicID() && !Made->isInlineAsm() &&
                       !calleeName(I).starts_with("__cxa_") &&
                       I.getDebugLoc() && !Plan.Coroutine;
    const Step *Own = Planned.lookup(Made);
    if ((Own && Own->NeedsLine) ||
        (IsStatement && !isMereAccessor(*Made, Own, Call.Index)))
      Calls.push_back(Made);
  }
  for (CallBase *Made : Calls) {
    Call.moveTo(Made);
    format::Site Event = Call.site(format::EventKind::Line);
    if (const Function *Target = Made->getCalledFunction())
      Event.Detail = Call.Symbols.calleeName(*Target);
    Call.whileRunning([&] { Call.log(MarkerEvent::Line, Event); });
  }
}

void addLineEvents(Tracker &Call, const TracePlan &Plan) {
  if (Call.NotesFlow)
    return addCallEvents(Call, Plan);
  DenseSet<const Instruction *> Needy;
  for (const Step &Each : Plan.Steps)
    if (Each.NeedsLine)
      Needy.insert(Each.At);

  SmallVector<Instruction *> Lacking;
  DenseMap<const BasicBlock *, Position> AtEnd;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&Call.F)) {
    Position Latest = atStart(*Block, AtEnd);
    for (Instruction &I : *Block) {
      if (std::optional<Marker> Event = Marker::of(I); Event && Event->kind()) {
        Position Here = positionOf(I.getDebugLoc());
        bool IsSure =
            !Event->has(IsConditional) && !Event->has(format::IsHidden);
        Latest = IsSure || Latest == Here ? Here : Position();
      } else if (Needy.contains(&I)) {
        Call.moveTo(&I);
        Position Here = positionOf(Call.Builder.getCurrentDebugLocation());
        if (std::exchange(Latest, Here) != Here)
          Lacking.push_back(&I);
        if (cast<CallBase>(I).hasFnAttr(Attribute::ReturnsTwice))
          Latest = {};
      }
    }
    AtEnd[Block] = Latest;
  }
  NumLineEvents += Lacking.size();
  for (Instruction *Each : Lacking) {
    Call.moveTo(Each);
    Call.whileRunning([&] {
      Call.log(MarkerEvent::Line, Call.site(format::EventKind::Line));
    });
  }
}

} // namespace lstrace
