#include "curvecast/core/world/queries/bake_signal.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/world/assets/dolly_asset.h"
#include "curvecast/core/world/assets/frame_track_asset.h"
#include "curvecast/core/world/assets/mover_asset.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/assets/track_asset.h"

namespace curvecast {
namespace {

using v1::Axis;

// The briefest swing of any easing, the last bounce of BOUNCE_IN_OUT, spans two of these parts.
constexpr int kPartsOfAnEase = 128;

// The `u` at a coordinate, counting whole laps of a closed spline.
template <typename T>
double UnwrappedU(const SplineAsset<T>& asset, Axis::Kind axis, double coordinate) {
  const Spline<T>& spline = asset.spline();
  const double end = asset.ExtentOn(axis)->to;
  const bool wraps = spline.closed() && end > 0 && (coordinate < 0 || coordinate > end);
  const double laps = wraps ? std::floor(coordinate / end) : 0;
  double within = std::clamp(coordinate - laps * end, 0.0, end);
  if (axis == Axis::U_FRACTION) within *= spline.segment_count();
  if (axis == Axis::DISTANCE_FRACTION) within *= spline.length();
  return laps * spline.segment_count() + (CountsU(axis) ? within : spline.UAt(within));
}

// Into how many parts a segment must be cut for no bend to hide within one.
template <typename T>
int PartsOfASegment(const Spline<T>& spline) {
  size_t degree = internal::Parts::Chain(spline).degree;
  if (const auto* route = internal::Parts::Route(spline)) {
    for (const auto& under : route->splines)
      degree = std::max(degree, internal::Parts::Chain(*under).degree);
  }
  return degree <= 3 ? 4 : 4 * static_cast<int>(degree);
}

template <typename T>
Signal SplineSignal(const Spline<T>& spline) {
  Signal signal{.at = [&spline](double u) { return Signal::Probe{Widen(spline.At(u))}; },
                .parts = PartsOfASegment(spline),
                .shape_only = true};
  signal.breaks.at = [](size_t joint) { return static_cast<double>(joint); };
  signal.breaks.last = spline.segment_count();
  signal.breaks.RepeatBy(spline.closed() ? Wrap::kLoop : Wrap::kClamp);
  return signal;
}

void SetBreaks(std::vector<double> list, Breaks& breaks) {
  breaks.last = list.size() - 1;
  breaks.at = [kept = std::move(list)](size_t i) { return kept[i]; };
}

void SetBreaks(const internal::Itinerary& itinerary, Breaks& breaks) {
  const internal::Pacing& pacing = itinerary.pacing();
  std::vector<double> breaks_ms = itinerary.BreaksMs();
  breaks.last_lap = pacing.passes - 1;
  breaks.mirrored = pacing.returns;
  // With a way back of its own, a lap is a round trip.
  if (const internal::Itinerary* back = itinerary.back()) {
    breaks_ms.pop_back();
    for (const double break_ms : back->BreaksMs()) breaks_ms.push_back(pacing.pass_ms + break_ms);
    breaks.last_lap = std::ceil(pacing.passes / 2) - 1;
    breaks.mirrored = false;
  }
  for (double& break_ms : breaks_ms) break_ms += pacing.start_ms;
  SetBreaks(std::move(breaks_ms), breaks);
}

template <typename T>
Signal TrackSignal(const Track<T>& track, const v1::Track& spec, Wrap wrap) {
  const bool swings = std::any_of(spec.keys().begin(), spec.keys().end(), [&](const v1::Key& key) {
    return key.interp() == v1::Key::EASED || key.has_in_weight() || key.has_out_weight();
  });
  Signal signal{
      .at = [&track, wrap](double ms) { return Signal::Probe{Widen(track.At(ms, wrap))}; },
      .parts = swings ? kPartsOfAnEase : 8};
  signal.breaks.at = [&track](size_t key) { return track.KeyTimeMs(key); };
  signal.breaks.last = track.size() - 1;
  signal.breaks.RepeatBy(wrap);
  return signal;
}

template <typename T>
Signal MoverSignal(const Mover<T>& mover) {
  const internal::Itinerary& itinerary = internal::Parts::Itinerary(mover);
  const double shift = internal::Parts::Shift(mover);
  const bool by_u = internal::Parts::Layout(mover).by_u;
  // Twice as many as on the spline, since a mover may cross them at an uneven pace.
  const int parts = 2 * PartsOfASegment(mover.path().spline());
  Signal signal{.parts = itinerary.IsUneven() ? kPartsOfAnEase : 4};
  signal.at = [&mover, &itinerary, shift, by_u, parts](double time_ms) {
    const Spline<T>& spline = mover.path().spline();
    const MoverSample<T> sample = mover.At(time_ms);
    double u = sample.u;
    if (spline.closed() && spline.length() > 0) {
      const double coordinate = itinerary.At(time_ms).coordinate;
      const double unwrapped =
          internal::RulerOf<T>(mover.path(), by_u).DistanceOf(coordinate) + shift;
      u += std::round((unwrapped - sample.distance) / spline.length()) * spline.segment_count();
    }
    return Signal::Probe{Widen(sample.position), u * parts};
  };
  SetBreaks(itinerary, signal.breaks);
  return signal;
}

// A ping-pong of frames is a loop over its round trip.
Breaks FrameBreaks(const FrameTrack& track, const v1::FrameTrack& spec, Wrap wrap) {
  const size_t frames = track.size();
  const bool returns = wrap == Wrap::kPingPong && frames > 1;
  Breaks breaks;
  breaks.RepeatBy(wrap == Wrap::kClamp ? wrap : Wrap::kLoop);
  breaks.last = returns ? 2 * frames - 2 : frames;
  if (spec.has_strip()) {
    breaks.at = [frame_ms = spec.strip().frame_ms()](size_t step) {
      return static_cast<double>(step) * frame_ms;
    };
    return breaks;
  }
  std::vector<double> starts_ms = {0};
  for (size_t step = 0; step < breaks.last; ++step) {
    const auto frame = static_cast<int>(step < frames ? step : breaks.last - step);
    starts_ms.push_back(starts_ms.back() + spec.frames(frame).duration_ms());
  }
  // The track's own sum is the more exact, and laps multiply it.
  starts_ms.back() = returns ? track.round_trip_ms() : track.duration_ms();
  SetBreaks(std::move(starts_ms), breaks);
  return breaks;
}

}  // namespace

Signal SignalOf(const Subject& subject, BakeLayout& layout) {
  const v1::Asset& spec = subject.spec();
  Sampling& sampling = layout.sampling;
  if (subject.asset().as_path() != nullptr) {
    return As<SplineAsset>(subject, [&](const auto& asset) {
      layout.extent = {UnwrappedU(asset, sampling.axis, layout.extent.from),
                       UnwrappedU(asset, sampling.axis, layout.extent.to)};
      sampling.axis = Axis::U;
      return SplineSignal(asset.spline());
    });
  }
  if (spec.has_track()) {
    return As<TrackAsset>(subject, [&](const auto& asset) {
      return TrackSignal(asset.track(), spec.track(), sampling.wrap.value_or(asset.track().wrap()));
    });
  }
  if (spec.has_mover()) {
    return As<MoverAsset>(subject, [&](const auto& asset) { return MoverSignal(asset.mover()); });
  }
  Signal signal{.at = [timed = subject.asset().timed(), wrap = sampling.wrap](double time_ms) {
    return Signal::Probe{timed->Read(time_ms, wrap).position};
  }};
  if (spec.has_dolly()) {
    const auto& dolly = static_cast<const DollyAsset&>(subject.asset());
    const internal::Pacing pacing = dolly.pacing();
    // Its rail's bends are what a probe could miss, wherever in a pass they come.
    signal.parts =
        std::max(kPartsOfAnEase, 8 * std::min(dolly.path()->way().ruler().segment_count, 100'000));
    SetBreaks({pacing.start_ms, pacing.start_ms + pacing.pass_ms}, signal.breaks);
    signal.breaks.last_lap = pacing.passes - 1;
  }
  if (spec.has_frame_track()) {
    const FrameTrack& track = static_cast<const FrameTrackAsset&>(subject.asset()).track();
    signal.breaks = FrameBreaks(track, spec.frame_track(), sampling.wrap.value_or(track.wrap()));
  }
  return signal;
}

}  // namespace curvecast
