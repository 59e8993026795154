#include "query/Condition.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringExtras.h"

#include <compare>

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

/// Each method adds its node last, or sets `Expectation` and returns false.
class Condition::Parser {
public:
  Parser(StringRef Text, std::vector<Node> &Nodes)
      : Text(Text), Rest(Text), Nodes(Nodes) {}

  Error parse() {
    if (parseOr() && (Rest.trim().empty() || expected("an operator")))
      return Error::success();
    return createStringError("expected " + Expectation + " at column " +
                             Twine(Text.size() - Rest.size() + 1) + ": " +
                             Text.drop_back(Rest.size()) + "<HERE>" + Rest);
  }

private:
  /// Bounds the recursion of parsing and of testing.
  static constexpr unsigned MaxTerms = 500;

  bool expected(StringRef What) {
    Rest = Rest.ltrim();
    Expectation = What;
    return false;
  }

  bool accept(StringRef Token) {
    Rest = Rest.ltrim();
    return Rest.consume_front(Token);
  }

  bool add(Node New) {
    Nodes.push_back(std::move(New));
    return true;
  }

  bool addBinary(Operator Does, bool (Parser::*ParseRight)()) {
    size_t Left = Nodes.size() - 1;
    return (this->*ParseRight)() && add({Does, Left, Nodes.size() - 1});
  }

  bool parseOr() {
    bool IsSound = parseAnd();
    while (IsSound && accept("||"))
      IsSound = addBinary(Operator::Or, &Parser::parseAnd);
    return IsSound;
  }

  bool parseAnd() {
    bool IsSound = parseComparison();
    while (IsSound && accept("&&"))
      IsSound = addBinary(Operator::And, &Parser::parseComparison);
    return IsSound;
  }

  bool parseComparison() {
    using enum Operator;
    static constexpr std::pair<StringLiteral, Operator> Comparisons[] = {
        {"==", Equal},          {"!=", NotEqual}, {"<=", LessOrEqual},
        {">=", GreaterOrEqual}, {"<", Less},      {">", Greater}};
    if (!parseTerm())
      return false;
    for (auto [Token, Does] : Comparisons)
      if (accept(Token))
        return addBinary(Does, &Parser::parseTerm);
    return !Rest.starts_with("=") || expected("'=='");
  }

  bool parseTerm() {
    if (++Terms > MaxTerms)
      return expected("a shorter condition");
    if (accept("!"))
      return parseTerm() && add({Operator::Not, Nodes.size() - 1});
    if (Rest.starts_with("\"") || Rest.starts_with("'"))
      return parseText();
    if (std::optional<Path> Steps = consumePath(Rest))
      return addName(std::move(*Steps));
    if (accept("("))
      return parseOr() && (accept(")") || expected("')'"));
    return parseNumber();
  }

  bool addLiteral(Value Literal) {
    return add({.Does = Operator::Literal, .Literal = std::move(Literal)});
  }

  bool addName(Path Steps) {
    // An enumerator may be qualified.
    while (Rest.consume_front("::")) {
      std::optional<Path> Inner = consumePath(Rest);
      if (!Inner)
        return expected("a name");
      Steps = std::move(*Inner);
    }
    StringRef Name = Steps.size() == 1 ? Steps.front().Name : "";
    if (Name == "true" || Name == "false")
      return addLiteral({Form::Bool, Name});
    if (Name == "null" || Name == "nullptr" || Name == "NULL")
      return addLiteral(Form::Null);
    return add({.Does = Operator::Read, .Steps = std::move(Steps)});
  }

  bool parseNumber() {
    std::string Start = Rest.str();
    char *End = nullptr;
    std::strtold(Start.c_str(), &End);
    StringRef Digits = Rest.take_front(End - Start.c_str());
    if (Digits.empty())
      return expected("a variable or a value");
    Rest = Rest.drop_front(Digits.size());
    return addLiteral({Form::Number, Digits});
  }

  bool parseText() {
    StringRef Quote = Rest.take_front();
    Rest = Rest.drop_front();
    std::string Letters;
    while (!Rest.consume_front(Quote)) {
      bool IsEscaped = Rest.consume_front("\\");
      if (Rest.empty())
        return expected("a closing quote");
      size_t Escape = IsEscaped ? StringRef("nrt0\\'\"").find(Rest.front()) : 0;
      if (Escape == StringRef::npos)
        return expected("one of n r t 0 \\ ' \" after the backslash");
      Letters += IsEscaped ? "\n\r\t\0\\'\""[Escape] : Rest.front();
      Rest = Rest.drop_front();
    }
    bool IsChar = Quote == "'" && Letters.size() == 1;
    return addLiteral({IsChar ? Form::Char : Form::String, Letters});
  }

