// The densities of a bake, and its floats. Bakes by count are in queries_test.cc.
#include "curvecast/core/world/queries/bake.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "curvecast/core/world/assets/columns.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;
using testing::Pointwise;

constexpr const char* kAssets = R"(
  puts {name: 'box' spline {kind: LINEAR closed: true points {position: [0, 0]}
    points {position: [30, 0]} points {position: [30, 40]} points {position: [0, 40]}}}
  puts {name: 'ring' spline {closed: true points {position: [0, 0]} points {position: [30, 1]}
    points {position: [31, 0]} points {position: [50, 40]} points {position: [-9, 25]}}}
  puts {name: 'arch' spline {kind: QUADRATIC
    points {position: [-1, 0, 0]} points {position: [0, 2, 0]} points {position: [1, 0, 0]}}}
  puts {name: 'huge' spline {kind: LINEAR points {position: 0} points {position: 1e39}}}
  puts {name: 'steps' track {keys {value: 0 interp: STEP} keys {time_ms: 100 value: 5}
    keys {time_ms: 200 value: 7} keys {time_ms: 300 value: 9}}}
  puts {name: 'wild' track {wrap: PING_PONG
    keys {time_ms: 0.1 value: [0, 0] interp: EASED ease: ELASTIC_IN_OUT}
    keys {time_ms: 300 value: [9, 2] interp: CUBIC} keys {time_ms: 500 value: [1, 4]}
    keys {time_ms: 500 value: [3, 3] interp: EASED ease: BOUNCE_OUT}
    keys {time_ms: 800 value: [0, 7]} keys {time_ms: 900 value: [0, 7]}
    keys {time_ms: 900.5 value: [8, 7]} keys {time_ms: 901 value: [0, 7] interp: EASED ease: CIRC_IN}
    keys {time_ms: 1000 value: [2, 2]}}}
  puts {name: 'twitch' track {keys {value: 0} keys {time_ms: 700 value: 0}
    keys {time_ms: 701 value: 0.01} keys {time_ms: 702 value: 0} keys {time_ms: 2000 value: 0}}}
  puts {name: 'car' mover {spline: 'ring' duration_ms: 500 wrap: LOOP}}
  puts {name: 'bus' mover {spline: 'box' duration_ms: 400 wrap: PING_PONG ease: BACK_IN_OUT
    side_offset: 2 stops {point: 2 wait_ms: 300}}}
  puts {name: 'shy' mover {spline: 'ring' progress: 'twitch'}}
  puts {name: 'drone' mover {spline: 'arch' speed: 1}}
  puts {name: 'walk' frame_track {wrap: PING_PONG frames {index: 4 duration_ms: 10}
    frames {index: 5 duration_ms: 20} frames {index: 5 duration_ms: 5}
    frames {index: 6 duration_ms: 30}}}
)";

class Bakes : public testing::Test {
 protected:
  Bakes() { Must(world_.Publish(kAssets)); }

  // The pieces of one job, merged.
  Result<v1::BakeResponse> Try(const std::string& name, const std::string& job) {
    const auto request =
        Parse<v1::BakeRequest>(fmt::format("jobs {{target {{name: '{}'}} {}}}", name, job));
    v1::BakeResponse all;
    uint64_t count = 0;
    const auto baked = Bake(world_.history(), request, [&](const v1::BakeResponse& piece) {
      EXPECT_EQ(piece.first(), count);
      EXPECT_LT(piece.ByteSizeLong(), 4U << 20);
      count += piece.samples().count() + piece.float_samples().count();
      all.MergeFrom(piece);
      return Result<>();
    });
    if (!baked) return Forward(baked);
    EXPECT_EQ(all.total(), count);
    return all;
  }

  v1::Samples Of(const std::string& name, const std::string& job) {
    return Must(Try(name, job + " all_columns: true")).samples();
  }

  TestWorld world_;
};

