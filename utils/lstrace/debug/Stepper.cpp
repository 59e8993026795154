// Each step is a search for the nearest stop, in one direction, that passes a
// filter. The search looks first among the stops of the loaded window. Failing
// that, it reads the trace from its start, with a focus on just the call or the
// thread that is being stepped. A step backwards takes the last match before
// the current moment, so nothing is ever read in reverse.
#include "debug/Stepper.h"

using namespace llvm;

namespace lstrace {

using Kind = Stop::Kind;

const Window &Stepper::windowAt(Moment At) {
  if (!Current || !Current->span().holds(At))
    Current.emplace(Input, Middle = At);
  return *Current;
}

std::optional<Stop> Stepper::find(Moment From, Direction Way, Filter Accepts,
                                  function_ref<Focus()> Wanted) {
  std::optional<Stop> Best;
  auto Consider = [&](const Stop &Each, const Call * = nullptr) {
    if (Accepts(Each) && isNearer(Way, From, Each, Best))
      Best = Each;
  };
  auto IsDecidedByWindow = [&] {
    for_each(windowAt(From).stops(), Consider);
    return Best || Current->span().reachesEnd(Way);
  };
  if (IsDecidedByWindow())
    return Best;
  if (Middle != From && Current->isNearEdge(From, Way)) {
    Current.reset();
    if (IsDecidedByWindow())
      return Best;
  }

  Focus Needed = Wanted();
  StopFinder Finder;
  for (Reader Events(Input, &Needed); const Event *Next = Events.next();) {
    Finder.observe(*Next, Consider);
    if (Way == Direction::Forward ? Best.has_value()
                                  : From < Moment::before(*Next))
      return Best;
  }
  Finder.finish(Consider);
  return Best;
}

std::optional<Stop> Stepper::findInCall(uint64_t Number, Moment From,
                                        Direction Way, Filter Accepts) {
  const Window &Around = windowAt(From);
  Focus Wanted = stepwise();
  Wanted.Calls[Number] = Detail::Own;
  if (const Call *Known = Around.find(Number); Known && Known->HasInstance)
    Wanted.Instances[Known->Instance] = Detail::Own;
  // A gap in a callee is a stop too.
  std::optional<uint32_t> Thread;
  if (const Call *Known = Around.find(Number); Known && !Known->HasInstance)
    Thread = Around.standingOf(Number, From).Thread;
  auto IsWanted = [&](const Stop &Each) {
    if (Each.Is == Kind::Gap)
      return Each.Call == Number || Each.At.Thread == Thread;
    return Each.Call == Number && Accepts(Each);
  };
  return find(From, Way, IsWanted, [&] { return Wanted; });
}

std::optional<Stop> Stepper::findOnThread(uint32_t Thread, Moment From,
                                          Direction Way, Filter Accepts) {
  auto IsWanted = [&](const Stop &Each) {
    return Each.At.Thread == Thread && !Each.IsPicked && Accepts(Each);
  };
  return find(From, Way, IsWanted, [&] {
    Focus Wanted = stepwise();
    const Index *Summaries = Input.indexOf(*Input.Files.front());
    if (!Summaries || Thread >= Summaries->threads().size())
      return Wanted;
    // It starts two chunks early, for a step back from the start of one.
    ArrayRef Chunks = Summaries->threads()[Thread];
    size_t Over = count_if(Chunks, [&](const ChunkSummary &Each) {
      return spanOf(Each, Thread).To < From;
    });
    for (const ChunkSummary &Each :
         Chunks.drop_front(Over - std::min<size_t>(Over, 2)))
      Wanted.Whole.insert(&Each);
    return Wanted;
  });
}

uint64_t Stepper::callBeyond(const Stop &Edge) {
  // The call is open on the edge's inner side.
  Moment Inside = Edge.At;
  Inside.InRecord ^= 1;
  const Window &Around = windowAt(Inside);
  const Call *Left = Around.find(Edge.Call);
  // A coroutine that has made another and is suspended is taken to await it.
  if (Left && Left->HasInstance &&
      Around.standingOf(Left->Caller, Edge.At).Is == Standing::Suspended)
    return Left->Caller;
  return Edge.Parent;
}

std::optional<Stop> Stepper::stepOver(uint64_t Call, Moment From,
                                      Direction Way) {
  Kind Edge = Way == Direction::Forward ? Kind::Ended : Kind::Began;
  while (Call) {
    std::optional<Stop> Found =
        findInCall(Call, From, Way, [&](const Stop &Each) {
          return Each.isAtLine() || Each.Is == Edge;
        });
    if (!Found || Found->isAtLine())
      return Found;
    Call = callBeyond(*Found);
    From = Found->At;
  }
  return findOnThread(From.Thread, From, Way, std::mem_fn(&Stop::isAtLine));
}

std::optional<Stop> Stepper::stepIn(uint64_t Call, Moment From, Direction Way) {
  bool IsForward = Way == Direction::Forward;
  Standing Now = windowAt(From).standingOf(Call, From);
  if (Now.Is == Standing::Suspended)
    return stepOver(Call, From, Way);
  const lstrace::Call *Known = Current->find(Call);
  bool IsCoroutine = Known && Known->HasInstance;
  auto LeavesThread = [&](const Stop &Each) {
    return IsCoroutine && Each.Call == Call &&
           (IsForward ? Each.Is == Kind::Suspended || Each.Is == Kind::Ended
                      : Each.Is == Kind::Resumed);
  };
  std::optional<Stop> Found = findOnThread(
      Call ? Now.Thread : From.Thread, From, Way, [&](const Stop &Each) {
        return Each.isAtLine() || LeavesThread(Each) ||
               (IsForward && Each.Is == Kind::Resumed);
      });
  return Found && LeavesThread(*Found) ? stepOver(Call, From, Way) : Found;
}

std::optional<Stop> Stepper::stepOut(uint64_t Call, Moment From) {
  constexpr Direction Way = Direction::Forward;
  std::optional<Stop> Found = findInCall(
      Call, From, Way, [](const Stop &Each) { return Each.Is == Kind::Ended; });
  if (!Found || Found->Is != Kind::Ended)
    return Found;
  uint64_t Beyond = callBeyond(*Found);
  if (!Beyond)
    return stepOver(0, Found->At, Way);
  if (Beyond == Found->Parent)
    return Found;
  return findInCall(Beyond, Found->At, Way, [](const Stop &Each) {
    return Each.isAtLine() || Each.Is == Kind::Resumed;
  });
}

static Stop stopBefore(const Window::Entry &Next) {
  return {.At = Next.At,
          .Call = Next.Kept.In->Number,
          .Parent = Next.After.Parent,
          .Where = Next.Kept.Where,
          .Line = Next.Kept.line()};
}

std::optional<Stop> Stepper::lastStop() {
  const Window &Around = windowAt(Moment::last());
  for (const Window::Entry &Each : reverse(Around.entries())) {
    if (!Each.Kept.In)
      continue;
    if (!Each.Innermost || Each.Kept.Kind == EventKind::Line)
      return stopBefore(Each);
    return Stop{.At = Each.At.passed(), .Call = Each.Innermost};
  }
  return std::nullopt;
}

std::optional<Stop> Stepper::edge(Direction Way) {
  if (Way == Direction::Forward)
    return lastStop();
  ArrayRef Stops = windowAt(Moment::first()).stops();
  const Stop *First = find_if(
      Stops, [](const Stop &Each) { return Each.isAtLine() && Each.Call; });
  return First == Stops.end() ? lastStop() : *First;
}

std::optional<Stop> Stepper::stopAt(EventId Id) {
  Focus Wanted = stepwise();
  if (const Index *Summaries = Input.indexOf(*Input.Files.front()))
    Wanted.Whole.insert(Summaries->find(Id.Chunk));
  for (Reader Events(Input, &Wanted); const Event *Next = Events.next();) {
    if (Next->id() != Id || Next->isHidden() || !Next->Where)
      continue;
    Stop Found = Stop::after(Kind::Store, *Next);
    if (has(Next->Kind, format::PopsCall | format::EndsCall)) {
      Found.At = Moment::before(*Next);
      Found.Where = Next->Where;
      Found.Line = Next->line();
    }
    return Found;
  }
  return std::nullopt;
}

} // namespace lstrace
