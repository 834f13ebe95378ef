#include "curvecast/core/world/queries/nearest.h"

#include <gmock/gmock.h>

#include <cmath>

#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/core/world/view.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class NearestQuery : public testing::Test {
 protected:
  NearestQuery() {
    Must(world_.Publish(R"(
      puts {name: 'box' spline {kind: LINEAR closed: true points {position: [0, 0]}
        points {position: [8, 0]} points {position: [8, 4]} points {position: [0, 4]}}}
      puts {name: 'road' spline {kind: LINEAR
        points {position: [0, 0, 0]} points {position: [0, 0, 8]}}}
      puts {name: 'rail' spline {kind: LINEAR points {position: 0} points {position: 8}}}
      puts {name: 'ramp' track {keys {value: 0}}})"));
  }

  Result<v1::NearestResponse> Ask(const std::string& name, const std::string& rest) {
    const auto request = Parse<v1::NearestRequest>("target {name: '" + name + "'} " + rest);
    return Nearest(world_.history(), request, {.samples_per_call = 3});
  }

  TestWorld world_;
};

TEST_F(NearestQuery, FillsTheUsualColumnsForEachPoint) {
  const v1::Samples box = Must(Ask("box", "points: [2, 1, 11, 2]")).samples();
  EXPECT_EQ(box.count(), 2);
  EXPECT_THAT(box.value(), ElementsAre(2, 0, 8, 2));
  EXPECT_THAT(box.u(), ElementsAre(0.25, 1.5));
  EXPECT_THAT(box.distance(), ElementsAre(2, 10));
  EXPECT_THAT(box.gap(), ElementsAre(1, 3));
  EXPECT_THAT(box.side_offset(), ElementsAre(1, -3));
  EXPECT_THAT(box.direction(), IsEmpty());

  // Facing +Z with +Y up, left is +X. Height adds to the gap alone.
  const v1::Samples road = Must(Ask("road", "points: [3, 4, 2]")).samples();
  EXPECT_THAT(road.gap(), ElementsAre(5));
  EXPECT_THAT(road.side_offset(), ElementsAre(3));

  EXPECT_THAT(Must(Ask("rail", "points: 9")).samples().side_offset(), IsEmpty());
  EXPECT_EQ(Must(Ask("box", "")).samples().count(), 0);
}

TEST_F(NearestQuery, GivesEachPointItsOwnWindowAndOnlyTheColumnsAskedFor) {
  const v1::Samples found =
      Must(Ask("box", "points: [4, 1, 4, 1] around: [3, 17] reach: 2 columns: [GAP, DIRECTION]"))
          .samples();
  EXPECT_THAT(found.gap(), ElementsAre(1, 3));
  EXPECT_THAT(found.direction(), ElementsAre(1, 0, -1, 0));
  EXPECT_THAT(found.u(), IsEmpty());
  EXPECT_THAT(found.value(), IsEmpty());
}

TEST_F(NearestQuery, RefusalsNameTheField) {
  const struct {
    const char* name;
    const char* request;
    const char* message;
    ErrorCode code = ErrorCode::kInvalidArgument;
  } cases[] = {
      {"none", "points: 0", "none", ErrorCode::kNotFound},
      {"rail", "points: [1, 2, 3, 4]", "at most 3 points", ErrorCode::kResourceExhausted},
      {"ramp", "points: 0", "this is a track"},
      {"box", "points: [1, 2, 3]", "points: a 2D spline needs 2 numbers"},
      {"box", "points: [1, 2, 3, nan]", "points[3]: must be finite"},
      {"box", "points: [1, 2, 1.7e308, 1.7e308]", "points[2]: is so far"},
      {"box", "points: [1, 2] around: [1, 2]", "around: needs one distance"},
      {"box", "points: [1, 2] around: inf reach: 1", "around[0]: must be finite"},
      {"box", "points: [1, 2] around: 1 reach: -1", "reach: must be finite and 0 or more"},
      {"box", "points: [1, 2] around: 1", "around: needs `reach`"},
      {"box", "points: [1, 2] reach: 1", "reach: needs `around`"},
      {"rail", "points: 1 columns: SIDE_OFFSET", "a 1D spline has no SIDE_OFFSET"},
  };
  for (const auto& c : cases) {
    const Error error = ErrorOf(Ask(c.name, c.request));
    EXPECT_EQ(error.code, c.code) << c.request;
    EXPECT_THAT(error.message, HasSubstr(c.message));
  }
}

TEST_F(NearestQuery, AViewAnswersByHandleAndByMessage) {
  const View view = Must(internal::ViewState::Create(world_.history(), {}));
  Handle box("box");
  const NearestSample<Vec2> found = Must(view.Nearest(box, Vec2{4, 1}, {{17, 2}}));
  EXPECT_EQ(found.position, (Vec2{4, 4}));
  EXPECT_EQ(found.distance, 16);
  EXPECT_EQ(found.side_offset, 3);
  const auto request = Parse<v1::NearestRequest>("target {name: 'box'} points: [4, 1]");
  EXPECT_THAT(Must(view.Nearest(request)).samples().distance(), ElementsAre(4));

  EXPECT_THAT(ErrorOf(view.Nearest(box, Vec3{})).message, HasSubstr("not a 3D spline"));
  EXPECT_THAT(ErrorOf(view.Nearest(box, Vec2{0, std::nan("")})).message,
              HasSubstr("point: must be finite"));
  EXPECT_THAT(ErrorOf(view.Nearest(box, Vec2{}, {{0, -1}})).message, HasSubstr("window: "));
}

}  // namespace
}  // namespace curvecast
