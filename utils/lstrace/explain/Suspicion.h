// Scores the acts that a symptom depends on, with no run to compare them with
// one by one.
#ifndef LSTRACE_EXPLAIN_SUSPICION_H
#define LSTRACE_EXPLAIN_SUSPICION_H

#include "explain/Coverage.h"
#include "explain/Slice.h"
#include "explain/Symptom.h"

namespace lstrace {

struct Suspicion {
  Slice::Id Member;
  double Score;
  std::string Reason;
};

/// The acts that the symptom depends on, omissions included.
Slice sliceFrom(Dependences &Run, const Symptom &Found);

/// The most suspect first. `Keys` are those of the run's spots.
std::vector<Suspicion> rankSlice(Dependences &Run, const Symptom &Found,
                                 const Slice &Walked,
                                 llvm::ArrayRef<uint32_t> Keys,
                                 const Coverage &Passed);

} // namespace lstrace

#endif
