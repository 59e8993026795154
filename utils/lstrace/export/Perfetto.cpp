#include "export/Perfetto.h"

#include "export/TrackWriter.h"
#include "query/Operators.h"
#include "reader/Syntax.h"
#include "render/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>

using namespace llvm;

namespace lstrace {
namespace {

using Phase = TrackWriter::Phase;
using TrackId = TrackWriter::TrackId;

/// Perfetto merges processes or threads that have the same id, and the traces
/// of different containers or machines repeat ids. The first trace that has an
/// id keeps it, and the others get ids that Linux never gives out.
class DistinctIds {
public:
  uint32_t shownFor(const TraceFile &File, uint32_t Id) {
    auto [Entry, IsNew] = Shown.try_emplace({&File, Id}, Id);
    if (IsNew && !Taken.insert(Id).second)
      Entry->second = NextSpare++;
    return Entry->second;
  }

private:
  static constexpr uint32_t FirstSpare = 10'000'000;

  std::map<std::pair<const TraceFile *, uint32_t>, uint32_t> Shown;
  std::set<uint32_t> Taken;
  uint32_t NextSpare = FirstSpare;
};

class PerfettoExporter {
public:
  PerfettoExporter(raw_ostream &OS, const Selection &Chosen,
                   ArrayRef<std::string> Counters)
      : Events(Chosen), Writer(OS), Counters(Counters),
        Names(Chosen.traces(), cantFail(findFunctions(Chosen.traces(), {}))) {
    for (const std::unique_ptr<TraceFile> &File : Chosen.traces().Files)
      processTrack(*File, File->header().Process);
  }

  Error run() {
    while (const Event *Next = Events.next())
      observe(*Next);
    for (Lane &Each : make_second_range(Lanes))
      beginPending(Each);
    for (const std::string &Counter : Counters)
      if (Error Failure = Names.check(parsePath(Counter)))
        return Failure;
    return Error::success();
  }

private:
  struct CallState {
    uint64_t Serial = 0;
    /// Its last stretch has a slice there, unless that has been ended since.
    size_t SliceIndex = 0;
    uint64_t LastTime = 0;
    std::vector<TrackWriter::Annotation> Arguments;
  };

  /// A thread's track. Its slices have to nest, and its time to go forwards.
  struct Lane {
    TrackId Track = 0;
    uint64_t Now = 0;
    /// The serial numbers of the calls whose slices are open.
    std::vector<uint64_t> Slices;
    /// A slice that waits for its call's arguments.
    std::optional<TrackWriter::TrackEvent> Pending;
    std::vector<TrackWriter::Annotation> PendingArguments;
  };

  void observe(const Event &Next) {
    if (Next.startsCall())
      Calls[*Next.In] = {.Serial = Next.In->Serial, .Arguments = {}};
    if (!Events.isShown() && Next.Kind != EventKind::Forget)
      return;
    Lane &On = laneOf(*Next.On);
    if (!Next.isArgument())
      beginPending(On);
    On.Now = std::max(On.Now, Next.Time);
    if (Next.Kind == EventKind::Forget) {
      if (hasSlice(On, *Next.In))
        endSlicesFrom(On, Calls[*Next.In].SliceIndex);
      return;
    }
    if (Next.Where)
      moveInto(On, *Next.In);

    if (Next.isStore())
      observeStore(On, Next);
    else if (Next.endsCall() || Next.Kind == EventKind::Suspend)
      endSlice(On, Next);
    else if (is_contained({EventKind::Throw, EventKind::Catch, EventKind::Mark,
                           EventKind::Gap},
                          Next.Kind))
      writeInstant(On, Next);
  }

  TrackId processTrack(const TraceFile &File, uint32_t Process) {
    uint32_t Shown = Ids.shownFor(File, Process);
    TrackId &Track = Processes[Shown];
    if (Track)
      return Track;
    std::string Name = File.program().str();
    if (Shown != Process)
      Name += formatv(" (process {0} in {1})", Process, File.name());
    return Track = Writer.addProcess(Shown, Name);
  }

  Lane &laneOf(const Thread &On) {
    Lane &Found = Lanes[{On.File, On.Process, On.Id}];
    if (Found.Track)
      return Found;
    processTrack(*On.File, On.Process);
    uint32_t Shown = Ids.shownFor(*On.File, On.Id);
    Found.Track =
        Writer.addThread(Ids.shownFor(*On.File, On.Process), Shown,
                         Shown == On.Id ? "" : "thread " + utostr(On.Id));
    return Found;
  }

  bool hasSlice(const Lane &On, const Call &Open) {
    size_t Index = Calls[Open].SliceIndex;
    return Index < On.Slices.size() && On.Slices[Index] == Open.Serial;
  }

