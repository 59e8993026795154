// What a reading needs of a trace. The reader may leave out any other call that
// starts and ends within one chunk, and any other call's own events.
//
// Whatever it hands out has the ids, numbers and values that a whole reading
// gives. Only an entry's caller and line may be off, where it was picked.
#ifndef LSTRACE_READER_FOCUS_H
#define LSTRACE_READER_FOCUS_H

#include "reader/Event.h"
#include "reader/Index.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

namespace lstrace {

/// Each has all that those before it have.
enum class Detail : uint8_t {
  Nothing,
  /// Its entry with its arguments, and its end.
  Outline,
  /// Enough of its stores to give its variables' last values.
  LastValues,
  Own,
  /// And all of its callees'.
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
  /// Nothing is left out of these.
  llvm::DenseSet<const ChunkSummary *> Whole;
  /// The reading ends at this event. If it would close its call, that stays
  /// open instead.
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
