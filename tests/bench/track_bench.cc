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
// other interpolation to test for.
void SearchAndMix(benchmark::State& state, Order order) {
  Workload work(order);
  std::vector<double> key_times_ms;
  std::vector<Vec3> key_values;
  for (const Key<Vec3>& key : work.keys) {
    key_times_ms.push_back(key.time_ms);
    key_values.push_back(key.value);
  }
  while (state.KeepRunning()) {
    for (std::size_t i = 0; i < kTrackQueries; ++i) {
      const double time_ms =
          std::clamp(work.times_ms[i], key_times_ms.front(), key_times_ms.back());
      const auto next = std::upper_bound(key_times_ms.begin() + 1, key_times_ms.end() - 1, time_ms);
      const std::size_t key = next - key_times_ms.begin() - 1;
      const double fraction = (time_ms - key_times_ms[key]) / (*next - key_times_ms[key]);
      work.values[i] = key_values[key] + (key_values[key + 1] - key_values[key]) * fraction;
    }
    benchmark::DoNotOptimize(work.values.data());
    benchmark::ClobberMemory();
  }
}

bool AddRow(const char* name, Order order, double times_faster) {
  return AddComparison(
      {.name = name,
       .work = [order](benchmark::State& state) { SampleTrack(state, order); },
       .baseline_name = "binary search",
       .baseline = [order](benchmark::State& state) { SearchAndMix(state, order); },
       .target = TimesFaster(times_faster),
       .queries = kTrackQueries});
}

const bool kRandomAdded = AddRow("Linear track, random times, batch", Order::kRandom, 8);
const bool kSortedAdded = AddRow("Linear track, sorted times, batch", Order::kSorted, 4);

}  // namespace
}  // namespace curvecast::bench
