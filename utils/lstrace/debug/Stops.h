// The places where the debugger can stand, found among a reading's events.
#ifndef LSTRACE_DEBUG_STOPS_H
#define LSTRACE_DEBUG_STOPS_H

#include "debug/Moment.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace lstrace {

struct Stop {
  enum class Kind : uint8_t {
    /// Before a call runs a line, or runs it again.
    Line,
    /// In place of a thread's first Line after a gap.
    Gap,
    /// Before a call's entry, and after its end.
    Began,
    Ended,
    /// After these events.
    Suspended,
    Resumed,
    Store,
    Exception,
  };

  static Stop after(Kind Is, const Event &Last);
  /// The call that is innermost there, or 0.
  uint64_t shownCall() const { return Is == Kind::Ended ? Parent : Call; }
  bool isAtLine() const { return Is == Kind::Line || Is == Kind::Gap; }

  Kind Is = Kind::Line;
  Moment At;
  uint64_t Call = 0;
  /// The call that it runs in, or 0.
  uint64_t Parent = 0;
  /// Null if the call stands at its last event.
  const Site *Where = nullptr;
  uint32_t Line = 0;
  /// It is the first in its call; for a hit, that is why it was hit.
  bool IsFirst = false;
  /// The reading left out events around it.
  bool IsPicked = false;
  GapCause Cause = GapCause::Damaged;
  /// The id of the breakpoint that it is a hit of, or 0.
  int Breakpoint = 0;
};

/// Whether `Candidate` lies that way from `From`, and is nearer than `Best`.
bool isNearer(Direction Way, const Moment &From, const Stop &Candidate,
              const std::optional<Stop> &Best);

class StopFinder {
public:
  /// The call is the reader's. It is null for a gap that no line follows.
  using Visitor = llvm::function_ref<void(const Stop &, const Call *)>;

  /// Visits the stops around an event, which a consumer has yet to apply.
  void observe(const Event &Next, Visitor Visit);
  /// Whether it needs the thread's next event, whichever call has that.
  bool isWaiting(const Thread &On) const {
    return On.Index < Threads.size() &&
           (Threads[On.Index].Entry || Threads[On.Index].Gap);
  }
  /// Visits those that no later event has come for.
  void finish(Visitor Visit);

private:
  /// A call's time on one line.
  struct Pass {
    llvm::StringRef File;
    uint32_t Line = 0;
    llvm::SmallVector<const Site *, 4> Sites;
  };

  /// Each has the place for it, should its thread have no more to say.
  struct Pending {
    std::optional<Stop> Entry, Gap;
    const Call *Entered = nullptr;
  };

  bool beginsPass(const Event &Next);
  void visitLine(Stop Found, const Call *In, Visitor Visit);

  PerCall<Pass> Passes;
  std::vector<Pending> Threads;
};

} // namespace lstrace

#endif
