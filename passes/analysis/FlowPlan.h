// What a function records with flow, beyond its TracePlan. It is found before
// anything is added to the function.
#ifndef LSTRACE_PASSES_ANALYSIS_FLOWPLAN_H
#define LSTRACE_PASSES_ANALYSIS_FLOWPLAN_H

#include "analysis/LineHashes.h"
#include "analysis/TracePlan.h"
#include "analysis/UserTests.h"

namespace lstrace {

struct FlowPlan {
  FlowPlan(const TracePlan &Plan, ModuleIndex &Index);

  std::vector<UserTest> Tests;
  std::vector<format::LineHash> Lines;
  /// The member function that each virtual call names.
  llvm::DenseMap<const llvm::CallBase *, const Callee *> VirtualCallees;
};

} // namespace lstrace

#endif
