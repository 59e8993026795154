// Each call has a Node, which links to its caller's. A line is printed if a
// chosen call lies above it, within --depth and with no excluded call in
// between. If the nearest such call has not yet been tested against its
// condition, the line waits in that call's list. Once the call is decided, its
// lines are routed again: they are printed, are passed to an undecided call
// further up, or are dropped.
#include "query/LiveSelection.h"

#include <list>

using namespace llvm;

namespace lstrace {

struct LiveSelection::Node {
  Owner Creator;
  /// As in a CallSet.
  uint64_t Key = 0;
  enum : uint8_t { Plain, Undecided, Chosen, Excluded } Is = Plain;
  std::string Opening;
  enum : uint8_t { Unprinted, Printed, Introduced } OpeningIs = Unprinted;
  std::list<Line> Held;
  uint64_t DroppedLines = 0;

  // A chain of callers may be too long to be freed by recursion.
  ~Node() {
    while (Creator.use_count() == 1)
      Creator = std::exchange(Creator->Creator, nullptr);
  }
};

LiveSelection::LiveSelection(const Traces &Input, const Filters &Wanted,
                             std::function<void(StringRef)> Print)
    : Input(Input), Wanted(Wanted), Print(std::move(Print)), Meets(Input) {}

void LiveSelection::findFunctions() {
  size_t Count = Input.Files.front()->tables().size();
  if (std::exchange(TableCount, Count) == Count)
    return;
  // A glob that matches nothing yet may match code that has not run.
  consumeError(Wanted.matchFunctions(Input));
  // Likewise, that code may store through pointers.
  if (!Tester && Wanted.hasConditions())
    Tester.emplace(Input, Wanted, Meets).state().FollowsMemory = true;
}

bool LiveSelection::isCandidate(const Call &Open) const {
  if (!Wanted.choosesCalls())
    return !Open.creator() || (!Wanted.Depth && Wanted.Excluded.empty());
  return Wanted.isCandidate(Open);
}

LiveSelection::Owner LiveSelection::observe(const Event &Next) {
  if (Tester)
    Tester->observe(Next);
  if (!Next.Where || Next.renewsMemory())
    return nullptr;
  if (!Next.startsCall())
    return Nodes[*Next.In];
  Owner New = std::make_shared<Node>();
  New->Key = Meets.keyOf(*Next.In);
  if (const Call *Creator = Next.In->creator())
    New->Creator = Nodes[*Creator];
  if (Wanted.excludes(*Next.In))
    New->Is = Node::Excluded;
  else if (isCandidate(*Next.In))
    New->Is = Tester ? Node::Undecided : Node::Chosen;
  if (New->Is == Node::Chosen)
    introduceCallers(*New);
  return Nodes[*Next.In] = New;
}

/// The chosen call that shows its lines, or else the nearest that may yet.
LiveSelection::Node *LiveSelection::deciderOf(Node &In) const {
  Node *Nearest = nullptr;
  uint64_t Level = 0;
  for (Node *Each = &In; Each && Each->Is != Node::Excluded &&
                         Level <= Wanted.Depth.value_or(UINT32_MAX);
       Each = Each->Creator.get(), ++Level) {
    if (Each->Is == Node::Chosen)
      return Each;
    if (Each->Is == Node::Undecided && !Nearest)
      Nearest = Each;
  }
  return Nearest;
}

bool LiveSelection::mayShow(const Event &Next, const Owner &In) const {
  return Wanted.admits(Next) && (In ? Wanted.WithCallers || deciderOf(*In)
                                    : Wanted.admitsOutsideCalls(Next));
}

void LiveSelection::add(const Owner &In, std::string Text, bool IsOpening) {
  if (!In)
    return Print(Text);
  if (IsOpening && Wanted.WithCallers)
    In->Opening += Text;
  route({In, std::move(Text), IsOpening});
}

void LiveSelection::route(Line Next) {
  Node *Decider = deciderOf(*Next.In);
  if (!Decider || (Next.IsOpening && Next.In->OpeningIs == Node::Introduced))
    return;
  if (Decider->Is == Node::Chosen) {
    if (Next.IsOpening)
      Next.In->OpeningIs = Node::Printed;
    return Print(Next.Text);
  }
  Decider->Held.push_back(std::move(Next));
  if (Decider->Held.size() > MaxHeldLines) {
    Decider->Held.pop_front();
    ++Decider->DroppedLines;
  }
}

void LiveSelection::introduceCallers(Node &Chosen) {
  std::vector<Node *> Callers;
  for (Node *Each = Chosen.Creator.get();
       Wanted.WithCallers && Each && Each->OpeningIs == Node::Unprinted;
       Each = Each->Creator.get())
    Callers.push_back(Each);
  for (Node *Each : reverse(Callers)) {
    Each->OpeningIs = Node::Introduced;
    Print(Each->Opening);
  }
}

void LiveSelection::decide(Node &Candidate) {
  assert(Candidate.Is == Node::Undecided);
  bool IsChosen = Meets.contains(Candidate.Key);
  Candidate.Is = IsChosen ? Node::Chosen : Node::Plain;
  if (IsChosen)
    introduceCallers(Candidate);
  if (Node *Decider = deciderOf(Candidate))
    (Decider->Is == Node::Chosen ? Dropped : Decider->DroppedLines) +=
        Candidate.DroppedLines;
  for (Line &Each : std::exchange(Candidate.Held, {}))
    route(std::move(Each));
}

void LiveSelection::settle(const Event &Next) {
  Node *In = Next.Where ? Nodes[*Next.In].get() : nullptr;
  if (In && In->Is == Node::Undecided &&
      (Next.endsCall() || Meets.contains(In->Key)))
    decide(*In);
}

Error LiveSelection::finish() {
  if (Tester)
    Tester->finish();
  std::vector<Node *> Open;
  for (const Owner &Each : Nodes)
    if (Each && Each->Is == Node::Undecided)
      Open.push_back(Each.get());
  std::ranges::sort(Open, {}, &Node::Key);
  for (Node *Each : Open)
    decide(*Each);
  return lstrace::findFunctions(Input, Wanted.Functions).takeError();
}

} // namespace lstrace
