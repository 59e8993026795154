#include "query/Condition.h"

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

std::vector<Path> Condition::paths() const {
  std::vector<Path> Paths;
  for (const Node &Each : Nodes)
    if (Each.Does == Operator::Read)
      Paths.push_back(Each.Steps);
  return Paths;
}

std::optional<bool> Condition::relate(const Node &At, const Value &A,
                                      const Value &B) const {
  const Node &Left = Nodes[At.Left], &Right = Nodes[At.Right];
  auto IsSpread = [](const Node &Side, const Value &Held) {
    return Held.hasParts() && Side.Steps == Path{PathStep::member(Any)};
  };
  if (IsSpread(Left, A))
    return any_of(A.Parts, [&](const Value::Part &Each) {
      return relate(At, Each.Held, B) == true;
    });
  if (IsSpread(Right, B))
    return any_of(B.Parts, [&](const Value::Part &Each) {
      return relate(At, A, Each.Held) == true;
    });
  if (At.Does == Operator::Contains)
    return contains(A, B);
  // An empty optional and a null pointer equal null; the number 0 does not.
  if ((Left.Literal.Is == Form::Null || Right.Literal.Is == Form::Null) &&
      A.Is != B.Is && A.isKnown() && B.isKnown())
    return At.Accepts(std::partial_ordering::unordered);
  std::optional<std::partial_ordering> Order = order(A, B);
  return Order ? std::optional(At.Accepts(*Order)) : std::nullopt;
}

std::optional<bool> Condition::test(const Node &At, Lookup ValueOf) const {
  std::optional<Value> Held = evaluate(At, ValueOf);
  if (!Held)
    return std::nullopt;
  return order(*Held, Value::integer(0)) != std::partial_ordering::equivalent;
}

static std::optional<Value> asValue(std::optional<bool> Truth) {
  return Truth ? std::optional(Value::boolean(*Truth)) : std::nullopt;
}

std::optional<Value> Condition::evaluate(const Node &At, Lookup ValueOf) const {
  const Node &Left = Nodes[At.Left], &Right = Nodes[At.Right];
  switch (At.Does) {
  case Operator::Literal:
    return At.Literal;
  case Operator::Read:
    return ValueOf(At.Steps);
  case Operator::Size:
    return sizeOf(evaluate(Left, ValueOf).value_or(Value()));
  case Operator::Not: {
    std::optional<bool> Truth = test(Left, ValueOf);
    return asValue(Truth ? std::optional(!*Truth) : std::nullopt);
  }
  case Operator::And:
  case Operator::Or: {
    bool Deciding = At.Does == Operator::Or;
    std::optional<bool> A = test(Left, ValueOf), B = test(Right, ValueOf);
    if (A == Deciding || B == Deciding)
      return Value::boolean(Deciding);
    return asValue(A && B ? A : std::nullopt);
  }
  default:
    std::optional<Value> A = evaluate(Left, ValueOf);
    std::optional<Value> B = evaluate(Right, ValueOf);
    if (!A || !B)
      return std::nullopt;
    return At.Does == Operator::Compute ? compute(At.Computes, *A, *B)
                                        : asValue(relate(At, *A, *B));
  }
}

} // namespace lstrace
