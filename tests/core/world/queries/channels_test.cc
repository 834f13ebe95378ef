#include "curvecast/tests/core/world/yard.h"

namespace curvecast {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

class Channels : public Yard {
 protected:
  Channels() {
    const auto point = [](int x, int y, int value) {
      return fmt::format(
          "position: [{}, {}] width_left: 1 width_right: 1 channels {{key: 'surface' value: {}}}",
          x, y, value);
    };
    PublishAt(0,
              Rails("y/ring", {point(0, 0, 1), point(25, 0, 2), point(25, 25, 3), point(0, 25, 4)},
                    "closed: true stepped_channels: 'surface'") +
                  MoverPut("y/car", "spline: './ring' speed: 10") +
                  MoverPut("y/bus", "spline: './main' speed: 1"));
  }

  static void ExpectSurface(const google::protobuf::RepeatedPtrField<v1::Channel>& channels,
                            const std::vector<double>& want) {
    ASSERT_EQ(channels.size(), 1);
    EXPECT_EQ(channels[0].name(), "surface");
    EXPECT_THAT(channels[0].values(), Pointwise(DoubleNear(1e-12), want));
  }
};

TEST_F(Channels, ComeWithSamplesScenesBakesAndRibbons) {
  const View view = At(6'000);
  const auto sampled = Must(view.Sample(Parse<v1::SampleRequest>(
      "queries {target {name: 'y/ring'} at: [0, 24, 25, 99] all_columns: true}"
      "queries {target {name: 'y/car'} now: true all_columns: true}"
      "queries {target {asset {route {legs {spline: 'y/ring' reverse: true} legs {spline: "
      "'y/main'}}}} "
      "at: [1, 99, 101] all_columns: true}")));
  ExpectSurface(sampled.results(0).samples().channels(), {1, 1, 2, 4});
  ExpectSurface(sampled.results(1).samples().channels(), {3});
  ExpectSurface(sampled.results(2).samples().channels(), {4, 1, 0});
  const auto scene =
      Must(view.SampleScene(Parse<v1::SampleSceneRequest>("prefix: 'y' columns: CHANNELS")));
  ExpectSurface(scene.groups(0).samples().channels(), {0, 3});
  int pieces = 0;
  Must(view.Bake(Parse<v1::BakeRequest>("jobs {target {name: 'y/car'} from: 1000 to: 6000 count: 2 "
                                        "columns: CHANNELS floats: true}"),
                 [&](const v1::BakeResponse& piece) {
                   ++pieces;
                   EXPECT_THAT(piece.float_samples().channels(0).values(),
                               testing::ElementsAre(1, 3));
                   return Result<>();
                 }));
  Must(view.BakeRibbons(Parse<v1::BakeRibbonsRequest>("jobs {target {name: 'y/ring'} count: 5}"),
                        [&](const v1::BakeRibbonsResponse& piece) {
                          ++pieces;
                          ExpectSurface(piece.channels(), {1, 2, 3, 4, 1});
                          return Result<>();
                        }));
  EXPECT_EQ(pieces, 2);
}

TEST_F(Channels, ANearestPointHasThemAndCountsLaps) {
  const auto found = Must(At(0).Nearest(Parse<v1::NearestRequest>(
      "target {name: 'y/ring'} points: [3, -1, -1, 3, -1, 3] around: [298, 301, 2] reach: 10")));
  ExpectSurface(found.samples().channels(), {1, 4, 4});
  EXPECT_THAT(found.samples().travelled(), Pointwise(DoubleNear(1e-9), {303, 297, -3}));
}

}  // namespace
}  // namespace curvecast
