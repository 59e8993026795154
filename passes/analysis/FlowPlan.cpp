#include "analysis/FlowPlan.h"

#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace lstrace {

FlowPlan::FlowPlan(const TracePlan &Plan, ModuleIndex &Index)
    : Lines(hashLines(Plan.F)) {
  PlaceFinder Finder(Plan.F, Plan.Variables, Plan.Dominators, Index);
  Tests = findUserTests(Plan.F, Finder);
  for (Instruction &I : instructions(Plan.F))
    if (auto *Call = dyn_cast<CallBase>(&I); Call && Call->isIndirectCall())
      VirtualCallees[Call] = Finder.calleeAt(*Call);
}

} // namespace lstrace
