#include "curvecast/core/motion/camera.h"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr CameraMode kFree = CameraMode::kFree;
constexpr CameraMode kXLocked = CameraMode::kXLocked;
constexpr CameraMode kYLocked = CameraMode::kYLocked;
constexpr CameraMode kPlatformLocked = CameraMode::kPlatformLocked;

constexpr Vec2 kView{320, 180};

// Steps a rig, and reads the view by its centre.
struct Camera {
  Camera(const CameraSpec& spec, const CameraTarget& first)
      : rig(CameraRig::Create(spec).value()), state(rig.Start(first)) {}

  Vec2 Step(const CameraTarget& target) {
    fired.clear();
    state = rig.Step(state, target, &fired);
    return Centre();
  }

  // Moves the target in 10 ms, and returns the triggers that fired.
  std::vector<size_t> Cross(Vec2 position) {
    Step({state.target.time_ms + 10, position});
    std::vector<size_t> triggers;
    for (const CameraSwitch& each : fired) triggers.push_back(each.trigger);
    return triggers;
  }

  [[nodiscard]] Vec2 Centre() const { return state.corner + kView / 2; }

  CameraRig rig;
  CameraState state;
  std::vector<CameraSwitch> fired;
};

CameraTrigger Gate(double x, std::optional<CameraMode> right, std::optional<CameraMode> left) {
  return {{x, 50}, {x, -50}, right, left};
}

TEST(Camera, TheTargetPushesTheBoxWithItsSide) {
  Camera camera({.view_size = kView, .box_size = {40, 60}}, {});
  const struct {
    const char* promise;
    Vec2 position, size, want;
  } cases[] = {
      {"up to the side nothing moves", {15, -20}, {10, 20}, {0, 0}},
      {"past it the view moves in the same step", {18, -25}, {10, 20}, {3, -5}},
      {"turning round is free", {-12, 15}, {10, 20}, {3, -5}},
      {"the other side pushes back", {-13, 17}, {10, 20}, {2, -3}},
      {"a target larger than the box is centred", {-13, 17}, {50, 70}, {-13, 17}},
  };
  for (const auto& c : cases) EXPECT_EQ(camera.Step({0, c.position, c.size}), c.want) << c.promise;
}

TEST(Camera, TheViewIsOffsetAndStaysInTheLevel) {
  Camera camera({.view_size = kView, .view_offset = {30, 0}, .bounds = {{{0, 0}, {1000, 100}}}},
                {});
  // The level is lower than the view, so it is centred there.
  EXPECT_EQ(camera.Centre(), (Vec2{160, 50}));
  EXPECT_EQ(camera.Step({1, {500, 900}}), (Vec2{530, 50}));
  EXPECT_EQ(camera.Step({2, {5000, -900}}), (Vec2{840, 50}));
  EXPECT_EQ(camera.state.target_on_screen, (Vec2{5000 - 680, -900 + 40}));
}

TEST(Camera, EachModeFollowsItsAxes) {
  const struct {
    CameraMode mode;
    Vec2 in_the_air, landed;
  } cases[] = {{kFree, {10, 70}, {20, 40}},
               {kXLocked, {0, 70}, {0, 40}},
               {kYLocked, {10, 0}, {20, 0}},
               {kPlatformLocked, {10, 0}, {20, 40}}};
  for (const auto& c : cases) {
    Camera camera({.view_size = kView, .mode = c.mode}, {.grounded = true});
    EXPECT_EQ(camera.Step({100, {10, 70}, {}, false}), c.in_the_air);
    EXPECT_EQ(camera.Step({200, {20, 40}, {}, true}), c.landed);
  }
}

TEST(Camera, PlatformLockIgnoresAJumpAndEasesFromALanding) {
  Camera camera(
      {.view_size = kView, .box_size = {0, 20}, .half_life_ms = 100, .mode = kPlatformLocked},
      {.grounded = true});
  EXPECT_EQ(camera.Step({100, {0, 80}, {}, false})[1], 0);
  EXPECT_EQ(camera.Step({200, {0, 0}, {}, true})[1], 0);
  EXPECT_EQ(camera.Step({300, {0, 80}, {}, false})[1], 0);
  EXPECT_EQ(camera.Step({400, {0, 50}, {}, true})[1], 0);
  // The box has gone to 40, and each half-life halves the rest.
  EXPECT_EQ(camera.Step({500, {0, 50}, {}, true})[1], 20);
  EXPECT_EQ(camera.Step({600, {0, 99}, {}, false})[1], 30);
}

