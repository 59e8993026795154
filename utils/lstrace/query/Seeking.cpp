#include "query/Seeking.h"

using namespace llvm;

namespace lstrace {

using Chunks = ArrayRef<ChunkSummary>;

static std::vector<Chunks> threadsOf(const Traces &Input) {
  std::vector<Chunks> Threads;
  for (const std::unique_ptr<TraceFile> &File : Input.Files)
    if (const Index *Summaries = Input.indexOf(*File))
      append_range(Threads, Summaries->threads());
  return Threads;
}

static const ChunkSummary *chunkOf(const Traces &Input, EventId Id) {
  const Index *Summaries = Input.indexOf(*Input.Files.front());
  return Summaries ? Summaries->find(Id.Chunk) : nullptr;
}

void focusOnFunctions(const FunctionSet &Functions, Detail Needs,
                      Focus &Wanted) {
  for (const Function *Each : Functions)
    Wanted.Functions[Each] = std::max(Wanted.Functions[Each], Needs);
}

void focusOnCall(uint64_t Number, std::optional<uint64_t> Instance,
                 Detail Needs, Focus &Wanted) {
  Wanted.Calls[Number] = Needs;
  if (Instance)
    Wanted.Instances[*Instance] = Needs;
}

void focusOnEvent(const Traces &Input, EventId Id, Focus &Wanted) {
  Wanted.Whole.insert(chunkOf(Input, Id));
}

void focusOnTime(const Traces &Input, Focus &Wanted, uint64_t From,
                 uint64_t To) {
  for (Chunks Each : threadsOf(Input)) {
    const ChunkSummary *First = partition_point(
        Each, [&](const ChunkSummary &Chunk) { return Chunk.LastTime < From; });
    // The chunk before may have the key of the first one's first store.
    if (First != Each.begin() && First != Each.end())
      --First;
    for (; First != Each.end() && First->FirstTime <= To; ++First)
      Wanted.Whole.insert(First);
  }
}

uint64_t focusOnLastEvents(const Traces &Input, uint64_t Count,
                           std::optional<uint32_t> Thread, Focus &Wanted) {
  std::vector<Chunks> Threads = threadsOf(Input);
  std::vector<const ChunkSummary *> Counted;
  for (Chunks Each : Threads)
    if (!Thread || Each.front().Entry->Header.Thread == Thread)
      append_range(Counted, make_pointer_range(Each));
  std::ranges::sort(Counted, std::greater(), &ChunkSummary::FirstTime);
  auto Enough =
      find_if(Counted, [&, Sum = uint64_t()](const ChunkSummary *Each) mutable {
        return (Sum += Each->Events) > Count;
      });
  uint64_t From = Enough == Counted.end() ? 0 : (*Enough)->FirstTime;
  focusOnTime(Input, Wanted, From);
  return From;
}

void focusOnLastCalls(const Traces &Input, uint64_t Count, Focus &Wanted) {
  const ChunkSummary *End = Wanted.End ? chunkOf(Input, *Wanted.End) : nullptr;
  for (Chunks Each : threadsOf(Input)) {
    uint64_t Ends = 0;
    for (const ChunkSummary &Chunk : reverse(Each)) {
      if (End && Chunk.FirstTime > End->LastTime)
        continue;
      bool MayBeCut = End && Chunk.LastTime >= End->FirstTime;
      if (MayBeCut || (Chunk.Ends && Ends < Count))
        Wanted.Whole.insert(&Chunk);
      Ends += MayBeCut ? 0 : Chunk.Ends;
    }
  }
}

Error checkEvent(const Traces &Input, EventId Id) {
  Focus Wanted;
  // `explain` also names branches, calls and failures, which `show` hides.
  Wanted.IsStepwise = true;
  focusOnEvent(Input, Id, Wanted);
  Reader Events(Input, &Wanted);
  while (const Event *Next = Events.next())
    if (Next->id() == Id && (Next->Record || !Next->isHidden()))
      return Error::success();
  return createStringError("no event has that id");
}

Expected<EventId> lastEventOf(const Traces &Input, uint64_t Call) {
  std::optional<EventId> Last;
  Focus Wanted;
  focusOnCall(Call, std::nullopt, Detail::LastValues, Wanted);
  Reader Events(Input, &Wanted);
  while (const Event *Next = Events.next())
    if (Next->Where && Next->In->Number == Call && !Next->isHidden() &&
        (!Last || (Next->Source && Next->Kind != EventKind::Destroy)))
      Last = Next->id();
  if (!Last)
    return createStringError("no call has the number " + Twine(Call));
  return *Last;
}

} // namespace lstrace
