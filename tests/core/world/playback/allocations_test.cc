// What promises to allocate nothing. This file replaces `new` in its test program, to count.

#include <gtest/gtest.h>

#include <cstdlib>
#include <new>

#include "curvecast/core/world/mover_set.h"
#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/tests/support/test_world.h"

namespace {
thread_local size_t allocations = 0;
}  // namespace

void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(bytes > 0 ? bytes : 1);
}
void* operator new(size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*bytes*/) noexcept {
  std::free(memory);
}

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

  const size_t at_start = allocations;
  ASSERT_TRUE(movers.Sample(first));
  const size_t when_bound = allocations;
  ASSERT_TRUE(movers.Sample(blending));
  ASSERT_TRUE(movers.Sample(later));
  EXPECT_EQ(allocations, when_bound);
  EXPECT_GT(when_bound, at_start) << "the count works";
  EXPECT_EQ(movers.names().size(), 2);
}

}  // namespace
}  // namespace curvecast
