#include "curvecast/core/world/queries/bake_layout.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "curvecast/core/bake/node_chain.h"
#include "curvecast/core/bake/stride.h"
#include "curvecast/core/world/assets/frame_track_asset.h"
#include "curvecast/core/world/assets/mover_asset.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/assets/track_asset.h"

namespace curvecast {
namespace {

using v1::Axis;
using v1::BakeJob;

// The briefest swing of any easing, the last bounce of BOUNCE_IN_OUT, spans two of these parts.
constexpr int kPartsOfAnEase = 128;

// Calls `visit` with the subject's asset as the Kind<T> that it is.
template <template <typename> class Kind, typename Visit>
auto As(const Subject& subject, Visit visit) {
  const CompiledAsset& asset = subject.asset();
  if (asset.dimensions() == 1) return visit(static_cast<const Kind<double>&>(asset));
  if (asset.dimensions() == 2) return visit(static_cast<const Kind<Vec2>&>(asset));
  if (asset.dimensions() == 3) return visit(static_cast<const Kind<Vec3>&>(asset));
  return visit(static_cast<const Kind<Vec4>&>(asset));
}

bool CountsU(Axis::Kind axis) { return axis == Axis::U || axis == Axis::U_FRACTION; }

Result<> CheckPositive(const Subject& subject, const char* field, double value) {
  if (std::isfinite(value) && value > 0) return {};
  return subject.Refuse("{}: must be finite and positive, got {}", field, value);
}

template <typename CoordinateOf>
void WalkByIndex(BakeLayout& layout, uint64_t total, CoordinateOf coordinate_of) {
  layout.total = total;
  layout.walk = [total, coordinate_of](const CoordinateSink& sink) -> Result<> {
    for (uint64_t i = 0; i < total; ++i) {
      if (auto taken = sink(coordinate_of(i)); !taken) return taken;
    }
    return {};
  };
}

Result<> LayOutStride(const Subject& subject, const BakeJob& job, BakeLayout& layout) {
  const char* const field = job.has_fps() ? "fps" : "spacing";
  const double given = job.has_fps() ? job.fps() : job.spacing();
  if (auto checked = CheckPositive(subject, field, given); !checked) return checked;
  if (job.has_fps() && layout.sampling.axis != Axis::TIME_MS) {
    return subject.Refuse("fps: a {} does not change with time; bake a mover on it, or by spacing",
                          subject.asset().kind());
  }
  const auto [from, to] = layout.extent;
  const auto stride =
      job.has_fps() ? Stride::Create(from, to, 1000, given) : Stride::Create(from, to, given, 1);
  if (!stride) {
    return subject.Refuse("{}: {} gives more than {} samples", field, given, kMaxSampleCount);
  }
  WalkByIndex(layout, stride->count(), [steps = *stride](uint64_t i) { return steps.At(i); });
  return {};
}

// Turns the frame of sample `i` to `direction`, and keeps `up` as near as it can.
void TurnFrame(const Path<Vec3>& path, double u, const Vec3& direction, int i,
               v1::Samples& samples) {
  const Vec3 curve_up = path.Up(u);
  Vec3 up = curve_up - direction * Dot(curve_up, direction);
  if (Length(up) < 1e-6) {
    // It has pitched by a right angle.
    const Vec3 back = path.spline().Direction(u) * -Dot(curve_up, direction);
    up = back - direction * Dot(back, direction);
  }
  up = up / Length(up);
  if (!samples.up().empty()) std::copy_n(up.at.data(), 3, &samples.mutable_up()->at(3 * i));
  if (samples.orientation().empty()) return;
  const Quaternion orientation = Facing(direction, up);
  std::copy_n(orientation.at.data(), 4, &samples.mutable_orientation()->at(4 * i));
}

template <typename T>
void LinkNodes(const Path<T>& path, const NodeChain<T>& chain, v1::BakeResponse& piece) {
  v1::Samples& samples = *piece.mutable_samples();
  for (int i = 0; i < static_cast<int>(samples.count()); ++i) {
    const uint64_t node = piece.first() + i;
    const std::optional<uint64_t> next = chain.Next(node);
    piece.add_next(next ? static_cast<int64_t>(*next) : -1);
    const std::optional<T> direction = chain.TowardsNext(node);
    if (!direction) continue;
    for (int axis = 0; axis < kDimensions<T> && !samples.direction().empty(); ++axis) {
      samples.set_direction(i * kDimensions<T> + axis, Component(*direction, axis));
    }
    if constexpr (kDimensions<T> == 2) {
      if (!samples.heading().empty()) samples.set_heading(i, HeadingOf(*direction));
    }
    if constexpr (kDimensions<T> == 3) TurnFrame(path, chain.U(node), *direction, i, samples);
  }
}

Result<> LayOutNodes(const Subject& subject, const BakeJob& job, BakeLayout& layout) {
  if (!subject.spec().has_spline()) {
    return subject.Refuse("nodes_between: needs a spline, got a {}", subject.asset().kind());
  }
  if (job.has_from() || job.has_to()) {
    return subject.Refuse("{}: cannot go with nodes_between, as a chain covers the whole spline",
                          job.has_from() ? "from" : "to");
  }
  As<SplineAsset>(subject, [&]<typename T>(const SplineAsset<T>& asset) {
    const NodeChain<T> chain(asset.spline(), job.nodes_between(), !CountsU(layout.sampling.axis));
    WalkByIndex(layout, chain.size(), [chain](uint64_t node) { return chain.U(node); });
    layout.complete = [chain, path = asset.path()](v1::BakeResponse& piece) {
      LinkNodes(*path, chain, piece);
    };
  });
  layout.sampling.axis = Axis::U;
  return {};
}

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
  const int degree = spline.Segment(0).degree();
  return degree <= 3 ? 4 : 4 * degree;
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
Signal MoverSignal(const Mover<T>& mover, const v1::Mover& spec, double phase_ms) {
  const bool by_u = spec.pace() == v1::Mover::PARAMETER;
  // Twice as many as on the spline, since a mover may cross them at an uneven pace.
  const int parts = 2 * PartsOfASegment(mover.path().spline());
  Signal signal{.parts = spec.ease() != v1::Ease::NONE || spec.has_progress() ? kPartsOfAnEase : 4};
  signal.at = [&mover, by_u, parts, phase_ms](double time_ms) {
    const Spline<T>& spline = mover.path().spline();
    const MoverSample<T> sample = mover.At(time_ms + phase_ms);
    double u = sample.u;
    if (spline.closed() && spline.length() > 0) {
      const double coordinate = mover.itinerary().At(time_ms + phase_ms).coordinate;
      u += by_u ? coordinate - sample.u
                : (coordinate - sample.distance) / spline.length() * spline.segment_count();
    }
    return Signal::Probe{Widen(sample.position), u * parts};
  };
  const Pacing& pacing = mover.itinerary().pacing();
  std::vector<double> breaks_ms = mover.itinerary().BreaksMs();
  for (double& break_ms : breaks_ms) break_ms += pacing.start_ms - phase_ms;
  SetBreaks(std::move(breaks_ms), signal.breaks);
  signal.breaks.last_lap = pacing.passes - 1;
  signal.breaks.mirrored = spec.wrap() == v1::Wrap::PING_PONG;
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

// For a spline, this also moves the layout onto `u`.
Signal SignalOf(const Subject& subject, BakeLayout& layout) {
  const v1::Asset& spec = subject.spec();
  Sampling& sampling = layout.sampling;
  if (spec.has_spline()) {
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
    return As<MoverAsset>(subject, [&](const auto& asset) {
      return MoverSignal(asset.mover(), spec.mover(), sampling.phase_ms);
    });
  }
  Signal signal{.at = [timed = subject.asset().timed(), wrap = sampling.wrap](double time_ms) {
    return Signal::Probe{timed->Read(time_ms, wrap).position};
  }};
  if (spec.has_frame_track()) {
    const FrameTrack& track = static_cast<const FrameTrackAsset&>(subject.asset()).track();
    signal.breaks = FrameBreaks(track, spec.frame_track(), sampling.wrap.value_or(track.wrap()));
  }
  return signal;
}

// The search runs twice, so that each piece can give the total although no coordinate is kept.
Result<> LayOutAdaptive(const Subject& subject, double tolerance, uint64_t& probe_budget,
                        const std::stop_token& stop, BakeLayout& layout) {
  if (auto checked = CheckPositive(subject, "tolerance", tolerance); !checked) return checked;
  const auto signal = std::make_shared<Signal>(SignalOf(subject, layout));
  signal->stop = stop;
  const auto search = [signal, extent = layout.extent, tolerance,
                       holds = subject.spec().has_frame_track()](uint64_t& budget,
                                                                 const CoordinateSink& sink) {
    return holds ? FindChanges(*signal, extent.from, extent.to, budget, sink)
                 : FindSamplesWithin(*signal, extent.from, extent.to, tolerance, budget, sink);
  };
  const Result<> counted = search(probe_budget, [&](double /*coordinate*/) {
    ++layout.total;
    return Result<>();
  });
  if (!counted) return Forward(counted, AssetLabel(subject.spec().name()) + ": tolerance");
  layout.walk = [search](const CoordinateSink& sink) {
    uint64_t unlimited = UINT64_MAX;
    return search(unlimited, sink);
  };
  return {};
}

Result<> LayOutDensity(const Subject& subject, const BakeJob& job, uint64_t& probe_budget,
                       const std::stop_token& stop, BakeLayout& layout) {
  switch (job.density_case()) {
    case BakeJob::kSpacing:
    case BakeJob::kFps:
      return LayOutStride(subject, job, layout);
    case BakeJob::kTolerance:
      return LayOutAdaptive(subject, job.tolerance(), probe_budget, stop, layout);
    case BakeJob::kNodesBetween:
      return LayOutNodes(subject, job, layout);
    case BakeJob::kCount:
      layout.total = job.count();
      if (job.count() > 0 && job.count() <= kMaxSampleCount) return {};
      return subject.Refuse("count: must be from 1 to {}, got {}", kMaxSampleCount, job.count());
    case BakeJob::DENSITY_NOT_SET:
      break;
  }
  return subject.Refuse("count: is required, or else spacing, fps, tolerance or nodes_between");
}

}  // namespace

Result<BakeLayout> LayOutBake(const Subject& subject, const BakeJob& job, uint64_t& probe_budget,
                              const std::stop_token& stop) {
  const auto sampling = subject.ReadSampling(job);
  if (!sampling) return Forward(sampling);
  const auto extent = subject.ReadExtent(job, sampling->axis);
  if (!extent) return Forward(extent);
  BakeLayout layout{.sampling = *sampling, .extent = *extent};
  if (auto laid = LayOutDensity(subject, job, probe_budget, stop, layout); !laid)
    return Forward(laid);
  return layout;
}

}  // namespace curvecast
