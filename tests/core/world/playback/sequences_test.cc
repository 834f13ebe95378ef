// Sequences, as views and queries show them.

#include "curvecast/core/math/elementary.h"
#include "curvecast/tests/core/world/yard.h"

namespace curvecast {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

auto NumbersNear(const std::vector<double>& want) { return Pointwise(DoubleNear(1e-9), want); }

std::string SequencePut(const std::string& fields) {
  return " puts {name: 's/scene' sequence {" + fields + "}}";
}

// From 1 second on, a car drives 40 along +X in 4 seconds, with a flag that rises by 2 in its half.
const char* const kScene = R"(
    nodes {name: 'flag' parent: 'car' translation: [0, 0, 1]} nodes {name: 'car'}
    nodes {name: 'wide' camera {fov: 1}} nodes {name: 'chase' parent: 'car' camera {}}
    clips {asset: './drive' drives {node: 'car'} start_ms: 1000}
    clips {asset: './rise' start_ms: 1000 rate: 0.5}
    clips {asset: './cells' drives {node: 'flag'}}
    cuts {time_ms: 3000 camera: 'chase'} cuts {camera: 'wide'}
    markers {name: 'horn' time_ms: 2500})";

class Sequences : public Yard {
 protected:
  Sequences() {
    PublishAt(
        0, Rails("s/road", {"position: [0, 0, 0]", "position: [40, 0, 0]"},
                 "markers {name: 'bridge' distance: 10}") +
               MoverPut("s/drive", "spline: './road' speed: 10 start_ms: 777") +
               " puts {name: 's/rise' track {drives {node: 'flag' property: 'translation.y'} "
               "markers {name: 'top' time_ms: 1000} keys {value: 0} keys {time_ms: 1000 value: 2}}}"
               " puts {name: 's/cells' frame_track {wrap: LOOP strip {count: 4 frame_ms: 100}}}" +
               SequencePut(kScene));
  }

  v1::SampleResult Ask(const std::string& fields) {
    const auto request =
        Parse<v1::SampleRequest>("queries {target {name: 's/scene'} " + fields + "}");
    return Must(At(0).Sample(request)).results(0);
  }

  std::vector<std::string> Heard(const std::string& fields) {
    std::vector<std::string> heard;
    const v1::EventsResponse response = Must(At(0).Events(Parse<v1::EventsRequest>(fields)));
    for (const v1::Event& event : response.events())
      heard.push_back(fmt::format("{} {:.0f}", event.name(), event.time_ms()));
    return heard;
  }
};

TEST_F(Sequences, ASampleHasEveryNodePropertyAndTheLiveCamera) {
  const v1::Samples samples = Ask("at: [0, 2250, 9000] nodes: ['car', 'flag']").samples();
  EXPECT_THAT(samples.value(), ElementsAre(0, 2250, 5000));
  EXPECT_THAT(samples.done(), ElementsAre(false, false, true));
  EXPECT_THAT(samples.nodes(), ElementsAre("car", "flag"));
  EXPECT_THAT(samples.translation(),
              NumbersNear({0, 0, 0, 0, 0, 1, 12.5, 0, 0, 0, 1.25, 1, 40, 0, 0, 0, 2, 1}));
  ASSERT_EQ(samples.channels_size(), 1);
  EXPECT_EQ(samples.channels(0).node() + "." + samples.channels(0).name(), "flag.frame");
  EXPECT_THAT(samples.channels(0).values(), ElementsAre(0, 2, 2));
  EXPECT_THAT(samples.camera(), ElementsAre("wide", "wide", "chase"));
  EXPECT_THAT(samples.fov(), NumbersNear({1, 1, 50 * kPi / 180}));
}

TEST_F(Sequences, InTheWorldAChildTurnsWithItsParent) {
  const v1::Samples samples =
      Ask("at: 3000 nodes: 'flag' world: true columns: [TRANSLATION, MATRIX]").samples();
  EXPECT_THAT(samples.translation(), NumbersNear({21, 2, 0}));
  EXPECT_THAT(samples.matrix(), NumbersNear({0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 21, 2, 0, 1}));
}

TEST_F(Sequences, TheLastClipToHaveStartedShows) {
  PublishAt(0, SequencePut("clips {asset: './rise' start_ms: 1500 from_ms: 250 duration_ms: 500} "
                           "clips {asset: './rise' start_ms: 1000} duration_ms: 4000"));
  EXPECT_THAT(Ask("at: [0, 1499, 1500, 3000]").samples().translation(),
              NumbersNear({0, 0, 0, 0, 0.998, 0, 0, 0.5, 0, 0, 1.5, 0}));
  EXPECT_THAT(Heard("targets {name: 's/scene'} to_ms: 9000"), ElementsAre())
      << "neither gets to the top";
}

TEST_F(Sequences, ItsOwnMarkersFireAndSoDoThoseOfItsClips) {
  EXPECT_THAT(Heard("targets {name: 's/scene'} to_ms: 9000"),
              ElementsAre("bridge 2000", "horn 2500", "top 3000"));
  EXPECT_THAT(Heard("instances {target {name: 's/scene'} rate: -2} to_ms: 9000"),
              ElementsAre("top 1000", "horn 1250", "bridge 1500"));
  PublishAt(0, SequencePut(std::string(kScene) + " wrap: LOOP"));
  EXPECT_THAT(Heard("targets {name: 's/scene'} from_ms: 2900 to_ms: 7000"),
              ElementsAre("top 3000", "bridge 7000"));
}

