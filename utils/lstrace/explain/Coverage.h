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

/// How often an outcome came about, and at which act first.
struct Occurrences {
  uint32_t Count = 0;
  ActId First = NoAct;
};
using Spectrum = llvm::DenseMap<Outcome, Occurrences>;

/// Of the acts from `First` to `Last`. `Keys` are those of the run's spots.
Spectrum spectrumOf(const Execution &Run, llvm::ArrayRef<uint32_t> Keys,
                    ActId First, ActId Last);

class Coverage {
public:
  /// Adds a run that passed. Each test in it that passed counts as a run.
  void addRun(const Execution &Run, llvm::ArrayRef<uint32_t> Keys);
  /// Adds the tests of the failing run, passed or failed.
  void addTests(const Execution &Run, llvm::ArrayRef<uint32_t> Keys);

  unsigned runs() const { return Runs; }
  /// Whether each of those is a framework's test.
  bool areTests() const { return AreTests; }
  unsigned runsWith(Outcome Wanted) const { return Counts.lookup(Wanted); }
  /// Counts the framework's tests that failed.
  unsigned failuresWith(Outcome Wanted) const {
    return Failures.lookup(Wanted);
  }

private:
  void add(const Spectrum &Seen);

  unsigned Runs = 0;
  bool AreTests = true;
  llvm::DenseMap<Outcome, unsigned> Counts, Failures;
};

} // namespace lstrace

#endif
