// Follows the vector accesses that touch only some lanes, or scattered ones.
#ifndef LSTRACE_PASSES_FLOW_MASKEDACCESSES_H
#define LSTRACE_PASSES_FLOW_MASKEDACCESSES_H

#include "flow/Registers.h"

namespace lstrace {

/// Does nothing for any other intrinsic.
void followMaskedAccess(llvm::CallBase &Call, Registers &Values);

} // namespace lstrace

#endif
