// StepCamera and BakeCamera. The camera's own behaviour is tested under core/motion.

#include "curvecast/core/world/queries/camera.h"

#include <gmock/gmock.h>

#include <cmath>

#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/core/world/queries/measure.h"
#include "curvecast/core/world/view.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;

constexpr size_t kMessageLimit = size_t{4} << 20;

class CameraQueries : public testing::Test {
 protected:
  CameraQueries() {
    Must(world_.Publish(R"(
      puts {name: 'rig' camera_rig {view_size: [200, 100] box_size: [20, 20]
        bounds {min: [-500, -500] max: [1000, 500]}
        triggers {from: [150, -99] to: [150, 99] increasing: X_LOCKED decreasing: FREE}}}
      puts {name: 'soft' camera_rig {view_size: [200, 100] box_size: [7, 7] half_life_ms: 90
        pixel_size: 1 mode: PLATFORM_LOCKED
        triggers {from: [20, -99] to: [20, 99] increasing: Y_LOCKED decreasing: FREE}}}
      puts {name: 'run' track {keys {time_ms: 1000 value: [0, 0]}
                               keys {time_ms: 2000 value: [200, 40]}}}
      puts )" + Line("lane", 200) +
                        " puts " + Ramp("ramp", 1)));
  }

  Result<v1::StepCameraResponse> Step(const std::string& text) {
    return StepCamera(world_.history(), Parse<v1::StepCameraRequest>(text));
  }

  Result<std::vector<v1::BakeCameraResponse>> Pieces(const std::string& text) {
    std::vector<v1::BakeCameraResponse> pieces;
    const auto keep = [&](const v1::BakeCameraResponse& piece) -> Result<> {
      pieces.push_back(piece);
      return {};
    };
    const auto baked = BakeCamera(world_.history(), Parse<v1::BakeCameraRequest>(text), keep);
    if (!baked) return Forward(baked);
    return pieces;
  }

  // Publishes 'fence', with a trigger at each whole x from 1 to `count`.
  Result<v1::Commit> PutFence(int count) {
    std::string triggers;
    for (int x = 1; x <= count; ++x) {
      triggers += fmt::format("triggers {{from: [{0}, -99] to: [{0}, 99] increasing: FREE}}", x);
    }
    return world_.Publish("puts {name: 'fence' camera_rig {view_size: [2, 2] " + triggers + "}}");
  }

  TestWorld world_;
};

TEST_F(CameraQueries, StepsThroughABatch) {
  const auto frames = Must(Step(R"(rig {name: 'rig'}
    targets {time_ms: [0, 10, 20] position: [0, 0, 100, 5, 200, 30] size: [4, 10]})"))
                          .frames();
  // The target has 8 of slack on x and 5 on y, and x locks when it is at 150.
  EXPECT_THAT(frames.box(), ElementsAre(0, 0, 92, 0, 142, 25));
  EXPECT_THAT(frames.corner(), ElementsAre(-100, -50, -8, -50, 42, -25));
  EXPECT_THAT(frames.target_on_screen(), ElementsAre(100, 50, 108, 55, 158, 55));
  EXPECT_THAT(frames.mode(),
              ElementsAre(v1::CameraRig::FREE, v1::CameraRig::FREE, v1::CameraRig::X_LOCKED));
  ASSERT_EQ(frames.switches_size(), 1);
  EXPECT_EQ(frames.switches(0).frame(), 2);
  EXPECT_EQ(frames.switches(0).time_ms(), 15);
  EXPECT_EQ(frames.switches(0).mode(), v1::CameraRig::X_LOCKED);
}

TEST_F(CameraQueries, ACarriedStateGivesTheFramesOfOneLongCall) {
  auto whole = Parse<v1::StepCameraRequest>("rig {name: 'soft'}");
  v1::StepCameraRequest single = whole;
  v1::CameraFrames stitched;
  for (int i = 0; i < 90; ++i) {
    // It stops exactly on the trigger on the way.
    *single.mutable_targets() = Parse<v1::CameraTargets>(
        fmt::format("time_ms: {} position: [{}, {}] size: [{}, 1] grounded: {}", i * 16, i * 0.625,
                    i * 0.9, i % 3, i % 7 < 4));
    whole.mutable_targets()->MergeFrom(single.targets());
    const auto stepped = Must(StepCamera(world_.history(), single));
    *single.mutable_state() = stepped.state();
    stitched.MergeFrom(stepped.frames());
  }
  const auto want = Must(StepCamera(world_.history(), whole));
  EXPECT_THAT(stitched.corner(), ElementsAreArray(want.frames().corner()));
  EXPECT_EQ(stitched.switches_size(), 1);
  EXPECT_EQ(single.state().DebugString(), want.state().DebugString());
}

TEST_F(CameraQueries, BakesBehindATrackFromItsStartToItsEnd) {
  const auto pieces = Must(Pieces("rig {name: 'rig'} follow {name: 'run'} fps: 2"));
  ASSERT_EQ(pieces.size(), 1);
  EXPECT_THAT(pieces[0].frames().time_ms(), ElementsAre(1000, 1500, 2000));
  EXPECT_THAT(pieces[0].frames().corner(), ElementsAre(-100, -50, -10, -40, 40, -20));
}

TEST_F(CameraQueries, BakesBehindAMover) {
  Must(world_.Publish("puts {name: 'cart' mover {spline: 'lane' speed: 100 start_ms: 500}}"));
  const std::string job = R"(follow {name: 'cart'} fps: 60
    rig {asset {camera_rig {view_size: [200, 100] half_life_ms: 250}}})";
  const v1::CameraFrames frames = Must(Pieces(job)).at(0).frames();
  // From its start to its end, with the lag v tau (1 - exp(-t / tau)).
  ASSERT_EQ(frames.time_ms_size(), 121);
  EXPECT_EQ(frames.time_ms(0), 500);
  for (int i = 0; i <= 120; ++i) {
    const double lag = 25 / std::log(2.0) * (1 - std::exp2(-i / 15.0));
    EXPECT_NEAR(frames.target_on_screen(2 * i), 100 + lag, 1e-6) << i;
  }
}

