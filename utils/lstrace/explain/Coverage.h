// Counts the passing runs in which each statement ran, and in which each test
// went each way. What few of them did is the more suspect in a failing run.
#ifndef LSTRACE_EXPLAIN_COVERAGE_H
#define LSTRACE_EXPLAIN_COVERAGE_H

#include "explain/Builds.h"

#include "llvm/ADT/DenseSet.h"

namespace lstrace {

/// A statement's key, and the way that it went if it is a test.
using Outcome = uint64_t;
inline Outcome outcomeOf(uint32_t Key, const Spot &There, const Act &Own) {
  return uint64_t{Key} << 31 |
         (There.Kind == EventKind::Branch ? Own.Value : 0);
}

/// For the acts from `First` to `Last`: how often each outcome came about.
/// `Keys` are those of the run's spots.
llvm::DenseMap<Outcome, uint32_t> countOutcomes(const Execution &Run,
                                                llvm::ArrayRef<uint32_t> Keys,
                                                ActId First, ActId Last);

class Coverage {
public:
  /// Adds a run that passed. Each test in it that passed counts as a run.
  void addRun(const Execution &Run, llvm::ArrayRef<uint32_t> Keys);
  /// Adds the tests of the failing run, passed or failed.
  void addTests(const Execution &Run, llvm::ArrayRef<uint32_t> Keys);

  unsigned runs() const { return Runs; }
  unsigned runsWith(Outcome Wanted) const { return Counts.lookup(Wanted); }
  /// Of failed tests.
  unsigned failuresWith(Outcome Wanted) const {
    return Failures.lookup(Wanted);
  }

private:
  void add(const llvm::DenseMap<Outcome, uint32_t> &Seen);

  unsigned Runs = 0;
  llvm::DenseMap<Outcome, unsigned> Counts, Failures;
};

} // namespace lstrace

#endif
