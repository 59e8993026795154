#include "reader/Reader.h"

#include "reader/Details.h"
#include "reader/ThreadReplay.h"

#include <queue>

using namespace llvm;

namespace lstrace {

/// Merges the threads by always running the one whose last known time is the
/// earliest, unless that thread waits for another to suspend a coroutine. At
/// equal times the thread with the lower index goes first, even if the other
/// is already running, so that the order is the same under any focus.
class Reader::Merger {
public:
  Merger(const Traces &Input, bool IsIndexed, const Focus *Wanted,
         std::vector<Event> &Out)
      : Input(Input), Out(Out) {
    for (const std::unique_ptr<TraceFile> &File : Input.Files) {
      const Index *Summaries = IsIndexed ? Input.indexOf(*File) : nullptr;
      ProcessState &Process =
          Processes.emplace_back(*File, Summaries, Wanted, Pool);
      for (auto [Position, Chunks] : enumerate(File->threads())) {
        schedule(Replays.emplace_back(
            Process, Chunks,
            Summaries ? ArrayRef(Summaries->threads()[Position])
                      : ArrayRef<ChunkSummary>(),
            Replays.size(), Out));
        BySerial[Chunks.front().Header.ThreadSerial] = &Replays.back();
        for (const ChunkEntry &Chunk : Chunks)
          TotalBytes += Chunk.Header.Used;
      }
    }
  }

  ~Merger() {
    if (IsQuiet)
      return;
    Input.OnProgress(1);
    if (uint64_t Count = unknownEvents())
      Input.OnUnknownEvents(Count);
  }

  uint64_t unknownEvents() const {
    uint64_t Count = 0;
    for (const ProcessState &Each : Processes)
      Count += Each.UnknownEvents;
    return Count;
  }

  void resume() {
    assert(IsFollowing && Processes.size() == 1 && Ready.empty());
    ProcessState &Process = Processes.front();
    Process.Hops.refresh();
    for (ArrayRef<ChunkEntry> Chunks : Process.File.threads()) {
      ThreadReplay *&Replay = BySerial[Chunks.front().Header.ThreadSerial];
      if (Replay)
        Replay->extend(Chunks);
      else
        Replay = &Replays.emplace_back(
            Process, Chunks, ArrayRef<ChunkSummary>(), Replays.size(), Out);
      schedule(*Replay);
    }
  }

  /// Fills `Out`, unless the traces have ended.
  void produce() {
    Pool.recycle();
    if (++Batches % BatchesPerReport == 0 && !IsQuiet)
      reportProgress();
    while (Out.empty() && !HasStopped) {
      if (!Running && !pickThread())
        return reportLosses();
      uint64_t Limit = Ready.empty() ? UINT64_MAX : Ready.top().first;
      if (Limit && !Ready.empty())
        Limit -= Ready.top().second < Running->thread().Index;
      ThreadReplay::Progress Made = Running->advance(Limit);
      if (Made == ThreadReplay::Progress::Advanced)
        break;
      HasStopped = Made == ThreadReplay::Progress::Stopped;
      if (Made == ThreadReplay::Progress::Early)
        schedule(*Running);
      else if (Made == ThreadReplay::Progress::Waiting)
        Waiting.emplace(Running->awaited(), Running);
      Running = nullptr;
    }
    if (!Waiting.empty())
      wakeWaiters();
  }

  const std::deque<ThreadReplay> &replays() const { return Replays; }

  bool IsFollowing = false;
  bool IsQuiet = false;

private:
  static constexpr uint64_t BatchesPerReport = 1 << 14;
  using Waiters = std::multimap<uint64_t, ThreadReplay *>;

  void schedule(const ThreadReplay &Replay) {
    Ready.emplace(Replay.now(), Replay.thread().Index);
  }

  bool pickThread() {
    if (!Ready.empty()) {
      Running = &Replays[Ready.top().second];
      Ready.pop();
      return true;
    }
    if (Waiting.empty())
      return false;
    // What they wait for will never come.
    auto Earliest = min_element(Waiting, [](const auto &A, const auto &B) {
      return A.second->now() < B.second->now();
    });
    Running = Waiting.extract(Earliest).mapped();
    Running->stopWaiting();
    return true;
  }

  void wake(std::pair<Waiters::iterator, Waiters::iterator> Range) {
    for (auto &[Instance, Replay] : make_range(Range))
      schedule(*Replay);
    Waiting.erase(Range.first, Range.second);
  }

  void wakeWaiters() {
    for (const Event &Each : Out) {
      if (Each.Kind == EventKind::Suspend)
        wake(Waiting.equal_range(Each.In->Instance));
      else if (Each.Kind == EventKind::Enter && Each.IsRestated)
        wake({Waiting.begin(), Waiting.end()});
    }
  }

