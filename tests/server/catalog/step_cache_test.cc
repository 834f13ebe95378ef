#include "curvecast/server/catalog/step_cache.h"

#include <gtest/gtest.h>

#include "curvecast/tests/support/messages.h"

namespace curvecast {
namespace {

TEST(StepCache, SharesOnlyAWholeStepToTheSameSnapshotUnderTheSamePrefixes) {
  const SnapshotPtr to = std::make_shared<Snapshot>();
  const SnapshotPtr other = std::make_shared<Snapshot>();
  StepCache cache;
  cache.Offer(to, {"a"}, Parse<v1::WatchResponse>("commit {note: 'for a'}"));
  cache.Offer(to, {"b"}, Parse<v1::WatchResponse>("more: true"));
  cache.Offer(to, {"b"}, Parse<v1::WatchResponse>("continues: true"));

  ASSERT_TRUE(cache.Find(to, {"a"}));
  EXPECT_EQ(cache.Find(to, {"a"})->commit().note(), "for a");
  EXPECT_FALSE(cache.Find(to, {"b"}));
  EXPECT_FALSE(cache.Find(to, {}));
  EXPECT_FALSE(cache.Find(other, {"a"}));

  cache.Offer(other, {"c"}, {});
  EXPECT_FALSE(cache.Find(other, {"a"}));
  EXPECT_FALSE(cache.Find(to, {"a"}));
}

}  // namespace
}  // namespace curvecast