  /// Makes the call's slice the innermost. A fiber that is switched away from
  /// has its slices ended, and gets new ones when it runs again.
  void moveInto(Lane &On, const Call &Running) {
    // The clocks of two cores may differ, and an arrow has to point forwards.
    On.Now = Calls[Running].LastTime =
        std::max(On.Now, Calls[Running].LastTime);
    SmallVector<const Call *> Missing;
    size_t Kept = 0;
    for (const Call *Each = &Running; Each; Each = Each->Parent.get()) {
      if (hasSlice(On, *Each)) {
        Kept = Calls[*Each].SliceIndex + 1;
        break;
      }
      if (Calls[*Each].Serial == Each->Serial)
        Missing.push_back(Each);
    }
    endSlicesFrom(On, Kept);
    for (const Call *Each : reverse(Missing))
      beginSlice(On, *Each);
  }

  void beginSlice(Lane &On, const Call &Running) {
    beginPending(On);
    CallState &State = Calls[Running];
    State.SliceIndex = On.Slices.size();
    On.Slices.push_back(Running.Serial);
    On.Pending = {.Does = Phase::Begin,
                  .Track = On.Track,
                  .Time = On.Now,
                  .Name = Running.Callee->Name,
                  .Flow = Running.HasInstance ? Running.Serial : 0};
    On.PendingArguments = State.Arguments;
  }

  void beginPending(Lane &On) {
    if (!On.Pending)
      return;
    On.Pending->Annotations = On.PendingArguments;
    Writer.write(*std::exchange(On.Pending, std::nullopt));
  }

  void endSlicesFrom(Lane &On, size_t Index) {
    for (; On.Slices.size() > Index; On.Slices.pop_back()) {
      beginPending(On);
      Writer.write({Phase::End, On.Track, On.Now});
    }
  }

  void endSlice(Lane &On, const Event &Ending) {
    std::optional<TrackWriter::Annotation> Outcome;
    if (Ending.Kind != EventKind::Return)
      Outcome = {"ended by", {Value::Form::Enumerator, nameOf(Ending.Kind)}};
    else if (std::optional<Value> Result = decodeResult(Ending))
      Outcome = {"return", *Result};
    beginPending(On);
    Writer.write(
        {Phase::End, On.Track, On.Now, "",
         Outcome ? ArrayRef(*Outcome) : ArrayRef<TrackWriter::Annotation>()});
    On.Slices.pop_back();
  }

  void writeInstant(Lane &On, const Event &Happened) {
    beginPending(On);
    std::string Name = TextStyle().describe(Happened);
    Writer.write({Phase::Instant, On.Track, On.Now, Name});
  }

  void observeStore(Lane &On, const Event &Next) {
    if (!Next.isArgument() && Counters.empty())
      return;
    Store Stored = decodeStore(Next);
    std::vector<TrackWriter::Annotation> &Arguments = Calls[*Next.In].Arguments;
    if (Next.isArgument() &&
        !is_contained(make_first_range(Arguments), Stored.Subject->Name))
      On.PendingArguments.push_back(
          Arguments.emplace_back(Stored.Subject->Name, Stored.shown()));
    Names.add(*Stored.Subject);
    if (!Next.IsRestated)
      for (const std::string &Counter : Counters)
        count(On, Next, Stored, Counter);
  }

  void count(const Lane &On, const Event &Next, const Store &Stored,
             StringRef Counter) {
    Path Wanted = parsePath(Counter);
    if (!startsWith(Wanted, Stored.Steps))
      return;
    std::optional<Value> Part =
        partOf(Stored.New, PathRef(Wanted).drop_front(Stored.Steps.size()));
    std::optional<Value> Amount = Part ? asNumber(*Part) : std::nullopt;
    if (!Amount)
      return;
    std::string Name = (Next.In->Callee->Name + " " + Counter).str();
    TrackId Process = processTrack(*Next.On->File, Next.On->Process);
    TrackId &Track = CounterTracks[{Process, Name}];
    if (!Track)
      Track = Writer.addCounter(Process, Name);
    Writer.write({.Does = Phase::Counter,
                  .Track = Track,
                  .Time = On.Now,
                  .Amount = toDouble(*Amount)});
  }

  Selection::Cursor Events;
  TrackWriter Writer;
  ArrayRef<std::string> Counters;
  KnownNames Names;
  PerCall<CallState> Calls;
  DistinctIds Ids;
  /// By the ids that Perfetto is given.
  std::map<uint32_t, TrackId> Processes;
  /// By trace, process and thread.
  std::map<std::tuple<const TraceFile *, uint32_t, uint32_t>, Lane> Lanes;
  /// By their process's track and their name.
  std::map<std::pair<TrackId, std::string>, TrackId> CounterTracks;
};

} // namespace

Error exportPerfetto(raw_ostream &OS, const Selection &Chosen,
                     ArrayRef<std::string> Counters) {
  return PerfettoExporter(OS, Chosen, Counters).run();
}

} // namespace lstrace
