// A handle that is kept from tick to tick, against one that is made anew for each.

#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "curvecast/tests/core/world/timed_world.h"

namespace curvecast {
namespace {

class KeptHandle : public TimedWorld {
 protected:
  static std::string Assets(int size) {
    return fmt::format(
        "puts {{{0}}} puts {{name: 'car' mover {{spline: 'lane' speed: 50 wrap: LOOP}}}} "
        "puts {{name: 'bob' track {{wrap: PING_PONG keys {{value: [0, 0, 0]}} "
        "keys {{time_ms: 70 value: [{1}, 1, 2]}} keys {{time_ms: {2} value: [3, {1}, 0]}}}}}} "
        "puts {{name: 'show' sequence {{wrap: LOOP clips {{asset: 'bob' "
        "drives {{node: 'hand' property: 'translation'}}}}}}}}",
        Parse<v1::PublishRequest>("puts " + Line("lane", size)).puts(0).ShortDebugString(), size,
        100 + size);
  }
};

TEST_F(KeptHandle, FollowsEditsBlendsClocksAndStepsBackInTime) {
  PublishAt(0, Assets(64) + " puts {name: 'match' clock {}} puts {name: 'hatch' clock {}}");
  PublishAt(500, Assets(90) + " blend_ms: 300");
  PublishAt(
      1000,
      "clock_operations {name: 'match' rate: 0.5} clock_operations {name: 'main' seek_ms: 33}");
  Handle bob("bob");
  Handle car("car");
  Handle show("show");
  std::vector<NodePose> got;
  std::vector<NodePose> want;
  for (int tick = 1; tick < 400; ++tick) {
    // Every ninth view is a past one, and the clock changes every so often.
    const double server_ms = 4.1 * (tick % 9 == 0 ? 0.8 * tick : tick);
    const View view =
        At(server_ms, std::array{"", "clock: 'match'", "clock: 'hatch'"}[tick / 13 % 3]);
    Handle new_bob("bob");
    Handle new_car("car");
    Handle new_show("show");
    EXPECT_EQ(Must(view.Value<Vec3>(bob)), Must(view.Value<Vec3>(new_bob))) << server_ms;
    EXPECT_EQ(Must(view.Move<Vec2>(car)).position, Must(view.Move<Vec2>(new_car)).position)
        << server_ms;
    EXPECT_EQ(Must(view.Pose(show, got)).time_ms, Must(view.Pose(new_show, want)).time_ms);
    EXPECT_EQ(got.at(0).translation, want.at(0).translation) << server_ms;
  }
  EXPECT_FALSE(At(1600).Value<Vec2>(bob));
  EXPECT_FALSE(At(1600).Move<Vec3>(bob));
}

TEST_F(KeptHandle, PlaysByTheClockOfEachViewWhetherItIsPinnedOrNot) {
  // Each track's value is its time.
  const char* keys = "keys {value: 0} keys {time_ms: 8192 value: 8192}";
  PublishAt(0, fmt::format("puts {{name: 'match' clock {{}}}} puts {{name: 'plain' track {{{0}}}}} "
                           "puts {{name: 'own' track {{clock: 'match' {0}}}}}",
                           keys));
  const View start = At(1);
  PublishAt(100, "clock_operations {name: 'match' seek_ms: 1100}");
  PublishAt(200, "clock_operations {name: 'main' seek_ms: 2200}");
  PublishAt(300, "clock_operations {name: 'match' seek_ms: 3300}");
  Handle plain("plain");
  Handle own("own");
  for (int tick = 0; tick < 400; ++tick) {
    const double server_ms = tick + 0.5;
    const double main_ms = server_ms + (tick < 200 ? 0 : 2000);
    const double match_ms = server_ms + (tick < 100 ? 0 : tick < 300 ? 1000 : 3000);
    const bool by_match = tick / 7 % 2 == 1;
    const View live = At(server_ms, by_match ? "clock: 'match'" : "");
    const View view = tick / 30 % 3 > 0 ? live.PinnedTo(start) : live;
    EXPECT_EQ(Must(view.Value<double>(plain)), by_match ? match_ms : main_ms) << tick;
    EXPECT_EQ(Must(view.Value<double>(own)), match_ms) << tick;
  }
}

}  // namespace
}  // namespace curvecast
