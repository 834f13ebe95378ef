#include <algorithm>
#include <cstddef>
#include <random>
#include <vector>

#include "curvecast/core/tracks/track.h"
#include "curvecast/tests/bench/comparison.h"

namespace curvecast::bench {
namespace {

constexpr std::size_t kKeys = 64;
constexpr std::size_t kTrackQueries = 262'144;

enum class Order { kRandom, kSorted };

// A linear 3D track of unevenly timed keys, and times within it.
struct Workload {
  explicit Workload(Order order) : times_ms(kTrackQueries), values(kTrackQueries) {
    std::mt19937_64 random(1);
    std::uniform_real_distribution<double> gap_ms(10, 400);
    std::uniform_real_distribution<double> coordinate(-50, 50);
    double time_ms = 0;
    for (std::size_t i = 0; i < kKeys; ++i) {
      keys.push_back({time_ms, {coordinate(random), coordinate(random), coordinate(random)}});
      time_ms += gap_ms(random);
    }
    std::uniform_real_distribution<double> within(0, keys.back().time_ms);
    for (double& query_ms : times_ms) query_ms = within(random);
    if (order == Order::kSorted) std::sort(times_ms.begin(), times_ms.end());
  }

  std::vector<Key<Vec3>> keys;
  std::vector<double> times_ms;
  std::vector<Vec3> values;
};

void SampleTrack(benchmark::State& state, Order order) {
  Workload work(order);
  const Track<Vec3> track = Track<Vec3>::Create(work.keys, Wrap::kClamp).value();
  while (state.KeepRunning()) {
    track.At(work.times_ms, work.values);
    benchmark::DoNotOptimize(work.values.data());
    benchmark::ClobberMemory();
  }
}

// The usual way, done well: times in an array of their own, everything inlined, no wraps and no
// other interpolation to test for. Sorted times move a cursor forward, and others are searched for.
template <Order kOrder>
void FindAndMix(benchmark::State& state) {
  Workload work(kOrder);
  std::vector<double> key_times_ms;
  std::vector<Vec3> key_values;
  for (const Key<Vec3>& key : work.keys) {
    key_times_ms.push_back(key.time_ms);
    key_values.push_back(key.value);
  }
  while (state.KeepRunning()) {
    auto next = key_times_ms.begin() + 1;
    const auto last = key_times_ms.end() - 1;
    for (std::size_t i = 0; i < kTrackQueries; ++i) {
      const double time_ms = std::clamp(work.times_ms[i], key_times_ms.front(), *last);
      if constexpr (kOrder == Order::kSorted) {
        while (time_ms >= *next && next < last) ++next;
      } else {
        next = std::upper_bound(key_times_ms.begin() + 1, last, time_ms);
      }
      const std::size_t key = next - key_times_ms.begin() - 1;
      const double fraction = (time_ms - key_times_ms[key]) / (*next - key_times_ms[key]);
      work.values[i] = key_values[key] + (key_values[key + 1] - key_values[key]) * fraction;
    }
    benchmark::DoNotOptimize(work.values.data());
    benchmark::ClobberMemory();
  }
}

template <Order kOrder>
bool AddRow(const char* name, const char* baseline_name, double times_faster) {
  return AddComparison({.name = name,
                        .work = [](benchmark::State& state) { SampleTrack(state, kOrder); },
                        .baseline_name = baseline_name,
                        .baseline = FindAndMix<kOrder>,
                        .target = TimesFaster(times_faster),
                        .queries = kTrackQueries});
}

// A track with the usual times and another way from key to key, at random times.
template <Interp kInterp, bool kRotation>
class ShapedTrack {
 public:
  void SampleBatch() {
    track_.At(work_.times_ms, values_);
    benchmark::DoNotOptimize(values_.data());
  }
  void SampleSingly() {
    for (std::size_t i = 0; i < kTrackQueries; ++i) values_[i] = track_.At(work_.times_ms[i]);
    benchmark::DoNotOptimize(values_.data());
  }

 private:
  [[nodiscard]] Track<Vec4> Compile() const {
    constexpr Ease kEases[] = {Ease::kSineInOut, Ease::kCubicOut, Ease::kQuadIn, Ease::kBackOut};
    std::vector<Key<Vec4>> keys;
    for (const Key<Vec3>& key : work_.keys) {
      const Vec4 value = {key.value[0], key.value[1], key.value[2], 30};
      keys.push_back({key.time_ms, value, kInterp, kEases[keys.size() % std::size(kEases)],
                      value / 500, value / 500, 0.5 + value[0] / 125, 0.5 + value[1] / 125});
    }
    return Track<Vec4>::Create(keys, Wrap::kClamp, {.rotation = kRotation}).value();
  }

  Workload work_{Order::kRandom};
  Track<Vec4> track_ = Compile();
  std::vector<Vec4> values_ = std::vector<Vec4>(kTrackQueries);
};

template <typename Rig>
bool AddShapedRow(const char* name) {
  return AddComparison<Rig>({.name = name,
                             .work = &Rig::SampleBatch,
                             .baseline_name = "our single calls",
                             .baseline = &Rig::SampleSingly,
                             .target = TimesFaster(2),
                             .queries = kTrackQueries});
}

const bool kTrackRows[] = {
    AddRow<Order::kRandom>("Linear track, random times, batch", "binary search", 8),
    AddRow<Order::kSorted>("Linear track, sorted times, batch", "forward cursor", 2),
    AddShapedRow<ShapedTrack<Interp::kLinear, true>>("Rotation track, random times, batch"),
    AddShapedRow<ShapedTrack<Interp::kEased, false>>("Eased track, random times, batch"),
    AddShapedRow<ShapedTrack<Interp::kHermite, false>>("Weighted track, random times, batch"),
};

}  // namespace
}  // namespace curvecast::bench
