#include "query/Why.h"

#include "reader/FlowGraph.h"

#include "llvm/ADT/SmallSet.h"

#include <bitset>
#include <set>

using namespace llvm;

namespace lstrace {

using format::SourceRole;

namespace {

constexpr size_t NodeBits = 8 * format::NodeBytes;
using Mask = std::bitset<NodeBits>;

Mask lowBits(size_t Count) {
  return Count < NodeBits ? ~(~Mask() << Count) : ~Mask();
}

class Walker {
public:
  Walker(FlowGraph &Graph, const WhyOptions &Options,
         const std::set<EventId> &Unshown)
      : Graph(Graph), Options(Options), Unshown(Unshown) {}

  Answer walk(const Question &Asked) {
    begin(Asked);
    for (; !Queue.empty(); Queue.pop_front())
      findSources(Queue.front());
    return finish();
  }

  DirectSources stepOnce(const Question &Asked) {
    begin(Asked);
    for (size_t Left = Queue.size(); Left--; Queue.pop_front())
      findSources(Queue.front());
    DirectSources Found;
    for (const Cause &Each : drop_begin(Out.Causes))
      Found.Sources.push_back({Each.Step, Each.Where});
    for (const Task &Each : Queue) {
      BitVector &Bits = Found.Sources[Each.Cause - 1].Bits;
      size_t From = Each.Node.Tag.Slice * NodeBits;
      Bits.resize(std::max<size_t>(Bits.size(), From + NodeBits));
      for (size_t Bit = 0; Bit < NodeBits; ++Bit)
        if (Each.Bits[Bit])
          Bits.set(From + Bit);
    }
    Found.Rest = finish().Causes.front().Rest;
    return Found;
  }

private:
  /// Some bits of one of a cause's nodes.
  struct Task {
    size_t Cause;
    FlowNode Node;
    Mask Bits;
  };
  /// Some bits of a value that a task's step has read.
  struct Read {
    format::Label Named;
    Mask Bits;
    SourceRole Role;
    /// They reach the step unchanged.
    bool IsCopied;
  };

  void begin(const Question &Asked) {
    admit(Asked.Step, Asked.Where, 0, SourceRole::Data);
    std::vector<FlowNode> Nodes = Graph.nodesOf(Asked.Step);
    for (FlowNode &Each : Nodes) {
      Mask Bits;
      size_t From = Each.Tag.Slice * NodeBits;
      for (size_t Bit = From;
           Bit < std::min<size_t>(From + NodeBits, Asked.Bits.size()); ++Bit)
        Bits[Bit - From] = Asked.Bits[Bit];
      follow(0, std::move(Each), Bits);
    }
    if (Nodes.empty())
      Out.Causes.front().Rest =
          Asked.Step.IsInferred ? Origin::Lost : Origin::Outside;
  }

  Answer finish() {
    for (auto [Each, HasData] : zip(Out.Causes, HaveData))
      if (!HasData && Each.Rest == Origin::None)
        Each.Rest = Origin::Constant;
    return std::move(Out);
  }

  std::optional<size_t> admit(EventId Step, const Site *Where, size_t Reader,
                              SourceRole Role) {
    std::pair Key(uint64_t{Step.Chunk} << 32 | Step.Offset, Step.Index);
    if (auto Found = Indices.find(Key); Found != Indices.end())
      return Found->second;
    constexpr size_t ShownOfLoop = 3, MostFolded = 100'000;
    bool IsFolded = Options.FoldsLoops && StepsAt[Where] >= ShownOfLoop;
    if (IsFolded ? Out.Causes.size() - Counted == MostFolded
                 : Counted >= std::max<size_t>(Options.MaxSteps, 1)) {
      Out.IsCut = true;
      return std::nullopt;
    }
    ++StepsAt[Where];
    Counted += !IsFolded;
    Out.Causes.push_back(
        {Step, Where, Reader, Role, {}, Origin::None, IsFolded});
    HaveData.push_back(false);
    return Indices[Key] = Out.Causes.size() - 1;
  }

