#include "reader/Path.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

PathStep PathStep::keyed(Value Key) {
  if (Key.Is == Form::Integer && Key.Number.isRepresentableByInt64())
    return element(Key.Number.getExtValue());
  if (!Key.isKnown() || Key.hasParts() || Key.Is == Form::Address ||
      Key.Is == Form::Null)
    Key = Value();
  return {.Kind = StepKind::Subscript,
          .Key = std::make_shared<Value>(std::move(Key))};
}

/// A user names an enumerator without its number, and a real without its type.
static bool isSameKey(const Value &A, const Value &B) {
  if (A.Is != B.Is)
    return false;
  if (A.Is == Form::Real)
    return A.realAs(*B.Semantics) == B.real() ||
           B.realAs(*A.Semantics) == A.real();
  return A.Is == Form::Enumerator ? A.Text == B.Text : A == B;
}

bool PathStep::operator==(const PathStep &Other) const {
  return Kind == Other.Kind && Index == Other.Index && Name == Other.Name &&
         (Key && Other.Key ? isSameKey(*Key, *Other.Key) : Key == Other.Key);
}

const Type &unwrap(const Type &Layout) {
  const Type *Inner = &Layout;
  while (Inner->Kind == TypeKind::Wrapper)
    Inner = Inner->Element;
  return *Inner;
}

static std::optional<Member> findMember(const Type &Record, StringRef Name,
                                        unsigned &VisitsLeft) {
  for (const Member &Each : Record.Members) {
    if (Each.Name == Name)
      return Each;
    if (!Each.Name.empty() || VisitsLeft == 0)
      continue;
    if (auto Inner = findMember(*Each.Layout, Name, --VisitsLeft)) {
      Inner->BitOffset += Each.BitOffset;
      return Inner;
    }
  }
  return std::nullopt;
}

std::optional<Member> findPart(const Type &Whole, const PathStep &Step) {
  std::optional<Member> Part;
  unsigned MaxAnonymous = 1024;
  if (Whole.Kind == TypeKind::Wrapper) {
    Part = findPart(*Whole.Element, Step);
    if (Part)
      Part->BitOffset += Whole.Offset * 8;
  } else if (Whole.Kind == TypeKind::Array) {
    if (Step.isIndex() && Step.Index >= 0)
      Part = {"", Whole.Element, Step.Index * Whole.Element->Size * 8, 0};
  } else if (Whole.isRecord() && Step.Kind == StepKind::Member) {
    Part = findMember(Whole, Step.Name, MaxAnonymous);
  }
  return Part;
}

std::optional<Member> findPart(const Type &Whole, PathRef Steps) {
  Member Found = {"", &Whole, 0, 0};
  for (const PathStep &Step : Steps) {
    std::optional<Member> Part = findPart(*Found.Layout, Step);
    if (!Part)
      return std::nullopt;
    Part->BitOffset += Found.BitOffset;
    Found = *Part;
  }
  return Found;
}

const Value *partOf(const Value &Whole, const PathStep &Step) {
  ArrayRef Parts = Whole.Parts;
  if (Whole.IsKeyed) {
    if (Step.Key && (!Step.Key->isKnown() || Step.Key->IsCut))
      return nullptr;
    for (const Value::Part &Each : Parts)
      if (ArrayRef Pair = Each.Held.Parts;
          Pair.size() == 2 && PathStep::keyed(Pair[0].Held) == Step)
        return &Pair[1].Held;
    return nullptr;
  }
  if (Step.Kind != StepKind::Member && !Step.isIndex())
    return nullptr;
  // An element is most often at its own index.
  if (uint64_t(Step.Index) < Parts.size() &&
      Parts[Step.Index].Index == Step.Index)
    Parts = Parts.drop_front(Step.Index);
  for (const Value::Part &Each : Parts)
    if (Each.Name == Step.Name && Each.Index == Step.Index)
      return &Each.Held;
  bool IsLast = Step.isIndex() && uint64_t(Step.Index) + 1 == Whole.Length;
  return IsLast ? Whole.Last.get() : nullptr;
}

std::optional<Value> partOf(const Value &Whole, PathRef Steps) {
  if (Steps.empty())
    return Whole;
  const PathStep &Step = Steps.front();
  if (Whole.Is == Form::String && Steps.size() == 1 && Step.isIndex() &&
      uint64_t(Step.Index) < Whole.Text.size() &&
      isASCII(StringRef(Whole.Text).take_front(Step.Index + 1)))
    return Value(Form::Char, Whole.Text.substr(Step.Index, 1));
  const Value *Part = partOf(Whole, Step);
  return Part ? partOf(*Part, Steps.drop_front()) : std::nullopt;
}

} // namespace lstrace
