// How a trace is copied while its process goes on writing it. lstrace_snapshot
// and `lstrace snapshot` both run this code. docs/reference/contract.md
// describes the steps for other tools.
//
// 1. Find the newest chunk. That fixes the moment of the snapshot.
// 2. List the chunks that are no newer, and only then read how full each is. A
//    chunk whose successor is in the list is therefore complete.
// 3. Copy them, the newest first, so that a busy process overwrites only the
//    oldest. A copy is dropped if its chunk was reused meanwhile, which a
//    reader shows as a gap.
// 4. Copy the other blocks. This last look finds the table of every copied
//    record and, with `mode=all`, the spilled copy of every dropped chunk.
//
// The caller writes the file's header. `Trace` has these functions:
//
//   forEachBlock(Visit)       calls Visit(Kind, Offset, Size)
//   baseAt(Offset), usedAt(Offset)     a chunk's `Base` and `Used`, as of now
//   awaitRecords()            makes the records below each `Used` visible
//   readChunk(Offset, Used)   copies a chunk aside, ahead of any later load
//   keepChunk(Used)           writes that copy out
//   lookAgain()               makes forEachBlock see blocks that are new
//   copyBlock(Offset, Size)
#ifndef LSTRACE_RUNTIME_SNAPSHOTPROTOCOL_H
#define LSTRACE_RUNTIME_SNAPSHOTPROTOCOL_H

#include "format/Layout.h"

#include <algorithm>

namespace lstrace::snapshot {

struct ListedChunk {
  uint64_t Offset;
  format::Token Base;
  uint64_t Used;
  bool IsCopied;
};

/// `Chunks` is an empty list of ListedChunk, since the runtime has no heap.
void copyBlocks(auto &Trace, auto &Chunks) {
  using format::BlockKind;
  format::Token Newest = 0;
  Trace.forEachBlock([&](BlockKind Kind, uint64_t Offset, uint64_t) {
    if (Kind == BlockKind::Chunk || Kind == BlockKind::Spilled)
      Newest = std::max(Newest, Trace.baseAt(Offset));
  });

  Trace.forEachBlock([&](BlockKind Kind, uint64_t Offset, uint64_t Size) {
    format::Token Base = Kind == BlockKind::Chunk ? Trace.baseAt(Offset) : 0;
    if (Base && Base <= Newest)
      Chunks.push_back({Offset, Base, Size, false});
  });
  for (ListedChunk &Each : Chunks)
    Each.Used = std::min(Each.Used, Trace.usedAt(Each.Offset));
  Trace.awaitRecords();

  // A heap sort, since std::sort calls memmove, which the program may replace.
  std::ranges::make_heap(Chunks, std::ranges::greater(), &ListedChunk::Base);
  std::ranges::sort_heap(Chunks, std::ranges::greater(), &ListedChunk::Base);
  for (ListedChunk &Each : Chunks) {
    Trace.readChunk(Each.Offset, Each.Used);
    Each.IsCopied = Trace.baseAt(Each.Offset) == Each.Base;
    if (Each.IsCopied)
      Trace.keepChunk(Each.Used);
  }

  auto IsMissing = [&](format::Token Base) {
    return Base <= Newest &&
           std::ranges::none_of(Chunks, [&](const ListedChunk &Each) {
             return Each.Base == Base && Each.IsCopied;
           });
  };
  Trace.lookAgain();
  Trace.forEachBlock([&](BlockKind Kind, uint64_t Offset, uint64_t Size) {
    if (Kind == BlockKind::Spilled ? IsMissing(Trace.baseAt(Offset))
                                   : Kind != BlockKind::Chunk)
      Trace.copyBlock(Offset, Size);
  });
}

} // namespace lstrace::snapshot

#endif
