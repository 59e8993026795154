#include "render/JsonLines.h"

#include "render/Json.h"

#include "llvm/Support/Threading.h"

#include <atomic>
#include <deque>
#include <thread>

using namespace llvm;

namespace lstrace {

/// Replaying an event costs a tenth of printing it. So each worker replays all
/// of them, and prints every `Workers`th batch, in its turn.
static void printShare(raw_ostream &OS, Selection::Cursor &Events,
                       unsigned Worker, unsigned Workers,
                       std::atomic<uint32_t> &Turn) {
  constexpr unsigned BatchSize = 2048;
  SmallString<0> Text;
  raw_svector_ostream Rendered(Text);
  unsigned Count = BatchSize;
  for (uint32_t Batch = 0; Count == BatchSize; ++Batch) {
    bool IsOwn = Batch % Workers == Worker;
    const Event *Next;
    for (Count = 0; Count < BatchSize && (Next = Events.nextShown()); ++Count)
      if (IsOwn)
        printJsonLine(Rendered, *Next);
    if (!IsOwn)
      continue;
    for (uint32_t Now; (Now = Turn) < Batch;)
      Turn.wait(Now);
    OS << Text;
    Text.clear();
    ++Turn;
    Turn.notify_all();
  }
}

void printJsonLines(raw_ostream &OS, const Selection &Chosen) {
  constexpr unsigned MostWorkers = 4;
  const Traces &Input = Chosen.traces();
  // With a filter, most of the time goes to what is not printed.
  unsigned Workers =
      Input.Files.size() == 1 && !Input.Files.front()->isLive() &&
              Chosen.showsAll()
          ? std::min(hardware_concurrency().compute_thread_count(), MostWorkers)
          : 1;
  std::deque<Selection::Cursor> Readings;
  for (unsigned Worker = 0; Worker < Workers; ++Worker)
    Readings.emplace_back(Chosen).setQuiet(Worker != 0);
  std::atomic<uint32_t> Turn = 0;
  std::vector<std::thread> Helpers;
  for (unsigned Worker = 1; Worker < Workers; ++Worker)
    Helpers.emplace_back([&, Worker] {
      printShare(OS, Readings[Worker], Worker, Workers, Turn);
    });
  printShare(OS, Readings.front(), 0, Workers, Turn);
  for (std::thread &Each : Helpers)
    Each.join();
}

} // namespace lstrace
