#include "debug/Objects.h"

#include "query/Assignment.h"
#include "query/Names.h"
#include "reader/Parts.h"

using namespace llvm;

namespace lstrace {

void Anchors::bind(const Event &Stored) {
  const Site &Where = *Stored.Where;
  if (Where.Steps.size() != 1 || !Where.Subject->IsIndirect)
    return;
  auto &All = Bound[*Stored.In];
  erase_if(All, [&](const auto &Each) { return Each.first == Where.Subject; });
  All.emplace_back(Where.Subject, Stored.lastField());
}

const Type *Anchors::classOf(const Function &Callee) {
  auto [Found, IsNew] = Classes.try_emplace(&Callee);
  if (IsNew)
    for (const Site &Each : Callee.Home->Sites)
      if (Each.Owner == &Callee && Each.Kind == EventKind::Enter &&
          Each.hasAddress())
        Found->second = Each.Layout;
  return Found->second;
}

Anchor Anchors::of(const Event &Stored) {
  const Call &In = *Stored.In;
  if (In.This && !stepsInThis(Stored.Where->Steps).empty())
    return {In.This, classOf(*In.Callee), 2};
  const Variable &Root = variableOf(Stored);
  for (auto [Each, Address] :
       Root.IsIndirect ? ArrayRef(Bound[In]) : ArrayRef(In.Addresses))
    if (Each == &Root)
      return {Address, Root.Layout};
  return {};
}

Write::Write(const Event &From, Anchor Start)
    : At(Moment::before(From)), Call(From.In->Number),
      Stored(decodeStore(From)), Address(memoryOf(From, Stored)), Start(Start),
      IsFromElsewhere(From.isFromElsewhere()), IsSighting(isSighting(From)) {}

bool isSameGlobal(const Variable &A, const Variable &B) {
  return A.IsGlobal && B.IsGlobal && A.Line == B.Line && A.Name == B.Name;
}

std::optional<Object> Object::part(const PathStep &Step) const {
  std::optional<Member> Part = findPart(*Layout, Step);
  if (!Part || Part->BitSize)
    return std::nullopt;
  Object Inner = *this;
  Inner.Layout = Part->Layout;
  if (Address)
    *Inner.Address += Part->BitOffset / 8;
  if (Root)
    Inner.Steps.push_back(Step);
  return Inner;
}

static bool overlaps(const Object &Watched, uint64_t Start, const Type &Other) {
  return Watched.Address &&
         Start <
             *Watched.Address + std::max<uint64_t>(Watched.Layout->Size, 1) &&
         *Watched.Address < Start + std::max<uint64_t>(Other.Size, 1);
}

static bool isNamedBy(const Object &Watched, uint64_t Call,
                      const Variable &Root) {
  if (Watched.Owner)
    return Call == Watched.Owner && &Root == Watched.Root;
  return Watched.Root && isSameGlobal(Root, *Watched.Root);
}

bool Object::mayBeTouched(const Event &Stored, Anchors &Known) const {
  bool HasAddress = Stored.Where->hasAddress();
  if (isNamedBy(*this, Stored.In->Number, variableOf(Stored)) ||
      (HasAddress &&
       overlaps(*this, Stored.lastField(), *Stored.Where->Layout)))
    return true;
  if (!Address || (!HasAddress && Stored.In->Addresses.empty()))
    return false;
  Anchor Start = Known.of(Stored);
  return Start.Layout && overlaps(*this, Start.Address, *Start.Layout);
}

/// The steps to a part of that shape at that offset, if there is one.
static std::optional<Path> stepsTo(const Type &Whole, uint64_t Offset,
                                   const Type &Wanted) {
  Path Steps = findAliasedPart(Whole, Offset, Wanted);
  std::optional<Member> Part = findPart(Whole, Steps);
  if (!Part || Part->BitSize || Part->BitOffset != Offset * 8 ||
      Part->Layout->Size != Wanted.Size)
    return std::nullopt;
  const Type &Found = unwrap(*Part->Layout), &Sought = unwrap(Wanted);
  if (Found.Kind != Sought.Kind ||
      Found.Members.size() != Sought.Members.size())
    return std::nullopt;
  return Steps;
}

/// Nothing if the steps go on through a pointer, to another object.
static std::optional<Update> updateWithin(const Type &Layout, Path Steps,
                                          const Value &New) {
  const Type *At = &Layout;
  for (const PathStep &Step : Steps) {
    if (Step.Kind == StepKind::Base)
      break;
    if (At && unwrap(*At).Kind == TypeKind::Pointer)
      return std::nullopt;
    if (Step.Kind == StepKind::Dereference &&
        (!At || unwrap(*At).Kind != TypeKind::Optional))
      return std::nullopt;
    std::optional<Member> Part = At ? findPart(*At, Step) : std::nullopt;
    At = Part ? Part->Layout : At ? unwrap(*At).Element : nullptr;
  }
  return Update{std::move(Steps), New};
}

static std::optional<Update> updateByName(const Object &Watched,
                                          const Store &Stored) {
  PathRef Steps = Stored.Steps;
  if (startsWith(Steps, Watched.Steps))
    return updateWithin(*Watched.Layout,
                        Path(Steps.drop_front(Watched.Steps.size())),
                        Stored.shown());
  if (!startsWith(Watched.Steps, Steps))
    return std::nullopt;
  PathRef Inside = PathRef(Watched.Steps).drop_front(Steps.size());
  return Update{{}, partOf(Stored.New, Inside).value_or(Value()), Path(Inside)};
}

/// For a path that passes through the object. It may go on into a container.
static std::optional<Update> updateByPath(const Object &Watched,
                                          const Write &Made) {
  Object At = {Made.Start.Layout, Made.Start.Address};
  PathRef Rest = PathRef(Made.Stored.Steps).drop_front(Made.Start.Steps);
  while (true) {
    uint64_t Offset = *At.Address - *Watched.Address;
    if (Offset < Watched.Layout->Size)
      if (auto Steps = stepsTo(*Watched.Layout, Offset, *At.Layout)) {
        append_range(*Steps, Rest);
        return updateWithin(*Watched.Layout, *Steps, Made.Stored.shown());
      }
    std::optional<Object> Inner =
        Rest.empty() ? std::nullopt : At.part(Rest.front());
    if (!Inner)
      return std::nullopt;
    At = *Inner;
    Rest = Rest.drop_front();
  }
}

static Update updateByAddress(const Object &Watched, const Write &Made) {
  const Store &Stored = Made.Stored;
  uint64_t Offset = *Made.Address - *Watched.Address;
  bool StartsInside = Offset < Watched.Layout->Size;
  if (StartsInside)
    if (auto Steps = stepsTo(*Watched.Layout, Offset, *Stored.Layout))
      return {*Steps, Stored.New};
  if (*Made.Address <= *Watched.Address)
    if (auto Steps = stepsTo(*Stored.Layout, -Offset, *Watched.Layout))
      return {{}, partOf(Stored.New, *Steps).value_or(Value()), *Steps};
  // It was written as another type, so the member that holds it is not known.
  for (const Member &Each : unwrap(*Watched.Layout).Members)
    if (uint64_t Start = Each.BitOffset / 8;
        StartsInside && !Each.Name.empty() && !Each.BitSize &&
        Start <= Offset &&
        Offset + Stored.Layout->Size <= Start + Each.Layout->Size)
      return {{PathStep::member(Each.Name)}, Value()};
  return {};
}

std::optional<Update> Object::updateBy(const Write &Made) const {
  bool IsOverlapped =
      Made.Address && overlaps(*this, *Made.Address, *Made.Stored.Layout);
  if (isNamedBy(*this, Made.Call, *Made.Stored.Subject)) {
    // Each thread has its own thread-local.
    bool IsAnother =
        Address && Made.Address && !IsOverlapped &&
        findPart(*Root->Layout, PathRef(Made.Stored.Steps).drop_front());
    if (auto Change =
            IsAnother ? std::nullopt : updateByName(*this, Made.Stored))
      return Change;
  }
  if (Made.Start.Layout &&
      overlaps(*this, Made.Start.Address, *Made.Start.Layout))
    if (std::optional<Update> Change = updateByPath(*this, Made))
      return Change;
  return IsOverlapped ? std::optional(updateByAddress(*this, Made))
                      : std::nullopt;
}

void Object::apply(const Update &Change, Value &Held) const {
  PathRef Steps = Change.Steps;
  if (!Steps.empty() && Steps.back().Kind == StepKind::Base) {
    Path Inner(Steps);
    for (const Value::Part &Each : Change.New.Parts) {
      Inner.back() = PathStep::member(Each.Name);
      apply({Inner, Each.Held}, Held);
    }
    return;
  }
  if (findPart(*Layout, Steps))
    return assignPart(Held, *Layout, Steps, Change.New);
  if (assignBeyond(Held, Layout, Steps, Change.New) != Effect::Outdated)
    return;
  while (!findPart(*Layout, Steps))
    Steps = Steps.drop_back();
  assignPart(Held, *Layout, Steps, Value());
}

Place Place::part(const PathStep &Step) const {
  if (Beyond.empty())
    if (std::optional<Object> Inner = Holder.part(Step))
      return {*Inner};
  Place Inner = *this;
  Inner.Beyond.push_back(Step);
  return Inner;
}

const Type *Place::layout() const {
  const Type *At = Holder.Layout;
  for (const PathStep &Step : Beyond) {
    if (unwrap(*At).Kind == TypeKind::Optional)
      At = unwrap(*At).Element;
    if (std::optional<Member> Part = findPart(*At, Step))
      At = Part->Layout;
    else if (unwrap(*At).Kind == TypeKind::Sequence)
      At = unwrap(*At).Element;
    else
      return nullptr;
  }
  return At;
}

bool Place::isChangedBy(const Update &Change) const {
  return startsWith(Beyond, Change.Steps) || startsWith(Change.Steps, Beyond);
}

} // namespace lstrace