TEST_F(Bakes, SpacingAndFpsKeepAnEndThatLands) {
  const struct {
    const char* promise;
    const char* job;
    std::vector<double> want;
  } cases[] = {
      {"three tenths are three steps of a tenth", "spacing: 0.1 to: 0.3", {0, 0.1, 0.2, 0.3}},
      {"an end between two steps is left out", "spacing: 125", {0, 125, 250}},
      {"so is one that is only near", "spacing: 100 to: 199.99999", {0, 100}},
      {"it runs backwards", "fps: 10 from: 250 to: 0", {250, 150, 50}},
      {"frames come from their index", "fps: 30 to: 100", {0, 1000.0 / 30, 2000.0 / 30, 100}},
      {"an empty range has one sample", "fps: 60 from: 7 to: 7", {7}},
  };
  for (const auto& c : cases) {
    EXPECT_THAT(Of("steps", c.job).time_ms(), ElementsAreArray(c.want)) << c.promise;
  }
  EXPECT_THAT(Of("box", "spacing: 35").value(),
              Pointwise(DoubleNear(1e-9), {0, 0, 30, 5, 30, 40, 0, 35, 0, 0}));

  const v1::Samples many = Of("drone", "fps: 60 to: 600000");
  ASSERT_EQ(many.time_ms_size(), 36'001);
  EXPECT_EQ(many.time_ms(35'940), 599'000);
}

TEST_F(Bakes, AToleranceHoldsAtEveryInstant) {
  constexpr double kTolerance = 0.02;
  for (const char* name : {"wild", "car", "bus", "shy"}) {
    const v1::Samples truth = Of(name, "count: 20011 from: -1200 to: 2300");
    for (const bool backwards : {false, true}) {
      const char* const range = backwards ? "from: 2300 to: -1200" : "from: -1200 to: 2300";
      const v1::Samples few = Of(name, fmt::format("tolerance: {} {}", kTolerance, range));
      std::vector<double> times(few.time_ms().begin(), few.time_ms().end());
      const auto entries = Entries<Vec2>(few.value());
      std::vector<Vec2> values(entries.begin(), entries.end());
      if (backwards) {
        std::reverse(times.begin(), times.end());
        std::reverse(values.begin(), values.end());
      }
      ASSERT_EQ(std::adjacent_find(times.begin(), times.end(), std::greater_equal()), times.end());
      ASSERT_EQ(times.front(), -1200);
      ASSERT_EQ(times.back(), 2300);
      EXPECT_LT(times.size(), 1000U) << name;

      double worst = 0;
      for (int i = 0; i < truth.time_ms_size(); ++i) {
        const double time_ms = truth.time_ms(i);
        const size_t b = std::lower_bound(times.begin() + 1, times.end(), time_ms) - times.begin();
        const double share = (time_ms - times[b - 1]) / (times[b] - times[b - 1]);
        const Vec2 between = values[b - 1] + (values[b] - values[b - 1]) * share;
        worst = std::max(worst, Length(between - Entries<Vec2>(truth.value())[i]));
      }
      EXPECT_LE(worst, kTolerance) << name << ' ' << range;
    }
  }
}

TEST_F(Bakes, AToleranceHoldsOnAParabolaWithNearlyTheFewestChords) {
  constexpr double kTolerance = 1e-4;
  const v1::Samples samples = Of("arch", fmt::format("tolerance: {}", kTolerance));
  const auto points = Entries<Vec3>(samples.value());
  EXPECT_EQ(points.front(), (Vec3{-1, 0, 0}));
  EXPECT_EQ(points.back(), (Vec3{1, 0, 0}));
  for (size_t i = 1; i < points.size(); ++i) {
    // On y = 1 - x^2, the gap below the middle of a chord is a quarter of its width squared.
    const Vec3 chord = points[i] - points[i - 1];
    EXPECT_LE(chord[0] * chord[0] / 4 * (chord[0] / Length(chord)), kTolerance);
  }
  // The integral of (1 + 4x^2)^(-1/4) from -1 to 1 is 1.69, so 85 chords are the fewest.
  EXPECT_LE(points.size(), 100U);
}

TEST_F(Bakes, AToleranceTakesOnlyCornersJumpsAndChanges) {
  EXPECT_THAT(Of("box", "tolerance: 0.5").u(), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(Of("box", "tolerance: 0.5 from: -20 to: 15").value(),
              Pointwise(DoubleNear(1e-9), {0, 20, 0, 0, 15, 0}));

  const v1::Samples steps = Of("steps", "tolerance: 0.1");
  EXPECT_THAT(steps.time_ms(), ElementsAre(0, std::nextafter(100, 0), 100, 300));
  EXPECT_THAT(steps.value(), ElementsAre(0, 0, 5, 9));

  const v1::Samples walk = Of("walk", "tolerance: 9 to: 105");
  EXPECT_THAT(walk.time_ms(), ElementsAre(0, 10, 35, 65, 90, 100, 105));
  EXPECT_THAT(walk.value(), ElementsAre(4, 5, 6, 5, 4, 5, 5));
  EXPECT_THAT(Of("walk", "tolerance: 9 from: 40 to: 0").value(), ElementsAre(6, 5, 4, 4));
}

TEST_F(Bakes, AToleranceStreamsManyLaps) {
  const v1::Samples laps = Of("box", "tolerance: 0.1 axis: U to: 40000");
  EXPECT_EQ(laps.u_size(), 40'001);
}

TEST_F(Bakes, NodesLinkToAndFaceTheNext) {
  const v1::BakeResponse box = Must(Try("box", "nodes_between: 1 all_columns: true"));
  EXPECT_THAT(box.next(), ElementsAre(1, 2, 3, 4, 5, 6, 7, 0));
  EXPECT_THAT(box.samples().value(), Pointwise(DoubleNear(1e-9), {0, 0, 15, 0, 30, 0, 30, 20, 30,
                                                                  40, 15, 40, 0, 40, 0, 20}));
  EXPECT_DOUBLE_EQ(box.samples().heading(7), -std::numbers::pi / 2);

  const v1::BakeResponse arch = Must(Try("arch", "nodes_between: 1 all_columns: true"));
  EXPECT_THAT(arch.next(), ElementsAre(1, 2, -1));
  const double half = std::sqrt(0.5);
  const double fifth = std::sqrt(0.2);
  const std::vector<double> directions = {half, half, 0, half, -half, 0, fifth, -2 * fifth, 0};
  const std::vector<double> ups = {-half, half, 0, half, half, 0, 2 * fifth, fifth, 0};
  EXPECT_THAT(arch.samples().direction(), Pointwise(DoubleNear(1e-7), directions));
  EXPECT_THAT(arch.samples().up(), Pointwise(DoubleNear(1e-7), ups));

  const v1::BakeResponse many = Must(Try("arch", "nodes_between: 9000 axis: U"));
  ASSERT_EQ(many.next_size(), 9002);
  EXPECT_EQ(many.next(8191), 8192);
}

TEST_F(Bakes, FloatsAreEveryColumnRounded) {
  for (const char* name : {"drone", "arch", "car"}) {
    const v1::Samples doubles = Of(name, "count: 7");
    const v1::BakeResponse baked = Must(Try(name, "count: 7 all_columns: true floats: true"));
    EXPECT_FALSE(baked.has_samples());
    const v1::FloatSamples& floats = baked.float_samples();
    std::vector<const google::protobuf::FieldDescriptor*> fields;
    v1::Samples::GetReflection()->ListFields(doubles, &fields);
    for (const auto* field : fields) {
      if (field->cpp_type() != google::protobuf::FieldDescriptor::CPPTYPE_DOUBLE) continue;
      const auto* twin = v1::FloatSamples::descriptor()->FindFieldByName(field->name());
      for (int i = 0; i < v1::Samples::GetReflection()->FieldSize(doubles, field); ++i) {
        EXPECT_EQ(
            v1::FloatSamples::GetReflection()->GetRepeatedFloat(floats, twin, i),
            static_cast<float>(v1::Samples::GetReflection()->GetRepeatedDouble(doubles, field, i)));
      }
    }
    EXPECT_THAT(floats.done(), ElementsAreArray(doubles.done()));
  }
}

TEST_F(Bakes, ARefusalNamesTheField) {
  const struct {
    const char* name;
    const char* job;
    const char* want;
  } cases[] = {
      {"box", "", "count: is required"},
      {"box", "spacing: 0", "spacing: must be finite and positive, got 0"},
      {"box", "spacing: 1e-300", "spacing: 1e-300 gives more than"},
      {"box", "fps: 60", "fps: a spline does not change with time"},
      {"car", "fps: nan", "fps: must be finite"},
      {"car", "tolerance: -1", "tolerance: must be finite and positive"},
      {"ring", "tolerance: 1e-20", "tolerance: must be at least"},
      {"car", "tolerance: 1 to: 1e13", "tolerance: takes too many samples"},
      {"car", "tolerance: 1 from: 1e300 to: 1e300", "laps from the start"},
      {"car", "nodes_between: 1", "nodes_between: needs a spline, got a mover"},
      {"box", "nodes_between: 1 to: 5", "to: cannot go with nodes_between"},
      {"huge", "count: 2 floats: true", "floats: VALUE reaches 1e+39"},
  };
  for (const auto& c : cases) EXPECT_THAT(ErrorOf(Try(c.name, c.job)).message, HasSubstr(c.want));
}

}  // namespace
}  // namespace curvecast
