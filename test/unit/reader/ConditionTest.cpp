// The language of --where and --ever.
#include "query/Condition.h"
#include "Exercise.h"
#include "reader/Syntax.h"

#include <gtest/gtest.h>
#include <map>
#include <random>

using namespace lstrace;
using Form = Value::Form;

/// "true", "false", or the error.
static std::string evaluate(llvm::StringRef Text) {
  Value Cut(Form::String, "abc");
  Cut.IsCut = true;
  Value Red(Form::Enumerator, llvm::APSInt::get(4), "Red");
  Value Odd(Form::Array);
  Odd.Parts = {{"", 0, Value::integer(1)}, {"", 1, Value::integer(617)}};
  Value Long = Cut;
  Long.Length = 900;
  Value All(Form::Record);
  All.Parts = {{"odd", 0, Odd}, {"cut", 0, Cut}};
  const std::map<llvm::StringRef, Value> Known = {
      {"two", Value::integer(2)},
      {"tenth", Value(llvm::APFloat(0.1F))},
      {"huge", {Form::Integer, llvm::APSInt::getMaxValue(128, true)}},
      {"bad", Value(llvm::APFloat::getNaN(llvm::APFloat::IEEEdouble()))},
      {"odd", Odd},
      {"long", Long},
      {"any", All},
      {"word", {Form::String, "pear"}},
      {"stock[\"fig\"]", Value::integer(3)},
      {"letter", {Form::Char, "a"}},
      {"color", Red},
      {"cut", Cut},
      {"none", Form::Null},
      {"row.Slot<0>::held#2", Value::integer(5)},
      {"(*p).x", Value::integer(0)}};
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
  for (const char *Text : {"two == 2",
                           "2.0 <= two",
                           "two > -0x10",
                           "tenth == 0.1",
                           "(two) != 3",
                           "huge > 340282366920938463463374607431768211454",
                           "bad != bad",
                           "letter == 'a'",
                           "letter == 97",
                           "color == 4",
                           "color == \"Red\"",
                           "cut != \"abd\"",
                           "none == null",
                           "!none",
                           "p->x == 0",
                           "p->x != null",
                           "two == 1 && two == 3 || two == 2",
                           "!(two == 1 || two == 3)",
                           "unset == 1 || two",
                           "two<3 && row.Slot<0>::held#2>4"})
    EXPECT_EQ(evaluate(Text), "true") << Text;
}

TEST(Condition, Computes) {
  for (const char *Text :
       {"two + 1 == 3", "two-1 == 1", "1 + two * 3 == 7", "7 / two == 3",
        "7 % two", "-two < 0", "tenth * 10 == 1", "huge + 1 > huge",
        "color & 4", "!(color & 3)", "color & 6 == 4", "1 << two == color",
        "(two | 1) ^ 1 == two", "~two == -3", "stock[\"fig\"] * two == 6"})
    EXPECT_EQ(evaluate(Text), "true") << Text;
}

TEST(Condition, LooksIntoContainers) {
  for (const char *Text :
       {"word contains \"ea\"", "!(word contains 'x')", "cut contains \"bc\"",
        "odd contains 617", "size(word) == 4", "odd.size() == 2",
        "size(long) == 900", "any == 617", "617 == any", "any contains \"ab\"",
        "!(any == 618)"})
    EXPECT_EQ(evaluate(Text), "true") << Text;
}

TEST(Condition, WhatIsNotKnownMeetsNothing) {
  for (const char *Text :
       {"unset == 1", "unset != 1", "!(unset == 1)", "!unset", "cut == \"abc\"",
        "cut != \"abcd\"", "two != \"2\"", "unset && two", "two / 0 == 0",
        "two / 0 != 0", "size(cut) >= 0", "!(cut contains \"z\")",
        "1 << 1000 != 0"})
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
  EXPECT_LT(evaluate(std::string(90000, 'a') + " = " + std::string(90000, 'b'))
                .size(),
            200U);
  EXPECT_TRUE(evaluate(std::string(100000, '('))
                  .starts_with("expected a shorter condition"));
}

TEST(Condition, SurvivesRandomText) {
  const char *Words[] = {
      "a",  "bb", "ccc", "any",     "size", "contains", "(",     ")",
      "[",  "]",  ".",   "->",      "*",    "&",        "!",     "~",
      "-",  "+",  "/",   "%",       "<<",   "==",       "<",     "&&",
      "||", "0",  "7",   "1e999",   "0x1f", ".5",       "\"x\"", "'",
      "\\", " ",  "::",  "(int *)", "()",   "..."};
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::mt19937 Random(1);
  unsigned Accepted = 0;
  for (unsigned Round = 0; Round < 50000; ++Round) {
    std::string Text;
    for (unsigned Length = 1 + Random() % 7; Length--;)
      Text += Words[Random() % std::size(Words)];
    exerciseCondition(Text);
    Accepted += !llvm::errorToBool(Condition::parse(Text).takeError());
  }
  EXPECT_GT(Accepted, 1000U);
}
