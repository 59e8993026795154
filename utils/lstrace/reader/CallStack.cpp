// A record does not name its call. An entry pushes a call, a return pops it,
// and any other event belongs to the innermost call. Three things break that
// rule:
//
// - A fiber switch or a longjmp. Its record has the token of the call in which
//   the thread goes on, and CallTable finds that call.
// - A coroutine. A suspension pops its call but keeps it, and a resumption on
//   any thread finds it by its instance id.
// - A gap. Restating.cpp finds the calls that are open afterwards.
#include "reader/CallStack.h"

#include "reader/Parts.h"

#include <bit>

using namespace llvm;

namespace lstrace {

using format::Token;

Event &CallStack::emit(EventKind Kind, Call *In, const Site *Where) {
  // Filled in place: copying a temporary took a third of the reader's time.
  Event &New = Out.emplace_back();
  New.Kind = Kind;
  New.On = &On;
  New.Time = Now;
  New.In = In;
  New.Where = Where;
  New.IsPicked = IsPicking;
  New.Chunk = Chunk;
  New.Offset = Offset;
  New.Ordinal = Ordinal++;
  return New;
}

/// Calls `Visit(RunEvent, Capture)` for each event that is not among the stores
/// after another. Any captures that are missing are the first ones.
template <typename Visitor>
static void forEachGroup(const Run &Layout, ArrayRef<Capture> Captures,
                         Visitor Visit) {
  assert(Captures.size() <= Layout.CaptureCount);
  size_t LostCaptures = Layout.CaptureCount - Captures.size();
  const Capture *NextCapture = Captures.data();
  for (ArrayRef Events = Layout.Events; !Events.empty();) {
    const RunEvent &Each = Events.front();
    Events = Events.drop_front(1 + Each.StoresAfter);
    const Capture *Captured = nullptr;
    if (Each.IsCaptured && LostCaptures)
      --LostCaptures;
    else if (Each.IsCaptured)
      Captured = NextCapture++;
    Visit(Each, Captured);
  }
}

void CallStack::apply(const RunEvent &Next, const Record &From, Token Token,
                      const Capture *Captured, uint16_t StoresAfter) {
  EventKind Kind = Next.Where->Kind;
  Call *In;
  if (Kind == EventKind::Enter) {
    In = &enter(Next, From, Token);
  } else if (has(Kind, format::IsHop)) {
    In = &resume(Next, From, Token);
  } else if (Kind == EventKind::Allocate) {
    Event &New = emit(Kind, innermost(), Next.Where);
    New.Source = &Next;
    New.Record = From.Bytes.data();
    return;
  } else {
    if (Next.MayBeNoEvent && !isEvent(Next, From, Captured))
      return;
    In = innermost();
    if (!In || In->Callee != Next.Where->Owner || In->IsLinked != Next.IsLinked)
        [[unlikely]]
      In = &restateLost(Next);
  }

  const Site *Latest = std::exchange(In->LastSite, (&Next)[StoresAfter].Where);
  if (Kind == EventKind::Line &&
      !(Process.Wanted && Process.Wanted->IsStepwise))
    return;
  Event &New = emit(Kind, In, Next.Where);
  New.IsTimed =
      From.hasTicks() || (TimesCalls && From.Layout->IsTimedWithCalls);
  New.StoresAfter = StoresAfter;
  New.Source = &Next;
  New.Record = From.Bytes.data();
  New.Captured = Captured;
  if (Kind == EventKind::Result)
    In->ReturnedAt = Next.Where;
  if (!has(Kind, format::EndsCall | format::PopsCall))
    return;
  if (Kind == EventKind::Return && In->ReturnedAt)
    New.Where = In->LastSite = In->ReturnedAt;
  // A line of 0 stands for that of the call's latest event.
  if (Next.Where->Flags & format::SiteHasLine)
    New.Line =
        New.lastField() ? New.lastField() : (In->LastSite = Latest)->Line;
  leave(*In, Kind);
}

// The reader spends most of its time here. What is rare is kept out of line.
[[gnu::flatten]] void CallStack::apply(const Record &Next, Token Token,
                                       ArrayRef<Capture> Captures) {
  forEachGroup(*Next.Layout, Captures,
               [&](const RunEvent &Each, const Capture *Captured) {
                 apply(Each, Next, Token, Captured, Each.StoresAfter);
               });
}

void CallStack::applySome(const Record &Next, Token Token,
                          ArrayRef<Capture> Captures, uint64_t Mask,
                          uint32_t LastIndex) {
  forEachGroup(
      *Next.Layout, Captures,
      [&](const RunEvent &Each, const Capture *Captured) {
        bool IsKept = Mask & 1 && Each.Index <= LastIndex;
        Mask = std::rotr(Mask, 1);
        EventKind Kind = Each.Where->Kind;
        if (!IsKept) {
          NextEntered += NextEntered && Kind == EventKind::Enter;
        } else if (Each.Index == LastIndex && has(Kind, format::PopsCall) &&
                   innermost()) {
          innermost()->LastSite = Each.Where;
        } else {
          if (IsPicking && Kind == EventKind::Suspend && innermost())
            reportSkip(*innermost());
          apply(Each, Next, Token, Captured,
                std::min<uint32_t>(Each.StoresAfter, LastIndex - Each.Index));
        }
      });
}

void CallStack::reportSkip(Call &Open) {
  if (Process.Wanted->of(Open) > Detail::Outline)
    return;
  Open.Keys.clear();
  emit(EventKind::Line, &Open, Open.LastSite);
}

void CallStack::reportSkips() {
  for (Call *Each = innermost(); Each; Each = ifRunning(Each->Parent))
    reportSkip(*Each);
}

[[gnu::noinline]] bool CallStack::isEvent(const RunEvent &Next,
                                          const Record &From,
                                          const Capture *Captured) {
  const Site &Where = *Next.Where;
  if (!traitsOf(Where.Kind).Name) {
    ++Process.UnknownEvents;
    return false;
  }
  if (!has(Where.Kind, format::HasTarget))
    return changesValue(*Where.Layout, Captured);
  const Variable *Target = targetOf(Next, From.Bytes.data());
  if (!Target)
    gap(GapCause::Damaged);
  return Target && (Where.Kind != EventKind::Change ||
                    changesValue(*Target->Layout, Captured));
}

Event &CallStack::note(EventKind Kind) {
  Call *In = innermost();
  Event &New = emit(Kind, In, In ? In->LastSite : nullptr);
  New.IsTimed = true;
  return New;
}

[[gnu::noinline]] void CallStack::gap(GapCause Cause) {
  emit(EventKind::Gap, innermost(), nullptr).Cause = Cause;
  Process.HasLostEvents = true;
}

uint64_t CallStack::thisOf(const RunEvent &Opening, const Record &From) {
  return Opening.Where->hasAddress()
             ? Opening.field(Opening.Fields.size() - 1, From.Bytes.data())
             : 0;
}

Call &CallStack::enter(const RunEvent &Next, const Record &From, Token Token) {
  auto CallerToken = Next.IsLinked ? From.callerToken() : Unnamed;
  Call *Caller = adoptCaller(CallerToken);
  Call &New = Calls.create(*Next.Where->Owner, NextEntered);
  NextEntered += NextEntered != 0;
  New.IsLinked = Next.IsLinked;
  New.Caller = Caller ? Caller->Number : 0;
  New.This = thisOf(Next, From);
  // A restated call has no line until its next event.
  if (Caller && Caller->Callee->Home->HasCallLines &&
      Caller->LastSite != &Caller->Callee->Start)
    New.CalledAt = Caller->LastSite;
  if (New.Callee->IsCoroutine)
    Calls.setInstance(New, Hop::of(Next, From.Bytes.data()).Instance);
  push(New, Next.IsLinked ? Token : 0, CallerToken);
  return New;
}

[[gnu::noinline]] Call &CallStack::resume(const RunEvent &Next,
                                          const Record &From, Token Token) {
  bool Opens = Next.opens();
  auto CallerToken = Opens && Next.IsLinked ? From.callerToken() : Unnamed;
  adoptCaller(CallerToken);
  Hop Arriving = Hop::of(Next, From.Bytes.data());
  Call *Known = Calls.findInstance(Arriving.Instance);
  if (Known && Known->Callee != Next.Where->Owner)
    Known = nullptr;
  bool IsWhole = Arriving.continues(Known);
  // An earlier gap or a fork accounts for a coroutine that has not been seen.
  if (!IsWhole && (Known || !Process.HasLostEvents))
    emit(EventKind::Gap, nullptr, nullptr).Cause = GapCause::MissingHop;

  Call &Coroutine = findCoroutine(Next, Arriving);
  if (Opens)
    push(Coroutine, Token, CallerToken);
  else
    Calls.link(Coroutine, innermost(), 0);
  if (!IsWhole)
    emitRestated(Coroutine, /*IsRepeat=*/&Coroutine == Known);
  return Coroutine;
}

Call &CallStack::findCoroutine(const RunEvent &Next, Hop Arriving) {
  Call *Found = Calls.findInstance(Arriving.Instance);
  if (!Found || Found->Callee != Next.Where->Owner) {
    Found = &createRestated(*Next.Where->Owner);
    Calls.setInstance(*Found, Arriving.Instance);
  }
  Found->IsLinked = true;
  Found->Hop = Arriving.Number;
  return *Found;
}

/// The innermost call, which a callee's record may be the first to name.
Call *CallStack::adoptCaller(Token CallerToken) {
  Call *Top = innermost();
  if (!Top && CallerToken != Unnamed) {
    continueIn(CallerToken);
    return innermost();
  }
  if (Top && Top->IsLinked && !Top->Token && !Calls.findToken(CallerToken))
    Calls.setToken(*Top, CallerToken);
  return Top;
}

void CallStack::push(Call &Running, Token Token, format::Token CallerToken) {
  Calls.link(Running, innermost(), Token);
  Running.CallerToken = CallerToken;
  Current = CallRef(&Running);
  Unnamed = 0;
}

void CallStack::pop(Call &Left) {
  if (Call *Above = ifRunning(Left.Parent))
    Current = CallRef(Above);
  else
    continueIn(Left.CallerToken);
}

void CallStack::leave(Call &Left, EventKind How) {
  if (How == EventKind::Suspend && Left.HasInstance) {
    Calls.suspend(Left);
  } else {
    // With no instance id, the coroutine's next stretch cannot be told.
    if (How == EventKind::Suspend)
      emit(EventKind::Forget, &Left, Left.LastSite);
    Calls.close(Left);
  }
  if (How != EventKind::Destroy)
    pop(Left);
}

void CallStack::forget(Call &Lost) {
  if (Lost.HasInstance) {
    Calls.suspend(Lost);
    Lost.WasCutOff = true;
    return;
  }
  emit(EventKind::Forget, &Lost, Lost.LastSite);
  Calls.close(Lost);
}

bool CallStack::isOnStack(const Call *Candidate) const {
  if (!Candidate)
    return false;
  const Call *Each = innermost();
  while (Each && Each->PushSerial > Candidate->PushSerial)
    Each = ifRunning(Each->Parent);
  return Each == Candidate;
}

void CallStack::switchTo(Token Target) {
  Process.HasFibers = true;
  continueIn(Target);
}

void CallStack::land(Token Target) {
  const Call *Landing = Calls.findToken(Target);
  // A target whose entry was lost lies beneath all the calls that are known.
  if (isOnStack(Landing) || (!Landing && !Process.HasFibers)) {
    for (Call *Top = innermost(); Top && Top != Landing; Top = innermost()) {
      // Its token is not known, so this may be the target.
      if (!Landing && Target && Top->IsLinked && !Top->Token)
        return forgetAbove(Target);
      emit(EventKind::Unwind, Top, Top->LastSite).IsTimed = true;
      Calls.close(*Top);
      Current = Top->Parent;
    }
  }
  continueIn(Target);
}

void CallStack::endThread() {
  Unreached.clear();
  land(0);
}

void CallStack::forgetAbove(Token Target) {
  const Call *Kept = Calls.findToken(Target);
  for (Call *Top = innermost(); Top && Top != Kept; Top = innermost()) {
    forget(*Top);
    Current = Top->Parent;
  }
  continueIn(Target);
}

} // namespace lstrace
