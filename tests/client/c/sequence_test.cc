// Poses of sequences, against closed forms.

#include <array>
#include <cmath>

#include "curvecast/tests/client/c/pumped_replica.h"
#include "curvecast/tests/support/allocations/count.h"

namespace curvecast {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

// The cart does 16 a second along +X. The scene's turntable has made a quarter turn about Z.
std::string CartScene(const char* rider = "a_rider_with_a_long_name", double rate = 1) {
  return fmt::format(R"(
      puts {{name: 'tint' track {{keys {{value: [0, 1]}} keys {{time_ms: 4000 value: [1, 1]}}}}}}
      puts {{name: 'scene' sequence {{
          nodes {{name: '{0}' parent: 'table' scale: 3}}
          nodes {{name: 'table' translation: [0, 0, 5] rotation: [0, 0, 1, 1] camera {{fov: 0.5}}}}
          clips {{asset: '{1}' drives {{node: '{0}'}} start_ms: 1000 rate: {2}}}
          clips {{asset: 'tint' drives {{node: 'table' property: 'tint'}}}}}}}})",
                     rider, kCart, rate);
}

template <typename T>
struct PosedScene {
  curvecast_status Fill(curvecast_view view, curvecast_target scene, bool world) {
    const curvecast_pose_arrays out{translation.data(),
                                    rotation.data(),
                                    scale.data(),
                                    matrix.data(),
                                    properties.data(),
                                    sizeof(T) == 4 ? CURVECAST_FLOATS : CURVECAST_DOUBLES,
                                    world ? 1 : 0,
                                    2,
                                    1};
    return curvecast_get_pose(view, scene, &out, &pose);
  }

  std::array<T, 6> translation{};
  std::array<T, 8> rotation{};
  std::array<T, 6> scale{};
  std::array<T, 32> matrix{};
  std::array<T, 4> properties{};
  curvecast_pose pose{};
};

auto AreAbout(const std::vector<double>& want) { return Pointwise(DoubleNear(1e-6), want); }

class CSequence : public testing::Test, protected Followed {
 protected:
  CSequence() : Followed(CartScene(), {.history_ms = 1e6}) {}

  [[nodiscard]] Owned<curvecast_view> At(double server_ms) const {
    return ViewAt(replica.handle, server_ms);
  }

  const Owned<curvecast_target> scene_ = TargetNamed("scene");
  PosedScene<double> got_;
};

TEST_F(CSequence, GivesPlacesRelativeToParentsOrInTheWorld) {
  const double half = std::sqrt(0.5);
  Ok(got_.Fill(At(3000), scene_, false));
  EXPECT_THAT(got_.translation, AreAbout({32, 0, 0, 0, 0, 5}));
  EXPECT_THAT(got_.rotation, AreAbout({0, 0, 0, 1, 0, 0, half, half}));
  EXPECT_THAT(got_.scale, AreAbout({3, 3, 3, 1, 1, 1}));
  EXPECT_THAT(std::span(got_.matrix).first(16),
              AreAbout({3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 3, 0, 32, 0, 0, 1}));
  EXPECT_THAT(got_.properties, ElementsAre(0.75, 1, 0, 0));
  EXPECT_THAT(got_.pose, testing::FieldsAre(3000, 0.5, 1, 0, 2, 1, testing::Ne(0)));

  PosedScene<float> placed;
  Ok(placed.Fill(At(3000), scene_, true));
  EXPECT_THAT(placed.translation, AreAbout({0, 32, 5, 0, 0, 5}));
  EXPECT_THAT(placed.rotation, AreAbout({0, 0, half, half, 0, 0, half, half}));
  EXPECT_THAT(std::span(placed.matrix).first(16),
              AreAbout({0, 3, 0, 0, -3, 0, 0, 0, 0, 0, 3, 0, 0, 32, 5, 1}));
}

TEST_F(CSequence, NamesItsRows) {
  const auto view = At(0);
  curvecast_node node;
  curvecast_property property;
  Ok(curvecast_get_node(view, scene_, 0, &node));
  EXPECT_THAT(node, testing::FieldsAre(testing::StrEq("a_rider_with_a_long_name"), 1, 0));
  Ok(curvecast_get_node(view, scene_, 1, &node));
  EXPECT_THAT(node, testing::FieldsAre(testing::StrEq("table"), -1, 1));
  Ok(curvecast_get_property(view, scene_, 0, &property));
  EXPECT_THAT(property, testing::FieldsAre(testing::StrEq("tint"), 1, 2));
  EXPECT_THAT(curvecast_get_node(view, scene_, 2, &node), FailsWith(CURVECAST_OUT_OF_RANGE, "row"));
  EXPECT_THAT(curvecast_get_property(view, scene_, 1, &property),
              FailsWith(CURVECAST_OUT_OF_RANGE, "row"));
}

