// Splits a trace into strands, whose events have the same order in every run
// of a deterministic program: a coroutine with its plain callees, or what a
// thread does outside coroutines.
#ifndef LSTRACE_QUERY_STRANDS_H
#define LSTRACE_QUERY_STRANDS_H

#include "reader/Reader.h"

#include "llvm/ADT/DenseMap.h"

namespace lstrace {

class StrandReader {
public:
  explicit StrandReader(const Traces &Input) : Events(Input) {}

  struct Item {
    const Event *Happened;
    /// Strands are numbered from 0, as they appear.
    size_t Strand;
  };
  /// Nothing at the end. The hidden events on the way go to `OnHidden`.
  std::optional<Item>
  next(llvm::function_ref<void(const Event &)> OnHidden = nullptr);

private:
  size_t strandOf(const Thread &On);

  Reader Events;
  PerCall<size_t> OfCall;
  llvm::DenseMap<const Thread *, size_t> OfThread;
  size_t Count = 0;
};

/// With no address in it.
llvm::hash_code hashOf(const Value &Held);
/// Of the event's path and value, likewise.
llvm::hash_code hashOfDetails(const Event &Happened);
/// A hash of what happened, by names: with no address, id, time or line.
uint64_t fingerprint(const Event &Happened);

} // namespace lstrace

#endif
