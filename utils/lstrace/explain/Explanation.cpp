#include "explain/Explanation.h"

#include "explain/Differences.h"
#include "explain/Suspicion.h"
#include "explain/WrongOutput.h"

#include <set>

using namespace llvm;

namespace lstrace {

static Execution::Values valuesFor(ArrayRef<Traces> Passed) {
  return Passed.empty() ? Execution::Values::None
                        : Execution::Values::Comparable;
}

Explainer::Explainer(const Traces &Failing, ArrayRef<Traces> Passing)
    : Failed(Failing, valuesFor(Passing)), Own(Failed), Keys(keysOf(Failed)) {
  Passed.addTests(Failed, Keys);
  for (const Traces &Each : Passing) {
    auto Run = std::make_unique<Execution>(Each, valuesFor(Passing));
    auto Aligned = std::make_unique<Alignment>(Failed, *Run);
    Passed.addRun(*Run, to_vector(map_range(
                            Aligned->statements()[lstrace::Passing],
                            [](const Statement &One) { return One.Key; })));
    // Otherwise the run has passed because its input was another.
    bool IsThisTwin = Aligned->hasChanges() || Failed.Threads > 1 ||
                      haveEditedSources(Failed.file(), Run->file());
    if (Compared && (IsTwin || !IsThisTwin))
      continue;
    IsTwin = IsThisTwin;
    Pairs = std::move(Aligned);
    Compared = std::move(Run);
  }
  // Of several runs on other inputs, none has the values to expect.
  if (!IsTwin && Passing.size() > 1)
    Pairs.reset();
}

/// Gathers the causes, each line once.
class Explainer::Ranking {
public:
  Ranking(Explainer &Runs, Explanation &Out) : Runs(Runs), Out(Out) {}

  void addSuspects(const LikelyCauses &Plain) {
    for (const Suspicion &Each : Plain.ranked())
      add(Plain.slice(), Each.Member,
          [&] { return Plain.reasonFor(Each.Member); });
  }

  /// Returns whether any difference reaches the symptom.
  bool addDifferences(const Differences &Found, const LikelyCauses &Plain) {
    const Slice &Walked = Found.slice();
    std::vector<Slice::Id> All;
    for (Slice::Id Each = 0; Each < Walked.members().size(); ++Each)
      if (Found.differs(Each))
        All.push_back(Each);
    // The furthest from the symptom first, as it comes before the others.
    std::ranges::reverse(All);
    auto AddIf = [&](auto IsWanted) {
      for (Slice::Id Each : All)
        if (IsWanted(Each))
          add(Walked, Each, [&] { return reasonFor(Found, Each); });
    };
    AddIf([&](Slice::Id Each) {
      return Found.isChanged(Each) && Found.isRoot(Each);
    });
    AddIf([&](Slice::Id Each) { return Found.isChanged(Each); });
    bool HasMetEdit = !Out.Causes.empty();
    if (!HasMetEdit)
      addOtherChanges(Found, Plain);
    for (Slice::Id Each : All)
      if (Found.isRoot(Each)) {
        add(Walked, Each, [&] { return reasonFor(Found, Each); });
        addOtherWriters(Found, Each);
      }
    // An edit may have moved a pointer or a store, which no verdict shows.
    if (!HasMetEdit)
      addEditsThatRan(Found, Differences::Verdict::Same,
                      "this line has changed and ran");
    AddIf([](Slice::Id) { return true; });
    return any_of(All,
                  [&](Slice::Id Each) { return Walked[Each].Reader != Each; });
  }

  void finish(const Slice &Plain) {
    auto Known = find_if(Out.Causes, [](auto &One) { return One.IsSymptom; });
    Finding Last = Known != Out.Causes.end()
                       ? *Known
                       : Out.Causes.emplace_back(findingOf(
                             Plain, *Plain.find(Failing, Out.Found.At)));
    if (Out.Chain.empty() || !Out.Chain.back().IsSymptom)
      Out.Chain.push_back(Last);
  }

private:
  const Execution &runOf(Side Of) const {
    return Of == Failing ? Runs.Failed : *Runs.Compared;
  }

