#include "curvecast/core/curves/nearest.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <boost/geometry.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <random>
#include <vector>

#include "curvecast/tests/bench/chord_table.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/uneven_walk.h"

namespace curvecast::bench {
namespace {

constexpr int kSegments = 10'000;
constexpr int kNearestQueries = 4096;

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

// A packed R-tree of the chord table's chords, and then the nearest point on the nearest chord.
class ChordTree {
 public:
  explicit ChordTree(const Spline<Vec3>& spline) {
    std::vector<Vec3> ends(kSegments * ChordTable<Vec3>::kChordsPerSegment + 1);
    spline.BakeEvenInU(0, kSegments, ends.size(), 0, ends);
    std::vector<Chord> chords;
    for (size_t i = 1; i < ends.size(); ++i)
      chords.emplace_back(ToEnd(ends[i - 1]), ToEnd(ends[i]));
    tree_ = Tree(chords);
  }

  [[nodiscard]] Vec3 Find(const Vec3& point) const {
    Chord chord;
    tree_.query(boost::geometry::index::nearest(ToEnd(point), 1), &chord);
    const Vec3 start = ToVec(chord.first);
    const Vec3 step = ToVec(chord.second) - start;
    return start + step * std::clamp(Dot(point - start, step) / Dot(step, step), 0.0, 1.0);
  }

 private:
  using End = boost::geometry::model::point<double, 3, boost::geometry::cs::cartesian>;
  using Chord = boost::geometry::model::segment<End>;
  using Tree = boost::geometry::index::rtree<Chord, boost::geometry::index::linear<8>>;

  static End ToEnd(const Vec3& v) { return {v[0], v[1], v[2]}; }
  static Vec3 ToVec(const End& end) { return {end.get<0>(), end.get<1>(), end.get<2>()}; }

  Tree tree_;
};

class NearestPoints {
 public:
  void FindInIndex() {
    for (const Vec3& point : work_.points) benchmark::DoNotOptimize(index_.Find(point));
  }
  void FindInTree() {
    for (const Vec3& point : work_.points) benchmark::DoNotOptimize(tree_.Find(point));
  }

 private:
  Work work_;
  NearestIndex<Vec3> index_{work_.spline};
  ChordTree tree_{work_.spline};
};

double IndexBytesPerSegment() {
  const Work work;
  return static_cast<double>(NearestIndex<Vec3>(work.spline).HeapBytes()) / kSegments;
}

const bool kNearestRows[] = {
    AddComparison<NearestPoints>({.name = "Nearest point, spline of 10,000",
                                  .work = &NearestPoints::FindInIndex,
                                  .baseline_name = "Boost.Geometry's R-tree over the chord table",
                                  .baseline = &NearestPoints::FindInTree,
                                  .target = TimesFaster(2),
                                  .queries = kNearestQueries}),
    AddFigure({.name = "Nearest point, index per segment",
               .measure = IndexBytesPerSegment,
               .unit = "bytes",
               .target = AtMost(100)}),
};

}  // namespace
}  // namespace curvecast::bench
