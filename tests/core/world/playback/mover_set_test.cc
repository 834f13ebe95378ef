// Movers that are sampled together, against the same movers one at a time.

#include "curvecast/core/world/mover_set.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <random>

#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/core/world/queries/scene.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

using testing::ElementsAre;

constexpr int kSplinesPerDimension = 12;

template <typename T>
std::string Bits(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

class MoversTogether : public testing::Test {
 protected:
  MoversTogether() {
    std::string text =
        "puts {name: 'match' clock {}} puts {name: 'own' clock {}} puts {name: 'l/progress' track "
        "{keys {value: 0} keys {time_ms: 700 value: 0.8} keys {time_ms: 900 value: 0.3}}}";
    text += Splines();
    // The first spline in 2D gets more than a block of steady movers.
    for (int i = 0; i < 1500; ++i) {
      const bool crowd = i % 5 == 0;
      const int dimensions = crowd ? 2 : 1 + Below(4);
      std::string fields =
          fmt::format("spline: 'l/s{}_{}' ", dimensions, crowd ? 0 : Below(kSplinesPerDimension));
      fields += crowd ? "wrap: LOOP " + Timing() : AnyFields();
      if (!crowd && i % 11 == 0)
        fields = fmt::format("follows {{mover: 'l/m{}' behind: 4}}", i - 1);
      if (i % 11 != 0 && dimensions / 2 == 1) fields += Maybe(4, " side_offset: -1.5");
      text += fmt::format(" puts {{name: 'l/m{}' mover {{{}}}}}", i, fields);
    }
    Must(world_.Publish(text));
  }
  ~MoversTogether() override { hwy::SetSupportedTargetsForTest(0); }

  int Below(int count) { return static_cast<int>(random_() % count); }
  std::string Maybe(int one_in, const std::string& text) { return Below(one_in) == 0 ? text : ""; }

  // Small whole coordinates give corners, diagonals and segments that stand still.
  std::string Splines() {
    constexpr std::array kKinds = {"CATMULL_ROM", "LINEAR", "QUADRATIC",
                                   "CUBIC",       "BEZIER", "BSPLINE"};
    std::string text;
    for (int dimensions = 1; dimensions <= 4; ++dimensions) {
      for (int i = 0; i < kSplinesPerDimension; ++i) {
        const bool closed = i % 2 == 1;
        text += fmt::format(" puts {{name: 'l/s{}_{}' spline {{kind: {} closed: {}", dimensions, i,
                            kKinds[i / 2], closed);
        for (int point = 0; point < (closed ? 6 : 7); ++point) {
          text += " points {";
          for (int axis = 0; axis < dimensions; ++axis) {
            text += fmt::format(" position: {}", Below(4) * 10);
          }
          text += i % 4 == 3 && dimensions == 3 ? " roll: 0.5}" : "}";
        }
        text += "}}";
      }
    }
    return text + " puts {name: 'l/beside' mover {spline: 'l/s2_1' speed: 9 side_offset: 2}}";
  }

  std::string Timing() {
    // The short passes soon have more laps than the vector code counts.
    const std::array timings = {fmt::format("speed: {}", 1 + Below(3000) / 7.0),
                                fmt::format("duration_ms: {}", 250 * (1 + Below(8))),
                                fmt::format("duration_ms: {}", (1 + Below(99)) * 1e-4)};
    return fmt::format("start_ms: {} {}", 250 * (Below(12) - 8), timings[Below(3)]);
  }

  std::string AnyFields() {
    if (Below(12) == 0) return "wrap: PING_PONG drive {top_speed: 40 acceleration: 30}";
    std::string text = Maybe(12, "progress: 'l/progress'");
    if (text.empty()) {
      text = Timing();
      text += Maybe(8, " ease: BACK_IN_OUT");
      text += Maybe(4, " stops {point: 2 wait_ms: 300}");
    }
    if (Below(5) > 0) {
      text += Below(2) == 0 ? " wrap: LOOP" : " wrap: PING_PONG";
      text += Maybe(4, " repeat: 3");
    }
    text += Maybe(3, " reverse: true");
    text += Maybe(3, " from_distance: 7.5");
    text += Maybe(4, " to_distance: 31");
    text += Maybe(8, " pace: PARAMETER");
    return text + Maybe(4, " clock: 'own'");
  }

  View At(double server_ms, const std::string& clock = "") {
    v1::Moment moment;
    moment.set_server_ms(server_ms);
    moment.set_clock(clock);
    return Must(internal::ViewState::Create(world_.replica_history(), moment));
  }

  // Calls `check` with views before, in and after a blended reload, by every kind of clock.
  void ForEachView(const std::function<void(const View&)>& check) {
    for (const double server_ms : {1000, 5000}) {
      world_.now_ms = server_ms;
      Must(world_.Publish("blend_ms: 900 clock_operations {name: 'own' rate: 1.5}" + Splines()));
    }
    const View start = At(0);
    for (const double server_ms : {0.0, 250.0, 777.7, 1000.0, 1300.1, 5500.0, 5900.0, 1e5, 3e11}) {
      SCOPED_TRACE(server_ms);
      check(At(server_ms));
      check(At(server_ms, "match"));
      check(At(server_ms, "own"));
      check(At(server_ms).PinnedTo(start));
    }
  }

  template <BuiltInPoint T>
  static size_t CheckAgainstMove(const View& view, MoverSet<T>& set) {
    std::vector<MoverSample<T>> alone;
    Must(set.Sample(view));
    for (const std::string& name : set.names()) {
      Handle handle(name);
      alone.push_back(Must(view.Move<T>(handle)));
    }
    hwy::SetSupportedTargetsForTest(0);
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      Must(set.Sample(view));
      for (size_t i = 0; i < alone.size() && !HasFailure(); ++i) {
        const MoverSample<T>& want = alone[i];
        EXPECT_EQ(Bits(set.positions()[i]) + Bits(set.velocities()[i]) + Bits(set.directions()[i]) +
                      Bits(set.headings()[i]) + Bits(set.distances()[i]) +
                      Bits(set.orientations()[i]),
                  Bits(want.position) + Bits(want.velocity) + Bits(want.direction) +
                      Bits(want.heading) + Bits(want.distance) + Bits(want.orientation))
            << set.names()[i] << " on " << hwy::TargetName(target);
      }
    }
    return alone.size();
  }

  std::mt19937_64 random_{6};
  TestWorld world_;
};

