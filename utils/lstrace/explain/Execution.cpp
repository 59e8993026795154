#include "explain/Execution.h"

#include "query/Strands.h"
#include "reader/Output.h"

using namespace llvm;

namespace lstrace {

const PrintedText::Piece &PrintedText::pieceAt(size_t Offset) const {
  assert(Offset < Text.size());
  return *std::prev(
      std::ranges::upper_bound(Pieces, Offset, {}, &Piece::Start));
}

static bool isComparable(const Site &Where, EventKind Kind) {
  using enum TypeKind;
  if (Kind == EventKind::Branch)
    return true;
  return is_contained({EventKind::Store, EventKind::Return, EventKind::Check},
                      Kind) &&
         is_contained({Signed, Unsigned, Bool, Char, Float, Enum},
                      Where.Layout->Kind) &&
         !Where.Layout->Name.ends_with("intptr_t");
}

static uint32_t wayOf(const Event &Branch) {
  ArrayRef<uint64_t> Cases = Branch.Where->Cases;
  const uint64_t *Found = find(Cases, Branch.field(0));
  return Found == Cases.end() ? 0 : Found - Cases.begin() + 1;
}

/// Of the value and the subscripts of an event whose spot is comparable.
static uint32_t hashOfFields(const Event &Made) {
  if (Made.Source->IsCaptured)
    return hashOfDetails(Made);
  size_t Count = Made.Source->Fields.size() - Made.Where->hasAddress() -
                 bool(Made.Where->Flags & format::SiteHasLine);
  uint64_t Hash = 0;
  for (size_t Index = 0; Index < Count; ++Index)
    Hash = hash_combine(Hash, Made.field(Index));
  return Hash;
}

static const Site &siteOutsideCalls() {
  static const Table None;
  static const Function Unselected = [] {
    Function Made = {};
    Made.Name = "code that is not selected";
    Made.Home = &None;
    Made.Start.Owner = &Unselected;
    return Made;
  }();
  return Unselected.Start;
}

class Execution::Loader {
public:
  Loader(Execution &Made, Values Wanted)
      : Made(Made), Wanted(Wanted), SpotsBySite(Made.file().siteCount(), None) {
  }

  void observe(const Event &Next) {
    if (Next.Kind == EventKind::Gap) {
      Made.HasGaps = true;
      Made.PrintedBeforeGap = Made.Out.Text.size();
    }
    if (!Next.Where && Next.Kind != EventKind::Output &&
        Next.Kind != EventKind::Evidence)
      return;
    if (Next.Kind == EventKind::Forget ||
        (Next.isHidden() && Wanted == Values::AllShown) ||
        (Next.Kind == EventKind::Enter && Next.IsRepeat))
      return;
    ActId Id = Made.size();
    Act New = describe(Next);
    if (Next.startsCall())
      enter(Next, Id, New);
    else if (Next.Where)
      append(Calls[*Next.In], Id, New);
    Made.Acts.push_back(New);
    if (Made.Segments.empty() || Made.Segments.back().Chunk != Next.Chunk) {
      Made.SegmentsOfChunk[Next.Chunk].push_back(Made.Segments.size());
      Made.Segments.push_back({Id, Next.Chunk});
    }
    if (LastOfThread.size() <= Next.On->Index)
      LastOfThread.resize(Next.On->Index + 1, NoAct);
    LastOfThread[Next.On->Index] = Id;
    if (Next.endsCall())
      leave(Next, Id);
    else if (Next.Kind == EventKind::Output)
      addOutput(Output(Next), Id);
    else if (Next.Kind == EventKind::Evidence)
      addEvidence(loadUnaligned<format::EvidenceRecord>(Next.Record), Id);
  }

  void finish(const Reader &Events) {
    for (OpenCall &Each : Calls)
      close(Each);
    for (auto [On, Innermost] : Events.threads()) {
      ++Made.Threads;
      if (Innermost && On->Index < LastOfThread.size() &&
          LastOfThread[On->Index] != NoAct)
        Made.OpenEnds.push_back(LastOfThread[On->Index]);
    }
    sort(Made.OpenEnds, std::greater<>());
  }

private:
  static constexpr uint32_t None = UINT32_MAX;

