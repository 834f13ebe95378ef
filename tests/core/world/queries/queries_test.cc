// Sample, Measure and Bake, on shapes whose answers can be read off.

#include <gmock/gmock.h>

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/world/queries/bake.h"
#include "curvecast/core/world/queries/measure.h"
#include "curvecast/core/world/queries/sample.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

auto Near(const std::vector<double>& want) {
  return testing::Pointwise(testing::DoubleNear(1e-9), want);
}

class Queries : public testing::Test {
 protected:
  Queries() {
    // The box has sides of 4, 1, 4 and 1. The hook is its first two.
    Must(world_.Publish(R"(
      puts {name: 'box' spline {kind: LINEAR closed: true points {position: [0, 0]}
        points {position: [4, 0]} points {position: [4, 1]} points {position: [0, 1]}}}
      puts {name: 'hook' spline {kind: LINEAR
        points {position: [0, 0]} points {position: [4, 0]} points {position: [4, 1]}}}
      puts {name: 'wave' spline {points {position: [0, 0, 0]} points {position: [3, 1, 2]}
        points {position: [4, -2, 1]} points {position: [9, 0, 0]}}}
      puts {name: 'ramp' track {keys {time_ms: 100 value: 0} keys {time_ms: 200 value: 10}}}
      puts {name: 'walk' frame_track {strip {first: 8 count: 3 frame_ms: 10}}})"));
  }

  v1::SampleResult Ask(const std::string& name, const std::string& rest) {
    const auto request =
        Parse<v1::SampleRequest>("queries {target {name: '" + name + "'} " + rest + "}");
    return Must(Sample(world_.history(), request)).results(0);
  }

  Result<v1::MeasureResponse> MeasureOf(const std::string& name, const std::string& rest = "") {
    return Measure(world_.history(),
                   Parse<v1::MeasureRequest>("target {name: '" + name + "'} " + rest));
  }

  Result<std::vector<v1::BakeResponse>> Pieces(const std::string& text) {
    std::vector<v1::BakeResponse> pieces;
    const auto keep = [&](const v1::BakeResponse& piece) -> Result<> {
      pieces.push_back(piece);
      return {};
    };
    return Bake(world_.history(), Parse<v1::BakeRequest>(text), keep).map([&] { return pieces; });
  }

  TestWorld world_;
};

TEST_F(Queries, EveryAxisFindsTheSamePlace) {
  for (const char* at : {"at: 4.5", "at: -5.5", "axis: U at: 1.5", "axis: U_FRACTION at: 0.375",
                         "axis: DISTANCE_FRACTION at: 0.45", "axis: DISTANCE_FRACTION at: 2.45"}) {
    SCOPED_TRACE(at);
    const v1::Samples got = Ask("box", std::string(at) + " all_columns: true").samples();
    EXPECT_EQ(got.count(), 1);
    EXPECT_EQ(got.dimensions(), 2);
    EXPECT_THAT(got.value(), Near({4, 0.5}));
    EXPECT_THAT(got.u(), Near({1.5}));
    EXPECT_THAT(got.distance(), Near({4.5}));
    EXPECT_THAT(got.tangent(), Near({0, 1}));
    EXPECT_THAT(got.direction(), Near({0, 1}));
    EXPECT_THAT(got.heading(), Near({kPi / 2}));
  }
  EXPECT_THAT(Ask("hook", "axis: U_FRACTION at: [-1e308, 1e308]").samples().value(),
              Near({0, 0, 4, 1}));
}

TEST_F(Queries, OnlyTheColumnsAskedForAreFilled) {
  const v1::Samples got = Ask("box", "at: 1 columns: HEADING").samples();
  EXPECT_THAT(got.heading(), ElementsAre(0));
  EXPECT_THAT(got.value(), IsEmpty());
  EXPECT_THAT(got.u(), IsEmpty());
  EXPECT_THAT(got.distance(), IsEmpty());
}

TEST_F(Queries, AQueryMayOverrideTheWrap) {
  EXPECT_THAT(Ask("ramp", "at: 230").samples().value(), Near({10}));
  EXPECT_THAT(Ask("ramp", "at: 230 wrap: PING_PONG").samples().value(), Near({7}));
  EXPECT_THAT(Ask("walk", "at: [15, 35] all_columns: true").samples().done(),
              ElementsAre(false, true));
  EXPECT_THAT(Ask("walk", "at: 35 wrap: LOOP").samples().value(), ElementsAre(8));
}

TEST_F(Queries, EachQueryFailsOnItsOwn) {
  const auto response = Must(
      Sample(world_.history(),
             Parse<v1::SampleRequest>(
                 "queries {target {name: 'gone'} at: 0} queries {target {asset " + Line("", 8) +
                 "} axis: U at: 0.25} queries {target {asset {track {}}} at: 0} queries {at: 0}")));
  ASSERT_EQ(response.results_size(), 4);
  EXPECT_EQ(response.results(0).problem().code(), 5);
  EXPECT_THAT(response.results(1).samples().value(), ElementsAre(2, 0));
  EXPECT_THAT(response.results(2).problem().message(), HasSubstr("inline asset: keys"));
  EXPECT_THAT(response.results(3).problem().message(), HasSubstr("target"));
}

TEST_F(Queries, AQueryThatDoesNotFitSaysWhy) {
  const auto problem = [&](const char* name, const char* rest) {
    return Ask(name, rest).problem().message();
  };
  EXPECT_THAT(problem("box", "at: [0, inf]"), HasSubstr("asset \"box\": at[1]: must be finite"));
  EXPECT_THAT(problem("box", "axis: TIME_MS at: 0"),
              HasSubstr("a spline cannot be sampled by TIME_MS"));
  EXPECT_THAT(problem("box", "axis: 44 at: 0"), HasSubstr("axis: unknown value 44"));
  EXPECT_THAT(problem("box", "wrap: LOOP at: 0"), HasSubstr("wrap"));
  EXPECT_THAT(problem("ramp", "wrap: 9 at: 0"), HasSubstr("wrap: unknown value 9"));
  EXPECT_THAT(problem("wave", "columns: HEADING at: 0"), HasSubstr("a 3D spline has no HEADING"));
  EXPECT_THAT(problem("wave", "columns: 500 at: 0"), HasSubstr("columns: unknown value 500"));
}

TEST_F(Queries, TooManySamplesAreRefused) {
  const auto request = Parse<v1::SampleRequest>("queries {at: [1, 2]} queries {at: 3}");
  EXPECT_EQ(ErrorOf(Sample(world_.history(), request, {.samples_per_call = 2})).code,
            ErrorCode::kResourceExhausted);
}

TEST_F(Queries, MeasuresAnyStretch) {
  const struct {
    const char* name;
    const char* range;
    double want;
  } cases[] = {
      {"box", "", 10},
      {"box", "axis: U from: 0.5 to: 1.5", 2.5},
      {"box", "axis: U from: 3.5 to: 0.5", 2.5},
      {"box", "axis: U from: -0.5 to: 8.5", 22.5},
      {"box", "axis: U from: 0 to: 4", 10},
      {"box", "axis: DISTANCE_FRACTION from: 0.25", 7.5},
      {"box", "from: 3 to: 3", 0},
      {"hook", "axis: U from: 9 to: 0.5", 3},
  };
  for (const auto& c : cases) {
    EXPECT_NEAR(Must(MeasureOf(c.name, c.range)).length(), c.want, 1e-9) << c.range;
  }
  EXPECT_THAT(ErrorOf(MeasureOf("box", "to: nan")).message, HasSubstr("to: must be finite"));
  EXPECT_THAT(ErrorOf(MeasureOf("box", "axis: U to: 1e308")).message, HasSubstr("overflows"));
  EXPECT_THAT(ErrorOf(MeasureOf("ramp", "to: 1")).message, HasSubstr("only a spline"));
}

TEST_F(Queries, MeasuresCountsAndBounds) {
  const auto box = Must(MeasureOf("box", "segment_lengths: true"));
  EXPECT_THAT(box.segment_lengths(), Near({4, 1, 4, 1}));
  EXPECT_THAT(box.bounds().max(), ElementsAre(4, 1));
  EXPECT_EQ(box.point_count(), 4);
  EXPECT_TRUE(box.closed());
  const auto ramp = Must(MeasureOf("ramp"));
  EXPECT_EQ(ramp.start_ms(), 100);
  EXPECT_EQ(ramp.duration_ms(), 100);
  EXPECT_EQ(ramp.key_count(), 2);
  EXPECT_FALSE(ramp.has_length());
  const auto walk = Must(MeasureOf("walk"));
  EXPECT_EQ(walk.duration_ms(), 30);
  EXPECT_THAT(walk.bounds().max(), ElementsAre(10));
}

TEST_F(Queries, ABakeIncludesBothEnds) {
  const auto pieces = Must(Pieces(R"(
      jobs {target {name: 'box'} count: 3 columns: [VALUE, DISTANCE]}
      jobs {target {name: 'hook'} count: 3 axis: U}
      jobs {target {name: 'ramp'} count: 3}
      jobs {target {name: 'ramp'} count: 2 from: 190 to: 110}
      jobs {target {name: 'hook'} count: 1 from: 2})"));
  ASSERT_EQ(pieces.size(), 5);
  EXPECT_THAT(pieces[0].samples().value(), Near({0, 0, 4, 1, 0, 0}));
  EXPECT_THAT(pieces[0].samples().distance(), Near({0, 5, 10}));
  EXPECT_THAT(pieces[1].samples().value(), Near({0, 0, 4, 0, 4, 1}));
  EXPECT_THAT(pieces[2].samples().value(), Near({0, 5, 10}));
  EXPECT_THAT(pieces[3].samples().value(), Near({9, 1}));
  EXPECT_THAT(pieces[4].samples().value(), Near({2, 0}));
  EXPECT_EQ(pieces[4].job(), 4);
}

TEST_F(Queries, ABakeComesInPiecesWithTheSameBitsWhateverItsColumns) {
  const auto values_of = [&](const std::string& columns) {
    const auto pieces = Must(Pieces("jobs {target {name: 'wave'} count: 70001 " + columns + "}"));
    EXPECT_GT(pieces.size(), 1);
    std::vector<double> values;
    uint64_t next = 0;
    for (const v1::BakeResponse& piece : pieces) {
      EXPECT_EQ(piece.first(), next);
      EXPECT_EQ(piece.total(), 70001);
      values.insert(values.end(), piece.samples().value().begin(), piece.samples().value().end());
      next += piece.samples().count();
    }
    EXPECT_EQ(next, 70001);
    return values;
  };
  EXPECT_EQ(values_of(""), values_of("all_columns: true"));
}

TEST_F(Queries, ABadJobStopsTheBakeBeforeItsFirstPiece) {
  const auto request = Parse<v1::BakeRequest>(
      "jobs {target {name: 'box'} count: 5} jobs {target {name: 'ramp'} count: 0}");
  const auto refuse = [](const v1::BakeResponse&) -> Result<> {
    return InvalidArgument("a piece");
  };
  EXPECT_THAT(ErrorOf(Bake(world_.history(), request, refuse)).message,
              HasSubstr("\"ramp\": count"));
  EXPECT_THAT(
      ErrorOf(Pieces("jobs {target {name: 'ramp'} count: 2 from: -1e308 to: 1e308}")).message,
      HasSubstr("overflows"));
}

}  // namespace
}  // namespace curvecast
