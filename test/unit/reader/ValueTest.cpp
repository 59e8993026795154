// How bytes become values.
#include "TraceBuilder.h"
#include "format/Packing.h"

#include <bit>
#include <gtest/gtest.h>
#include <random>

using namespace lstrace;
using namespace lstrace::test;
using namespace std::string_literals;
using format::Builtin, format::Tag;

namespace {

class Values : public testing::Test {
protected:
  static constexpr TypeId Int = TraceBuilder::Int, Char = TraceBuilder::Char;
  static constexpr uint64_t Heap = 0x1000;

  Values() {
    Trace.chunk(1);
    Trace.enter("f");
  }

  format::Site site(EventKind Kind, TypeId Type) {
    return {.Kind = Kind,
            .Flags = format::SiteMayBeUnset,
            .Variable = Trace.variable("v", Type),
            .Type = Type};
  }

  std::string direct(TypeId Type, const std::vector<uint64_t> &Words) {
    Trace.event(site(EventKind::Store, Type), Words);
    return lastJson(Trace.bytes(), "value");
  }

  /// Stores what has been captured.
  std::string store(TypeId Type, uint64_t Size = 0) {
    Trace.event(site(EventKind::Store, Type), {Size}, format::EventIsCaptured);
    return lastJson(Trace.bytes(), "value");
  }

  std::string captured(TypeId Type, const std::string &Bytes) {
    Trace.piece(Builtin::Value, Bytes);
    return store(Type, Bytes.size());
  }

  std::string change(TypeId Type, const std::string &Now, uint64_t From,
                     const std::string &Flipped) {
    Trace.piece(Builtin::Value, Now);
    Trace.piece(Builtin::Difference, Flipped, From);
    Trace.event({.Kind = EventKind::Change},
                {Now.size(), Trace.variable("v", Type)},
                format::EventIsCaptured);
    return lastJson(Trace.bytes(), "path");
  }

  TypeId array(TypeId Element, uint64_t Count) {
    return Trace.type({.Kind = TypeKind::Array,
                       .Size = Count * Trace.Symbols.Types[Element].Size,
                       .Element = Element,
                       .Count = Count});
  }

  TypeId view(TypeKind Kind, TypeId Element) {
    uint32_t Size = Trace.Symbols.Types[Element].Size;
    return Trace.type({.Kind = Kind,
                       .Size = 16,
                       .Element = Element,
                       .Extent = {format::ExtentKind::Counted, 0, 8, Size}});
  }

  static std::string token(Tag Kind, unsigned Number = 0) {
    return bytesOf(format::token(Kind, Number));
  }

  void packed(Builtin Kind, std::string Tokens) {
    Tokens.resize((Tokens.size() + 3) / 4 * 4);
    Trace.append(
        bytesOf(format::recordHeader(uint32_t(Kind), 4 + Tokens.size())) +
        Tokens);
  }

  TypeId container(TypeKind Kind, TypeId Element) {
    uint32_t Size = Trace.Symbols.Types[Element].Size;
    return Trace.type({.Kind = Kind,
                       .Size = 16,
                       .Element = Element,
                       .Extent = {format::ExtentKind::Packed, 0, 0, Size}});
  }

  /// struct { char tag; int low : 4, high : 4; int row[2]; }
  TypeId mixed() {
    return Trace.type({.Kind = TypeKind::Struct,
                       .Name = Trace.string("Mixed"),
                       .Size = 12,
                       .Members = {{Trace.string("tag"), Char, 0},
                                   {Trace.string("low"), Int, 8, 4},
                                   {Trace.string("high"), Int, 12, 4},
                                   {Trace.string("row"), array(Int, 2), 32}}});
  }

  TraceBuilder Trace;
};

} // namespace

TEST_F(Values, FloatsAreShortAndExact) {
  auto Real = [&](double Number) {
    return direct(TraceBuilder::Double, {std::bit_cast<uint64_t>(Number)});
  };
  EXPECT_EQ(Real(0.1), R"("value":0.1)");
  EXPECT_EQ(Real(-0.0), R"("value":-0.0)");
  EXPECT_EQ(Real(1e300), R"("value":1e+300)");
  EXPECT_EQ(Real(-__builtin_inf()), R"("value":"-inf")");
  EXPECT_EQ(Real(__builtin_nan("")), R"("value":"nan")");
  EXPECT_EQ(direct(Trace.type({.Kind = TypeKind::Float, .Size = 2}), {0x3e00}),
            R"("value":1.5)");
}

