// Which call each event is given to, and in what order.
#include "TraceBuilder.h"

#include <gtest/gtest.h>

using namespace lstrace;
using namespace lstrace::test;
using enum format::EventKind;
using format::Builtin;

TEST(Replay, MergesThreadsByTime) {
  TraceBuilder Trace;
  Trace.chunk(1);
  Trace.event(Enter, "f", {}, 10);
  Trace.store("f", 1);
  Trace.event(Return, "f", {}, 30);
  // Its first record read the clock before the chunk was begun.
  Trace.chunk(2, 0, 35);
  Trace.event(Enter, "g", {}, 20);
  Trace.event(Return, "g", {}, 40);
  EXPECT_EQ(summarize(Trace.bytes()),
            Lines({"1: enter f#1", "1: store f#1 1", "2: enter g#2",
                   "1: return f#1", "2: return g#2"}));
}

TEST(Replay, BreaksATieByThreadAndNotByWhichRanLast) {
  TraceBuilder Trace;
  Trace.chunk(1);
  Trace.event(Enter, "f", {}, 10);
  Trace.event(Return, "f", {}, 30);
  Trace.chunk(2);
  Trace.event(Enter, "g", {}, 20);
  Trace.event(Return, "g", {}, 30);
  EXPECT_EQ(summarize(Trace.bytes()),
            Lines({"1: enter f#1", "2: enter g#2", "1: return f#1",
                   "2: return g#2"}));
}

TEST(Replay, OrdersHopsAgainstTheClock) {
  TraceBuilder Trace;
  Trace.chunk(1);
  Trace.event(Enter, "co", {7}, 100);
  Trace.event(Suspend, "co", {}, 110);
  Trace.event(Resume, "co", {7, 2}, 120);
  Trace.event(Return, "co", {}, 130);
  Trace.chunk(2);
  Trace.event(Resume, "co", {7, 1}, 500);
  Trace.event(Suspend, "co", {}, 510);
  Trace.chunk(3);
  Trace.event(Resume, "co", {8, 1}, 5);
  Trace.chunk(4);
  Trace.event(Enter, "co", {8}, 900);
  Trace.event(Suspend, "co", {}, 910);
  EXPECT_EQ(summarize(Trace.bytes()),
            Lines({"1: enter co#1", "1: suspend co#1", "2: resume co#1",
                   "2: suspend co#1", "1: resume co#1", "1: return co#1",
                   "4: enter co#2", "4: suspend co#2", "3: resume co#2"}));
}

TEST(Replay, DoesNotWaitForALostHop) {
  TraceBuilder Trace;
  Trace.chunk(1);
  Trace.event(Enter, "co", {7}, 10);
  Trace.event(Suspend, "co", {}, 20);
  Trace.event(Resume, "co", {7, 3}, 30);
  Trace.chunk(2);
  Trace.event(Enter, "later", {}, 40);
  EXPECT_EQ(
      summarize(Trace.bytes()),
      Lines({"1: enter co#1", "1: suspend co#1", "1: gap missing hop",
             "1: restated enter co#1", "1: resume co#1", "2: enter later#2"}));
}

TEST(Replay, GivesUpOnAStretchThatNeverEnds) {
  TraceBuilder Trace;
  Trace.chunk(1);
  Trace.event(Enter, "co", {7}, 10);
  Trace.chunk(2);
  Trace.event(Destroy, "co", {7, 1}, 20);
  EXPECT_EQ(summarize(Trace.bytes()),
            Lines({"1: enter co#1", "2: gap missing hop",
                   "2: restated enter co#1", "2: destroy co#1"}));
}

TEST(Replay, AnInstanceOfAnotherFunctionIsAnotherCall) {
  TraceBuilder Trace;
  Trace.chunk(1);
  Trace.event(Enter, "co", {7});
  Trace.event(Suspend, "co");
  Trace.event(Resume, "cousin", {7, 1});
  EXPECT_EQ(summarize(Trace.bytes()),
            Lines({"1: enter co#1", "1: suspend co#1", "1: gap missing hop",
                   "1: restated enter cousin#2", "1: resume cousin#2"}));
}

TEST(Replay, RestatesOpenCallsAfterAGap) {
  TraceBuilder Trace;
  Trace.chunk(1);
  Token Main = Trace.enter("main");
  Trace.enter("f", Main);
  Trace.chunk(1, 1).Base = 0;
  Token Second = Trace.enter("f", Main);
  Trace.chunk(1, 2);
  Trace.restate(Main);
  Trace.restate(Second);
  Trace.store("f", 5);
  EXPECT_EQ(summarize(Trace.bytes()),
            Lines({"1: enter main#1", "1: enter f#2", "1: gap overwritten",
                   "1: forget f#2", "1: restated enter main#1",
                   "1: restated enter f#3", "1: store f#3 5"}));
}

TEST(Replay, RestatesACallAtItsNextEvent) {
  TraceBuilder Trace;
  Trace.chunk(1, 9);
  Trace.event(Return, "inner");
  Trace.store("outer", 5);
  EXPECT_EQ(summarize(Trace.bytes()),
            Lines({"1: gap overwritten", "1: restated enter inner#1",
                   "1: return inner#1", "1: restated enter outer#2",
                   "1: store outer#2 5"}));
}

TEST(Replay, FollowsAFiberToAnotherThread) {
  TraceBuilder Trace;
  Trace.chunk(1);
  Token Main = Trace.enter("main");
  Token Fiber = Trace.enter("fiber", Main);
  Trace.transfer(Builtin::Switch, Main, 10);
  Trace.store("main", 1);
  Trace.chunk(2, 0, 20);
  Trace.transfer(Builtin::Switch, Fiber, 20);
  Trace.store("fiber", 2);
  EXPECT_EQ(summarize(Trace.bytes()),
            Lines({"1: enter main#1", "1: enter fiber#2", "1: store main#1 1",
                   "2: store fiber#2 2"}));
}

TEST(Replay, LandingUnwindsTheCallsAbove) {
  TraceBuilder Trace;
  Trace.chunk(1);
  Token Outer = Trace.enter("f");
  Trace.enter("g", Trace.enter("f", Outer));
  Trace.transfer(Builtin::Land, Outer);
  Trace.store("f", 1);
  EXPECT_EQ(summarize(Trace.bytes()),
            Lines({"1: enter f#1", "1: enter f#2", "1: enter g#3",
                   "1: unwind g#3", "1: unwind f#2", "1: store f#1 1"}));
}

TEST(Replay, LandingDoesNotUnwindACallThatMayBeItsTarget) {
  TraceBuilder Trace;
  Trace.chunk(1);
  Trace.store("f", 1);
  Trace.transfer(Builtin::Land, 99);
  EXPECT_EQ(
      summarize(Trace.bytes()),
      Lines({"1: restated enter f#1", "1: store f#1 1", "1: forget f#1"}));
}

TEST(Replay, ReportsEachOfTheWritersLosses) {
  TraceBuilder Trace;
  Trace.Header.Threads = 2;
  Trace.Header.Losses = 1 << unsigned(format::Loss::TooManyRuns);
  format::ChunkHeader &Chunk = Trace.chunk(1);
  Chunk.LostBefore = format::Loss::NoChunk;
  Chunk.LostAfter = format::Loss::NoSpace;
  Trace.enter("f");
  EXPECT_EQ(summarize(Trace.bytes()),
            Lines({"1: gap no chunk", "1: enter f#1", "1: gap no space",
                   "0: gap overwritten", "0: gap too many runs"}));
}
