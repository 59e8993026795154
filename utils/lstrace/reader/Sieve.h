// Picks, from a regular chunk, the events that a focus needs.
#ifndef LSTRACE_READER_SIEVE_H
#define LSTRACE_READER_SIEVE_H

#include "reader/ChunkView.h"
#include "reader/Focus.h"

namespace lstrace {

/// A run with its captures. Bit N keeps its group of events number N.
struct Pick {
  Bookmark At;
  uint64_t Mask;
};

class Sieve {
public:
  Sieve(const TraceFile &File, const Focus &Wanted)
      : File(File), Wanted(Wanted) {}

  /// In order. `Innermost` is the thread's call at the chunk's start, or null.
  std::vector<Pick> pick(const ChunkSummary &Chunk,
                         llvm::ArrayRef<uint8_t> Bytes, const Call *Innermost);

private:
  /// A call that the replay will have on its stack.
  struct Replayed {
    int32_t Depth;
    Detail Needs;
  };

  void keepOpenCalls(const Call *Innermost);
  bool needsEveryRun() const;
  /// Looks at runs from `Here`, until one that is no landmark fails `GoesOn`.
  template <typename Predicate> void scan(Bookmark Here, Predicate GoesOn);
  bool opensWantedCall(const Record &Next);
  bool mayMatter(const Record &Next, const Bookmark &Here);
  Detail needsOf(const RunEvent &Opening, const Record &From, uint32_t Entries);
  void examine(const Record &Next, Bookmark Here, bool IsLandmark);

  const TraceFile &File;
  const Focus &Wanted;
  /// By run id: 0 if it is not known yet, or else 1 + opensWantedCall().
  std::vector<uint8_t> Verdicts;

  const ChunkSummary *Chunk = nullptr;
  llvm::ArrayRef<uint8_t> Bytes;
  llvm::ArrayRef<Bookmark> Landmarks;
  /// Sorted, and ended by UINT32_MAX: how many entries precede each call that
  /// is kept by its number, or because it stays open.
  std::vector<uint32_t> Notable;
  const uint32_t *NextNotable = nullptr;
  std::vector<Replayed> Stack;
  std::vector<Pick> Picks;
  /// The picks that a later record supersedes, by run id and subscript.
  llvm::DenseMap<std::pair<uint32_t, uint64_t>, size_t> Latest;
};

} // namespace lstrace

#endif
