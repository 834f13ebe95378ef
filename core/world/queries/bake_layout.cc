#include "curvecast/core/world/queries/bake_layout.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "curvecast/core/bake/internal/node_chain.h"
#include "curvecast/core/bake/internal/stride.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/queries/bake_signal.h"

namespace curvecast {
namespace {

using v1::Axis;
using v1::BakeJob;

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
    if (subject.asset().timed() != nullptr)
      return subject.Refuse("fps: goes only with the axis of time");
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
  if (subject.asset().as_path() == nullptr) {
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

// The search runs twice, so that each piece can give the total although no coordinate is kept.
Result<> LayOutAdaptive(const Subject& subject, double tolerance, uint64_t& probe_budget,
                        const std::stop_token& stop, BakeLayout& layout) {
  if (auto checked = CheckPositive(subject, "tolerance", tolerance); !checked) return checked;
  if (subject.spec().has_sequence())
    return subject.Refuse("tolerance: a sequence is baked by fps, spacing or count");
  if (subject.asset().timed() != nullptr && layout.sampling.axis != Axis::TIME_MS)
    return subject.Refuse("tolerance: bakes a {} by time, and by no other axis",
                          subject.asset().kind());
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
