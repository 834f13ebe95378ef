#include <gmock/gmock.h>

#include "curvecast/core/motion/camera.h"

namespace curvecast {
namespace {

CameraTarget TwoPlayers(double time_ms, double left_x, double right_x) {
  const CameraTarget players[] = {{time_ms, {left_x, 0}, {2, 2}}, {time_ms, {right_x, 10}, {2, 2}}};
  return GroupOf(players);
}

TEST(GroupFraming, TheViewJustHoldsTheGroupAndItsMargin) {
  const struct {
    const char* promise;
    std::optional<Box<Vec2>> bounds;
    double right_x;
    double want_scale;
  } cases[] = {{"a close group keeps the least scale", {}, 20, 1},
               {"a wide one fills the view", {}, 188, 2},
               {"it stops at the greatest", {}, 9000, 4},
               {"or once the whole level shows", Box<Vec2>{{-50, -50}, {250, 50}}, 9000, 3}};
  for (const auto& c : cases) {
    const CameraRig rig =
        CameraRig::Create({.view_size = {100, 50}, .bounds = c.bounds, .framing = {{5, 1, 4}}})
            .value();
    const CameraState state =
        rig.Step(rig.Start(TwoPlayers(0, 0, 0)), TwoPlayers(16, 0, c.right_x));
    EXPECT_DOUBLE_EQ(state.scale, c.want_scale) << c.promise;
    if (c.bounds) continue;
    EXPECT_DOUBLE_EQ(state.corner[0] + 50 * state.scale, c.right_x / 2) << c.promise;
  }
}

TEST(GroupFraming, EasingNeverLetsAPlayerOutOfTheView) {
  const CameraRig rig =
      CameraRig::Create({.view_size = {100, 50}, .half_life_ms = 400, .framing = {{5}}}).value();
  CameraState state = rig.Start(TwoPlayers(0, 0, 0));
  for (int frame = 1; frame <= 100; ++frame) {
    state = rig.Step(state, TwoPlayers(16.0 * frame, 0, 9.0 * frame));
    ASSERT_LE(state.corner[0], -1 + 1e-9);
    ASSERT_GE(state.corner[0] + 100 * state.scale, 9.0 * frame + 1 - 1e-9);
  }
  const CameraState together = rig.Start(TwoPlayers(0, 0, 288));
  EXPECT_DOUBLE_EQ(rig.Step(together, TwoPlayers(400, 144, 144)).scale, 2)
      << "half way from 3 to 1";
}

TEST(GroupFraming, NamesAScaleThatIsOutOfRange) {
  EXPECT_THAT(CameraRig::Create({.view_size = {9, 9}, .framing = {{0, 2, 1}}}).error().message,
              testing::HasSubstr("framing.max_scale"));
}

}  // namespace
}  // namespace curvecast
