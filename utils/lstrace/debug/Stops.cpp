// A trace has no event for reaching a line, so stops are worked out from the
// other events. A call stops before the first event of each pass over a line. A
// new pass begins when the line changes, or when a site of the line comes
// again, as in a loop that is written on one line. The stop for a call's entry
// waits until the arguments have been stored, and the stop for a gap until the
// next line.
#include "debug/Stops.h"

using namespace llvm;

namespace lstrace {

using Kind = Stop::Kind;

Stop Stop::after(Kind Is, const Event &Last) {
  const lstrace::Call *Parent = Last.In ? Last.In->Parent.get() : nullptr;
  return {.Is = Is,
          .At = Moment::after(Last),
          .Call = Last.In ? Last.In->Number : 0,
          .Parent = Parent ? Parent->Number : 0,
          .IsPicked = Last.IsPicked,
          .Cause = Last.Cause};
}

static Stop before(Kind Is, const Event &Next) {
  Stop Found = Stop::after(Is, Next);
  Found.At = Moment::before(Next);
  Found.Where = Next.Where;
  Found.Line = Next.line();
  return Found;
}

bool isNearer(Direction Way, const Moment &From, const Stop &Candidate,
              const std::optional<Stop> &Best) {
  return liesToward(Way, From, Candidate.At) &&
         (!Best || liesToward(Way, Candidate.At, Best->At));
}

bool StopFinder::beginsPass(const Event &Next) {
  Pass &Current = Passes[*Next.In];
  // One site may report changes to several variables.
  bool IsReport = Next.isStore() && Next.isFromElsewhere();
  bool IsNew = Current.Line != Next.line() ||
               Current.File.data() != Next.Where->File.data() ||
               (!IsReport && is_contained(Current.Sites, Next.Where));
  if (IsNew) {
    Current.File = Next.Where->File;
    Current.Line = Next.line();
    Current.Sites.clear();
  }
  if (!IsReport)
    Current.Sites.push_back(Next.Where);
  return IsNew;
}

void StopFinder::visitLine(Stop Found, const Call *In, Visitor Visit) {
  if (std::optional<Stop> Gap =
          std::exchange(Threads[Found.At.Thread].Gap, {})) {
    Found.Is = Kind::Gap;
    Found.Cause = Gap->Cause;
  }
  Visit(Found, In);
}

void StopFinder::observe(const Event &Next, Visitor Visit) {
  if (Threads.size() <= Next.On->Index)
    Threads.resize(Next.On->Index + 1);
  Pending &Waiting = Threads[Next.On->Index];
  if (Next.isArgument()) {
    if (Waiting.Entry)
      Waiting.Entry->At = Moment::after(Next);
    return;
  }
  bool IsFirst = false;
  if (Waiting.Entry) {
    IsFirst = Next.Source && Next.In->Number == Waiting.Entry->Call;
    // It has made a call, or met a gap, with no line of its own.
    if (!IsFirst)
      visitLine(*Waiting.Entry, Waiting.Entered, Visit);
    Waiting.Entry.reset();
  }

  switch (Next.Kind) {
  case EventKind::Gap:
    Waiting.Gap = Stop::after(Kind::Gap, Next);
    return;
  case EventKind::Enter:
    Passes[*Next.In].Line = 0;
    if (Next.startsCall())
      Visit(before(Kind::Began, Next), Next.In);
    if (!Next.IsRestated) {
      Waiting.Entry = before(Kind::Line, Next);
      Waiting.Entry->At = Moment::after(Next);
      Waiting.Entry->IsFirst = true;
      Waiting.Entered = Next.In;
    }
    return;
  case EventKind::Resume:
    return Visit(Stop::after(Kind::Resumed, Next), Next.In);
  default:
    break;
  }
  if (Next.Source && !Next.IsRestated && Next.Kind != EventKind::Destroy &&
      beginsPass(Next)) {
    Stop Found = before(Kind::Line, Next);
    Found.IsFirst = IsFirst;
    visitLine(Found, Next.In, Visit);
  }
  if (Next.endsCall())
    Visit(Stop::after(Kind::Ended, Next), Next.In);
  else if (Next.Kind == EventKind::Suspend)
    Visit(Stop::after(Kind::Suspended, Next), Next.In);
}

void StopFinder::finish(Visitor Visit) {
  for (Pending &Waiting : Threads) {
    if (Waiting.Entry)
      visitLine(*Waiting.Entry, Waiting.Entered, Visit);
    if (Waiting.Gap)
      Visit(*Waiting.Gap, nullptr);
  }
}

} // namespace lstrace
