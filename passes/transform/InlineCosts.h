// Lets the inliner see what markers will grow into. Were they free, it would
// copy a function's recording code into every caller.
#ifndef LSTRACE_PASSES_TRANSFORM_INLINECOSTS_H
#define LSTRACE_PASSES_TRANSFORM_INLINECOSTS_H

#include "analysis/ModuleIndex.h"

namespace lstrace {

/// Leaves them free where what is inlined could change how the program builds
/// or behaves.
void chargeForMarkers(llvm::Module &M, const Selection &Selected,
                      ModuleIndex &Index);

} // namespace lstrace

#endif