TEST_F(Values, IntegersHaveTheirOwnWidth) {
  TypeId Narrow = Trace.type({.Kind = TypeKind::Signed, .Size = 1, .Count = 3});
  EXPECT_EQ(direct(Narrow, {0x17}), R"("value":-1)");
  TypeId Wide = Trace.type({.Kind = TypeKind::Unsigned, .Size = 16});
  EXPECT_EQ(direct(Wide, {0, 1}), R"("value":18446744073709551616)");
}

TEST_F(Values, AnEnumWithNoNameIsANumber) {
  TypeId Enum = Trace.type({.Kind = TypeKind::Enum,
                            .Size = 4,
                            .Element = Int,
                            .Enumerators = {{Trace.string("Back"), ~0ULL}}});
  EXPECT_EQ(direct(Enum, {0xffffffff}), R"("value":"Back")");
  EXPECT_EQ(direct(Enum, {3}), R"("value":3)");
}

TEST_F(Values, UnwrittenPartsAreUnset) {
  EXPECT_EQ(captured(array(Int, 2), "\1\0\0\0\xc1\xc1\xc1\xc1"s),
            R"("value":[1,{"unknown":"unset"}])");
  TypeId Byte = Trace.type({.Kind = TypeKind::Unsigned, .Size = 1});
  EXPECT_EQ(captured(array(Byte, 4), "\xc1\1\xc1\xc1"),
            R"("value":[193,1,193,193])");
  EXPECT_EQ(captured(array(Byte, 5), "\1\xc1\xc1\xc1\xc1"),
            R"("value":[1,{"unknown":"unset"},{"unknown":"unset"},)"
            R"({"unknown":"unset"},{"unknown":"unset"}])");
  EXPECT_EQ(captured(array(Char, 4), "ab\xc1\xc1"),
            R"("value":"ab","truncated":true)");
  EXPECT_EQ(captured(view(TypeKind::Text, Char), std::string(16, '\xc1')),
            R"("value":{"unknown":"unset"})");
}

TEST_F(Values, WhatIsCutSaysSo) {
  EXPECT_EQ(captured(array(Int, 1000), bytesOf(7)),
            R"("value":[7],"truncated":true,"length":1000)");
  EXPECT_EQ(captured(mixed(), "a\x2f"),
            R"("value":{"tag":"a","low":-1,"high":2,)"
            R"("row":{"unknown":"not copied"}},"truncated":true)");
}

TEST_F(Values, AVariableArrayHasItsEventsSize) {
  EXPECT_EQ(captured(array(Int, 0), bytesOf(1) + bytesOf(2)),
            R"("value":[1,2])");
}

TEST_F(Values, ContentsAreFoundByAddress) {
  TypeId Text = view(TypeKind::Text, Char);
  std::string Three = bytesOf(Heap) + bytesOf(uint64_t{3});
  auto With = [&](const std::string &Contents, bool EndsUnreadable = false) {
    Trace.piece(Builtin::Value, Three);
    Trace.piece(Builtin::Contents, Contents, Heap, EndsUnreadable);
    return store(Text);
  };
  EXPECT_EQ(With("a\0b"s), R"("value":"a\u0000b")");
  EXPECT_EQ(With("a\xff!"), "\"value\":\"a\ufffd!\",\"hex\":\"61ff21\"");
  EXPECT_EQ(With("a\xc3"), R"("value":"a","truncated":true,"length":3)");
  EXPECT_EQ(With("", true), R"("value":{"unknown":"unreadable"})");
  EXPECT_EQ(captured(Text, Three), R"("value":{"unknown":"not copied"})");
}

TEST_F(Values, PackedContainersNestAndSpanRecords) {
  TypeId Words = container(TypeKind::Sequence, container(TypeKind::Text, Char));
  std::string Own = token(Tag::Hidden, 16);
  packed(Builtin::Value, token(Tag::Open) + token(Tag::Flat, 1) + "a" + Own);
  packed(Builtin::More, token(Tag::Last) + token(Tag::Flat, 2) + "yz" + Own +
                            token(Tag::Close, format::LargestToken) +
                            bytesOf(uint64_t{5000}) + Own);
  EXPECT_EQ(store(Words),
            R"("value":["a"],"truncated":true,"length":5000,"last":"yz")");
}