TEST_F(CameraQueries, ALongBakeComesInPiecesThatJoin) {
  const auto pieces = Must(Pieces("rig {name: 'rig'} follow {name: 'run'} fps: 20000 to_ms: 1700"));
  ASSERT_GT(pieces.size(), 1);
  uint64_t next = 0;
  for (const auto& piece : pieces) {
    EXPECT_EQ(piece.first(), next);
    EXPECT_EQ(piece.total(), 14'001);
    EXPECT_NEAR(piece.frames().box(0), std::max(0.0, next / 100.0 - 10), 1e-9);
    next += piece.frames().time_ms_size();
  }
  EXPECT_EQ(next, 14'001);
}

TEST_F(CameraQueries, ALongBakeBehindAMoverGoesOnAndIsAsAuthored) {
  Must(
      world_.Publish("puts {name: 'loose' camera_rig {view_size: [2, 2]}} puts {name: 'car' mover "
                     "{spline: 'lane' speed: 100}}"));
  // Halfway along, at 1000 ms, it slows to half the speed. As authored, x = t / 20.
  world_.now_ms = 1000;
  Must(world_.Publish("puts {name: 'car' mover {spline: 'lane' speed: 50}}"));
  const auto pieces =
      Must(Pieces("rig {name: 'loose'} follow {name: 'car'} fps: 10000 from_ms: 1000"));
  ASSERT_GT(pieces.size(), 2);
  for (const auto& piece : pieces) {
    EXPECT_EQ(piece.total(), 30'001);
    EXPECT_NEAR(piece.frames().box(0), 50 + piece.first() / 200.0, 1e-9);
  }
}

TEST_F(CameraQueries, TheLargestRepliesFitInAMessage) {
  Must(PutFence(10'000));
  auto request = Parse<v1::StepCameraRequest>("rig {name: 'fence'}");
  v1::CameraTargets& targets = *request.mutable_targets();
  const auto add = [&](double x) {
    targets.add_time_ms(targets.time_ms_size());
    targets.add_position(x);
    targets.add_position(0);
  };
  // Five runs past the whole fence, late in the batch, where a frame's index is longest.
  for (int i = 0; i < 50'000; ++i) add(i >= 49'990 && i % 2 == 1 ? 10'001 : 0);
  const auto largest = Must(StepCamera(world_.history(), request));
  EXPECT_EQ(largest.frames().switches_size(), 50'000);
  EXPECT_LT(largest.ByteSizeLong(), kMessageLimit);

  targets.set_position(2, 1);
  EXPECT_THAT(ErrorOf(StepCamera(world_.history(), request)).message, HasSubstr("50000 switches"));
  add(0);
  const Error too_many = ErrorOf(StepCamera(world_.history(), request));
  EXPECT_EQ(too_many.code, ErrorCode::kResourceExhausted);
  EXPECT_THAT(too_many.message, HasSubstr("50000 targets"));

  // Forty runs, whose switches would not fit in one piece.
  int switches = 0;
  for (const auto& piece : Must(Pieces(R"(rig {name: 'fence'} fps: 1 to_ms: 80000
      follow {asset {track {wrap: PING_PONG keys {value: [0, 0]}
                            keys {time_ms: 1000 value: [10001, 0]}}}})"))) {
    EXPECT_LT(piece.ByteSizeLong(), kMessageLimit);
    switches += piece.frames().switches_size();
  }
  EXPECT_EQ(switches, 400'000);
  EXPECT_THAT(ErrorOf(PutFence(10'001)).message, HasSubstr("triggers: must be at most 10000"));
}

TEST_F(CameraQueries, RefusalsNameTheField) {
  const std::pair<std::string, const char*> steps[] = {
      {"", "rig: must have a name"},
      {"rig {name: 'run'}", "is a track, not a camera_rig"},
      {"rig {asset {camera_rig {}}}", "view_size: must have 2 numbers, got 0"},
      {"rig {asset {camera_rig {view_size: [1, 1] bounds {min: [0, 0]}}}}", "bounds.max: must"},
      {"rig {asset {camera_rig {view_size: [1, 1] triggers {from: 1}}}}", "triggers[0].from: must"},
      {"rig {name: 'rig'} state {}", "state: corner: must have 2 numbers"},
      {"rig {name: 'rig'} state {mode: 9}", "state: mode: unknown value 9"},
      {"rig {name: 'rig'} targets {time_ms: 0 position: 0}", "targets.position: must"},
      {"rig {name: 'rig'} targets {size: 1}", "targets.size: must"},
      {"rig {name: 'rig'} targets {grounded: [true, true]}", "targets.grounded: must"},
      {"rig {name: 'rig'} targets {time_ms: 0 position: [0, nan]}", "targets[0].position: must"},
      {"rig {name: 'rig'} targets {time_ms: [5, 4] position: [0, 0, 0, 0]}",
       "targets[1].time_ms: must not be before the last frame's 5, got 4"},
  };
  for (const auto& [text, want] : steps) EXPECT_THAT(ErrorOf(Step(text)).message, HasSubstr(want));

  const std::pair<std::string, const char*> bakes[] = {
      {"fps: 1", "follow: must have a name"},
      {"follow {name: 'lane'} fps: 1", "this is a 2D spline"},
      {"follow {name: 'ramp'} fps: 1", "this is a 1D track"},
      {"follow {name: 'run'}", "fps: must be finite and positive, got 0"},
      {"follow {name: 'run'} fps: 1e300", "fps: must give at most"},
      {"follow {name: 'run'} fps: 1 to_ms: 999", "to_ms: must not be before"},
      {"follow {name: 'run'} fps: 1 from_ms: inf", "from_ms: "},
      {"follow {name: 'run'} fps: 1 size: [1, -1]", "size: must be from 0"},
  };
  for (const auto& [text, want] : bakes) {
    EXPECT_THAT(ErrorOf(Pieces("rig {name: 'rig'} " + text)).message, HasSubstr(want));
  }
}

TEST_F(CameraQueries, ARigIsMeasuredAndFoundByAHandle) {
  const auto measured =
      Must(Measure(world_.history(), Parse<v1::MeasureRequest>("target {name: 'rig'}")));
  EXPECT_EQ(measured.kind(), "camera_rig");
  EXPECT_THAT(measured.bounds().max(), ElementsAre(1000, 500));

  const View view = Must(internal::ViewState::Create(world_.history(), {}));
  Handle rig("rig");
  Handle track("run");
  EXPECT_EQ(Must(view.FindCameraRig(rig))->Start({0, {990, 0}}).corner, (Vec2{800, -50}));
  EXPECT_THAT(ErrorOf(view.FindCameraRig(track)).message, HasSubstr("not a 2D camera_rig"));
}

}  // namespace
}  // namespace curvecast