  struct OpenCall {
    ActId Entry = NoAct;
    ActId Last = NoAct;
  };

  uint32_t spotOf(const Event &Next) {
    const Site &Where = Next.Where ? *Next.Where : siteOutsideCalls();
    uint32_t Line = Next.Where ? Next.line() : 0;
    uint32_t &Known =
        Next.Kind == Where.Kind && Line == Where.Line
            ? SpotsBySite[Where.Number]
            : OtherSpots.try_emplace({&Where, Line, uint8_t(Next.Kind)}, None)
                  .first->second;
    if (Known == None) {
      Known = Made.Spots.size();
      Made.Spots.push_back(
          {&Where, Line, Next.Kind, isComparable(Where, Next.Kind)});
    }
    return Known;
  }

  Act describe(const Event &Next) {
    EventId Id = Next.id();
    Act New = {spotOf(Next),  0,     Id.Offset / 4, Id.Index,
               Id.IsInferred, NoAct, NoAct};
    if (Next.Kind == EventKind::Branch)
      New.Value = wayOf(Next);
    else if (Wanted == Values::AllShown)
      New.Value = hashOfDetails(Next);
    else if (Wanted == Values::Comparable && Made.Spots[New.Spot].IsComparable)
      New.Value = hashOfFields(Next);
    return New;
  }

  static void append(OpenCall &To, ActId Id, Act &New) {
    New.Call = To.Entry;
    New.Previous = std::exchange(To.Last, Id);
  }

  void enter(const Event &Next, ActId Id, Act &New) {
    if (const Call *Creator = Next.In->creator())
      append(Calls[*Creator], Id, New);
    else
      Made.Roots.push_back(Id);
    // A call that was forgotten has left its slot with no event.
    OpenCall &Own = Calls[*Next.In];
    close(Own);
    Own = {Id, NoAct};
    if (!Next.In->Callee->Test.empty() && !runningTest())
      Made.Tests.push_back({Next.In->Callee->Test, Id});
  }

  void close(OpenCall &Ended) {
    if (Ended.Entry != NoAct)
      Made.Acts.edit(std::exchange(Ended.Entry, NoAct)).Value = Ended.Last;
  }

  TestRun *runningTest() {
    return !Made.Tests.empty() && Made.Tests.back().Last == NoAct
               ? &Made.Tests.back()
               : nullptr;
  }

  void leave(const Event &Next, ActId Id) {
    OpenCall &Own = Calls[*Next.In];
    if (TestRun *Test = runningTest(); Test && Test->First == Own.Entry) {
      Test->Last = Id;
      if (Next.Kind == EventKind::Unwind)
        Test->Failure = std::min(Test->Failure, Id);
    }
    close(Own);
  }

  void addOutput(Output Printed, ActId Id) {
    PrintedText &To = Printed.isStandardOutput() ? Made.Out : Made.Errors;
    for (size_t At = 0; At < Printed.text().size(); At += format::NodeBytes)
      To.Pieces.push_back({To.Text.size() + At, Id, Printed.labelOf(At)});
    To.Text += Printed.text();
  }

  void addEvidence(const format::EvidenceRecord &Found, ActId Id) {
    Made.Troubles.push_back({Id, Found});
    if (TestRun *Test = runningTest();
        Test && Found.Kind == format::Trouble::FailedCheck)
      Test->Failure = std::min(Test->Failure, Id);
  }