TEST(Camera, TrailsASteadyTargetAsTheClosedFormSays) {
  // x' = (v t - x) / tau has x = v t - v tau (1 - exp(-t / tau)).
  const double tau = 120 / std::log(2.0);
  const double want = 0.3 * 1000 - 0.3 * tau * (1 - std::exp(-1000 / tau));
  for (const int steps : {1, 7, 30, 144, 20'000}) {
    Camera camera({.view_size = kView, .half_life_ms = 120}, {});
    for (int i = 1; i <= steps; ++i) camera.Step({1000.0 * i / steps, {300.0 * i / steps, 0}});
    EXPECT_NEAR(camera.Centre()[0], want, 1e-8) << steps;
  }
}

TEST(Camera, MeetsTheBoxATriggerAndTheLevelsEdgeAtAnyFrameRate) {
  const CameraSpec spec{.view_size = kView,
                        .box_size = {50, 30},
                        .bounds = {{{-500, -500}, {400, 500}}},
                        .half_life_ms = 200,
                        .triggers = {{{170, 0}, {170, 500}, kYLocked}}};
  // Small plain steps after goals that are written out: x rests until 25 and from 240 on, and y
  // rests until 15 and from the trigger on, where the target is at 85.
  Vec2 want{};
  for (int i = 0; i < 100'000; ++i) {
    const double x = 300 * (i + 0.5) / 100'000;
    const Vec2 goal{std::clamp(x - 25, 0.0, 240.0), std::clamp(x / 2 - 15, 0.0, 70.0)};
    want = goal + (want - goal) * std::exp2(-0.01 / 200);
  }
  for (const int steps : {1, 3, 24, 60, 1000}) {
    Camera camera(spec, {});
    for (int i = 1; i <= steps; ++i) camera.Step({1000.0 * i / steps, Vec2{300, 150} * i / steps});
    EXPECT_LT(Length(camera.Centre() - want), 1e-6) << steps;
  }
}

TEST(Camera, NeverOvershootsHoweverLongAStepIs) {
  for (const double half_life_ms : {1e-320, 1.0, 90.0, 1e12}) {
    Camera camera({.view_size = kView, .half_life_ms = half_life_ms}, {});
    double before = 0;
    for (const double time_ms : {1e-9, 1.0, 1.0, 0.5, 17.0, 900.0, 1e6, 1e15}) {
      const double x = camera.Step({time_ms, {100, 0}})[0];
      EXPECT_GE(x, before);
      EXPECT_LE(x, 100);
      before = x;
    }
    EXPECT_EQ(before, 100);
  }
}

TEST(CameraTriggers, SwitchByDirectionAndOnlyWithinTheirEnds) {
  Camera camera(
      {.view_size = kView,
       .triggers = {Gate(10, kYLocked, kPlatformLocked), {{-5, 100}, {5, 100}, kXLocked}}},
      {});
  const struct {
    const char* promise;
    Vec2 position;
    CameraMode want;
  } cases[] = {
      {"short of the line", {9, 0}, kFree},
      {"to the right", {11, 0}, kYLocked},
      {"to the left, through its very end", {9, -100}, kPlatformLocked},
      {"past its end", {11, -1}, kPlatformLocked},
      {"beside the horizontal one", {11, 200}, kPlatformLocked},
      {"over to it", {0, 200}, kPlatformLocked},
      {"the way that has no mode", {0, 0}, kPlatformLocked},
      {"the way that has one", {0, 200}, kXLocked},
  };
  for (const auto& c : cases) {
    camera.Cross(c.position);
    EXPECT_EQ(camera.state.mode, c.want) << c.promise;
  }
}

TEST(CameraTriggers, FireInOrderWhenJumpedOver) {
  Camera camera({.view_size = kView,
                 .triggers = {Gate(75, kXLocked, kYLocked),
                              Gate(25, kYLocked, kFree),
                              {{0, 20}, {100, 20}, kFree, kPlatformLocked}}},
                {});
  EXPECT_THAT(camera.Cross({100, 40}), ElementsAre(1, 2, 0));
  EXPECT_EQ(camera.fired[0].time_ms, 2.5);
  EXPECT_EQ(camera.fired[2].time_ms, 7.5);
  // It locked at the line, not where the step ended.
  EXPECT_EQ(camera.Centre(), (Vec2{75, 40}));
  EXPECT_THAT(camera.Cross({0, 0}), ElementsAre(0, 2, 1));
  EXPECT_EQ(camera.state.mode, kFree);
}

TEST(CameraTriggers, LandingOnTheLineFiresOnce) {
  for (const double way : {1.0, -1.0}) {
    Camera camera({.view_size = kView, .triggers = {Gate(0, kYLocked, kXLocked)}}, {0, {-way, 0}});
    EXPECT_THAT(camera.Cross({0, 0}), ElementsAre(0));
    EXPECT_THAT(camera.Cross({0, 0}), IsEmpty());
    EXPECT_THAT(camera.Cross({0, 5}), IsEmpty());
    EXPECT_THAT(camera.Cross({way, 5}), IsEmpty());
    // Touching it and turning back is a crossing each way.
    EXPECT_THAT(camera.Cross({0, 5}), ElementsAre(0));
    EXPECT_THAT(camera.Cross({way, 5}), ElementsAre(0));
    EXPECT_EQ(camera.state.mode, way > 0 ? kYLocked : kXLocked);
  }
}

double Round(double x) { return std::floor(x + 0.5); }

// How often a sequence changes direction.
int Turns(const std::vector<double>& values) {
  int turns = 0;
  double way = 0;
  for (size_t i = 1; i < values.size(); ++i) {
    const double move = values[i] - values[i - 1];
    turns += move * way < 0 ? 1 : 0;
    if (move != 0) way = move;
  }
  return turns;
}

// The target runs for 300 frames and stands for 200. So in truth the scenery goes one way, and the
// target goes forwards on screen and then back, as the view catches up: one turn.
TEST(CameraSnapping, NeitherTheTargetNorTheSceneryJitters) {
  int plainly_rounded_turns = 0;
  for (const double speed : {0.07, 0.3, 0.5, 0.99, 1.0, 1.37, 2.5, 7.77, -0.3, -1.37, -2.5}) {
    for (const double half_life_ms : {0.0, 5.0, 80.0, 400.0}) {
      for (const double box : {0.0, 1.0, 24.6}) {
        SCOPED_TRACE(fmt::format("{} {} {}", speed, half_life_ms, box));
        Camera camera({.view_size = kView,
                       .box_size = {box, 0},
                       .half_life_ms = half_life_ms,
                       .pixel_size = 1},
                      {0, {0.2, 0}});
        std::vector<double> corner, running, standing, plainly_rounded;
        for (int frame = 1; frame <= 500; ++frame) {
          const double x = 0.2 + speed * std::min(frame, 300);
          camera.Step({frame * 1000.0 / 60, {x, 0}});
          const CameraState& state = camera.state;
          ASSERT_EQ(state.corner[0], Round(state.corner[0]));
          // The target keeps to the scenery's grid, so it does not slide when it stands.
          ASSERT_EQ(state.corner[0] + state.target_on_screen[0], Round(x));
          ASSERT_LE(std::abs(state.corner[0] - state.smooth_corner[0]), 1.5);
          corner.push_back(state.corner[0]);
          (frame <= 300 ? running : standing).push_back(state.target_on_screen[0]);
          if (frame <= 300) plainly_rounded.push_back(Round(x) - Round(state.smooth_corner[0]));
        }
        EXPECT_EQ(Turns(corner), 0);
        EXPECT_EQ(Turns(running), 0);
        EXPECT_EQ(Turns(standing), 0);
        plainly_rounded_turns += Turns(plainly_rounded);
      }
    }
  }
  // These runs do make a camera jitter that only rounds its place.
  EXPECT_GT(plainly_rounded_turns, 1000);
}

TEST(CameraSnapping, NothingMovesAgainstItsTrueMotionInRandomPlay) {
  std::mt19937_64 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same play every time.
  std::uniform_real_distribution<double> unit(0, 1);
  for (int run = 0; run < 300; ++run) {
    const double pixel = run % 3 == 0 ? 0.1 : 1;
    const CameraSpec spec{.view_size = kView * pixel,
                          .box_size = {run % 5 == 0 ? 0 : 30 * pixel * unit(random), 0},
                          .bounds = {{{-220 * pixel, 0}, {220 * pixel, 0}}},
                          .half_life_ms = run % 4 == 0 ? 0 : 300 * unit(random),
                          .pixel_size = pixel};
    CameraTarget target;
    Camera camera(spec, target);
    double speed = 0;
    for (int frame = 0; frame < 1000; ++frame) {
      if (unit(random) < 0.03) speed = unit(random) < 0.3 ? 0 : (unit(random) - 0.5) * 0.3 * pixel;
      const double elapsed_ms = 5 + 20 * unit(random);
      target.time_ms += elapsed_ms;
      target.position[0] += speed * elapsed_ms;
      const CameraState before = camera.state;
      camera.Step(target);
      const CameraState& now = camera.state;

      const double view_move = now.smooth_corner[0] - before.smooth_corner[0];
      const double gap_move = speed * elapsed_ms - view_move;
      const double drawn_gap_move = now.target_on_screen[0] - before.target_on_screen[0];
      ASSERT_GE((now.corner[0] - before.corner[0]) * view_move, 0) << run << " " << frame;
      ASSERT_GE(drawn_gap_move * gap_move, -1e-6) << run << " " << frame;
      ASSERT_LE(std::abs(now.corner[0] - now.smooth_corner[0]), 2.5 * pixel);
      ASSERT_GE(now.corner[0], spec.bounds->min[0]);
      ASSERT_LE(now.corner[0], spec.bounds->max[0] - spec.view_size[0]);
    }
  }
}

TEST(CameraSnapping, HoldsStillWhileTheTargetIsInTheBox) {
  Camera camera({.view_size = kView, .box_size = {40, 40}, .half_life_ms = 50, .pixel_size = 1},
                {0, {0.4, 0.6}});
  for (int frame = 1; frame < 200; ++frame) {
    ASSERT_EQ(camera.Step({frame * 16.0, {19 * std::sin(frame * 0.03), 0}}), (Vec2{0, 1}));
  }
}

TEST(CameraSnapping, ReachesTheLastWholePixelOfTheLevel) {
  for (const double speed : {0.13, 0.41, 0.77, 1.9}) {
    for (const double box : {0.0, 0.9, 1.3}) {
      Camera camera({.view_size = kView,
                     .box_size = {box, 0},
                     .bounds = {{{-500, 0}, {170.7, 0}}},
                     .pixel_size = 1},
                    {});
      for (int frame = 1; frame < 200; ++frame) camera.Step({frame * 16.0, {frame * speed, 0}});
      EXPECT_EQ(camera.state.corner[0], 170 - 320);
    }
  }
}

TEST(Camera, AStateOutlivesAnEditOfItsRig) {
  Camera camera({.view_size = kView, .half_life_ms = 100}, {0, {900.3, 0}});
  camera.rig = CameraRig::Create({.view_size = kView,
                                  .bounds = {{{0, -500}, {600, 500}}},
                                  .half_life_ms = 100,
                                  .pixel_size = 1})
                   .value();
  EXPECT_EQ(camera.Step({1, {900.3, 0}}), (Vec2{440, 0}));
}

TEST(Camera, RefusalsNameTheField) {
  const struct {
    CameraSpec spec;
    const char* want;
  } cases[] = {
      {{.view_size = {1, 0}}, "view_size[1]: must be positive, got 0"},
      {{.view_size = {NAN, 1}}, "view_size: must be from -1e+15 to 1e+15, got nan"},
      {{.view_size = kView, .box_size = {321, 0}}, "box_size[0]: must be at most the view's 320"},
      {{.view_size = kView, .box_size = {-1, 0}}, "box_size: must be from 0"},
      {{.view_size = kView, .bounds = {{{0, 5}, {9, 4}}}}, "bounds.max[1]: must be at least"},
      {{.view_size = kView, .half_life_ms = -1}, "half_life_ms: must be from 0"},
      {{.view_size = kView, .pixel_size = -1}, "pixel_size: must be from"},
      {{.view_size = kView, .triggers = {{{0, 0}, {1, 1}, kFree}}}, "triggers[0].to: must share"},
      {{.view_size = kView, .triggers = {{{1, 1}, {1, 1}, kFree}}}, "triggers[0].to: must share"},
      {{.view_size = kView, .triggers = {Gate(0, {}, {})}}, "triggers[0].increasing, decreasing"},
  };
  for (const auto& c : cases) {
    const auto rig = CameraRig::Create(c.spec);
    ASSERT_FALSE(rig) << c.want;
    EXPECT_THAT(rig.error().message, HasSubstr(c.want));
  }
}

}  // namespace
}  // namespace curvecast