TEST_F(CSequence, TheLayoutChangesOnlyWithWhatTheRowsStandFor) {
  replica.Feed(world.Edit(1000, CartScene("a_rider_with_a_long_name", 2)));
  replica.Feed(world.Edit(3000, CartScene("other")));
  const auto layout_at = [&](double server_ms) {
    Ok(got_.Fill(At(server_ms), scene_, false));
    return got_.pose.layout;
  };
  const uint64_t first = layout_at(0);
  EXPECT_EQ(layout_at(2000), first);
  EXPECT_NEAR(got_.translation[0], 32, 1e-6) << "the new rate shows";
  EXPECT_NE(layout_at(4000), first);
}

TEST_F(CSequence, AnInstanceIsPlacedAndSteered) {
  const curvecast_instance_options options{
      .scale = 2, .rotation = {1, 0, 0, 0}, .translation = {1, 2, 3}};
  Owned<curvecast_target> played;
  Ok(curvecast_start_instance(At(500), "scene", &options, &played));
  const curvecast_steering back{.rate = -1, .given = CURVECAST_STEER_RATE};
  Ok(curvecast_steer_instance(At(3500), played, &back));
  Ok(got_.Fill(At(4500), played, true));
  EXPECT_EQ(got_.pose.time_ms, 2000);
  EXPECT_THAT(got_.translation, AreAbout({1, 2 - 32, 3 - 10, 1, 2, 3 - 10}));
  EXPECT_THAT(got_.scale, AreAbout({6, 6, 6, 2, 2, 2}));
}

TEST_F(CSequence, SaysWhatIsWrongAndWritesNothing) {
  const auto view = At(3000);
  const struct {
    curvecast_pose_arrays out;
    curvecast_status status;
    const char* message;
  } cases[] = {
      {{.scale = &got_.scale, .node_capacity = 1}, CURVECAST_SHORT_BUFFER, "room for 2, got 1"},
      {{.scale = &got_.scale, .properties = &got_.properties, .node_capacity = 2},
       CURVECAST_SHORT_BUFFER,
       "property_capacity"},
      {{.type = 2}, CURVECAST_INVALID_ARGUMENT, "type"}};
  for (const auto& c : cases)
    EXPECT_THAT(curvecast_get_pose(view, scene_, &c.out, &got_.pose),
                FailsWith(c.status, c.message));
  EXPECT_THAT(got_.scale, testing::Each(0));
  EXPECT_EQ(got_.pose.node_count, 2);
  EXPECT_EQ(curvecast_get_pose(view, scene_, nullptr, &got_.pose), CURVECAST_OK);
  EXPECT_THAT(curvecast_get_pose(view, scene_, nullptr, nullptr),
              FailsWith(CURVECAST_INVALID_ARGUMENT, "pose"));
  EXPECT_THAT(got_.Fill(view, TargetNamed(kCart), false),
              FailsWith(CURVECAST_INVALID_ARGUMENT, "is a mover, not a sequence"));
}

TEST_F(CSequence, ATickAllocatesNothing) {
  const auto view = At(0);
  const curvecast_instance_options options{.scale = 2};
  const curvecast_steering slow{.rate = 0.5, .ramp_ms = 900, .given = CURVECAST_STEER_RATE};
  Owned<curvecast_target> played;
  Ok(curvecast_start_instance(view, "scene", &options, &played));
  Ok(curvecast_steer_instance(view, played, &slow));
  uint32_t events_seen = 0;
  const auto tick = [&](double server_ms) {
    Ok(curvecast_set_view(view, replica.handle, server_ms, nullptr, {}));
    Ok(got_.Fill(view, scene_, false));
    Ok(got_.Fill(view, played, true));
    curvecast_node node;
    Ok(curvecast_get_node(view, played, 0, &node));
    const curvecast_event_query query{server_ms - 50, nullptr, &scene_, 1};
    curvecast_event event;
    uint32_t count = 0;
    Ok(curvecast_get_events(view, &query, &event, 1, &count));
    events_seen += count;
  };
  tick(100);
  const size_t when_bound = AllocationsOnThisThread();
  for (int server_ms = 150; server_ms < 8000; server_ms += 50) tick(server_ms);
  EXPECT_EQ(AllocationsOnThisThread(), when_bound);
  EXPECT_EQ(events_seen, 1) << "the cart's marker";
}

}  // namespace
}  // namespace curvecast
