// Each typed call beside closed forms, and beside what the server's own code answers.

#include <numbers>

#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/tests/client/c/pumped_replica.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

constexpr const char* kLevel = R"(
  puts {name: 'a_match_with_a_long_name' clock {}}
  puts {name: 'hill' spline {closed: true markers {name: 'top' point: 1} points {position: [0, 0, 0]}
    points {position: [9, 5, 1] roll: 0.3} points {position: [14, 1, 8]} points {position: [2, 2, 11]}}}
  puts {name: 'bend' spline {points {position: [0, 0]} points {position: [4, 3]} points {position: [9, -1]}}}
  puts {name: 'cars/steady' mover {spline: 'hill' speed: 7 wrap: LOOP}}
  puts {name: 'cars/eased' mover {spline: 'hill' duration_ms: 900 ease: SINE_IN_OUT side_offset: 1}}
  puts {name: 'door' track {wrap: PING_PONG markers {name: 'shut' time_ms: 0}
    keys {value: [0, 1] interp: CUBIC} keys {time_ms: 300 value: [5, 2]} keys {time_ms: 700 value: [1, 1]}}}
  puts {name: 'flag' frame_track {strip {first: 4 count: 3 frame_ms: 100}}}
  puts {name: 'rig' camera_rig {view_size: [100, 60] box_size: [20, 20]
    triggers {from: [50, -9] to: [50, 9] increasing: Y_LOCKED}}})";

class CSampling : public testing::Test, protected Followed {
 protected:
  CSampling() : Followed(kLevel, {.history_ms = 1e6}) {}

  // The view from which a server would answer.
  [[nodiscard]] View ServerView(double server_ms, const std::string& clock = "") const {
    v1::Moment moment;
    moment.set_server_ms(server_ms);
    moment.set_clock(clock);
    return Must(internal::ViewState::Create(world.history(), moment));
  }

  void EditWithABlend() {
    replica.Feed(world.Edit(1000, R"(blend_ms: 400 puts {name: 'hill' spline {closed: true
      markers {name: 'top' point: 1} points {position: [0, 0, 0]} points {position: [9, 9, 1]}
      points {position: [20, 1, 8]} points {position: [2, 2, 11]}}})"));
  }
};

// Arrays for every column.
template <typename Number>
struct Arrays {
  Arrays(size_t rows, int dimensions)
      : position(rows * dimensions),
        velocity(position),
        direction(position),
        heading(rows),
        orientation(rows * 4),
        distance(rows),
        done(rows),
        columns{position.data(),
                velocity.data(),
                direction.data(),
                heading.data(),
                orientation.data(),
                distance.data(),
                nullptr,
                done.data(),
                sizeof(Number) == 8 ? CURVECAST_DOUBLES : CURVECAST_FLOATS,
                dimensions,
                static_cast<uint32_t>(rows)} {}

  std::vector<Number> position, velocity, direction, heading, orientation, distance;
  std::vector<uint8_t> done;
  curvecast_columns columns;
};

template <typename Number>
std::vector<Number> As(const auto& numbers) {
  return {numbers.begin(), numbers.end()};
}

TEST_F(CSampling, GivesClosedForms) {
  const auto view = ViewAt(replica.handle, 250);
  const curvecast_motion cart = MotionOf(view, TargetNamed(kCart));
  EXPECT_THAT(cart.position, ElementsAre(4, 0, 0, 0));
  EXPECT_THAT(cart.velocity, ElementsAre(16, 0, 0, 0));
  EXPECT_EQ(cart.distance, 4);
  EXPECT_EQ(cart.dimensions, 2);
  EXPECT_EQ(cart.done, 0);
  EXPECT_EQ(MotionOf(ViewAt(replica.handle, 901), TargetNamed("cars/eased")).done, 1);

  curvecast_frame frame{};
  Ok(curvecast_get_frame(view, TargetNamed("flag"), &frame));
  EXPECT_EQ(frame.index, 6);
  double value[2] = {};
  Ok(curvecast_get_value(view, TargetNamed("main"), value, 1));
  EXPECT_EQ(value[0], 250);
  Ok(curvecast_get_value_at(view, TargetNamed(kLane), 32, value, 2));
  EXPECT_THAT(value, ElementsAre(32, 0));
  Ok(curvecast_get_value_at(view, TargetNamed(kCart), 500, value, 2));
  EXPECT_THAT(value, ElementsAre(8, 0));

  curvecast_description lane{};
  Ok(curvecast_describe(view, TargetNamed(kLane), &lane));
  EXPECT_STREQ(lane.kind, "spline");
  EXPECT_EQ(lane.to, 128);

  const double point[] = {32, 3};
  const double window[] = {100, 10};
  curvecast_nearest nearest{};
  Ok(curvecast_find_nearest(view, TargetNamed(kLane), point, 2, nullptr, &nearest));
  EXPECT_NEAR(nearest.distance, 32, 1e-9);
  EXPECT_NEAR(nearest.side_offset, 3, 1e-9);
  Ok(curvecast_find_nearest(view, TargetNamed(kLane), point, 2, window, &nearest));
  EXPECT_NEAR(nearest.position[0], 90, 1e-9);
}

