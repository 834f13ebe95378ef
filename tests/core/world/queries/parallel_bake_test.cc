// Bakes on several threads.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <latch>
#include <thread>

#include "curvecast/core/world/queries/bake.h"
#include "curvecast/core/world/queries/ordered_pipeline.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ParallelBake : public testing::Test {
 protected:
  ParallelBake() {
    Must(world_.Publish("puts " + Line("line", 65'536) + " puts " + Line("huge", 1e39) + " puts " +
                        Ramp("ramp", 2)));
  }

  Result<> Run(const std::string& jobs, int threads, const PieceSink& sink) {
    return Bake(world_.history(), Parse<v1::BakeRequest>(jobs), sink, threads);
  }

  TestWorld world_;
};

TEST_F(ParallelBake, GivesTheSameBytesInOrderOnTheCallingThread) {
  const auto pieces_on = [&](int threads) {
    std::vector<std::string> pieces;
    const auto keep = [&, caller = std::this_thread::get_id()](const v1::BakeResponse& piece) {
      EXPECT_EQ(std::this_thread::get_id(), caller);
      pieces.push_back(piece.SerializeAsString());
      return Result<>();
    };
    Must(Run(R"(jobs {target {name: 'line'} nodes_between: 20000 all_columns: true floats: true}
                jobs {target {name: 'line'} count: 200000}
                jobs {target {name: 'ramp'} fps: 50000 all_columns: true}
                jobs {target {name: 'ramp'} tolerance: 0.1}
                jobs {target {name: 'line'} spacing: 1 floats: true})",
             threads, keep));
    return pieces;
  };
  const auto alone = pieces_on(1);
  EXPECT_EQ(alone.size(), 3 + 7 + 7 + 1 + 2);
  for (const int threads : {2, 3, 16}) EXPECT_TRUE(pieces_on(threads) == alone) << threads;
}

TEST_F(ParallelBake, StopsAtAFailingSink) {
  for (const std::string density : {"count: 1000000000000", "spacing: 1e-7"}) {
    int calls = 0;
    const auto take_two = [&](const v1::BakeResponse&) -> Result<> {
      if (++calls > 2) return InvalidArgument("enough");
      return {};
    };
    EXPECT_EQ(ErrorOf(Run("jobs {target {name: 'line'} " + density + "}", 4, take_two)).message,
              "enough");
    EXPECT_EQ(calls, 3);
  }
}

TEST_F(ParallelBake, SendsAllThatComesBeforeAFailingPiece) {
  // Floats end at 3.4e38, which is sample 136,112, in the third piece.
  std::vector<uint64_t> firsts;
  const auto note = [&](const auto& piece) { return firsts.push_back(piece.first()), Result<>(); };
  EXPECT_THAT(
      ErrorOf(Run("jobs {target {name: 'huge'} count: 400001 floats: true}", 4, note)).message,
      HasSubstr("no float holds"));
  EXPECT_THAT(firsts, ElementsAre(0, 65'536));
}

TEST_F(ParallelBake, RefusesASenselessNumberOfThreads) {
  for (const int threads : {-1, 0, 1025}) {
    EXPECT_THAT(ErrorOf(Run("", threads, {})).message, HasSubstr("threads: must be from 1 to"));
  }
}

TEST_F(ParallelBake, IsLargeByItsSamplesOrATolerance) {
  const auto large = [&](const std::string& density) {
    return IsLargeBake(world_.history(),
                       Parse<v1::BakeRequest>("jobs {target {name: 'line'} count: 4096} "
                                              "jobs {target {name: 'line'} " +
                                              density + "}"));
  };
  EXPECT_FALSE(large("count: 4096"));
  EXPECT_FALSE(large("spacing: 100"));
  EXPECT_TRUE(large("count: 4097"));
  EXPECT_TRUE(large("spacing: 1"));
  EXPECT_TRUE(large("tolerance: 1"));
}

TEST(OrderedPipeline, WorksSideBySideButOnlyAFewItemsAhead) {
  std::latch both_begun(2);
  std::atomic<int> begun = 0;
  int delivered = 0;
  OrderedPipeline<int> pipeline(
      2,
      [&](int& item) {
        ++begun;
        if (item < 2) both_begun.arrive_and_wait();
      },
      [&](const int& item) {
        EXPECT_LE(begun, delivered + 8);
        EXPECT_EQ(item, delivered++);
        return Result<>();
      });
  for (int i = 0; i < 1000; ++i) {
    pipeline.next() = i;
    Must(pipeline.Push());
  }
  Must(pipeline.Finish());
  EXPECT_EQ(delivered, 1000);
}

}  // namespace
}  // namespace curvecast