TEST_F(Sequences, AnInstanceIsPlacedAndKeepsItsTimeThroughEdits) {
  const auto instance = Parse<v1::Instance>(fmt::format(
      "target {{name: 's/scene'}} revision: {} start_ms: 500 transform {{scale: 2 rotation: {} "
      "translation: [100, 0]}}",
      world_.timeline.newest()->revision(), kPi / 2));
  PublishAt(2500, MoverPut("s/drive", "spline: './road' speed: 5"));
  std::vector<NodePose> nodes;
  const SequenceSample sample = Must(At(3500).Pose(instance, nodes));
  EXPECT_NEAR(sample.time_ms, 3000, 1e-9);
  EXPECT_THAT(nodes[1].translation.at, NumbersNear({100, 20, 0}));
  EXPECT_THAT(nodes[0].translation.at, NumbersNear({0, 2, 1})) << "a child stays relative";

  v1::SampleSceneRequest request;
  request.set_world(true);
  *request.add_instances() = instance;
  *request.add_instances() = instance;
  const v1::SampleSceneResponse scene = Must(At(3500).SampleScene(request));
  ASSERT_EQ(scene.groups_size(), 2);
  EXPECT_NEAR(scene.groups(1).samples().translation(0), 96, 1e-9);
  EXPECT_NEAR(scene.groups(1).samples().translation(1), 22, 1e-9);
}

TEST_F(Sequences, ItPlaysByItsClockUnlessItWaits) {
  Handle scene("s/scene");
  std::vector<NodePose> nodes;
  EXPECT_EQ(Must(At(4000).Pose(scene, nodes)).camera, 3);
  EXPECT_THAT(nodes[1].translation.at, NumbersNear({30, 0, 0}));
  PublishAt(0, SequencePut(std::string(kScene) + " wait_to_play: true"));
  EXPECT_EQ(Must(At(4000).Pose(scene, nodes)).time_ms, 0);
}

TEST_F(Sequences, ADollyMakesACameraThatLooksDownItsMinusZ) {
  PublishAt(0, "puts {name: 's/dolly' dolly {mover: './drive' fov: 0.5}}" +
                   SequencePut("clips {asset: './dolly' drives {node: 'eye'}}"));
  const v1::Samples samples = Ask("at: 1000 columns: [MATRIX, CAMERA, FOV]").samples();
  EXPECT_THAT(samples.matrix(), NumbersNear({0, 0, 1, 0, 0, 1, 0, 0, -1, 0, 0, 0, 10, 0, 0, 1}));
  EXPECT_THAT(samples.camera(), ElementsAre("eye"));
  EXPECT_THAT(samples.fov(), ElementsAre(0.5));
}

TEST_F(Sequences, ABakeComesInSmallPiecesOfWholeRows) {
  std::string crowd = "clips {asset: './rise'} nodes {name: 'flag'}";
  for (int i = 1; i < 1000; ++i) crowd += fmt::format(" nodes {{name: 'n{}'}}", i);
  PublishAt(0, SequencePut(crowd));
  std::vector<double> heights;
  const auto on_piece = [&](const v1::BakeResponse& piece) {
    const v1::FloatSamples& floats = piece.float_samples();
    EXPECT_LT(piece.ByteSizeLong(), 1 << 20);
    EXPECT_EQ(floats.nodes_size(), 1000);
    for (int row = 0; row < static_cast<int>(floats.count()); ++row)
      heights.push_back(floats.translation(3000 * row + 1));
    return Result<>();
  };
  Must(At(0).Bake(Parse<v1::BakeRequest>("jobs {target {name: 's/scene'} fps: 64 floats: true}"),
                  on_piece));
  ASSERT_EQ(heights.size(), 65);
  for (int i = 0; i <= 64; ++i) EXPECT_EQ(heights[i], i / 32.0);
}

TEST_F(Sequences, BadOnesAreRefusedByField) {
  const struct {
    const char* fields;
    const char* want;
  } cases[] = {
      {"clips {asset: './gone'}", "clips[0].asset"},
      {"clips {asset: './road'}", "track, frame_track, mover or dolly"},
      {"clips {asset: './scene'}", "clips[0].asset"},
      {"clips {asset: './rise' rate: 0}", "clips[0].rate"},
      {"clips {asset: './rise' start_ms: nan}", "clips[0].start_ms"},
      {"clips {asset: './rise' drives {property: 'translation'}}", "must be 2 or 3, got 1"},
      {"clips {asset: './rise'} nodes {name: 'flg'}",
       "clips[0].drives.node: there is no node \"flag\""},
      {"nodes {name: 'a' parent: 'b'} nodes {name: 'b' parent: 'a'}", "parent: leads back"},
      {"nodes {name: 'a' parent: 'b'}", "nodes[0].parent: there is no node"},
      {"nodes {name: 'a'} nodes {name: 'a'}", "nodes[1].name"},
      {"nodes {rotation: [0, 0, 0, 0]}", "nodes[0].rotation"},
      {"nodes {scale: [1, 1, 1, 1]}", "nodes[0].scale"},
      {"nodes {camera {fov: 60}}", "nodes[0].camera.fov"},
      {"nodes {camera {near_plane: 2 far_plane: 2}}", "nodes[0].camera.far_plane"},
      {"nodes {name: 'a'} cuts {camera: 'a'}", "cuts[0].camera: \"a\" is no camera"},
      {"duration_ms: 5 markers {name: 'late' time_ms: 6}", "markers[0].time_ms"}};
  for (const auto& c : cases)
    EXPECT_THAT(Refusal(SequencePut(c.fields)), HasSubstr(c.want)) << c.fields;
  EXPECT_THAT(Refusal("deletes: 's/rise'"), HasSubstr("s/scene"));
  EXPECT_THAT(Ask("at: 0 nodes: 'none'").problem().message(), HasSubstr("no node \"none\""));
}

}  // namespace
}  // namespace curvecast
