// A history needs only the events of the named functions. But for a change from
// elsewhere, it also names the store that made the change, which any code may
// have run. So a first reading finds the times between which such changes
// happened, and the second reading includes all events between those times.
#include "query/History.h"

#include "query/Seeking.h"
#include "reader/Syntax.h"

using namespace llvm;

namespace lstrace {
namespace {

constexpr size_t MaxCallsOfSuspect = 4;

StringRef rootOf(const Event &Stored) {
  return Stored.Kind == EventKind::Change ? variableOf(Stored).Name
                                          : Stored.Where->Steps.front().Name;
}

/// The functions' own events; and all that happens, on any thread, between a
/// change to the variable from elsewhere and its call's event before that.
Focus focusOn(const Traces &Input, const FunctionSet &Functions,
              StringRef Root) {
  Focus Needed;
  focusOnFunctions(Functions, Detail::Own, Needed);
  if (none_of(Functions, std::mem_fn(&Function::HasWatches)))
    return Needed;
  Focus Widened = Needed;
  PerCall<uint64_t> LastStores;
  uint64_t From = 0, To = 0;
  Reader Events(Input, &Needed);
  while (const Event *Next = Events.next()) {
    if (!Next->Where || !Functions.contains(Next->In->Callee))
      continue;
    bool IsWanted = Next->isStore() && rootOf(*Next) == Root;
    if (IsWanted && Next->Kind == EventKind::Change) {
      // Stretches that follow each other are taken together.
      if (To && To < LastStores[*Next->In])
        focusOnTime(Input, Widened, std::exchange(From, LastStores[*Next->In]),
                    To);
      From = To ? std::min(From, LastStores[*Next->In]) : LastStores[*Next->In];
      To = Next->Time;
    }
    if (IsWanted || Next->startsCall())
      LastStores[*Next->In] = Next->Time;
  }
  if (To)
    focusOnTime(Input, Widened, From, To);
  return Widened;
}

class HistoryReader {
public:
  HistoryReader(const FunctionSet &Functions, KnownNames &Names,
                StringRef PathText, HistoryVisitor Visitor)
      : Functions(Functions), Names(Names), Wanted(parsePath(PathText)),
        Visitor(Visitor) {}

  void observe(const Event &Next) {
    if (Next.startsCall())
      IsWatched[*Next.In] = Functions.contains(Next.In->Callee);
    bool IsOwn = Next.In && IsWatched[*Next.In];
    if (Next.renewsMemory()) {
      if (IsOwn && Next.Kind == EventKind::Locate &&
          Next.Where->Subject->Name == Wanted.front().Name)
        Writers.watch(Next);
      return;
    }
    if (Next.Kind == EventKind::Gap)
      Visitor.OnGap(Next);
    if (IsOwn && Next.Kind == EventKind::Change)
      Names.add(variableOf(Next));
    if (IsOwn && Next.isStore() && rootOf(Next) == Wanted.front().Name)
      report(Next);
    else if (!Next.isStore() ||
             (Next.isArgument() && (IsOwn || !Next.IsPicked)))
      Values.observe(Next);
    if (auto [New, Owner] = Writers.observe(Next); New)
      describe(*New, Next, Owner);
  }

private:
  void describe(Suspect &New, const Event &From, uint64_t Owner) {
    Store Stored = decodeStore(From);
    New.Target = Extent::ofStore(From, Stored);
    New.Steps = std::move(Stored.Steps);
    New.Written = std::move(Stored.New);
    for (const Call *Open = From.In;
         Open && Open->Number != Owner && New.Calls.size() < MaxCallsOfSuspect;
         Open = Open->Parent.get()) {
      Frame &Called = New.Calls.emplace_back();
      Called.Where = Values[*Open].Where;
      Called.Arguments = Values[*Open].Arguments;
      Called.IsRestated = Values[*Open].IsRestated;
    }
  }

  void report(const Event &Next) {
    Store Stored = decodeStore(Next);
    Frame &In = Values[*Next.In];
    Stored.Old = In.Variables.before(Next, Stored);
    In.observe(Next, &Stored);
    if (!startsWith(Stored.Steps, Wanted) && !narrow(Next, Stored))
      return;
    const Suspect *Cause =
        Next.Kind == EventKind::Change ? Writers.blame(Next, Stored) : nullptr;
    Visitor.OnValue({Cause ? Cause->credit(Next) : Next, In, Stored, Cause});
  }

  /// Leaves only the wanted part of a store to what holds that. False if the
  /// store says nothing of that part.
  bool narrow(const Event &Next, Store &Stored) const {
    if (!startsWith(Wanted, Stored.Steps))
      return false;
    PathRef Inner = PathRef(Wanted).drop_front(Stored.Steps.size());
    std::optional<Value> Part = partOf(Stored.New, Inner);
    Stored.Old = Stored.Old ? partOf(*Stored.Old, Inner) : std::nullopt;
    if (!Part || (Next.isFromElsewhere() && Stored.Old == Part))
      return false;
    std::optional<Member> Named =
        findPart(*Stored.Subject->Layout, PathRef(Wanted).drop_front());
    Stored.Layout = Named ? Named->Layout : nullptr;
    Stored.Steps = Wanted;
    Stored.Address.reset();
    Stored.New = std::move(*Part);
    Stored.Text.reset();
    return true;
  }

  const FunctionSet &Functions;
  KnownNames &Names;
  Path Wanted;
  HistoryVisitor Visitor;
  PerCall<bool> IsWatched;
  Frames Values;
  Suspects Writers;
};

} // namespace

Error readHistory(const Traces &Input, const std::string &FunctionGlob,
                  StringRef PathText, HistoryVisitor Visitor) {
  Expected<FunctionSet> Functions = findFunctions(Input, FunctionGlob);
  if (!Functions)
    return Functions.takeError();
  KnownNames Names(Input, *Functions);
  Focus Needed = focusOn(Input, *Functions, parsePath(PathText).front().Name);
  HistoryReader History(*Functions, Names, PathText, Visitor);
  Reader Events(Input, &Needed);
  while (const Event *Next = Events.next(/*WithRenewals=*/true))
    History.observe(*Next);
  return Names.check(parsePath(PathText));
}

} // namespace lstrace
