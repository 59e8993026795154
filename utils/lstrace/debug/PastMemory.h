// Memory as it was where a window starts. Only the objects that have been asked
// for are followed, and each new one takes a reading of the trace up to there.
#ifndef LSTRACE_DEBUG_PASTMEMORY_H
#define LSTRACE_DEBUG_PASTMEMORY_H

#include "debug/Moment.h"
#include "query/KnownMemory.h"
#include "query/Names.h"

namespace lstrace {

struct Global {
  const Variable *Named;
  Extent Where;
  /// The first that stored to it.
  uint32_t Thread;
};

class PastMemory {
public:
  explicit PastMemory(const Traces &Input);

  /// Returns whether startOf() has changed for that.
  bool follow(llvm::ArrayRef<Extent> Wanted, Moment Start);
  /// With the objects that follow() has been given for that start.
  KnownMemory startOf(Moment Start) const;

  bool hasGlobals() const { return !GlobalWriters.Functions.empty(); }
  /// The globals that the trace has stores to; of a thread-local, that
  /// thread's.
  std::vector<Global> globals(uint32_t Thread);

  TypeFinder Types;

private:
  void findGlobals();

  const Traces &Input;
  const KnownMemory Empty;
  std::vector<Extent> Followed;
  std::optional<std::pair<Moment, KnownMemory>> Loaded;
  Focus GlobalWriters = stepwise();
  std::optional<std::vector<Global>> Globals;
};

} // namespace lstrace

#endif
