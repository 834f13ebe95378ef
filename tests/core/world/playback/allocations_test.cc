// What promises to allocate nothing.

#include <gtest/gtest.h>

#include "curvecast/core/world/mover_set.h"
#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/tests/support/allocations/count.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

TEST(Allocations, AMoverSetMakesNoneWithinARevision) {
  TestWorld world;
  Must(world.Publish("puts " + Line("lane", 64) +
                     " puts {name: 'a_clock_with_a_long_name' clock {}}"
                     " puts {name: 'steady' mover {spline: 'lane' speed: 9"
                     "   clock: 'a_clock_with_a_long_name'}}"
                     " puts {name: 'eased' mover {spline: 'lane' speed: 9 ease: QUAD_IN}}"));
  world.now_ms = 1000;
  Must(world.Publish("blend_ms: 500 puts " + Line("lane", 128)));
  const auto at = [&](double server_ms) {
    v1::Moment moment;
    moment.set_server_ms(server_ms);
    return Must(internal::ViewState::Create(world.history(), moment));
  };
  const View first = at(1100);
  const View blending = at(1200);
  const View later = at(2000);
  MoverSet<Vec2> movers("");

  const size_t at_start = AllocationsOnThisThread();
  ASSERT_TRUE(movers.Sample(first));
  const size_t when_bound = AllocationsOnThisThread();
  ASSERT_TRUE(movers.Sample(blending));
  ASSERT_TRUE(movers.Sample(later));
  EXPECT_EQ(AllocationsOnThisThread(), when_bound);
  EXPECT_GT(when_bound, at_start) << "the count works";
  EXPECT_EQ(movers.names().size(), 2);
}

}  // namespace
}  // namespace curvecast
