// The sections on splines.

#include "curvecast/core/curves/nearest.h"
#include "curvecast/core/curves/spline.h"
#include "curvecast/core/math/even_step.h"
#include "curvecast/tests/golden/corpus.h"

namespace curvecast::golden {
namespace {

template <typename Visit>
void ForEachSpline(Corpus& corpus, Visit visit) {
  ForEachPointType([&]<typename T>(T) {
    for (int variant = 0; variant < kSplineVariants; ++variant) {
      visit(Must(Spline<T>::Create(DrawSpline<T>(corpus, variant))));
    }
  });
}

}  // namespace

void Splines(Corpus& corpus) {
  ForEachSpline(corpus, [&]<typename T>(const Spline<T>& spline) {
    const auto [low, high] = spline.Bounds();
    corpus.Add(spline.length(), spline.length_error(), spline.SegmentLength(0), low, high);

    const std::vector<double> us = corpus.Along(0, spline.segment_count(), 36);
    corpus.AddBatch<T>(
        us, [&](double u) { return spline.At(u); }, [&](auto in, auto out) { spline.At(in, out); });
    for (const double u : us)
      corpus.Add(spline.Tangent(u), spline.Direction(u), spline.DistanceAt(u));

    const std::vector<double> distances = corpus.Along(0, spline.length(), 36);
    corpus.AddBatch<T>(
        distances, [&](double distance) { return spline.AtDistance(distance); },
        [&](auto in, auto out) { spline.AtDistance(in, out); });
    corpus.AddBatch<double>(
        distances, [&](double distance) { return spline.UAt(distance); },
        [&](auto in, auto out) { spline.UAt(in, out); });
    for (const double distance : distances) {
      const SplinePose<T> pose = spline.PoseAtDistance(distance);
      corpus.Add(pose.u, pose.position, pose.direction, spline.TangentAtDistance(distance));
      if constexpr (kDimensions<T> == 2) corpus.Add(spline.HeadingAtDistance(distance));
    }
    const double fraction = corpus.Between(0, 1);
    corpus.Add(spline.AtUFraction(fraction), spline.AtDistanceFraction(fraction));
  });
}

void Bakes(Corpus& corpus) {
  ForEachSpline(corpus, [&]<typename T>(const Spline<T>& spline) {
    const size_t count = 2 + corpus.Below(400);
    const double from = corpus.OneIn(2) ? 0 : corpus.Between(-1, 1);
    std::vector<T> by_distance(count);
    std::vector<T> by_u(count);
    if (corpus.batched()) {
      spline.BakeEven(from, spline.length(), count, 0, by_distance);
      spline.BakeEvenInU(from, spline.segment_count(), count, 0, by_u);
    } else {
      for (size_t i = 0; i < count; ++i) {
        by_distance[i] = spline.AtDistance(EvenStep(from, spline.length(), count, i));
        by_u[i] = spline.At(EvenStep(from, spline.segment_count(), count, i));
      }
    }
    for (size_t i = 0; i < count; ++i) corpus.Add(by_distance[i], by_u[i]);
  });
}

void NearestPlaces(Corpus& corpus) {
  ForEachSpline(corpus, [&]<typename T>(const Spline<T>& spline) {
    const NearestIndex<T> index(spline);
    for (int trial = 0; trial < 20; ++trial) {
      const T on_curve = spline.AtUFraction(corpus.Between(0, 1));
      const T point = on_curve + corpus.Within<T>(trial % 4 * 20);
      const DistanceWindow window = {corpus.Between(0, spline.length()), corpus.Between(0, 99)};
      for (const NearestPlace<T>& place : {index.Find(point), index.Find(point, window)}) {
        corpus.Add(place.u, place.distance, place.position, place.gap);
      }
    }
  });
}

}  // namespace curvecast::golden
