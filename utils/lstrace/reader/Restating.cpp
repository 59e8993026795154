// The part of CallStack that gives the open calls again after a gap or a fork.
//
// Each chunk starts with copies of the entries of its thread's open calls. The
// innermost call's entry names its caller, and so on outwards. Those calls are
// pushed from the outermost on, each with its arguments and its kept values. An
// entry that this chain does not reach waits, since a return or a fiber switch
// may lead to it later. If an event still does not fit the innermost call, its
// entry was lost, and a call is made up for it.
#include "reader/CallStack.h"

#include "reader/Parts.h"

#include <set>

using namespace llvm;

namespace lstrace {

using format::Token;

Call &CallStack::createRestated(const Function &Callee) {
  return Calls.create(Callee, NextRestated < RestatedEnd ? NextRestated++ : 0);
}

/// For an event that is not of the innermost call: its call's entry was lost.
Call &CallStack::restateLost(const RunEvent &Next) {
  Call &Lost = createRestated(*Next.Where->Owner);
  Lost.IsLinked = Next.IsLinked;
  Token Running = innermost() ? 0 : Unnamed;
  push(Lost, Next.IsLinked ? Running : 0, Next.IsLinked ? 0 : Running);
  emitRestated(Lost, /*IsRepeat=*/false);
  return Lost;
}

void CallStack::continueIn(Token Target) {
  std::vector<RestatedEntry> Chain;
  if (Target && !Calls.findToken(Target))
    Chain = takeEntries(Target);
  restate(Chain, Target);
}

void CallStack::restart(const ChunkView &From, Token Innermost) {
  RestatedBytes = From.Restated;
  Kept.read(From.Kept, Process.File);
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
  KeptItems = Kept.items();
  restate(Chain, Innermost);
  KeptItems = {};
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
  const RunEvent &Opening = *Open.Opening;
  const Function &Callee = *Opening.Where->Owner;
  const uint8_t *Bytes = Open.Entry.Bytes.data();
  Call *Running = Calls.findToken(Open.Token);
  if (Callee.IsCoroutine)
    Running = &findCoroutine(Opening, Hop::of(Opening, Bytes));
  else if (!Running || Running->Callee != &Callee)
    Running = &createRestated(Callee);

  bool IsRepeat = Running->PushSerial != 0;
  Running->IsLinked = true;
  if (uint64_t This = thisOf(Opening, Open.Entry))
    Running->This = This;
  if (Call *Caller = innermost();
      Caller && Opening.Where->Kind == EventKind::Enter)
    Running->Caller = Caller->Number;
  push(*Running, Open.Token, Open.Entry.callerToken());
  emitRestated(*Running, IsRepeat);

  restateArguments(*Running, Open);
  for (const KeptValues::Item &Each : KeptItems)
    if (Each.Call == Open.Token && Each.Source->Where->Owner == &Callee)
      restateValue(*Running, Each);
}

/// As they were on entry, unless the kept values begin with that. The entry's
/// record may also say where locals live.
void CallStack::restateArguments(Call &Running, const RestatedEntry &Open) {
  for (const RunEvent &Each :
       drop_begin(Open.Entry.Layout->Events, Open.Opening->Index + 1)) {
    if (Each.opens())
      break;
    bool IsAddress = Each.Where->Kind == EventKind::Locate;
    if (!(Each.Where->isArgument() || IsAddress) ||
        any_of(KeptItems, [&](const KeptValues::Item &Last) {
          return Last.Call == Open.Token && Last.Source == &Each;
        }))
      continue;
    Event &Argument = emit(Each.Where->Kind, &Running, Each.Where);
    Argument.IsRestated = true;
    Argument.Source = &Each;
    Argument.Record = Open.Entry.Bytes.data();
  }
}

void CallStack::restateValue(Call &Running, const KeptValues::Item &Last) {
  const Site &Where = *Last.Source->Where;
  Running.LastSite = &Where;
  if ((!has(Where.Kind, format::IsStore) && Where.Kind != EventKind::Locate) ||
      (Where.Kind == EventKind::Change && !targetOf(*Last.Source, Last.Record)))
    return;
  Event &New = emit(Where.Kind, &Running, &Where);
  New.IsRestated = New.IsLast = true;
  New.IsRepeat = Last.IsRepeat;
  New.Source = Last.Source;
  New.Record = Last.Record;
  New.Captured = Last.Captured;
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
