// A damaged trace gives what is intact and a gap, or else an error.
#include "Exercise.h"
#include "TraceBuilder.h"

#include <algorithm>
#include <functional>
#include <gtest/gtest.h>
#include <random>

using namespace lstrace;
using namespace lstrace::test;

static constexpr size_t FirstChunk =
    format::HeaderSize + TraceBuilder::BlockSize;

static TraceBuilder twoChunks() {
  TraceBuilder Trace;
  Trace.chunk(1);
  Token Call = Trace.enter("f");
  Trace.store("f", 1);
  Trace.chunk(1, 1);
  Trace.restate(Call);
  Trace.store("f", 2);
  return Trace;
}

static bool hasGap(const Lines &Summary) {
  return std::ranges::any_of(Summary, [](const std::string &Line) {
    return Line.find(": gap ") != std::string::npos;
  });
}

TEST(Damage, RefusesANewerVersion) {
  TraceBuilder Trace;
  Trace.Header.Version = format::FormatVersion + 1;
  EXPECT_NE(summarize(Trace.bytes()).at(0).find("needs a newer lstrace"),
            std::string::npos);
}

TEST(Damage, EveryCutGivesAPrefixAndAGap) {
  std::string Whole = twoChunks().bytes();
  Lines All = summarize(Whole);
  ASSERT_EQ(All.size(), 3U);
  for (size_t Size = sizeof(format::FileHeader); Size < Whole.size();
       Size += Size % TraceBuilder::BlockSize < 128 ? 1 : 61) {
    Lines Read = summarize(Whole.substr(0, Size));
    auto Rest = std::ranges::mismatch(Read, All).in1;
    ASSERT_NE(Rest, Read.end()) << Size;
    for (; Rest != Read.end(); ++Rest)
      ASSERT_TRUE(Rest->ends_with("gap cut")) << Size << ' ' << *Rest;
  }
}

TEST(Damage, ABadRecordLosesOnlyTheRestOfItsChunk) {
  std::string Bytes = twoChunks().bytes();
  Bytes[FirstChunk + sizeof(format::ChunkHeader) + 12] = 0;
  EXPECT_EQ(summarize(Bytes),
            Lines({"1: enter f#1", "1: gap damaged", "1: restated enter f#1",
                   "1: store f#1 2"}));
}

TEST(Damage, ABadBlockIsPassedOver) {
  std::string Bytes = twoChunks().bytes();
  Bytes[FirstChunk] = 'X';
  EXPECT_EQ(summarize(Bytes), Lines({"1: gap damaged", "1: restated enter f#1",
                                     "1: store f#1 2", "0: gap damaged"}));
}

TEST(Damage, ATableWithABadChecksumNamesNothing) {
  std::string Bytes = twoChunks().bytes();
  Bytes[Bytes.find("double")] = 'D';
  EXPECT_EQ(summarize(Bytes), Lines({"1: gap no table", "0: gap damaged"}));
}

TEST(Damage, EachIndexInATableIsChecked) {
  using Fault = std::function<void(format::Symbols &, format::Run &)>;
  const Fault Faults[] = {
      [](auto &Symbols, auto &) { Symbols.Directory = 999; },
      [](auto &Symbols, auto &) { Symbols.Functions[0].Name = 999; },
      [](auto &Symbols, auto &) { Symbols.Variables[0].Type = 999; },
      [](auto &Symbols, auto &) { Symbols.Sites[1].Function = 999; },
      [](auto &Symbols, auto &) { Symbols.Sites[1].Variable = 999; },
      [](auto &Symbols, auto &) { Symbols.Sites[1].Kind = EventKind::Resume; },
      [](auto &Symbols, auto &) { Symbols.Types[1].Members = {{.Type = 1}}; },
      [](auto &Symbols, auto &) { Symbols.Types[1].Kind = TypeKind::Text; },
      [](auto &, auto &Run) { Run.Events[0].Site = 999; },
      [](auto &, auto &Run) {
        Run.Events[0].Fields[0] = {format::FieldEncoding::Word64, 0};
      },
      [](auto &, auto &Run) { Run.Nodes = {{}}; },
      [](auto &, auto &Run) { Run = {4, {}, {{}, {}}}; },
      [](auto &, auto &Run) {
        Run = {4, {}, {{0, {{format::LabelPlace::Record, 0}}}}};
      },
      [](auto &, auto &Run) {
        Run = {4, {}, {{0, {{format::LabelPlace::Sibling, 0}}}}};
      },
  };
  for (const Fault &Apply : Faults) {
    TraceBuilder Trace = twoChunks();
    Apply(Trace.Symbols, Trace.Runs[1]);
    EXPECT_EQ(summarize(Trace.bytes()),
              Lines({"1: gap no table", "0: gap damaged"}))
        << &Apply - Faults;
  }
}

TEST(Damage, AChangeToAnUnknownVariableIsAGap) {
  TraceBuilder Trace = twoChunks();
  Trace.event({.Kind = EventKind::Change}, {4, 999, 1, 0});
  EXPECT_TRUE(hasGap(summarize(Trace.bytes())));
}

TEST(Damage, KindsOfALaterReleaseArePassedOverAndCounted) {
  TraceBuilder Trace;
  Trace.chunk(1);
  Trace.enter("f");
  Trace.piece(format::Builtin::Value, "abcd");
  Trace.event({.Kind = EventKind(200)}, {4}, format::EventIsCaptured);
  Trace.append(bytesOf(format::recordHeader(format::FirstRunId - 1, 4)));
  Trace.store("f", 1);
  EXPECT_EQ(summarize(Trace.bytes()),
            Lines({"1: enter f#1", "1: store f#1 1"}));
  Traces Input = cantFail(openBytes(Trace.bytes()));
  Reader Events(Input);
  while (Events.next()) {
  }
  EXPECT_EQ(Events.unknownEvents(), 2U);
}

TEST(Damage, EveryCommandSurvivesRandomRecords) {
  for (unsigned Seed = 0; Seed < 100; ++Seed) {
    std::mt19937 Random(Seed);
    TraceBuilder Trace;
    Trace.variable("x", TraceBuilder::Int);
    std::vector<Token> Tokens = {0};
    auto AnyToken = [&] { return Tokens[Random() % Tokens.size()]; };
    for (unsigned Step = 0; Step < 120; ++Step) {
      if (Step % 20 == 0) {
        Trace.chunk(1 + Random() % 2, Step / 20, 1 + Random() % 100);
        Trace.restate(AnyToken());
      }
      auto Kind = EventKind(Random() % (unsigned(EventKind::Locate) + 1));
      if (Random() % 8 == 0)
        Trace.transfer(Random() % 2 ? format::Builtin::Switch
                                    : format::Builtin::Land,
                       AnyToken());
      else
        Tokens.push_back(Trace.event(
            Kind, Random() % 2 ? "f" : "co",
            {Random() % 3, Random() % 3, Random() % 3, Random() % 3},
            Random() % 100));
    }
    ASSERT_GT(summarize(Trace.bytes()).size(), 20U);
    exercise(Trace.bytes());
  }
}