  static std::string reasonFor(const Differences &Found, Slice::Id Member) {
    bool IsMissing = Found.slice()[Member].Of == Passing;
    bool IsAlone =
        Found.verdictOf(Member) == Differences::Verdict::OnlyInItsRun;
    if (Found.isChanged(Member))
      return IsAlone && IsMissing
                 ? "the passing build has this statement, and this one has not"
                 : "this line has changed, and what it did reaches the failure";
    std::string Reason = !IsAlone    ? "it has another value in the passing run"
                         : IsMissing ? "only the passing run took this step"
                                     : "only the failing run took this step";
    return Found.isRoot(Member)
               ? Reason + ", and no earlier difference explains that"
               : Reason;
  }

  /// Adds an act of each edited statement whose verdict is at least `Least`.
  void addEditsThatRan(const Differences &Found, Differences::Verdict Least,
                       StringRef Reason) {
    constexpr unsigned MostTried = 100;
    Slice Active;
    for (Side Of : {Failing, Passing}) {
      const Execution &Run = Runs.Pairs->run(Of);
      std::vector<unsigned> TriesLeft;
      for (const Statement &Each : Runs.Pairs->statements()[Of])
        TriesLeft.push_back(Each.IsChanged ? MostTried : 0);
      ActId Last = Of == Failing ? Out.Found.At
                                 : Runs.Pairs->partnerOf(Failing, Out.Found.At);
      for (ActId Id = std::min(Last, Run.size()); Id--;) {
        unsigned &Left = TriesLeft[Run[Id].Spot];
        if (!Left)
          continue;
        --Left;
        if (Found.judge(Of, Id) >= Least) {
          Active.addUnlinked(Of, Id);
          Left = 0;
        }
      }
    }
    for (Slice::Id Each = 0; Each < Active.members().size(); ++Each)
      add(Active, Each,
          [&] { return Reason.str() + ", though no trail was found from it"; });
  }

  /// A label can miss a dependence, as of a string on where its NUL is. Where
  /// the walk has met no edit, the edits that ran are the best guesses.
  void addOtherChanges(const Differences &Found, const LikelyCauses &Plain) {
    addEditsThatRan(Found, Differences::Verdict::OtherValue,
                    "this line has changed and acts differently");
    for (const Suspicion &Each : Plain.ranked())
      if (Runs.Pairs->statementOf(Failing, Plain.slice()[Each.Member].Act)
              .IsChanged)
        add(Plain.slice(), Each.Member, [&] {
          return "this line has changed, and " + Plain.reasonFor(Each.Member);
        });
  }

  /// Where both runs made the same writes in another order, the reader is the
  /// root, and the writers are the cause.
  void addOtherWriters(const Differences &Found, Slice::Id Root) {
    const Slice &Walked = Found.slice();
    const Slice::Member &Reader = Walked[Root];
    std::optional<Slice::Id> Other = Walked.find(
        opposite(Reader.Of), Runs.Pairs->partnerOf(Reader.Of, Reader.Act));
    if (!Other)
      return;
    for (auto [Source, By] : Reader.Sources) {
      std::optional<Slice::Id> Theirs =
          Walked.find(opposite(Reader.Of),
                      Runs.Pairs->partnerOf(Reader.Of, Walked[Source].Act));
      if (By == Link::Data &&
          !(Theirs && is_contained(Walked[*Other].Sources,
                                   std::pair(*Theirs, Link::Data))))
        add(Walked, Source, [] {
          return "both runs made this write, but in another order, so that "
                 "only one of them used its value";
        });
    }
  }

  Finding findingOf(const Slice &Walked, Slice::Id Member) const {
    const Slice::Member &Own = Walked[Member];
    ActId Partner = Runs.Pairs ? Runs.Pairs->partnerOf(Own.Of, Own.Act) : NoAct;
    Finding Made = Finding::of(Walked, Member, runOf(Own.Of));
    if (Own.Of == Failing) {
      Made.Partner = Partner;
    } else if (Partner == NoAct) {
      const Statement &Placed = Runs.Pairs->statementOf(Passing, Own.Act);
      Made.Owner = Placed.Owner;
      Made.Line = Placed.Line;
    } else if (std::optional<Slice::Id> Ours = Walked.find(Failing, Partner)) {
      return findingOf(Walked, *Ours);
    } else {
      const Spot &There = Runs.Failed.spotOf(Partner);
      Made = {Failing, Partner, There.Where->Owner, There.Line, Own.Act};
    }
    Made.IsSymptom = Made.Of == Failing && Made.Act == Out.Found.At;
    if (Made.IsSymptom && Out.Found.Line)
      Made.Line = Out.Found.Line;
    return Made;
  }

