// The language of --where and --ever.
#include "query/Condition.h"

#include <gtest/gtest.h>
#include <map>

using namespace lstrace;
using Form = Value::Form;

/// "true", "false", or the error.
static std::string evaluate(llvm::StringRef Text) {
  Value Cut(Form::String, "abc");
  Cut.IsCut = true;
  Value Red(Form::Enumerator, "Red");
  Red.Code = 4;
  const std::map<llvm::StringRef, Value> Known = {
      {"two", {Form::Number, "2"}},
      {"tenth", {Form::Number, "0.1"}},
      {"huge", {Form::Number, "340282366920938463463374607431768211455"}},
      {"bad", {Form::NonFinite, "nan"}},
      {"letter", {Form::Char, "a"}},
      {"color", Red},
      {"cut", Cut},
      {"none", Form::Null},
      {"(*p).x", {Form::Number, "0"}}};
  llvm::Expected<Condition> Parsed = Condition::parse(Text);
  if (!Parsed)
    return toString(Parsed.takeError());
  bool Holds = Parsed->holds([&](PathRef Steps) -> std::optional<Value> {
    for (const auto &[Name, Held] : Known)
      if (PathRef(parsePath(Name)) == Steps)
        return Held;
    return std::nullopt;
  });
  return Holds ? "true" : "false";
}

TEST(Condition, Holds) {
  for (const char *Text :
       {"two == 2", "2.0 <= two", "two > -0x10", "tenth == 0.1", "(two) != 3",
        "huge > 340282366920938463463374607431768211454", "bad != bad",
        "letter == 'a'", "letter == 97", "color == 4", "color == \"Red\"",
        "cut != \"abd\"", "none == null", "!none", "p->x == 0", "p->x != null",
        "two == 1 && two == 3 || two == 2", "!(two == 1 || two == 3)",
        "unset == 1 || two"})
    EXPECT_EQ(evaluate(Text), "true") << Text;
}

TEST(Condition, WhatIsNotKnownMeetsNothing) {
  for (const char *Text :
       {"unset == 1", "unset != 1", "!(unset == 1)", "!unset", "cut == \"abc\"",
        "cut != \"abcd\"", "two != \"2\"", "unset && two"})
    EXPECT_EQ(evaluate(Text), "false") << Text;
}

TEST(Condition, AnErrorMarksItsPlace) {
  EXPECT_EQ(evaluate("two = 2"), "expected '==' at column 5: two <HERE>= 2");
  EXPECT_EQ(evaluate("(two == 2"),
            "expected ')' at column 10: (two == 2<HERE>");
  EXPECT_EQ(evaluate("two 2"), "expected an operator at column 5: two <HERE>2");
  EXPECT_EQ(evaluate("two <"),
            "expected a variable or a value at column 6: two <<HERE>");
  EXPECT_EQ(evaluate("'a"), "expected a closing quote at column 3: 'a<HERE>");
  EXPECT_TRUE(evaluate(std::string(100000, '('))
                  .starts_with("expected a shorter condition"));
}
