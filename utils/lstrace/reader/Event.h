// What the reader hands out. An event is a light view: Details.h decodes its
// values, for those who want them.
#ifndef LSTRACE_READER_EVENT_H
#define LSTRACE_READER_EVENT_H

#include "reader/Gap.h"
#include "reader/Symbols.h"

#include <deque>

namespace lstrace {

class Capture;
class TraceFile;
struct Call;

struct Thread {
  /// The operating system's ids. They are the child's while a vfork lasts.
  uint32_t Process;
  uint32_t Id;
  /// Dense, and unique among the traces that are read together.
  uint32_t Index;
  /// Empty if the trace does not say.
  llvm::StringRef Host;
  const TraceFile *File;

  /// This is no real thread. It owns the gaps whose thread is not known.
  bool IsWholeProcess = false;
  /// How often it has gone from one fiber to another so far.
  uint32_t Switches = 0;
};

/// A weak reference to a call. It becomes null when the call's memory is
/// reused, or when the call is a coroutine and is resumed again.
class CallRef {
public:
  CallRef() = default;
  explicit CallRef(Call *Target);
  Call *get() const;

private:
  Call *Target = nullptr;
  uint64_t PushSerial = 0;
};

/// An open call. Its memory is reused after its last event has been seen.
struct Call {
  /// Dense among the open calls: an index for what is kept about each.
  uint32_t Slot = 0;
  /// Where it was last pushed: 0 for the outermost call of a thread.
  uint32_t Depth = 0;
  /// Unique in the process, and the same in every reading of the trace.
  uint64_t Number = 0;
  /// Counts the calls of this reading, over all of its traces.
  uint64_t Serial = 0;
  /// The number of the call that made it, or 0.
  uint64_t Caller = 0;
  /// Grows each time that any call is entered or resumed.
  uint64_t PushSerial = 0;
  /// The call beneath it on the stack.
  CallRef Parent;
  const Function *Callee = nullptr;
  const Site *LastSite = nullptr;
  /// 0 where there is none, or it is not known.
  format::Token Token = 0;
  format::Token CallerToken = 0;
  Call *NextInBucket = nullptr;
  bool IsLinked = false;
  bool IsClosed = false;

  bool HasInstance = false;
  bool IsSuspended = false;
  /// A coroutine that was running when a gap began.
  bool WasCutOff = false;
  uint64_t Instance = 0;
  uint64_t Hop = 0;

  /// The place in its caller that led here, or null; and the object of a member
  /// function, or 0.
  const Site *CalledAt = nullptr;
  uint64_t This = 0;
  /// From the call's hidden events: the latest key of each Operand site, and
  /// the address of each local that others may write.
  llvm::SmallVector<std::pair<const Site *, PathStep>, 0> Keys = {};
  llvm::SmallVector<std::pair<const Variable *, uint64_t>, 0> Addresses = {};
  /// A coroutine's `co_return`, once it has run, and the value that it gave.
  const Site *ReturnedAt = nullptr;
  std::shared_ptr<const Value> Result = nullptr;

  /// The call that made it. For use at its first event.
  const Call *creator() const {
    const Call *Above = Parent.get();
    bool IsResumer = Above && Callee->IsCoroutine && Above->Number != Caller;
    return IsResumer ? nullptr : Above;
  }
};

inline CallRef::CallRef(Call *Target)
    : Target(Target), PushSerial(Target ? Target->PushSerial : 0) {}

inline Call *CallRef::get() const {
  return Target && Target->PushSerial == PushSerial ? Target : nullptr;
}

/// The `event` field of the JSON.
inline llvm::StringRef nameOf(EventKind Kind) { return traitsOf(Kind).Name; }

/// Names an event by its place in the trace, which never changes.
struct EventId {
  /// The chunk's serial number, and the record's offset in it.
  uint32_t Chunk = 0;
  uint32_t Offset = 0;
  /// Among the events of the run; or among what the reader made at that place.
  uint32_t Index = 0;
  bool IsInferred = false;

  auto operator<=>(const EventId &) const = default;
};

struct Event {
  EventKind Kind = EventKind::Gap;
  bool IsRestated = false;
  /// For a restated store: no later store to the same target was lost.
  bool IsLast = false;
  /// For an Enter: the call has had one already, before a gap. For a restated
  /// store: others of its site were lost, perhaps to other elements.
  bool IsRepeat = false;
  /// The clock was read for this event.
  bool IsTimed = false;
  /// Events around it were left out, as the reading's focus allows.
  bool IsPicked = false;
  GapCause Cause = GapCause::Damaged;
  /// Private to the reader, which reuses this object for that many following
  /// stores of the same record.
  uint16_t StoresAfter = 0;
  const Thread *On = nullptr;
  /// For a change from elsewhere: another thread, if a query has found that the
  /// change was made there.
  const Thread *MadeOn = nullptr;
  /// For a gap or a mark, the innermost open call, or null.
  const Call *In = nullptr;
  /// Null for a gap, and for a mark that is outside all calls.
  const Site *Where = nullptr;
  /// The thread's last known time, in nanoseconds.
  uint64_t Time = 0;

  /// For id().
  uint32_t Chunk = 0, Offset = 0, Ordinal = 0;
  /// For the end of a call, if its line is not its site's.
  uint32_t Line = 0;

  /// Null if the reader inferred the event.
  const RunEvent *Source = nullptr;
  const uint8_t *Record = nullptr;
  const Capture *Captured = nullptr;

  uint64_t field(size_t Index) const {
    assert(Source && "an inferred event has no fields");
    return Source->field(Index, Record);
  }

  EventId id() const {
    bool IsInferred = !Source || IsRestated;
    return {Chunk, Offset, IsInferred ? Ordinal : Source->Index, IsInferred};
  }
  /// The event must have a site.
  uint32_t line() const {
    assert(Where);
    return Line ? Line : Where->Line;
  }
  uint64_t lastField() const { return field(Source->Fields.size() - 1); }

  bool isStore() const { return has(Kind, format::IsStore); }
  /// For a store.
  bool isFromElsewhere() const {
    return Kind == EventKind::Change ||
           Where->Flags & format::SiteIsFromElsewhere;
  }
  bool isArgument() const {
    return Kind == EventKind::Store && Where->isArgument();
  }
  /// Whether `show` leaves the event out. A Branch is shown only on request.
  /// Other hidden events are for queries that keep state: a Forget, or a Line
  /// that says that the focus has skipped events of its call.
  bool isHidden() const { return has(Kind, format::IsHidden); }
  /// From here on, some memory holds a new object. An Allocate may be in no
  /// call.
  bool renewsMemory() const {
    return Kind == EventKind::Allocate || Kind == EventKind::Locate;
  }
  bool startsCall() const { return Kind == EventKind::Enter && !IsRepeat; }
  bool endsCall() const { return has(Kind, format::EndsCall); }
};

/// State that a query keeps for each open call. A finished call's slot is
/// reused, so the query must reset the entry at each event that `startsCall`.
template <typename T> class PerCall {
public:
  T &operator[](const Call &Open) {
    if (Open.Slot >= States.size())
      States.resize(Open.Slot + 1);
    return States[Open.Slot];
  }

  auto begin() { return States.begin(); }
  auto end() { return States.end(); }

private:
  std::deque<T> States;
};

} // namespace lstrace

#endif
