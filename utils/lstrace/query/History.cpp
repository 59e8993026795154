#include "query/History.h"

#include "query/Names.h"
#include "reader/Syntax.h"

using namespace llvm;

namespace lstrace {
namespace {

constexpr size_t MaxSuspects = 16;
constexpr size_t MaxCallsOfSuspect = 4;

bool contains(const Value &Whole, const Value &Part) {
  return Whole == Part || any_of(Whole.Parts, [&](const Value::Part &Each) {
           return contains(Each.Held, Part);
         });
}

std::optional<AddressRange> rangeOf(const Event &From, const Store &Stored) {
  std::optional<uint64_t> Start = memoryOf(From, Stored);
  if (!Start || !Stored.Layout)
    return std::nullopt;
  return AddressRange(
      *Start,
      SaturatingAdd(*Start, std::max<uint64_t>(Stored.Layout->Size, 1)));
}

StringRef rootOf(const Event &Stored) {
  return Stored.Kind == EventKind::Change ? variableOf(Stored).Name
                                          : Stored.Where->Steps.front().Name;
}

/// The functions' own events, and the callees of those of their calls in which
/// the variable is changed from elsewhere.
Focus focusOn(const Traces &Input, const FunctionSet &Functions,
              StringRef Root) {
  Focus Needed;
  bool MayBeChanged = false;
  for (const Function *Each : Functions)
    Needed.Functions[Each] = Detail::Own;
  forEachSite(Input, Functions, [&](const Site &Where) {
    MayBeChanged |= Where.Kind == EventKind::Change;
  });
  if (!MayBeChanged)
    return Needed;
  Focus Widened = Needed;
  Reader Events(Input, &Needed);
  while (const Event *Next = Events.next()) {
    if (Next->Kind != EventKind::Change ||
        !Functions.contains(Next->In->Callee) || rootOf(*Next) != Root)
      continue;
    Widened.Calls[Next->In->Number] = Detail::All;
    if (Next->In->HasInstance)
      Widened.Instances[Next->In->Instance] = Detail::All;
  }
  return Widened;
}

class HistoryReader {
public:
  HistoryReader(const FunctionSet &Functions, KnownNames &Names,
                const Focus &Needed, StringRef PathText, HistoryVisitor Visitor)
      : Functions(Functions), Names(Names), Needed(Needed),
        Wanted(parsePath(PathText)), Visitor(Visitor) {}

  void observe(const Event &Next) {
    if (Next.Kind == EventKind::Gap) {
      Values.observe(Next);
      Visitor.OnGap(Next);
    }
    if (!Next.Where)
      return;
    State &Own = Calls[*Next.In];
    if (Next.startsCall()) {
      const Call *Above = Next.In->Parent.get();
      Own.IsWatched = Functions.contains(Next.In->Callee);
      Own.IsChanged =
          Own.IsWatched && Needed.ofNumber(Next.In->Number) == Detail::All;
      Own.IsBeneathChanged =
          Above && (Calls[*Above].IsChanged || Calls[*Above].IsBeneathChanged);
      Own.Suspects.clear();
    }
    if (!Own.IsWatched && !Own.IsBeneathChanged)
      return;
    if (Next.isStore())
      observeStore(Next, Own);
    else
      Values.observe(Next);
    if (Next.endsCall())
      passSuspectsUp(*Next.In, Own);
  }

private:
  struct State {
    bool IsWatched = false;
    /// The variable is changed from elsewhere in this call, or in one above it.
    bool IsChanged = false;
    bool IsBeneathChanged = false;
    /// The latest last.
    std::vector<Suspect> Suspects;
    /// Those before this one precede a store of the call's own.
    size_t FirstFresh = 0;
  };

