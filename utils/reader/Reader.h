// Streams the events of one or more traces, with their threads merged.
#ifndef LSTRACE_READER_READER_H
#define LSTRACE_READER_READER_H

#include "reader/Event.h"
#include "reader/TraceFile.h"

#include <functional>

namespace lstrace {

class Reader {
public:
  /// `OnProgress` is told, now and then, what share has been read.
  explicit Reader(llvm::ArrayRef<std::unique_ptr<TraceFile>> Files,
                  std::function<void(double)> OnProgress = nullptr);
  ~Reader();

  /// Null at the end. An event, and what it refers to, lasts until the next.
  const Event *next() {
    if (Position == Batch.size() && !refill())
      return nullptr;
    return &Batch[Position++];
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
  bool refill();

  std::vector<Event> Batch;
  size_t Position = 0;
  std::unique_ptr<Merger> Threads;
};

} // namespace lstrace

#endif
