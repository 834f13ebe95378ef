// A long spline that is edited many times a second.

#include <gmock/gmock.h>

#include "curvecast/core/world/sync/mirror.h"
#include "curvecast/core/world/sync/pieces.h"
#include "curvecast/tests/support/long_assets.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

class Drag : public testing::Test {
 protected:
  static constexpr int kEdits = 60;
  static constexpr int kPoints = 3'000;

  // Edit number N takes effect at 10 N ms, and puts point 1 at y = N. A clock is made in between.
  Drag() {
    Send(Must(audience_.Everything(world_.history(), *world_.timeline.newest())));
    const v1::Asset road = LongSpline("road", kPoints);
    for (int edit = 1; edit <= kEdits; ++edit) {
      v1::PublishRequest request;
      *request.add_puts() = WithPointMoved(road, 1, edit);
      *request.add_puts() = Parse<v1::Asset>("name: 'car' mover {spline: 'road' speed: 30}");
      Publish(10 * edit, request);
      Publish(10 * edit + 1,
              Parse<v1::PublishRequest>(fmt::format("puts {{name: 'c{}' clock {{}}}}", edit)));
      Handle car("car");
      positions_.push_back(Must(Must(mirror_.At(10 * edit + 2)).Move<Vec3>(car)).position);
    }
  }

  void Publish(double at_ms, const v1::PublishRequest& request) {
    world_.now_ms = at_ms;
    const SnapshotPtr before = world_.timeline.newest();
    const SnapshotPtr after = Must(Draft::Create(before, request)).Apply(7, at_ms, at_ms).snapshot;
    world_.timeline.Append(after);
    compiled_.emplace_back(*after->Find("road")->Compiled());
    Send(Must(audience_.Difference(world_.history(), *before, *after)));
    world_.timeline.DropCompiled(at_ms - 50, 10 * kPoints);
  }

  void Send(const Delivery& delivery) {
    Must(SendInPieces(delivery, world_.now_ms,
                      [&](const v1::WatchResponse& piece) { return mirror_.Feed(piece); }));
  }

  TestWorld world_;
  Audience audience_{{}, true, "", /*with_patches=*/true};
  Mirror mirror_{{.history_ms = 600}};
  // The road of each revision.
  std::vector<std::weak_ptr<const CompiledAsset>> compiled_;
  std::vector<Vec3> positions_;
};

TEST_F(Drag, KeepsOnlyTheLastVersionsCompiled) {
  // Ten that were replaced, and the one before them, from which the step to those starts.
  for (int edit = 3; edit <= kEdits; ++edit)
    EXPECT_EQ(compiled_[2 * (edit - 1)].expired(), edit < kEdits - 11) << edit;
  EXPECT_EQ(world_.timeline.snapshots().size(), 1 + 2 * kEdits);
}

TEST_F(Drag, LeavesBothSidesOfEachStepSharingWhatItDidNotChange) {
  v1::PublishRequest request;
  *request.add_puts() = LongSpline("road", kPoints);
  Publish(10 * kEdits + 2, request);
  // What stays compiled now begins with a revision that only makes a clock.
  world_.timeline.DropCompiled(10 * (kEdits - 2) + 1, 0);
  for (int edit = 1; edit <= kEdits; ++edit) {
    const Step step = world_.timeline.StepTo(2 * edit).value();
    EXPECT_EQ(step.before->Find("road"), step.after->Find("road")) << edit;
  }
}

TEST_F(Drag, LeavesEveryPastAnswerAsItWas) {
  Handle road("road");
  Handle car("car");
  for (int edit = 1; edit <= kEdits; ++edit) {
    const View view = Must(mirror_.At(10 * edit + 2));
    EXPECT_EQ(view.revision(), 2 * edit);
    EXPECT_EQ(Must(view.FindSpline<Vec3>(road))->At(1)[1], edit);
    EXPECT_EQ(Must(view.Move<Vec3>(car)).position, positions_[edit - 1]) << edit;
  }
}

}  // namespace
}  // namespace curvecast
