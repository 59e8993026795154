#include "query/Operators.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

std::optional<Value> asNumber(const Value &Held) {
  switch (Held.Is) {
  case Form::Real:
    return Held;
  case Form::Bool:
  case Form::Integer:
  case Form::Enumerator:
  case Form::Address:
    return Value(Form::Integer, Held.Number);
  case Form::Null:
    return Value::integer(0);
  case Form::Char:
    if (Held.Text.size() == 1)
      return Value::integer(static_cast<int8_t>(Held.Text.front()));
    [[fallthrough]];
  default:
    return std::nullopt;
  }
}

double toDouble(const Value &Number) {
  return Number.realAs(APFloat::IEEEdouble()).convertToDouble();
}

/// Two reals meet at the lesser precision, so that a `float` can equal 0.1.
static const fltSemantics &commonPrecision(const Value &A, const Value &B) {
  if (A.Is != B.Is)
    return APFloat::IEEEquad();
  return *(A.Number.getBitWidth() < B.Number.getBitWidth() ? A : B).Semantics;
}

static std::partial_ordering orderNumbers(const Value &A, const Value &B) {
  if (A.Is == Form::Integer && B.Is == Form::Integer)
    return APSInt::compareValues(A.Number, B.Number) <=> 0;
  const fltSemantics &Precision = commonPrecision(A, B);
  APFloat::cmpResult Result = A.realAs(Precision).compare(B.realAs(Precision));
  if (Result == APFloat::cmpUnordered)
    return std::partial_ordering::unordered;
  return Result <=> APFloat::cmpEqual;
}

std::optional<std::partial_ordering> order(const Value &A, const Value &B) {
  // Enums can share a name, so a name's number is not to be trusted.
  if (A.Is == Form::Enumerator && B.Is == A.Is && A.Text == B.Text)
    return std::partial_ordering::equivalent;
  if (auto X = asNumber(A), Y = asNumber(B); X && Y) {
    std::partial_ordering Order = orderNumbers(*X, *Y);
    bool AreOtherNames = A.Is == Form::Enumerator && B.Is == A.Is;
    return AreOtherNames && std::is_eq(Order) ? std::partial_ordering::unordered
                                              : Order;
  }
  auto IsNamed = [](const Value &V) {
    return V.isText() || V.Is == Form::Enumerator;
  };
  if (IsNamed(A) && IsNamed(B)) {
    // What was cut off may decide it.
    if ((A.IsCut && B.Text.starts_with(A.Text)) ||
        (B.IsCut && A.Text.starts_with(B.Text)))
      return std::nullopt;
    return A.Text <=> B.Text;
  }
  if (A.Is == Form::Null || B.Is == Form::Null)
    return std::partial_ordering::unordered;
  return std::nullopt;
}

static std::optional<APInt> computeIntegers(Arithmetic Does, const APInt &A,
                                            const APInt &B) {
  using enum Arithmetic;
  bool Overflows = false;
  APInt Result;
  switch (Does) {
  case Add:
    Result = A.sadd_ov(B, Overflows);
    break;
  case Subtract:
    Result = A.ssub_ov(B, Overflows);
    break;
  case Multiply:
    Result = A.smul_ov(B, Overflows);
    break;
  case Divide:
  case Remainder:
    if (B.isZero())
      return std::nullopt;
    Result = Does == Divide ? A.sdiv_ov(B, Overflows) : A.srem(B);
    break;
  case BitAnd:
    return A & B;
  case BitOr:
    return A | B;
  case BitXor:
    return A ^ B;
  case ShiftLeft:
    Result = A.sshl_ov(B, Overflows);
    break;
  case ShiftRight:
    Overflows = B.isNegative();
    Result = A.ashr(B);
    break;
  }
  return Overflows ? std::nullopt : std::optional(Result);
}

static std::optional<Value> computeReals(Arithmetic Does, const APFloat &A,
                                         const APFloat &B) {
  switch (Does) {
  case Arithmetic::Add:
    return Value(A + B);
  case Arithmetic::Subtract:
    return Value(A - B);
  case Arithmetic::Multiply:
    return Value(A * B);
  case Arithmetic::Divide:
    return Value(A / B);
  default:
    return std::nullopt;
  }
}

std::optional<Value> compute(Arithmetic Does, const Value &A, const Value &B) {
  std::optional<Value> X = asNumber(A), Y = asNumber(B);
  if (!X || !Y)
    return std::nullopt;
  if (X->Is == Form::Real || Y->Is == Form::Real) {
    const fltSemantics &Precision =
        X->Is == Y->Is ? commonPrecision(*X, *Y)
                       : *(X->Is == Form::Real ? X : Y)->Semantics;
    return computeReals(Does, X->realAs(Precision), Y->realAs(Precision));
  }
  // Room for the product of any two built-in integers.
  constexpr unsigned Width = 320;
  if (std::max(X->Number.getBitWidth(), Y->Number.getBitWidth()) > Width)
    return std::nullopt;
  std::optional<APInt> Result = computeIntegers(
      Does, X->Number.extOrTrunc(Width), Y->Number.extOrTrunc(Width));
  if (!Result)
    return std::nullopt;
  return Value(Form::Integer, APSInt(*Result, /*isUnsigned=*/false));
}

std::optional<bool> contains(const Value &Whole, const Value &Part) {
  bool IsFound = false;
  if (Whole.Is == Form::String && Part.isText())
    IsFound = !Part.IsCut && StringRef(Whole.Text).contains(Part.Text);
  else if (Whole.Is == Form::Array)
    IsFound = any_of(Whole.Parts, [&](const Value::Part &Each) {
      bool IsPair = Whole.IsKeyed && !Each.Held.Parts.empty();
      return order(IsPair ? Each.Held.Parts.front().Held : Each.Held, Part) ==
             std::partial_ordering::equivalent;
    });
  else
    return std::nullopt;
  bool HasUnknown =
      !Whole.IsKeyed && any_of(Whole.Parts, [](const Value::Part &Each) {
        return !Each.Held.isKnown();
      });
  if (!IsFound && (Whole.isTruncated() || HasUnknown || Part.IsCut))
    return std::nullopt;
  return IsFound;
}

std::optional<Value> sizeOf(const Value &Whole) {
  if (Whole.Is != Form::String && Whole.Is != Form::Array)
    return std::nullopt;
  if (!Whole.IsCut)
    return Value::integer(Whole.isText() ? std::ssize(Whole.Text)
                                         : std::ssize(Whole.Parts));
  if (!Whole.Length)
    return std::nullopt;
  return Value(Form::Integer, APSInt::getUnsigned(Whole.Length));
}

} // namespace lstrace
