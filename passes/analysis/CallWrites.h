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
  /// It is a view, whose elements the callee may write.
  bool IsWrittenView = false;

  /// Whether it is compared in place of the watch of the local that it is in.
  bool replacesWatch() const {
    return How == format::Comparison::OwnBytes ||
           How == format::Comparison::Value;
  }
};

struct CallWrites {
  /// It makes these whenever it returns.
  llvm::SmallVector<NamedWrite, 0> Sure;
  /// It may change these. Locals have watches, so a local is here only for what
  /// its watch cannot see, or as a map that `operator[]` may add to, which is
  /// quicker to tell by its size.
  llvm::SmallVector<HandedPlace, 0> Possible;
};

CallWrites findCallWrites(llvm::CallBase &Call, PlaceFinder &Finder,
                          CalleeSummaries &Callees,
                          const PointerOrigins &Origins);

/// No more of a large struct's members than this are compared at one call.
inline constexpr size_t MostPartsBeyondCopy = 16;

} // namespace lstrace

#endif
