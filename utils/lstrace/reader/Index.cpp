// Each chunk is skimmed on its own, so all can be skimmed in parallel. The skim
// does not look at events. It adds up each record's RunShape, and so follows
// the depth of the call stack, relative to the chunk's start.
//
// For each depth it remembers the record that opened the call there, and that
// call's last record. The ones that are left at the chunk's end, with the
// records that closed calls of earlier chunks, are the chunk's landmarks.
// Replaying just those gives the same stack as replaying the whole chunk.
//
// Call numbers are then handed out in the order of the chunks' serial numbers,
// so a call has the same number whichever chunks a reading skips.
#include "reader/Index.h"

#include "reader/ChunkView.h"

#include "llvm/Support/Parallel.h"

using namespace llvm;

namespace lstrace {
namespace {

class Skimmer {
public:
  Skimmer(const TraceFile &File, ChunkSummary &Out) : File(File), Out(Out) {}

  void skim(ArrayRef<uint8_t> Bytes) {
    const format::ChunkHeader &Header = Out.Entry->Header;
    ArrayRef Rest = ChunkView(Header, Bytes).Records;
    Bookmark Here = {Header.Start};
    Levels.emplace_back();
    uint32_t Captures = 0;
    for (Record Next; !(Next = Record::at(Rest, File)).Bytes.empty();) {
      Rest = Rest.drop_front(Next.Bytes.size());
      if (!Next.Layout) {
        Captures += Next.startsCapture();
        Out.HasFlow |= Next.isFlow();
        Out.IsRegular &= Next.isPiece() || Next.isFlow();
        continue;
      }
      // The first run's captures may have begun in the chunk before.
      if (Here.Offset == Header.Start)
        Out.Landmarks.push_back(Here);
      if (Captures != Next.Layout->CaptureCount)
        Out.IsRegular &=
            Here.Offset == Header.Start && Captures < Next.Layout->CaptureCount;
      Captures = 0;
      pass(Next.Layout->Shape, Here);
      Here.Offset = Bytes.size() - Rest.size();
      if (Next.hasTicks())
        Here.TicksAt = Here.Offset - sizeof(uint64_t);
    }
    Out.End = Here;
    Out.IsRegular &= Rest.empty() && Bytes.size() == Header.Used;
    Out.FirstTime = File.timeAt(firstTicksIn(Header, Bytes, File));
    Out.LastTime =
        Here.TicksAt
            ? File.timeAt(loadUnaligned<uint64_t>(&Bytes[Here.TicksAt]))
            : Out.FirstTime;
    listLandmarks(Here.Depth);
  }

private:
  /// A call that is open. An offset of 0 is no run.
  struct Level {
    Bookmark Opener, LastEvent;
    uint32_t EntriesBefore = UINT32_MAX;
  };

  void pass(const RunShape &Shape, Bookmark &Here) {
    Out.Ends += Shape.Ends;
    Out.Events += Shape.Shown;
    Out.MovesCoroutines |= Shape.MovesCoroutine;
    Out.IsRegular &= Shape.CanBeMasked;
    int32_t Lowest = Here.Depth + Shape.LowestDepth;
    if (Lowest < Out.LowestDepth) {
      Out.LowestDepth = Lowest;
      Out.Landmarks.push_back(Here);
      Levels.front() = {};
    }
    size_t Index = Lowest - Out.LowestDepth;
    if (Shape.TouchesLowest)
      Levels[Index].LastEvent = Here;
    if (Levels.size() <= Index + Shape.LeftOpen.size())
      Levels.resize(Index + Shape.LeftOpen.size() + 1);
    for (uint32_t Before : Shape.LeftOpen)
      Levels[++Index] = {Here, {}, SaturatingAdd(Here.Entries, Before)};
    Here.Depth += Shape.FinalDepth;
    Here.Entries += Shape.Entries;
  }

  void listLandmarks(int32_t FinalDepth) {
    std::vector<Bookmark> &Marks = Out.Landmarks;
    for (const Level &Each :
         ArrayRef(Levels).take_front(FinalDepth - Out.LowestDepth + 1)) {
      for (const Bookmark &Mark : {Each.Opener, Each.LastEvent})
        if (Mark.Offset)
          Marks.push_back(Mark);
      if (Each.EntriesBefore != UINT32_MAX)
        Out.LeftOpen.push_back(Each.EntriesBefore);
    }
    std::ranges::sort(Marks, {}, &Bookmark::Offset);
    Marks.erase(std::ranges::unique(Marks, {}, &Bookmark::Offset).begin(),
                Marks.end());
  }

  const TraceFile &File;
  ChunkSummary &Out;
  /// From the lowest depth so far. Those above the innermost call are spare.
  std::vector<Level> Levels;
};

} // namespace

static void summarize(const TraceFile &File, ChunkSummary &Out) {
  static thread_local ChunkBytes Bytes;
  File.read(*Out.Entry, Bytes);
  Skimmer(File, Out).skim(Bytes);
  if (!Out.Previous)
    Out.Restated =
        readRestatedEntries(ChunkView(Out.Entry->Header, Bytes).Restated, File)
            .size();
}

Index::Index(const TraceFile &File) {
  for (ArrayRef<ChunkEntry> Chunks : File.threads()) {
    ChunkSummary *Before = nullptr;
    for (auto [Entry, Summary] :
         zip(Chunks, Threads.emplace_back(Chunks.size()))) {
      Summary.Entry = &Entry;
      if (Before && Before->Entry->Header.Index + 1 == Entry.Header.Index) {
        Summary.Previous = Before;
        Before->Next = &Summary;
      }
      Before = BySerial.emplace_back(&Summary);
    }
  }
  parallelForEach(BySerial,
                  [&](ChunkSummary *Each) { summarize(File, *Each); });
  std::ranges::sort(BySerial, {}, &ChunkSummary::serial);
  for (ChunkSummary *Each : BySerial) {
    Each->FirstNumber = LastNumber + 1;
    LastNumber += uint64_t{Each->Restated} + Each->End.Entries;
  }
}

const ChunkSummary *Index::find(uint32_t Serial) const {
  auto Found =
      std::ranges::lower_bound(BySerial, Serial, {}, &ChunkSummary::serial);
  return Found != BySerial.end() && (*Found)->serial() == Serial ? *Found
                                                                 : nullptr;
}

} // namespace lstrace