  Execution &Made;
  Values Wanted;
  PerCall<OpenCall> Calls;
  std::vector<ActId> LastOfThread;
  std::vector<uint32_t> SpotsBySite;
  DenseMap<std::tuple<const Site *, uint32_t, uint8_t>, uint32_t> OtherSpots;
};

Execution::Execution(const Traces &Input, Values Wanted) : Input(Input) {
  assert(Input.Files.size() == 1);
  Focus Everything;
  Everything.IsStepwise = true;
  if (const Index *Chunks = Input.indexOf(file()))
    for (const std::vector<ChunkSummary> &Thread : Chunks->threads())
      for (const ChunkSummary &Chunk : Thread)
        Everything.Whole.insert(&Chunk);
  Loader Table(*this, Wanted);
  Reader Events(Input, &Everything);
  while (const Event *Next = Events.next())
    Table.observe(*Next);
  Table.finish(Events);
}

EventId Execution::idOf(ActId Id) const {
  Act Own = Acts[Id];
  auto After = std::ranges::upper_bound(Segments, Id, {}, &Segment::First);
  return {std::prev(After)->Chunk, Own.OffsetInWords * 4U, Own.Index,
          bool(Own.IsInferred)};
}

ActId Execution::find(EventId Wanted) const {
  auto OfChunk = SegmentsOfChunk.find(Wanted.Chunk);
  if (OfChunk == SegmentsOfChunk.end())
    return NoAct;
  auto IsBefore = [&](ActId Id) {
    return Acts[Id].OffsetInWords * 4U < Wanted.Offset;
  };
  auto EndOf = [&](uint32_t Number) {
    return Number + 1 < Segments.size() ? Segments[Number + 1].First : size();
  };
  // The acts of one record are together, and a chunk's records are in order.
  auto Holder = partition_point(OfChunk->second, [&](uint32_t Number) {
    return IsBefore(EndOf(Number) - 1);
  });
  if (Holder == OfChunk->second.end())
    return NoAct;
  ActId Id = Segments[*Holder].First, End = EndOf(*Holder);
  for (ActId High = End; Id < High;)
    if (ActId Middle = Id + (High - Id) / 2; IsBefore(Middle))
      Id = Middle + 1;
    else
      High = Middle;
  for (; Id < End && Acts[Id].OffsetInWords * 4U == Wanted.Offset; ++Id)
    if (Act Own = Acts[Id];
        Own.Index == Wanted.Index && Own.IsInferred == Wanted.IsInferred)
      return Id;
  return NoAct;
}

std::vector<ActId> Execution::actsOf(ActId Entry) const {
  assert(spotOf(Entry).Kind == EventKind::Enter);
  std::vector<ActId> All;
  for (ActId Id = Acts[Entry].Value; Id != NoAct; Id = Acts[Id].Previous)
    All.push_back(Id);
  std::ranges::reverse(All);
  return All;
}

ActId Execution::callerOf(ActId Entry) const {
  // Untraced code may have called back, or printed, several times since.
  constexpr unsigned MostBetween = 1000;
  ActId Id = Entry == NoAct ? NoAct : Acts[Entry].Previous;
  for (unsigned Passed = 0; Id != NoAct && Passed < MostBetween; ++Passed) {
    if (!is_contained(
            {EventKind::Enter, EventKind::Output, EventKind::Evidence},
            spotOf(Id).Kind))
      return Id;
    Id = Acts[Id].Previous;
  }
  return NoAct;
}

Expected<ActId> Execution::findCall(uint64_t Number) const {
  Focus Needed;
  Needed.Calls[Number] = Detail::Outline;
  Reader Events(Input, &Needed);
  while (const Event *Next = Events.next())
    if (Next->startsCall() && Next->In->Number == Number)
      if (ActId Entry = find(Next->id()); Entry != NoAct)
        return Entry;
  return createStringError("the trace has no call " + Twine(Number));
}

void Execution::visit(ArrayRef<ActId> Wanted,
                      function_ref<void(ActId, const Event &)> Visit) const {
  std::map<EventId, ActId> Missing;
  Focus Needed;
  Needed.IsStepwise = true;
  const Index *Chunks = Input.indexOf(file());
  for (ActId Id : Wanted) {
    Missing[idOf(Id)] = Id;
    if (Chunks)
      Needed.Whole.insert(Chunks->find(idOf(Id).Chunk));
  }
  Reader Events(Input, &Needed);
  for (const Event *Next; !Missing.empty() && (Next = Events.next());)
    if (auto Found = Next->IsPicked ? Missing.end() : Missing.find(Next->id());
        Found != Missing.end() && Next->Kind == spotOf(Found->second).Kind) {
      Visit(Found->second, *Next);
      Missing.erase(Found);
    }
}

} // namespace lstrace
