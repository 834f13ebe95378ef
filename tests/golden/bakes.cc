// The sections on ribbons, on fewer keys and points, and on bakes to a tolerance.

#include "curvecast/core/bake/internal/adaptive.h"
#include "curvecast/core/bake/reduce.h"
#include "curvecast/core/bake/ribbon.h"
#include "curvecast/core/bake/simplify.h"
#include "curvecast/core/tracks/track.h"
#include "curvecast/tests/golden/corpus.h"

namespace curvecast::golden {
namespace {

template <BuiltInPoint T>
void AddRibbons(Corpus& corpus) {
  for (int variant = 0; variant < kSplineVariants; ++variant) {
    const Path<T> path = DrawPath<T>(corpus, variant);
    RibbonOptions options{RibbonOptions::Count{40}, corpus.Between(1, 9), corpus.Between(1, 9)};
    if (corpus.OneIn(2)) options.density = RibbonOptions::Spacing{path.spline().length() / 30};
    options.smoothing = corpus.Below(3);
    for (const RibbonSection& section : Must(BakeRibbon(path, options))) {
      corpus.Add(section.left, section.right, section.normal, section.distance, section.v);
    }
  }
}

}  // namespace

void Ribbons(Corpus& corpus) {
  AddRibbons<Vec2>(corpus);
  AddRibbons<Vec3>(corpus);
}

// Dense recordings of a track and of a spline.
void Reductions(Corpus& corpus) {
  ForEachPointType([&]<typename T>(T) {
    const auto track = Must(Track<T>::Create(DrawKeys<T>(corpus, 6, 100), Wrap::kClamp));
    const auto spline = Must(Spline<T>::Create(DrawSpline<T>(corpus, 0)));
    std::vector<Key<T>> keys;
    SplineSpec<T> sketch{.kind = SplineKind::kLinear};
    for (int i = 0; i <= 200; ++i) {
      const double time_ms = track.start_ms() + track.duration_ms() * i / 200;
      keys.push_back({time_ms, track.At(time_ms)});
      sketch.points.push_back(spline.AtUFraction(i / 200.0));
    }
    const auto reduced = Must(ReduceKeys<T>(keys, {}, 0.5));
    corpus.Add(reduced.error);
    for (const Key<T>& key : reduced.keys) {
      corpus.Add(key.time_ms, key.value, key.in_slope.value_or(T{}), key.out_slope.value_or(T{}));
    }
    const auto simple = Must(SimplifyPath(Must(Path<T>::Create(sketch)), {}, 0.5)).value();
    corpus.Add(simple.error);
    for (const T& point : simple.spec.points) corpus.Add(point);
  });
}

void Searches(Corpus& corpus) {
  for (int variant = 0; variant < kSplineVariants; ++variant) {
    const auto spline = Must(Spline<Vec4>::Create(DrawSpline<Vec4>(corpus, variant)));
    const Signal signal{.at = [&](double u) { return Signal::Probe{spline.At(u)}; },
                        .breaks = {[](size_t i) { return static_cast<double>(i); },
                                   static_cast<size_t>(spline.segment_count())},
                        .shape_only = corpus.OneIn(2)};
    uint64_t budget = UINT64_MAX;
    Must(FindSamplesWithin(signal, 0, spline.segment_count(), 0.3, budget, [&](double u) {
      corpus.Add(u);
      return Result<>();
    }));
  }
}

}  // namespace curvecast::golden