TEST_F(Values, AFlawedOrUnfinishedContainerShowsNoElement) {
  TypeId Numbers = container(TypeKind::Sequence, Int);
  std::string Start = token(Tag::Open) + token(Tag::Bytes, 4) + bytesOf(7);
  packed(Builtin::Value, Start + token(Tag::Close, 1) + token(Tag::Flawed) +
                             token(Tag::Hidden, 16));
  EXPECT_EQ(store(Numbers), R"("value":{"unknown":"unreadable"})");
  packed(Builtin::Value, Start);
  EXPECT_EQ(store(Numbers), R"("value":{"unknown":"not copied"})");
}

TEST_F(Values, HiddenBytesAreNotZeros) {
  packed(Builtin::Value,
         token(Tag::Hidden, 5) + token(Tag::Bytes, 7) + "123" + bytesOf(7));
  EXPECT_EQ(store(array(Int, 3)),
            R"("value":[{"unknown":"not copied"},{"unknown":"not copied"},7])");
}

TEST_F(Values, AnyTokensDecodeToAValue) {
  TypeId Rows =
      container(TypeKind::Sequence, container(TypeKind::BitSequence, Char));
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a failure must repeat.
  std::minstd_rand Random(1);
  for (int Round = 0; Round < 25; ++Round) {
    std::string Tokens = token(Tag::Open);
    while (Tokens.size() < 60)
      Tokens += token(Tag(1 + Random() % 11), Random() % 4 * 2);
    packed(Builtin::Value, Tokens);
    EXPECT_TRUE(store(Rows).starts_with(R"("value":)"));
  }
}

TEST_F(Values, WideTextIsConverted) {
  TypeId Unit = Trace.type({.Kind = TypeKind::Char, .Size = 2});
  EXPECT_EQ(captured(array(Unit, 4), bytesOf(u"\u00e9\U0001f600")),
            "\"value\":\"\u00e9\U0001f600\"");
}

TEST_F(Values, AHandlersCaptureDoesNotDisturbTheOneBeneath) {
  Trace.piece(Builtin::Value, "\1\0"s);
  EXPECT_EQ(captured(Int, bytesOf(9)), R"("value":9)");
  Trace.piece(Builtin::More, "\0\0"s);
  EXPECT_EQ(store(Int), R"("value":1)");
  EXPECT_EQ(store(Int), R"("value":{"unknown":"not copied"})");
}

TEST_F(Values, AChangeHasTheSmallestPath) {
  std::string Now = "a\x21\0\0"s + bytesOf(5) + bytesOf(6);
  EXPECT_EQ(change(mixed(), Now, 1, "\x10"),
            R"("path":"v.high","type":"int","value":2,"indirect":true,)"
            R"("old":3)");
  EXPECT_EQ(change(mixed(), Now, 3, "\1\0\0\0\0\1"s),
            R"("path":"v.row[1]","type":"int","value":6,"indirect":true,)"
            R"("old":7)");
  EXPECT_EQ(change(mixed(), Now, 4, "\1\0\0\0\1"s),
            R"("path":"v.row","type":"","value":[5,6],"indirect":true,)"
            R"("changed":["v.row[0]","v.row[1]"])");
}

TEST_F(Values, AChangeToPaddingIsNoEvent) {
  change(mixed(), std::string(12, '\0'), 2, "\1\1");
  EXPECT_EQ(summarize(Trace.bytes()), Lines({"1: enter f#1"}));
}

TEST_F(Values, AnAliasNamesThePartOfItsType) {
  TypeId Whole = mixed();
  auto Target = [&](TypeId Type, uint64_t Offset) {
    Trace.event(site(EventKind::Alias, Type),
                {Offset, Trace.variable("t", Whole)});
    return lastJson(Trace.bytes(), "target");
  };
  EXPECT_EQ(Target(Whole, 0), R"("target":"t")");
  EXPECT_EQ(Target(Char, 0), R"("target":"t.tag")");
  EXPECT_EQ(Target(array(Int, 2), 4), R"("target":"t.row")");
  EXPECT_EQ(Target(Int, 8), R"("target":"t.row[1]")");
}

TEST_F(Values, AnExceptionsTypeIsDemangledOrLeftOut) {
  auto Thrown = [&](const std::string &Mangled) {
    Trace.piece(Builtin::Value, Mangled);
    Trace.event({.Kind = EventKind::Throw}, {0}, format::EventIsCaptured);
    return lastJson(Trace.bytes(), "type");
  };
  EXPECT_EQ(Thrown("*N2io5ErrorE"), R"("type":"io::Error")");
  EXPECT_EQ(Thrown("N2io"), "");
}
