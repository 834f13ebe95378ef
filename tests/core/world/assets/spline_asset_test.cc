#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/assets/spline_builder.h"

#include <gmock/gmock.h>

#include "curvecast/core/world/queries/sample.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {
namespace {

using testing::IsEmpty;

auto Near(const std::vector<double>& want) {
  return testing::Pointwise(testing::DoubleNear(1e-12), want);
}

v1::Samples SamplesOf(const std::string& spline, const std::string& rest) {
  const auto request = Parse<v1::SampleRequest>("queries {target {asset {name: 'a' spline {" +
                                                spline + "}}} " + rest + "}");
  return Must(Sample(TestWorld().history(), request)).results(0).samples();
}

Result<AssetPtr> CompiledSpline(const v1::Spline& spline) {
  v1::Asset asset;
  *asset.mutable_spline() = spline;
  return kSplineKind.compile(asset, nullptr);
}

TEST(SplineAsset, FillsTheFrameAndTheEdges) {
  const v1::Samples got = SamplesOf(
      "kind: LINEAR points {position: [0, 0, 0] roll: 0 width_left: 2} points {position: [0, 0, 1] "
      "width_right: 7} points {position: [0, 0, 4] roll: 2 width_left: 0}",
      "at: 2 all_columns: true");
  EXPECT_THAT(got.roll(), Near({1}));
  EXPECT_THAT(got.up(), Near({-std::sin(1), std::cos(1), 0}));
  EXPECT_THAT(got.orientation(), Near({0, 0, std::sin(0.5), std::cos(0.5)}));
  EXPECT_THAT(got.width_left(), Near({1}));
  EXPECT_THAT(got.width_right(), Near({7}));
  EXPECT_THAT(got.curvature(), Near({0}));
}

TEST(SplineAsset, TakesItsFraming) {
  const std::string over_the_top =
      "kind: LINEAR points {position: [0, 0, 0]} points {position: [1, 0, 0]} "
      "points {position: [1, 1, 0]} points {position: [0, 1, 0]}";
  EXPECT_THAT(SamplesOf(over_the_top, "at: 3 columns: UP").up(), Near({0, -1, 0}));
  EXPECT_THAT(SamplesOf(over_the_top + " framing: NEVER_INVERTED", "at: 3 columns: UP").up(),
              Near({0, 1, 0}));
  const std::string off_the_side =
      "kind: LINEAR points {position: [0, 0, 0]} points {position: [1, 0, 0]} "
      "points {position: [1, 1, 0]} points {position: [1, 1, 1]}";
  EXPECT_THAT(SamplesOf(off_the_side, "at: 3 columns: UP").up(), Near({0, 1, 0}));
  EXPECT_THAT(SamplesOf(off_the_side + " framing: MINIMAL_TWIST", "at: 3 columns: UP").up(),
              Near({-1, 0, 0}));
}

TEST(SplineAsset, RollAndWidthsThatNoPointGivesComeOnlyByName) {
  const std::string bare = "points {position: [0, 0, 0]} points {position: [1, 0, 0]}";
  const v1::Samples all = SamplesOf(bare, "at: 0 all_columns: true");
  EXPECT_THAT(all.roll(), IsEmpty());
  EXPECT_THAT(all.width_left(), IsEmpty());
  const v1::Samples named = SamplesOf(bare, "at: 0 columns: [ROLL, WIDTH_LEFT]");
  EXPECT_THAT(named.roll(), Near({0}));
  EXPECT_THAT(named.width_left(), Near({0}));
}

TEST(SplineAsset, ChecksItsMarkers) {
  const auto compile = [](const std::string& marker) {
    return CompiledSpline(Parse<v1::Spline>(
        "points {position: 0} points {position: 1} markers {name: 'a' point: 0} markers {" +
        marker + "}"));
  };
  EXPECT_TRUE(compile("name: '" + std::string(255, 'x') + "' point: 1"));
  EXPECT_TRUE(compile("name: 'a' distance: 99"));
  const struct {
    std::string marker;
    const char* want;
  } cases[] = {
      {"distance: 0", "markers[1].name: must be 1 to 255 bytes, got 0"},
      {"name: '" + std::string(256, 'x') + "' point: 0", "markers[1].name"},
      {"name: 'a'", "markers[1]: needs a distance or a point"},
      {"name: 'a' distance: -1", "markers[1].distance: must be finite and 0 or more, got -1"},
      {"name: 'a' distance: nan", "markers[1].distance"},
      {"name: 'a' point: 2", "markers[1].point: must be a point's index, from 0 to 1, got 2"},
  };
  for (const auto& c : cases) {
    EXPECT_THAT(ErrorOf(compile(c.marker)).message, testing::HasSubstr(c.want));
  }
}

}  // namespace
}  // namespace curvecast
