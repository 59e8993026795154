// Finds the first event at which two runs differ.
//
// A first reading hashes each strand, and pairs it with one of the other run. A
// second reads the pairs that differ side by side, up to the first two events
// whose fingerprints differ. So it holds no table of events, and lines do not
// count. Going on past a difference takes both: see explain/Alignment.h.
#ifndef LSTRACE_QUERY_DIVERGENCE_H
#define LSTRACE_QUERY_DIVERGENCE_H

#include "query/Locals.h"
#include "reader/Reader.h"

namespace lstrace {

/// An event, by its place in its strand.
struct Position {
  size_t Strand;
  /// The strand's length, if it ends where the other run's goes on.
  uint64_t Index;
};

struct Comparison {
  /// One is missing if the other's strand has no counterpart, and both if the
  /// runs are the same.
  std::optional<Position> A, B;
  /// Of the first run.
  uint64_t Events = 0;
  bool HasGaps = false;

  bool differs() const { return A || B; }
};

/// Strands are paired by what they ran. Of the places where a pair parts, this
/// finds the one that comes first in `A`.
Comparison compare(const Traces &A, const Traces &B);

/// Replays a trace up to a position. `Visit` gets the event, or null at a
/// strand's end, and the calls that were open before it, innermost first.
void visitPosition(
    const Traces &Input, Position At,
    llvm::function_ref<void(const Event *, llvm::ArrayRef<Frame>)> Visit);

} // namespace lstrace

#endif
