// Streams the events of one or more traces, with their threads merged.
#ifndef LSTRACE_READER_READER_H
#define LSTRACE_READER_READER_H

#include "reader/Event.h"
#include "reader/TraceFile.h"

#include <functional>

namespace lstrace {

/// Traces that are read together. Every reading gives the same events.
struct Traces {
  static llvm::Expected<Traces> open(llvm::ArrayRef<std::string> Paths);

  std::vector<std::unique_ptr<TraceFile>> Files;
  /// Is told, now and then, what share has been read; and 1 when it stops.
  std::function<void(double)> OnProgress = [](double) {};
};

class Reader {
public:
  explicit Reader(const Traces &Input);
  ~Reader();

  /// Null at the end. An event, and what it refers to, lasts until the next.
  const Event *next() {
    const Event *Next = advance();
    while (Next && has(Next->Kind, format::IsHidden) && Next->Source)
        [[unlikely]] {
      absorb(*Next);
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
  /// Not in the replay, which runs ahead of the events that have been seen.
  static void absorb(const Event &Hidden);

  std::vector<Event> Batch;
  /// Stands in for the events of an empty batch.
  Event Idle;
  Event *Current = &Idle, *Last = &Idle;
  std::unique_ptr<Merger> Threads;
};

} // namespace lstrace

#endif
