// A breadth-first search from the step that was asked about, so the nearest
// steps come first. The search reads only flow nodes. It notes which bits of
// each node it has followed, since a copied struct may be reached again for
// another member. Afterwards, one reading of the chunks that hold the steps
// gives their events.
#include "query/Why.h"

#include "llvm/ADT/SmallSet.h"

#include <set>

using namespace llvm;

namespace lstrace {

using format::SourceRole;

namespace {

/// Goes from step to step, the nearest first.
class Walker {
public:
  Walker(FlowGraph &Graph, const WhyOptions &Options,
         const std::set<EventId> &Unshown)
      : Graph(Graph), Options(Options), Unshown(Unshown) {}

  Answer walk(const Question &Asked) {
    admit(Asked.Step, Asked.Where, 0, SourceRole::Data);
    std::vector<Reading> Start =
        readingsOf(Graph, Asked, Options.WithAddresses);
    if (Start.empty())
      Out.Causes.front().Rest.Kind =
          Asked.Step.IsInferred ? Origin::Lost : Origin::Outside;
    for (Reading &Each : Start)
      follow(0, std::move(Each));
    for (; !Queue.empty(); Queue.pop_front())
      findSources(Queue.front().first, Queue.front().second);
    for (auto [Each, HasData] : zip(Out.Causes, HaveData))
      if (!HasData)
        Each.Rest.add({Origin::Constant});
    return std::move(Out);
  }

private:
  std::optional<size_t> admit(EventId Step, const Site *Where, size_t Reader,
                              SourceRole Role) {
    std::pair Key(uint64_t{Step.Chunk} << 32 | Step.Offset, Step.Index);
    if (auto Found = Indices.find(Key); Found != Indices.end())
      return Found->second;
    // Folded steps take time too, but raising the limit must let more in.
    constexpr size_t ShownOfLoop = 3, FoldedForEachStep = 500;
    size_t Limit = std::max<size_t>(Options.MaxSteps, 1);
    bool IsFolded = Options.FoldsLoops && StepsAt[Where] >= ShownOfLoop;
    if (IsFolded ? (Out.Causes.size() - Counted) / FoldedForEachStep >= Limit
                 : Counted >= Limit) {
      Out.IsCut = true;
      return std::nullopt;
    }
    ++StepsAt[Where];
    Counted += !IsFolded;
    Out.Causes.push_back({Step, Where, Reader, Role, {}, {}, IsFolded});
    HaveData.push_back(false);
    return Indices[Key] = Out.Causes.size() - 1;
  }

  void findSources(size_t Index, const Reading &From) {
    SmallSet<EventId, 8> Listed;
    Listed.insert(Out.Causes[Index].Sources.begin(),
                  Out.Causes[Index].Sources.end());
    auto OnStep = [&](Reading Read, SourceRole Role) {
      if (Listed.insert(Read.Node.Step).second)
        Out.Causes[Index].Sources.push_back(Read.Node.Step);
      if (Role == SourceRole::Data)
        HaveData[Index] = true;
      if (std::optional<size_t> Source =
              admit(Read.Node.Step, Read.Node.Where, Index, Role))
        follow(*Source, std::move(Read));
    };
    auto OnEnd = [&](const TrailEnd &End, SourceRole Role) {
      if (Role == SourceRole::Data || End.Kind == Origin::Lost)
        Out.Causes[Index].Rest.add(End);
    };
    auto IsUnshown = [this](EventId Step) { return Unshown.contains(Step); };
    unsigned Roles = bitOf(SourceRole::Data) |
                     Options.WithAddresses * bitOf(SourceRole::Address) |
                     Options.WithConditions * bitOf(SourceRole::Condition);
    visitSources(Graph, From, Roles, {OnStep, OnEnd, IsUnshown});
  }

  void follow(size_t Cause, Reading Read) {
    if (Read.Node.Tag.IsCopy) {
      auto [Place, IsNew] =
          FollowedAt.try_emplace(Read.Node.Name, FollowedBits.size());
      NodeMask &Done =
          IsNew ? FollowedBits.emplace_back() : FollowedBits[Place->second];
      Read.Bits &= ~Done;
      Done |= Read.Bits;
    } else {
      Read.Bits =
          Followed.insert(Read.Node.Name).second ? ~NodeMask() : NodeMask();
    }
    if (Read.Bits.any())
      Queue.emplace_back(Cause, std::move(Read));
  }

  FlowGraph &Graph;
  const WhyOptions &Options;
  const std::set<EventId> &Unshown;
  Answer Out;
  std::vector<bool> HaveData;
  DenseMap<std::pair<uint64_t, uint32_t>, size_t> Indices;
  DenseMap<const Site *, size_t> StepsAt;
  size_t Counted = 0;
  /// Each bit of a node that is no copy has all of its sources.
  DenseSet<format::Label> Followed;
  DenseMap<format::Label, uint32_t> FollowedAt;
  std::deque<NodeMask> FollowedBits;
  /// Each with the index of its cause.
  std::deque<std::pair<size_t, Reading>> Queue;
};

} // namespace

Error checkHasFlow(const Traces &Input) {
  const Index *Chunks = Input.indexOf(*Input.Files.front());
  if (Chunks && Chunks->hasFlow())
    return Error::success();
  return createStringError("the trace does not say where values came from; "
                           "compile with --lstrace-flow");
}

Answer explain(const Traces &Input, const Question &Asked,
               const WhyOptions &Options,
               function_ref<void(size_t, const Cause &, const Event &)> Visit) {
  const TraceFile &File = *Input.Files.front();
  const Index &Chunks = *Input.indexOf(File);
  FlowGraph Graph(File, Chunks);
  // A change to padding alone has a node, but turns out to be no event.
  for (std::set<EventId> Unshown;;) {
    Answer Found = Walker(Graph, Options, Unshown).walk(Asked);
    std::map<EventId, size_t> Missing;
    Focus Needed;
    for (auto [Position, Each] : enumerate(Found.Causes))
      if (!Each.IsFolded) {
        Missing[Each.Step] = Position;
        Needed.Whole.insert(Chunks.find(Each.Step.Chunk));
      }
    Reader Events(Input, &Needed);
    for (const Event *Next; !Missing.empty() && (Next = Events.next());)
      if (auto Wanted = Next->IsPicked || (Next->isHidden() &&
                                           Next->Kind != EventKind::Branch)
                            ? Missing.end()
                            : Missing.find(Next->id());
          Wanted != Missing.end()) {
        Visit(Wanted->second, Found.Causes[Wanted->second], *Next);
        Missing.erase(Wanted);
      }
    Missing.erase(Asked.Step);
    if (Missing.empty())
      return Found;
    for (EventId Step : make_first_range(Missing))
      Unshown.insert(Step);
  }
}

} // namespace lstrace
