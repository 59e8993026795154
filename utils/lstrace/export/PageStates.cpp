#include "export/PageStates.h"

#include "render/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lstrace {

static constexpr int64_t None = -1;

PageStates::PageStates(const Selection &Chosen, PageTables &Tables)
    : Tables(Tables), Events(Chosen.traces()), State(Chosen.traces()) {
  for (Selection::Cursor All(Chosen); const Event *Next = All.nextShown();)
    for (const Call *Open = Next->In;
         Open && ShownCalls.insert({Next->On->File, Open->Number}).second;)
      Open = Open->Parent.get();
}

void PageStates::noteRenewal(const Event &From, const Extent &Fresh) {
  auto First = Stored.lower_bound(Fresh.FirstBit),
       Last = Stored.lower_bound(Fresh.endBit());
  if (First == Last)
    return;
  Stored.erase(First, Last);
  Renewals.push_back({Index, rowOf(Fresh, *From.On)});
}

WriteOutline PageStates::observe(const Event &Next) {
  Count += !Next.isHidden();
  if (Next.startsCall()) {
    IsShown[*Next.In] = ShownCalls.contains({Next.On->File, Next.In->Number});
    Lists[*Next.In].clear();
  }
  State.observe(Next, Next.In && IsShown[*Next.In]);
  if (Next.renewsMemory())
    noteRenewal(Next, Extent::ofRenewal(Next));
  else if (Next.endsCall())
    for (const WriteOutline &Each : expiriesOf(Next))
      noteRenewal(Next, Each.Target);
  return Locator.observe(Next);
}

static int64_t intern(const PageRow &Row, std::map<PageRow, int64_t> &Ids,
                      std::vector<PageRow> &Rows) {
  auto [Found, IsNew] = Ids.try_emplace(Row, Rows.size());
  if (IsNew)
    Rows.push_back(Row);
  return Found->second;
}

int64_t PageStates::rowOf(const Extent &Where, const Thread &On,
                          PageRow Element) {
  if (!Where.HasAddress)
    return None;
  PageRow Row = {On.File->header().Process,
                 static_cast<int64_t>(Where.FirstBit),
                 static_cast<int64_t>(Where.Bits), Tables.layout(Where.Layout)};
  Row.append(Element);
  return intern(Row, ExtentIds, Extents);
}

int64_t PageStates::rowOf(const Locals::Entry &Own) {
  const Variable *Named = Own.Subject;
  return intern({Tables.text(printable(spell(Own.Steps))),
                 Named ? Named->Line : 0, Named ? Named->LastLine : 0,
                 Named ? Named->Column : 0},
                VariableIds, Variables);
}

/// Adds a row for each of the call's entries that has changed.
void PageStates::list(const Call &Open, int64_t Row, const Event &Now) {
  const Frame &Own = State.ownFrame(Open);
  std::vector<Listed> &All = Lists[Open];
  // The list is put in the entries' order, so what is left after them has gone.
  auto Unmatched = All.begin();
  for (const Locals::Entry &Each : Own.Variables.entries()) {
    auto Same = std::find_if(Unmatched, All.end(), [&](const Listed &Old) {
      return Old.Subject == Each.Subject && Old.Steps == Each.Steps;
    });
    bool IsNew = Same == All.end(), IsStored = IsNew || Same->At != Each.At;
    if (IsNew)
      Unmatched =
          All.insert(Unmatched, {Each.Subject, Each.Steps, rowOf(Each)});
    else
      std::rotate(Unmatched, Same, Same + 1);
    Listed &Shown = *Unmatched++;
    Shown.At = Each.At;
    if (Each.At == Moment::before(Now))
      Shown.Store = Index;
    // Most are locals that nothing else writes, and may be too large to copy.
    bool IsPlain =
        Each.isLocal() && !Each.isPartlyDoubted() &&
        State.memoryOf(Open).agreesWith(Each, Each.extentIn(Open), Own);
    KnownValue Known =
        IsPlain ? KnownValue() : State.viewFor(Open).of(Open, Own, Each).Known;
    const Value &Held = IsPlain ? Each.Held : Known.Held;
    int64_t Stale = 0;
    if (IsPlain ? Each.IsStale : Known.isStale())
      Stale = Tables.text(Known.staleMembers().empty()
                              ? "*"
                              : printable(join(Known.staleMembers(), " ")));
    bool WasPlain = std::exchange(Shown.IsPlain, IsPlain);
    if (!IsStored && Stale == Shown.Stale &&
        ((IsPlain && WasPlain) || Held == Shown.Held))
      continue;
    Shown.Stale = Stale;
    States.push_back({Index, Row, Shown.Variable,
                      Tables.changedValue(Shown.Held, Held), Stale, Shown.Store,
                      rowOf(Each.extentIn(Open), *Now.On)});
  }
  for (const Listed &Gone : make_range(Unmatched, All.end()))
    States.push_back({Index, Row, Gone.Variable});
  All.erase(Unmatched, All.end());
}

PageRow PageStates::advanceTo(const Event &Shown, int64_t NewIndex, int64_t Row,
                              int64_t CallerRow) {
  Index = NewIndex;
  const Event *Next;
  while ((Next = Events.next(/*WithRenewals=*/true)) &&
         (Next->On->Index != Shown.On->Index || Next->id() != Shown.id()))
    observe(*Next);
  if (!Next)
    return {};
  std::optional<Store> Decoded;
  std::optional<Value> Old;
  if (Next->isStore()) {
    Decoded = decodeStore(*Next);
    Old = State.ownFrame(*Next->In).Variables.before(*Next, *Decoded);
  }
  WriteOutline Outline = observe(*Next);
  if (Row != None)
    list(*Next->In, Row, *Next);
  if (CallerRow != None && Next->In->Parent.get())
    list(*Next->In->Parent.get(), CallerRow, *Next);
  if (!Decoded)
    return {};
  Write Made(Outline, *Next, &*Decoded);
  PageRow Element;
  if (Made.Element) {
    Path Named = {PathStep::member("x")};
    append_range(Named, Made.Element->Beyond);
    Element = {rowOf(Made.Element->Holder, *Next->On),
               Tables.text(printable(spell(Named)).substr(1))};
  }
  if (Made.Target.HasAddress)
    Stored.insert(Made.Target.FirstBit);
  return {Old && *Old != Decoded->New ? Tables.text(TextStyle().value(*Old))
                                      : 0,
          rowOf(Made.Target, *Next->On, Element)};
}

uint64_t PageStates::finish() {
  while (const Event *Next = Events.next())
    Count += !Next->isHidden();
  return Count;
}

void PageStates::write(JsonWriter &Json) const {
  writeRows(Json, "variables", Variables);
  writeRows(Json, "states", States);
  writeRows(Json, "extents", Extents);
  writeRows(Json, "renewals", Renewals);
}

} // namespace lstrace
