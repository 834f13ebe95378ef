#pragma once

#include <memory>
#include <utility>

#include "curvecast/core/curves/nearest.h"
#include "curvecast/core/motion/internal/course.h"
#include "curvecast/core/motion/path.h"
#include "curvecast/core/world/assets/compiled_asset.h"
#include "curvecast/v1/spline.pb.h"

namespace curvecast {

template <BuiltInPoint T>
class SplineAsset final : public CompiledAsset {
 public:
  // `points` are the control points that `path` was made from, and `nearest` is for its spline.
  SplineAsset(std::shared_ptr<const Path<T>> path, NearestIndex<T> nearest,
              std::span<const T> points)
      : path_(std::move(path)),
        spline_(path_->spline()),
        nearest_(std::move(nearest)),
        fingerprints_(std::make_shared<std::vector<uint64_t>>(internal::Fingerprints(points))) {}

  [[nodiscard]] const std::shared_ptr<const Path<T>>& path() const { return path_; }
  [[nodiscard]] const Spline<T>& spline() const { return spline_; }
  [[nodiscard]] const auto& fingerprints() const { return fingerprints_; }

  // Fails, without naming a field, if `point` is not finite or so far away that the gap overflows.
  [[nodiscard]] Result<NearestSample<T>> Nearest(const T& point,
                                                 std::optional<DistanceWindow> window) const;

  [[nodiscard]] const char* kind() const override { return "spline"; }
  [[nodiscard]] int dimensions() const override { return kDimensions<T>; }
  [[nodiscard]] ColumnSet columns() const override;
  // Leaves out roll and widths unless some point gives them.
  [[nodiscard]] ColumnSet usual_columns() const override;
  [[nodiscard]] v1::Axis::Kind natural_axis() const override { return v1::Axis::DISTANCE; }
  [[nodiscard]] std::optional<Extent> ExtentOn(v1::Axis::Kind axis) const override;
  void Sample(const Sampling& sampling, std::span<const double> at,
              v1::Samples& out) const override;
  void SampleEvenly(const Sampling& sampling, const EvenPiece& piece,
                    v1::Samples& out) const override;
  void Measure(const v1::MeasureRequest& request, v1::MeasureResponse& out) const override;

 private:
  // The `u` or the distance, whichever `axis` counts, after clamping or wrapping.
  [[nodiscard]] double Locate(v1::Axis::Kind axis, double coordinate) const;
  // The distance from the start, counting whole laps of a closed spline.
  [[nodiscard]] double Travelled(v1::Axis::Kind axis, double coordinate) const;
  // Fills those of the `wanted` columns that follow from `u` alone.
  void FillFromU(ColumnSet wanted, std::span<const double> us, v1::Samples& out) const;

  std::shared_ptr<const Path<T>> path_;
  const Spline<T>& spline_;
  NearestIndex<T> nearest_;
  std::shared_ptr<const std::vector<uint64_t>> fingerprints_;
};

[[nodiscard]] PathDetails ToDetails(const v1::Spline& message);

extern const AssetKind kSplineKind;

inline bool CountsU(v1::Axis::Kind axis) {
  return axis == v1::Axis::U || axis == v1::Axis::U_FRACTION;
}

}  // namespace curvecast
