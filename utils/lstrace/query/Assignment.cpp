#include "query/Assignment.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

/// Keeps a call's memory bounded, whatever it writes.
static constexpr size_t MaxElements = 1024;

static bool overlap(const Member &A, const Member &B) {
  auto End = [](const Member &Part) {
    return Part.BitOffset +
           (Part.BitSize ? Part.BitSize : Part.Layout->Size * 8);
  };
  return A.BitOffset < End(B) && B.BitOffset < End(A);
}

static void assignLetter(Value &Text, uint64_t Index, const Value &Letter) {
  if (Text.Is != Form::String) {
    Text = Form::String;
    Text.IsCut = true;
  }
  Text.Raw.clear();
  size_t Length = Text.Text.size();
  if (Index > Length)
    return;
  bool IsNul = Letter.Text == StringRef("\0", 1);
  if (IsNul || Letter.Is != Form::Char) {
    Text.Text.resize(Index);
    Text.IsCut = !IsNul;
  } else if (Index < Length) {
    Text.Text.replace(Index, 1, Letter.Text);
  } else {
    // What followed the NUL is not known.
    Text.IsCut = true;
    if (Length < MaxElements)
      Text.Text += Letter.Text;
  }
}

static Value *elementToAssign(Value &Array, const Type &Layout, int64_t Index) {
  if (Array.Is != Form::Array) {
    Array = Form::Array;
    Array.IsCut = true;
  }
  auto Found =
      std::ranges::lower_bound(Array.Parts, Index, {}, &Value::Part::Index);
  if (Found != Array.Parts.end() && Found->Index == Index)
    return &Found->Held;
  if (Array.Parts.size() >= MaxElements)
    return nullptr;
  Found = Array.Parts.insert(Found, {"", Index, Value()});
  Array.IsCut = Array.Parts.size() != Layout.Count;
  return &Found->Held;
}

static Value *memberToAssign(Value &Record, const Type &Layout,
                             const Member &Place) {
  if (Record.Is != Form::Record)
    Record = Form::Record;
  auto IsAnonymous = [](const Member &Each) { return Each.Name.empty(); };
  if (Layout.Kind == TypeKind::Union || any_of(Layout.Members, IsAnonymous))
    erase_if(Record.Parts, [&](const Value::Part &Other) {
      std::optional<Member> Its =
          findPart(Layout, PathStep::member(Other.Name));
      return Other.Name != Place.Name && Its && overlap(*Its, Place);
    });
  auto Found = std::ranges::find(Record.Parts, Place.Name, &Value::Part::Name);
  if (Found == Record.Parts.end())
    Found = Record.Parts.insert(Found, {Place.Name, 0, Value()});
  return &Found->Held;
}

void assignPart(Value &Whole, const Type &Wrapped, PathRef Steps,
                const Value &New) {
  if (Steps.empty()) {
    Whole = New;
    return;
  }
  const Type &Layout = unwrap(Wrapped);
  if (Layout.isCharArray() && Layout.Element->Size == 1)
    return assignLetter(Whole, Steps.front().Index, New);
  assert(findPart(Layout, Steps.front()) && "use assignBeyond for this path");
  Member Place = *findPart(Layout, Steps.front());
  if (Value *Part = Layout.isRecord()
                        ? memberToAssign(Whole, Layout, Place)
                        : elementToAssign(Whole, Layout, Steps.front().Index))
    assignPart(*Part, *Place.Layout, Steps.drop_front(), New);
}

static Effect assignInString(Value &Text, PathRef Steps, const Value &Letter) {
  if (Steps.size() != 1 || !Steps.front().isIndex() ||
      Letter.Is != Form::Char || Letter.Text.size() != 1 || !isASCII(Text.Text))
    return Effect::Outdated;
  if (uint64_t(Steps.front().Index) >= Text.Text.size())
    return Effect::None;
  Text.Text[Steps.front().Index] = Letter.Text.front();
  return Effect::Assigned;
}

Effect assignBeyond(Value &Whole, const Type *Layout, PathRef Steps,
                    const Value &New) {
  if (Steps.empty()) {
    Whole = New;
    return Effect::Assigned;
  }
  const PathStep &Step = Steps.front();
  if (Step.Kind == StepKind::Dereference) {
    if (!Layout || unwrap(*Layout).Kind != TypeKind::Optional)
      return Effect::None;
    return assignBeyond(Whole, unwrap(*Layout).Element, Steps.drop_front(),
                        New);
  }
  // A pointer is shown as its text, too.
  if (Whole.Is == Form::String)
    return assignInString(Whole, Steps, New);
  // Other values may share it.
  if (Whole.Last)
    Whole.Last = std::make_shared<Value>(*Whole.Last);
  if (const Value *Part = partOf(Whole, Step)) {
    std::optional<Member> Inner =
        Layout ? findPart(*Layout, Step) : std::nullopt;
    return assignBeyond(const_cast<Value &>(*Part),
                        Inner ? Inner->Layout : nullptr, Steps.drop_front(),
                        New);
  }
  bool IsPastCopy = Step.isIndex() && Whole.IsCut && !Whole.IsKeyed;
  return Whole.Is == Form::Array && !IsPastCopy ? Effect::Outdated
                                                : Effect::None;
}

} // namespace lstrace