TEST_F(CSampling, GivesTheServersBitsThroughABlendByEveryClockAndWay) {
  replica.Feed(world.Edit(300, "clock_operations {name: 'a_match_with_a_long_name' rate: 0.37}"));
  EditWithABlend();
  const auto eased = TargetNamed("cars/eased");
  const auto steady = TargetNamed("cars/steady");
  const curvecast_target both[] = {eased, steady};
  Owned<curvecast_movers> cars;
  Ok(curvecast_create_movers("cars", 3, &cars));
  const auto view = ViewAt(replica.handle, 0);
  // Back and forth in time too, as lag compensation goes.
  for (const double server_ms : {0.0, 999.0, 1000.0, 1234.5, 1500.0, 1100.0, 700.0, 9e5}) {
    for (const char* clock : {"", "a_match_with_a_long_name"}) {
      SCOPED_TRACE(fmt::format("{} by '{}'", server_ms, clock));
      const v1::Samples want =
          Must(ServerView(server_ms, clock)
                   .SampleScene(Parse<v1::SampleSceneRequest>("prefix: 'cars' all_columns: true")))
              .groups(0)
              .samples();
      Ok(curvecast_set_view(view, replica.handle, server_ms, clock, {}));

      const curvecast_motion motion = MotionOf(view, steady);
      double position[3] = {};
      Ok(curvecast_get_value(view, steady, position, 3));
      EXPECT_THAT(position, ElementsAreArray(&want.value()[3], 3));
      EXPECT_THAT(std::span(motion.position, 3), ElementsAreArray(position));
      EXPECT_THAT(motion.up, ElementsAreArray(&want.up()[3], 3));
      EXPECT_EQ(motion.lap, want.lap(1));

      const auto check = [&]<typename Number>(Number, bool as_set, bool all) {
        Arrays<Number> got(2, 3);
        if (!all) got.columns.orientation = got.columns.done = nullptr;
        curvecast_rows rows{};
        Ok(as_set ? curvecast_sample_movers(view, cars, &got.columns, &rows)
                  : curvecast_sample_targets(view, both, 2, &got.columns, nullptr));
        EXPECT_EQ(got.position, As<Number>(want.value()));
        EXPECT_EQ(got.velocity, As<Number>(want.velocity()));
        EXPECT_EQ(got.direction, As<Number>(want.direction()));
        EXPECT_EQ(got.distance, As<Number>(want.distance()));
        if (!all) return;
        EXPECT_EQ(got.orientation, As<Number>(want.orientation()));
        EXPECT_EQ(got.done, As<uint8_t>(want.done()));
      };
      for (int way = 0; way < 4; ++way) {
        check(0.0, way % 2 == 0, way < 2);
        check(0.0F, way % 2 == 0, way < 2);
      }
    }
  }
}

