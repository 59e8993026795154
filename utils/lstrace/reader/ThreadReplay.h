// Reads one thread's records in order, a chunk at a time, and finds its gaps.
#ifndef LSTRACE_READER_THREADREPLAY_H
#define LSTRACE_READER_THREADREPLAY_H

#include "reader/CallStack.h"

namespace lstrace {

class ThreadReplay {
public:
  /// `Summaries` are empty without an index.
  ThreadReplay(ProcessState &Process, llvm::ArrayRef<ChunkEntry> Chunks,
               llvm::ArrayRef<ChunkSummary> Summaries, uint32_t Index,
               std::vector<Event> &Out);

  enum class Progress : uint8_t {
    Advanced,
    /// Its next record is later than the limit.
    Early,
    /// Its next record follows a stretch of `awaited()` on another thread.
    Waiting,
    Finished,
    /// It has come to the focus's end.
    Stopped,
  };

  /// Replays records until some have made events.
  Progress advance(uint64_t TimeLimit);
  /// Once it has finished: takes its thread's chunks after a refresh, and goes
  /// on with what is new in them.
  void extend(llvm::ArrayRef<ChunkEntry> Chunks);
  /// Lets the next record go ahead of the stretch that it waits for.
  void stopWaiting() { MayWait = false; }

  const Thread &thread() const { return Identity; }
  const ProcessState &process() const { return Process; }
  const Call *innermost() const { return Stack.innermost(); }
  uint64_t now() const { return Stack.Now; }
  uint64_t awaited() const { return Awaited; }
  uint64_t bytesRead() const { return BytesRead; }

private:
  bool goesOnInLastChunk() const;
  void lookAtNextChunk();
  Progress nextChunk(uint64_t TimeLimit);
  void endChunk();
  void beginChunk();
  void goToPick();
  Progress replayPick(const Record &Next, format::Token Position,
                      llvm::ArrayRef<Capture> Taken);
  uint32_t offset() const { return Rest.data() - Bytes.data(); }
  Progress replayRun(const Record &Next, uint64_t TimeLimit);
  Progress replayBuiltin(const Record &Next, uint64_t TimeLimit);
  bool addPiece(const Record &Next);
  void replayMoment(const Record &Next);
  void returnFromVfork(const format::VforkReturn &Return);
  bool reaches(uint64_t Ticks, uint64_t TimeLimit);
  void loseRestOfChunk();
  void gap(GapCause Cause);
  void consume(const Record &Next);

  ProcessState &Process;
  const TraceFile &File;
  Thread Identity;
  const uint32_t OwnId;
  std::vector<Event> &Out;
  CallStack Stack;
  CaptureStack Captures;

  llvm::ArrayRef<ChunkEntry> ChunksLeft;
  llvm::ArrayRef<ChunkSummary> SummariesLeft;
  /// Null before the first chunk, and between two.
  const format::ChunkHeader *Chunk = nullptr;
  ChunkBytes Bytes;
  llvm::ArrayRef<uint8_t> Rest;
  /// Of a chunk that is not replayed whole. The next pick is the last.
  const ChunkSummary *Picked = nullptr;
  std::vector<Pick> Picks;
  /// The time that the records which were left out have reached, or 0.
  uint64_t SkippedTicks = 0;
  /// The focus's end, if it is in this chunk.
  const EventId *End = nullptr;
  /// The chunk that was begun last, as it was then.
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization)
  format::ChunkHeader Last = {};
  uint64_t NextIndex = 0;
  uint64_t BytesRead = 0;

  uint64_t Awaited = 0;
  bool MayWait = true;
  /// The open calls must be taken from the next chunk.
  bool NeedsRestart = true;
  /// The gap that was reported, while no run has followed it.
  std::optional<GapCause> OpenGap;
};

} // namespace lstrace

#endif
