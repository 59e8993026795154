#include "transform/LineEvents.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/Statistic.h"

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

void addLineEvents(Tracker &Call, const TracePlan &Plan) {
  DenseSet<const Instruction *> Needy;
  for (const PlannedStep &Each : Plan.Steps)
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