  void observeStore(const Event &Next, State &Own) {
    const Variable &Subject = variableOf(Next);
    if (Own.IsWatched && Next.Kind == EventKind::Change)
      Names.add(Subject);
    bool IsWanted = Own.IsWatched && rootOf(Next) == Wanted.front().Name;
    bool IsSuspect =
        (Own.IsChanged || Own.IsBeneathChanged) && Subject.IsIndirect;
    if (!IsWanted && !IsSuspect && !Next.isArgument()) {
      if (Next.Kind != EventKind::Change)
        Own.FirstFresh = Own.Suspects.size();
      return;
    }
    Store Stored = decodeStore(Next);
    if (IsWanted)
      report(Next, Stored, Own);
    else if (Next.isArgument())
      Values.observe(Next, &Stored);
    if (Next.Kind == EventKind::Change || Next.isArgument())
      return;
    Own.FirstFresh = Own.Suspects.size();
    if (IsSuspect)
      addSuspect(
          Own,
          {Next.Where, Stored.Steps, Stored.New, rangeOf(Next, Stored), {}});
  }

  void report(const Event &Next, const Store &Stored, const State &Own) {
    Frame &In = Values[*Next.In];
    std::optional<Value> Old = In.Variables.before(Stored);
    In.observe(Next, &Stored);
    PathRef Steps = Stored.Steps;
    Store Narrowed = Stored;
    if (!startsWith(Steps, Wanted)) {
      if (!startsWith(Wanted, Steps))
        return;
      PathRef Inner = PathRef(Wanted).drop_front(Steps.size());
      std::optional<Value> Part = partOf(Stored.New, Inner);
      Old = Old ? partOf(*Old, Inner) : std::nullopt;
      if (!Part || (Next.isFromElsewhere() && Old == Part))
        return;
      std::optional<Member> Place =
          findPart(*Stored.Subject->Layout, PathRef(Wanted).drop_front());
      Narrowed.Layout = Place ? Place->Layout : nullptr;
      Narrowed.Steps = Wanted;
      Narrowed.Address.reset();
      Narrowed.New = std::move(*Part);
      Narrowed.Text.reset();
    }
    Narrowed.Old = Old;
    const Suspect *Cause = Next.Kind == EventKind::Change
                               ? blame(Own, Narrowed.New, rangeOf(Next, Stored))
                               : nullptr;
    Visitor.OnValue({Next, In, Narrowed, Old, Cause});
  }

  static const Suspect *blame(const State &Own, const Value &New,
                              std::optional<AddressRange> Changed) {
    for (const Suspect &Each : reverse(drop_begin(
             Own.Suspects, std::min(Own.FirstFresh, Own.Suspects.size()))))
      if ((!Changed || !Each.Memory || Changed->intersects(*Each.Memory)) &&
          (contains(Each.Written, New) || contains(New, Each.Written)))
        return &Each;
    return nullptr;
  }

  static void addSuspect(State &To, Suspect New) {
    if (To.Suspects.empty())
      To.FirstFresh = 0;
    if (To.Suspects.size() == MaxSuspects) {
      To.Suspects.erase(To.Suspects.begin());
      To.FirstFresh -= To.FirstFresh != 0;
    }
    To.Suspects.push_back(std::move(New));
  }

  void passSuspectsUp(const Call &Ended, State &Own) {
    const Call *Above = Ended.Parent.get();
    if (!Above || !Own.IsBeneathChanged)
      return;
    for (Suspect &Each : Own.Suspects) {
      if (Each.Calls.size() < MaxCallsOfSuspect)
        Each.Calls.emplace_back(Values[Ended]).Variables.clear();
      addSuspect(Calls[*Above], std::move(Each));
    }
  }

  const FunctionSet &Functions;
  KnownNames &Names;
  const Focus &Needed;
  Path Wanted;
  HistoryVisitor Visitor;
  PerCall<State> Calls;
  Frames Values;
};

} // namespace

Error readHistory(const Traces &Input, const std::string &FunctionGlob,
                  StringRef PathText, HistoryVisitor Visitor) {
  Expected<FunctionSet> Functions = findFunctions(Input, FunctionGlob);
  if (!Functions)
    return Functions.takeError();
  KnownNames Names(Input, *Functions);
  Focus Needed = focusOn(Input, *Functions, parsePath(PathText).front().Name);
  HistoryReader History(*Functions, Names, Needed, PathText, Visitor);
  Reader Events(Input, &Needed);
  while (const Event *Next = Events.next())
    History.observe(*Next);
  return Names.check(parsePath(PathText));
}

} // namespace lstrace
