#include "analysis/LoopHoisting.h"

#include "types/DebugTypes.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LoopInfo.h"

#define DEBUG_TYPE "lstrace"

using namespace llvm;

STATISTIC(NumHoisted, "Refreshes of watches that were moved out of loops");

namespace lstrace {

/// The watch that the step refreshes by a call. A store at a fixed offset is
/// repeated in line, which costs less than a refresh after a short loop.
static const WatchedVariable *costlyRefresh(const PlannedStep &Each) {
  if (Each.Holder)
    return Each.Writes.front().Target.local() ? Each.Holder : nullptr;
  if (Each.Refreshed.size() != 1)
    return nullptr;
  Address Where(writtenPointer(*Each.At), Each.At->getDataLayout());
  return Where.Offset.Terms.empty() ? nullptr : Each.Refreshed.front();
}

static bool canHoist(const WatchedVariable &Watch, const Loop &Around,
                     ArrayRef<PlannedStep *> Steps,
                     ArrayRef<BasicBlock *> Exits, const TracePlan &Plan) {
  const Variable &Local = *Watch.Source;
  // Once it has escaped, another thread's change could be taken for the loop's.
  if (Watch.OwnsContents || Local.isVariableArray() ||
      Plan.hasEscaped(Watch, *Around.getHeader()))
    return false;
  if (const Instruction *Start = Local.Declaration;
      Start && (Around.contains(Start) || !all_of(Exits, [&](BasicBlock *Exit) {
                  return Plan.Dominators.properlyDominates(Start->getParent(),
                                                           Exit);
                })))
    return false;
  return none_of(Steps, [&](const PlannedStep *Each) {
    return Each->OnReturn.includes(Watch) || Each->OnThrow.includes(Watch);
  });
}

void hoistRefreshes(TracePlan &Plan, const WriteEffects &Effects) {
  if (none_of(Plan.Steps, costlyRefresh))
    return;
  LoopInfo Loops(Plan.Dominators);
  DenseMap<const Loop *, SmallVector<PlannedStep *>> StepsIn;
  for (PlannedStep &Each : Plan.Steps)
    for (const Loop *Around = Loops.getLoopFor(Each.At->getParent()); Around;
         Around = Around->getParentLoop())
      StepsIn[Around].push_back(&Each);

  // An outer loop comes first, and leaves nothing for those in it.
  for (const Loop *Around : Loops.getLoopsInPreorder()) {
    ArrayRef<PlannedStep *> Steps = StepsIn[Around];
    MapVector<const WatchedVariable *, SmallVector<PlannedStep *>> Candidates;
    for (PlannedStep *Each : Steps)
      if (const WatchedVariable *Watch = costlyRefresh(*Each))
        Candidates[Watch].push_back(Each);
    if (Candidates.empty())
      continue;
    SmallVector<BasicBlock *> Exits;
    Around->getUniqueExitBlocks(Exits);
    for (const Region &Written : Effects.of(*Around).Known)
      for (auto &[Watch, Refreshers] : Candidates) {
        if (Watch->Source->Storage != Written.Base ||
            !canHoist(*Watch, *Around, Steps, Exits, Plan))
          continue;
        for (PlannedStep *Each : Refreshers) {
          Each->Refreshed.clear();
          Each->Holder = nullptr;
        }
        NumHoisted += Refreshers.size();
        auto First = int64_t(Watch->Source->Offset);
        ByteRange Bytes = {
            std::max(Written.Bytes.Start, First),
            std::min(Written.Bytes.End,
                     First + int64_t(sizeOf(Watch->Source->type())))};
        for (BasicBlock *Exit : Exits)
          Plan.AfterLoops.push_back({Exit, Watch, Bytes});
      }
  }
}

} // namespace lstrace