TEST_F(MoversTogether, ASetGivesTheBitsOfMove) {
  MoverSet<double> lines("l", {.orientations = true});
  MoverSet<Vec2> planes("l", {.orientations = true});
  MoverSet<Vec3> spaces("l", {.orientations = true});
  MoverSet<Vec4> colours("l", {.orientations = true});
  ForEachView([&](const View& view) {
    EXPECT_EQ(CheckAgainstMove(view, lines) + CheckAgainstMove(view, planes) +
                  CheckAgainstMove(view, spaces) + CheckAgainstMove(view, colours),
              1501);
  });
}

TEST_F(MoversTogether, ASceneIsTheSameAsMoverByMover) {
  const auto together = Parse<v1::SampleSceneRequest>(
      "prefix: 'l' columns: [VALUE, VELOCITY, DIRECTION, HEADING, DISTANCE, ORIENTATION, DONE, "
      "TRAVELLED] "
      "instances {target {name: 'l/m0'}} instances {target {name: 'l/progress'}}");
  // No batch fills this column.
  v1::SampleSceneRequest singly = together;
  singly.add_columns(v1::Samples::LAP);
  ForEachView([&](const View& view) {
    v1::SampleSceneResponse want = Must(view.SampleScene(singly));
    ASSERT_EQ(want.groups_size(), 5);
    for (v1::SampleGroup& group : *want.mutable_groups()) group.mutable_samples()->clear_lap();
    EXPECT_TRUE(Must(view.SampleScene(together)).SerializeAsString() == want.SerializeAsString());
  });
}

TEST_F(MoversTogether, NamesAreLeftOutOnlyAtTheRevisionThatTheCallerKnows) {
  for (const char* fields : {"", "all_columns: true", "instances {target {name: 'l/m1'}}"}) {
    auto request = Parse<v1::SampleSceneRequest>(fmt::format("prefix: 'l' {}", fields));
    const auto ask = [&] { return Must(SampleScene(world_.history(), request)); };
    v1::SampleSceneResponse want = ask();
    ASSERT_FALSE(want.groups(0).names().empty());

    request.set_known_revision(want.stamp().revision() - 1);
    EXPECT_TRUE(ask().SerializeAsString() == want.SerializeAsString()) << fields;

    request.set_known_revision(want.stamp().revision());
    for (v1::SampleGroup& group : *want.mutable_groups()) group.clear_names();
    EXPECT_TRUE(ask().SerializeAsString() == want.SerializeAsString()) << fields;
  }
}

TEST_F(MoversTogether, RowsComeAndGoWithRevisions) {
  const auto car = [](const char* name, int speed) {
    return fmt::format(" puts {{name: 'r/{}' mover {{spline: 'r/lane' speed: {}}}}}", name, speed);
  };
  MoverSet<Vec2> cars("r");
  Must(cars.Sample(At(0)));
  EXPECT_TRUE(cars.names().empty());

  world_.now_ms = 10;
  Must(world_.Publish("puts " + Line("r/lane", 64) + car("b", 1000)));
  world_.now_ms = 20;
  Must(world_.Publish(car("a", 2000)));
  world_.now_ms = 30;
  Must(world_.Publish("deletes: 'r/b'"));

  Must(cars.Sample(At(24)));
  EXPECT_THAT(cars.names(), ElementsAre("r/a", "r/b"));
  EXPECT_THAT(cars.positions(), ElementsAre(Vec2{48, 0}, Vec2{24, 0}));
  // The first and the last of these revisions share a place in the cache of scenes.
  for (const auto& [server_ms, name] : {std::pair(16, "r/b"), std::pair(31, "r/a")}) {
    Must(cars.Sample(At(server_ms)));
    EXPECT_THAT(cars.names(), ElementsAre(name));
    const auto scene = At(server_ms).SampleScene(Parse<v1::SampleSceneRequest>("prefix: 'r'"));
    EXPECT_THAT(Must(scene).groups(0).names(), ElementsAre(name));
  }
}

}  // namespace
}  // namespace curvecast
