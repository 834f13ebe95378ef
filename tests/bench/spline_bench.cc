#include "curvecast/core/curves/spline.h"

#include <benchmark/benchmark.h>

#include <random>
#include <vector>

#include "curvecast/tests/bench/chord_table.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/uneven_walk.h"

namespace curvecast::bench {
namespace {

constexpr size_t kQueries = 262'144;

struct UsualWork {
  UsualWork() {
    std::mt19937_64 random(2);
    std::uniform_real_distribution<double> anywhere(0, chords.length());
    for (double& distance : distances) distance = anywhere(random);
  }

  Spline<Vec3> spline = Spline<Vec3>::Create(UnevenWalk(64)).value();
  ChordTable<Vec3> chords{spline};
  std::vector<double> distances = std::vector<double>(kQueries);
  std::vector<Vec3> out = std::vector<Vec3>(kQueries);
};

// A benchmark that runs `job` on the usual work.
template <typename Job>
auto Timed(Job job) {
  return [job](benchmark::State& state) {
    UsualWork work;
    for ([[maybe_unused]] const auto iteration : state) {
      job(work);
      benchmark::DoNotOptimize(work.out.data());
      benchmark::ClobberMemory();
    }
  };
}

void SampleBatch(UsualWork& work) { work.spline.AtDistance(work.distances, work.out); }

void SamplePoints(UsualWork& work) {
  for (size_t i = 0; i < kQueries; ++i) work.out[i] = work.spline.AtDistance(work.distances[i]);
}

void SamplePoses(UsualWork& work) {
  for (size_t i = 0; i < kQueries; ++i) {
    const SplinePose<Vec3> pose = work.spline.PoseAtDistance(work.distances[i]);
    work.out[i] = pose.position + pose.direction;
  }
}

void SampleChords(UsualWork& work) {
  for (size_t i = 0; i < kQueries; ++i) work.out[i] = work.chords.AtDistance(work.distances[i]);
}

void Bake(UsualWork& work) { work.spline.BakeEven(0, work.spline.length(), kQueries, 0, work.out); }

void BakeChords(UsualWork& work) {
  const double step = work.chords.length() / (kQueries - 1);
  size_t chord = 0;
  for (size_t i = 0; i < kQueries; ++i) {
    work.out[i] = work.chords.AtLaterDistance(step * static_cast<double>(i), chord);
  }
}

// Compiles 100,000 points in all, as splines of `point_count` points.
auto Compiling(int point_count) {
  return [point_count](benchmark::State& state) {
    const SplineSpec<Vec3> spec = UnevenWalk(point_count);
    for ([[maybe_unused]] const auto iteration : state) {
      for (int done = 0; done < 100'000; done += point_count) {
        benchmark::DoNotOptimize(Spline<Vec3>::Create(spec));
      }
    }
  };
}

double BytesPerSegment() {
  const Spline<Vec3> spline = Spline<Vec3>::Create(UnevenWalk(100'000)).value();
  return static_cast<double>(spline.HeapBytes()) / spline.segment_count();
}

const bool kSplineRows[] = {
    AddComparison({.name = "Point at distance, random order, batch",
                   .work = Timed(SampleBatch),
                   .baseline_name = "chord table",
                   .baseline = Timed(SampleChords),
                   .target = TimesFaster(8),
                   .queries = kQueries}),
    AddComparison({.name = "Point at distance, random order, one call each",
                   .work = Timed(SamplePoints),
                   .baseline_name = "chord table",
                   .baseline = Timed(SampleChords),
                   .target = TimesFaster(3),
                   .queries = kQueries}),
    AddComparison({.name = "Even bake",
                   .work = Timed(Bake),
                   .baseline_name = "forward cursor in a chord table",
                   .baseline = Timed(BakeChords),
                   .target = TimesFaster(3),
                   .queries = kQueries}),
    AddComparison({.name = "Point and direction at distance, one call each",
                   .work = Timed(SamplePoses),
                   .baseline_name = "chord table, point alone",
                   .baseline = Timed(SampleChords),
                   .target = TimesFaster(3),
                   .queries = kQueries}),
    AddComparison({.name = "Compile time per point, spline of 100,000",
                   .work = Compiling(100'000),
                   .baseline_name = "10,000",
                   .baseline = Compiling(10'000),
                   .target = TimesItsTime(1.5),
                   .queries = 100'000}),
    AddFigure({.name = "Memory per segment, spline of 100,000",
               .measure = BytesPerSegment,
               .unit = "bytes",
               .target = AtMost(1500)}),
};

}  // namespace
}  // namespace curvecast::bench
