// The part of Condition that reads its text.
#include "query/Condition.h"
#include "reader/Syntax.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lstrace {

/// Each method adds its node last, or sets `Expectation` and returns false.
class Condition::Parser {
public:
  Parser(StringRef Text, std::vector<Node> &Nodes)
      : Text(Text), Rest(Text), Nodes(Nodes) {}

  Error parse() {
    if (parseFrom(0) && (Rest.trim().empty() || expected("an operator")))
      return Error::success();
    constexpr size_t Context = 40;
    StringRef Before = Text.drop_back(Rest.size());
    return createStringError(
        "expected " + Expectation + " at column " + Twine(Before.size() + 1) +
        ": " + (Before.size() > Context ? "..." : "") +
        Before.take_back(Context) + "<HERE>" + Rest.take_front(Context) +
        (Rest.size() > Context ? "..." : ""));
  }

private:
  /// Bounds the recursion of parsing and of testing.
  static constexpr unsigned MaxTerms = 500;

  struct Infix {
    StringLiteral Token;
    /// A higher one binds tighter. Unlike C's, bits do so before comparisons.
    unsigned Rank;
    Operator Does;
    Arithmetic Computes = Arithmetic::Add;
    Relation Accepts = nullptr;
  };

  /// Longer tokens come before their prefixes.
  static ArrayRef<Infix> infixes() {
    using enum Operator;
    using enum Arithmetic;
    static constexpr Infix All[] = {
        {"||", 0, Or},
        {"&&", 1, And},
        {"<<", 6, Compute, ShiftLeft},
        {">>", 6, Compute, ShiftRight},
        {"==", 2, Compare, Add, [](auto O) { return std::is_eq(O); }},
        {"!=", 2, Compare, Add, [](auto O) { return std::is_neq(O); }},
        {"<=", 2, Compare, Add, [](auto O) { return std::is_lteq(O); }},
        {">=", 2, Compare, Add, [](auto O) { return std::is_gteq(O); }},
        {"<", 2, Compare, Add, [](auto O) { return std::is_lt(O); }},
        {">", 2, Compare, Add, [](auto O) { return std::is_gt(O); }},
        {"contains", 2, Contains},
        {"|", 3, Compute, BitOr},
        {"^", 4, Compute, BitXor},
        {"&", 5, Compute, BitAnd},
        {"+", 7, Compute, Add},
        {"-", 7, Compute, Subtract},
        {"*", 8, Compute, Multiply},
        {"/", 8, Compute, Divide},
        {"%", 8, Compute, Remainder}};
    return All;
  }

  bool expected(StringRef What) {
    Rest = Rest.ltrim();
    Expectation = What;
    return false;
  }

  bool accept(StringRef Token) {
    Rest = Rest.ltrim();
    return Rest.consume_front(Token);
  }

  size_t last() const { return Nodes.size() - 1; }

  bool add(Node New) {
    Nodes.push_back(std::move(New));
    return true;
  }

  bool addLiteral(Value Literal) {
    return add({.Does = Operator::Literal, .Literal = std::move(Literal)});
  }

  bool parseFrom(unsigned LeastRank) {
    if (!parseTerm())
      return false;
    for (;;) {
      Rest = Rest.ltrim();
      const Infix *Next = find_if(infixes(), [&](const Infix &Each) {
        return Rest.starts_with(Each.Token);
      });
      if (Next == infixes().end())
        return !Rest.starts_with("=") || expected("'=='");
      if (Next->Rank < LeastRank)
        return true;
      Rest = Rest.drop_front(Next->Token.size());
      size_t Left = last();
      if (!parseFrom(Next->Rank + 1))
        return false;
      add({Next->Does, Next->Computes, Next->Accepts, Left, last()});
    }
  }

  bool parseTerm() {
    if (++Terms > MaxTerms)
      return expected("a shorter condition");
    if (accept("!"))
      return parseTerm() && add({.Does = Operator::Not, .Left = last()});
    // ~x is -1 - x.
    if (bool IsComplement = accept("~"); IsComplement || accept("-")) {
      addLiteral(Value::integer(IsComplement ? -1 : 0));
      size_t Left = last();
      return parseTerm() && add({Operator::Compute, Arithmetic::Subtract,
                                 nullptr, Left, last()});
    }
    if (Rest.starts_with("\"") || Rest.starts_with("'"))
      return parseQuoted();
    StringRef After = Rest;
    if (std::optional<Path> Steps = consumePath(After)) {
      Rest = After;
      return parseAfterPath(std::move(*Steps));
    }
    if (accept("("))
      return parseUpToClose();
    std::optional<Value> Number = consumeNumber(Rest);
    return Number ? addLiteral(*Number) : expected("a variable or a value");
  }

  bool parseUpToClose() {
    return parseFrom(0) && (accept(")") || expected("')'"));
  }

  bool parseQuoted() {
    if (std::optional<Value> Quoted = consumeQuoted(Rest))
      return addLiteral(*Quoted);
    return expected(Rest.empty()
                        ? "a closing quote"
                        : "one of n r t 0 x \\ ' \" after the backslash");
  }

  bool parseAfterPath(Path Steps) {
    StringRef Name = Steps.size() == 1 ? Steps.front().Name : "";
    if (Name == "true" || Name == "false")
      return addLiteral(Value::boolean(Name == "true"));
    if (Name == "null" || Name == "nullptr" || Name == "NULL")
      return addLiteral(Value::Form::Null);
    if (Name == "size" && accept("("))
      return parseUpToClose() && add({.Does = Operator::Size, .Left = last()});
    bool IsSize = Steps.back() == PathStep{StepKind::Call, "size"};
    Steps.pop_back_n(IsSize);
    add({.Does = Operator::Read, .Steps = std::move(Steps)});
    return !IsSize || add({.Does = Operator::Size, .Left = last()});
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

} // namespace lstrace
