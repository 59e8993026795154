// From a symptom to its likeliest causes.
//
// A passing run of another build, or with another schedule, is a *twin*: it can
// be compared with the failing run act by act. The causes are then the
// differences that reach the symptom, edited lines first (Differences.h). If
// there is no twin, or no difference reaches the symptom, they are the acts
// that the symptom depends on, by their scores (Suspicion.h).
#ifndef LSTRACE_EXPLAIN_EXPLANATION_H
#define LSTRACE_EXPLAIN_EXPLANATION_H

#include "explain/Alignment.h"
#include "explain/Coverage.h"
#include "explain/Finding.h"
#include "explain/Symptom.h"

namespace lstrace {

struct Explanation {
  Symptom Found;
  /// One for each line, the likeliest first. The symptom is among them.
  std::vector<Finding> Causes;
  /// To the symptom, from the first cause that has a trail.
  std::vector<Finding> Chain;
  /// The worst way in which a trail of the wrong value has ended.
  TrailEnd Rest;
};

/// Holds a failing run, and what the passing runs have shown.
class Explainer {
public:
  /// The traces have to outlive it.
  Explainer(const Traces &Failed, llvm::ArrayRef<Traces> Passed);

  Dependences &failing() { return Own; }
  /// The passing run that is compared act by act, or null.
  const Execution *compared() const { return Compared.get(); }

  Explanation explain(Symptom Found);

private:
  class Ranking;

  Execution Failed;
  Dependences Own;
  std::vector<uint32_t> Keys;
  Coverage Passed;
  std::unique_ptr<Execution> Compared;
  std::unique_ptr<Alignment> Pairs;
  /// The passing run is known to differ by its build or by its schedule.
  bool IsTwin = false;
};

} // namespace lstrace

#endif
