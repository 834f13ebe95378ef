#include "curvecast/core/curves/nearest.h"

#include <benchmark/benchmark.h>

#include <limits>
#include <random>
#include <vector>

#include "curvecast/tests/bench/chord_table.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/uneven_walk.h"

namespace curvecast::bench {
namespace {

constexpr int kSegments = 10'000;
constexpr int kNearestQueries = 256;

// Points all along the spline, up to about a segment's length away from it.
struct Work {
  Work() {
    std::mt19937_64 random(3);
    std::uniform_real_distribution<double> unit(-1, 1);
    for (Vec3& point : points) {
      const Vec3 on_spline = spline.AtDistanceFraction((unit(random) + 1) / 2);
      point = on_spline + Vec3{unit(random), unit(random), unit(random)} * 10;
    }
  }

  Spline<Vec3> spline = Spline<Vec3>::Create(UnevenWalk(kSegments + 1)).value();
  std::vector<Vec3> points = std::vector<Vec3>(kNearestQueries);
};

void FindInIndex(benchmark::State& state) {
  const Work work;
  const NearestIndex<Vec3> index(work.spline);
  for ([[maybe_unused]] const auto iteration : state) {
    for (const Vec3& point : work.points) benchmark::DoNotOptimize(index.Find(point));
  }
}

// The baseline only picks the nearest of the chords' ends, and projects onto nothing.
void ScanChords(benchmark::State& state) {
  const Work work;
  std::vector<Vec3> ends(kSegments * ChordTable<Vec3>::kChordsPerSegment + 1);
  work.spline.BakeEvenInU(0, kSegments, ends.size(), 0, ends);
  for ([[maybe_unused]] const auto iteration : state) {
    for (const Vec3& point : work.points) {
      double least = std::numeric_limits<double>::infinity();
      const Vec3* nearest = nullptr;
      for (const Vec3& end : ends) {
        const double squared_gap = Dot(end - point, end - point);
        if (squared_gap >= least) continue;
        least = squared_gap;
        nearest = &end;
      }
      benchmark::DoNotOptimize(nearest);
    }
  }
}

double IndexBytesPerSegment() {
  const Work work;
  return static_cast<double>(NearestIndex<Vec3>(work.spline).HeapBytes()) / kSegments;
}

const bool kNearestRows[] = {
    AddComparison({.name = "Nearest point, spline of 10,000",
                   .work = FindInIndex,
                   .baseline_name = "scan of the chord table",
                   .baseline = ScanChords,
                   .target = TimesFaster(500),
                   .queries = kNearestQueries}),
    AddFigure({.name = "Nearest point, index per segment",
               .measure = IndexBytesPerSegment,
               .unit = "bytes",
               .target = AtMost(100)}),
};

}  // namespace
}  // namespace curvecast::bench