TEST_F(CSampling, BatchesAtManyPlacesGiveTheServersBits) {
  std::vector<double> at(1300);
  for (size_t i = 0; i < at.size(); ++i) at[i] = static_cast<double>(i * 7919 % 1000) * 0.83 - 20;
  const auto view = ViewAt(replica.handle, 0);
  const struct {
    const char* name;
    int dimensions;
  } cases[] = {{"hill", 3}, {"bend", 2}, {"door", 2}, {"flag", 1}, {"cars/eased", 3}};
  for (const auto& c : cases) {
    SCOPED_TRACE(c.name);
    auto request = Parse<v1::SampleRequest>(
        fmt::format("queries {{target {{name: '{}'}} all_columns: true}}", c.name));
    request.mutable_queries(0)->mutable_at()->Assign(at.begin(), at.end());
    const v1::Samples want = Must(ServerView(0).Sample(request)).results(0).samples();
    const auto check = [&]<typename Number>(Number) {
      Arrays<Number> got(at.size(), c.dimensions);
      const auto compare = [&](auto& numbers, void*& array, const auto& wanted) {
        if (wanted.empty()) array = nullptr;
        return [&numbers, &wanted] { return wanted.empty() || numbers == As<Number>(wanted); };
      };
      const std::function<bool()> same[] = {
          compare(got.velocity, got.columns.velocity, want.velocity()),
          compare(got.direction, got.columns.direction, want.direction()),
          compare(got.heading, got.columns.heading, want.heading()),
          compare(got.orientation, got.columns.orientation, want.orientation()),
          compare(got.distance, got.columns.distance, want.distance())};
      if (want.done().empty()) got.columns.done = nullptr;
      const auto values = As<Number>(want.value());
      Ok(curvecast_sample_at(view, TargetNamed(c.name), at.data(), at.size(), &got.columns));
      EXPECT_EQ(got.position, values);
      for (const auto& column : same) EXPECT_TRUE(column()) << &column - same;

      std::vector<Number> alone(got.position.size());
      const curvecast_columns only{.position = alone.data(),
                                   .type = got.columns.type,
                                   .dimensions = c.dimensions,
                                   .capacity = got.columns.capacity};
      Ok(curvecast_sample_at(view, TargetNamed(c.name), at.data(), at.size(), &only));
      EXPECT_EQ(alone, values);
    };
    check(0.0);
    check(0.0F);
  }
}

TEST_F(CSampling, ABatchCanGoOnPastATargetThatFails) {
  const auto cart = TargetNamed(kCart);
  const auto missing = TargetNamed("missing");
  const curvecast_target targets[] = {missing, cart};
  double positions[] = {-1, -1, -1, -1};
  const curvecast_columns out{.position = positions, .dimensions = 2, .capacity = 2};
  const auto view = ViewAt(replica.handle, 1000);
  EXPECT_THAT(curvecast_sample_targets(view, targets, 2, &out, nullptr),
              FailsWith(CURVECAST_NOT_FOUND, R"(targets[0]: no asset "missing")"));
  curvecast_status statuses[2] = {};
  Ok(curvecast_sample_targets(view, targets, 2, &out, statuses));
  EXPECT_THAT(statuses, ElementsAre(CURVECAST_NOT_FOUND, CURVECAST_OK));
  EXPECT_THAT(positions, ElementsAre(-1, -1, 16, 0));
}

TEST_F(CSampling, TheRowsOfMoversSayWhenTheyChange) {
  Owned<curvecast_movers> cars;
  Ok(curvecast_create_movers("cars", 3, &cars));
  EditWithABlend();
  replica.Feed(world.Edit(2000, "deletes: 'cars/eased'"));
  const curvecast_columns none{.dimensions = 3, .capacity = 2};
  std::vector<std::string> seen;
  for (const double server_ms : {0, 1000, 2000}) {
    curvecast_rows rows{};
    Ok(curvecast_sample_movers(ViewAt(replica.handle, server_ms), cars, &none, &rows));
    const char* name = nullptr;
    Ok(curvecast_get_mover_name(cars, 0, &name));
    seen.push_back(fmt::format("{} {} {}", rows.count, rows.version, name));
  }
  EXPECT_THAT(seen, ElementsAre("2 1 cars/eased", "2 1 cars/eased", "1 2 cars/steady"));
}

TEST_F(CSampling, APinnedViewHasOldAssetsAndLiveClocks) {
  const auto start = ViewAt(replica.handle, 0);
  replica.Feed(world.Edit(1000, LaneAndCart(128, 64)));
  replica.Feed(world.Edit(2000, "clock_operations {paused: true}"));
  const auto pinned = ViewAt(replica.handle, 5000, nullptr, start);
  EXPECT_EQ(MotionOf(pinned, TargetNamed(kCart)).position[0], 32);
  EXPECT_EQ(CartX(5000), 80);
  curvecast_stamp stamp{};
  Ok(curvecast_get_stamp(pinned, &stamp));
  EXPECT_EQ(std::tuple(stamp.revision, stamp.server_ms, stamp.time_ms, stamp.settled),
            std::tuple(1, 5000, 2000, 0));
  const auto scene = Ask<v1::SampleSceneResponse>(
      pinned, "SampleScene", Parse<v1::SampleSceneRequest>(fmt::format("prefix: '{}'", kFolder)));
  EXPECT_THAT(scene[0].groups(0).samples().value(), ElementsAre(32, 0));
}

