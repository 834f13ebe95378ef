// What a game does in each frame, in its own process.

#include <array>
#include <random>
#include <utility>
#include <vector>

#include "curvecast/core/world/mover_set.h"
#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/tests/bench/chord_table.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/service/usual_assets.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast::bench {
namespace {

constexpr int kMoversInTick = 10'000;
constexpr int kMoversOnEach = kMoversInTick / kLevelSplines;

View ViewAt(const TestWorld& world, double server_ms) {
  v1::Moment moment;
  moment.set_server_ms(server_ms);
  return Must(internal::ViewState::Create(world.replica_history(), moment));
}

// The movers of a level, at ticks that are too many for a branch predictor to learn.
template <BuiltInPoint T>
class Crowd {
 public:
  static constexpr size_t kTicks = 32;

  Crowd(const v1::PublishRequest& level, MoverSetOptions options) : movers_("level", options) {
    Must(world_.Publish(level.ShortDebugString()));
  }

  void Sample() {
    Must(movers_.Sample(ViewAt(world_, 1000 + 50.0 * static_cast<double>(ticks_++ % kTicks))));
    if (movers_.names().size() != kMoversInTick) throw std::runtime_error("movers are missing");
  }

  [[nodiscard]] TestWorld& world() { return world_; }
  [[nodiscard]] const MoverSet<T>& movers() const { return movers_; }

 private:
  TestWorld world_;
  MoverSet<T> movers_;
  size_t ticks_ = 0;
};

// The baseline is handed its distances, and finds only positions.
class SteadyTick {
 public:
  SteadyTick() {
    const View view = ViewAt(crowd_.world(), 0);
    for (int i = 0; i < kLevelSplines; ++i) {
      Handle spline(LevelSplineName(i));
      tables_.emplace_back(*Must(view.FindSpline<Vec2>(spline)));
    }
    for (std::vector<double>& distances : distances_) {
      Sample();
      distances.assign(crowd_.movers().distances().begin(), crowd_.movers().distances().end());
    }
  }

  void Sample() { crowd_.Sample(); }

  void LookUpChords() {
    const std::vector<double>& distances = distances_[ticks_++ % distances_.size()];
    for (size_t i = 0; i < kMoversInTick; ++i) {
      positions_[i] = tables_[i / kMoversOnEach].AtDistance(distances[i]);
    }
    benchmark::DoNotOptimize(positions_.data());
  }

 private:
  Crowd<Vec2> crowd_{LevelOfMovers(2, kMoversInTick), {}};
  size_t ticks_ = 0;
  std::vector<ChordTable<Vec2>> tables_;
  std::array<std::vector<double>, Crowd<Vec2>::kTicks> distances_;
  std::vector<Vec2> positions_ = std::vector<Vec2>(kMoversInTick);
};

// A sixth each have an ease, stops or a side offset, drive, follow another, or are in a blend.
class MixedTick {
 public:
  MixedTick() {
    v1::PublishRequest edit;
    edit.set_blend_ms(60'000);
    const v1::PublishRequest level = MixedLevel();
    for (int i = 5; i < kMoversInTick; i += 6) {
      v1::Mover& mover = *(*edit.add_puts() = level.puts(kLevelSplines + i)).mutable_mover();
      mover.set_on_edit(v1::Mover::KEEP_TIMETABLE);
      mover.set_start_ms(mover.start_ms() - 200);
    }
    mixed_.world().now_ms = 500;
    const v1::Commit commit = Must(mixed_.world().Publish(edit.ShortDebugString()));
    if (commit.ShortDebugString().find("blend {") == std::string::npos)
      throw std::runtime_error("nothing blends");
  }

  void SampleMixed() { mixed_.Sample(); }
  void SampleSteady() { steady_.Sample(); }

 private:
  static v1::PublishRequest MixedLevel() {
    v1::PublishRequest level = LevelOfMovers(3, kMoversInTick);
    for (int i = 0; i < kMoversInTick; ++i) {
      v1::Mover& mover = *level.mutable_puts(kLevelSplines + i)->mutable_mover();
      const double speed = mover.speed();
      if (i % 6 == 0) mover.set_ease(i % 12 == 0 ? v1::Ease::SINE_IN_OUT : v1::Ease::CUBIC_OUT);
      if (i % 6 == 1)
        mover.MergeFrom(
            Parse<v1::Mover>("stops {point: 20 wait_ms: 3e3} stops {point: 40 wait_ms: 3e3}"));
      if (i % 6 == 2) mover.set_side_offset(0.5);
      if (i % 6 == 3) {
        *mover.mutable_drive() = Parse<v1::Drive>("acceleration: 10 cornering: 30");
        mover.mutable_drive()->set_top_speed(speed);
      }
      if (i % 6 == 4) {
        mover = Parse<v1::Mover>("follows {behind: 3}");
        mover.mutable_follows()->set_mover(level.puts(kLevelSplines + i - 3).name());
      }
    }
    return level;
  }

  Crowd<Vec3> steady_{LevelOfMovers(3, kMoversInTick), {.orientations = true}};
  Crowd<Vec3> mixed_{MixedLevel(), {.orientations = true}};
};

// Each object has a track of its own, and is sampled once a frame at 60 frames a second.
class TrackEachFrame {
 public:
  static constexpr int kObjects = 16;
  static constexpr int kFrames = 512;

