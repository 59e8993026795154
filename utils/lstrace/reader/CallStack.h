// Follows which call a thread is in, and gives each event to its call.
#ifndef LSTRACE_READER_CALLSTACK_H
#define LSTRACE_READER_CALLSTACK_H

#include "reader/ChunkView.h"
#include "reader/HopOrder.h"
#include "reader/KeptValues.h"
#include "reader/Sieve.h"
#include "values/Captures.h"

#include <map>

namespace lstrace {

/// What the threads of one trace share.
struct ProcessState {
  /// Either may be null: then calls are numbered as they come, or nothing is
  /// left out.
  ProcessState(const TraceFile &File, const Index *Chunks, const Focus *Wanted,
               CallPool &Pool)
      : File(File), Wanted(Wanted),
        Calls(Pool, Chunks ? Chunks->lastNumber() : 0), Hops(File, Calls) {
    if (Chunks && Wanted)
      Picker.emplace(File, *Wanted);
  }

  const TraceFile &File;
  const Focus *Wanted;
  std::optional<Sieve> Picker;
  CallTable Calls;
  HopOrder Hops;
  /// Of kinds that a later release has added.
  uint64_t UnknownEvents = 0;
  bool HasFibers = false;
  /// The events before a fork count: they are in the parent's trace.
  bool HasLostEvents = File.header().ForkedFrom != 0;
};

/// Each method appends the events that it makes to `Out`. The section "Calls"
/// of docs/internals/format.md has the rules.
class CallStack {
public:
  CallStack(ProcessState &Process, const Thread &On, std::vector<Event> &Out)
      : Process(Process), Calls(Process.Calls), On(On), Out(Out) {}

  /// `Token` is the record's position.
  void apply(const Record &Next, format::Token Token,
             llvm::ArrayRef<Capture> Captures);
  /// Only the groups of events in `Mask`, and no event after `LastIndex`.
  void applySome(const Record &Next, format::Token Token,
                 llvm::ArrayRef<Capture> Captures, uint64_t Mask,
                 uint32_t LastIndex);
  /// Tells of the open calls that have had events left out.
  void reportSkips();
  /// For a record of the runtime's own, which the innermost call gets.
  Event &note(EventKind Kind);
  void gap(GapCause Cause);

  void switchTo(format::Token Target);
  void land(format::Token Target);
  void endThread();
  /// The calls above `Target` are over, and the trace does not say how.
  void forgetAbove(format::Token Target);
  /// After a gap or a fork: the open calls are those that this chunk restates.
  void restart(const ChunkView &From, format::Token Innermost);

  Call *innermost() const { return ifRunning(Current); }

  /// Says where in the trace the next events are from.
  void moveTo(uint32_t Serial, uint32_t NewOffset) {
    if (std::pair(Serial, NewOffset) != std::pair(Chunk, Offset))
      Ordinal = 0;
    Chunk = Serial;
    Offset = NewOffset;
  }

  /// The thread's last known time, in nanoseconds.
  uint64_t Now = 0;
  bool IsPicking = false;
  /// The numbers for the next call that is entered, and for those that are
  /// restated. 0 without an index.
  uint64_t NextEntered = 0;
  uint64_t NextRestated = 0, RestatedEnd = 0;

private:
  Event &emit(EventKind Kind, Call *In, const Site *Where);
  void apply(const RunEvent &Next, const Record &From, format::Token Token,
             const Capture *Captured, uint16_t StoresAfter);
  void reportSkip(Call &Open);
  bool isEvent(const RunEvent &Next, const Record &From,
               const Capture *Captured);
  static uint64_t thisOf(const RunEvent &Opening, const Record &From);
  Call &enter(const RunEvent &Next, const Record &From, format::Token Token);
  Call &resume(const RunEvent &Next, const Record &From, format::Token Token);
  Call &findCoroutine(const RunEvent &Next, Hop Arriving);
  Call *adoptCaller(format::Token CallerToken);
  void push(Call &Running, format::Token Token, format::Token CallerToken);
  void pop(Call &Left);
  void leave(Call &Left, EventKind How);
  void forget(Call &Lost);
  bool isOnStack(const Call *Candidate) const;

  // In Restating.cpp.
  Call &createRestated(const Function &Callee);
  Call &restateLost(const RunEvent &Next);
  void continueIn(format::Token Target);
  std::vector<RestatedEntry> takeEntries(format::Token &Innermost);
  void restate(llvm::ArrayRef<RestatedEntry> Chain, format::Token Beneath);
  void restate(const RestatedEntry &Open);
  void restateArguments(Call &Running, const RestatedEntry &Open);
  void restateValue(Call &Running, const KeptValues::Item &Last);
  Event &emitRestated(Call &Open, bool IsRepeat);

  ProcessState &Process;
  CallTable &Calls;
  const Thread &On;
  std::vector<Event> &Out;
  const bool TimesCalls = Process.File.header().Clock == format::Clock::Calls;

  uint32_t Chunk = 0, Offset = 0, Ordinal = 0;
  CallRef Current;
  /// With no current call: the token of the one that runs, if it is known.
  format::Token Unnamed = 0;
  /// The entries of the last restart that have not been reached, and their
  /// bytes.
  std::map<format::Token, RestatedEntry> Unreached;
  std::vector<uint8_t> RestatedBytes;
  KeptValues Kept;
  /// Those of them that still hold: none, once the thread has run on.
  llvm::ArrayRef<KeptValues::Item> KeptItems;
};

} // namespace lstrace

#endif
