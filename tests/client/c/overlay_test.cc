// A link that follows an overlay.

#include "curvecast/tests/client/c/pumped_replica.h"

namespace curvecast {
namespace {

TEST(LinkOverlay, ShowsInViewsAndInTheirEvents) {
  Followed followed("", {.overlay = "ann"});
  EXPECT_EQ(followed.replica.watch.watch().overlay(), "ann");
  followed.world.audience = Audience({}, true, "ann");
  followed.replica.Feed(followed.world.Edit(
      500,
      fmt::format("puts {{name: 'ann/{}' overlay: 'ann' mover {{spline: './lane' speed: 64}}}}",
                  kCart)));
  followed.replica.Feed(followed.world.Edit(1500, "puts " + Ramp("other", 1)));
  EXPECT_DOUBLE_EQ(followed.CartX(250), 4);
  EXPECT_DOUBLE_EQ(followed.CartX(750), 48);

  const auto view = ViewAt(followed.replica.handle, 1750);
  const curvecast_event_query query{.from_ms = 0, .prefix = kFolder};
  curvecast_event event{};
  uint32_t count = 0;
  Ok(curvecast_get_events(view, &query, &event, 1, &count));
  ASSERT_EQ(count, 1);
  EXPECT_DOUBLE_EQ(event.server_ms, 1000);

  const curvecast_options bad{.overlay = "a//b"};
  curvecast_replica replica{};
  EXPECT_THAT(curvecast_open_link(&bad, &replica),
              FailsWith(CURVECAST_INVALID_ARGUMENT, "overlay"));
}

}  // namespace
}  // namespace curvecast
