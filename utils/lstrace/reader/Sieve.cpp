// The sieve goes through a chunk's records with a small stack of the calls that
// the replay will see. Most records are rejected by their RunShape alone: they
// open no wanted call, and belong to none. Each of the others is examined, and
// gets a mask of the events to replay. If the focus needs nothing in a chunk,
// only the chunk's landmarks are looked at.
//
// Where only a call's last values are wanted, a later record of a run replaces
// the earlier one, so a loop of a million turns is replayed once.
#include "reader/Sieve.h"

#include "reader/HopOrder.h"

using namespace llvm;

namespace lstrace {

void Sieve::keepOpenCalls(const Call *Innermost) {
  SmallVector<Detail> InnermostFirst;
  for (const Call *Each = Innermost; Each; Each = ifRunning(Each->Parent)) {
    InnermostFirst.push_back(Wanted.of(*Each));
    if (InnermostFirst.back() == Detail::All)
      std::ranges::fill(InnermostFirst, Detail::All);
  }
  // Calls whose entries were lost may lie beneath the known ones.
  InnermostFirst.resize(1 - Chunk->LowestDepth, Detail::Outline);
  Stack = {{INT32_MIN, Detail::Nothing}};
  for (int32_t Depth = Chunk->LowestDepth; Depth <= 0; ++Depth)
    Stack.push_back({Depth, InnermostFirst[-Depth]});
}

bool Sieve::needsEveryRun() const {
  return !Wanted.Functions.empty() || Chunk->MovesCoroutines ||
         Notable.size() > Chunk->LeftOpen.size() + 1 ||
         any_of(Stack, [](const Replayed &Open) {
           return Open.Needs > Detail::Outline;
         });
}

bool Sieve::opensWantedCall(const Record &Next) {
  if (Next.Id >= Verdicts.size())
    Verdicts.resize(Next.Id + 1);
  if (!Verdicts[Next.Id]) [[unlikely]]
    Verdicts[Next.Id] =
        1 + (Next.Layout->Shape.MovesCoroutine ||
             any_of(Next.Layout->Events, [&](const RunEvent &Each) {
               return Each.opens() &&
                      Wanted.Functions.contains(Each.Where->Owner);
             }));
  return Verdicts[Next.Id] == 2;
}

[[gnu::always_inline]] inline bool Sieve::mayMatter(const Record &Next,
                                                    const Bookmark &Here) {
  const RunShape &Shape = Next.Layout->Shape;
  auto [Depth, Needs] = Stack.back();
  int32_t Lowest = Here.Depth + Shape.LowestDepth;
  return Lowest < Depth || Needs == Detail::All ||
         (Lowest == Depth && Shape.TouchesLowest &&
          (Needs > Detail::Outline || Shape.StartsWithArgument)) ||
         Here.Entries + Shape.Entries > *NextNotable || opensWantedCall(Next);
}

Detail Sieve::needsOf(const RunEvent &Opening, const Record &From,
                      uint32_t Entries) {
  if (Stack.back().Needs == Detail::All)
    return Detail::All;
  const Function *Callee = Opening.Where->Owner;
  Detail Needs = Wanted.Functions.lookup(Callee);
  if (Opening.Where->Kind == EventKind::Enter && Entries == *NextNotable) {
    Needs = std::max({Needs, Detail::Outline,
                      Wanted.ofNumber(Chunk->firstEntered() + Entries)});
  }
  // Another thread's stretch may wait for this one.
  if (Callee->IsCoroutine)
    Needs = std::max(
        {Needs, Detail::Outline,
         Wanted.ofInstance(Hop::of(Opening, From.Bytes.data()).Instance)});
  return Needs;
}

[[gnu::noinline]] void Sieve::examine(const Record &Next, Bookmark Here,
                                      bool IsLandmark) {
  Pick New = {Here, 0};
  bool MovesStack = false;
  uint64_t Bit = 1;
  for (ArrayRef Events = Next.Layout->Events; !Events.empty(); Bit <<= 1) {
    const RunEvent &Each = Events.front();
    Events = Events.drop_front(1 + Each.StoresAfter);
    EventKind Kind = Each.Where->Kind;
    bool IsKept = Stack.back().Depth == Here.Depth;
    if (Each.opens()) {
      Detail Needs = needsOf(Each, Next, Here.Entries);
      Here.Entries += Kind == EventKind::Enter;
      NextNotable += *NextNotable < Here.Entries;
      ++Here.Depth;
      IsKept = Needs != Detail::Nothing;
      if (IsKept)
        Stack.push_back({Here.Depth, Needs});
    } else if (has(Kind, format::PopsCall)) {
      --Here.Depth;
      if (IsKept)
        Stack.pop_back();
    } else if (has(Kind, format::IsHop)) {
      IsKept = true;
    } else {
      if (IsKept && (IsLandmark || Stack.back().Needs > Detail::Outline ||
                     Each.Where->isArgument()))
        New.Mask |= Bit;
      continue;
    }
    New.Mask |= IsKept ? Bit : 0;
    MovesStack |= IsKept;
  }

  const RunShape &Shape = Next.Layout->Shape;
  if (MovesStack && !Latest.empty())
    Latest.clear();
  if (New.Mask && !MovesStack && !IsLandmark && Shape.Supersedes &&
      Stack.back().Needs == Detail::LastValues) {
    uint64_t Subscript =
        Shape.Subscripted
            ? Shape.Subscripted->field(Shape.Subscript, Next.Bytes.data())
            : 0;
    auto [Earlier, IsFirst] =
        Latest.try_emplace({Next.Id, Subscript}, Picks.size());
    if (!IsFirst) {
      Picks[Earlier->second] = New;
      return;
    }
  }
  // The first run takes the captures that the chunk before has left.
  if (New.Mask || IsLandmark)
    Picks.push_back(New);
}

template <typename Predicate>
void Sieve::scan(Bookmark Here, Predicate GoesOn) {
  ArrayRef Rest = Bytes.drop_front(Here.Offset);
  for (Record Next; !(Next = Record::at(Rest, File)).Bytes.empty();) {
    Rest = Rest.drop_front(Next.Bytes.size());
    if (!Next.Layout)
      continue;
    bool IsLandmark =
        !Landmarks.empty() && Landmarks.front().Offset == Here.Offset;
    if (IsLandmark)
      Landmarks = Landmarks.drop_front();
    else if (!GoesOn(*Next.Layout))
      break;
    if (IsLandmark || mayMatter(Next, Here))
      examine(Next, Here, IsLandmark);
    Here.Depth += Next.Layout->Shape.FinalDepth;
    Here.Entries += Next.Layout->Shape.Entries;
    Here.Offset = Bytes.size() - Rest.size();
    if (Next.hasTicks())
      Here.TicksAt = Here.Offset - sizeof(uint64_t);
  }
}

std::vector<Pick> Sieve::pick(const ChunkSummary &Summary,
                              ArrayRef<uint8_t> All, const Call *Innermost) {
  assert(Summary.IsRegular && All.size() == Summary.Entry->Header.Used);
  Chunk = &Summary;
  Bytes = All;
  Landmarks = Summary.Landmarks;
  Notable = Summary.LeftOpen;
  uint64_t First = Summary.firstEntered();
  for (auto Each = Wanted.Calls.lower_bound(First);
       Each != Wanted.Calls.lower_bound(First + Summary.End.Entries); ++Each)
    Notable.push_back(Each->first - First);
  Notable.push_back(UINT32_MAX);
  keepOpenCalls(Innermost);
  bool NeedsEveryRun = needsEveryRun();
  sort(Notable);
  Notable.erase(unique(Notable), Notable.end());
  NextNotable = Notable.data();
  Latest.clear();

  while (!Landmarks.empty()) {
    size_t Left = Landmarks.size();
    scan(Landmarks.front(), [&](const Run &Next) {
      return NeedsEveryRun || Next.Shape.StartsWithArgument;
    });
    // The file has changed since it was skimmed.
    if (Landmarks.size() == Left)
      break;
  }
  std::ranges::sort(Picks, {}, [](const Pick &Each) { return Each.At.Offset; });
  return std::exchange(Picks, {});
}

} // namespace lstrace
