// The differences between a failing and a passing run that reach the symptom.
//
// The walk goes back from the symptom in both runs at once. It goes on through
// an act that has another value in the other run, or that the other run lacks,
// and it stops at one that is the same. So a difference that does no harm, such
// as a seed, is never met. A *root* is a difference that no other explains.
//
// Pointers differ between any two runs, and a string may differ in a part that
// does not matter. So the walk passes through such values, and judges what they
// were made from.
#ifndef LSTRACE_EXPLAIN_DIFFERENCES_H
#define LSTRACE_EXPLAIN_DIFFERENCES_H

#include "explain/Alignment.h"
#include "explain/Slice.h"

namespace lstrace {

class Differences {
public:
  /// In the order of how surely an act differs from the other run's.
  enum class Verdict : uint8_t {
    Same,
    NotComparable,
    OtherValue,
    OnlyInItsRun,
  };

  Differences(Alignment &Pairs, std::array<Dependences *, 2> Runs,
              llvm::ArrayRef<Slice::Start> Starts);

  const Slice &slice() const { return Walked; }
  Verdict verdictOf(Slice::Id Member) const { return Verdicts[Member]; }
  bool isChanged(Slice::Id Member) const;
  /// An edited statement counts, unless its value is known to be the same.
  bool differs(Slice::Id Member) const;
  bool isRoot(Slice::Id Member) const {
    return differs(Member) && !IsExplained[Member];
  }

  Verdict judge(Side Of, ActId Act) const;

private:
  Slice::Course decide(Side Of, ActId Act, Link By) const;
  void findRoots();

  Alignment &Pairs;
  llvm::ArrayRef<Slice::Start> Starts;
  Slice Walked;
  std::vector<Verdict> Verdicts;
  std::vector<bool> IsExplained;
};

} // namespace lstrace

#endif
