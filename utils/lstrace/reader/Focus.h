// What a reading needs of a trace. The reader may skip all else: any call that
// starts and ends within one chunk, and the stores of any call that spans
// chunks.
//
// The events that it does return have the same ids, call numbers and values as
// in a whole reading. The exception is an entry that has `IsPicked` set, whose
// caller and caller's line may be wrong, because the real caller may have been
// skipped.
#ifndef LSTRACE_READER_FOCUS_H
#define LSTRACE_READER_FOCUS_H

#include "reader/Event.h"
#include "reader/Index.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

namespace lstrace {

/// How much of a call is needed. Each level includes the ones before it.
enum class Detail : uint8_t {
  Nothing,
  /// The call's entry, its arguments and its end.
  Outline,
  /// Enough of its stores to give its variables' last values.
  LastValues,
  /// All of its own events.
  Own,
  /// All events of its callees too.
  All,
};

struct Focus {
  /// The calls that are open across chunks are always outlined.
  Detail of(const Call &Open) const;
  Detail ofNumber(uint64_t Number) const;
  Detail ofInstance(uint64_t Instance) const;

  llvm::DenseMap<const Function *, Detail> Functions;
  /// By their numbers. A coroutine is also named by its instance.
  std::map<uint64_t, Detail> Calls;
  std::map<uint64_t, Detail> Instances;
  /// The chunks from which no event is left out.
  llvm::DenseSet<const ChunkSummary *> Whole;
  /// The reading ends at this event. If the event ends its call, the call is
  /// left open, so that its variables can be shown.
  std::optional<EventId> End;
  /// For stepping: the recorded Line and Evidence events are handed out.
  bool IsStepwise = false;
};

inline Detail Focus::ofNumber(uint64_t Number) const {
  auto Found = Calls.find(Number);
  return Found == Calls.end() ? Detail::Nothing : Found->second;
}

inline Detail Focus::ofInstance(uint64_t Instance) const {
  auto Found = Instances.find(Instance);
  return Found == Instances.end() ? Detail::Nothing : Found->second;
}

inline Detail Focus::of(const Call &Open) const {
  return std::max(
      {Detail::Outline, Functions.lookup(Open.Callee), ofNumber(Open.Number)});
}

} // namespace lstrace

#endif
