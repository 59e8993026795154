#include "query/StateView.h"

using namespace llvm;

namespace lstrace {

NamedValue StateView::of(const Call &In, const Frame &Values,
                         const Locals::Entry &Own) const {
  Extent Where = Own.extentIn(In);
  const KnownMemory *Memory =
      Where.HasAddress ? MemoryFor(Where, Values.neededSince(Own)) : nullptr;
  NamedValue Found = {Memory ? Memory->read(Own, Where, Values) : Own.asSeen()};
  // The ring has lost its address, so stores through pointers would be missed.
  if (!Where.HasAddress && Values.IsRestated && Own.Subject &&
      Own.Subject->IsWatched)
    Found.Known.Certain.emplace();
  if (Where)
    Found.Where = {Where};
  Found.Layout = Own.Subject ? Own.Subject->Layout : Where.Layout;
  return Found;
}

NamedValue StateView::of(const Location &Where) const {
  const KnownMemory *Memory = MemoryFor(Where.Holder, Moment::first());
  return {Memory ? Memory->read(Where) : KnownValue(), Where, Where.layout()};
}

std::optional<NamedValue> StateView::thisOf(const Call &In) {
  if (const Type *Class = WriteLocator::classOf(In))
    return NamedValue{
        .Known = {{Value::Form::Address, APSInt::getUnsigned(In.This)}},
        .Pointee = Class};
  return std::nullopt;
}

std::optional<Extent> StateView::pointeeOf(const NamedValue &Pointer) const {
  const Value &Held = Pointer.Known.Held;
  const Type *Layout = Pointer.Layout;
  if (Layout && unwrap(*Layout).Kind == TypeKind::Optional)
    Layout = unwrap(*Layout).Element;
  const Type *Pointee = Layout && Held.Is == Value::Form::Address
                            ? Types.pointeeOf(*Layout)
                            : Pointer.Pointee;
  if (!Pointee)
    return std::nullopt;
  return Extent::at(Held.Number.getLimitedValue(), *Pointee);
}

NamedValue StateView::part(const NamedValue &Whole, PathRef Steps) const {
  if (Steps.empty())
    return Whole;
  const PathStep &Step = Steps.front();
  bool IsOptional =
      Whole.Layout && unwrap(*Whole.Layout).Kind == TypeKind::Optional;
  bool IsDereference = Step.Kind == StepKind::Dereference;
  if (std::optional<Extent> Target = pointeeOf(Whole);
      Target && (IsDereference || Step.isIndex())) {
    Target->FirstBit += 8 * Step.Index * Target->Layout->Size;
    // Only the part that is asked for is put together, of what may be large.
    Location Reached = {*Target};
    for (Steps = Steps.drop_front();
         !Steps.empty() && findPart(*Reached.Holder.Layout, Steps.front());
         Steps = Steps.drop_front())
      Reached = Reached.part(Steps.front());
    NamedValue Pointee = of(Reached);
    if (Whole.Known.isStale())
      Pointee.Known.Certain.emplace();
    return part(Pointee, Steps);
  }
  if (IsDereference && !IsOptional)
    return {};
  NamedValue Part = {Whole.Known.part(Step)};
  if (Whole.Where) {
    Part.Where = Whole.Where->part(Step);
    Part.Layout = Part.Where->layout();
    // An element past those that were copied may be known by itself.
    if (!Part.Known.Held.isKnown() && !Part.Where->Beyond.empty() &&
        Part.Where->Holder.HasAddress)
      Part = of(*Part.Where);
  }
  return part(Part, Steps.drop_front());
}

std::optional<NamedValue> StateView::find(const Call &In, const Frame &Values,
                                          PathRef Steps, uint32_t Line) const {
  auto From = [&](const Locals::Entry &Own) {
    return part(of(In, Values, Own), Steps.drop_front(Own.Steps.size()));
  };
  std::optional<NamedValue> Found;
  if (const Locals::Entry *Root =
          Values.Variables.holderOf(Steps.front(), Line))
    Found = From(*Root);
  else if (std::optional<NamedValue> This = thisOf(In);
           This && Steps.front().Name == "this")
    Found = part(*This, Steps.drop_front());
  // A path with no layout along it is known if the call has stored to it.
  for (const Locals::Entry &Each : reverse(Values.Variables.entries()))
    if ((!Found || !Found->Known.Held.isKnown()) && !Each.Subject &&
        startsWith(Steps, Each.Steps))
      Found = From(Each);
  return Found;
}

} // namespace lstrace
