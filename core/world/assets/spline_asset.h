#pragma once

#include <memory>
#include <utility>

#include "curvecast/core/curves/nearest.h"
#include "curvecast/core/internal/parts.h"
#include "curvecast/core/motion/path.h"
#include "curvecast/core/world/assets/path_asset.h"
#include "curvecast/v1/spline.pb.h"

namespace curvecast {

// A spline or a route.
template <BuiltInPoint T>
class SplineAsset final : public PathAsset {
 public:
  // A spline. `nearest` is for that of `path`.
  SplineAsset(std::shared_ptr<const Path<T>> path, NearestIndex<T> nearest, std::string name,
              std::vector<uint64_t> fingerprints)
      : path_(std::move(path)),
        spline_(path_->spline()),
        nearest_(std::make_shared<NearestIndex<T>>(std::move(nearest))),
        ruler_(*path_),
        way_(ruler_, std::move(name), std::move(fingerprints)) {}
  // A route, with the spline under each of its stretches.
  SplineAsset(std::shared_ptr<const Path<T>> path, NearestIndex<T> nearest,
              std::span<const internal::Way* const> splines)
      : path_(std::move(path)),
        spline_(path_->spline()),
        nearest_(std::make_shared<NearestIndex<T>>(std::move(nearest))),
        ruler_(*path_),
        way_(ruler_, internal::Parts::Route(spline_)->legs, splines) {}

  [[nodiscard]] const std::shared_ptr<const Path<T>>& path() const { return path_; }
  [[nodiscard]] const Spline<T>& spline() const { return spline_; }
  [[nodiscard]] const auto& nearest_index() const { return nearest_; }

  [[nodiscard]] const internal::Way& way() const override { return way_; }
  [[nodiscard]] std::span<const ChannelInfo> channels() const override { return path_->channels(); }
  [[nodiscard]] std::optional<double> ChannelAt(size_t channel, double u) const override {
    return path_->Channel(channel, u);
  }
  [[nodiscard]] Pose PoseAt(double distance) const override;
  [[nodiscard]] NearestPlace<Vec4> NearestTo(const Vec4& point,
                                             std::optional<DistanceWindow> window) const override;

  // Fails, without naming a field, if `point` is not finite or so far away that the gap overflows.
  [[nodiscard]] Result<NearestSample<T>> Nearest(const T& point,
                                                 std::optional<DistanceWindow> window) const;

  [[nodiscard]] const char* kind() const override { return way_.is_route() ? "route" : "spline"; }
  [[nodiscard]] int dimensions() const override { return kDimensions<T>; }
  [[nodiscard]] ColumnSet columns() const override;
  // Leaves out roll, widths and channels unless some point gives them.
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
  std::shared_ptr<const NearestIndex<T>> nearest_;
  internal::RulerOf<T> ruler_;
  internal::Way way_;
};

inline bool CountsU(v1::Axis::Kind axis) {
  return axis == v1::Axis::U || axis == v1::Axis::U_FRACTION;
}

}  // namespace curvecast
