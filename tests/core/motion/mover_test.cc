#include "curvecast/core/motion/mover.h"

#include <gmock/gmock.h>

#include <random>

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

template <typename T>
std::shared_ptr<const Path<T>> SharedPath(const SplineSpec<T>& spec) {
  return std::make_shared<Path<T>>(Path<T>::Create(spec).value());
}

// Along +X to 6, then along +Y to 4.
auto Hook() {
  return SharedPath<Vec2>({.kind = SplineKind::kLinear, .points = {{0, 0}, {6, 0}, {6, 4}}});
}

// Sides of 4, 1, 4 and 1.
auto Ring() {
  return SharedPath<Vec2>(
      {.kind = SplineKind::kLinear, .closed = true, .points = {{0, 0}, {4, 0}, {4, 1}, {0, 1}}});
}

Mover<Vec2> On(const std::shared_ptr<const Path<Vec2>>& path, const MoverSpec& spec) {
  return Mover<Vec2>::Create(path, spec).value();
}

std::shared_ptr<const Track<double>> TrackOf(const std::vector<Key<double>>& keys) {
  return std::make_shared<Track<double>>(Track<double>::Create(keys, Wrap::kClamp).value());
}

std::vector<Firing> Fired(const EventSchedule& schedule, const TimeWindow& window) {
  std::vector<Firing> firings;
  EXPECT_TRUE(schedule.Collect(window, 100'000, firings));
  return firings;
}

auto FiresAt(const std::vector<double>& times_ms) {
  const auto times_of = [](const std::vector<Firing>& firings) {
    std::vector<double> times;
    times.reserve(firings.size());
    for (const Firing& firing : firings) times.push_back(firing.time_ms);
    return times;
  };
  return testing::ResultOf(times_of, testing::Pointwise(testing::DoubleNear(1e-6), times_ms));
}

TEST(Mover, KeepsItsTimetable) {
  const MoverSpec lift{.speed = 1000, .wrap = Wrap::kPingPong, .stops = {{0, 4}, {1, 3}, {2, 2}}};
  const struct {
    const char* promise;
    std::shared_ptr<const Path<Vec2>> path;
    MoverSpec spec;
    double time_ms;
    Vec2 position;
    Vec2 velocity;
    double lap = 0;
    bool done = false;
  } cases[] = {
      {"it waits for its start",
       Hook(),
       {.start_ms = 5, .speed = 1000, .wrap = Wrap::kLoop},
       -50,
       {0, 0},
       {0, 0}},
      {"speed is per second", Hook(), {.start_ms = 5, .speed = 2}, 3505, {6, 1}, {0, 2}},
      {"it stops on the end", Hook(), {.duration_ms = 100}, 100, {6, 4}, {0, 0}, 0, true},
      {"a closed path clamps after a lap", Ring(), {.speed = 1000}, 13, {0, 0}, {0, 0}, 0, true},
      {"it loops after a year",
       Ring(),
       {.speed = 1000, .wrap = Wrap::kLoop},
       31'536'000'003,
       {3, 0},
       {1000, 0},
       3'153'600'000},
      {"it comes back",
       Hook(),
       {.speed = 1000, .wrap = Wrap::kPingPong},
       17,
       {3, 0},
       {-1000, 0},
       1},
      {"an even repeat ends at the start",
       Hook(),
       {.speed = 1000, .wrap = Wrap::kPingPong, .repeat = 4},
       99,
       {0, 0},
       {0, 0},
       3,
       true},
      {"an ease shapes it",
       Hook(),
       {.duration_ms = 1000, .ease = Ease::kQuadIn},
       500,
       {2.5, 0},
       {10, 0}},
      {"an overshoot holds at the end",
       Hook(),
       {.duration_ms = 1000, .ease = Ease::kBackOut},
       600,
       {6, 4},
       {0, 0}},
      {"a range runs in reverse",
       Hook(),
       {.speed = 1000, .from_distance = 2, .to_distance = 8, .reverse = true},
       3,
       {5, 0},
       {-1000, 0}},
      {"a range runs through the seam",
       Ring(),
       {.speed = 1000, .from_distance = 9, .to_distance = 2},
       2,
       {1, 0},
       {1000, 0}},
      {"it joins a loop backwards",
       Ring(),
       {.speed = 1000, .from_distance = 2, .reverse = true},
       2.5,
       {0, 0.5},
       {0, 1000}},
      {"parameter pace gives segments equal time",
       Hook(),
       {.duration_ms = 2000, .pace = Pace::kParameter},
       1500,
       {6, 2},
       {0, 4}},
      {"a progress track drives it",
       Hook(),
       {.progress = TrackOf({{100, 0}, {1100, 0.8}, {2100, 0.2}})},
       1500,
       {5, 0},
       {-6, 0}},
      {"it keeps to the left", Hook(), {.speed = 1000, .side_offset = 1}, 8, {5, 2}, {0, 1000}},
      {"a lift waits in full at first", Hook(), lift, 3.9, {0, 0}, {0, 0}},
      {"then it leaves", Hook(), lift, 5, {1, 0}, {1000, 0}},
      {"it waits on the way", Hook(), lift, 12, {6, 0}, {0, 0}},
      {"it waits once at the top", Hook(), lift, 20, {6, 3}, {0, -1000}, 1},
      {"and once at the bottom", Hook(), lift, 37, {1, 0}, {1000, 0}, 2},
      {"a stop on the seam counts once",
       Ring(),
       {.speed = 1000, .wrap = Wrap::kLoop, .stops = {{0, 5}}},
       21,
       {1, 0},
       {1000, 0},
       1},
      {"a lap may be given by its length",
       Ring(),
       {.speed = 1000, .from_distance = 0.1, .to_distance = 10.1},
       2,
       {2.1, 0},
       {1000, 0}},
      {"an empty range is done at once",
       Hook(),
       {.speed = 1, .from_distance = 3, .to_distance = 3},
       0,
       {3, 0},
       {0, 0},
       0,
       true},
  };
  for (const auto& c : cases) {
    const MoverSample<Vec2> got = On(c.path, c.spec).At(c.time_ms);
    EXPECT_LT(Length(got.position - c.position), 1e-9) << c.promise;
    EXPECT_LT(Length(got.velocity - c.velocity), 1e-9) << c.promise;
    EXPECT_EQ(got.lap, c.lap) << c.promise;
    EXPECT_EQ(got.done, c.done) << c.promise;
  }
}

TEST(Mover, EndsExactlyOnTheEndWithAPush) {
  const auto path = SharedPath<Vec2>({.points = {{0.1, 0.7}, {3.3, -1}, {5.9, 0.3}}});
  EXPECT_EQ(On(path, {.speed = 0.37, .from_distance = 1.3}).At(1e6).position, (Vec2{5.9, 0.3}));
  const auto to_the_corner = On(Hook(), {.speed = 1000, .to_distance = 6, .exit_speed = 3});
  EXPECT_EQ(to_the_corner.At(5).push, (Vec2{0, 0}));
  EXPECT_EQ(to_the_corner.At(6).push, (Vec2{3, 0})) << "along the way that it came";
  EXPECT_EQ(On(Ring(), {.speed = 1000, .reverse = true, .exit_speed = 3}).At(99).push,
            (Vec2{-3, 0}));
  const auto backing =
      On(Hook(), {.progress = TrackOf({{0, 0.5}, {5, 0.5}, {10, 0}, {20, 0}}), .exit_speed = 3});
  for (const double time_ms : {1, 7, 15}) EXPECT_EQ(backing.At(time_ms).heading, kPi) << time_ms;
  EXPECT_EQ(backing.At(20).push, (Vec2{-3, 0}));
  EXPECT_EQ(On(Hook(), {.speed = 1000, .reverse = true}).At(9).heading, kPi);
}

TEST(Mover, VelocityIsTheRateOfItsPositionAndItFacesThatWay) {
  const auto path =
      SharedPath<Vec3>({.closed = true, .points = {{0, 0, 0}, {9, 2, 1}, {7, 0, 12}, {-3, -2, 6}}});
  for (const Pace pace : {Pace::kEven, Pace::kParameter}) {
    const MoverSpec spec{.duration_ms = 1000,
                         .ease = Ease::kSineInOut,
                         .wrap = Wrap::kPingPong,
                         .side_offset = 0.5,
                         .pace = pace};
    const auto mover = Mover<Vec3>::Create(path, spec).value();
    for (int step = 0; step < 50; ++step) {
      const double time_ms = 13 + 39.7 * step;
      const MoverSample<Vec3> got = mover.At(time_ms);
      const Vec3 moved =
          (mover.At(time_ms + 0.05).position - mover.At(time_ms - 0.05).position) * 10'000;
      ASSERT_LT(Length(got.velocity - moved), 0.01) << time_ms;
      ASSERT_GT(Dot(got.direction, moved), 0) << time_ms;
      ASSERT_LT(Length(Rotate(got.orientation, {0, 0, 1}) - got.direction), 1e-12);
    }
  }
}

TEST(Mover, RefusalsNameTheField) {
  const std::pair<MoverSpec, const char*> cases[] = {
      {{}, "one of speed"},
      {{.speed = 0}, "speed: "},
      {{.duration_ms = NAN}, "duration_ms: "},
      {{.speed = 1, .repeat = 2}, "repeat: "},
      {{.speed = 1, .stops = {{3, 1}}}, "stops[0].point"},
      {{.speed = 1, .stops = {{0, -1}}}, "stops[0].wait_ms"},
      {{.speed = 1, .from_distance = 5, .to_distance = 4}, "to_distance: "},
      {{.speed = 1, .exit_speed = -1}, "exit_speed: "},
      {{.progress = TrackOf({{0, 0}}), .ease = Ease::kQuadIn}, "ease: "},
      {{.progress = TrackOf({{0, 1e50}})}, "progress: "},
  };
  for (const auto& [spec, want] : cases) {
    const auto mover = Mover<Vec2>::Create(Hook(), spec);
    EXPECT_THAT(mover ? "" : mover.error().message, HasSubstr(want));
  }
}

TEST(MoverEvents, FireOnEachArrival) {
  const auto at = [](double distance) { return std::vector<PathPlace>{{.distance = distance}}; };
  const struct {
    const char* promise;
    std::shared_ptr<const Path<Vec2>> path;
    MoverSpec spec;
    std::vector<double> want_ms;
  } cases[] = {
      {"once a lap, and never before the start",
       Hook(),
       {.start_ms = 1, .speed = 1000, .wrap = Wrap::kLoop, .markers = at(3)},
       {4, 14, 24, 34}},
      {"there and back",
       Hook(),
       {.speed = 1000, .wrap = Wrap::kPingPong, .repeat = 3, .markers = at(3)},
       {3, 17, 23}},
      {"once at the far turn",
       Hook(),
       {.speed = 1000, .wrap = Wrap::kPingPong, .markers = at(99)},
       {10, 30}},
      {"once at the near turn",
       Hook(),
       {.speed = 1000, .wrap = Wrap::kPingPong, .repeat = 4, .markers = at(0)},
       {0, 20, 40}},
      {"once on a seam, and on the very end",
       Ring(),
       {.speed = 1000, .wrap = Wrap::kLoop, .repeat = 3, .markers = at(0)},
       {0, 10, 20, 30}},
      {"past the seam", Ring(), {.speed = 1000, .from_distance = 8, .markers = at(1)}, {3}},
      {"not outside the range", Hook(), {.speed = 1000, .to_distance = 5, .markers = at(6)}, {}},
      {"on arriving at a stop",
       Hook(),
       {.speed = 1000,
        .wrap = Wrap::kPingPong,
        .repeat = 2,
        .stops = {{1, 5}},
        .markers = {PathPlace{1}}},
       {6, 19}},
      {"under an ease",
       Hook(),
       {.duration_ms = 10, .ease = Ease::kQuadIn, .markers = at(2.5)},
       {5}},
      {"each time a track swings by",
       Hook(),
       {.progress = TrackOf({{0, 0}, {10, 1}, {20, 0}, {30, 1}}), .markers = at(2)},
       {2, 18, 22}},
      {"once where an overshoot is held",
       Hook(),
       {.duration_ms = 27.0158, .ease = Ease::kBackOut, .markers = at(10)},
       {10}},
      {"on each bounce",
       Hook(),
       {.duration_ms = 11, .ease = Ease::kBounceIn, .markers = at(0)},
       {0, 1, 3, 7}},
      {"when a track jumps over",
       Hook(),
       {.progress = TrackOf({{0, 0, Interp::kStep}, {7, 1}}), .markers = at(2)},
       {7}},
  };
  for (const auto& c : cases) {
    EXPECT_THAT(Fired(On(c.path, c.spec).events(), {-40, 40}), FiresAt(c.want_ms)) << c.promise;
  }
}

TEST(MoverEvents, MatchTheCrossingsOfEveryEase) {
  for (int number = 0; number < kEaseCount; ++number) {
    const auto ease = static_cast<Ease>(number);
    for (const double distance : {0.13, 5.1, 9.9}) {
      const auto mover =
          On(Hook(), {.duration_ms = 1000, .ease = ease, .markers = {{.distance = distance}}});
      const auto past = [&](int step) { return Eased(ease, step / 4000.0) * 10 > distance; };
      size_t crossings = 0;
      for (int i = 0; i < 4000; ++i) crossings += past(i) != past(i + 1) ? 1 : 0;
      EXPECT_EQ(Fired(mover.events(), {0, 1000}).size(), crossings) << number << " " << distance;
    }
  }
}

TEST(EventSchedule, FollowsATracksWrap) {
  const std::vector<double> ends_and_middle = {100, 130, 200};
  const auto fired = [&](Wrap wrap) {
    return Fired(EventSchedule::ForTrack(ends_and_middle, 100, 200, wrap).value(), {0, 300});
  };
  EXPECT_THAT(fired(Wrap::kClamp), FiresAt({100, 130, 200}));
  EXPECT_THAT(fired(Wrap::kPingPong), FiresAt({70, 100, 130, 200, 270, 300}));
  EXPECT_THAT(fired(Wrap::kLoop), ElementsAre(Firing{30, 1}, Firing{100, 2}, Firing{100, 0},
                                              Firing{130, 1}, Firing{200, 2}, Firing{200, 0},
                                              Firing{230, 1}, Firing{300, 2}, Firing{300, 0}));
  EXPECT_FALSE(EventSchedule::ForTrack(ends_and_middle, 101, 200, Wrap::kLoop));
}

TEST(EventSchedule, FiresAFramesMarkerEachTimeThatFrameShows) {
  // The cycle is 10 + 20 + 30 + 40, then 30 + 20.
  const std::vector<Frame> frames = {{0, 10}, {1, 20}, {2, 30}, {3, 40}};
  const auto schedule = EventSchedule::ForFrames(
      std::vector<double>{0, 10, 65}, FrameTrack::Create(frames, Wrap::kPingPong).value());
  EXPECT_THAT(Fired(schedule.value(), {0, 160, true}), FiresAt({0, 10, 65, 130, 150, 160}));
}

TEST(EventSchedule, GivesTheSameHoweverTheWindowIsCut) {
  std::mt19937_64 random(9);
  const auto schedule =
      EventSchedule::ForTrack(std::vector<double>{0.1, 0.3, 0.7}, 0.1, 0.7, Wrap::kPingPong)
          .value();
  for (const double start_ms : {-30.05, 3.15e10 + 0.05}) {
    const std::vector<Firing> whole = Fired(schedule, {start_ms, start_ms + 60});
    ASSERT_EQ(whole.size(), 200);
    std::vector<double> cuts_ms = {start_ms, start_ms + 60};
    for (const Firing& firing : whole) {
      const double beside[] = {firing.time_ms, std::nextafter(firing.time_ms, 0),
                               firing.time_ms - 0.01};
      cuts_ms.push_back(beside[random() % 3]);
    }
    std::sort(cuts_ms.begin(), cuts_ms.end());
    std::vector<Firing> pieced;
    for (size_t i = 1; i < cuts_ms.size(); ++i)
      ASSERT_TRUE(schedule.Collect({cuts_ms[i - 1], cuts_ms[i]}, 999, pieced));
    EXPECT_EQ(pieced, whole);
  }
  std::vector<Firing> none;
  EXPECT_EQ(schedule.Collect({0, 1e15}, 1000, none).error().code, ErrorCode::kResourceExhausted);
}

}  // namespace
}  // namespace curvecast
