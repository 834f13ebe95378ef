#include "curvecast/server/catalog/step_cache.h"

#include <gtest/gtest.h>

#include "curvecast/tests/support/messages.h"

namespace curvecast {
namespace {

TEST(StepCache, SharesOnlyAWholeStepToTheSameSnapshotUnderTheSamePrefixes) {
  const SnapshotPtr to = std::make_shared<Snapshot>();
  const SnapshotPtr other = std::make_shared<Snapshot>();
  StepCache cache;
  cache.Offer(to, {{"a"}, true, "", false}, Parse<v1::WatchResponse>("commit {note: 'for a'}"));
  cache.Offer(to, {{"b"}, true, "", false}, Parse<v1::WatchResponse>("more: true"));
  cache.Offer(to, {{"b"}, true, "", false}, Parse<v1::WatchResponse>("continues: true"));

  ASSERT_TRUE(cache.Find(to, {{"a"}, true, "", false}));
  EXPECT_EQ(cache.Find(to, {{"a"}, true, "", false})->commit().note(), "for a");
  EXPECT_FALSE(cache.Find(to, {{"b"}, true, "", false}));
  EXPECT_FALSE(cache.Find(to, {}));
  EXPECT_FALSE(cache.Find(to, {{"a"}, true, "", true}));
  EXPECT_FALSE(cache.Find(to, {{"a"}, true, "ann", false}));
  EXPECT_FALSE(cache.Find(to, {{"a"}, false, "", false}));
  EXPECT_FALSE(cache.Find(other, {{"a"}, true, "", false}));

  cache.Offer(other, {{"c"}, true, "", false}, {});
  EXPECT_FALSE(cache.Find(other, {{"a"}, true, "", false}));
  EXPECT_FALSE(cache.Find(to, {{"a"}, true, "", false}));
}

}  // namespace
}  // namespace curvecast