  StringRef Text, Rest, Expectation;
  std::vector<Node> &Nodes;
  unsigned Terms = 0;
};

Expected<Condition> Condition::parse(StringRef Text) {
  Condition Parsed;
  if (Error Failure = Parser(Text, Parsed.Nodes).parse())
    return Failure;
  return Parsed;
}

std::vector<Path> Condition::paths() const {
  std::vector<Path> Paths;
  for (const Node &Each : Nodes)
    if (Each.Does == Operator::Read)
      Paths.push_back(Each.Steps);
  return Paths;
}

std::optional<long double> numberOf(const Value &Held) {
  switch (Held.Is) {
  case Form::Number:
  case Form::NonFinite:
  case Form::Address:
    return std::strtold(Held.Text.c_str(), nullptr);
  case Form::Null:
  case Form::Bool:
    return Held.Text == "true";
  case Form::Enumerator:
    return Held.Code;
  case Form::Char:
    if (Held.Text.size() == 1)
      return Held.Text.front();
    [[fallthrough]];
  default:
    return std::nullopt;
  }
}

/// A long double holds any 64-bit integer, and no longer one.
static bool isLongInteger(const Value &Held) {
  StringRef Digits = StringRef(Held.Text).ltrim('-');
  return Held.Is == Form::Number && Digits.size() >= 20 &&
         all_of(Digits, isDigit);
}

static std::optional<std::partial_ordering> order(const Value &A,
                                                  const Value &B) {
  if (isLongInteger(A) && isLongInteger(B))
    return APSInt::compareValues(APSInt(A.Text), APSInt(B.Text)) <=> 0;
  // Enums can share a name, so a name's number is not to be trusted.
  if (A.Is == Form::Enumerator && A == B)
    return std::partial_ordering::equivalent;
  if (auto X = numberOf(A), Y = numberOf(B); X && Y)
    return *X <=> *Y;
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

std::optional<bool> Condition::compare(const Node &At, Lookup ValueOf) const {
  auto Operand = [&](const Node &Side) -> std::optional<Value> {
    if (Side.Does == Operator::Literal)
      return Side.Literal;
    if (Side.Does == Operator::Read)
      return ValueOf(Side.Steps);
    if (std::optional<bool> Truth = test(Side, ValueOf))
      return Value(Form::Bool, toStringRef(*Truth));
    return std::nullopt;
  };
  std::optional<Value> A = Operand(Nodes[At.Left]);
  std::optional<Value> B = Operand(Nodes[At.Right]);
  if (!A || !B)
    return std::nullopt;
  // An empty optional and a null pointer equal null; the number 0 does not.
  auto IsPlainNull = [&](size_t Side) {
    return Nodes[Side].Literal.Is == Form::Null;
  };
  std::optional<std::partial_ordering> Order = order(*A, *B);
  if ((IsPlainNull(At.Left) || IsPlainNull(At.Right)) && A->Is != B->Is)
    Order = std::partial_ordering::unordered;
  if (!Order)
    return std::nullopt;
  if (A->Is == Form::Enumerator && B->Is == A->Is && *A != *B &&
      std::is_eq(*Order))
    Order = std::partial_ordering::unordered;
  switch (At.Does) {
  case Operator::Equal:
    return std::is_eq(*Order);
  case Operator::NotEqual:
    return std::is_neq(*Order);
  case Operator::LessOrEqual:
    return std::is_lteq(*Order);
  case Operator::GreaterOrEqual:
    return std::is_gteq(*Order);
  case Operator::Less:
    return std::is_lt(*Order);
  default:
    return std::is_gt(*Order);
  }
}

std::optional<bool> Condition::test(const Node &At, Lookup ValueOf) const {
  switch (At.Does) {
  case Operator::Literal:
  case Operator::Read: {
    std::optional<Value> Held =
        At.Does == Operator::Read ? ValueOf(At.Steps) : At.Literal;
    return Held ? std::optional(numberOf(*Held) != 0) : std::nullopt;
  }
  case Operator::Not: {
    std::optional<bool> Truth = test(Nodes[At.Left], ValueOf);
    return Truth ? std::optional(!*Truth) : std::nullopt;
  }
  case Operator::And:
  case Operator::Or: {
    bool Deciding = At.Does == Operator::Or;
    std::optional<bool> A = test(Nodes[At.Left], ValueOf);
    std::optional<bool> B = test(Nodes[At.Right], ValueOf);
    if (A == Deciding || B == Deciding)
      return Deciding;
    return A && B ? A : std::nullopt;
  }
  default:
    return compare(At, ValueOf);
  }
}

} // namespace lstrace
