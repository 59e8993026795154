// A window is loaded in three steps:
//
// 1. The index gives the chunks that hold enough events on each side of the
//    window's middle. Only those are read whole.
// 2. A first reading finds where the window starts, and which calls are open
//    there or end just before.
// 3. A second reading decodes the last values of those calls up to the start,
//    and keeps every event from there on.
#include "debug/Window.h"

#include "format/Records.h"
#include "query/Seeking.h"
#include "render/Text.h"

using namespace llvm;

namespace lstrace {

class Window::Loader {
public:
  Loader(const Traces &Input, Moment Middle, Window &Out)
      : Input(Input), Middle(Middle), Out(Out) {}

  void load() {
    chooseChunks();
    chooseCalls();
    auto Keep = [&](const Stop &Found, const Call *) {
      if (!(Found.At < Out.Known.From))
        Out.Stops.push_back(Found);
    };
    size_t Later = 0;
    for (Reader Events(Input, &Wanted);
         const Event *Next = Events.next(/*WithRenewals=*/true);) {
      Moment At = Moment::before(*Next);
      if (!(At < Middle) && (Out.Known.To < At || Later++ == Reach)) {
        Out.Known.To = std::min(Out.Known.To, At);
        return;
      }
      keepWrites(*Next, At);
      if (Next->renewsMemory()) {
        noteAddresses(*Next);
        continue;
      }
      Finder.observe(*Next, Keep);
      observe(*Next, At);
    }
    Finder.finish(Keep);
  }

private:
  /// Makes whole the chunks around the middle, and bounds the window by the
  /// others.
  void chooseChunks() {
    const Index *Summaries = Input.indexOf(*Input.Files.front());
    if (!Summaries)
      return;
    using Edge = std::pair<Moment, const ChunkSummary *>;
    std::vector<Edge> Earlier, Later;
    for (auto [Thread, Chunks] : enumerate(Summaries->threads()))
      for (const ChunkSummary &Chunk : Chunks) {
        Span Held = spanOf(Chunk, Thread);
        if (Held.To < Middle)
          Earlier.emplace_back(Held.To, &Chunk);
        else if (Middle < Held.From)
          Later.emplace_back(Held.From, &Chunk);
        else
          Wanted.Whole.insert(&Chunk);
      }
    auto Take = [&](std::vector<Edge> &Edges, auto Order, Moment &Bound) {
      std::ranges::sort(Edges, Order, [](const Edge &Each) {
        return std::tuple(Each.first.Time, Each.first.Thread, Each.first.Chunk);
      });
      uint64_t Count = 0;
      for (auto [At, Chunk] : Edges) {
        if (Count >= Reach) {
          Bound = At;
          return;
        }
        Wanted.Whole.insert(Chunk);
        Count += Chunk->Events;
      }
    };
    Take(Earlier, std::greater(), Out.Known.From);
    Take(Later, std::less(), Out.Known.To);
  }

  static bool givesWholeValue(const Event &Next) {
    if (!Next.isStore() || Next.IsRestated || Next.Where->hasAddress())
      return false;
    if (Next.Kind == EventKind::Change)
      return variableOf(Next).Layout->Size - 1 < format::MaxValueSize;
    return Next.Where->Steps.size() == 1 && !Next.isFromElsewhere();
  }

  /// Finds the window's start, and the calls whose values are needed there.
  void chooseCalls() {
    struct Seen {
      Moment At;
      uint64_t Number = 0;
      std::optional<uint64_t> Instance = {};
      const Variable *Replaced = nullptr;
    };
    std::vector<Seen> Last(Reach);
    size_t Count = 0;
    PerCall<Seen> Open;
    for (Reader Events(Input, &Wanted); const Event *Next = Events.next();) {
      Seen Here = {Moment::before(*Next)};
      if (!(Here.At < Middle))
        break;
      if (const Call *In = Next->In) {
        Here.Number = In->Number;
        if (In->HasInstance)
          Here.Instance = In->Instance;
        if (Next->startsCall() || Next->endsCall())
          Open[*In] = Next->endsCall() ? Seen() : Here;
      }
      if (Here.At < Out.Known.From)
        continue;
      if (givesWholeValue(*Next))
        Here.Replaced = &variableOf(*Next);
      Seen Left = std::exchange(Last[Count++ % Reach], Here);
      if (Left.Replaced)
        LastWhole[{Left.Number, Left.Replaced}] = Left.At;
    }
    if (Count > Reach)
      Out.Known.From = Last[Count % Reach].At;
    for (const Seen &Each : concat<Seen>(Last, Open))
      focusOnCall(Each.Number, Each.Instance, Detail::LastValues, Wanted);
    Wanted.Calls.erase(0);
  }

  void begin(const Call &Entered, bool IsInside) {
    CallLog *&Log = Logs[Entered];
    Log = IsInside || Wanted.Calls.contains(Entered.Number)
              ? &Out.Calls[Entered.Number]
              : nullptr;
    if (!Log)
      return;
    Log->Identity = Entered;
    Log->Identity.Parent = {};
    Log->AtStart.Identity = &Log->Identity;
  }

  static Standing standingAfter(const Event &Last) {
    const Call *Parent = Last.In->Parent.get();
    return {Last.endsCall()                   ? Standing::Absent
            : Last.Kind == EventKind::Suspend ? Standing::Suspended
                                              : Standing::Running,
            Last.On->Index, Parent ? Parent->Number : 0};
  }

