#include "explain/Slice.h"

#include <queue>

using namespace llvm;

namespace lstrace {

static uint64_t keyOf(Side Of, ActId Act) { return uint64_t{Of} << 32 | Act; }

static float lengthOf(Link By) {
  switch (By) {
  case Link::Unknown:
  case Link::Partner:
    return 0;
  case Link::Data:
  case Link::Call:
    return 1;
  case Link::Condition:
  case Link::Address:
    return 2;
  case Link::Caller:
  case Link::Omission:
    return 3;
  }
  llvm_unreachable("all links are listed");
}

class Slice::Walker {
public:
  Walker(Slice &Made, const Policy &Rules) : Made(Made), Rules(Rules) {}

  void walk(ArrayRef<Start> Starts) {
    for (const Start &Each : Starts)
      add({Each.Of, Each.Wanted, NoReader, Each.By}, Each.Distance);
    constexpr size_t MostMembers = 50'000;
    while (!Queue.empty() && Made.Members.size() < MostMembers) {
      auto [Distance, Number] = Queue.top();
      Queue.pop();
      Task Next = std::move(Tasks[Number]);
      reach(Next, Distance);
    }
  }

private:
  static constexpr Id NoReader = UINT32_MAX;

  struct Task {
    Side Of;
    Need Wanted;
    Id Reader;
    Link By;
  };
  /// What has been followed of a member.
  enum Progress : uint8_t { Control = 1, AllValues = 2, Conditions = 4 };

  void add(Task New, float Distance) {
    Queue.emplace(Distance, Tasks.size());
    Tasks.push_back(std::move(New));
  }

  Id admit(const Task &Next, float Distance) {
    auto [Known, IsNew] = Made.Indices.try_emplace(
        keyOf(Next.Of, Next.Wanted.Act), Made.Members.size());
    Id Own = Known->second;
    assert(Made.Members.empty() || Made.Members.back().Distance <= Distance);
    if (IsNew) {
      Made.Members.push_back({Next.Of, Next.Wanted.Act, Distance,
                              Next.Reader == NoReader ? Own : Next.Reader,
                              Next.By});
      Made.Members.back().IsCopy =
          Next.Wanted.Part && Next.Wanted.Part->Node.Tag.IsCopy;
      Followed.push_back(0);
    }
    if (Next.Reader != NoReader)
      if (auto &Sources = Made.Members[Next.Reader].Sources;
          !is_contained(Sources, std::pair(Own, Next.By)))
        Sources.emplace_back(Own, Next.By);
    return Own;
  }

  bool markFollowed(Id Own, Progress Part) {
    bool IsNew = !(Followed[Own] & Part);
    Followed[Own] |= Part;
    return IsNew;
  }

  /// Narrows the need to what has not been followed. False if nothing is left.
  bool takeNewValues(Id Own, Task &Next) {
    if (Followed[Own] & AllValues)
      return false;
    if (Next.Wanted.IsControlOnly)
      return markFollowed(Own, Conditions);
    if (!Next.Wanted.Part)
      return markFollowed(Own, AllValues);
    Reading &Part = *Next.Wanted.Part;
    if (!Part.Node.Where)
      return true;
    // Each bit of a node that is no copy has all of the node's sources.
    if (!Part.Node.Tag.IsCopy)
      Part.Bits.set();
    auto &Done = FollowedBits[Next.Of][Part.Node.Name];
    Part.Bits &= ~Done;
    Done |= Part.Bits;
    return Part.Bits.any();
  }

  void reach(Task &Next, float Distance) {
    ActId Act = Next.Wanted.Act;
    Id Own = admit(Next, Distance);
    Course Onwards =
        Rules.Decide ? Rules.Decide(Next.Of, Act, Next.By) : Course();
    if (!Onwards.Follows)
      return;
    Dependences &Run = *Rules.Runs[Next.Of];
    auto Queue = [&](Need Source, Link By) {
      if (!is_contained(Rules.Links, By))
        return;
      // The turns of a loop are no further away than the loop, and a copy is
      // hardly further than what it is copied to.
      constexpr float LengthOfTurn = 0.01F, LengthOfCopy = 0.1F;
      bool IsTurn = Run.run()[Source.Act].Spot == Run.run()[Act].Spot;
      bool IsCopy =
          By == Link::Data && Source.Part && Source.Part->Node.Tag.IsCopy;
      float Length = IsTurn   ? LengthOfTurn
                     : IsCopy ? LengthOfCopy
                              : lengthOf(By);
      add({Next.Of, std::move(Source), Own, By}, Distance + Length);
    };
    if (takeNewValues(Own, Next)) {
      TrailEnd Rest = Run.visitValues(Next.Wanted, [&](Need Source, Link By) {
        if (By != Link::Condition && is_contained(Rules.Links, Link::Omission))
          Run.visitOmissions(Source.Act, Act, Queue);
        Queue(std::move(Source), By);
      });
      Made.Members[Own].Rest.add(Rest);
    }
    if (!markFollowed(Own, Control))
      return;
    Run.visitControl(Act, Queue);
    if (Onwards.Partner != NoAct)
      add({opposite(Next.Of), {Onwards.Partner}, Own, Link::Partner}, Distance);
  }

  Slice &Made;
  const Policy &Rules;
  std::deque<Task> Tasks;
  /// Distances, and indices into `Tasks`.
  std::priority_queue<std::pair<float, size_t>,
                      std::vector<std::pair<float, size_t>>, std::greater<>>
      Queue;
  std::vector<uint8_t> Followed;
  std::array<DenseMap<format::Label, NodeMask>, 2> FollowedBits;
};

Slice::Slice(ArrayRef<Start> Starts, const Policy &Rules) {
  Walker(*this, Rules).walk(Starts);
}

void Slice::addUnlinked(Side Of, ActId Act) {
  assert(!find(Of, Act));
  Id Own = Indices[keyOf(Of, Act)] = Members.size();
  Members.push_back(
      {Of, Act, std::numeric_limits<float>::infinity(), Own, Link::Unknown});
}

std::optional<Slice::Id> Slice::find(Side Of, ActId Act) const {
  auto Found = Indices.find(keyOf(Of, Act));
  return Found == Indices.end() ? std::nullopt : std::optional(Found->second);
}

std::vector<Slice::Start> startsAt(ArrayRef<Need> Needs, float Distance) {
  std::vector<Slice::Start> Starts;
  for (const Need &Each : Needs)
    Starts.push_back({Failing, Each, Distance});
  return Starts;
}

} // namespace lstrace
