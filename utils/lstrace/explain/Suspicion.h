// Ranks the acts that a symptom depends on, where no passing run can be
// compared with the failing one act by act.
//
// An act's score is a sum. Most of it is its Ochiai coefficient: how many of
// the runs that did the same have failed. The rest prefers what is near the
// symptom, ran seldom, and computed something of its own. The weights were
// fitted to the `tuning` bugs of utils/bench/planted.
#ifndef LSTRACE_EXPLAIN_SUSPICION_H
#define LSTRACE_EXPLAIN_SUSPICION_H

#include "explain/Coverage.h"
#include "explain/Slice.h"
#include "explain/Symptom.h"

namespace lstrace {

struct Suspicion {
  Slice::Id Member;
  double Score;
};

class LikelyCauses {
public:
  /// `Keys` are those of the run's spots.
  LikelyCauses(Dependences &Run, const Symptom &Found,
               llvm::ArrayRef<uint32_t> Keys, const Coverage &Others);

  /// The acts that the symptom depends on, omissions included.
  const Slice &slice() const { return Walked; }
  /// The most suspect first.
  llvm::ArrayRef<Suspicion> ranked() const { return Ranked; }
  std::string reasonFor(Slice::Id Member) const;

private:
  Outcome outcomeAt(ActId Id) const;
  unsigned passingRunsWith(ActId Id) const;
  std::vector<Slice::Start> findStarts();
  void addTestsAtGap(std::vector<Slice::Start> &Starts);
  void addCoincidences(std::vector<Slice::Start> &Starts);
  bool isOnSymptomsLine(ActId Id) const;
  double scoreOf(const Slice::Member &Own) const;

  Dependences &Run;
  const Symptom &Found;
  llvm::ArrayRef<uint32_t> Keys;
  const Coverage &Others;
  /// The first act of the failing test, or of the run.
  ActId First;
  llvm::DenseMap<Outcome, uint32_t> Counts;
  Slice Walked;
  std::vector<Suspicion> Ranked;
};

} // namespace lstrace

#endif
