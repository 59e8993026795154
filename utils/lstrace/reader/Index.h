// What each chunk of a trace holds, found without replaying it. It gives calls
// their numbers, and lets a reading pass over what it does not need.
#ifndef LSTRACE_READER_INDEX_H
#define LSTRACE_READER_INDEX_H

#include "reader/TraceFile.h"

namespace lstrace {

/// A place between two records where a replay can go on.
struct Bookmark {
  /// Offsets in the chunk: of the next run's first capture, or else of the run;
  /// and of the last ticks before that, or 0.
  uint32_t Offset = 0;
  uint32_t TicksAt = 0;
  /// Relative to the chunk's start.
  int32_t Depth = 0;
  uint32_t Entries = 0;
};

struct ChunkSummary {
  uint32_t serial() const { return Entry->Header.Base >> 32; }
  uint64_t firstEntered() const { return FirstNumber + Restated; }

  const ChunkEntry *Entry = nullptr;
  /// Its thread's chunks just before and after it, or null.
  const ChunkSummary *Previous = nullptr, *Next = nullptr;
  /// The chunk's call numbers start here. They go first to the calls that it
  /// restates, and then to those that it enters.
  uint64_t FirstNumber = 0;
  uint32_t Restated = 0;
  /// How many calls end in the chunk, and how many events it may show.
  uint32_t Ends = 0;
  uint32_t Events = 0;
  int32_t LowestDepth = 0;
  bool MovesCoroutines = false;
  bool HasFlow = false;
  /// In nanoseconds. Its events have times between these.
  uint64_t FirstTime = 0;
  uint64_t LastTime = 0;
  /// After its last run. Captures for the next chunk may follow.
  Bookmark End;

  /// It holds only runs, each right after its captures and flow nodes. So its
  /// calls nest by their depths, and any that starts and ends in it can be left
  /// out.
  bool IsRegular = true;
  /// In a regular chunk, in order: the runs that close a call of an earlier
  /// chunk, that open one for a later chunk, or that have such a call's last
  /// event here. They take the stack from the chunk's start to its end.
  std::vector<Bookmark> Landmarks;
  /// Sorted: for each call that it leaves open, the entries before that one.
  std::vector<uint32_t> LeftOpen;
};

class Index {
public:
  /// Skims the chunks in parallel.
  explicit Index(const TraceFile &File);

  /// In the order of TraceFile::threads().
  llvm::ArrayRef<std::vector<ChunkSummary>> threads() const { return Threads; }
  /// Null if the trace has no such chunk.
  const ChunkSummary *find(uint32_t Serial) const;
  uint32_t lastSerial() const {
    return BySerial.empty() ? 0 : BySerial.back()->serial();
  }
  bool hasFlow() const {
    return llvm::any_of(BySerial, std::mem_fn(&ChunkSummary::HasFlow));
  }
  /// Higher numbers go to calls of which no chunk has the entry.
  uint64_t lastNumber() const { return LastNumber; }

private:
  std::vector<std::vector<ChunkSummary>> Threads;
  std::vector<ChunkSummary *> BySerial;
  uint64_t LastNumber = 0;
};

} // namespace lstrace

#endif
