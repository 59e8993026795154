// Ranks the acts that may have caused a symptom, where no passing run can be
// compared with the failing one act by act.
//
// The candidates are the acts that the symptom depends on. A statement that is
// not there leaves no trail, but it belongs beside others that ran. So for a
// wrong result, the statements that few passing runs ran are weaker candidates,
// and so are those that ran where text is missing.
//
// An act's score is a sum of the answers to three questions:
//
// - Has the statement been seen to work? It is less suspect if passing runs ran
//   it, or if it served the right part of this run's result.
// - How closely does the act bear on the symptom?
// - Can the line be wrong at all? One that computes can, more than one that
//   passes a value on.
//
// The weights were fitted to the `tuning` bugs of utils/bench/planted.
#ifndef LSTRACE_EXPLAIN_SUSPICION_H
#define LSTRACE_EXPLAIN_SUSPICION_H

#include "explain/Coverage.h"
#include "explain/Stretches.h"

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

  /// The candidates.
  const Slice &slice() const { return Walked; }
  /// The most suspect first.
  llvm::ArrayRef<Suspicion> ranked() const { return Ranked; }
  std::string reasonFor(Slice::Id Member) const;

private:
  Outcome outcomeAt(ActId Id) const;
  unsigned passingRunsWith(ActId Id) const;
  bool isOnSymptomsLine(ActId Id) const;

  std::vector<Slice::Start> findStarts();
  bool isSuspectWithoutTrail(ActId Id) const;
  void addUnlinked();

  double scoreByOtherRuns(ActId Id) const;
  double scoreByThisRun(const Slice::Member &Own) const;
  double scoreByBearing(const Slice::Member &Own) const;
  double scoreByLine(const Slice::Member &Own) const;

  Dependences &Run;
  const Symptom &Found;
  llvm::ArrayRef<uint32_t> Keys;
  const Coverage &Others;
  /// The failing test, or else the whole run.
  TestRun Scope;
  llvm::StringRef DriversFile;
  /// What the scope did.
  Spectrum Done;
  /// The first act of each outcome up to the symptom that no passing run had,
  /// in order.
  std::vector<ActId> Novelties;
  Stretches Making;
  /// What the symptom depends on, and what the right part before it does.
  Slice Walked, Right;
  std::vector<Suspicion> Ranked;
};

} // namespace lstrace

#endif
