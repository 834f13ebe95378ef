// A replacement does what a put of the whole asset would.

#include "curvecast/core/world/publish/replacements.h"

#include <gmock/gmock.h>

#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/tests/support/long_assets.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

std::string PutOf(const v1::Asset& asset) { return "puts {" + asset.ShortDebugString() + "} "; }

std::string Expecting(const TestWorld& world, const std::string& name) {
  return fmt::format("expected_revisions {{key: '{}' value: {}}} ", name,
                     world.timeline.newest()->Find(name)->stored().revision());
}

std::string ReplacementOf(const v1::Asset& whole, size_t first, size_t count) {
  v1::Asset items = ListExcerpt(whole, {first, first + count}).spec();
  items.set_name(whole.name());
  return fmt::format("replacements {{first: {} items {{{}}}}} ", first, items.ShortDebugString());
}

TEST(Replacements, MakeTheCommitThatAPutWould) {
  ListEditor dice(19);
  for (const int size : {5, 100, 600}) {
    TestWorld by_put;
    TestWorld by_replacement;
    v1::Asset road = LongSpline("road", size);
    v1::Asset door = LongTrack("door", size);
    for (TestWorld* world : {&by_put, &by_replacement}) {
      Must(world->Publish(PutOf(road) + PutOf(door) +
                          "puts {name: 'car' mover {spline: 'road' speed: 9 wrap: LOOP}}"));
    }
    for (int edit = 1; edit <= 12; ++edit) {
      by_put.now_ms = by_replacement.now_ms = 700.0 * edit;
      // The later of the road's two comes first, and they may touch each other or an end.
      const int count = 1 + dice.Below(2);
      const int early = edit == 1 ? 0 : dice.Below(size - count);
      const int late = edit == 2 ? size - 1 : early + count + dice.Below(size - early - count);
      for (int i = early; i < early + count; ++i) road = WithPointMoved(road, i, edit);
      road = WithPointMoved(road, late, -edit);
      door.mutable_track()->mutable_keys(late)->set_value(0, -edit);

      const std::string terms = edit % 4 == 0 ? "restart: true " : "blend_ms: 300 ";
      const v1::Commit want = Must(by_put.Publish(terms + PutOf(road) + PutOf(door)));
      const v1::Commit got = Must(by_replacement.Publish(
          terms + ReplacementOf(road, late, 1) + ReplacementOf(door, late, 1) +
          ReplacementOf(road, early, count) + Expecting(by_replacement, "road") +
          Expecting(by_replacement, "door")));
      ASSERT_EQ(want.changes_size(), 3);
      ASSERT_EQ(CanonicalBytes(got), CanonicalBytes(want)) << size << " items, edit " << edit;
      ASSERT_TRUE(SameSpec(by_replacement.timeline.newest()->Find("road")->spec(), road));
    }
  }
}

TEST(Replacements, ThatChangeNothingMakeNoRevision) {
  TestWorld world;
  const v1::Asset road = LongSpline("road", 600);
  Must(world.Publish(PutOf(road)));
  const auto request =
      Parse<v1::PublishRequest>(ReplacementOf(road, 50, 2) + Expecting(world, "road"));
  EXPECT_TRUE(Must(Draft::Create(world.timeline.newest(), request)).changes().empty());
}

TEST(Replacements, AreNotCompiledAgainByASecondTry) {
  TestWorld world;
  const v1::Asset moved = WithPointMoved(LongSpline("road", 600), 7, 99);
  Must(world.Publish(PutOf(LongSpline("road", 600))));
  const auto request =
      Parse<v1::PublishRequest>(ReplacementOf(moved, 7, 1) + Expecting(world, "road"));
  std::optional<Draft> first = Must(Draft::Create(world.timeline.newest(), request));
  Must(world.Publish("puts " + Line("other", 1)));
  int compiles = 0;
  const Draft second = Must(
      Draft::Create(world.timeline.newest(), request, nullptr, {}, {&*first, [&] { ++compiles; }}));
  first.reset();
  EXPECT_EQ(compiles, 0);
  EXPECT_TRUE(SameSpec(second.Apply(1, 0, 0).snapshot->Find("road")->spec(), moved));
}

TEST(Replacements, CannotGrowAnAssetPastWhatCouldBePut) {
  TestWorld world;
  v1::Asset road = LongSpline("road", 600);
  Must(world.Publish(PutOf(road)));
  const auto check = [&](size_t most_bytes) {
    const auto request =
        Parse<v1::PublishRequest>(ReplacementOf(road, 7, 1) + ReplacementOf(road, 9, 1));
    return CheckGrowth(*world.timeline.newest(), request, most_bytes);
  };
  road = WithPointMoved(road, 7, 99);
  EXPECT_TRUE(check(10)) << "one that is already too large may still be edited";
  for (const int point : {7, 9}) road.mutable_spline()->mutable_points(point)->set_roll(1);
  EXPECT_TRUE(check(road.ByteSizeLong()));
  EXPECT_THAT(ErrorOf(check(road.ByteSizeLong() - 1)).message, HasSubstr("--max-publish-bytes"));
}

TEST(Replacements, ThatDoNotFitAreRefusedByName) {
  TestWorld world;
  Must(world.Publish("puts " + Line("lane", 8) + R"(
      puts {name: 'car' mover {spline: 'lane' speed: 1}}
      puts {name: 'ann/lane' overlay: 'ann' spline {points {position: 0} points {position: 1}}})"));
  const std::string lane = Expecting(world, "lane");
  const auto one = [](const std::string& items, uint32_t first = 0) {
    return fmt::format("replacements {{first: {} items {{{}}}}} ", first, items);
  };
  const std::string point = "name: 'lane' spline {points {position: [1, 1]}}";
  const std::pair<std::string, const char*> cases[] = {
      {one(point), "must be in expected_revisions"},
      {one(point) + "expected_revisions {key: 'lane' value: 9}", "conflict"},
      {one("name: 'gone'") + "expected_revisions {key: 'gone' value: 0}", "no asset \"gone\""},
      {one(""), "replacements[0].items.name"},
      {one(point) + lane + "deletes: 'lane'", "also put or deleted"},
      {one(point) + lane + "puts " + Line("lane", 3), "also put or deleted"},
      {one(point) + lane + "rollback {revision: 0}", "rollback: cannot go with replacements"},
      {one(point, 2) + lane, "has items 0 to 1, and no item 2;"},
      {one(point, UINT32_MAX) + lane, "no item 4294967295;"},
      {one("name: 'car' spline {points {}}") + Expecting(world, "car"), "is a mover with no list"},
      {one(point) + one(point) + lane, "replacements[1]: asset \"lane\": first: item 0 is"},
      {one("name: 'lane' spline {}") + lane, "has no points"},
      {one("name: 'lane' track {keys {}}") + lane, "must be a spline, got a track"},
      {one("name: 'lane' spline {closed: true points {position: [1, 1]}}") + lane, "only a name"},
      {one(point + " labels {key: 'a' value: 'b'}") + lane, "only a name"},
      {one("name: 'lane' spline {points {position: [1, nan]}}", 1) + lane, "points[1].position"},
      {one("name: 'ann/lane' spline {points {position: 5}}") + Expecting(world, "ann/lane"),
       "overlay"},
  };
  for (const auto& [request, want] : cases)
    EXPECT_THAT(ErrorOf(world.Publish(request)).message, HasSubstr(want)) << request;
}

}  // namespace
}  // namespace curvecast
