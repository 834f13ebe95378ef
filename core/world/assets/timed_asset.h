#pragma once

#include <functional>
#include <string>
#include <vector>

#include "curvecast/core/motion/event_schedule.h"
#include "curvecast/core/motion/internal/pacing.h"
#include "curvecast/core/motion/internal/placement.h"
#include "curvecast/core/world/assets/compiled_asset.h"
#include "curvecast/v1/marker.pb.h"

namespace curvecast {
namespace internal {
class Course;
}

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

// An asset that changes with time: a track, a frame track, a mover, a dolly, a sequence or a clock.
class TimedAsset : public CompiledAsset {
 public:
  explicit TimedAsset(Markers markers = {}, bool waits_to_play = false)
      : markers_(std::move(markers)), waits_to_play_(waits_to_play) {}

  [[nodiscard]] const TimedAsset* timed() const final { return this; }
  [[nodiscard]] const Markers& markers() const { return markers_; }
  // Whether only instances play it.
  [[nodiscard]] bool waits_to_play() const { return waits_to_play_; }

  // The same bits as Sample gives.
  [[nodiscard]] virtual Reading Read(double time_ms, std::optional<Wrap> wrap = {}) const = 0;

  [[nodiscard]] virtual internal::Pacing pacing() const = 0;

  // As Read, except that one with no end also repeats before its start.
  [[nodiscard]] virtual Reading ReadLooping(double time_ms) const { return Read(time_ms); }
  // When it has played all of its passes. Infinite if it has no end.
  [[nodiscard]] virtual double EndMs() const;
  // What a mover or a dolly is on, and otherwise null.
  [[nodiscard]] virtual const PathAsset* path() const { return nullptr; }
  // A mover's, and otherwise null.
  [[nodiscard]] virtual const internal::Course* course() const { return nullptr; }

  // The time that an instance plays at its start.
  [[nodiscard]] virtual double origin_ms() const { return 0; }

  // Whether its values are quaternions.
  [[nodiscard]] virtual bool is_rotation() const { return false; }

  [[nodiscard]] internal::ValueForm form() const { return {dimensions(), is_rotation()}; }

  // Both work from Read.
  [[nodiscard]] std::optional<Extent> ExtentOn(v1::Axis::Kind axis) const override;
  void Sample(const Sampling& sampling, std::span<const double> at,
              v1::Samples& out) const override;

 private:
  Markers markers_;
  bool waits_to_play_;
};

}  // namespace curvecast