TEST_F(CSampling, AnInstanceIsPlacedKeepsItsPlaceAndTravelsAsBytes) {
  const curvecast_instance_options options{.delay_ms = 500,
                                           .rate = 2,
                                           .scale = 3,
                                           .rotation = {std::numbers::pi / 2},
                                           .translation = {10, 20}};
  Owned<curvecast_target> shot;
  Ok(curvecast_start_instance(ViewAt(replica.handle, 500), kCart, &options, &shot));
  replica.Feed(world.Edit(2000, LaneAndCart(128, 4)));
  // 32 along by the edit, and 8 more in the second after it.
  const auto view = ViewAt(replica.handle, 3000);
  const curvecast_motion motion = MotionOf(view, shot);
  EXPECT_NEAR(motion.position[0], 10, 1e-9);
  EXPECT_NEAR(motion.position[1], 20 + 3 * 40, 1e-9);

  const std::string bytes = BytesFrom([&](void* buffer, uint32_t capacity, uint32_t* size) {
    return curvecast_save_instance(view, shot, buffer, capacity, size);
  });
  PumpedReplica joiner;
  joiner.Connect();
  joiner.Feed(world.SnapshotMessages());
  Owned<curvecast_target> copy;
  Ok(curvecast_load_instance(bytes.data(), bytes.size(), &copy));
  EXPECT_THAT(MotionOf(ViewAt(joiner.handle, 3000), copy).position,
              ElementsAreArray(motion.position));
}

TEST(CInstances, OneThatIsInUseOutlastsAnyNumberOfEdits) {
  Followed followed;
  Owned<curvecast_target> instance;
  Ok(curvecast_start_instance(ViewAt(followed.replica.handle, 0), kCart, nullptr, &instance));
  const auto view = ViewAt(followed.replica.handle, 0);
  double distance = 16;
  for (int second = 1; second <= 600; ++second) {
    const double speed = 1 + second % 5;
    followed.replica.Feed(followed.world.Edit(1000 * second, LaneAndCart(4096, speed)));
    Ok(curvecast_set_view(view, followed.replica.handle, 1000 * second - 1, nullptr, {}));
    MotionOf(view, instance);
    Ok(curvecast_set_view(view, followed.replica.handle, 1000 * second, nullptr, {}));
    // The first edit stretches the lane, and so its place on it.
    if (second == 1) distance *= 4096.0 / 128;
    ASSERT_NEAR(MotionOf(view, instance).distance, distance, 1e-6) << second;
    distance += speed;
  }
}

TEST(CInstances, OneThatIsInUseOutlastsANewSnapshot) {
  Followed followed;
  Owned<curvecast_target> instance;
  Ok(curvecast_start_instance(ViewAt(followed.replica.handle, 0), kCart, nullptr, &instance));
  followed.replica.Feed(followed.world.Edit(1000, LaneAndCart(128, 4)));
  MotionOf(ViewAt(followed.replica.handle, 1000), instance);
  followed.replica.Feed(followed.world.SnapshotMessages());
  EXPECT_NEAR(MotionOf(ViewAt(followed.replica.handle, 3000), instance).distance, 16 + 8, 1e-9);
}