  /// A parameter only passes on what its caller's line computed, and a function
  /// that is gone has no line to show.
  bool isWorthShowing(const Finding &Own) const {
    const Spot &There = runOf(Own.Of).spotOf(Own.Act);
    return Own.IsSymptom ||
           (Own.Owner && There.Kind != EventKind::Enter &&
            !(There.Kind == EventKind::Store && There.Where->isArgument()));
  }

  void add(const Slice &Walked, Slice::Id Member,
           function_ref<std::string()> Reason) {
    // No answer is longer, and placing an act may align its calls.
    constexpr size_t MostCauses = 1000;
    const Slice::Member &Own = Walked[Member];
    bool IsSymptom = Own.Of == Failing && Own.Act == Out.Found.At;
    if (Out.Causes.size() == MostCauses ||
        (!IsSymptom &&
         !Spots.emplace(Own.Of, runOf(Own.Of)[Own.Act].Spot).second))
      return;
    Finding Made = findingOf(Walked, Member);
    if (!isWorthShowing(Made) ||
        !Lines.emplace(Made.Owner->Start.File, Made.Line).second)
      return;
    Made.Reason = Reason();
    Out.Causes.push_back(Made);
    if (!Out.Chain.empty() || Own.By == Link::Unknown)
      return;
    for (Slice::Id Each = Member;; Each = Walked[Each].Reader) {
      if (Finding Next = findingOf(Walked, Each);
          isWorthShowing(Next) &&
          (Out.Chain.empty() || Out.Chain.back().Act != Next.Act))
        Out.Chain.push_back(std::move(Next));
      if (Walked[Each].Reader == Each)
        return;
    }
  }

  Explainer &Runs;
  Explanation &Out;
  std::set<std::pair<Side, uint32_t>> Spots;
  std::set<std::pair<StringRef, uint32_t>> Lines;
};

/// What is wrong in the failing run, and what the passing run has in its place.
static std::vector<Slice::Start>
startsOfBoth(const Symptom &Found, Alignment &Pairs, Dependences &Other) {
  std::vector<Slice::Start> Starts;
  for (const Need &Each : Found.Wrong)
    Starts.push_back({Failing, Each});
  const PrintedText &Right = Other.run().Out;
  if (Found.Offset) {
    if (*Found.Offset < Right.Text.size())
      Starts.push_back({Passing, byteOf(Right, *Found.Offset)});
    return Starts;
  }
  for (auto &[Operand, Steps] : Found.Parts)
    if (ActId Partner = Pairs.partnerOf(Failing, Operand); Partner != NoAct)
      for (Need &Each : needsOf(Other, Partner, Steps))
        Starts.push_back({Passing, std::move(Each)});
  return Starts;
}

Explanation Explainer::explain(Symptom Found) {
  Explanation Out = {std::move(Found), {}, {}, {}};
  LikelyCauses Plain(Own, Out.Found, Keys, Passed);
  for (const Slice::Member &Each : Plain.slice().members())
    if (Each.By == Link::Data || Each.Rest.Kind == Origin::Lost)
      Out.Rest.add(Each.Rest);

  Ranking Causes(*this, Out);
  bool IsExplained = false;
  if (IsTwin) {
    Dependences Other(*Compared);
    std::vector<Slice::Start> Starts = startsOfBoth(Out.Found, *Pairs, Other);
    IsExplained = Causes.addDifferences(
        Differences(*Pairs, {&Own, &Other}, Starts), Plain);
  }
  if (!IsExplained)
    Causes.addSuspects(Plain);
  Causes.finish(Plain.slice());
  return Out;
}

} // namespace lstrace
