// Steered instances across edits. The packages' tests cover each kind of change.

#include "curvecast/tests/client/c/pumped_replica.h"

namespace curvecast {
namespace {

class CSteering : public testing::Test, protected Followed {
 protected:
  CSteering() : Followed("", {.history_ms = 1e6}) {
    Ok(curvecast_start_instance(At(0), kCart, nullptr, &cart_));
  }

  [[nodiscard]] Owned<curvecast_view> At(double server_ms) const {
    return ViewAt(replica.handle, server_ms);
  }
  [[nodiscard]] double DistanceAt(double server_ms) const {
    return MotionOf(At(server_ms), cart_).distance;
  }
  [[nodiscard]] curvecast_status Steer(double server_ms, const curvecast_steering& steering) const {
    return curvecast_steer_instance(At(server_ms), cart_, &steering);
  }

  Owned<curvecast_target> cart_;
};

TEST_F(CSteering, KeepsItsPlaceThroughEditsBeforeAndAfter) {
  replica.Feed(world.Edit(1000, LaneAndCart(128, 4)));
  Ok(Steer(2000, {.rate = 2, .given = CURVECAST_STEER_RATE}));
  Ok(Steer(2500,
           {.rate = -1, .time_ms = 4000, .given = CURVECAST_STEER_RATE | CURVECAST_STEER_TIME}));
  replica.Feed(world.Edit(3000, LaneAndCart(128, 8)));
  // Out of order, as lag compensation asks.
  const struct {
    double server_ms;
    double want;
  } cases[] = {{5000, 36}, {500, 8}, {4000, 44}, {2000, 20}, {3000, 28}, {2500, 24}};
  for (const auto& c : cases) EXPECT_NEAR(DistanceAt(c.server_ms), c.want, 1e-6) << c.server_ms;
}

TEST_F(CSteering, FiresAMarkerOnceInATickThatHasAnEditAndAChange) {
  replica.Feed(world.Edit(4010, LaneAndCart(128, 1)));
  Ok(Steer(4020, {.given = CURVECAST_STEER_RATE}));
  const curvecast_event_query query{3990, nullptr, &cart_, 1};
  curvecast_event event;
  uint32_t count = 0;
  Ok(curvecast_get_events(At(4020), &query, &event, 1, &count));
  ASSERT_EQ(count, 1);
  EXPECT_NEAR(event.time_ms, 4000, 1e-6);
}

TEST_F(CSteering, ABadChangeIsNamedAndChangesNothing) {
  const struct {
    curvecast_steering steering;
    const char* want;
  } cases[] = {
      {{}, "rate: is required"},
      {{.given = 8}, "given"},
      {{.rate = NAN, .given = CURVECAST_STEER_RATE}, "rate"},
      {{.time_ms = NAN, .given = CURVECAST_STEER_RATE | CURVECAST_STEER_TIME}, "time_ms"},
      {{.keep_ms = -1, .given = CURVECAST_STEER_RATE | CURVECAST_STEER_KEEP}, "keep_ms"},
      {{.ramp_ms = 5, .spline = kLane}, "ramp_ms"},
      {{.route_size = 1, .route = "\xff"}, "is no curvecast.v1.Route"},
      {{.route_size = 2, .route = "\x78\x01"}, "15"},
      {{.route = "", .spline = kLane}, "cannot go with"},
      {{.given = CURVECAST_STEER_RATE, .spline = "\xff"}, "spline"},
  };
  for (const auto& c : cases)
    EXPECT_THAT(Steer(1000, c.steering), FailsWith(CURVECAST_INVALID_ARGUMENT, c.want));
  EXPECT_EQ(DistanceAt(2000), 32);
}

}  // namespace
}  // namespace curvecast