  /// Losses that belong to no thread go last, under the process's own id.
  void reportLosses() {
    if (IsFollowing && Processes.front().File.isLive())
      return;
    if (!IsQuiet)
      Input.OnProgress(1);
    uint64_t End = 0;
    for (const ThreadReplay &Replay : Replays)
      End = std::max(End, Replay.now());
    while (Owners.size() < Processes.size()) {
      const TraceFile &File = Processes[Owners.size()].File;
      uint32_t Id = File.header().Process;
      auto Index = static_cast<uint32_t>(Replays.size() + Owners.size());
      const Thread &Owner =
          Owners.emplace_back(Thread{Id, Id, Index, File.host(), &File, true});
      for (GapCause Cause : File.losses())
        Out.push_back({.Kind = EventKind::Gap,
                       .Cause = Cause,
                       .On = &Owner,
                       .Time = End,
                       .Ordinal = uint32_t(Cause)});
    }
  }

  void reportProgress() const {
    uint64_t Bytes = 0;
    for (const ThreadReplay &Replay : Replays)
      Bytes += Replay.bytesRead();
    Input.OnProgress(double(Bytes) / double(TotalBytes + 1));
  }

  const Traces &Input;
  std::vector<Event> &Out;
  CallPool Pool;
  std::deque<ProcessState> Processes;
  std::deque<ThreadReplay> Replays;
  /// For following.
  std::map<uint32_t, ThreadReplay *> BySerial;
  std::deque<Thread> Owners;

  ThreadReplay *Running = nullptr;
  using TimeAndIndex = std::pair<uint64_t, uint32_t>;
  std::priority_queue<TimeAndIndex, std::vector<TimeAndIndex>, std::greater<>>
      Ready;
  /// By the coroutine instance that they wait for.
  Waiters Waiting;

  bool HasStopped = false;
  uint64_t Batches = 0;
  uint64_t TotalBytes = 0;
};

Expected<Traces> Traces::open(ArrayRef<std::string> Paths) {
  Traces Opened;
  if (Error Failure = TraceFile::openAll(Paths).moveInto(Opened.Files))
    return Failure;
  return Opened;
}

std::vector<Traces> Traces::split() && {
  std::vector<Traces> Singles(Files.size());
  for (auto [Single, File] : zip(Singles, Files)) {
    Single.Indices.insert(Indices.extract(File.get()));
    Single.Files.push_back(std::move(File));
    Single.OnProgress = OnProgress;
    Single.OnUnknownEvents = OnUnknownEvents;
  }
  return Singles;
}

const Index *Traces::indexOf(const TraceFile &File) const {
  if (File.header().Version == 1)
    return nullptr;
  return &Indices.try_emplace(&File, File).first->second;
}

Reader::Reader(const Traces &Input, const Focus *Wanted)
    : Threads(
          std::make_unique<Merger>(Input, /*IsIndexed=*/true, Wanted, Batch)) {}

Reader::Reader(const Traces &Input, Unnumbered)
    : Threads(std::make_unique<Merger>(Input, /*IsIndexed=*/false, nullptr,
                                       Batch)) {}

Reader::Reader(const Traces &Input, Following) : Reader(Input, Unnumbered()) {
  Threads->IsFollowing = true;
}

void Reader::resume() { Threads->resume(); }

void Reader::setQuiet(bool IsQuiet) { Threads->IsQuiet = IsQuiet; }

uint64_t Reader::unknownEvents() const { return Threads->unknownEvents(); }

Reader::~Reader() = default;

const Event *Reader::refill() {
  Batch.clear();
  Threads->produce();
  Current = Batch.empty() ? &Idle : &Batch.front();
  Last = Batch.empty() ? &Idle : &Batch.back();
  return Batch.empty() ? nullptr : Current;
}

template <typename Entries, typename Key, typename Mapped>
static void assign(Entries &All, Key Name, Mapped New) {
  auto Found =
      find_if(All, [&](const auto &Each) { return Each.first == Name; });
  (Found == All.end() ? All.emplace_back() : *Found) = {Name, std::move(New)};
}

void Reader::absorb(const Event &Hidden) {
  if (Hidden.Kind == EventKind::Allocate)
    return;
  // The reader owns its calls, and hands them out as constants.
  Call &In = const_cast<Call &>(*Hidden.In);
  if (Hidden.Kind == EventKind::Locate)
    assign(In.Addresses, Hidden.Where->Subject, Hidden.field(0));
  else if (Hidden.Kind == EventKind::Operand)
    assign(In.Keys, Hidden.Where,
           PathStep::keyed(decodeResult(Hidden).value_or(Value())));
  else if (std::optional<Value> Given = Hidden.Kind == EventKind::Result
                                            ? decodeResult(Hidden)
                                            : std::nullopt)
    In.Result = std::make_shared<Value>(std::move(*Given));
}

std::vector<Reader::ThreadState> Reader::threads() const {
  std::vector<ThreadState> States;
  for (const ThreadReplay &Replay : Threads->replays())
    States.push_back({&Replay.thread(), Replay.innermost()});
  return States;
}

} // namespace lstrace
