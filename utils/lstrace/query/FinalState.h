// Where a process was when its trace ended, or at one of its events.
#ifndef LSTRACE_QUERY_FINALSTATE_H
#define LSTRACE_QUERY_FINALSTATE_H

#include "query/Locals.h"
#include "reader/Reader.h"

#include <set>

namespace lstrace {

struct FinalState {
  /// `At` is an event of the trace. It has happened, unless it ends its call.
  /// Keeps the last `RecentCount` calls that ended on each thread.
  static FinalState of(const Traces &Input, size_t RecentCount,
                       std::optional<EventId> At = std::nullopt);
  /// Leaves only that call, and those above it.
  void keepStackOf(uint64_t Call);

  struct EndedCall {
    Frame Last;
    EventKind How;
    std::optional<Value> Result;
  };

  struct ThreadState {
    uint32_t Id;
    /// The innermost first.
    std::vector<Frame> Open;
    /// The latest first.
    std::vector<EndedCall> Recent;
  };

  struct Coroutine {
    Frame Last;
    /// Events were lost after its last one, so it may have run on.
    bool IsDoubtful;
  };

  /// Those with open calls; or, if there are none, the one that ran last.
  std::vector<ThreadState> Threads;
  /// Open calls that no thread is in, such as those of fibers.
  std::vector<Frame> Parked;
  std::vector<Coroutine> Suspended;
  std::set<GapCause> Gaps;
};

} // namespace lstrace

#endif
