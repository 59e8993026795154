#include "query/Path.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lstrace {

static bool consumeName(StringRef &Text, Path &Steps) {
  StringRef Name = Text.take_while([](char Letter) {
    return isAlnum(Letter) || Letter == '_' || Letter == '$' ||
           !isASCII(Letter);
  });
  if (Name.empty() || isDigit(Name.front()))
    return false;
  Steps.push_back({Name});
  Text = Text.drop_front(Name.size());
  return true;
}

static bool consumeSteps(StringRef &Text, Path &Steps, unsigned DepthLeft) {
  if (DepthLeft == 0)
    return false;
  if (Text.consume_front("*")) {
    bool Found = consumeSteps(Text, Steps, DepthLeft - 1);
    Steps.push_back({"*"});
    return Found;
  }
  if (Text.consume_front("(") ? !consumeSteps(Text, Steps, DepthLeft - 1) ||
                                    !Text.consume_front(")")
                              : !consumeName(Text, Steps))
    return false;
  for (;;) {
    if (Text.consume_front("[")) {
      if (Text.consumeInteger(10, Steps.emplace_back().Index) ||
          !Text.consume_front("]"))
        return false;
      continue;
    }
    if (Text.consume_front("->"))
      Steps.push_back({"*"});
    else if (!Text.consume_front("."))
      return true;
    if (!consumeName(Text, Steps))
      return false;
  }
}

std::optional<Path> consumePath(StringRef &Text) {
  constexpr unsigned MaxNesting = 16;
  StringRef Rest = Text;
  Path Steps;
  if (!consumeSteps(Rest, Steps, MaxNesting))
    return std::nullopt;
  Text = Rest;
  return Steps;
}

Path parsePath(StringRef Text) {
  StringRef Rest = Text;
  std::optional<Path> Steps = consumePath(Rest);
  return Steps && Rest.empty() ? std::move(*Steps) : Path{{Text}};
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
  const Type &Layout = unwrap(Whole);
  if (Layout.Kind == TypeKind::Array && Step.Name.empty() && Step.Index >= 0)
    return Member{"", Layout.Element, Step.Index * Layout.Element->Size * 8, 0};
  unsigned MaxAnonymous = 1024;
  if (Layout.isRecord() && !Step.Name.empty())
    return findMember(Layout, Step.Name, MaxAnonymous);
  return std::nullopt;
}

const Type *typeAt(const Variable &Subject, PathRef Steps) {
  const Type *Layout = Subject.Layout;
  for (const PathStep &Step : Steps.drop_front()) {
    std::optional<Member> Part = findPart(*Layout, Step);
    if (!Part)
      return nullptr;
    Layout = Part->Layout;
  }
  return Layout;
}

std::optional<Value> partOf(const Value &Whole, PathRef Steps) {
  if (Steps.empty())
    return Whole;
  const PathStep &Step = Steps.front();
  if (Whole.Is == Value::Form::String && Steps.size() == 1 &&
      Step.Name.empty() && uint64_t(Step.Index) < Whole.Text.size() &&
      isASCII(StringRef(Whole.Text).take_front(Step.Index + 1)))
    return Value(Value::Form::Char, Whole.Text.substr(Step.Index, 1));
  // An element is most often at its own index.
  ArrayRef Parts = Whole.Parts;
  if (uint64_t(Step.Index) < Parts.size() &&
      Parts[Step.Index].Index == Step.Index)
    Parts = Parts.drop_front(Step.Index);
  for (const Value::Part &Each : Parts)
    if (Each.Name == Step.Name && Each.Index == Step.Index)
      return partOf(Each.Held, Steps.drop_front());
  return std::nullopt;
}

} // namespace lstrace