  TrackEachFrame() {
    std::mt19937_64 random(1);
    std::uniform_real_distribution<double> gap_ms(10, 400);
    std::string puts;
    for (int i = 0; i < kObjects; ++i) {
      v1::Asset asset = WalkTrack(fmt::format("track{}", i), i);
      double time_ms = 0;
      for (v1::Key& key : *asset.mutable_track()->mutable_keys())
        key.set_time_ms(std::exchange(time_ms, time_ms + gap_ms(random)));
      puts += fmt::format("puts {{{}}} ", asset.ShortDebugString());
      Object& object = objects_.emplace_back(Object{Handle(asset.name())});
      for (const v1::Key& key : asset.track().keys()) {
        object.times_ms.push_back(key.time_ms());
        object.values.push_back({key.value(0), key.value(1), key.value(2)});
      }
    }
    Must(world_.Publish(puts));
    for (int frame = 0; frame < kFrames; ++frame) views_.push_back(ViewAt(world_, TimeMs(frame)));
  }

  void AskHandles() {
    for (const View& view : views_) {
      for (Object& object : objects_) object.shown = *view.Value<Vec3>(object.track);
      benchmark::ClobberMemory();
    }
  }

  void SearchKeys() {
    for (int frame = 0; frame < kFrames; ++frame) {
      const double time_ms = TimeMs(frame);
      for (Object& object : objects_) {
        const std::vector<double>& times_ms = object.times_ms;
        const auto next = std::upper_bound(times_ms.begin() + 1, times_ms.end() - 1, time_ms);
        const Vec3* const ends = &object.values[next - times_ms.begin() - 1];
        object.shown =
            ends[0] + (ends[1] - ends[0]) * ((time_ms - next[-1]) / (next[0] - next[-1]));
      }
      benchmark::ClobberMemory();
    }
  }

 private:
  struct Object {
    Handle track;
    std::vector<double> times_ms;
    std::vector<Vec3> values;
    Vec3 shown;
  };

  static double TimeMs(int frame) { return 1 + frame * 1000.0 / 60; }

  TestWorld world_;
  std::vector<Object> objects_;
  std::vector<View> views_;
};

const bool kTickRows[] = {
    AddComparison<SteadyTick>({.name = "A tick of 10,000 steady 2D movers",
                               .work = &SteadyTick::Sample,
                               .baseline_name = "chord tables",
                               .baseline = &SteadyTick::LookUpChords,
                               .target = TimesFaster(4),
                               .queries = kMoversInTick}),
    AddComparison<MixedTick>({.name = "A tick of 10,000 3D movers of every sort, with orientations",
                              .work = &MixedTick::SampleMixed,
                              .baseline_name = "steady ones",
                              .baseline = &MixedTick::SampleSteady,
                              .target = TimesItsTime(2),
                              .queries = kMoversInTick}),
    AddComparison<TrackEachFrame>({.name = "One track sample a frame, through a handle",
                                   .work = &TrackEachFrame::AskHandles,
                                   .baseline_name = "an inline binary search",
                                   .baseline = &TrackEachFrame::SearchKeys,
                                   .target = TimesFaster(1),
                                   .queries = TrackEachFrame::kObjects * TrackEachFrame::kFrames}),
};

}  // namespace
}  // namespace curvecast::bench
