#include "explain/Differences.h"

using namespace llvm;

namespace lstrace {

Differences::Differences(Alignment &Pairs, std::array<Dependences *, 2> Runs,
                         ArrayRef<Slice::Start> Starts)
    : Pairs(Pairs), Starts(Starts),
      Walked(Starts, {Runs,
                      {Link::Data, Link::Address, Link::Condition, Link::Call,
                       Link::Caller},
                      [this](Side Of, ActId Act, Link By) {
                        return decide(Of, Act, By);
                      }}) {
  for (const Slice::Member &Each : Walked.members())
    Verdicts.push_back(judge(Each.Of, Each.Act));
  findRoots();
}

Differences::Verdict Differences::judge(Side Of, ActId Act) const {
  ActId Partner = Pairs.partnerOf(Of, Act);
  if (Partner == NoAct)
    return Verdict::OnlyInItsRun;
  const Execution &Own = Pairs.run(Of), &Other = Pairs.run(opposite(Of));
  const Spot &Ours = Own.spotOf(Act), &Theirs = Other.spotOf(Partner);
  if (!Ours.IsComparable || !Theirs.IsComparable)
    return Verdict::NotComparable;
  // A switch may have gained a case, and then its ways have other numbers.
  auto ValueOf = [](const Spot &There, uint32_t Value) -> uint64_t {
    ArrayRef<uint64_t> Cases = There.Where->Cases;
    return There.Kind == EventKind::Branch && Value ? ~Cases[Value - 1] : Value;
  };
  return ValueOf(Ours, Own[Act].Value) == ValueOf(Theirs, Other[Partner].Value)
             ? Verdict::Same
             : Verdict::OtherValue;
}

Slice::Course Differences::decide(Side Of, ActId Act, Link By) const {
  const Spot &There = Pairs.run(Of).spotOf(Act);
  switch (judge(Of, Act)) {
  case Verdict::Same:
    return {any_of(Starts, [&](const Slice::Start &Each) {
      return Each.Of == Of && Each.Wanted.Act == Act;
    })};
  case Verdict::OnlyInItsRun:
    return {};
  case Verdict::OtherValue:
    return {true, Pairs.partnerOf(Of, Act)};
  case Verdict::NotComparable:
    break;
  }
  if (By == Link::Caller)
    return {false};
  // Of an aggregate, the other run's part that matters is not known.
  bool IsPointer = There.Kind == There.Where->Kind &&
                   There.Where->Layout->Kind == TypeKind::Pointer;
  return {true, IsPointer ? Pairs.partnerOf(Of, Act) : NoAct};
}

bool Differences::isChanged(Slice::Id Member) const {
  const Slice::Member &Own = Walked[Member];
  // The line of a parameter or an entry has no code of its own.
  const Spot &There = Pairs.run(Own.Of).spotOf(Own.Act);
  return Pairs.statementOf(Own.Of, Own.Act).IsChanged &&
         !There.Where->isArgument() && There.Kind != EventKind::Enter;
}

bool Differences::differs(Slice::Id Member) const {
  if (Verdicts[Member] == Verdict::NotComparable)
    return isChanged(Member) && Walked[Member].By != Link::Caller;
  return Verdicts[Member] != Verdict::Same;
}

/// Goes forwards from each difference, through the values that cannot be
/// compared.
void Differences::findRoots() {
  size_t Count = Verdicts.size();
  std::vector<SmallVector<Slice::Id, 2>> Readers(Count), Partners(Count);
  SmallVector<Slice::Id> Work;
  for (Slice::Id Own = 0; Own < Count; ++Own) {
    for (auto [Source, By] : Walked[Own].Sources)
      if (By == Link::Partner) {
        Partners[Source].push_back(Own);
        Partners[Own].push_back(Source);
      } else if (Source != Own) {
        Readers[Source].push_back(Own);
      }
  }
  for (Slice::Id Own = 0; Own < Count; ++Own)
    if (differs(Own))
      append_range(Work, Readers[Own]);
  IsExplained.resize(Count);
  while (!Work.empty()) {
    Slice::Id Next = Work.pop_back_val();
    if (IsExplained[Next])
      continue;
    IsExplained[Next] = true;
    append_range(Work, Partners[Next]);
    if (Verdicts[Next] == Verdict::NotComparable)
      append_range(Work, Readers[Next]);
  }
}

} // namespace lstrace
