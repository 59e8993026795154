// A throw starts a Flight, which is kept with the call that threw. Each unwind
// hands the flight to the caller, and a catch ends it and counts the pair. If a
// call has any other event while it holds a flight, untraced code has caught
// that exception, and the flight is dropped.
#include "query/Exceptions.h"

#include "reader/Details.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

using namespace llvm;

namespace lstrace {
namespace {

/// An exception on its way. It is kept with the call that it has reached, so
/// one that a destructor throws and catches meanwhile does not disturb it.
struct Flight {
  std::string Type;
  const Site *Throw = nullptr;
  uint64_t ThrownAt = 0;
  /// The innermost first.
  std::vector<const Function *> Unwound;
  /// It has not yet left the call that threw it.
  bool IsInThrower = false;
};

/// Tables repeat a function, so pairs are told apart by names.
std::string keyOf(const ExceptionPair &Pair) {
  std::string Key = Pair.Type;
  auto Add = [&](const Site &Where) {
    Key += join_items('\n', "", Where.Owner->Name, Where.Owner->LinkageName,
                      Where.File, utostr(Where.Line));
  };
  Add(*Pair.Catch);
  for (const Function *Each : Pair.Through)
    Add(Each->Start);
  Key += '\0';
  if (Pair.Throw)
    Add(*Pair.Throw);
  return Key;
}

class ExceptionCounter {
public:
  void observe(const Event &Next) {
    if (Next.Kind == EventKind::Gap) {
      IsPartial = true;
      for (const Call *Open = Next.In; Open; Open = Open->Parent.get())
        Flights[*Open].reset();
    }
    if (!Next.Where || (Next.isStore() && Next.isFromElsewhere()))
      return;
    // Any other event of the call shows that untraced code has caught it.
    std::optional<Flight> Arrived = std::exchange(Flights[*Next.In], {});
    if (Next.Kind == EventKind::Throw)
      Flights[*Next.In] = {exceptionType(Next),
                           Next.Where,
                           Next.IsTimed ? Next.Time : 0,
                           {},
                           true};
    else if (Next.Kind == EventKind::Unwind)
      unwind(Next, std::move(Arrived).value_or(Flight()));
    else if (Next.Kind == EventKind::Catch)
      land(Next, std::move(Arrived).value_or(Flight()));
  }

  ExceptionCounts take() {
    ExceptionCounts Counts = {{}, IsPartial};
    append_range(Counts.Pairs, make_second_range(Pairs));
    sort(Counts.Pairs, [](const ExceptionPair &A, const ExceptionPair &B) {
      return A.Count != B.Count ? A.Count > B.Count : keyOf(A) < keyOf(B);
    });
    return Counts;
  }

private:
  void unwind(const Event &Next, Flight Passing) {
    const Call *Above = Next.In->Parent.get();
    // A longjmp has no source, and a coroutine's promise takes its exception.
    if (!Above || !Next.Source || Next.In->Callee->IsCoroutine)
      return;
    bool IsRecursion =
        !Passing.Unwound.empty() && Passing.Unwound.back() == Next.In->Callee;
    if (!std::exchange(Passing.IsInThrower, false) && !IsRecursion)
      Passing.Unwound.push_back(Next.In->Callee);
    Flights[*Above] = std::move(Passing);
  }

  void land(const Event &Next, Flight Landing) {
    std::string Type = exceptionType(Next);
    // Untraced code has caught that one, and thrown another.
    if (!Type.empty() && !Landing.Type.empty() && Type != Landing.Type)
      Landing = {};
    ExceptionPair Pair = {Type.empty() ? Landing.Type : Type,
                          Landing.Throw,
                          Next.Where,
                          {Landing.Unwound.rbegin(), Landing.Unwound.rend()}};
    ExceptionPair &Sum = Pairs.try_emplace(keyOf(Pair), Pair).first->second;
    ++Sum.Count;
    if (Landing.ThrownAt && Next.IsTimed && Next.Time >= Landing.ThrownAt) {
      Sum.Nanoseconds += Next.Time - Landing.ThrownAt;
      ++Sum.Timed;
    }
  }

  PerCall<std::optional<Flight>> Flights;
  std::map<std::string, ExceptionPair> Pairs;
  bool IsPartial = false;
};

} // namespace

ExceptionCounts ExceptionCounts::of(const Traces &Input) {
  ExceptionCounter Counter;
  Reader Events(Input, Reader::Unnumbered());
  while (const Event *Next = Events.next())
    Counter.observe(*Next);
  return Counter.take();
}

} // namespace lstrace
