// Streams the events of one or more traces, with their threads merged.
#ifndef LSTRACE_READER_READER_H
#define LSTRACE_READER_READER_H

#include "reader/Focus.h"

#include <functional>

namespace lstrace {

/// Traces that are read together. Every reading gives the same events.
struct Traces {
  static llvm::Expected<Traces> open(llvm::ArrayRef<std::string> Paths);

  /// Each of the traces on its own.
  std::vector<Traces> split() &&;

  /// Made when it is first needed. Null for format 1, whose calls are numbered
  /// as they are read.
  const Index *indexOf(const TraceFile &File) const;

  std::vector<std::unique_ptr<TraceFile>> Files;
  /// Called now and then with the share that has been read, and with 1 at the
  /// end.
  std::function<void(double)> OnProgress = [](double) {};
  /// Called after a reading with the number of events that it skipped, because
  /// a later release has added their kinds.
  std::function<void(uint64_t)> OnUnknownEvents = [](uint64_t) {};

private:
  mutable std::map<const TraceFile *, Index> Indices;
};

class Reader {
public:
  /// For a reading that shows no call's number. It needs no index.
  struct Unnumbered {};

  /// For one trace whose process may still run. It numbers calls as they come.
  struct Following {};

  /// The focus has to outlive the reader. With none, it reads every event.
  explicit Reader(const Traces &Input, const Focus *Wanted = nullptr);
  Reader(const Traces &Input, Unnumbered);
  Reader(const Traces &Input, Following);
  ~Reader();

  /// When following, after the last event and a refresh of the trace: lets it
  /// go on with what is new.
  void resume();

  /// A quiet reader calls neither callback of its Traces, so it can run in
  /// parallel with another reader.
  void setQuiet(bool IsQuiet);

  /// Null at the end. The event, and all that it refers to, is valid until the
  /// next call. Locate and Allocate events are returned only `WithRenewals`.
  const Event *next(bool WithRenewals = false) {
    const Event *Next = advance();
    while (Next && Next->isHidden() && Next->Source &&
           Next->Kind != EventKind::Line && Next->Kind != EventKind::Branch)
        [[unlikely]] {
      absorb(*Next);
      if (WithRenewals && Next->renewsMemory())
        break;
      Next = advance();
    }
    return Next;
  }

  struct ThreadState {
    const Thread *On;
    /// Null if it has no open call.
    const Call *Innermost;
  };
  /// Where each thread is. For use after the last event.
  std::vector<ThreadState> threads() const;
  uint64_t unknownEvents() const;

private:
  class Merger;
  const Event *advance() {
    if (Current->StoresAfter == 0)
      return Current == Last ? refill() : ++Current;
    --Current->StoresAfter;
    Current->Kind = EventKind::Store;
    Current->Where = (++Current->Source)->Where;
    Current->Captured = nullptr;
    return Current;
  }
  const Event *refill();
  /// Applies a hidden event to its call. The replay cannot do that, because it
  /// runs up to a batch ahead of the events that the query has seen.
  static void absorb(const Event &Hidden);

  std::vector<Event> Batch;
  /// Stands in for the events of an empty batch.
  Event Idle;
  Event *Current = &Idle, *Last = &Idle;
  std::unique_ptr<Merger> Threads;
};

} // namespace lstrace

#endif