  /// Adds what those bits of the node were made from.
  void addReads(const FlowNode &Node, const Read &Through) {
    size_t Position = 0;
    for (const format::FlowSource &Each : reverse(Node.Sources))
      Position += Each.Role == SourceRole::Data ? Each.Bits : 0;
    // The last first, as they are taken from the back.
    for (const format::FlowSource &Each : reverse(Node.Sources)) {
      Mask Bits = lowBits(Each.Bits);
      bool IsData = Each.Role == SourceRole::Data;
      if (!IsData &&
          !(Each.Role == SourceRole::Address && Options.WithAddresses) &&
          !(Each.Role == SourceRole::Condition && Options.WithConditions))
        continue;
      if (IsData && Node.Tag.IsCopy)
        Bits &= Through.Bits >> (Position -= Each.Bits);
      // A fill's label wraps around in its node.
      size_t First = Each.From % format::NodeBytes * 8 + Each.FirstBit;
      if (Bits.any())
        Reads.push_back(
            {format::nodeOf(Each.From),
             Bits << First | Bits >> (NodeBits - First),
             Through.Role == SourceRole::Data ? Each.Role : Through.Role,
             Through.IsCopied && IsData && Node.Tag.IsCopy});
    }
  }

  void endAt(size_t Index, const Read &Last) {
    Origin Found = Last.Named == format::OutsideLabel    ? Origin::Outside
                   : Last.Named == format::ConstantLabel ? Origin::Constant
                                                         : Origin::Lost;
    bool Counts = Found == Origin::Constant
                      ? Last.IsCopied
                      : Last.Role == SourceRole::Data || Found == Origin::Lost;
    if (Counts)
      Out.Causes[Index].Rest = std::max(Out.Causes[Index].Rest, Found);
  }

  /// Goes through the nodes that are no steps.
  void findSources(const Task &Next) {
    SmallDenseMap<std::pair<format::Label, SourceRole>, Mask, 8> Seen;
    SmallSet<EventId, 8> Listed;
    for (EventId Each : Out.Causes[Next.Cause].Sources)
      Listed.insert(Each);
    addReads(Next.Node, {Next.Node.Name, Next.Bits, SourceRole::Data, true});
    while (!Reads.empty()) {
      Read Each = Reads.pop_back_val();
      Mask &Before = Seen[{Each.Named, Each.Role}];
      Each.Bits &= ~Before;
      Before |= Each.Bits;
      if (Each.Bits.none())
        continue;
      std::optional<FlowNode> Node =
          format::serialOf(Each.Named) ? Graph.find(Each.Named) : std::nullopt;
      if (!Node) {
        endAt(Next.Cause, Each);
        continue;
      }
      // A damaged node could name its own step.
      if (!Node->Where || Node->Step == Next.Node.Step ||
          Unshown.contains(Node->Step)) {
        addReads(*Node, Each);
        continue;
      }
      if (Listed.insert(Node->Step).second)
        Out.Causes[Next.Cause].Sources.push_back(Node->Step);
      if (Each.Role == SourceRole::Data)
        HaveData[Next.Cause] = true;
      if (std::optional<size_t> Source =
              admit(Node->Step, Node->Where, Next.Cause, Each.Role))
        follow(*Source, std::move(*Node), Each.Bits);
    }
  }

  void follow(size_t Cause, FlowNode Node, Mask Bits) {
    if (Node.Tag.IsCopy) {
      auto [Place, IsNew] =
          FollowedAt.try_emplace(Node.Name, FollowedBits.size());
      Mask &Done =
          IsNew ? FollowedBits.emplace_back() : FollowedBits[Place->second];
      Bits &= ~Done;
      Done |= Bits;
    } else {
      Bits = Followed.insert(Node.Name).second ? ~Mask() : Mask();
    }
    if (Bits.any())
      Queue.push_back({Cause, std::move(Node), Bits});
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
  std::deque<Mask> FollowedBits;
  std::deque<Task> Queue;
  SmallVector<Read> Reads;
};

} // namespace

StringRef nameOf(Origin Kind) {
  assert(Kind != Origin::None);
  if (Kind == Origin::Constant)
    return "constant";
  return Kind == Origin::Outside ? "outside" : "lost";
}

DirectSources directSourcesOf(FlowGraph &Graph, const Question &Asked) {
  return Walker(Graph, {.MaxSteps = SIZE_MAX}, {}).stepOnce(Asked);
}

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
