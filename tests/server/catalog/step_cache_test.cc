#include "curvecast/server/catalog/step_cache.h"

#include <gtest/gtest.h>

#include "curvecast/tests/support/messages.h"

namespace curvecast {
namespace {

TEST(StepCache, SharesOnlyAWholeStepToTheSameSnapshotUnderTheSamePrefixes) {
  const SnapshotPtr to = std::make_shared<Snapshot>();
  const SnapshotPtr other = std::make_shared<Snapshot>();
  StepCache cache;
  cache.Offer(to, {{"a"}, true, ""}, Parse<v1::WatchResponse>("commit {note: 'for a'}"));
  cache.Offer(to, {{"b"}, true, ""}, Parse<v1::WatchResponse>("more: true"));
  cache.Offer(to, {{"b"}, true, ""}, Parse<v1::WatchResponse>("continues: true"));

  ASSERT_TRUE(cache.Find(to, {{"a"}, true, ""}));
  EXPECT_EQ(cache.Find(to, {{"a"}, true, ""})->commit().note(), "for a");
  EXPECT_FALSE(cache.Find(to, {{"b"}, true, ""}));
  EXPECT_FALSE(cache.Find(to, {}));
  EXPECT_FALSE(cache.Find(to, {{"a"}, true, "ann"}));
  EXPECT_FALSE(cache.Find(to, {{"a"}, false, ""}));
  EXPECT_FALSE(cache.Find(other, {{"a"}, true, ""}));

  cache.Offer(other, {{"c"}, true, ""}, {});
  EXPECT_FALSE(cache.Find(other, {{"a"}, true, ""}));
  EXPECT_FALSE(cache.Find(to, {{"a"}, true, ""}));
}

}  // namespace
}  // namespace curvecast
