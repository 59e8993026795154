#include "debug/Window.h"

#include "render/Text.h"

using namespace llvm;

namespace lstrace {

/// In events, to either side of its middle.
static constexpr size_t Reach = 4096;
static constexpr size_t MaxSightings = 64;

void CallState::observe(const Event &Next, const Write *Made, Moment At) {
  if (Next.Kind == EventKind::Gap)
    return Values.Variables.markStale();
  LastEvent = At;
  if (Next.Kind == EventKind::Line && Next.Source)
    return Values.moveTo(*Next.Where);
  Values.observe(Next, Made ? &Made->Stored : nullptr);
  if (Next.Kind == EventKind::Alias)
    Aliases[Next.Where->Subject] = aliasTarget(Next);
  if (!Made || !Made->Stored.Address)
    return;
  const Store &Stored = Made->Stored;
  erase_if(Sightings, [&](const Sighting &Each) {
    return startsWith(Each.Steps, Stored.Steps);
  });
  if (Sightings.size() == MaxSightings) {
    auto Oldest = find_if(
        Sightings, [](const Sighting &Each) { return Each.Steps.size() > 1; });
    Sightings.erase(Oldest == Sightings.end() ? Sightings.begin() : Oldest);
  }
  Sightings.push_back({Stored.Steps, {Stored.Layout, Stored.Address}, At});
}

Span spanOf(const ChunkSummary &Chunk, uint32_t Thread) {
  return {{Chunk.FirstTime, Thread, Chunk.serial()},
          {Chunk.LastTime, Thread, Chunk.serial(), UINT32_MAX}};
}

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
    for (Reader Events(Input, &Wanted); const Event *Next = Events.next();) {
      Moment At = Moment::before(*Next);
      if (!(At < Middle) && (Out.Known.To < At || Later++ == Reach)) {
        Out.Known.To = std::min(Out.Known.To, At);
        return;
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

  /// Finds the window's start, and the calls whose values are needed there.
  void chooseCalls() {
    struct Seen {
      Moment At;
      uint64_t Number = 0;
      std::optional<uint64_t> Instance = {};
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
      if (!(Here.At < Out.Known.From))
        Last[Count++ % Reach] = Here;
    }
    if (Count > Reach)
      Out.Known.From = Last[Count % Reach].At;
    for (const Seen &Each : concat<Seen>(Last, Open)) {
      Wanted.Calls[Each.Number] = Detail::LastValues;
      if (Each.Instance)
        Wanted.Instances[*Each.Instance] = Detail::LastValues;
    }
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
    if (Entered.This)
      Log->AtStart.Class = Bindings.classOf(*Entered.Callee);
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

  void observeGap(const Event &Gap, Moment At, bool IsInside) {
    for (const Call *Open = Gap.In; Open; Open = Open->Parent.get()) {
      if (CallLog *Log = Logs[*Open]; Log && IsInside)
        Log->Entries.push_back(Out.Entries.size() - 1);
      else if (Log)
        Log->AtStart.observe(Gap, nullptr, At);
    }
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
      return observeGap(Next, At, IsInside);
    }
    Bindings.observe(Next);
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
    if (!Next.In->Addresses.empty())
      Log->Identity.Addresses = Next.In->Addresses;
    if (!IsInside) {
      std::optional<Write> Made;
      if (Next.isStore())
        Made.emplace(Next, Anchor());
      Log->AtStart.observe(Next, Made ? &*Made : nullptr, At);
      Log->StandingAtStart = After;
      return;
    }
    Log->Entries.push_back(Out.Entries.size());
    Entry &New = keep(Next, At, *On);
    New.Kept.In = &Log->Identity;
    New.After = After;
    if (Next.isStore())
      New.Made = std::make_unique<Write>(Next, Bindings.of(Next));
  }

  const Traces &Input;
  const Moment Middle;
  Window &Out;
  Focus Wanted = stepwise();
  StopFinder Finder;
  Anchors Bindings;
  PerCall<CallLog *> Logs;
  ThreadLog *On = nullptr;
  std::vector<uint64_t> Innermost;
};

Window::Window(const Traces &Input, Moment Middle) {
  Loader(Input, Middle, *this).load();
}

size_t Window::countBefore(Moment At) const {
  return partition_point(Entries,
                         [&](const Entry &Each) { return Each.At < At; }) -
         Entries.begin();
}

const Window::Entry *Window::lastBefore(Moment At) const {
  size_t Count = countBefore(At);
  return Count ? &Entries[Count - 1] : nullptr;
}

bool Window::isNearEdge(Moment At, Direction Way) const {
  size_t Before = countBefore(At);
  return (Way == Direction::Forward ? Entries.size() - Before : Before) <
         Reach / 4;
}

const Call *Window::find(uint64_t Number) const {
  auto Found = Calls.find(Number);
  return Found == Calls.end() ? nullptr : &Found->second.Identity;
}

Standing Window::standingOf(uint64_t Number, Moment At) const {
  auto Found = Calls.find(Number);
  if (Found == Calls.end())
    return {};
  const CallLog &Log = Found->second;
  auto Later = partition_point(
      Log.Entries, [&](uint32_t Each) { return Entries[Each].At < At; });
  for (uint32_t Each : reverse(make_range(Log.Entries.begin(), Later)))
    if (Entries[Each].Kept.In)
      return Entries[Each].After;
  return Log.StandingAtStart;
}

CallState Window::stateOf(uint64_t Number, Moment At) const {
  const CallLog &Log = Calls.at(Number);
  CallState State = Log.AtStart;
  for (uint32_t Index : Log.Entries) {
    const Entry &Next = Entries[Index];
    if (!(Next.At < At))
      break;
    State.observe(Next.Kept, Next.Made.get(), Next.At);
  }
  return State;
}

std::vector<uint64_t> Window::stackOf(uint64_t Number, Moment At) const {
  if (standingOf(Number, At).Is == Standing::Suspended)
    return {Number};
  std::vector<uint64_t> Stack;
  // A damaged trace could make a cycle.
  for (Standing Now; (Now = standingOf(Number, At)).Is == Standing::Running &&
                     Stack.size() < Calls.size();
       Number = Now.Parent)
    Stack.push_back(Number);
  return Stack;
}

std::vector<Window::Strand> Window::strands(Moment At) const {
  std::map<uint32_t, uint64_t> Innermost;
  for (const auto &[Index, Log] : Threads)
    Innermost[Index] = Log.InnermostAtStart;
  for (const Entry &Each :
       make_range(Entries.begin(), Entries.begin() + countBefore(At)))
    Innermost[Each.At.Thread] = Each.Innermost;

  std::vector<Strand> All;
  DenseSet<uint64_t> Covered;
  for (auto [Index, Number] : Innermost)
    if (standingOf(Number, At).Is == Standing::Running) {
      All.push_back({&thread(Index), Number});
      Covered.insert(Number);
    }
  std::vector<uint64_t> Open;
  for (uint64_t Number : make_first_range(Calls)) {
    Standing Now = standingOf(Number, At);
    if (Now.Is != Standing::Absent)
      Open.push_back(Number);
    if (Now.Is == Standing::Running)
      Covered.insert(Now.Parent);
  }
  for (uint64_t Number : Open)
    if (!Covered.contains(Number))
      All.push_back({nullptr, Number});
  return All;
}

} // namespace lstrace
