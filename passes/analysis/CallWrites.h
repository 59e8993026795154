// What a call writes, of the places that it is handed.
#ifndef LSTRACE_PASSES_ANALYSIS_CALLWRITES_H
#define LSTRACE_PASSES_ANALYSIS_CALLWRITES_H

#include "analysis/NamedWrites.h"
#include "analysis/WriteEffects.h"
#include "format/WatchHooks.h"

namespace lstrace {

/// A place that is compared before and after an instruction.
struct HandedPlace {
  Place Target;
  format::Comparison How = format::Comparison::Value;
  /// Another file defines this callee. If it is traced there, it records its
  /// own writes.
  const llvm::Function *UnlessTraced = nullptr;
};

struct CallWrites {
  /// It makes these whenever it returns.
  llvm::SmallVector<NamedWrite, 0> Sure;
  /// It may change these. Locals have watches, so the only one here is a map
  /// that `operator[]` may add to, which is quicker to tell by its size.
  llvm::SmallVector<HandedPlace, 0> Possible;
};

CallWrites findCallWrites(llvm::CallBase &Call, PlaceFinder &Finder,
                          CalleeSummaries &Callees,
                          const PointerOrigins &Origins);

/// No more of a large struct's members than this are compared at one call.
inline constexpr size_t MostPartsBeyondCopy = 16;

} // namespace lstrace

#endif
