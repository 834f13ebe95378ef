#pragma once

#include "curvecast/core/motion/internal/course.h"
#include "curvecast/core/world/assets/path_asset.h"
#include "curvecast/core/world/assets/timed_asset.h"

namespace curvecast {

class AnyMover;
using MoverPtr = std::shared_ptr<const AnyMover>;

// A mover of any number of dimensions.
class AnyMover : public TimedAsset {
 public:
  AnyMover(PathPtr path, const EventSchedule& events, bool waits_to_play);

  // As Mover::Carriage. It has the path's markers.
  [[nodiscard]] virtual Result<MoverPtr> Carriage(CarriageSpec spec) const = 0;
  [[nodiscard]] virtual double side_offset() const = 0;
  [[nodiscard]] const PathPtr& shared_path() const { return path_; }

  [[nodiscard]] const char* kind() const final { return "mover"; }
  [[nodiscard]] const PathAsset* path() const final { return path_.get(); }
  [[nodiscard]] int dimensions() const final { return dimensions_; }
  [[nodiscard]] ColumnSet columns() const final;
  // Leaves out channels unless its path has some.
  [[nodiscard]] ColumnSet usual_columns() const final;
  [[nodiscard]] internal::Pacing pacing() const final { return course()->itinerary.pacing(); }
  [[nodiscard]] double origin_ms() const final { return course()->itinerary.start_ms(); }
  [[nodiscard]] double EndMs() const final { return course()->itinerary.EndMs(); }
  [[nodiscard]] Reading ReadLooping(double time_ms) const final;
  // By distance, that is its range.
  [[nodiscard]] std::optional<Extent> ExtentOn(v1::Axis::Kind axis) const final;
  void Sample(const Sampling& sampling, std::span<const double> at, v1::Samples& out) const final;
  void Measure(const v1::MeasureRequest& request, v1::MeasureResponse& out) const final;

 private:
  PathPtr path_;
  int dimensions_;
};

template <BuiltInPoint T>
class MoverAsset final : public AnyMover {
 public:
  // `path` is the asset that `mover` is on.
  MoverAsset(Mover<T> mover, const PathPtr& path, bool waits_to_play)
      : AnyMover(path, mover.events(), waits_to_play),
        mover_(std::move(mover)),
        course_(mover_, path->way()) {}

  [[nodiscard]] const Mover<T>& mover() const { return mover_; }

  [[nodiscard]] Result<MoverPtr> Carriage(CarriageSpec spec) const override;
  [[nodiscard]] double side_offset() const override { return mover_.side_offset(); }
  [[nodiscard]] Reading Read(double time_ms, std::optional<Wrap> /*wrap*/) const override {
    return Resized<Vec4>(mover_.At(time_ms));
  }
  [[nodiscard]] const internal::Course* course() const override { return &course_; }

 private:
  Mover<T> mover_;
  internal::Course course_;
};

extern template class MoverAsset<double>;
extern template class MoverAsset<Vec2>;
extern template class MoverAsset<Vec3>;
extern template class MoverAsset<Vec4>;

// The places of a path's markers, as a mover's spec takes them.
[[nodiscard]] std::vector<PathPlace> MarkerPlaces(const PathAsset& path);

// How many periods to add to `time_ms` for it to be no earlier than the start of a mover that has
// no end. 0 for any other mover.
[[nodiscard]] double PeriodsBeforeStart(const internal::Itinerary& itinerary, double time_ms);

}  // namespace curvecast
