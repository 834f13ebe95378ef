// The sections on clocks, phases, blends and instances.

#include "curvecast/core/motion/internal/crossing.h"
#include "curvecast/tests/golden/corpus.h"

namespace curvecast::golden {
namespace {

using internal::Playhead;

constexpr double kEpochMs = 1.8e12;

Playhead DrawPlayhead(Corpus& corpus, bool of_instance) {
  Playhead head;
  head.server_ms = kEpochMs + corpus.Between(0, 9000);
  head.clock = {kEpochMs + corpus.Between(-9000, 0),
                corpus.Between(-500, corpus.OneIn(3) ? 1e9 : 500),
                corpus.OneIn(6) ? 0 : corpus.Between(0.1, 2)};
  head.phase_ms = corpus.Between(-900, 900);
  if (of_instance)
    head.instance = {corpus.Between(-900, 2000), corpus.Between(0, 3), corpus.Between(-500, 500)};
  return head;
}

internal::Transform DrawTransform(Corpus& corpus, internal::ValueForm form) {
  internal::Transform transform{corpus.Between(0.1, 4), {form.TurnSize(), corpus.Within<Vec4>(3)}};
  for (int axis = 0; axis < form.dimensions; ++axis)
    transform.translation[axis] = corpus.Between(-50, 50);
  return transform;
}

void AddReading(Corpus& corpus, const Reading& reading) {
  corpus.Add(reading.position, reading.velocity, reading.direction, reading.push, reading.heading,
             reading.up, reading.orientation);
}

// Moves a point, or puts a whole segment in.
template <BuiltInPoint T>
SplineSpec<T> Reshaped(Corpus& corpus, SplineSpec<T> spec) {
  const int at = corpus.Below(static_cast<int>(spec.points.size()));
  if (corpus.OneIn(2)) {
    spec.points[at] = spec.points[at] + corpus.Within<T>(30);
    return spec;
  }
  for (int i = 0; i < 6; ++i) {
    const T point = spec.points[at] + corpus.Within<T>(30);
    spec.points.insert(spec.points.begin() + at, point);
    if (!spec.tangents.empty())
      spec.tangents.insert(spec.tangents.begin() + at, corpus.Within<T>(200));
  }
  return spec;
}

template <BuiltInPoint T>
struct Version {
  Version(Corpus& corpus, const SplineSpec<T>& spline, int trial)
      : path(std::make_shared<const Path<T>>(Must(Path<T>::Create(spline)))),
        mover(Must(Mover<T>::Create(path, DrawMover(corpus, *path, trial)))),
        ruler(*path),
        way(ruler, "", internal::Fingerprints<T>(spline.points)),
        course(mover, way) {}

  [[nodiscard]] Reading Show(const Playhead& head) const {
    Reading reading = Resized<Vec4>(mover.At(head.AssetMs()));
    head.Finish({kDimensions<T>}, reading);
    return reading;
  }

  std::shared_ptr<const Path<T>> path;
  Mover<T> mover;
  internal::RulerOf<T> ruler;
  internal::Way way;
  internal::Course course;
};

}  // namespace

void Edits(Corpus& corpus) {
  ForEachPointType([&]<typename T>(T) {
    for (int variant = 0; variant < 2 * kSplineVariants; ++variant) {
      const SplineSpec<T> spline = DrawSpline<T>(corpus, variant);
      const Version<T> was(corpus, spline, variant);
      const SplineSpec<T> reshaped = Reshaped(corpus, spline);
      const Version<T> is(corpus, reshaped, variant / 3);
      const internal::Carry carry(was.course, is.course);
      for (int trial = 0; trial < 8; ++trial) {
        const Playhead before = DrawPlayhead(corpus, trial % 2 == 1);
        Playhead after = before;
        after.phase_ms = internal::KeptPhase(carry, before, after);
        after.blend = internal::BlendBetween({kDimensions<T>}, was.Show(before), is.Show(after),
                                             after.server_ms, 500);
        if (after.instance) after.instance->transform = DrawTransform(corpus, {kDimensions<T>});
        after.server_ms += corpus.Between(0, 500);
        corpus.Add(after.phase_ms);
        AddReading(corpus, is.Show(after));
      }
    }
  });
}

// Those of rotation tracks, and the windows in which events are looked for.
void Playheads(Corpus& corpus) {
  constexpr internal::ValueForm kRotation{4, true};
  for (int trial = 0; trial < 200; ++trial) {
    Playhead head = DrawPlayhead(corpus, trial % 2 == 1);
    const TimeWindow window =
        head.AssetWindow({corpus.Between(-900, 900), corpus.Between(900, 3000)});
    corpus.Add(head.AssetMs(), head.ClockMs(window.to_ms), window.from_ms, window.include_from);
    const internal::Pacing from{0, corpus.Between(1, 3000), HUGE_VAL};
    const internal::Pacing to{0, corpus.Between(1, 3000), 3};
    corpus.Add(internal::KeptPhase(from, to, head, head));

    const Reading before{Normalized(corpus.Within<Vec4>(1))};
    Reading now{Normalized(corpus.Within<Vec4>(1)), corpus.Within<Vec4>(1)};
    head.blend = internal::BlendBetween(kRotation, before, now,
                                        head.server_ms - corpus.Between(0, 300), 300);
    if (head.instance) head.instance->transform = DrawTransform(corpus, kRotation);
    head.Finish(kRotation, now);
    AddReading(corpus, now);
  }
}

}  // namespace curvecast::golden
