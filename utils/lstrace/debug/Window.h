// The events around one moment, with the open calls' values at their start.
// Steps within it read nothing.
#ifndef LSTRACE_DEBUG_WINDOW_H
#define LSTRACE_DEBUG_WINDOW_H

#include "debug/Stops.h"
#include "query/Locals.h"
#include "query/Write.h"
#include "reader/Details.h"
#include "reader/Reader.h"

namespace lstrace {

/// Where a call is among the others.
struct Standing {
  enum State : uint8_t { Absent, Running, Suspended };

  State Is = Absent;
  uint32_t Thread = 0;
  /// The call that it runs in, or 0.
  uint64_t Parent = 0;
};

/// A call at some moment.
struct CallState {
  void observe(const Event &Next, const Store *Stored);

  const Call *Identity = nullptr;
  Frame Values;
};

class Window {
public:
  /// An event that outlasts its reading. Its captures do not.
  struct Entry {
    Moment At;
    Event Kept;
    llvm::SmallVector<uint8_t, 32> Record;
    std::unique_ptr<Store> Made;
    /// Of a return.
    std::unique_ptr<Value> Result;
    /// Of a throw or a catch.
    std::string Exception, Description;
    /// Its call's standing, and its thread's innermost call, once it is over.
    Standing After;
    uint64_t Innermost = 0;
  };

  /// A thread's calls, or a coroutine or a fiber that no thread is in.
  struct Strand {
    /// Null for the latter.
    const Thread *On;
    uint64_t Innermost;
  };

  Window(const Traces &Input, Moment Middle);
  Window(const Window &) = delete;

  const Span &span() const { return Known; }
  /// Whether a window around that moment would know much more that way.
  bool isNearEdge(Moment At, Direction Way) const;
  const std::deque<Entry> &entries() const { return Entries; }
  /// What those do to memory.
  const std::deque<Write> &writes() const { return Writes; }
  /// How many of the entries have happened.
  size_t countBefore(Moment At) const;
  /// Null if none has.
  const Entry *lastBefore(Moment At) const;
  llvm::ArrayRef<Stop> stops() const { return Stops; }
  /// Null unless the call is open at some time in the window.
  const Call *find(uint64_t Number) const;
  const Thread &thread(uint32_t Index) const { return Threads.at(Index).Own; }

  Standing standingOf(uint64_t Number, Moment At) const;
  CallState stateOf(uint64_t Number, Moment At) const;
  /// The call, and those that it runs in.
  std::vector<uint64_t> stackOf(uint64_t Number, Moment At) const;
  std::vector<Strand> strands(Moment At) const;

private:
  class Loader;

  /// In events, to either side of its middle.
  static constexpr size_t Reach = 4096;

  struct CallLog {
    Call Identity;
    CallState AtStart;
    Standing StandingAtStart;
    /// Indices of entries: its own, and the gaps that it was open in.
    std::vector<uint32_t> Entries;
  };

  struct ThreadLog {
    Thread Own;
    uint64_t InnermostAtStart = 0;
  };

  Span Known;
  std::deque<Entry> Entries;
  std::deque<Write> Writes;
  std::vector<Stop> Stops;
  std::map<uint64_t, CallLog> Calls;
  std::map<uint32_t, ThreadLog> Threads;
};

/// The moments between which a chunk's events lie.
Span spanOf(const ChunkSummary &Chunk, uint32_t Thread);

} // namespace lstrace

#endif
