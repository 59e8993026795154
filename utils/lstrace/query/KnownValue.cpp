#include "query/KnownValue.h"

#include "query/Assignment.h"

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

static Value::Part *findSame(Value &Whole, const Value::Part &Wanted) {
  auto IsSame = [&](const Value::Part &Each) {
    return Each.Name == Wanted.Name && Each.Index == Wanted.Index;
  };
  // An element is most often at its own index.
  if (uint64_t(Wanted.Index) < Whole.Parts.size() &&
      IsSame(Whole.Parts[Wanted.Index]))
    return &Whole.Parts[Wanted.Index];
  auto Found = find_if(Whole.Parts, IsSame);
  return Found == Whole.Parts.end() ? nullptr : &*Found;
}

/// Whether `Certain` has all that is known of `Held`.
static bool confirms(const Value &Certain, const Value &Held) {
  if (!Held.hasParts())
    return !Held.isKnown() || Held == Certain;
  return Certain.Is == Held.Is && (!Held.Last || Certain.Last) &&
         all_of(Held.Parts, [&](const Value::Part &Each) {
           const Value::Part *Same =
               findSame(const_cast<Value &>(Certain), Each);
           return confirms(Same ? Same->Held : Value(), Each.Held);
         });
}

bool KnownValue::isStale() const {
  return Certain && !confirms(*Certain, Held);
}

std::vector<StringRef> KnownValue::staleMembers() const {
  std::vector<StringRef> Names;
  if (Certain && Certain->Is == Form::Record)
    for (const Value::Part &Each : Held.Parts)
      if (part(PathStep::member(Each.Name)).isStale())
        Names.push_back(Each.Name);
  return Names;
}

KnownValue KnownValue::part(PathRef Steps) const {
  Path Inside(make_filter_range(Steps, [](const PathStep &Each) {
    return Each.Kind != StepKind::Dereference;
  }));
  KnownValue Part = {partOf(Held, Inside).value_or(Value())};
  if (Certain)
    Part.Certain = partOf(*Certain, Inside).value_or(Value());
  return Part;
}

/// False if it cannot be told what that does to a container.
static bool assignIn(Value &Whole, const Type &Layout, PathRef Steps,
                     const Value &New) {
  if (!findPart(Layout, Steps))
    return assignBeyond(Whole, &Layout, Steps, New) != Effect::Outdated;
  assignPart(Whole, Layout, Steps, New);
  return true;
}

void KnownValue::assign(const Type &Layout, PathRef Steps,
                        const KnownValue &New) {
  if (Steps.empty()) {
    *this = New;
    return;
  }
  if (New.Certain && !Certain)
    Certain = Held;
  if (!assignIn(Held, Layout, Steps, New.Held))
    doubt(Layout, Steps);
  else if (Certain)
    assignIn(*Certain, Layout, Steps, New.certain());
}

void KnownValue::doubt(const Type &Layout, PathRef Steps) {
  while (!findPart(Layout, Steps))
    Steps = Steps.drop_back();
  if (!Certain)
    Certain = Steps.empty() ? Value() : Held;
  assignPart(*Certain, Layout, Steps, Value());
}

/// Visits the containers in a value, but not those that are in their elements.
static void forEachContainer(Value &Held, const Type &Wrapped,
                             function_ref<void(Value &, const Type &)> Visit) {
  const Type &Layout = unwrap(Wrapped);
  if (!Held.isKnown() || Held.Is == Form::Null)
    return;
  if (format::isContainer(Layout.Kind))
    return Visit(Held, Layout);
  if (Layout.Kind == TypeKind::Optional)
    return forEachContainer(Held, *Layout.Element, Visit);
  if (Layout.Kind == TypeKind::Array && Layout.Element->Depth == 0)
    return;
  for (Value::Part &Each : Held.Parts)
    if (std::optional<Member> Part = findPart(
            Layout, Held.Is == Form::Record ? PathStep::member(Each.Name)
                                            : PathStep::element(Each.Index)))
      forEachContainer(Each.Held, *Part->Layout, Visit);
}

/// The container keeps its size, and a map its keys.
static void forgetElements(Value &Container) {
  if (!Container.hasParts() && !Container.IsCut) {
    Container.Length = Container.Text.size();
    Container.IsCut = !Container.Text.empty();
  }
  Container.Text.clear();
  Container.Last = nullptr;
  for (Value::Part &Each : Container.Parts)
    (Container.IsKeyed && !Each.Held.Parts.empty() ? Each.Held.Parts.back().Held
                                                   : Each.Held) = Value();
}

void KnownValue::doubtElements(const Type &Layout,
                               function_ref<bool(const Type &)> MayBeWritten) {
  bool IsAffected = false;
  forEachContainer(Held, Layout, [&](Value &, const Type &Container) {
    IsAffected = IsAffected || MayBeWritten(Container);
  });
  if (!IsAffected)
    return;
  if (!Certain)
    Certain = Held;
  forEachContainer(*Certain, Layout, [&](Value &Each, const Type &Container) {
    if (!MayBeWritten(Container))
      return;
    if (Container.Kind == TypeKind::Referent)
      Each = Value();
    else
      forgetElements(Each);
  });
}

/// `Known` says which parts are missing, as `Whole` may lack more than those.
static void completeIn(Value &Whole, const Value &Known, const Value &Earlier) {
  if (!Known.isKnown() && Known.Why == Value::NotCopied)
    Whole = Earlier;
  // A union's other members are gone, not missing.
  if (!Known.hasParts() || Whole.Is != Earlier.Is || Earlier.IsKeyed ||
      (Known.Is == Form::Array && !Known.IsCut) ||
      any_of(Earlier.Parts,
             [](const auto &Each) { return Each.Held.IsOverlaid; }))
    return;
  Value Merged = Earlier;
  for (Value::Part &Each : Merged.Parts)
    if (const Value::Part *Newer = findSame(const_cast<Value &>(Known), Each)) {
      const Value::Part *Own = findSame(Whole, Each);
      Value Part = Own ? Own->Held : Value();
      completeIn(Part, Newer->Held, Each.Held);
      Each.Held = std::move(Part);
    }
  for (Value::Part &Each : Whole.Parts)
    if (!findSame(Merged, Each))
      Merged.Parts.push_back(Each);
  if (Merged.Is == Form::Array)
    std::ranges::sort(Merged.Parts, {}, &Value::Part::Index);
  Whole = std::move(Merged);
}

void KnownValue::complete(const KnownValue &Earlier) {
  if (Earlier.Certain && !Certain)
    Certain = Held;
  if (Certain)
    completeIn(*Certain, Held, Earlier.certain());
  completeIn(Held, Value(Held), Earlier.Held);
}

} // namespace lstrace
