#include "reader/HopOrder.h"

#include "reader/ChunkView.h"

using namespace llvm;

namespace lstrace {

bool HopOrder::mustWait(Hop Next) {
  const Call *Coroutine = Calls.findInstance(Next.Instance);
  if (Next.continues(Coroutine))
    return false;
  if (!Recorded)
    Recorded = listHops();
  auto After = lower_bound(*Recorded, Next);
  if (After == Recorded->begin() || After[-1].Instance != Next.Instance)
    return false;
  uint64_t Previous = After[-1].Number;
  return !Coroutine || Coroutine->Hop < Previous ||
         (Coroutine->Hop == Previous && !Coroutine->IsSuspended);
}

std::vector<Hop> HopOrder::listHops() const {
  std::vector<Hop> Hops;
  auto AddOpenings = [&](const Record &From) {
    for (const RunEvent &Each : From.Layout->Events)
      if (Each.opens() && Each.Where->Owner->IsCoroutine)
        Hops.push_back(Hop::of(Each, From.Bytes.data()));
  };
  ChunkBytes Bytes;
  for (ArrayRef<ChunkEntry> Chunks : File.threads()) {
    for (const ChunkEntry &Chunk : Chunks) {
      File.read(Chunk, Bytes);
      ChunkView View(Chunk.Header, Bytes);
      for (const RestatedEntry &Open : readRestatedEntries(View.Restated, File))
        AddOpenings(Open.Entry);
      for (ArrayRef Rest = View.Records;;) {
        Record Next = Record::at(Rest, File);
        if (Next.Bytes.empty())
          break;
        if (Next.Layout)
          AddOpenings(Next);
        Rest = Rest.drop_front(Next.Bytes.size());
      }
    }
  }
  sort(Hops);
  return Hops;
}

} // namespace lstrace
