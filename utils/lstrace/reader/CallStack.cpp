#include "reader/CallStack.h"

#include "reader/Parts.h"

#include <set>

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
  return New;
}

// The reader spends most of its time here. What is rare is kept out of line.
[[gnu::flatten]] void CallStack::apply(const Record &Next, Token Token,
                                       ArrayRef<Capture> Captures) {
  size_t LostCaptures = Next.Layout->CaptureCount - Captures.size();
  const Capture *NextCapture = Captures.data();
  for (ArrayRef Steps = Next.Layout->Steps; !Steps.empty();) {
    const Step &Each = Steps.front();
    Steps = Steps.drop_front(1 + Each.StoresAfter);
    const Capture *Captured = nullptr;
    if (Each.IsCaptured && LostCaptures)
      --LostCaptures;
    else if (Each.IsCaptured)
      Captured = NextCapture++;

    auto Kind = Each.Where->Kind;
    Call *In;
    switch (Kind) {
    case EventKind::Enter:
      In = &enter(Each, Next, Token);
      break;
    case EventKind::Resume:
    case EventKind::Destroy:
      In = &resume(Each, Next, Token);
      break;
    default:
      if (Each.MayBeNoEvent && !isEvent(Each, Next, Captured))
        continue;
      In = innermost();
      if (!In || In->Callee != Each.Where->Owner ||
          In->IsLinked != Each.IsLinked) [[unlikely]]
        In = &restateLost(Each);
    }

    In->LastSite = (&Each)[Each.StoresAfter].Where;
    if (Kind == EventKind::Line)
      continue;
    Event &New = emit(Kind, In, Each.Where);
    New.IsTimed = Next.hasTicks();
    New.StoresAfter = Each.StoresAfter;
    New.Source = &Each;
    New.Record = Next.Bytes.data();
    New.Captured = Captured;
    if (has(Kind, format::EndsCall | format::ClosesStretch))
      leave(*In, Kind);
  }
}

