// The sections on corners, vertical loops, and rotations whose keys change sign.

#include <memory>

#include "curvecast/core/bake/reduce.h"
#include "curvecast/core/math/elementary.h"
#include "curvecast/core/motion/mover.h"
#include "curvecast/core/tracks/track.h"
#include "curvecast/tests/golden/corpus.h"

namespace curvecast::golden {
namespace {

// Points on a small grid are rich in right angles, repeats, reversals and vertical stretches.
template <BuiltInPoint T>
SplineSpec<T> DrawCorneredSpline(Corpus& corpus, int trial) {
  SplineSpec<T> spec = DrawSpline<T>(corpus, (trial % 3 == 0 ? 6 : 2) + trial % 2);
  for (T& point : spec.points) {
    for (int axis = 0; axis < kDimensions<T>; ++axis) point[axis] = 10.0 * corpus.Below(3);
    if (trial % 4 == 0) point = point + corpus.Within<T>(3);
  }
  return spec;
}

template <BuiltInPoint T>
void AddCorneringMovers(Corpus& corpus) {
  for (int trial = 0; trial < 36; ++trial) {
    const SplineSpec<T> spline = DrawCorneredSpline<T>(corpus, trial);
    const PathDetails details = {.framing = static_cast<Framing>(corpus.Below(3))};
    const auto path = std::make_shared<const Path<T>>(Must(Path<T>::Create(spline, details)));
    MoverSpec spec = {.duration_ms = 1000,
                      .wrap = kWraps[corpus.Below(3)],
                      .stops = {{3, 250}},
                      .reverse = corpus.OneIn(2),
                      .side_offset = corpus.Between(-6, 6),
                      .pace = corpus.OneIn(3) ? Pace::kParameter : Pace::kEven};
    if (corpus.OneIn(2)) spec.to_distance = path->spline().DistanceAt(path->UOfPoint(3));
    const auto mover = Must(Mover<T>::Create(path, spec));
    for (const double time_ms : corpus.Along(0, 2500, 20)) {
      const MoverSample<T> at = mover.At(time_ms);
      corpus.Add(at.position, at.velocity, at.direction, at.up);
    }
  }
}

}  // namespace

void Corners(Corpus& corpus) {
  AddCorneringMovers<Vec2>(corpus);
  AddCorneringMovers<Vec3>(corpus);
}

void Loops(Corpus& corpus) {
  for (int trial = 0; trial < 36; ++trial) {
    // From half a loop to two. A closed spline may so go over the top an odd number of times.
    SplineSpec<Vec3> spec = {.kind = trial % 3 == 0 ? SplineKind::kLinear : SplineKind::kCatmullRom,
                             .closed = corpus.OneIn(2)};
    const double first_angle = corpus.Between(0, 7);
    const double drift = corpus.Between(-0.25, 0.25);
    for (int i = 0; i <= 6 * (1 + trial % 4); ++i) {
      const double angle = first_angle + i * kPi / 6;
      spec.points.push_back({drift * angle, -Cos(angle), Sin(angle)});
    }
    for (const Framing framing : {Framing::kUpright, Framing::kNeverInverted}) {
      const auto path = Must(Path<Vec3>::Create(spec, {.framing = framing}));
      for (const double u : corpus.Along(0, path.spline().segment_count(), 30)) {
        corpus.Add(path.Up(u));
      }
    }
  }
}

void ShortTurns(Corpus& corpus) {
  for (int trial = 0; trial < 24; ++trial) {
    std::vector<Key<Vec4>> keys;
    Vec4 value = corpus.Within<Vec4>(1);
    for (int i = 0; i < 2 + trial % 8; ++i) {
      value = value + corpus.Within<Vec4>(0.3);
      keys.push_back({100.0 * i, corpus.OneIn(2) ? value : value * -1.0, Interp::kCubic});
    }
    const TrackOptions options = {.smooth_loop = corpus.OneIn(2), .rotation = true};
    const auto track = Must(Track<Vec4>::Create(keys, Wrap::kLoop, options));
    corpus.Add(track.Bounds());
    for (const double time_ms : corpus.Along(0, track.end_ms(), 20)) {
      corpus.Add(track.At(time_ms), track.Rate(time_ms));
    }
    const ReducedKeys<Vec4> reduced = Must(ReduceKeys<Vec4>(keys, options, 0.2));
    for (const Key<Vec4>& key : reduced.keys) corpus.Add(key.time_ms, key.value);
  }
}

}  // namespace curvecast::golden
