// The sections on numbers and tracks.

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/math/quaternion.h"
#include "curvecast/core/tracks/frame_track.h"
#include "curvecast/core/tracks/track.h"
#include "curvecast/tests/golden/corpus.h"

namespace curvecast::golden {
namespace {

template <BuiltInPoint T>
void AddTracks(Corpus& corpus, int count, bool rotation) {
  for (int trial = 0; trial < count; ++trial) {
    const std::vector<Key<T>> keys = DrawKeys<T>(corpus, 1 + trial % 12, rotation ? 1 : 50);
    const TrackOptions options = {.smooth_loop = corpus.OneIn(2), .rotation = rotation};
    const auto track = Must(Track<T>::Create(keys, Wrap::kClamp, options));
    const auto view = Must(TrackView<T>::Create(keys, Wrap::kClamp, options));
    std::vector<double> times_ms = corpus.Along(track.start_ms(), track.end_ms(), 40);
    for (const Key<T>& key : keys) times_ms.push_back(key.time_ms);
    corpus.Add(track.Bounds(), view.Bounds());
    for (const Wrap wrap : kWraps) {
      corpus.AddBatch<T>(
          times_ms, [&](double time_ms) { return track.At(time_ms, wrap); },
          [&](auto in, auto out) { track.At(in, out, wrap); });
      for (const double time_ms : times_ms) {
        corpus.Add(track.Rate(time_ms, wrap), view.At(time_ms, wrap), view.Rate(time_ms, wrap));
      }
    }
  }
}

}  // namespace

void Elementary(Corpus& corpus) {
  for (int trial = 0; trial < 2000; ++trial) {
    const double x = corpus.Between(-1, 1) * (trial % 4 == 0 ? 1e9 : 10);
    const double y = corpus.Between(-10, 10);
    corpus.Add(Sin(x), Cos(x), Atan2(y, x), Exp2(y), Log2(std::abs(x)), Pow(std::abs(x), y));
    for (const Wrap wrap : kWraps) corpus.Add(Fold(wrap, x, std::abs(y)));
  }
}

void Quaternions(Corpus& corpus) {
  for (int trial = 0; trial < 500; ++trial) {
    const Quaternion a = Normalized(corpus.Within<Vec4>(1));
    const Quaternion b = Normalized(a + corpus.Within<Vec4>(trial % 4 == 0 ? 1e-9 : 3));
    const double t = corpus.Between(-0.5, 1.5);
    corpus.Add(Compose(a, Inverse(b)), Slerp(a, b, t), SlerpRate(a, b, t));
    corpus.Add(Facing(Rotate(a, Vec3{0, 0, 1}), Rotate(a, Vec3{0, 1, 0})));
    corpus.Add(Rotate(10 * t, corpus.Within<Vec2>(100)));
  }
}

void Eases(Corpus& corpus) {
  for (int number = 0; number < kEaseCount; ++number) {
    const auto ease = static_cast<Ease>(number);
    corpus.Add(EaseBounds(ease));
    for (const double t : corpus.Along(0, 1, 50)) corpus.Add(Eased(ease, t), EaseRate(ease, t));
  }
}

void Tracks(Corpus& corpus) {
  ForEachPointType([&]<typename T>(T) { AddTracks<T>(corpus, 24, false); });
}

void Rotations(Corpus& corpus) { AddTracks<Vec4>(corpus, 24, true); }

void FrameTracks(Corpus& corpus) {
  for (int trial = 0; trial < 30; ++trial) {
    std::vector<Frame> frames;
    for (int i = 0; i <= trial % 7; ++i)
      frames.push_back({corpus.Below(99), corpus.Between(1, 99)});
    const FrameTrack track = Must(
        trial % 2 == 0 ? FrameTrack::Create(frames, Wrap::kClamp)
                       : FrameTrack::Strip(trial, 1 + trial % 9, 1000.0 / trial, Wrap::kClamp));
    corpus.Add(track.duration_ms(), track.round_trip_ms(), track.Bounds());
    // The sweep lands on a strip's boundaries, where rounding decides.
    const int steps = 8 * static_cast<int>(track.size());
    for (const double time_ms : corpus.Along(0, track.duration_ms(), steps)) {
      for (const Wrap wrap : kWraps) corpus.Add(track.At(time_ms, wrap), track.Done(time_ms, wrap));
      if (time_ms >= 0 && time_ms < track.duration_ms())
        corpus.Add(track.OnTheWayBack(time_ms).value_or(-1));
    }
  }
}

}  // namespace curvecast::golden