[[gnu::noinline]] bool CallStack::isEvent(const Step &Next, const Record &From,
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

void CallStack::mark(const Capture *Label) {
  Call *In = innermost();
  Event &New = emit(EventKind::Mark, In, In ? In->LastSite : nullptr);
  New.IsTimed = true;
  New.Captured = Label;
}

[[gnu::noinline]] void CallStack::gap(GapCause Cause) {
  emit(EventKind::Gap, innermost(), nullptr).Cause = Cause;
  Process.HasLostEvents = true;
}

/// For an event that is not of the innermost call: its call's entry was lost.
[[gnu::noinline]] Call &CallStack::restateLost(const Step &Next) {
  Call &Lost = Calls.create(*Next.Where->Owner);
  Lost.IsLinked = Next.IsLinked;
  Token Running = innermost() ? 0 : Unnamed;
  push(Lost, Next.IsLinked ? Running : 0, Next.IsLinked ? 0 : Running);
  emitRestated(Lost, /*IsRepeat=*/false);
  return Lost;
}

static uint64_t thisOf(const Step &Opening, const Record &From) {
  return Opening.Where->hasAddress()
             ? Opening.field(Opening.Fields.size() - 1, From.Bytes.data())
             : 0;
}

Call &CallStack::enter(const Step &Next, const Record &From, Token Token) {
  auto CallerToken = Next.IsLinked ? From.callerToken() : Unnamed;
  Call *Caller = adoptCaller(CallerToken);
  Call &New = Calls.create(*Next.Where->Owner);
  New.IsLinked = Next.IsLinked;
  New.Caller = Caller ? Caller->Number : 0;
  New.This = thisOf(Next, From);
  // A restated call has no line until its next event.
  if (Caller && Caller->Callee->Home->HasCallLines &&
      Caller->LastSite != &Caller->Callee->Start)
    New.CallLine = Caller->LastSite->Line;
  if (New.Callee->IsCoroutine)
    Calls.setInstance(New, Hop::of(Next, From.Bytes.data()).Instance);
  push(New, Next.IsLinked ? Token : 0, CallerToken);
  return New;
}

[[gnu::noinline]] Call &CallStack::resume(const Step &Next, const Record &From,
                                          Token Token) {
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

Call &CallStack::findCoroutine(const Step &Next, Hop Arriving) {
  Call *Found = Calls.findInstance(Arriving.Instance);
  if (!Found || Found->Callee != Next.Where->Owner) {
    Found = &Calls.create(*Next.Where->Owner);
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
  while (Each && Each->Stretch > Candidate->Stretch)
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

[[gnu::noinline]] void CallStack::continueIn(Token Target) {
  std::vector<RestatedEntry> Chain;
  if (Target && !Calls.findToken(Target))
    Chain = takeEntries(Target);
  restate(Chain, Target);
}

void CallStack::restart(ArrayRef<uint8_t> Restated, Token Innermost) {
  RestatedBytes = Restated;
  Unreached.clear();
  for (const RestatedEntry &Open :
       readRestatedEntries(RestatedBytes, Process.File))
    Unreached.emplace(Open.Token, Open);

  std::vector<RestatedEntry> Chain = takeEntries(Innermost);
  std::set<const Call *> StillOpen;
  for (const RestatedEntry &Open : Chain)
    StillOpen.insert(Calls.findToken(Open.Token));
  const Call *Beneath = Calls.findToken(Innermost);
  for (Call *Each = innermost(); Each && Each != Beneath;
       Each = ifRunning(Each->Parent))
    if (!StillOpen.contains(Each))
      forget(*Each);
  restate(Chain, Innermost);
}

/// Follows callers from `Innermost`, and leaves it at the first with no entry.
std::vector<RestatedEntry> CallStack::takeEntries(Token &Innermost) {
  std::vector<RestatedEntry> Chain;
  while (auto Found = Unreached.extract(Innermost)) {
    Chain.push_back(Found.mapped());
    Innermost = Chain.back().Entry.callerToken();
  }
  return Chain;
}

void CallStack::restate(ArrayRef<RestatedEntry> Chain, Token Beneath) {
  Current = CallRef(Beneath ? Calls.findToken(Beneath) : nullptr);
  Unnamed = innermost() ? 0 : Beneath;
  for (const RestatedEntry &Open : reverse(Chain))
    restate(Open);
}

void CallStack::restate(const RestatedEntry &Open) {
  const Step &Opening = *Open.Opening;
  const Function &Callee = *Opening.Where->Owner;
  const uint8_t *Bytes = Open.Entry.Bytes.data();
  Call *Running = Calls.findToken(Open.Token);
  if (Callee.IsCoroutine)
    Running = &findCoroutine(Opening, Hop::of(Opening, Bytes));
  else if (!Running || Running->Callee != &Callee)
    Running = &Calls.create(Callee);

  bool IsRepeat = Running->Stretch != 0;
  Running->IsLinked = true;
  if (uint64_t This = thisOf(Opening, Open.Entry))
    Running->This = This;
  if (Call *Caller = innermost();
      Caller && Opening.Where->Kind == EventKind::Enter)
    Running->Caller = Caller->Number;
  push(*Running, Open.Token, Open.Entry.callerToken());
  emitRestated(*Running, IsRepeat);

  const Step *End =
      Open.Entry.Layout->Steps.data() + Open.Entry.Layout->Steps.size();
  for (const Step *Each = &Opening + 1; Each != End && !Each->opens(); ++Each) {
    if (Each->Where->Kind != EventKind::Store ||
        !(Each->Where->Flags & format::SiteIsArgument))
      continue;
    Event &Argument = emit(EventKind::Store, Running, Each->Where);
    Argument.IsRestated = true;
    Argument.Source = Each;
    Argument.Record = Bytes;
  }
}

Event &CallStack::emitRestated(Call &Open, bool IsRepeat) {
  Open.LastSite = &Open.Callee->Start;
  Open.Keys.clear();
  Event &New = emit(EventKind::Enter, &Open, Open.LastSite);
  New.IsRestated = true;
  New.IsRepeat = IsRepeat;
  return New;
}

} // namespace lstrace
