// With flow: an event for each test that the user wrote, and the table of which
// tests govern which statements.
#ifndef LSTRACE_PASSES_TRANSFORM_BRANCHEVENTS_H
#define LSTRACE_PASSES_TRANSFORM_BRANCHEVENTS_H

#include "analysis/UserTests.h"
#include "transform/Tracker.h"

namespace lstrace {

/// Comes last, so that each marker is just before its test, and every site of
/// the function gets its region.
void addBranchEvents(Tracker &Call, llvm::ArrayRef<UserTest> Tests);

} // namespace lstrace

#endif