  Entry &keep(const Event &Next, Moment At, const ThreadLog &On) {
    Entry &New = Out.Entries.emplace_back();
    New.At = At;
    New.Kept = Next;
    New.Kept.On = &On.Own;
    New.Kept.In = nullptr;
    New.Kept.Captured = nullptr;
    New.Innermost = Innermost[Next.On->Index];
    if (!Next.Source)
      return New;
    size_t Size = 0;
    for (const format::Field &Each : Next.Source->Fields)
      if (Each.Encoding != format::FieldEncoding::Constant)
        Size = std::max<size_t>(
            Size, Each.offset() +
                      (Each.Encoding == format::FieldEncoding::Word64 ? 8 : 4));
    New.Record.assign(Next.Record, Next.Record + Size);
    New.Kept.Record = New.Record.data();
    if (Next.Kind == EventKind::Return) {
      if (std::optional<Value> Result = decodeResult(Next))
        New.Result = std::make_unique<Value>(std::move(*Result));
    } else if (has(Next.Kind, format::HasException)) {
      New.Exception = printable(exceptionType(Next));
      New.Description = TextStyle().describe(Next);
    }
    return New;
  }

  void observeGap(const Event &Gap, bool IsInside) {
    for (const Call *Open = Gap.In; Open; Open = Open->Parent.get()) {
      if (CallLog *Log = Logs[*Open]; Log && IsInside)
        Log->Entries.push_back(Out.Entries.size() - 1);
      else if (Log)
        Log->AtStart.observe(Gap, nullptr);
    }
  }

  /// A long call's stores are most of the work, so it decodes none that a later
  /// one is known to replace.
  void observeEarly(const Event &Next, Moment At, CallState &State) {
    if (!Next.isStore())
      return State.observe(Next, nullptr);
    State.Values.Variables.doubtBorrowed(Next);
    auto Whole = LastWhole.find({Next.In->Number, &variableOf(Next)});
    bool HasWhole = Whole != LastWhole.end() && !Next.isArgument();
    if (HasWhole && At < Whole->second)
      return State.observe(Next, nullptr);
    // A change gives all of its variable when it is taken as restated.
    Event Taken = Next;
    if (HasWhole && At == Whole->second)
      Taken.IsRestated = Taken.IsLast = true;
    Store Stored = decodeStore(Taken);
    State.observe(Taken, &Stored);
    State.Values.CheckedAt = Next.IsRestated ? State.Values.CheckedAt : At;
  }

  void keepWrites(const Event &Next, Moment At) {
    WriteOutline Made = Locator.observe(Next);
    if (At < Out.Known.From)
      return;
    if (Next.endsCall())
      for (const WriteOutline &Each : expiriesOf(Next))
        Out.Writes.emplace_back(Each, Next, nullptr);
    if (!Made.concernsMemory())
      return;
    Store Stored = Next.isStore() ? decodeStore(Next) : Store();
    Out.Writes.emplace_back(Made, Next, Next.isStore() ? &Stored : nullptr);
  }

  void noteAddresses(const Event &Located) {
    if (CallLog *Log =
            Located.Kind == EventKind::Locate ? Logs[*Located.In] : nullptr)
      Log->Identity.Addresses = Located.In->Addresses;
  }

  void observe(const Event &Next, Moment At) {
    bool IsInside = !Out.Entries.empty() || !(At < Out.Known.From);
    if (!On || On->Own.Index != Next.On->Index) {
      On = &Out.Threads.try_emplace(Next.On->Index, *Next.On).first->second;
      Innermost.resize(std::max<size_t>(Innermost.size(), Next.On->Index + 1));
    }
    if (Next.Kind == EventKind::Gap || !Next.In) {
      if (IsInside)
        keep(Next, At, *On);
      return observeGap(Next, IsInside);
    }
    if (Next.startsCall())
      begin(*Next.In, IsInside);
    CallLog *Log = Logs[*Next.In];
    // The reading has left out events of a call whose values nobody needs.
    if (Next.Kind == EventKind::Line && !Next.Source)
      return;
    Standing After = standingAfter(Next);
    Innermost[Next.On->Index] =
        After.Is == Standing::Running ? Next.In->Number : After.Parent;
    if (!IsInside)
      On->InnermostAtStart = Innermost[Next.On->Index];
    if (!Log)
      return;
    if (!IsInside) {
      observeEarly(Next, At, Log->AtStart);
      Log->StandingAtStart = After;
      return;
    }
    Log->Entries.push_back(Out.Entries.size());
    Entry &New = keep(Next, At, *On);
    New.Kept.In = &Log->Identity;
    New.After = After;
    if (Next.isStore())
      New.Made = std::make_unique<Store>(decodeStore(Next));
  }

  const Traces &Input;
  const Moment Middle;
  Window &Out;
  Focus Wanted = stepwise();
  /// By call: the last store before the window that gives all of a variable.
  DenseMap<std::pair<uint64_t, const Variable *>, Moment> LastWhole;
  StopFinder Finder;
  WriteLocator Locator;
  PerCall<CallLog *> Logs;
  ThreadLog *On = nullptr;
  std::vector<uint64_t> Innermost;
};

Window::Window(const Traces &Input, Moment Middle) {
  Loader(Input, Middle, *this).load();
}

} // namespace lstrace
