#include "src/ChunkPool.h"

#include <gtest/gtest.h>

#include <functional>
#include <latch>
#include <set>
#include <thread>
#include <vector>

using namespace lstrace;

namespace {

struct Host {
  static inline std::function<void()> OnMap, OnPause;

  static void *mapGroup(size_t Size) {
    OnMap();
    return runtime::mapMemory(Size);
  }
  static bool reserve(void *, size_t) { return true; }
  static bool isAlive(uint32_t) { return true; }
  static bool retire(format::ChunkHeader &) { return true; }
  static bool settle(format::ChunkHeader &) { return true; }
  static bool pause() {
    OnPause();
    return true;
  }
};

class ChunkPoolTest : public testing::Test {
protected:
  static constexpr uint32_t Groups = 2;
  static constexpr uint32_t GroupSize = 16 << 10;
  static constexpr uint32_t Units = 16;

  void SetUp() override {
    Host::OnMap = [] {};
    Host::OnPause = [] { ADD_FAILURE() << "a needless pause"; };
    ASSERT_TRUE(Pool.start(uint64_t{Groups} * GroupSize));
  }
  void TearDown() override {
    letMappersGo();
    Pool.stop();
  }

  /// Leaves a thread for each group stopped in the middle of mapping it.
  void stopAMapperInEachGroup(bool AreBusy) {
    Host::OnMap = [this] {
      AllMapping.count_down();
      MayGoOn.wait();
    };
    for (uint32_t Index = 0; Index < Groups; ++Index)
      Mappers.emplace_back([=, this] { Pool.claim(Index + 1, AreBusy); });
    AllMapping.wait();
  }
  void letMappersGo() {
    if (!Mappers.empty())
      MayGoOn.count_down();
    Mappers.clear();
  }

  runtime::ChunkPool<Host> Pool;

private:
  std::latch AllMapping{Groups}, MayGoOn{1};
  std::vector<std::jthread> Mappers;
};

TEST_F(ChunkPoolTest, GivesEachUnitOnceAndThenRefusesAtOnce) {
  std::set<format::ChunkHeader *> Chunks;
  for (uint32_t Thread = 1; Thread <= Groups * Units; ++Thread)
    Chunks.insert(Pool.claimFirst(Thread).Chunk);
  EXPECT_EQ(Chunks.size(), Groups * Units);
  EXPECT_FALSE(Chunks.contains(nullptr));
  EXPECT_EQ(Pool.claimFirst(99).Chunk, nullptr);
}

TEST_F(ChunkPoolTest, NewThreadGetsAChunkWhileAllGroupsAreBeingMapped) {
  stopAMapperInEachGroup(/*AreBusy=*/false);
  Host::OnPause = [this] { letMappersGo(); };
  EXPECT_NE(Pool.claimFirst(99).Chunk, nullptr);
}

TEST_F(ChunkPoolTest, StoppedThreadsDoNotHoldUpANewOneForGood) {
  stopAMapperInEachGroup(/*AreBusy=*/false);
  Host::OnPause = [] {};
  EXPECT_EQ(Pool.claimFirst(99).Chunk, nullptr);
}

TEST_F(ChunkPoolTest, BusyThreadsThatRaceLeaveHalfTheRingForOthers) {
  stopAMapperInEachGroup(/*AreBusy=*/true);
  letMappersGo();
  EXPECT_NE(Pool.claimFirst(99).Chunk, nullptr);
}

} // namespace