TEST_F(CSampling, EventsAreTheServersHoweverTimeIsCut) {
  Owned<curvecast_target> instance;
  Ok(curvecast_start_instance(ViewAt(replica.handle, 100), "cars/steady", nullptr, &instance));
  EditWithABlend();
  replica.Feed(world.Edit(4000, "clock_operations {rate: 3}"));
  replica.Feed(world.Edit(9000, "deletes: 'door'"));
  const auto want = Must(ServerView(20'000).Events(Parse<v1::EventsRequest>(
      "prefix: '' server_time: true include_from: true to_ms: 20000 instances {start_ms: 100 "
      "revision: 1 target {name: 'cars/steady'}}")));
  std::vector<std::string> wanted;
  for (const v1::Event& event : want.events()) {
    wanted.push_back(fmt::format("{} {} {} {} {}", event.server_ms(), event.time_ms(),
                                 event.asset(), event.name(), event.has_instance()));
  }
  EXPECT_GT(wanted.size(), 30);

  const auto cart = TargetNamed(kCart);
  const auto missing = TargetNamed("missing");
  const curvecast_target targets[] = {instance, cart, missing, cart};
  for (const int step_ms : {20'000, 2'500, 16}) {
    std::vector<std::string> got;
    for (int from_ms = 0; from_ms < 20'000; from_ms += step_ms) {
      const curvecast_event_query query{static_cast<double>(from_ms), "", targets, 4, from_ms == 0};
      const auto view = ViewAt(replica.handle, from_ms + step_ms);
      uint32_t count = 0;
      const auto status = curvecast_get_events(view, &query, nullptr, 0, &count);
      EXPECT_EQ(status, count > 0 ? CURVECAST_SHORT_BUFFER : CURVECAST_OK);
      std::vector<curvecast_event> events(count);
      Ok(curvecast_get_events(view, &query, events.data(), count, &count));
      for (const curvecast_event& event : events) {
        got.push_back(fmt::format("{} {} {} {} {}", event.server_ms, event.time_ms, event.asset,
                                  event.name, event.target == 0));
      }
    }
    EXPECT_EQ(got, wanted) << step_ms;
  }
}

TEST_F(CSampling, ACameraFollowsAndReportsItsSwitches) {
  const auto view = ViewAt(replica.handle, 0);
  const auto rig = TargetNamed("rig");
  curvecast_camera camera{};
  curvecast_camera_subject hero{};
  Ok(curvecast_step_camera(view, rig, &hero, &camera, nullptr, 0, nullptr));
  EXPECT_THAT(camera.corner, ElementsAre(-50, -30));

  hero = {.time_ms = 100, .position = {100, 0}};
  uint32_t count = 0;
  EXPECT_EQ(curvecast_step_camera(view, rig, &hero, &camera, nullptr, 0, &count),
            CURVECAST_SHORT_BUFFER);
  EXPECT_EQ(camera.subject.time_ms, 0) << "a failure changes nothing";
  curvecast_camera_switch fired{};
  Ok(curvecast_step_camera(view, rig, &hero, &camera, &fired, 1, &count));
  EXPECT_EQ(std::tuple(count, fired.time_ms, fired.mode),
            std::tuple(1, 50, CURVECAST_CAMERA_Y_LOCKED));
  EXPECT_THAT(camera.corner, ElementsAre(40, -30)) << "the hero is at the side of the box";
  EXPECT_EQ(camera.mode, CURVECAST_CAMERA_Y_LOCKED);
}

TEST_F(CSampling, AnswersAnyQueryFromBytes) {
  const auto view = ViewAt(replica.handle, 0);
  const std::string lane = fmt::format("target {{name: '{}'}}", kLane);
  EXPECT_EQ(Ask<v1::MeasureResponse>(view, "Measure", Parse<v1::MeasureRequest>(lane))[0].length(),
            128);
  const auto pieces = Ask<v1::BakeResponse>(
      view, "Bake", Parse<v1::BakeRequest>("jobs {count: 262145 " + lane + "}"));
  ASSERT_GT(pieces.size(), 1);
  EXPECT_NEAR(pieces[1].samples().value(0), static_cast<double>(pieces[1].first()) / 2048, 1e-9);

  Owned<curvecast_reply> reply;
  EXPECT_THAT(curvecast_query(view, "Publish", "", 0, &reply),
              FailsWith(CURVECAST_UNIMPLEMENTED, "Sample, SampleScene, Events"));
  EXPECT_THAT(curvecast_query(view, "Measure", "\xff", 1, &reply),
              FailsWith(CURVECAST_INVALID_ARGUMENT, "is no curvecast.v1.MeasureRequest"));
  EXPECT_THAT(curvecast_query(view, "Measure", "\x78\x01", 2, &reply),
              FailsWith(CURVECAST_INVALID_ARGUMENT, "#15: unknown field"));
  const std::string vast =
      Parse<v1::BakeRequest>("jobs {count: 4000000000 " + lane + "}").SerializeAsString();
  EXPECT_THAT(curvecast_query(view, "Bake", vast.data(), vast.size(), &reply),
              FailsWith(CURVECAST_RESOURCE_EXHAUSTED, "256 MiB"));
}

}  // namespace
}  // namespace curvecast
