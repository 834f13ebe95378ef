// Instances keep their place across edits.

#include "curvecast/core/world/queries/rebase.h"
#include "curvecast/tests/core/world/playback/lane.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

class Instances : public Motion {
 protected:
  double XOf(const v1::Instance& instance, double server_ms) {
    return Must(At(server_ms).Move<Vec2>(instance)).position[0];
  }

  v1::RebaseResult Rebased(const v1::Instance& instance) {
    v1::RebaseRequest request;
    *request.add_instances() = instance;
    return Must(Rebase(world_.history(), request)).results(0);
  }

  const v1::Instance started_ = Must(At(1000).Start("l/car"));
};

TEST_F(Instances, OneKeepsItsPlaceWithNoCall) {
  EXPECT_EQ(XOf(started_, 1000), 0);
  PublishAt(1020, Car("speed: 500 wrap: LOOP start_ms: 77"));
  PublishAt(1040, Car("speed: 2000 wrap: LOOP"));
  EXPECT_NEAR(XOf(started_, 1030), 25, 1e-9);
  EXPECT_NEAR(XOf(started_, 1050), 50, 1e-9);
  EXPECT_THAT(Must(Fired("server_time: true from_ms: 1000 to_ms: 1060 instances {" +
                         started_.DebugString() + "}")),
              testing::ElementsAre("half 1050"));

  v1::Instance as_authored = started_;
  as_authored.clear_revision();
  EXPECT_EQ(XOf(as_authored, 1060), 20);
  EXPECT_THAT(Rebased(as_authored).problem().message(), HasSubstr("revision: is required"));
}

TEST_F(Instances, OneBlendsInItsOwnPlacement) {
  v1::Instance placed = started_;
  placed.set_rate(2);
  placed.mutable_transform()->set_scale(3);
  PublishAt(1010, "blend_ms: 10" + Lane(200));
  EXPECT_NEAR(XOf(placed, 1010), 3 * 20, 1e-9);
  EXPECT_NEAR(XOf(placed, 1015), 3 * (50 - 10), 1e-9);
  // Half way, smoothstep falls by 1.5 of the offset over the blend's length.
  EXPECT_NEAR(Must(At(1015).Move<Vec2>(placed)).velocity[0], 3 * (2000 + 1.5 * 20 / 0.01), 1e-6);
  EXPECT_NEAR(XOf(placed, 1020), 3 * 60, 1e-9);
}

TEST_F(Instances, ARollbackEndsTheBlendOfTheEditThatItUndoes) {
  PublishAt(1010, "blend_ms: 60000" + Car("speed: 1000 wrap: LOOP side_offset: 50"));
  PublishAt(1020, "rollback {revision: 1}");
  EXPECT_EQ(Must(At(1020).Move<Vec2>(started_)).position[1], 0);
}

TEST_F(Instances, AnInlineMoverFollowsEditsOfItsSpline) {
  const auto own =
      Parse<v1::Instance>("target {asset {mover {spline: 'l/lane' speed: 100}}} revision: 1");
  PublishAt(200,
            "puts {name: 'l/lane' spline {kind: LINEAR points {position: [-50, 0]} "
            "points {position: [0, 0]} points {position: [100, 0]}}}");
  EXPECT_NEAR(XOf(own, 210), 21, 1e-9);
}

TEST_F(Instances, ARebasedOnePlaysTheSameBitsAndNeedsNoHistory) {
  PublishAt(1020, Car("speed: 333 wrap: LOOP"));
  PublishAt(1040, "blend_ms: 5000" + Lane(170));
  const v1::Instance rebased = Rebased(started_).instance();
  EXPECT_EQ(rebased.revision(), 3);
  EXPECT_EQ(XOf(rebased, 1100), XOf(started_, 1100));
  EXPECT_EQ(Must(Rebase(started_, At(1000), At(1040))).DebugString(), rebased.DebugString());

  const double x = XOf(started_, 1100);
  world_.mirrored.ForgetBefore(1100);
  EXPECT_EQ(XOf(started_, 1100), x) << "edits stay at hand after their revisions have gone";
  world_.mirrored = Timeline(world_.mirrored.newest());
  EXPECT_EQ(XOf(rebased, 1100), x);
  const Error late = ErrorOf(At(1100).Move<Vec2>(started_));
  EXPECT_EQ(late.code, ErrorCode::kOutOfRange);
  EXPECT_THAT(late.message, HasSubstr("rebase"));
}

TEST_F(Instances, ABadBlendIsRefused) {
  for (const char* blend :
       {"duration_ms: nan", "duration_ms: 5 offset: [1, 2, 3]", "duration_ms: 5 turn: inf"}) {
    const auto instance =
        Parse<v1::Instance>(fmt::format("target {{name: 'l/car'}} blend {{{}}}", blend));
    EXPECT_THAT(ErrorOf(At(1).Move<Vec2>(instance)).message, HasSubstr("blend")) << blend;
  }
}

}  // namespace
}  // namespace curvecast
