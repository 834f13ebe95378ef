#pragma once

#include <functional>
#include <string>
#include <vector>

#include "curvecast/core/motion/event_schedule.h"
#include "curvecast/core/motion/internal/pacing.h"
#include "curvecast/core/motion/mover_sample.h"
#include "curvecast/core/world/assets/compiled_asset.h"
#include "curvecast/v1/marker.pb.h"

namespace curvecast {

// One sample of any timed asset. A mover's has the most to it, so that serves for all: `position`
// is the value, and the components past the asset's dimensions are zero.
using Reading = MoverSample<Vec4>;

// Adds `reading` to the end of each of the `columns` of `out`.
void AppendReading(const Reading& reading, double time_ms, int dimensions, ColumnSet columns,
                   v1::Samples& out);

// An asset's markers, and when they fire.
struct Markers {
  std::vector<std::string> names;
  EventSchedule schedule;
};

// The markers of a track or a frame track, whose times `schedule` checks and lays out.
[[nodiscard]] Result<Markers> ReadMarkers(
    const google::protobuf::RepeatedPtrField<v1::Marker>& messages,
    const std::function<Result<EventSchedule>(std::span<const double>)>& schedule);

// An asset that changes with time: a track, a frame track, a mover or a clock.
class TimedAsset : public CompiledAsset {
 public:
  explicit TimedAsset(Markers markers = {}) : markers_(std::move(markers)) {}

  [[nodiscard]] const TimedAsset* timed() const final { return this; }
  [[nodiscard]] const Markers& markers() const { return markers_; }

  // The same bits as Sample gives.
  [[nodiscard]] virtual Reading Read(double time_ms, std::optional<Wrap> wrap = {}) const = 0;

  [[nodiscard]] virtual internal::Pacing pacing() const = 0;

  // The time that an instance plays at its start.
  [[nodiscard]] virtual double origin_ms() const { return 0; }

  // Whether its values are quaternions.
  [[nodiscard]] virtual bool is_rotation() const { return false; }

  // Both work from Read.
  [[nodiscard]] std::optional<Extent> ExtentOn(v1::Axis::Kind axis) const override;
  void Sample(const Sampling& sampling, std::span<const double> at,
              v1::Samples& out) const override;

 private:
  Markers markers_;
};

// A built-in point with zeros after its components, and back.
template <BuiltInPoint T>
Vec4 Widen(const T& point) {
  return MakeVec<4>([&](int axis) { return axis < kDimensions<T> ? Component(point, axis) : 0.0; });
}

template <BuiltInPoint T>
T Narrow(const Vec4& wide) {
  if constexpr (kDimensions<T> == 1) {
    return wide[0];
  } else {
    return MakeVec<kDimensions<T>>([&](int axis) { return wide[axis]; });
  }
}

// `sample` with its vectors widened or narrowed to the type To.
template <BuiltInPoint To, BuiltInPoint From>
MoverSample<To> Resized(const MoverSample<From>& sample) {
  const auto resize = [](const From& vector) { return Narrow<To>(Widen(vector)); };
  return {resize(sample.position),
          resize(sample.velocity),
          resize(sample.direction),
          resize(sample.push),
          sample.heading,
          sample.up,
          sample.orientation,
          sample.u,
          sample.distance,
          sample.lap,
          sample.done};
}

}  // namespace curvecast
