// Names, snapshots, and what a publish does to them.

#include <gmock/gmock.h>

#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/assets/compiled_asset.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Draft, ReportsOnlyWhatChanges) {
  TestWorld world;
  Must(world.Publish("puts " + Line("b", 1) + " puts " + Line("c", 1) + " puts " + Line("d", 1)));
  const auto request = Parse<v1::PublishRequest>("deletes: 'd' puts " + Line("c", 2) + " puts " +
                                                 Line("b", 1) + " puts " + Line("a", 1));
  const Draft draft = Must(Draft::Create(world.timeline.newest(), request));
  EXPECT_THAT(Changes(draft), ElementsAre("ADDED a", "CHANGED c", "DELETED d"));

  const SnapshotPtr after = draft.Apply(7, 10, 20).snapshot;
  EXPECT_EQ(after->Find("b"), world.timeline.newest()->Find("b")) << "unchanged assets are shared";
  EXPECT_EQ(after->Find("c")->stored().revision(), 2);
  EXPECT_FALSE(after->Find("d"));
  EXPECT_TRUE(world.timeline.newest()->Find("d"));
}

TEST(Draft, ASecondTryCompilesOnlyWhatHasChangedUnderIt) {
  TestWorld world;
  Must(world.Publish("puts " + Line("lane", 1) + " puts " + Line("same", 1)));
  const auto request =
      Parse<v1::PublishRequest>("puts " + Line("new", 5) + " puts " + Line("same", 1) +
                                " puts {name: 'car' mover {spline: 'lane' speed: 1}}");
  const Draft first = Must(Draft::Create(world.timeline.newest(), request));
  Must(world.Publish("puts " + Line("lane", 2) + " puts " + Line("same", 2)));
  const Draft second = Must(Draft::Create(world.timeline.newest(), request, nullptr, {}, {&first}));
  EXPECT_THAT(Changes(second), ElementsAre("ADDED car", "ADDED new", "CHANGED same"));

  const SnapshotPtr then = first.Apply(1, 0, 0).snapshot;
  const SnapshotPtr now = second.Apply(1, 0, 0).snapshot;
  EXPECT_EQ(*now->Find("new")->Compiled(), *then->Find("new")->Compiled());
  EXPECT_EQ(now->Find("new")->stored().revision(), 3);
  v1::MeasureResponse measured;
  (*now->Find("car")->Compiled())->Measure({}, measured);
  EXPECT_EQ(measured.length(), 2);
}

TEST(Draft, ASecondTrySaysWhenItMustCompileAgain) {
  TestWorld world;
  Must(world.Publish("puts " + Line("lane", 1) +
                     " puts {name: 'car' mover {spline: 'lane' speed: 1}}"));
  const auto request = Parse<v1::PublishRequest>("puts " + Line("lane", 5));
  const Draft first = Must(Draft::Create(world.timeline.newest(), request));
  int compiles = 0;
  const auto retry = [&] {
    Must(Draft::Create(world.timeline.newest(), request, nullptr, {},
                       {&first, [&] { ++compiles; }}));
  };
  Must(world.Publish("puts " + Line("lane", 2)));
  retry();
  EXPECT_EQ(compiles, 0);
  Must(world.Publish("puts {name: 'car' mover {spline: 'lane' speed: 2}}"));
  retry();
  EXPECT_EQ(compiles, 1);
}

TEST(Draft, IgnoresTheOrderOfLabels) {
  v1::Asset a;
  v1::Asset b;
  for (int i = 0; i < 20; ++i) {
    (*a.mutable_labels())[std::to_string(i)] = "x";
    (*b.mutable_labels())[std::to_string(19 - i)] = "x";
  }
  EXPECT_TRUE(SameSpec(a, b));
  (*b.mutable_labels())["0"] = "y";
  EXPECT_FALSE(SameSpec(a, b));
}

TEST(Draft, RefusalsNameTheAssetAndTheField) {
  const std::string two = "points {position: 0} points {position: 1}";
  const struct {
    std::string asset;
    const char* want;
  } cases[] = {
      {"", "must have one of"},
      {"spline {}", "points: "},
      {"spline {points {position: [1, 2, 3, 4, 5]}}", "points[0].position: must have 1 to 4"},
      {"spline {points {position: 0} points {position: [1, 1]}}",
       "points[1].position: must have 1"},
      {"spline {points {position: 0} points {position: nan}}", "points[1].position"},
      {"spline {kind: LINEAR alpha: 2 " + two + "}", "alpha: must be from 0 to 1, got 2"},
      {"spline {kind: LINEAR tangent_scale: inf " + two + "}", "tangent_scale"},
      {"spline {kind: HERMITE " + two + "}", "points[0].tangent"},
      {"spline {" + two + " points {position: 2 tangent: 1}}", "points[2].tangent: only HERMITE"},
      {"spline {" + two + " points {position: 2 width_left: -1}}", "points[2].width_left"},
      {"spline {kind: 99 " + two + "}", "spline.kind: unknown value 99"},
      {"track {keys {value: 0} keys {value: [1, 1]}}", "keys[1].value"},
      {"track {keys {time_ms: 5 value: 0} keys {time_ms: 4 value: 1}}", "keys[1].time_ms"},
      {"track {keys {value: 0 interp: EASED}}", "keys[0].ease: is required"},
      {"track {keys {value: 0 ease: QUAD_IN}}", "keys[0].ease: QUAD_IN needs interp EASED"},
      {"track {keys {value: 0} keys {value: 0 interp: 77}}", "keys[1].interp: unknown value 77"},
      {"frame_track {strip {count: 1 frame_ms: 1} frames {duration_ms: 1}}", "got both"},
      {"frame_track {frames {duration_ms: 0}}", "frames[0].duration_ms"},
  };
  for (const auto& c : cases) {
    const Error error = ErrorOf(TestWorld().Publish("puts {name: 'culprit' " + c.asset + "}"));
    EXPECT_EQ(error.code, ErrorCode::kInvalidArgument) << c.asset;
    EXPECT_THAT(error.message, testing::StartsWith("asset \"culprit\": "));
    EXPECT_THAT(error.message, HasSubstr(c.want));
  }
}

TEST(Draft, RefusesABadRequest) {
  const auto error = [](const std::string& text) { return ErrorOf(TestWorld().Publish(text)); };
  EXPECT_THAT(error("puts " + Line("a", 1) + " puts " + Line("a", 2)).message, HasSubstr("twice"));
  EXPECT_THAT(error("deletes: 'a' puts " + Line("a", 1)).message, HasSubstr("put and deleted"));
  EXPECT_THAT(error("puts " + Line("a//b", 1)).message, HasSubstr("assets[0].name"));
  EXPECT_THAT(error("lead_ms: 2001").message, HasSubstr("lead_ms"));
  EXPECT_THAT(error("lead_ms: nan").message, HasSubstr("lead_ms"));
  EXPECT_EQ(error("deletes: 'a'").code, ErrorCode::kNotFound);
}

TEST(Draft, RefusesAFieldFromANewerVersion) {
  auto request = Parse<v1::PublishRequest>("puts " + Line("a", 1));
  const std::string field_99_is_1 = "\x98\x06\x01";
  ASSERT_TRUE(
      request.mutable_puts(0)->mutable_spline()->mutable_points(1)->MergeFromString(field_99_is_1));
  EXPECT_THAT(ErrorOf(Draft::Create(TestWorld().timeline.newest(), request)).message,
              HasSubstr("spline.points[1].#99: unknown field"));
}

}  // namespace
}  // namespace curvecast
