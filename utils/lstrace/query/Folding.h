// Finds the middles of long loops, so that text can leave them out.
//
// A call's steps are its own events and its callees' entries. A round ends
// where a step repeats. Rounds are kept at both ends of a loop, and around any
// that does something for the first time.
#ifndef LSTRACE_QUERY_FOLDING_H
#define LSTRACE_QUERY_FOLDING_H

#include "query/Selection.h"

namespace lstrace {

struct Fold {
  /// The call's serial number.
  uint64_t Call;
  /// The steps that are left out: from `Begin`, and before `End`.
  uint64_t Begin, End;
  /// With those of the callees, but not of the coroutines that they create.
  uint64_t Events;
};

/// Sorted by call, then by step.
std::vector<Fold> findFolds(const Selection &Chosen);

/// Says which events of a reading lie in folds.
class FoldFilter {
public:
  explicit FoldFilter(llvm::ArrayRef<Fold> Folds) : Folds(Folds) {}

  struct Verdict {
    bool IsFolded = false;
    /// If a fold begins at this event: the fold, and the call that loops.
    const Fold *Begun = nullptr;
    const Call *Looping = nullptr;
  };
  Verdict judge(const Event &Next, Selection::Cursor &From);

private:
  struct Progress {
    llvm::ArrayRef<Fold> Ahead;
    uint64_t Steps = 0;
    bool IsFoldedWhole = false;
  };

  Verdict step(const Call &Looping);

  llvm::ArrayRef<Fold> Folds;
  PerCall<Progress> Calls;
};

} // namespace lstrace

#endif
