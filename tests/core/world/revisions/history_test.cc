#include "curvecast/core/world/revisions/history.h"

#include <gmock/gmock.h>

#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

TEST(History, ChoosesByRevisionOrByTime) {
  TestWorld world;
  Must(world.Publish("lead_ms: 100 puts " + Line("a", 1)));
  Must(world.Publish("lead_ms: 200 puts " + Line("a", 2)));
  const auto choose = [&](const char* text) {
    return world.history().Choose(Parse<v1::Moment>(text));
  };
  EXPECT_EQ(Must(choose(""))->revision(), 2);
  EXPECT_EQ(Must(choose("server_ms: 99.9"))->revision(), 0);
  EXPECT_EQ(Must(choose("server_ms: 100"))->revision(), 1);
  EXPECT_EQ(Must(choose("server_ms: 500 revision: 1"))->revision(), 1);
  EXPECT_EQ(ErrorOf(choose("revision: 3")).code, ErrorCode::kOutOfRange);
  EXPECT_EQ(ErrorOf(choose("server_ms: -1")).code, ErrorCode::kOutOfRange);
  EXPECT_EQ(ErrorOf(choose("server_ms: nan")).code, ErrorCode::kInvalidArgument);

  world.timeline.ForgetBefore(150);
  EXPECT_EQ(Must(choose("server_ms: 150"))->revision(), 1);
  EXPECT_EQ(ErrorOf(choose("revision: 0")).code, ErrorCode::kOutOfRange);
}

}  // namespace
}  // namespace curvecast
