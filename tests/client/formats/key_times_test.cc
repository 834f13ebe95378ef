#include "curvecast/client/formats/import/key_times.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "curvecast/client/formats/import/names.h"

namespace curvecast {
namespace {

using testing::ElementsAre;

TEST(KeyTimes, LandOnTheFramesOfABake) {
  for (const double fps : {7.0, 12.0, 24.0, 30.0, 60.0, 90.0, 144.0, 30000.0 / 1001}) {
    std::vector<double> seconds(5000);
    for (int i = 0; i < std::ssize(seconds); ++i) seconds[i] = static_cast<float>(i / fps);
    const std::vector<double> times_ms = KeyTimesMs(seconds);
    for (int i = 0; i < std::ssize(seconds); ++i) ASSERT_EQ(times_ms[i], 1000.0 * i / fps) << fps;
  }
}

TEST(KeyTimes, OffTheFramesKeepTheirDecimals) {
  const double seconds[] = {1.0F / 24, 0.1F, 0.12345F, 10.123F};
  EXPECT_THAT(KeyTimesMs(seconds), ElementsAre(1000.0 / 24, 100, 123.45, 10'123));
}

TEST(FolderNames, NeverTakeOneThatTheAuthorWrote) {
  EXPECT_THAT(DistinctFolderNames({"", "a", "a", "a/2", "a_2", "node0"}, "node"),
              ElementsAre("node0_2", "a", "a_3", "a_2_2", "a_2", "node0"));
}

}  // namespace
}  // namespace curvecast
