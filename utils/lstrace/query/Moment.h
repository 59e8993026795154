// A point between two events, in the order in which they are read. A moment is
// the same in every reading, whichever events that reading skips.
#ifndef LSTRACE_QUERY_MOMENT_H
#define LSTRACE_QUERY_MOMENT_H

#include "reader/Event.h"

namespace lstrace {

struct Moment {
  /// An event has happened at every moment that is greater than this.
  static Moment before(const Event &Next) {
    // What the reader infers at a record comes ahead of the record's own steps.
    constexpr uint32_t FirstRecorded = 1 << 30;
    EventId Id = Next.id();
    return {Next.Time, Next.On->Index, Id.Chunk, Id.Offset,
            2 * (Id.Index + (Id.IsInferred ? 0 : FirstRecorded))};
  }
  static Moment after(const Event &Last) { return before(Last).passed(); }
  static Moment first() { return {0, UINT32_MAX - 1}; }
  static Moment last() { return {UINT64_MAX, UINT32_MAX}; }

  /// The moment after the event that this one is before.
  Moment passed() const { return {Time, Thread, Chunk, Offset, InRecord | 1}; }

  /// A thread's own order does not depend on the clock.
  bool operator<(const Moment &Other) const {
    return Thread == Other.Thread
               ? std::tie(Chunk, Offset, InRecord) <
                     std::tie(Other.Chunk, Other.Offset, Other.InRecord)
               : std::tie(Time, Thread) < std::tie(Other.Time, Other.Thread);
  }
  bool operator==(const Moment &) const = default;

  uint64_t Time = 0;
  /// As Thread::Index.
  uint32_t Thread = 0;
  uint32_t Chunk = 0, Offset = 0, InRecord = 0;
};

} // namespace lstrace

#endif
